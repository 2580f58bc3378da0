// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {PoolKey} from "@uniswap/v4-core/src/types/PoolKey.sol";
import {Launch} from "./Launch.sol";

/// @notice Stands in for the code behind Zora's coins, which are minimal clones. Its owner can rename it.
contract ZoraCoin is ERC20("", "") {
    uint256 private constant SUPPLY = 1_000_000_000e18;

    /// @notice The coin that backs this one.
    address public currency;
    address public hooks;
    mapping(address account => bool) public isOwner;
    string private _title;
    string private _ticker;

    error AlreadyInitialized();
    error OnlyOwner();

    function initialize(
        string calldata name_,
        string calldata symbol_,
        address owner,
        address backing,
        address hook
    ) external {
        if (hooks != address(0)) revert AlreadyInitialized();
        (currency, hooks, isOwner[owner]) = (backing, hook, true);
        _title = name_;
        _ticker = symbol_;
        _mint(hook, SUPPLY);
    }

    function setNameAndSymbol(string calldata name_, string calldata symbol_) external {
        if (!isOwner[msg.sender]) revert OnlyOwner();
        _title = name_;
        _ticker = symbol_;
    }

    function getPoolKey() external view returns (PoolKey memory) {
        return Launch.key(address(this), currency, hooks);
    }

    function name() public view override returns (string memory) {
        return _title;
    }

    function symbol() public view override returns (string memory) {
        return _ticker;
    }
}
