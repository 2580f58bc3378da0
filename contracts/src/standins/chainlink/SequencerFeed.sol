// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

/// @notice Stands in for Chainlink's sequencer uptime feed: 0 is up, 1 is down. Anyone may set it.
contract SequencerFeed {
    uint80 private _roundId = 1 << 64;
    bool private _down;
    uint64 private _changedAt;

    function setStatus(bool up, uint64 changedAt) external {
        ++_roundId;
        _down = !up;
        _changedAt = changedAt;
    }

    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80) {
        return (_roundId, _down ? int256(1) : int256(0), _changedAt, _changedAt, _roundId);
    }

    function decimals() external pure returns (uint8) {
        return 0;
    }

    function description() external pure returns (string memory) {
        return "L2 Sequencer Uptime Status Feed";
    }
}
