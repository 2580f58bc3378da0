//! Confirms the corpus's labels with real transactions.

mod behaviour;
mod powers;
mod tells;
mod trading;

use std::{collections::BTreeSet, panic::AssertUnwindSafe};

use alloy::primitives::{Address, U64, keccak256};
use capo_devnet::{
    Chain, Devnet, Policy, Result,
    corpus::{self, Case, verdict::*},
};
use futures::FutureExt;
use serde_json::{Value, json};

use self::trading::Desk;
use crate::proxy::ask;

/// Runs `trial`, then puts the chain back as it was.
async fn rehearse<T>(chain: &Chain, trial: impl Future<Output = T>) -> Result<T> {
    let snapshot: Value = chain.rpc("evm_snapshot", json!([])).await?;
    let outcome = trial.await;
    // anvil can answer with a receipt before the transaction leaves its pool, and would then mine it again.
    chain.rpc("anvil_dropAllTransactions", json!([])).await?;
    chain.rpc("evm_revert", json!([snapshot])).await?;
    Ok(outcome)
}

async fn confirm(chain: &Chain, case: &Case) -> Result<()> {
    for step in &case.refused {
        assert!(trading::unless_reverted(step.run(chain).await)?.is_none(), "{step:?} went through");
    }
    let desk = Desk { chain, token: case.token, market: case.market };
    if !case.powers.is_empty() {
        rehearse(chain, powers::confirm(&desk, case)).await??;
    }
    behaviour::confirm(&desk, case).await
}

/// Confirms every case, or those whose key holds `CAPO_CASE`, and names all that fail.
async fn confirm_all(wanted: impl Fn(&Case) -> bool) -> Result<()> {
    let (devnet, cases) = Devnet::with_corpus().await?;
    devnet.stop_heartbeat();
    let filter = std::env::var("CAPO_CASE").unwrap_or_default();
    let mut failed = Vec::new();
    for case in cases.iter().filter(|case| wanted(case) && case.key.contains(&filter)) {
        let trial = AssertUnwindSafe(async { confirm(devnet.chain(), case).await.unwrap() }).catch_unwind();
        if rehearse(devnet.chain(), trial).await?.is_err() {
            eprintln!("in case {}", case.key);
            failed.push(case.key);
        }
    }
    assert!(failed.is_empty(), "execution contradicts the labels of {failed:?}");
    Ok(())
}

#[tokio::test]
async fn cases_without_powers_behave_as_labelled() -> Result<()> {
    confirm_all(|case| case.powers.is_empty()).await
}

#[tokio::test]
async fn cases_with_powers_behave_as_labelled() -> Result<()> {
    confirm_all(|case| !case.powers.is_empty()).await
}

#[test]
fn labels_are_consistent_and_a_third_are_honest() {
    let cases = corpus::cases();
    let mut keys: BTreeSet<_> = capo_devnet::tokens().into_keys().collect();
    for case in &cases {
        assert!(keys.insert(case.key), "{} is taken", case.key);
        assert!(!case.verdicts.contains(if case.honest { &SCAM } else { &SAFE }), "{case:?}");
        assert!(case.kinds.iter().all(|kind| !case.absent.contains(kind)), "{case:?}");
    }
    let honest = cases.iter().filter(|case| case.honest).count();
    assert!(honest * 3 >= cases.len(), "{honest} of {}", cases.len());
}

#[tokio::test]
async fn every_launch_is_in_one_window_of_logs() -> Result<()> {
    let (devnet, cases) = Devnet::with_corpus().await?;
    let proxy = devnet.proxy(Policy::public_node()).await;
    let head: U64 = devnet.chain().request("eth_blockNumber", json!([])).await?;
    assert!(head < U64::from(1_200), "{head} blocks leave a test little of the window of 2,000");

    let tokens: BTreeSet<_> = cases.iter().map(|case| case.token).collect();
    let minted = json!([keccak256("Transfer(address,address,uint256)"), Address::ZERO.into_word()]);
    let filter = json!([{ "address": tokens, "topics": minted, "fromBlock": "0x0", "toBlock": head }]);
    let (_, mut reply) = ask(proxy.url(), "eth_getLogs", filter).await;
    let logs: Vec<capo_devnet::Log> = serde_json::from_value(reply["result"].take())?;
    assert_eq!(logs.iter().map(|log| log.address).collect::<BTreeSet<_>>(), tokens);
    Ok(())
}
