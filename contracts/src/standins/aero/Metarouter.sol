// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SwapPayer} from "../slipstream/SwapPayer.sol";
import {AeroFactory} from "./AeroFactory.sol";
import {AeroPool} from "./AeroPool.sol";
import {AeroPools} from "./AeroPools.sol";

/// @notice Stands in for the two exact-input commands of Aero's router. It takes a plain approval.
contract Metarouter is AeroPools, SwapPayer {
    enum SpendMode {
        Amount,
        Millionths
    }

    struct Spend {
        SpendMode mode;
        uint256 value;
    }

    // solhint-disable-next-line gas-struct-packing
    struct ExactIn {
        address[] pools;
        address tokenIn;
        Spend amountIn;
        bool payerIsUser;
        uint256 minAmountOut;
        address recipient;
    }

    bytes1 private constant CONCENTRATED_EXACT_IN = 0x00;
    bytes1 private constant BASIC_EXACT_IN = 0x08;

    error Expired();
    error CommandNotModelled(bytes1 command);
    error InsufficientOutputAmount();

    constructor(AeroFactory[3] memory factories) AeroPools(factories) {}

    function execute(bytes calldata commands, bytes[] calldata inputs, uint256 deadline) external {
        if (block.timestamp > deadline) revert Expired();
        for (uint256 i; i < commands.length; ++i) {
            bool concentrated = commands[i] == CONCENTRATED_EXACT_IN;
            if (!concentrated && commands[i] != BASIC_EXACT_IN) revert CommandNotModelled(commands[i]);
            _swapExactIn(abi.decode(inputs[i], (ExactIn)), concentrated);
        }
    }

    function _swapExactIn(ExactIn memory order, bool concentrated) private {
        (address token, uint256 amount) = (order.tokenIn, order.amountIn.value);
        address payer = order.payerIsUser ? msg.sender : address(this);
        if (order.amountIn.mode == SpendMode.Millionths) {
            amount = IERC20(token).balanceOf(payer) * amount / 1e6;
        }

        for (uint256 i; i < order.pools.length; ++i) {
            address pool = order.pools[i];
            if (_isConcentrated(pool) != concentrated) revert UnknownPool(pool);
            address to = i + 1 == order.pools.length ? order.recipient : address(this);
            amount = concentrated
                ? _swapIn(pool, token, amount, 0, payer, to)
                : _swapBasic(AeroPool(pool), token, amount, payer, to);
            (token, payer) = (_otherToken(pool, token), address(this));
        }
        if (amount < order.minAmountOut) revert InsufficientOutputAmount();
    }

    /// @dev Prices what the pool really received, and gives what really reached `to`.
    function _swapBasic(AeroPool pool, address tokenIn, uint256 amount, address payer, address to)
        private
        returns (uint256)
    {
        IERC20 tokenOut = IERC20(_otherToken(address(pool), tokenIn));
        bool zeroForOne = tokenIn < address(tokenOut);
        _pay(tokenIn, payer, address(pool), amount);
        amount = IERC20(tokenIn).balanceOf(address(pool)) - (zeroForOne ? pool.reserve0() : pool.reserve1());
        amount = pool.getAmountOutWithTotalFee(amount, tokenIn);

        uint256 held = tokenOut.balanceOf(to);
        if (zeroForOne) pool.swap(0, amount, to, "");
        else pool.swap(amount, 0, to, "");
        return tokenOut.balanceOf(to) - held;
    }
}
