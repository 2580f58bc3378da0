// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {AgentWallet, Call} from "./AgentWallet.sol";

/// @notice Stands in for ERC-4337's EntryPoint, as its logs show it: operations share a transaction, which succeeds
/// even if they fail, and the paymaster's charge follows each. One bundler's word replaces their signatures.
contract EntryPoint {
    struct Operation {
        AgentWallet sender;
        Call[] calls;
        /// @dev What the paymaster takes.
        Call[] charge;
    }

    address public immutable bundler;
    address public immutable paymaster;
    mapping(AgentWallet sender => uint256) public nonces;

    event BeforeExecution();
    event UserOperationEvent(
        bytes32 indexed userOpHash,
        address indexed sender,
        address indexed paymaster,
        uint256 nonce,
        bool success,
        uint256 actualGasCost,
        uint256 actualGasUsed
    );

    error WrongCaller();

    constructor(address bundler_, address paymaster_) {
        (bundler, paymaster) = (bundler_, paymaster_);
    }

    function handleOps(Operation[] calldata operations) external {
        require(msg.sender == bundler, WrongCaller());
        emit BeforeExecution();
        for (uint256 i; i < operations.length; ++i) {
            uint256 gas = gasleft();
            bool success = _attempt(operations[i], true);
            // One that fails is charged all the same.
            if (!success) _attempt(operations[i], false);
            _record(operations[i].sender, success, gas - gasleft());
        }
    }

    function perform(Operation calldata operation, bool withCalls) external {
        require(msg.sender == address(this), WrongCaller());
        if (withCalls) operation.sender.execute(operation.calls);
        operation.sender.execute(operation.charge);
    }

    function _attempt(Operation calldata operation, bool withCalls) private returns (bool) {
        try this.perform(operation, withCalls) {
            return true;
        } catch {
            return false;
        }
    }

    function _record(AgentWallet sender, bool success, uint256 gas) private {
        uint256 nonce = nonces[sender]++;
        bytes32 hash = keccak256(abi.encode(sender, nonce));
        emit UserOperationEvent(hash, address(sender), paymaster, nonce, success, gas * tx.gasprice, gas);
    }
}
