//! Finds the block from which CROO's contracts exist.

use alloy::primitives::{Address, Bytes, U64};
use capo_core::chain::{Call, ChainError, Rpc};
use croo::wire::{CAP_CORE, CAP_VAULT};
use serde_json::json;

use crate::host::NativeHost;

/// One batch on Base's public endpoint, which then takes nine rounds.
const PROBES: u64 = 9;

/// `None` if CAPCore is not there at `head`. Where old state is not served, it gives the last block known to be too early.
pub(super) async fn first_block(rpc: &Rpc<NativeHost>, head: u64) -> Result<Option<u64>, ChainError> {
    if rpc.request::<Bytes>("eth_getCode", json!([CAP_CORE, "latest"])).await?.is_empty() {
        return Ok(None);
    }
    let (core, vault) = tokio::join!(search(rpc, CAP_CORE, head), search(rpc, CAP_VAULT, head));
    Ok(Some(core.min(vault)))
}

async fn search(rpc: &Rpc<NativeHost>, contract: Address, head: u64) -> u64 {
    // It was deployed somewhere in `low..=high`.
    let (mut low, mut high) = (0, head);
    while low < high {
        let mut blocks = Vec::from_iter((1..=PROBES).map(|probe| low + (high - low) * probe / (PROBES + 1)));
        blocks.dedup();
        let calls =
            blocks.iter().map(|block| Call::new("eth_getCode", json!([contract, U64::from(*block)])).brief());
        let before = (low, high);
        for (block, reply) in blocks.iter().zip(rpc.send(&Vec::from_iter(calls)).await) {
            match reply.decode::<Bytes>() {
                Ok(code) if code.is_empty() && *block < high => low = block + 1,
                Ok(code) if !code.is_empty() => high = high.min(*block),
                _ => {}
            }
        }
        if (low, high) == before {
            break;
        }
    }
    low
}
