// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

/// @notice Stands in for the B20 factory's record of its tokens. No EVM can create a contract at a B20
/// address, so a token is placed there and reports itself.
contract B20Factory {
    mapping(address token => bool) public isB20Initialized;

    error NotB20();

    function register() external {
        if (!isB20(msg.sender)) revert NotB20();
        isB20Initialized[msg.sender] = true;
    }

    function isB20(address token) public pure returns (bool) {
        return bytes10(bytes20(token)) == bytes10(hex"b2");
    }
}
