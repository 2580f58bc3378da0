// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {ReentrancyGuard} from "@openzeppelin/contracts/utils/ReentrancyGuard.sol";
import {LPFeeLibrary} from "@uniswap/v4-core/src/libraries/LPFeeLibrary.sol";
import {Pool} from "@uniswap/v4-core/src/libraries/Pool.sol";
import {TickMath} from "@uniswap/v4-core/src/libraries/TickMath.sol";
import {BalanceDelta} from "@uniswap/v4-core/src/types/BalanceDelta.sol";
import {ISwapCallback} from "./ISwapCallback.sol";

/// @notice What a pool asks of its factory.
interface ISlipstreamFees {
    function tickSpacingToFee(int24 spacing) external view returns (uint24);
    function priorityFeeTaxBps() external view returns (uint256);
}

/// @notice Stands in for a pool of Slipstream or Aero, on Uniswap's tick arithmetic. It has no price
/// observations or staking, and a provider holds a position directly, not as an NFT.
contract SlipstreamPool is ReentrancyGuard {
    using Pool for Pool.State;
    using SafeERC20 for IERC20;

    ISlipstreamFees public factory;
    address public token0;
    address public token1;
    int24 public tickSpacing;
    Pool.State private _state;

    event Swap(
        address indexed sender,
        address indexed recipient,
        int256 amount0,
        int256 amount1,
        uint160 sqrtPriceX96,
        uint128 liquidity,
        int24 tick
    );

    function initialize(address token0_, address token1_, int24 tickSpacing_, uint160 price) external {
        _state.initialize(price, 0);
        (factory, token0, token1, tickSpacing) = (ISlipstreamFees(msg.sender), token0_, token1_, tickSpacing_);
    }

    /// @notice Adds to the caller's position from its approvals, or withdraws if `change` is negative.
    function modifyPosition(int24 lower, int24 upper, int128 change) external nonReentrant {
        (BalanceDelta principal, BalanceDelta fees) = _state.modifyLiquidity(
            Pool.ModifyLiquidityParams(msg.sender, lower, upper, change, tickSpacing, 0)
        );
        _settle(IERC20(token0), (principal + fees).amount0());
        _settle(IERC20(token1), (principal + fees).amount1());
    }

    /// @dev A limit of zero means none.
    function swap(address recipient, bool zeroForOne, int256 amount, uint160 priceLimit, bytes memory data)
        external
        nonReentrant
        returns (int256 amount0, int256 amount1)
    {
        (amount0, amount1) = _move(zeroForOne, amount, priceLimit);
        IERC20(zeroForOne ? token1 : token0)
            .safeTransfer(recipient, uint256(-(zeroForOne ? amount1 : amount0)));
        _collect(IERC20(zeroForOne ? token0 : token1), amount0, amount1, data);
        _record(recipient, amount0, amount1);
    }

    /// @notice Six fields, where Uniswap has seven.
    function slot0() external view returns (uint160, int24, uint16, uint16, uint16, bool) {
        return (_state.slot0.sqrtPriceX96(), _state.slot0.tick(), 0, 1, 1, !_reentrancyGuardEntered());
    }

    function liquidity() external view returns (uint128) {
        return _state.liquidity;
    }

    function fee() public view returns (uint24) {
        return factory.tickSpacingToFee(tickSpacing);
    }

    /// @dev The library counts from the trader's side, and this pool from its own.
    function _move(bool zeroForOne, int256 amount, uint160 limit) private returns (int256, int256) {
        if (limit == 0) limit = zeroForOne ? TickMath.MIN_SQRT_PRICE + 1 : TickMath.MAX_SQRT_PRICE - 1;
        uint24 charged = (fee() + uint24(100 * factory.priorityFeeTaxBps())) | LPFeeLibrary.OVERRIDE_FEE_FLAG;
        (BalanceDelta delta,,,) =
            _state.swap(Pool.SwapParams(-amount, tickSpacing, zeroForOne, limit, charged));
        return (-delta.amount0(), -delta.amount1());
    }

    function _collect(IERC20 token, int256 amount0, int256 amount1, bytes memory data) private {
        uint256 due = token.balanceOf(address(this)) + uint256(amount0 > amount1 ? amount0 : amount1);
        ISwapCallback(msg.sender).uniswapV3SwapCallback(amount0, amount1, data);
        // solhint-disable-next-line gas-custom-errors
        require(token.balanceOf(address(this)) >= due, "IIA");
    }

    function _record(address to, int256 amount0, int256 amount1) private {
        emit Swap(
            msg.sender,
            to,
            amount0,
            amount1,
            _state.slot0.sqrtPriceX96(),
            _state.liquidity,
            _state.slot0.tick()
        );
    }

    function _settle(IERC20 token, int256 owed) private {
        if (owed < 0) token.safeTransferFrom(msg.sender, address(this), uint256(-owed));
        if (owed > 0) token.safeTransfer(msg.sender, uint256(owed));
    }
}
