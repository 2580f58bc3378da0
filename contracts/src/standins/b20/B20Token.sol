// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {AccessControl} from "@openzeppelin/contracts/access/AccessControl.sol";
import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {B20Factory} from "./B20Factory.sol";
import {PolicyRegistry} from "./PolicyRegistry.sol";

/// @notice Stands in for a B20 token as of the Denim upgrade. Its deployer starts with the supply and the
/// admin role, and no other.
contract B20Token is ERC20, AccessControl {
    enum Feature {
        Transfer,
        Mint,
        Burn,
        Seize
    }

    B20Factory private constant FACTORY = B20Factory(0xB20f000000000000000000000000000000000000);
    PolicyRegistry private constant REGISTRY = PolicyRegistry(0x8453000000000000000000000000000000000002);

    bytes32 private constant SENDER = keccak256("TRANSFER_SENDER_POLICY");
    bytes32 private constant RECEIVER = keccak256("TRANSFER_RECEIVER_POLICY");
    bytes32 private constant EXECUTOR = keccak256("TRANSFER_EXECUTOR_POLICY");
    bytes32 private constant MINT_RECEIVER = keccak256("MINT_RECEIVER_POLICY");
    bytes32 private constant SEIZE_EXEMPT = keccak256("SEIZE_EXEMPT_POLICY");
    bytes32 private constant SEIZE_RECEIVER = keccak256("SEIZE_RECEIVER_POLICY");

    uint256 public supplyCap = type(uint128).max;
    mapping(Feature feature => bool) public isPaused;
    mapping(bytes32 scope => uint64) public policyId;
    uint256 private admins;

    error ContractPaused(Feature feature);
    error PolicyForbids(bytes32 scope, uint64 id);
    error PolicyNotFound(uint64 id);
    error AccountNotBlocked(address account);
    error AccountNotSeizable(address account);
    error SupplyCapExceeded(uint256 cap, uint256 attempted);
    error InvalidSupplyCap(uint256 supply, uint256 cap);
    error LastAdminCannotRenounce();
    error NotSoleAdmin();

    modifier unlessPaused(Feature feature) {
        if (isPaused[feature]) revert ContractPaused(feature);
        _;
    }

    constructor(string memory name_, string memory symbol_, uint256 supply) ERC20(name_, symbol_) {
        FACTORY.register();
        _grantRole(DEFAULT_ADMIN_ROLE, msg.sender);
        _mint(msg.sender, supply);
    }

    function mint(address to, uint256 amount)
        external
        unlessPaused(Feature.Mint)
        onlyRole(keccak256("MINT_ROLE"))
    {
        _admit(MINT_RECEIVER, to);
        _mint(to, amount);
        if (totalSupply() > supplyCap) revert SupplyCapExceeded(supplyCap, totalSupply());
    }

    function burnBlocked(address from, uint256 amount)
        external
        unlessPaused(Feature.Burn)
        onlyRole(keccak256("BURN_BLOCKED_ROLE"))
    {
        if (REGISTRY.isAuthorized(policyId[SENDER], from)) {
            revert AccountNotBlocked(from);
        }
        _burn(from, amount);
    }

    function seizeWithMemo(address from, address to, uint256 amount, bytes32)
        external
        unlessPaused(Feature.Seize)
        onlyRole(keccak256("SEIZE_ROLE"))
    {
        if (from == to) revert ERC20InvalidReceiver(to);
        if (REGISTRY.isAuthorized(policyId[SEIZE_EXEMPT], from)) revert AccountNotSeizable(from);
        _admit(SEIZE_RECEIVER, to);
        _transfer(from, to, amount);
    }

    function pause(Feature[] calldata features) external onlyRole(keccak256("PAUSE_ROLE")) {
        _setPaused(features, true);
    }

    function unpause(Feature[] calldata features) external onlyRole(keccak256("UNPAUSE_ROLE")) {
        _setPaused(features, false);
    }

    function updatePolicy(bytes32 scope, uint64 id) external onlyRole(DEFAULT_ADMIN_ROLE) {
        if (!REGISTRY.policyExists(id)) revert PolicyNotFound(id);
        policyId[scope] = id;
    }

    function updateSupplyCap(uint256 cap) external onlyRole(DEFAULT_ADMIN_ROLE) {
        if (cap < totalSupply() || cap > type(uint128).max) revert InvalidSupplyCap(totalSupply(), cap);
        supplyCap = cap;
    }

    function setRoleAdmin(bytes32 role, bytes32 adminRole) external onlyRole(getRoleAdmin(role)) {
        _setRoleAdmin(role, adminRole);
    }

    /// Every other role stays with its holder.
    function renounceLastAdmin() external onlyRole(DEFAULT_ADMIN_ROLE) {
        if (admins != 1) revert NotSoleAdmin();
        admins = 0;
        super._revokeRole(DEFAULT_ADMIN_ROLE, msg.sender);
    }

    function transfer(address to, uint256 amount) public override returns (bool) {
        _admitTransfer(msg.sender, to);
        return super.transfer(to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) public override returns (bool) {
        _admitTransfer(from, to);
        return super.transferFrom(from, to, amount);
    }

    /// With the last admin gone, not even a role's own admin role can change its holders.
    function _checkRole(bytes32 role) internal view override {
        bool changesRoles = msg.sig == this.grantRole.selector || msg.sig == this.revokeRole.selector
            || msg.sig == this.setRoleAdmin.selector;
        if (changesRoles && admins == 0) revert AccessControlUnauthorizedAccount(msg.sender, role);
        super._checkRole(role);
    }

    function _grantRole(bytes32 role, address account) internal override returns (bool granted) {
        granted = super._grantRole(role, account);
        if (granted && role == DEFAULT_ADMIN_ROLE) admins++;
    }

    function _revokeRole(bytes32 role, address account) internal override returns (bool revoked) {
        revoked = super._revokeRole(role, account);
        if (revoked && role == DEFAULT_ADMIN_ROLE && --admins == 0) revert LastAdminCannotRenounce();
    }

    function _setPaused(Feature[] calldata features, bool paused) private {
        for (uint256 i = 0; i < features.length; i++) {
            isPaused[features[i]] = paused;
        }
    }

    function _admitTransfer(address from, address to) private view unlessPaused(Feature.Transfer) {
        _admit(EXECUTOR, msg.sender);
        _admit(SENDER, from);
        _admit(RECEIVER, to);
    }

    function _admit(bytes32 scope, address account) private view {
        if (!REGISTRY.isAuthorized(policyId[scope], account)) revert PolicyForbids(scope, policyId[scope]);
    }
}
