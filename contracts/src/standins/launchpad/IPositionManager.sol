// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

/// @notice What a locker asks of Uniswap V4's position manager.
interface IPositionManager {
    function modifyLiquidities(bytes calldata actions, uint256 deadline) external;
    function nextTokenId() external view returns (uint256);
}
