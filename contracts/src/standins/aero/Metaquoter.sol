// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {SwapProbe} from "../slipstream/SwapProbe.sol";
import {AeroFactory} from "./AeroFactory.sol";
import {AeroPool} from "./AeroPool.sol";
import {AeroPools} from "./AeroPools.sol";

/// @notice Stands in for Aero's quoter of both kinds of pool. It does not count the ticks crossed.
contract Metaquoter is AeroPools, SwapProbe {
    constructor(AeroFactory[3] memory factories) AeroPools(factories) {}

    function quoteExactInput(address[] calldata pools, address token, uint256 amount)
        external
        returns (uint256, uint160[] memory pricesAfter, uint32[] memory)
    {
        pricesAfter = new uint160[](pools.length);
        for (uint256 i; i < pools.length; ++i) {
            if (_isConcentrated(pools[i])) (amount, pricesAfter[i]) = _probe(pools[i], token, amount, 0);
            else amount = quoteExactInputSingleV2(pools[i], token, amount);
            token = _otherToken(pools[i], token);
        }
        return (amount, pricesAfter, new uint32[](pools.length));
    }

    function quoteExactInputSingleV3(address pool, address tokenIn, uint256 amountIn, uint160 priceLimit)
        external
        returns (uint256 amountOut, uint160 priceAfter, uint32 ticksCrossed)
    {
        (amountOut, priceAfter) = _probe(pool, tokenIn, amountIn, priceLimit);
        return (amountOut, priceAfter, 0);
    }

    function quoteExactInputSingleV2(address pool, address tokenIn, uint256 amountIn)
        public
        view
        returns (uint256)
    {
        return AeroPool(pool).getAmountOutWithTotalFee(amountIn, tokenIn);
    }
}
