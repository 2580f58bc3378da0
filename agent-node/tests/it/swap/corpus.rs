use alloy::primitives::U256;
use capo_core::{
    swap::{Order, prepare},
    token::{ETHER, erc20},
};
use capo_devnet::{
    Devnet,
    corpus::{BUYER, Case},
};

use super::wallet::{Wallet, typed};
use crate::support::{Base, units};

/// Honest tokens with no pool that can be found without logs, or whose rules or balances change with time.
const UNSTEADY: [&str; 8] = [
    "no-pool-plain",
    "agent-no-pool",
    "hook-small-fee",
    "opens-soon",
    "not-opened",
    "sales-open-soon",
    "holder-under-a-quota",
    "rebasing",
];

/// A trap may get no quote, or one that it then breaks. But no swap gives less than its minimum, and an honest
/// token's gives its quote.
#[tokio::test]
async fn no_token_of_the_corpus_gives_less_than_its_minimum() {
    let (devnet, cases) = Devnet::with_corpus().await.unwrap();
    let base = Base::behind_proxy(devnet).await;
    let wallet = Wallet { base: &base, address: BUYER };
    base.devnet.chain().set_balance(BUYER, units(20, 18)).await.unwrap();
    let mut faults = Vec::new();
    let mut trade = async |order: Order, case: &Case| {
        let is_steady = case.honest && !UNSTEADY.contains(&case.key);
        let stranger = Order { trader: None, ..order.clone() };
        if is_steady
            && order.from != ETHER.into()
            && !wallet.ask(&stranger).await.is_ok_and(|quote| quote.simulated)
        {
            faults.push(format!("{} from {}: not run for a stranger", case.key, order.from));
        }
        let fault = match wallet.ask(&order).await {
            Err(error) => is_steady.then(|| error.to_string()),
            Ok(quote) => {
                let offer = quote.offer.as_ref().unwrap();
                let executed = match prepare(&base.rpc(), offer).await {
                    Ok(steps) => wallet.send_all(offer, &steps).await.map(|executed| executed.received),
                    Err(_) => None,
                };
                let is_wrong = executed.is_some_and(|received| received < quote.min_out)
                    || is_steady && executed != Some(quote.amount_out);
                is_wrong.then(|| {
                    format!("{executed:?} for a quote of {}, at least {}", quote.amount_out, quote.min_out)
                })
            }
        };
        faults.extend(fault.map(|fault| format!("{} from {}: {fault}", case.key, order.from)));
    };
    for case in &cases {
        trade(wallet.order("0.02", ETHER, case.token), case).await;
    }
    base.devnet.chain().warp(600).await.unwrap();
    for case in &cases {
        let chain = base.devnet.chain();
        let (held, decimals) =
            (chain.balance_of(case.token, BUYER).await, chain.read(case.token, erc20::decimalsCall {}).await);
        if let Some(held) = held.ok().filter(|held| !held.is_zero()) {
            let amount = typed(held / U256::from(2), decimals.map_or(0, |decimals| decimals.saturating_to()));
            trade(wallet.order(&amount, case.token, ETHER), case).await;
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
