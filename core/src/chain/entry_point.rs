//! The events of an ERC-4337 bundle.

alloy::sol! {
    interface EntryPoint {
        event BeforeExecution();
        event UserOperationEvent(bytes32 indexed hash, address indexed sender, address indexed paymaster, uint256 nonce, bool success, uint256 cost, uint256 gas);
    }
}
