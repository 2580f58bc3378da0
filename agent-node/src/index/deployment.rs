//! Finds the block from which CROO's contracts exist.

use std::time::Duration;

use alloy::primitives::{Address, Bytes, U64};
use capo_core::chain::{Call, ChainError, Rpc};
use croo::wire::{CAP_CORE, CAP_VAULT};
use serde_json::json;

use crate::host::NativeHost;

/// One batch on Base's public endpoint, which then takes nine rounds.
const PROBES: u64 = 9;
/// Some endpoints word a lack of old state as a passing failure, so the search cannot wait for ever.
const MAX_TRIES: u32 = 4;
const RETRY: Duration = Duration::from_secs(3);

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
    let (mut low, mut high, mut tries) = (0, head, 0);
    while low < high {
        let mut blocks = Vec::from_iter((1..=PROBES).map(|probe| low + (high - low) * probe / (PROBES + 1)));
        blocks.dedup();
        let calls =
            blocks.iter().map(|block| Call::new("eth_getCode", json!([contract, U64::from(*block)])).brief());
        let (before, mut may_pass) = ((low, high), false);
        for (block, reply) in blocks.iter().zip(rpc.send(&Vec::from_iter(calls)).await) {
            match reply.decode::<Bytes>() {
                Ok(code) if code.is_empty() && *block < high => low = block + 1,
                Ok(code) if !code.is_empty() => high = high.min(*block),
                Err(ChainError::Unavailable { .. }) => may_pass = true,
                _ => {}
            }
        }
        if (low, high) == before {
            tries += 1;
            if !may_pass || tries == MAX_TRIES {
                break;
            }
            tokio::time::sleep(RETRY).await;
        }
    }
    low
}
