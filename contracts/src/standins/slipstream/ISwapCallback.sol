// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

interface ISwapCallback {
    /// @notice A positive amount is owed to the pool.
    function uniswapV3SwapCallback(int256 amount0, int256 amount1, bytes calldata data) external;
}
