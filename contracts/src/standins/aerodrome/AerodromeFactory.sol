// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Clones} from "@openzeppelin/contracts/proxy/Clones.sol";
import {IERC20Metadata} from "@openzeppelin/contracts/token/ERC20/extensions/IERC20Metadata.sol";
import {AerodromePool} from "./AerodromePool.sol";
import {IFeeSchedule} from "./IFeeSchedule.sol";

/// @notice Stands in for Aerodrome's classic pool factory. Pools land at their Base addresses.
contract AerodromeFactory is IFeeSchedule {
    uint256 private constant STABLE_FEE_BPS = 5;
    uint256 private constant VOLATILE_FEE_BPS = 30;
    uint256 private constant MAX_FEE_BPS = 300;

    address public immutable implementation;
    address public immutable feeManager = msg.sender;
    mapping(address a => mapping(address b => mapping(bool stable => address))) public getPool;
    mapping(address pool => bool) public isPool;
    /// @notice Zero means the default for the pool's kind.
    mapping(address pool => uint256 bps) public customFee;

    event PoolCreated(
        address indexed token0, address indexed token1, bool indexed stable, address pool, uint256 count
    );

    uint256 public allPoolsLength;

    error SameAddress();
    error PoolAlreadyExists();
    error NotFeeManager();
    error FeeTooHigh();

    constructor(address implementation_) {
        implementation = implementation_;
    }

    function createPool(address a, address b, bool stable) external returns (address pool) {
        if (a == b) revert SameAddress();
        if (getPool[a][b][stable] != address(0)) revert PoolAlreadyExists();
        (address token0, address token1) = a < b ? (a, b) : (b, a);
        pool = Clones.cloneDeterministic(implementation, keccak256(abi.encodePacked(token0, token1, stable)));
        getPool[a][b][stable] = pool;
        getPool[b][a][stable] = pool;
        isPool[pool] = true;
        emit PoolCreated(token0, token1, stable, pool, ++allPoolsLength);
        AerodromePool(pool).initialize(IERC20Metadata(token0), IERC20Metadata(token1), stable);
    }

    function setCustomFee(address pool, uint256 bps) external {
        if (msg.sender != feeManager) revert NotFeeManager();
        if (bps > MAX_FEE_BPS) revert FeeTooHigh();
        customFee[pool] = bps;
    }

    function getFee(address pool, bool stable) external view returns (uint256) {
        if (customFee[pool] != 0) return customFee[pool];
        return stable ? STABLE_FEE_BPS : VOLATILE_FEE_BPS;
    }
}
