// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Ownable} from "@openzeppelin/contracts/access/Ownable.sol";
import {IPoolManager} from "@uniswap/v4-core/src/interfaces/IPoolManager.sol";
import {BalanceDelta} from "@uniswap/v4-core/src/types/BalanceDelta.sol";
import {Currency} from "@uniswap/v4-core/src/types/Currency.sol";
import {PoolKey} from "@uniswap/v4-core/src/types/PoolKey.sol";
import {SwapParams} from "@uniswap/v4-core/src/types/PoolOperation.sol";

/// @notice A Uniswap V4 hook that keeps a share of what each sale of one token pays, or refuses sales if that
/// share is all of it. The last 14 bits of its address must be `0x0044`.
contract TollHook is Ownable(msg.sender) {
    int128 private constant BPS = 10_000;

    IPoolManager private immutable _poolManager;
    Currency private immutable _token;
    int128 public tollBps;

    constructor(IPoolManager poolManager, Currency token, int128 tollBps_) {
        (_poolManager, _token, tollBps) = (poolManager, token, tollBps_);
    }

    function setToll(int128 tollBps_) external onlyOwner {
        tollBps = tollBps_;
    }

    function afterSwap(
        address,
        PoolKey calldata key,
        SwapParams calldata swap,
        BalanceDelta delta,
        bytes calldata
    ) external returns (bytes4, int128 toll) {
        if (swap.zeroForOne == (key.currency0 == _token)) {
            // solhint-disable-next-line gas-custom-errors
            require(tollBps < BPS, "sales are closed");
            toll = (swap.zeroForOne ? delta.amount1() : delta.amount0()) * tollBps / BPS;
            _poolManager.mint(
                owner(), (swap.zeroForOne ? key.currency1 : key.currency0).toId(), uint128(toll)
            );
        }
        return (this.afterSwap.selector, toll);
    }
}
