//! Which calls an endpoint serves, and its words when it does not.

use axum::http::StatusCode;
use serde_json::Value;

use super::{
    Logs, Overrides, Policy,
    wire::{Call, Refusal, Upstream, quantity},
};
use crate::b20;

/// Anything that is neither here nor a switch in [`Policy`] is closed: tracing, cheats, accounts, filters.
const ALWAYS_SERVED: [&str; 24] = [
    "eth_blobBaseFee",
    "eth_blockNumber",
    "eth_call",
    "eth_chainId",
    "eth_estimateGas",
    "eth_feeHistory",
    "eth_gasPrice",
    "eth_getBalance",
    "eth_getBlockByHash",
    "eth_getBlockByNumber",
    "eth_getBlockTransactionCountByHash",
    "eth_getBlockTransactionCountByNumber",
    "eth_getCode",
    "eth_getStorageAt",
    "eth_getTransactionByBlockHashAndIndex",
    "eth_getTransactionByBlockNumberAndIndex",
    "eth_getTransactionByHash",
    "eth_getTransactionCount",
    "eth_getTransactionReceipt",
    "eth_maxPriorityFeePerGas",
    "eth_sendRawTransaction",
    "eth_syncing",
    "net_version",
    "web3_clientVersion",
];

/// Overrides follow the transaction and the block.
const FIRST_OVERRIDE: usize = 2;

/// Refuses the call, or leaves it as the node should see it.
pub(super) async fn admit(policy: &Policy, call: &mut Call, upstream: &Upstream) -> Result<(), Refusal> {
    let served = match call.method.as_str() {
        "eth_getLogs" => return admit_logs(policy.logs, call, upstream).await,
        "eth_createAccessList" => policy.access_lists,
        "eth_getProof" => policy.proofs,
        "eth_simulateV1" => policy.simulate,
        "eth_getBlockReceipts" => policy.block_receipts,
        method => ALWAYS_SERVED.contains(&method),
    };
    if !served {
        return Err(Refusal::new(-32601, "rpc method is unsupported").with_status(StatusCode::FORBIDDEN));
    }

    if let Some(Value::Object(tx)) = call.params.first_mut().filter(|_| call.method == "eth_call") {
        let gas = tx.get("gas").and_then(quantity).map_or(policy.call_gas, |gas| gas.min(policy.call_gas));
        tx.insert("gas".into(), format!("{gas:#x}").into());
    }

    let takes_overrides =
        matches!(call.method.as_str(), "eth_call" | "eth_estimateGas" | "eth_createAccessList");
    if takes_overrides && call.params.len() > FIRST_OVERRIDE {
        match policy.overrides {
            Overrides::Honoured => {}
            Overrides::Refused => return Err(Refusal::new(-32602, "too many arguments, want at most 2")),
            Overrides::Ignored => call.params.truncate(FIRST_OVERRIDE),
        }
    }
    Ok(())
}

/// Base's node gives a B20 token's code as one byte, where anvil gives its stand-in's.
pub(super) fn as_on_base(call: &Call, result: Value) -> Value {
    let account = call.params.first().and_then(|account| account.as_str()?.parse().ok());
    let is_token = call.method == "eth_getCode" && account.is_some_and(b20::has_prefix) && result != "0x";
    if is_token { "0xef".into() } else { result }
}

async fn admit_logs(logs: Logs, call: &Call, upstream: &Upstream) -> Result<(), Refusal> {
    let Logs::Served { max_range } = logs else {
        return Err(Refusal::new(-32011, "request limit reached"));
    };
    let filter = call.params.first().unwrap_or(&Value::Null);
    if filter["address"].is_null() || filter["address"].as_array().is_some_and(Vec::is_empty) {
        return Err(Refusal::new(-32701, "Please specify an address in your request"));
    }

    let head = upstream.head().await?;
    let number = |bound: &Value| if bound == "earliest" { 0 } else { quantity(bound).unwrap_or(head) };
    if number(&filter["toBlock"]).saturating_sub(number(&filter["fromBlock"])) >= max_range {
        return Err(Refusal::new(-32701, format!("exceed maximum block range: {max_range}")));
    }
    Ok(())
}
