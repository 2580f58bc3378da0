// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Bytes} from "@openzeppelin/contracts/utils/Bytes.sol";
import {LowLevelCall} from "@openzeppelin/contracts/utils/LowLevelCall.sol";
import {SafeCast} from "@openzeppelin/contracts/utils/math/SafeCast.sol";
import {ISwapCallback} from "./ISwapCallback.sol";
import {SlipstreamPool} from "./SlipstreamPool.sol";

/// @notice Quotes a concentrated pool by starting a swap and reverting with its result. Where liquidity ends,
/// the quote covers only part of the input and does not say so.
abstract contract SwapProbe is ISwapCallback {
    error Quoted(uint256 amountOut, uint160 priceAfter);

    function uniswapV3SwapCallback(int256 amount0, int256 amount1, bytes calldata) external view {
        (uint160 price,,,,,) = SlipstreamPool(msg.sender).slot0();
        revert Quoted(uint256(-(amount0 < amount1 ? amount0 : amount1)), price);
    }

    function _probe(address pool, address tokenIn, uint256 amountIn, uint160 limit)
        internal
        returns (uint256 amountOut, uint160 priceAfter)
    {
        bool zeroForOne = tokenIn == SlipstreamPool(pool).token0();
        // solhint-disable-next-line no-empty-blocks
        try SlipstreamPool(pool).swap(address(this), zeroForOne, SafeCast.toInt256(amountIn), limit, "") {}
        catch (bytes memory reason) {
            if (bytes4(reason) != Quoted.selector) LowLevelCall.bubbleRevert(reason);
            return abi.decode(Bytes.slice(reason, 4), (uint256, uint160));
        }
    }
}
