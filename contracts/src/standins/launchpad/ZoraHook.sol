// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {IPoolManager} from "@uniswap/v4-core/src/interfaces/IPoolManager.sol";
import {LPFeeLibrary} from "@uniswap/v4-core/src/libraries/LPFeeLibrary.sol";
import {BalanceDelta} from "@uniswap/v4-core/src/types/BalanceDelta.sol";
import {BeforeSwapDelta} from "@uniswap/v4-core/src/types/BeforeSwapDelta.sol";
import {Currency} from "@uniswap/v4-core/src/types/Currency.sol";
import {PoolKey} from "@uniswap/v4-core/src/types/PoolKey.sol";
import {ModifyLiquidityParams, SwapParams} from "@uniswap/v4-core/src/types/PoolOperation.sol";
import {Launch} from "./Launch.sol";
import {LaunchHook} from "./LaunchHook.sol";

/// @notice Stands in for Zora's hook. It holds each coin's positions itself, with no NFT, and names the fee for
/// each swap without storing it: from 99% down over ten seconds.
contract ZoraHook is LaunchHook {
    uint256 private constant LAUNCH_FEE = 990_000;
    uint256 private constant WINDOW = 10 seconds;
    /// @dev The supply is spread over positions that start this far apart.
    int24 private constant STAGGER = 2000;
    int24 private constant POSITIONS = 3;

    constructor(IPoolManager poolManager_, address factory_) LaunchHook(poolManager_, factory_) {}

    /// @notice Offers all of `coin` that this contract has been sent, from `tick` up.
    function initializePool(address coin, address backing, int24 tick) external only(factory) {
        poolManager.unlock(abi.encode(_open(coin, backing, tick), coin, tick));
    }

    function unlockCallback(bytes calldata data) external only(address(poolManager)) returns (bytes memory) {
        (PoolKey memory key, address coin, int24 tick) = abi.decode(data, (PoolKey, address, int24));
        uint256 share = IERC20(coin).balanceOf(address(this)) / uint24(POSITIONS);
        poolManager.sync(Currency.wrap(coin));
        for (int24 i; i < POSITIONS; ++i) {
            uint256 owed = _mint(
                key, Launch.range(Launch.isFirst(key, coin), tick + i * STAGGER, Launch.LAST_TICK, share)
            );
            IERC20(coin).transfer(address(poolManager), owed);
        }
        poolManager.settle();
        return "";
    }

    function beforeSwap(address, PoolKey calldata key, SwapParams calldata, bytes calldata)
        external
        view
        returns (bytes4, BeforeSwapDelta, uint24)
    {
        uint24 fee = _fee(key, LAUNCH_FEE, WINDOW) | LPFeeLibrary.OVERRIDE_FEE_FLAG;
        return (this.beforeSwap.selector, BeforeSwapDelta.wrap(0), fee);
    }

    function _mint(PoolKey memory key, Launch.Range memory range) private returns (uint256 owed) {
        ModifyLiquidityParams memory position =
            ModifyLiquidityParams(range.lower, range.upper, int256(range.liquidity), 0);
        (BalanceDelta delta,) = poolManager.modifyLiquidity(key, position, "");
        return uint128(-delta.amount0() - delta.amount1());
    }
}
