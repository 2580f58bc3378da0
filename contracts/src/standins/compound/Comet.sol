// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";

/// @notice Stands in for Compound III, as a supplier of its base token meets it. Anyone may pause it or borrow
/// from it, so tests need no role. Borrowers pay no interest.
contract Comet {
    using SafeERC20 for IERC20;

    uint256 private constant SCALE = 1e18;
    uint256 private constant YEAR = 365 days;
    uint256 private constant KINK = 0.85e18;
    uint256 private constant SLOPE_LOW = 0.048e18 / YEAR;
    uint256 private constant SLOPE_HIGH = 1.6e18 / YEAR;

    IERC20 public immutable baseToken;
    uint256 public totalBorrow;
    bool public isSupplyPaused;
    bool public isWithdrawPaused;

    /// @dev What a unit of principal was worth at `_accruedAt`.
    uint256 private _index = SCALE;
    uint256 private _accruedAt = block.timestamp;
    uint256 private _totalPrincipal;
    mapping(address supplier => uint256) private _principals;

    error BadAsset();
    error Paused();

    constructor(IERC20 baseToken_) {
        baseToken = baseToken_;
    }

    function supply(IERC20 asset, uint256 amount) external {
        if (asset != baseToken) revert BadAsset();
        if (isSupplyPaused) revert Paused();
        _restate(balanceOf(msg.sender) + amount);
        asset.safeTransferFrom(msg.sender, address(this), amount);
    }

    /// @notice The largest amount withdraws all.
    function withdraw(IERC20 asset, uint256 amount) external {
        if (asset != baseToken) revert BadAsset();
        if (isWithdrawPaused) revert Paused();
        uint256 balance = balanceOf(msg.sender);
        if (amount == type(uint256).max) amount = balance;
        _restate(balance - amount);
        asset.safeTransfer(msg.sender, amount);
    }

    function setPaused(bool supplying, bool withdrawing) external {
        (isSupplyPaused, isWithdrawPaused) = (supplying, withdrawing);
    }

    function borrow(uint256 amount) external {
        _restate(balanceOf(msg.sender));
        totalBorrow += amount;
        baseToken.safeTransfer(msg.sender, amount);
    }

    function totalSupply() external view returns (uint256) {
        return _totalPrincipal * _indexNow() / SCALE;
    }

    function balanceOf(address supplier) public view returns (uint256) {
        return _principals[supplier] * _indexNow() / SCALE;
    }

    function getUtilization() public view returns (uint256) {
        uint256 supplied = _totalPrincipal * _index / SCALE;
        return supplied == 0 ? 0 : totalBorrow * SCALE / supplied;
    }

    /// @notice Per second, scaled by 1e18.
    function getSupplyRate(uint256 utilization) public pure returns (uint64) {
        uint256 excess = utilization > KINK ? utilization - KINK : 0;
        return uint64((SLOPE_LOW * (utilization - excess) + SLOPE_HIGH * excess) / SCALE);
    }

    /// @dev Accrues interest, and sets the caller's balance.
    function _restate(uint256 balance) private {
        (_index, _accruedAt) = (_indexNow(), block.timestamp);
        uint256 principal = balance * SCALE / _index;
        _totalPrincipal = _totalPrincipal - _principals[msg.sender] + principal;
        _principals[msg.sender] = principal;
    }

    function _indexNow() private view returns (uint256) {
        return _index + _index * getSupplyRate(getUtilization()) * (block.timestamp - _accruedAt) / SCALE;
    }
}
