// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {Address} from "@openzeppelin/contracts/utils/Address.sol";
import {AerodromeFactory} from "./AerodromeFactory.sol";
import {AerodromePool} from "./AerodromePool.sol";
import {IWETH} from "./IWETH.sol";

/// @notice Stands in for the quoting and swapping half of Aerodrome's classic router.
/// @dev The plain swaps trust their quote, so a taxed input fails the pool's invariant, as it does on Base.
contract AerodromeRouter {
    using SafeERC20 for IERC20;

    struct Route {
        address from;
        address to;
        bool stable;
        address factory;
    }

    address public immutable defaultFactory;
    IWETH public immutable weth;

    error Expired();
    error InvalidPath();
    error InsufficientOutputAmount();
    error OnlyWETH();

    modifier until(uint256 deadline) {
        if (block.timestamp > deadline) revert Expired();
        _;
    }

    constructor(address defaultFactory_, IWETH weth_) {
        defaultFactory = defaultFactory_;
        weth = weth_;
    }

    receive() external payable {
        if (msg.sender != address(weth)) revert OnlyWETH();
    }

    function swapExactTokensForTokens(
        uint256 amountIn,
        uint256 amountOutMin,
        Route[] calldata routes,
        address to,
        uint256 deadline
    ) external until(deadline) returns (uint256[] memory amounts) {
        amounts = _quoteAtLeast(amountIn, amountOutMin, routes);
        _payTokens(routes[0], amountIn);
        _swapQuoted(amounts, routes, to);
    }

    function swapExactETHForTokens(
        uint256 amountOutMin,
        Route[] calldata routes,
        address to,
        uint256 deadline
    ) external payable until(deadline) returns (uint256[] memory amounts) {
        amounts = _quoteAtLeast(msg.value, amountOutMin, routes);
        _payEth(routes[0]);
        _swapQuoted(amounts, routes, to);
    }

    function swapExactTokensForETH(
        uint256 amountIn,
        uint256 amountOutMin,
        Route[] calldata routes,
        address to,
        uint256 deadline
    ) external until(deadline) returns (uint256[] memory amounts) {
        amounts = _quoteAtLeast(amountIn, amountOutMin, routes);
        _payTokens(routes[0], amountIn);
        _swapQuoted(amounts, routes, address(this));
        _deliverEth(routes, amounts[routes.length], to);
    }

    function swapExactTokensForTokensSupportingFeeOnTransferTokens(
        uint256 amountIn,
        uint256 amountOutMin,
        Route[] calldata routes,
        address to,
        uint256 deadline
    ) external until(deadline) {
        _payTokens(routes[0], amountIn);
        _swapMeasured(amountOutMin, routes, to);
    }

    function swapExactETHForTokensSupportingFeeOnTransferTokens(
        uint256 amountOutMin,
        Route[] calldata routes,
        address to,
        uint256 deadline
    ) external payable until(deadline) {
        _payEth(routes[0]);
        _swapMeasured(amountOutMin, routes, to);
    }

    function swapExactTokensForETHSupportingFeeOnTransferTokens(
        uint256 amountIn,
        uint256 amountOutMin,
        Route[] calldata routes,
        address to,
        uint256 deadline
    ) external until(deadline) {
        _payTokens(routes[0], amountIn);
        _deliverEth(routes, _swapMeasured(amountOutMin, routes, address(this)), to);
    }

    /// @dev A missing pool gives zero, not a revert.
    function getAmountsOut(uint256 amountIn, Route[] calldata routes)
        public
        view
        returns (uint256[] memory amounts)
    {
        if (routes.length == 0) revert InvalidPath();
        amounts = new uint256[](routes.length + 1);
        amounts[0] = amountIn;
        for (uint256 i; i < routes.length; ++i) {
            AerodromePool pool = _pool(routes[i]);
            if (address(pool) != address(0)) amounts[i + 1] = pool.getAmountOut(amounts[i], routes[i].from);
        }
    }

    function _payTokens(Route calldata first, uint256 amount) private {
        IERC20(first.from).safeTransferFrom(msg.sender, address(_pool(first)), amount);
    }

    function _payEth(Route calldata first) private {
        if (first.from != address(weth)) revert InvalidPath();
        weth.deposit{value: msg.value}();
        IERC20(weth).safeTransfer(address(_pool(first)), msg.value);
    }

    function _deliverEth(Route[] calldata routes, uint256 amount, address to) private {
        if (routes[routes.length - 1].to != address(weth)) revert InvalidPath();
        weth.withdraw(amount);
        Address.sendValue(payable(to), amount);
    }

    function _swapQuoted(uint256[] memory amounts, Route[] calldata routes, address to) private {
        for (uint256 i; i < routes.length; ++i) {
            _hop(routes, i, amounts[i + 1], to);
        }
    }

    /// @dev Prices each hop by what its pool really received, and judges the result by `to`'s balance.
    function _swapMeasured(uint256 amountOutMin, Route[] calldata routes, address to)
        private
        returns (uint256 received)
    {
        IERC20 tokenOut = IERC20(routes[routes.length - 1].to);
        uint256 held = tokenOut.balanceOf(to);
        for (uint256 i; i < routes.length; ++i) {
            _hop(routes, i, _outputForSurplus(routes[i]), to);
        }
        received = tokenOut.balanceOf(to) - held;
        if (received < amountOutMin) revert InsufficientOutputAmount();
    }

    function _hop(Route[] calldata routes, uint256 i, uint256 amountOut, address to) private {
        Route calldata route = routes[i];
        address next = i + 1 < routes.length ? address(_pool(routes[i + 1])) : to;
        if (route.from < route.to) _pool(route).swap(0, amountOut, next, "");
        else _pool(route).swap(amountOut, 0, next, "");
    }

    function _outputForSurplus(Route calldata route) private view returns (uint256) {
        AerodromePool pool = _pool(route);
        uint256 reserve = route.from < route.to ? pool.reserve0() : pool.reserve1();
        return pool.getAmountOut(IERC20(route.from).balanceOf(address(pool)) - reserve, route.from);
    }

    function _quoteAtLeast(uint256 amountIn, uint256 amountOutMin, Route[] calldata routes)
        private
        view
        returns (uint256[] memory amounts)
    {
        amounts = getAmountsOut(amountIn, routes);
        if (amounts[routes.length] < amountOutMin) revert InsufficientOutputAmount();
    }

    function _pool(Route calldata route) private view returns (AerodromePool) {
        address factory = route.factory == address(0) ? defaultFactory : route.factory;
        return AerodromePool(AerodromeFactory(factory).getPool(route.from, route.to, route.stable));
    }
}
