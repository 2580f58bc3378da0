// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

struct Call {
    address to;
    uint256 value;
    bytes data;
}

/// @notice Stands in for an agent's ERC-4337 account.
contract AgentWallet {
    address public immutable entryPoint;

    error NotEntryPoint();

    constructor(address entryPoint_) {
        entryPoint = entryPoint_;
    }

    function execute(Call[] calldata calls) external {
        require(msg.sender == entryPoint, NotEntryPoint());
        for (uint256 i; i < calls.length; ++i) {
            Call calldata call = calls[i];
            if (call.value == 0) Address.functionCall(call.to, call.data);
            else Address.sendValue(payable(call.to), call.value);
        }
    }
}
