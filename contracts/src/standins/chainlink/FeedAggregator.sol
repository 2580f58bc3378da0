// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

/// @notice The rounds of one phase of a price feed, numbered from 1.
contract FeedAggregator {
    struct Round {
        int192 answer;
        uint64 updatedAt;
    }

    address public immutable feed = msg.sender;
    uint256 public latestRound;
    mapping(uint256 id => Round) private _rounds;

    event AnswerUpdated(int256 indexed current, uint256 indexed roundId, uint256 updatedAt);

    error NotTheFeed();

    function record(int192 answer, uint64 updatedAt) external {
        if (msg.sender != feed) revert NotTheFeed();
        _rounds[++latestRound] = Round(answer, updatedAt);
        emit AnswerUpdated(answer, latestRound, updatedAt);
    }

    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80) {
        return getRoundData(uint80(latestRound));
    }

    /// @dev A round that does not exist reads as zeros.
    function getRoundData(uint80 id) public view returns (uint80, int256, uint256, uint256, uint80) {
        Round memory round = _rounds[id];
        return (id, round.answer, round.updatedAt, round.updatedAt, id);
    }
}
