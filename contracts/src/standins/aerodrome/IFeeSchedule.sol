// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

/// @notice What a pool asks of its factory.
interface IFeeSchedule {
    function getFee(address pool, bool stable) external view returns (uint256 bps);
}
