// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {FeedAggregator} from "./FeedAggregator.sol";

/// @notice Stands in for a Chainlink feed proxy. Anyone may publish, so tests need no role.
contract PriceFeed {
    uint256 private constant PHASE_SHIFT = 64;

    uint8 public immutable decimals;
    string public description;
    uint16 public phaseId;
    mapping(uint16 phase => FeedAggregator) public phaseAggregators;

    /// @dev Set by a dated answer, so that a feed made stale on purpose stays stale.
    bool private _frozen;

    error NoSuchPhase(uint16 phase);

    constructor(string memory description_, uint8 decimals_) {
        description = description_;
        decimals = decimals_;
        startPhase();
    }

    /// @notice Publishes an answer now, and lets `refresh` repeat it.
    function publish(int192 answer) external {
        _frozen = false;
        aggregator().record(answer, uint64(block.timestamp));
    }

    /// @notice Publishes an answer with any timestamp, and stops `refresh` until the next `publish`.
    function publishAt(int192 answer, uint64 updatedAt) external {
        _frozen = true;
        aggregator().record(answer, updatedAt);
    }

    /// @notice Replaces all phases. Each takes its rounds from the words of a tape's code, and none is refreshed.
    function setHistory(address tape, uint256 firstWord, uint256[] calldata rounds) external {
        (_frozen, phaseId) = (true, 0);
        for (uint256 index = 0; index < rounds.length; ++index) {
            phaseAggregators[++phaseId] = new FeedAggregator(tape, firstWord, rounds[index]);
            firstWord += rounds[index];
        }
    }

    /// @notice Repeats the latest answer in a new round, as a heartbeat does.
    function refresh() external {
        (, int256 answer,, uint256 updatedAt,) = aggregator().latestRoundData();
        if (!_frozen && updatedAt != 0) aggregator().record(int192(answer), uint64(block.timestamp));
    }

    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80) {
        return getRoundData(uint80((uint256(phaseId) << PHASE_SHIFT) | aggregator().latestRound()));
    }

    /// @notice Moves to a new aggregator, whose rounds start again at 1.
    function startPhase() public {
        phaseAggregators[++phaseId] = new FeedAggregator(address(0), 0, 0);
    }

    function aggregator() public view returns (FeedAggregator) {
        return phaseAggregators[phaseId];
    }

    /// @dev Clients meet both kinds of absence: an unknown phase reverts, an unknown round is zeros.
    function getRoundData(uint80 id) public view returns (uint80, int256, uint256, uint256, uint80) {
        uint16 phase = uint16(id >> PHASE_SHIFT);
        if (phase == 0 || phase > phaseId) revert NoSuchPhase(phase);
        (, int256 answer, uint256 startedAt, uint256 updatedAt,) =
            phaseAggregators[phase].getRoundData(uint64(id));
        return (id, answer, startedAt, updatedAt, id);
    }
}
