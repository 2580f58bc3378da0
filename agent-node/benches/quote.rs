//! Times quotes natively, beside running only the winning route on `anvil --fork-url`, at 50 ms a request.
//!
//! `cargo xtask bench quote` runs it, and reads the line of JSON that it prints last.

#![allow(clippy::unwrap_used)]

mod cost;

use std::time::Instant;

use alloy::primitives::{Address, U256};
use capo::host::NativeHost;
use capo_core::{
    chain::Rpc,
    network::Network,
    swap::{Offer, Order, Quoter},
    token::ETHER,
};
use capo_devnet::{Devnet, Fork, Overrides, Policy, Proxy};
use cost::{Cost, DELAY, summary};
use serde_json::json;

const TRADER: Address = Address::repeat_byte(0x5b);
/// Small and large, direct and split, taxed, and through launchpads' hooks.
const TRADES: [(&str, &str, &str); 9] = [
    ("0.01", "eth", "usdc"),
    ("60", "eth", "usdc"),
    ("250", "usdc", "cbbtc"),
    ("150000", "usdc", "eth"),
    ("0.2", "eth", "tax5"),
    ("100", "dai", "honest-aero"),
    ("0.05", "eth", "clanker"),
    ("20", "usdc", "zora-post"),
    ("500", "honest-aero-cl", "honest-aero-basic"),
];

/// With a new client, so nothing is cached or learned. Gives the cost of the quote, and of its refresh.
async fn quote(proxy: &Proxy, order: &Order) -> ([Cost; 2], Offer) {
    let network = Network { rpc_urls: vec![proxy.url().into()], ..Network::default() };
    let (rpc, mut quoter) = (Rpc::new(NativeHost::new().unwrap(), &network).unwrap(), Quoter::default());
    let mut timed = async || {
        proxy.reset_stats();
        let start = Instant::now();
        let quote = quoter.quote(&rpc, order).await.unwrap();
        assert!(quote.simulated);
        (Cost::since(start, proxy.stats()), quote.offer.unwrap())
    };
    let ((cold, _), (refresh, offer)) = (timed().await, timed().await);
    ([cold, refresh], offer)
}

/// Starting anvil, and the requests that it makes then, are not counted.
async fn fork(proxy: &Proxy, offer: &Offer) -> Cost {
    let fork = Fork::start(proxy.url()).await.unwrap();
    proxy.reset_stats();
    let start = Instant::now();
    for step in &offer.steps {
        let tx = json!({ "from": TRADER, "to": step.tx.to, "value": step.tx.value, "data": step.tx.data, "gas": "0x2dc6c0" });
        assert_eq!(fork.chain().rpc("eth_sendTransactionSync", json!([tx])).await.unwrap()["status"], "0x1");
    }
    Cost::since(start, proxy.stats())
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let devnet = Devnet::start().await.unwrap();
    devnet.stop_heartbeat();
    let token = |key| if key == "eth" { ETHER } else { devnet.token(key) };
    let plenty = U256::from(10).pow(U256::from(21));
    devnet.chain().set_balance(TRADER, plenty).await.unwrap();
    for key in ["usdc", "dai", "honest-aero-cl"] {
        devnet.chain().fund(token(key), TRADER, plenty).await.unwrap();
    }

    let policy = Policy { delay: DELAY, ..Policy::base_public() };
    let public = devnet.proxy(policy.clone()).await;
    let overriding = devnet.proxy(Policy { simulate: false, ..policy.clone() }).await;
    let plain = devnet
        .proxy(Policy { simulate: false, overrides: Overrides::Refused, access_lists: false, ..policy })
        .await;
    let [mut forked, mut cold, mut refresh, mut overridden, mut local] = [(); 5].map(|()| Vec::new());
    for (amount, from, to) in TRADES {
        let (amount, slippage) = (amount.parse().unwrap(), "2".parse().unwrap());
        let order =
            Order { from: token(from).into(), to: token(to).into(), amount, trader: Some(TRADER), slippage };
        let (costs, offer) = quote(&public, &order).await;
        cold.push(costs[0]);
        refresh.push(costs[1]);
        forked.push(fork(&public, &offer).await);
        overridden.push(quote(&overriding, &order).await.0[0]);
        local.push(quote(&plain, &order).await.0[0]);
    }
    let figures = json!({
        "fork": summary("the winning route, anvil --fork-url", &forked),
        "cold": summary("quote, cold", &cold),
        "refresh": summary("quote, refreshed", &refresh),
        "overridden": summary("  cold, with no eth_simulateV1", &overridden),
        "local": summary("  cold, with no state overrides either", &local),
    });
    println!("{figures}");
}
