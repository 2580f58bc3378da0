//! Transactions run by the node itself, in a row and from any account.

use alloy::primitives::Bytes;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Chain, ChainError, Host, block::quantity};

const METHOD: &str = "eth_simulateV1";

/// What one call did.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Simulated {
    #[serde(deserialize_with = "quantity")]
    status: u64,
    #[serde(deserialize_with = "quantity")]
    pub(crate) gas_used: u64,
    pub(crate) return_data: Bytes,
    #[cfg(feature = "simulate")]
    #[serde(default)]
    pub(crate) logs: Vec<alloy::primitives::Log>,
}

#[derive(Deserialize)]
struct SimulatedBlock {
    calls: Vec<Simulated>,
}

impl Simulated {
    pub(crate) fn ok(&self) -> bool {
        self.status == 1
    }
}

impl<H: Host> Chain<'_, H> {
    /// Runs each future, a list of the method's `blockStateCalls`, from the pinned block. Gives its calls in
    /// order. Unless they are `validated`, gas is free, and some nodes show a base fee of zero.
    pub(crate) async fn simulate(
        &self,
        futures: Vec<Value>,
        validated: bool,
    ) -> Result<Vec<Vec<Simulated>>, ChainError> {
        let call = |blocks| {
            Call::new(METHOD, json!([{ "blockStateCalls": blocks, "validation": validated }, self.tag()]))
                .relying_on(METHOD)
        };
        let mut outcomes = Vec::new();
        for reply in self.rpc.send(&futures.into_iter().map(call).collect::<Vec<_>>()).await {
            let blocks: Vec<SimulatedBlock> = reply.decode()?;
            outcomes.push(blocks.into_iter().flat_map(|block| block.calls).collect());
        }
        Ok(outcomes)
    }
}
