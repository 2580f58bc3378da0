//! Sends a witness's steps to anvil as real transactions.

use alloy::primitives::{Address, U64, U256};
use capo_core::{
    chain::BlockRef,
    safety::{Action, Balance, Step, Witness},
};
use capo_devnet::{BASE_FEE, Chain};
use serde_json::{Value, json};

const TIP: u64 = 1_000_000;
const BLOCKS_PER_SECOND: u64 = 5;

/// `Err` describes the first difference from what the witness says. The chain is left as it was.
pub(crate) async fn replay(chain: &Chain, block: BlockRef, witness: &Witness) -> Result<(), String> {
    rpc(chain, "evm_setAutomine", json!([false])).await;
    let snapshot = rpc(chain, "evm_snapshot", json!([])).await;
    let outcome = play(chain, block, witness).await;
    assert_eq!(rpc(chain, "evm_revert", json!([snapshot])).await, true);
    outcome
}

async fn play(chain: &Chain, block: BlockRef, witness: &Witness) -> Result<(), String> {
    for (index, Step { after_seconds, action, .. }) in witness.steps.iter().enumerate() {
        match action {
            Action::Fund { account, wei } => {
                drop(rpc(chain, "anvil_setBalance", json!([account, wei])).await)
            }
            Action::Store { account, slot, value } => {
                rpc(chain, "anvil_setStorageAt", json!([account, slot, value])).await;
            }
            Action::Delegate { account, to } => {
                rpc(chain, "anvil_setCode", json!([account, format!("0xef0100{to:x}")])).await;
            }
            Action::Send { from, tx, gas_limit, succeeds } => {
                let tx = json!({
                    "from": from, "to": tx.to, "value": tx.value, "data": tx.data, "gas": U64::from(*gas_limit),
                    "maxFeePerGas": U64::from(BASE_FEE + TIP), "maxPriorityFeePerGas": U64::from(TIP),
                });
                let time = U64::from(block.timestamp + after_seconds);
                // anvil cannot mine the millions of blocks in a long wait, so a failure that depends on the
                // block number is looked for in a call at that number.
                let at = json!({ "number": U64::from(block.number + after_seconds * BLOCKS_PER_SECOND), "time": time });
                let fails_at_number = !succeeds
                    && *after_seconds >= 60
                    && is_revert(chain.rpc("eth_call", json!([tx, "latest", {}, at])).await)
                    && chain.rpc("eth_call", json!([tx, "latest", {}, { "time": time }])).await.is_ok();
                if !fails_at_number && send(chain, *from, &tx, time).await != *succeeds {
                    return Err(format!(
                        "step {index} should {}",
                        if *succeeds { "succeed" } else { "fail" }
                    ));
                }
            }
        }
    }
    for &Balance { token, holder, units } in &witness.balances {
        let real = if token.is_zero() {
            ether(chain, holder).await
        } else {
            chain.balance_of(token, holder).await.unwrap()
        };
        if real != units {
            return Err(format!("{holder} has {real} of {token}, not {units}"));
        }
    }
    Ok(())
}

fn is_revert(reply: capo_devnet::Result<Value>) -> bool {
    reply.is_err_and(|error| error.to_string().contains("revert"))
}

/// A witness leaves gas out of its balances, so the sender is lent the gas money.
async fn send(chain: &Chain, from: Address, tx: &Value, time: U64) -> bool {
    let number = |value: &Value| serde_json::from_value::<U256>(value.clone()).unwrap();
    let loan = number(&tx["gas"]) * U256::from(BASE_FEE + TIP);
    rpc(chain, "anvil_setBalance", json!([from, ether(chain, from).await + loan])).await;
    rpc(chain, "anvil_setNextBlockBaseFeePerGas", json!([U64::from(BASE_FEE)])).await;
    let hash = rpc(chain, "eth_sendTransaction", json!([tx])).await;
    rpc(chain, "evm_mine", json!([time])).await;
    let receipt = rpc(chain, "eth_getTransactionReceipt", json!([hash])).await;
    let unspent = loan - number(&receipt["gasUsed"]) * number(&receipt["effectiveGasPrice"]);
    rpc(chain, "anvil_setBalance", json!([from, ether(chain, from).await - unspent])).await;
    receipt["status"] == "0x1"
}

async fn ether(chain: &Chain, account: Address) -> U256 {
    chain.request("eth_getBalance", json!([account, "latest"])).await.unwrap()
}

async fn rpc(chain: &Chain, method: &str, params: Value) -> Value {
    chain.rpc(method, params).await.unwrap()
}
