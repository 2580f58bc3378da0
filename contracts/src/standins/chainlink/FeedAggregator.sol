// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

/// @notice The rounds of one phase of a price feed, numbered from 1.
/// @dev Its first rounds are words in the code of a tape: the node copies all storage for every block, so
/// thousands of stored rounds would make it slow.
contract FeedAggregator {
    struct Round {
        int192 answer;
        uint64 updatedAt;
    }

    /// @dev As a round's time on a tape: reading that round reverts.
    uint64 private constant REVERTS = type(uint64).max;

    address public immutable feed = msg.sender;
    address private immutable _tape;
    uint256 private immutable _firstWord;
    uint256 private immutable _taped;

    uint256 private _latest;
    mapping(uint256 id => Round) private _rounds;

    event AnswerUpdated(int256 indexed current, uint256 indexed roundId, uint256 updatedAt);

    error NotTheFeed();
    error NoAccess();
    error NoDataPresent();

    /// @dev As Chainlink's own, it answers its proxy and callers off the chain, and no other contract.
    modifier readable() {
        // solhint-disable-next-line avoid-tx-origin
        if (msg.sender != feed && msg.sender != tx.origin) revert NoAccess();
        _;
    }

    constructor(address tape, uint256 firstWord, uint256 taped) {
        (_tape, _firstWord, _taped, _latest) = (tape, firstWord, taped, taped);
    }

    function record(int192 answer, uint64 updatedAt) external {
        if (msg.sender != feed) revert NotTheFeed();
        _rounds[++_latest] = Round(answer, updatedAt);
        emit AnswerUpdated(answer, _latest, updatedAt);
    }

    function latestRound() external view readable returns (uint256) {
        return _latest;
    }

    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80) {
        return getRoundData(uint80(_latest));
    }

    /// @dev A round that does not exist reads as zeros.
    function getRoundData(uint80 id) public view readable returns (uint80, int256, uint256, uint256, uint80) {
        Round memory round = id == 0 || id > _taped ? _rounds[id] : _play(_firstWord + id - 1);
        if (round.updatedAt == REVERTS) revert NoDataPresent();
        return (id, round.answer, round.updatedAt, round.updatedAt, id);
    }

    function _play(uint256 index) private view returns (Round memory) {
        address tape = _tape;
        int256 word;
        // solhint-disable-next-line no-inline-assembly
        assembly ("memory-safe") {
            extcodecopy(tape, 0, mul(index, 32), 32)
            word := mload(0)
        }
        return Round(int192(word >> 64), uint64(uint256(word)));
    }
}
