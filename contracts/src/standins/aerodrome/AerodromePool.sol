// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20Metadata} from "@openzeppelin/contracts/token/ERC20/extensions/IERC20Metadata.sol";
import {BasicPool} from "./BasicPool.sol";
import {IFeeSchedule} from "./IFeeSchedule.sol";

/// @notice Stands in for an Aerodrome classic pool.
contract AerodromePool is BasicPool {
    function metadata()
        external
        view
        returns (uint256 unit0, uint256 unit1, uint256, uint256, bool, IERC20Metadata, IERC20Metadata)
    {
        return (10 ** token0.decimals(), 10 ** token1.decimals(), reserve0, reserve1, stable, token0, token1);
    }

    function _baseFeeBps() internal view override returns (uint256) {
        return IFeeSchedule(factory).getFee(address(this), stable);
    }
}
