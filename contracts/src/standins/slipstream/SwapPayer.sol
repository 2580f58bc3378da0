// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {SafeCast} from "@openzeppelin/contracts/utils/math/SafeCast.sol";
import {ISwapCallback} from "./ISwapCallback.sol";
import {SlipstreamPool} from "./SlipstreamPool.sol";

/// @notice Swaps in a concentrated pool, and pays it when it calls back.
abstract contract SwapPayer is ISwapCallback {
    using SafeERC20 for IERC20;

    address private transient _swappingIn;

    error UnexpectedCallback();

    function uniswapV3SwapCallback(int256 amount0, int256 amount1, bytes calldata data) external {
        if (msg.sender != _swappingIn) revert UnexpectedCallback();
        (address token, address payer) = abi.decode(data, (address, address));
        _pay(token, payer, msg.sender, uint256(amount0 > amount1 ? amount0 : amount1));
    }

    /// @dev Gives the output that the pool reports, whatever reaches `to`.
    function _swapIn(address pool, address tokenIn, uint256 amount, uint160 limit, address payer, address to)
        internal
        returns (uint256)
    {
        _swappingIn = pool;
        bool zeroForOne = tokenIn == SlipstreamPool(pool).token0();
        bytes memory data = abi.encode(tokenIn, payer);
        (int256 amount0, int256 amount1) =
            SlipstreamPool(pool).swap(to, zeroForOne, SafeCast.toInt256(amount), limit, data);
        _swappingIn = address(0);
        return uint256(-(zeroForOne ? amount1 : amount0));
    }

    function _pay(address token, address payer, address to, uint256 amount) internal virtual {
        if (payer == address(this)) IERC20(token).safeTransfer(to, amount);
        else IERC20(token).safeTransferFrom(payer, to, amount);
    }
}
