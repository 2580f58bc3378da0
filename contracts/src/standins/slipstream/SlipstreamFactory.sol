// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Clones} from "@openzeppelin/contracts/proxy/Clones.sol";
import {PriorityFeeTax} from "../aero/PriorityFeeTax.sol";
import {SlipstreamPool} from "./SlipstreamPool.sol";

/// @notice Stands in for the factory of Slipstream, or of Aero's concentrated pools, whose priority-fee tax
/// starts at zero. Pools land at their Base addresses.
contract SlipstreamFactory is PriorityFeeTax {
    struct Tier {
        int24 spacing;
        uint24 fee;
    }

    address public immutable poolImplementation;
    mapping(int24 spacing => uint24) public tickSpacingToFee;
    mapping(address a => mapping(address b => mapping(int24 spacing => address))) public getPool;
    mapping(address pool => bool) public isPool;
    int24[] private _tickSpacings;

    error InvalidPool();

    constructor(address poolImplementation_, Tier[] memory tiers) {
        poolImplementation = poolImplementation_;
        for (uint256 i; i < tiers.length; ++i) {
            enableTickSpacing(tiers[i].spacing, tiers[i].fee);
        }
    }

    function createPool(address a, address b, int24 spacing, uint160 price) external returns (address pool) {
        if (a == b || tickSpacingToFee[spacing] == 0) revert InvalidPool();
        (address token0, address token1) = a < b ? (a, b) : (b, a);
        pool = Clones.cloneDeterministic(poolImplementation, keccak256(abi.encode(token0, token1, spacing)));
        getPool[a][b][spacing] = pool;
        getPool[b][a][spacing] = pool;
        isPool[pool] = true;
        SlipstreamPool(pool).initialize(token0, token1, spacing, price);
    }

    function tickSpacings() external view returns (int24[] memory) {
        return _tickSpacings;
    }

    function enableTickSpacing(int24 spacing, uint24 fee) public onlyOwner {
        if (tickSpacingToFee[spacing] == 0) _tickSpacings.push(spacing);
        tickSpacingToFee[spacing] = fee;
    }
}
