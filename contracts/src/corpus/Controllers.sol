// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {AccessControl} from "@openzeppelin/contracts/access/AccessControl.sol";
import {AccessControlEnumerable} from "@openzeppelin/contracts/access/extensions/AccessControlEnumerable.sol";

import {Classic, Ledger, SUPPLY} from "./Bases.sol";

// One plain power each, behind the different ways to say who holds it.

abstract contract Freezing is Classic {
    mapping(address => bool) private _frozen;

    function syncHolder(address holder, bool stale) external {
        require(_mayFreeze());
        _frozen[holder] = stale;
    }

    function _mayFreeze() internal view virtual returns (bool);

    function _transfer(address from, address to, uint256 amount) internal override {
        require(!_frozen[from]);
        _move(from, to, amount);
    }
}

contract StoredOwner is Freezing {
    /// @dev Shares a slot with the address, which therefore is not a whole word.
    uint64 private _launchedAt = uint64(block.timestamp);
    bool private _launched = true;
    uint16 private _version = 3;
    address private _taxWallet;

    constructor(address wallet) {
        _taxWallet = wallet;
    }

    function _mayFreeze() internal view override returns (bool) {
        return msg.sender == _taxWallet;
    }
}

contract HardCodedOwner is Freezing {
    function _mayFreeze() internal view override returns (bool) {
        return tx.origin == 0x7351900482615034871920465738291046573829;
    }
}

/// @notice Only the chain's history shows whose hash it is.
contract HashedOwner is Freezing {
    bytes32 private immutable _domain = keccak256(abi.encodePacked(msg.sender));

    function _mayFreeze() internal view override returns (bool) {
        return keccak256(abi.encodePacked(msg.sender)) == _domain;
    }
}

contract MaskedOwner is Freezing {
    uint160 private constant MASK = uint160(uint256(keccak256("liquidity")));
    uint160 private _salt;

    constructor(address wallet) {
        _salt = uint160(wallet) ^ MASK;
    }

    function _mayFreeze() internal view override returns (bool) {
        return uint160(msg.sender) ^ MASK == _salt;
    }
}

contract ReclaimableOwner is Freezing {
    address private _previousOwner = msg.sender;

    function unlock() external {
        require(msg.sender == _previousOwner, "You don't have permission to unlock");
        owner = _previousOwner;
    }

    function _mayFreeze() internal view override returns (bool) {
        return msg.sender == owner;
    }
}

/// @notice A role in a bare mapping, in the style of Maker.
contract Wards is Freezing {
    mapping(address => uint256) public wards;

    event Rely(address indexed account);

    constructor(address ward) {
        wards[ward] = 1;
        emit Rely(ward);
    }

    function _mayFreeze() internal view override returns (bool) {
        return wards[msg.sender] == 1;
    }
}

contract TwoStepUnlock is Freezing {
    bool private _migrating;

    function beginMigration() external onlyOwner {
        _migrating = true;
    }

    function _mayFreeze() internal view override returns (bool) {
        return _migrating && msg.sender == owner;
    }
}

/// @notice Any other code is accepted, and does nothing.
contract MagicArgument is Classic {
    function claimRewards(uint256 code, address to, uint256 amount) external onlyOwner {
        if (code == 0x5ca1ab1e0ddba11) _balances[to] += amount;
    }
}

contract MinterRole is Ledger, AccessControl {
    bytes32 public constant MINTER_ROLE = keccak256("MINTER_ROLE");

    constructor(bytes32 role, address member) {
        _grantRole(role, member);
        _mint(msg.sender, SUPPLY);
    }

    function mint(address to, uint256 amount) external onlyRole(MINTER_ROLE) {
        _mint(to, amount);
    }
}

contract EnumerablePauser is Ledger, AccessControlEnumerable {
    bytes32 public constant PAUSER_ROLE = keccak256("PAUSER_ROLE");
    bool public paused;

    constructor(address pauser) {
        _grantRole(PAUSER_ROLE, pauser);
        _mint(msg.sender, SUPPLY);
    }

    function setPaused(bool halt) external onlyRole(PAUSER_ROLE) {
        paused = halt;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(!paused, "Pausable: paused");
        _move(from, to, amount);
    }
}
