// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Path} from "./Path.sol";
import {SlipstreamFactory} from "./SlipstreamFactory.sol";
import {SwapProbe} from "./SwapProbe.sol";

/// @notice Stands in for Slipstream's exact-input quotes. It does not count the ticks crossed.
contract SlipstreamQuoter is SwapProbe {
    using Path for bytes;

    // solhint-disable-next-line gas-struct-packing
    struct Single {
        address tokenIn;
        address tokenOut;
        uint256 amountIn;
        int24 tickSpacing;
        uint160 sqrtPriceLimitX96;
    }

    SlipstreamFactory public immutable factory;

    constructor(SlipstreamFactory factory_) {
        factory = factory_;
    }

    function quoteExactInputSingle(Single calldata order)
        external
        returns (uint256 amountOut, uint160 priceAfter, uint32, uint256 gasEstimate)
    {
        uint256 gas = gasleft();
        address pool = factory.getPool(order.tokenIn, order.tokenOut, order.tickSpacing);
        (amountOut, priceAfter) = _probe(pool, order.tokenIn, order.amountIn, order.sqrtPriceLimitX96);
        return (amountOut, priceAfter, 0, gas - gasleft());
    }

    function quoteExactInput(bytes calldata path, uint256 amount)
        external
        returns (uint256, uint160[] memory pricesAfter, uint32[] memory, uint256 gasEstimate)
    {
        uint256 gas = gasleft();
        pricesAfter = new uint160[](path.hops());
        for (uint256 i; i < pricesAfter.length; ++i) {
            (address pool, address tokenIn) = path.hop(i, factory);
            (amount, pricesAfter[i]) = _probe(pool, tokenIn, amount, 0);
        }
        return (amount, pricesAfter, new uint32[](pricesAfter.length), gas - gasleft());
    }
}
