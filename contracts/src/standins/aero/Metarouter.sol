// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {Address} from "@openzeppelin/contracts/utils/Address.sol";
import {IWETH} from "../aerodrome/IWETH.sol";
import {SwapPayer} from "../slipstream/SwapPayer.sol";
import {AeroFactory} from "./AeroFactory.sol";
import {AeroPool} from "./AeroPool.sol";
import {AeroPools} from "./AeroPools.sol";

/// @notice Stands in for the commands of Aero's router that an exact-input swap needs. It takes a plain approval.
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
    bytes1 private constant WRAP = 0x0b;
    bytes1 private constant UNWRAP = 0x0c;
    bytes1 private constant BALANCE_CHECK = 0x0e;

    IWETH private immutable _weth;

    error Expired();
    error CommandNotModelled(bytes1 command);
    error InsufficientBalance(address asset);
    error InvalidSpendMode();
    error TooLittleReceived(uint256 minimum, uint256 amount);

    constructor(AeroFactory[3] memory factories, IWETH weth) AeroPools(factories) {
        _weth = weth;
    }

    receive() external payable {}

    function execute(bytes calldata commands, bytes[] calldata inputs, uint256 deadline) external payable {
        if (block.timestamp > deadline) revert Expired();
        for (uint256 i; i < commands.length; ++i) {
            _obey(commands[i], inputs[i]);
        }
        if (address(this).balance > 0) Address.sendValue(payable(msg.sender), address(this).balance);
    }

    function _obey(bytes1 command, bytes calldata input) private {
        if (command == CONCENTRATED_EXACT_IN || command == BASIC_EXACT_IN) {
            _swapExactIn(abi.decode(input, (ExactIn)), command == CONCENTRATED_EXACT_IN);
        } else if (command == WRAP) {
            _weth.deposit{value: _resolve(abi.decode(input, (Spend)), address(this).balance)}();
        } else if (command == UNWRAP) {
            (address payable recipient, Spend memory spend) = abi.decode(input, (address, Spend));
            uint256 amount = _resolve(spend, _weth.balanceOf(address(this)));
            _weth.withdraw(amount);
            Address.sendValue(recipient, amount);
        } else if (command == BALANCE_CHECK) {
            (IERC20 asset, address owner, uint256 least) = abi.decode(input, (IERC20, address, uint256));
            if (asset.balanceOf(owner) < least) revert InsufficientBalance(address(asset));
        } else {
            revert CommandNotModelled(command);
        }
    }

    function _resolve(Spend memory spend, uint256 held) private pure returns (uint256) {
        return spend.mode == SpendMode.Amount ? spend.value : held * spend.value / 1e6;
    }

    function _swapExactIn(ExactIn memory order, bool concentrated) private {
        if (order.payerIsUser && order.amountIn.mode != SpendMode.Amount) revert InvalidSpendMode();
        address token = order.tokenIn;
        address payer = order.payerIsUser ? msg.sender : address(this);
        uint256 amount = _resolve(order.amountIn, IERC20(token).balanceOf(address(this)));

        for (uint256 i; i < order.pools.length; ++i) {
            address pool = order.pools[i];
            if (_isConcentrated(pool) != concentrated) revert UnknownPool(pool);
            address to = i + 1 == order.pools.length ? order.recipient : address(this);
            amount = concentrated
                ? _swapIn(pool, token, amount, 0, payer, to)
                : _swapBasic(AeroPool(pool), token, amount, payer, to);
            (token, payer) = (_otherToken(pool, token), address(this));
        }
        if (amount < order.minAmountOut) revert TooLittleReceived(order.minAmountOut, amount);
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
