//! Answers as a node whose head is behind the chain's, as a load balancer's slowest node does.

use alloy::primitives::U64;
use serde_json::{Value, json};

use super::wire::{Call, Refusal, Upstream, quantity};

/// The length of a block hash in hex, which tells it from a block number.
const HASH_LENGTH: usize = 66;

pub(super) async fn answer(head: u64, call: &mut Call, upstream: &Upstream) -> Result<Value, Refusal> {
    let Call { method, params, .. } = call;
    if method == "eth_blockNumber" {
        return Ok(json!(U64::from(head)));
    }

    if method == "eth_getLogs" {
        if let Some(Value::Object(filter)) = params.first_mut()
            && !filter.contains_key("blockHash")
        {
            for bound in ["fromBlock", "toBlock"] {
                hold_back(filter.entry(bound).or_insert(Value::Null), head, upstream).await?;
            }
        }
    } else if let Some(position) = block_position(method) {
        if params.len() == position {
            params.push(Value::Null);
        }
        if let Some(block) = params.get_mut(position) {
            match hold_back(block, head, upstream).await {
                // Asked for a block itself rather than its state, a node answers null.
                Err(_) if position == 0 => return Ok(Value::Null),
                outcome => outcome?,
            }
        }
    }

    let result = upstream.ask(method, params).await?;
    let is_unseen = quantity(&result["blockNumber"]).is_some_and(|mined_in| mined_in > head);
    Ok(if is_unseen { Value::Null } else { result })
}

/// Where a method's parameters name a block.
fn block_position(method: &str) -> Option<usize> {
    match method {
        "eth_getStorageAt" | "eth_getProof" => Some(2),
        "eth_call"
        | "eth_createAccessList"
        | "eth_estimateGas"
        | "eth_feeHistory"
        | "eth_getBalance"
        | "eth_getCode"
        | "eth_getTransactionCount"
        | "eth_simulateV1" => Some(1),
        _ if method.starts_with("eth_getBlock") || method.starts_with("eth_getTransactionByBlock") => Some(0),
        _ => None,
    }
}

/// Turns "the newest block" into `head`, and refuses a block after it.
async fn hold_back(block: &mut Value, head: u64, upstream: &Upstream) -> Result<(), Refusal> {
    if block.is_null() || block == "latest" || block == "pending" {
        *block = json!(U64::from(head));
        return Ok(());
    }

    let id = block.get("blockHash").or(block.get("blockNumber")).unwrap_or(block);
    let number = if id.as_str().is_some_and(|text| text.len() == HASH_LENGTH) {
        quantity(&upstream.ask("eth_getBlockByHash", &[id.clone(), false.into()]).await?["number"])
    } else {
        quantity(id)
    };
    match number {
        Some(number) if number > head => Err(Refusal::new(-32001, format!("block not found: {number:#x}"))),
        _ => Ok(()),
    }
}
