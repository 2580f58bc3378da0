// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Clones} from "@openzeppelin/contracts/proxy/Clones.sol";
import {IERC20Metadata} from "@openzeppelin/contracts/token/ERC20/extensions/IERC20Metadata.sol";
import {BasicPool} from "../aerodrome/BasicPool.sol";
import {PriorityFeeTax} from "./PriorityFeeTax.sol";

/// @notice Stands in for Aero's factory of volatile pools, or for that of stable ones.
contract AeroFactory is PriorityFeeTax {
    address public immutable implementation;
    uint256 public immutable defaultFee;
    bool private immutable _stable;

    /// @notice The gas that a swap must still have when its fee is worked out.
    uint256 public moduleGasLimit = 300_000;
    mapping(address a => mapping(address b => address)) public getPool;
    mapping(address pool => bool) public isPool;

    error SameAddress();
    error InsufficientGasForCall();

    constructor(address implementation_, bool stable) {
        (implementation, _stable, defaultFee) = (implementation_, stable, stable ? 5 : 30);
        setPriorityFeeTax(stable ? 2 gwei : 1 gwei, 10);
    }

    function createPool(address a, address b) external returns (address pool) {
        if (a == b) revert SameAddress();
        (address token0, address token1) = a < b ? (a, b) : (b, a);
        pool = Clones.cloneDeterministic(implementation, keccak256(abi.encodePacked(token0, token1)));
        getPool[a][b] = pool;
        getPool[b][a] = pool;
        isPool[pool] = true;
        BasicPool(pool).initialize(IERC20Metadata(token0), IERC20Metadata(token1), _stable);
    }

    function setModuleGasLimit(uint256 limit) external onlyOwner {
        moduleGasLimit = limit;
    }

    /// @notice In basis points, for a pool, a caller, both inputs and both reserves.
    function getBaseFee(address, address, uint256, uint256, uint256, uint256)
        external
        view
        returns (uint256)
    {
        return defaultFee;
    }

    function totalFeeBps() external view returns (uint256) {
        if (gasleft() <= moduleGasLimit) revert InsufficientGasForCall();
        return defaultFee + priorityFeeTaxBps();
    }
}
