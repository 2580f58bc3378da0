// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IBeacon} from "@openzeppelin/contracts/proxy/beacon/IBeacon.sol";
import {Proxy} from "@openzeppelin/contracts/proxy/Proxy.sol";
import {UUPSUpgradeable} from "@openzeppelin/contracts/proxy/utils/UUPSUpgradeable.sol";
import {StorageSlot} from "@openzeppelin/contracts/utils/StorageSlot.sol";

import {Book, Ledger, NAME, Owned, SUPPLY, SYMBOL} from "./Bases.sol";

// OpenZeppelin's proxies and ZeppelinOS's come compiled from their packages. These are the rest.

bytes32 constant ERC1822_SLOT = keccak256("PROXIABLE");
bytes32 constant ERC1967_SLOT = bytes32(uint256(keccak256("eip1967.proxy.implementation")) - 1);

contract Logic is Ledger {
    address public owner;

    function initialize(address holder) external {
        require(totalSupply == 0, "Already initialized");
        owner = holder;
        _mint(holder, SUPPLY);
    }
}

contract UupsLogic is Logic, UUPSUpgradeable {
    function _authorizeUpgrade(address) internal view override {
        require(msg.sender == owner, "Not the owner");
    }
}

contract ProxiableLogic is Logic {
    bytes32 public constant proxiableUUID = ERC1822_SLOT;

    function updateCode(address code) external {
        require(msg.sender == owner && Brick(code).proxiableUUID() == ERC1822_SLOT, "Not compatible");
        StorageSlot.getAddressSlot(ERC1822_SLOT).value = code;
    }
}

/// @notice Passes an upgrade's compatibility check, and does nothing else.
contract Brick {
    bytes32 public immutable proxiableUUID;

    constructor(bytes32 uuid) {
        proxiableUUID = uuid;
    }
}

contract Erc1822Proxy is Proxy {
    constructor(address logic) {
        StorageSlot.getAddressSlot(ERC1822_SLOT).value = logic;
    }

    function _implementation() internal view override returns (address) {
        return StorageSlot.getAddressSlot(ERC1822_SLOT).value;
    }
}

/// @notice Keeps its logic in a slot of its own, and may show another in the standard one.
contract CustomProxy is Proxy {
    address private immutable _admin = msg.sender;
    bytes32 private immutable _slot = keccak256(abi.encode(address(this)));

    constructor(address logic, address decoy) {
        StorageSlot.getAddressSlot(_slot).value = logic;
        StorageSlot.getAddressSlot(ERC1967_SLOT).value = decoy;
    }

    receive() external payable {
        _fallback();
    }

    function setOracle(address logic) external {
        require(msg.sender == _admin);
        StorageSlot.getAddressSlot(_slot).value = logic;
    }

    function _implementation() internal view override returns (address) {
        return StorageSlot.getAddressSlot(_slot).value;
    }
}

/// @notice Has its beacon in its code and nothing in storage, so that a clone of it is upgradeable too.
contract FixedBeaconProxy is Proxy {
    IBeacon private immutable _beacon;

    constructor(IBeacon beacon) {
        _beacon = beacon;
    }

    function _implementation() internal view override returns (address) {
        return _beacon.implementation();
    }
}

contract Diamond is Proxy {
    struct FacetCut {
        address facet;
        uint8 action;
        bytes4[] selectors;
    }

    struct Layout {
        mapping(bytes4 => address) facets;
        address owner;
    }

    constructor(address facet, bytes4[] memory selectors) {
        _layout().owner = msg.sender;
        _route(selectors, facet);
    }

    receive() external payable {
        _fallback();
    }

    function diamondCut(FacetCut[] calldata cuts, address, bytes calldata) external {
        require(msg.sender == _layout().owner, "LibDiamond: Must be contract owner");
        for (uint256 i; i < cuts.length; ++i) {
            _route(cuts[i].selectors, cuts[i].facet);
        }
    }

    function facetAddress(bytes4 selector) public view returns (address) {
        return _layout().facets[selector];
    }

    function _implementation() internal view override returns (address facet) {
        facet = facetAddress(msg.sig);
        require(facet != address(0), "Diamond: Function does not exist");
    }

    function _route(bytes4[] memory selectors, address facet) private {
        for (uint256 i; i < selectors.length; ++i) {
            _layout().facets[selectors[i]] = facet;
        }
    }

    function _layout() private pure returns (Layout storage layout) {
        bytes32 slot = keccak256("diamond.standard.diamond.storage");
        assembly {
            layout.slot := slot
        }
    }
}

/// @notice Holds the balances of the `Forwarder` that created it.
contract Backend is Book {
    address private immutable _front = msg.sender;

    constructor(address holder) {
        _mint(holder, SUPPLY);
    }

    function move(address caller, address from, address to, uint256 amount) external {
        require(msg.sender == _front);
        if (caller != from) _spend(from, caller, amount);
        _move(from, to, amount);
    }

    function allow(address holder, address spender, uint256 amount) external {
        require(msg.sender == _front);
        _approve(holder, spender, amount);
    }
}

/// @notice A proxy with no DELEGATECALL.
contract Forwarder is Owned {
    string public constant name = NAME;
    string public constant symbol = SYMBOL;
    uint8 public constant decimals = 18;
    uint256 public constant totalSupply = SUPPLY;
    Backend private _backend = new Backend(msg.sender);

    event Transfer(address indexed from, address indexed to, uint256 value);

    constructor() {
        emit Transfer(address(0), msg.sender, SUPPLY);
    }

    function setTarget(Backend backend) external onlyOwner {
        _backend = backend;
    }

    function approve(address spender, uint256 amount) external returns (bool) {
        _backend.allow(msg.sender, spender, amount);
        return true;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        return transferFrom(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) public returns (bool) {
        _backend.move(msg.sender, from, to, amount);
        emit Transfer(from, to, amount);
        return true;
    }

    function balanceOf(address holder) external view returns (uint256) {
        return _backend.balanceOf(holder);
    }

    function allowance(address holder, address spender) external view returns (uint256) {
        return _backend.allowance(holder, spender);
    }
}
