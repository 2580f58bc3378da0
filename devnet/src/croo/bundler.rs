//! Sends the agents' operations to the chain, many to a transaction.

use alloy::{
    primitives::{Address, B256, U256},
    sol,
    sol_types::{SolCall, SolEvent, SolValue},
};
use tokio::sync::{mpsc, oneshot};

use crate::{Chain, Receipt, Result, addresses::*};

/// With room for each inside the cap on a transaction's gas.
const MAX_BUNDLE: usize = 40;

sol! {
    struct Call { address to; uint256 value; bytes data; }
    struct Operation { address sender; Call[] calls; Call[] charge; }
    function handleOps(Operation[] operations);

    event UserOperationEvent(
        bytes32 indexed hash, address indexed sender, address indexed paymaster,
        uint256 nonce, bool success, uint256 cost, uint256 gas
    );
}

pub(super) type Errand = (Operation, oneshot::Sender<Mined>);

#[derive(Clone, Copy, Default)]
pub(super) struct Mined {
    /// `None` if the chain did not take the bundle.
    pub(super) transaction: Option<B256>,
    pub(super) success: bool,
    /// The order that CAPCore's event names.
    pub(super) order: U256,
}

impl Call {
    pub(super) fn new(to: Address, call: impl SolCall) -> Self {
        Self { to, value: U256::ZERO, data: call.abi_encode().into() }
    }
}

pub(super) async fn place_contracts(chain: &Chain) -> Result<()> {
    let contracts = [
        (ENTRY_POINT, "EntryPoint", (CROO_BUNDLER, CROO_PAYMASTER).abi_encode()),
        (CROO_EVALUATOR, "AgentWallet", ENTRY_POINT.abi_encode()),
        (CAP_VAULT, "CAPVault", (CAP_CORE, CROO_TREASURY).abi_encode()),
        (CAP_CORE, "CAPCore", (CAP_VAULT, CROO_EVALUATOR).abi_encode()),
    ];
    for (address, name, arguments) in contracts {
        chain.deploy_at(address, name, GOVERNOR, &arguments).await?;
    }
    Ok(())
}

/// Ends when the market does.
pub(super) async fn run(chain: Chain, mut errands: mpsc::UnboundedReceiver<Errand>) {
    let mut bundle = Vec::new();
    while errands.recv_many(&mut bundle, MAX_BUNDLE).await > 0 {
        let (operations, replies): (Vec<_>, Vec<_>) = bundle.drain(..).unzip();
        // A reply that is dropped reads as a failure.
        if let Ok(receipt) = chain.write(CROO_BUNDLER, ENTRY_POINT, handleOpsCall { operations }).await {
            for (reply, mined) in replies.into_iter().zip(outcomes(&receipt)) {
                let _ = reply.send(mined);
            }
        }
    }
}

fn outcomes(receipt: &Receipt) -> impl Iterator<Item = Mined> {
    let ends = |log: &crate::Log| log.topics.first() == Some(&UserOperationEvent::SIGNATURE_HASH);
    receipt.logs.split_inclusive(ends).map(|logs| {
        let end = logs.last().and_then(|log| UserOperationEvent::decode_raw_log(&log.topics, &log.data).ok());
        let order =
            logs.iter().find(|log| log.address == CAP_CORE).and_then(|log| log.topics.get(1).copied());
        Mined {
            transaction: Some(receipt.transaction_hash),
            success: end.is_some_and(|end| end.success),
            order: order.unwrap_or_default().into(),
        }
    })
}
