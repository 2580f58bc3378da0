// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {Address} from "@openzeppelin/contracts/utils/Address.sol";
import {IWETH} from "../aerodrome/IWETH.sol";
import {Path} from "./Path.sol";
import {SlipstreamFactory} from "./SlipstreamFactory.sol";
import {SwapPayer} from "./SwapPayer.sol";

/// @notice Stands in for the exact-input swaps of Slipstream's and Aero's SwapRouter.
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
    IWETH private immutable _weth;

    error Expired();
    error NotWeth();
    error InsufficientBalance();

    constructor(SlipstreamFactory factory_, IWETH weth) {
        (factory, _weth) = (factory_, weth);
    }

    receive() external payable {
        if (msg.sender != address(_weth)) revert NotWeth();
    }

    function multicall(bytes[] calldata calls) external payable returns (bytes[] memory results) {
        results = new bytes[](calls.length);
        for (uint256 i; i < calls.length; ++i) {
            results[i] = Address.functionDelegateCall(address(this), calls[i]);
        }
    }

    function unwrapWETH9(uint256 minimum, address payable recipient) external payable {
        uint256 held = _weth.balanceOf(address(this));
        if (held < minimum) revert InsufficientBalance();
        _weth.withdraw(held);
        Address.sendValue(recipient, held);
    }

    function sweepToken(IERC20 token, uint256 minimum, address recipient) external payable {
        uint256 held = token.balanceOf(address(this));
        if (held < minimum) revert InsufficientBalance();
        if (held > 0) SafeERC20.safeTransfer(token, recipient, held);
    }

    function refundETH() public payable {
        if (address(this).balance > 0) Address.sendValue(payable(msg.sender), address(this).balance);
    }

    function exactInputSingle(ExactInputSingle calldata order) external payable returns (uint256 amount) {
        address pool = factory.getPool(order.tokenIn, order.tokenOut, order.tickSpacing);
        amount = _swapIn(
            pool, order.tokenIn, order.amountIn, order.sqrtPriceLimitX96, msg.sender, order.recipient
        );
        _finish(amount, order.amountOutMinimum, order.deadline);
    }

    function exactInput(ExactInput calldata order) external payable returns (uint256 amount) {
        amount = order.amountIn;
        for (uint256 i; i < order.path.hops(); ++i) {
            (address pool, address tokenIn) = order.path.hop(i, factory);
            address to = i + 1 == order.path.hops() ? order.recipient : address(this);
            amount = _swapIn(pool, tokenIn, amount, 0, i == 0 ? msg.sender : address(this), to);
        }
        _finish(amount, order.amountOutMinimum, order.deadline);
    }

    /// @dev ETH that came with the call is wrapped to pay for WETH.
    function _pay(address token, address payer, address to, uint256 amount) internal override {
        if (token == address(_weth) && address(this).balance >= amount) {
            _weth.deposit{value: amount}();
            payer = address(this);
        }
        super._pay(token, payer, to, amount);
    }

    /// @dev Unlike Uniswap's router, this one refunds ETH after every swap.
    function _finish(uint256 amountOut, uint256 minimum, uint256 deadline) private {
        if (block.timestamp > deadline) revert Expired();
        // solhint-disable-next-line gas-custom-errors
        require(amountOut >= minimum, "Too little received");
        refundETH();
    }
}
