// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Path} from "./Path.sol";
import {SlipstreamFactory} from "./SlipstreamFactory.sol";
import {SwapPayer} from "./SwapPayer.sol";

/// @notice Stands in for the exact-input swaps between tokens of Slipstream's and Aero's SwapRouter.
contract SlipstreamRouter is SwapPayer {
    using Path for bytes;

    // solhint-disable-next-line gas-struct-packing
    struct ExactInputSingle {
        address tokenIn;
        address tokenOut;
        int24 tickSpacing;
        address recipient;
        uint256 deadline;
        uint256 amountIn;
        uint256 amountOutMinimum;
        uint160 sqrtPriceLimitX96;
    }

    struct ExactInput {
        bytes path;
        address recipient;
        uint256 deadline;
        uint256 amountIn;
        uint256 amountOutMinimum;
    }

    SlipstreamFactory public immutable factory;

    error Expired();
    error TooLittleReceived();

    constructor(SlipstreamFactory factory_) {
        factory = factory_;
    }

    function exactInputSingle(ExactInputSingle calldata order) external returns (uint256 amount) {
        address pool = factory.getPool(order.tokenIn, order.tokenOut, order.tickSpacing);
        amount = _swapIn(
            pool, order.tokenIn, order.amountIn, order.sqrtPriceLimitX96, msg.sender, order.recipient
        );
        _check(amount, order.amountOutMinimum, order.deadline);
    }

    function exactInput(ExactInput calldata order) external returns (uint256 amount) {
        amount = order.amountIn;
        for (uint256 i; i < order.path.hops(); ++i) {
            (address pool, address tokenIn) = order.path.hop(i, factory);
            address to = i + 1 == order.path.hops() ? order.recipient : address(this);
            amount = _swapIn(pool, tokenIn, amount, 0, i == 0 ? msg.sender : address(this), to);
        }
        _check(amount, order.amountOutMinimum, order.deadline);
    }

    function _check(uint256 amountOut, uint256 minimum, uint256 deadline) private view {
        if (block.timestamp > deadline) revert Expired();
        if (amountOut < minimum) revert TooLittleReceived();
    }
}
