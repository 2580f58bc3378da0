//! Times a feed's history, beside walking its rounds as clients usually do, at 50 ms a request.
//!
//! `cargo xtask bench history` runs it, and reads the line of JSON that it prints last.

#![allow(clippy::unwrap_used)]

mod cost;

use std::time::Instant;

use alloy::{
    primitives::{Address, Bytes, aliases::U80},
    sol,
    sol_types::SolCall,
};
use capo::host::NativeHost;
use capo_core::{
    advisor::volatility::Volatility,
    chain::Rpc,
    network::Network,
    price::history::{DAY, History, Window},
    token::Subject,
};
use capo_devnet::{Devnet, Policy, Proxy, Round, addresses::*};
use cost::{Cost, DELAY, summary};
use serde_json::{Map, Value, json};

/// About 10,000 rounds in 30 days.
const SECONDS_APART: u64 = 259;
/// A generous batch: about 5 million gas on Base.
const ROUNDS_PER_MULTICALL: u64 = 500;
const RUNS: usize = 3;

sol! {
    struct Answer { uint80 id; int256 answer; uint256 startedAt; uint256 updatedAt; uint80 answeredIn; }
    function latestRoundData() returns (Answer);
    function getRoundData(uint80 id) returns (Answer);
    struct Call3 { address target; bool allowFailure; bytes callData; }
    struct Result3 { bool success; bytes returnData; }
    function aggregate3(Call3[] calls) returns (Result3[]);
}

/// With a new client, so nothing is cached or learned.
async fn timed(proxy: &Proxy, work: impl AsyncFn(&Rpc<NativeHost>)) -> Cost {
    let network = Network { rpc_urls: vec![proxy.url().into()], ..Network::default() };
    let rpc = Rpc::new(NativeHost::new().unwrap(), &network).unwrap();
    proxy.reset_stats();
    let start = Instant::now();
    work(&rpc).await;
    Cost::since(start, proxy.stats())
}

async fn capo(proxy: &Proxy, token: Address, window: Window) -> Vec<Cost> {
    let measure = async |rpc: &Rpc<NativeHost>| {
        let chain = rpc.pin(None).await.unwrap();
        let history = History::read(&chain, Subject::Address(token), window).await.unwrap();
        assert!(Volatility::of_history(&chain, &history).prices.is_some());
    };
    let mut costs = Vec::new();
    for _ in 0..RUNS {
        costs.push(timed(proxy, measure).await);
    }
    costs
}

async fn call<C: SolCall>(rpc: &Rpc<NativeHost>, to: Address, call: C) -> C::Return {
    let request = json!([{ "to": to, "data": Bytes::from(call.abi_encode()) }, "latest"]);
    C::abi_decode_returns(&rpc.request::<Bytes>("eth_call", request).await.unwrap()).unwrap()
}

/// Steps back from the latest round, `stride` rounds to a request, until one is older than the window.
async fn walk(proxy: &Proxy, window: Window, stride: u64) -> Vec<Cost> {
    let walk = async |rpc: &Rpc<NativeHost>| {
        let mut round = call(rpc, ETH_USD_FEED, latestRoundDataCall).await;
        let since = round.updatedAt.to::<u64>() - window.seconds();
        while round.updatedAt.to::<u64>() > since {
            let back = |steps: u64| getRoundDataCall { id: round.id - U80::from(steps) };
            round = if stride == 1 {
                call(rpc, ETH_USD_FEED, back(1)).await
            } else {
                let read = |steps| Call3 {
                    target: ETH_USD_FEED,
                    allowFailure: true,
                    callData: back(steps).abi_encode().into(),
                };
                let results =
                    call(rpc, MULTICALL3, aggregate3Call { calls: (1..=stride).map(read).collect() }).await;
                getRoundDataCall::abi_decode_returns(&results.last().unwrap().returnData).unwrap()
            };
        }
    };
    vec![timed(proxy, walk).await]
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let devnet = Devnet::start().await.unwrap();
    devnet.stop_heartbeat();
    let (chain, proxy) =
        (devnet.chain(), devnet.proxy(Policy { delay: DELAY, ..Policy::base_public() }).await);
    let now = chain.timestamp().await.unwrap();
    let round = |back: u64| Round {
        answer: 300_000_000_000 + i128::from(back * 7_919 % 900) * 1_000_003,
        updated_at: now - back * SECONDS_APART,
    };
    let rounds: Vec<Round> = (0..40 * DAY / SECONDS_APART).rev().map(round).collect();
    chain.set_feed_history(ETH_USD_FEED, vec![rounds.clone()]).await.unwrap();

    let mut figures = Map::new();
    let mut record = |key: &str, name, costs: Vec<Cost>| figures.insert(key.into(), summary(name, &costs));
    record("shortSingly", "24 hours, a round to a request", walk(&proxy, Window::DAY, 1).await);
    record(
        "shortMulticall",
        "24 hours, 500 rounds to a multicall",
        walk(&proxy, Window::DAY, ROUNDS_PER_MULTICALL).await,
    );
    record("short", "24 hours, Capo", capo(&proxy, WETH, Window::DAY).await);
    record(
        "longMulticall",
        "30 days, 500 rounds to a multicall",
        walk(&proxy, Window::MONTH, ROUNDS_PER_MULTICALL).await,
    );
    record("long", "30 days, Capo", capo(&proxy, WETH, Window::MONTH).await);

    let (old, new) = rounds.split_at(rounds.len() / 2);
    chain.set_feed_history(ETH_USD_FEED, vec![old.into(), new.into()]).await.unwrap();
    record("phases", "30 days across a phase change, Capo", capo(&proxy, WETH, Window::MONTH).await);
    chain.rpc("anvil_mine", json!([250, 600])).await.unwrap();
    record("pool", "24 hours of a pool, Capo", capo(&proxy, devnet.token("usdc-paired"), Window::DAY).await);
    println!("{}", Value::Object(figures));
}
