// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IPoolManager} from "@uniswap/v4-core/src/interfaces/IPoolManager.sol";
import {BalanceDelta} from "@uniswap/v4-core/src/types/BalanceDelta.sol";
import {BeforeSwapDelta, toBeforeSwapDelta} from "@uniswap/v4-core/src/types/BeforeSwapDelta.sol";
import {Currency} from "@uniswap/v4-core/src/types/Currency.sol";
import {PoolId} from "@uniswap/v4-core/src/types/PoolId.sol";
import {PoolKey} from "@uniswap/v4-core/src/types/PoolKey.sol";
import {SwapParams} from "@uniswap/v4-core/src/types/PoolOperation.sol";
import {LaunchHook} from "./LaunchHook.sol";

/// @notice Stands in for Clanker v4's hook. It stores the pool's fee before each swap, from 80% down over two
/// minutes. On exact-input swaps it takes a fifth as much again for itself, in the paired token.
contract ClankerHook is LaunchHook {
    uint256 private constant LAUNCH_FEE = 800_000;
    uint256 private constant WINDOW = 2 minutes;
    uint256 private constant OWN_FEE_DIVISOR = 5 * 1e6;

    mapping(PoolId => bool) public clankerIsToken0;

    constructor(IPoolManager poolManager_, address factory_) LaunchHook(poolManager_, factory_) {}

    function initializePool(address token, address paired, int24 tick)
        external
        only(factory)
        returns (PoolKey memory key)
    {
        key = _open(token, paired, tick);
        clankerIsToken0[key.toId()] = token < paired;
    }

    function beforeSwap(address, PoolKey calldata key, SwapParams calldata swap, bytes calldata)
        external
        only(address(poolManager))
        returns (bytes4, BeforeSwapDelta, uint24)
    {
        poolManager.updateDynamicLPFee(key, _fee(key, LAUNCH_FEE, WINDOW));
        int128 taken =
            swap.amountSpecified < 0 && !_isSale(key, swap) ? _take(key, -swap.amountSpecified) : int128(0);
        return (this.beforeSwap.selector, toBeforeSwapDelta(taken, 0), 0);
    }

    function afterSwap(
        address,
        PoolKey calldata key,
        SwapParams calldata swap,
        BalanceDelta delta,
        bytes calldata
    ) external only(address(poolManager)) returns (bytes4, int128 taken) {
        if (swap.amountSpecified < 0 && _isSale(key, swap)) {
            taken = _take(key, swap.zeroForOne ? delta.amount1() : delta.amount0());
        }
        return (this.afterSwap.selector, taken);
    }

    function _take(PoolKey calldata key, int256 amount) private returns (int128) {
        uint256 taken = uint256(amount) * _fee(key, LAUNCH_FEE, WINDOW) / OWN_FEE_DIVISOR;
        Currency paired = clankerIsToken0[key.toId()] ? key.currency1 : key.currency0;
        poolManager.mint(address(this), paired.toId(), taken);
        return int128(int256(taken));
    }

    function _isSale(PoolKey calldata key, SwapParams calldata swap) private view returns (bool) {
        return swap.zeroForOne == clankerIsToken0[key.toId()];
    }
}
