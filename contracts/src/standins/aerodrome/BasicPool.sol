// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {IERC20Metadata} from "@openzeppelin/contracts/token/ERC20/extensions/IERC20Metadata.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {ReentrancyGuard} from "@openzeppelin/contracts/utils/ReentrancyGuard.sol";
import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {Curve} from "./Curve.sol";

/// @notice A volatile or stable pool of Aerodrome or Aero, without flash swaps, fee claims or price observations.
abstract contract BasicPool is ERC20("", ""), ReentrancyGuard {
    using SafeERC20 for IERC20Metadata;

    uint256 private constant BPS = 10_000;
    uint256 private constant LOCKED_SHARES = 1000;

    address public factory;
    IERC20Metadata public token0;
    IERC20Metadata public token1;
    bool public stable;
    /// @notice Where swap fees go: unlike Uniswap V2's, they leave the pool.
    address public poolFees;
    uint256 public reserve0;
    uint256 public reserve1;
    uint256 public blockTimestampLast;

    /// @dev What brings each token to the curve's scale: 18 decimals if stable, its own if not.
    uint256 private _scale0;
    uint256 private _scale1;

    event Swap(
        address indexed sender,
        address indexed to,
        uint256 amount0In,
        uint256 amount1In,
        uint256 amount0Out,
        uint256 amount1Out
    );
    event Sync(uint256 reserve0, uint256 reserve1);

    error AlreadyInitialized();
    error InsufficientInputAmount();
    error InsufficientOutputAmount();
    error InsufficientLiquidity();
    error FlashSwapsNotModelled();
    error K();

    function initialize(IERC20Metadata token0_, IERC20Metadata token1_, bool stable_) external {
        if (factory != address(0)) revert AlreadyInitialized();
        factory = msg.sender;
        (token0, token1, stable) = (token0_, token1_, stable_);
        poolFees = address(bytes20(keccak256(abi.encode(this, "fees"))));
        _scale0 = stable_ ? 10 ** (18 - token0_.decimals()) : 1;
        _scale1 = stable_ ? 10 ** (18 - token1_.decimals()) : 1;
    }

    /// @notice Issues shares for the tokens sent since the last update.
    function mint(address to) external nonReentrant returns (uint256 shares) {
        uint256 added0 = token0.balanceOf(address(this)) - reserve0;
        uint256 added1 = token1.balanceOf(address(this)) - reserve1;
        uint256 supply = totalSupply();
        if (supply == 0) {
            shares = Math.sqrt(added0 * added1) - LOCKED_SHARES;
            _mint(address(1), LOCKED_SHARES);
        } else {
            shares = Math.min(added0 * supply / reserve0, added1 * supply / reserve1);
        }
        if (shares == 0) revert InsufficientLiquidity();
        _mint(to, shares);
        _sync();
    }

    /// @notice Redeems the shares that the pool has been sent.
    function burn(address to) external nonReentrant returns (uint256 amount0, uint256 amount1) {
        uint256 shares = balanceOf(address(this));
        amount0 = token0.balanceOf(address(this)) * shares / totalSupply();
        amount1 = token1.balanceOf(address(this)) * shares / totalSupply();
        _burn(address(this), shares);
        token0.safeTransfer(to, amount0);
        token1.safeTransfer(to, amount1);
        _sync();
    }

    function swap(uint256 amount0Out, uint256 amount1Out, address to, bytes calldata data)
        external
        nonReentrant
    {
        if (data.length != 0) revert FlashSwapsNotModelled();
        if (amount0Out == 0 && amount1Out == 0) revert InsufficientOutputAmount();
        if (amount0Out >= reserve0 || amount1Out >= reserve1) revert InsufficientLiquidity();
        uint256 invariantBefore = _invariant();

        if (amount0Out > 0) token0.safeTransfer(to, amount0Out);
        if (amount1Out > 0) token1.safeTransfer(to, amount1Out);
        uint256 amount0In = _chargeInput(token0, reserve0 - amount0Out);
        uint256 amount1In = _chargeInput(token1, reserve1 - amount1Out);
        if (amount0In == 0 && amount1In == 0) revert InsufficientInputAmount();

        _sync();
        if (_invariant() < invariantBefore) revert K();
        emit Swap(msg.sender, to, amount0In, amount1In, amount0Out, amount1Out);
    }

    function sync() external nonReentrant {
        _sync();
    }

    function getReserves() external view returns (uint256, uint256, uint256) {
        return (reserve0, reserve1, blockTimestampLast);
    }

    function getAmountOut(uint256 amountIn, address tokenIn) external view returns (uint256) {
        return _amountOut(amountIn, tokenIn, _baseFeeBps());
    }

    function name() public view override returns (string memory) {
        return string.concat(stable ? "Stable AMM - " : "Volatile AMM - ", _pairName());
    }

    function symbol() public view override returns (string memory) {
        return string.concat(stable ? "sAMM-" : "vAMM-", _pairName());
    }

    function _baseFeeBps() internal view virtual returns (uint256);

    /// @dev What a swap in this transaction is charged.
    function _totalFeeBps() internal view virtual returns (uint256) {
        return _baseFeeBps();
    }

    function _amountOut(uint256 amountIn, address tokenIn, uint256 feeBps) internal view returns (uint256) {
        uint256 net = amountIn - amountIn * feeBps / BPS;
        (uint256 x, uint256 y) = (reserve0 * _scale0, reserve1 * _scale1);
        return tokenIn == address(token0)
            ? Curve.outputDown(stable, x, y, net * _scale0) / _scale1
            : Curve.outputDown(stable, y, x, net * _scale1) / _scale0;
    }

    /// @dev Measures what arrived above `expected`, and sends the fee on it out of the pool.
    function _chargeInput(IERC20Metadata token, uint256 expected) private returns (uint256 amountIn) {
        amountIn = Math.saturatingSub(token.balanceOf(address(this)), expected);
        uint256 fee = amountIn * _totalFeeBps() / BPS;
        if (fee > 0) token.safeTransfer(poolFees, fee);
    }

    function _sync() private {
        reserve0 = token0.balanceOf(address(this));
        reserve1 = token1.balanceOf(address(this));
        blockTimestampLast = block.timestamp;
        emit Sync(reserve0, reserve1);
    }

    function _invariant() private view returns (uint256) {
        return Curve.invariant(stable, reserve0 * _scale0, reserve1 * _scale1);
    }

    function _pairName() private view returns (string memory) {
        return string.concat(token0.symbol(), "/", token1.symbol());
    }
}
