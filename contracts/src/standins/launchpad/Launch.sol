// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {IHooks} from "@uniswap/v4-core/src/interfaces/IHooks.sol";
import {FixedPoint96} from "@uniswap/v4-core/src/libraries/FixedPoint96.sol";
import {LPFeeLibrary} from "@uniswap/v4-core/src/libraries/LPFeeLibrary.sol";
import {TickMath} from "@uniswap/v4-core/src/libraries/TickMath.sol";
import {Currency} from "@uniswap/v4-core/src/types/Currency.sol";
import {PoolKey} from "@uniswap/v4-core/src/types/PoolKey.sol";

/// @notice A pool that starts with only the new token in it. Ticks here are the token's own price, which is
/// the pool's if the token is its first currency and the inverse if not.
library Launch {
    struct Range {
        int24 lower;
        int24 upper;
        uint256 liquidity;
    }

    int24 internal constant TICK_SPACING = 200;
    int24 internal constant LAST_TICK = 887_200;

    function key(address token, address paired, address hook) internal pure returns (PoolKey memory) {
        (address first, address second) = token < paired ? (token, paired) : (paired, token);
        return PoolKey(
            Currency.wrap(first),
            Currency.wrap(second),
            LPFeeLibrary.DYNAMIC_FEE_FLAG,
            TICK_SPACING,
            IHooks(hook)
        );
    }

    function isFirst(PoolKey memory pool, address token) internal pure returns (bool) {
        return Currency.unwrap(pool.currency0) == token;
    }

    /// @notice The position that offers up to `amount` of the token between two of its prices.
    function range(bool tokenIsFirst, int24 from, int24 to, uint256 amount)
        internal
        pure
        returns (Range memory)
    {
        uint256 width = TickMath.getSqrtPriceAtTick(-from) - TickMath.getSqrtPriceAtTick(-to);
        // The pool rounds what it charges up, so ask for a hair less than the amount would buy.
        uint256 liquidity = Math.mulDiv(amount - amount / 1e9, FixedPoint96.Q96, width);
        return tokenIsFirst ? Range(from, to, liquidity) : Range(-to, -from, liquidity);
    }
}
