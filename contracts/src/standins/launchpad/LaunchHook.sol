// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IPoolManager} from "@uniswap/v4-core/src/interfaces/IPoolManager.sol";
import {TickMath} from "@uniswap/v4-core/src/libraries/TickMath.sol";
import {PoolId} from "@uniswap/v4-core/src/types/PoolId.sol";
import {PoolKey} from "@uniswap/v4-core/src/types/PoolKey.sol";
import {Launch} from "./Launch.sol";

/// @notice A hook whose fee falls from a high start to 1%. Its address asks for `beforeInitialize`, which it
/// lacks, so only the hook itself can open a pool with it.
abstract contract LaunchHook {
    uint256 private constant LASTING_FEE = 10_000;

    IPoolManager public immutable poolManager;
    address public immutable factory;
    mapping(PoolId => uint256) public poolCreationTimestamp;

    error Unauthorized();

    modifier only(address caller) {
        if (msg.sender != caller) revert Unauthorized();
        _;
    }

    constructor(IPoolManager poolManager_, address factory_) {
        (poolManager, factory) = (poolManager_, factory_);
    }

    function _open(address token, address paired, int24 tick) internal returns (PoolKey memory key) {
        key = Launch.key(token, paired, address(this));
        poolCreationTimestamp[key.toId()] = block.timestamp;
        poolManager.initialize(key, TickMath.getSqrtPriceAtTick(token < paired ? tick : -tick));
    }

    /// @dev In millionths.
    function _fee(PoolKey calldata key, uint256 launchFee, uint256 window) internal view returns (uint24) {
        uint256 age = block.timestamp - poolCreationTimestamp[key.toId()];
        return uint24(age >= window ? LASTING_FEE : launchFee - (launchFee - LASTING_FEE) * age / window);
    }
}
