//! Values a wallet of 200 tokens natively, beside a client that uses Multicall3, at 50 ms a request.
//!
//! `cargo xtask bench portfolio` runs it, and reads the line of JSON that it prints last.

#![allow(clippy::unwrap_used)]

mod cost;
mod multicall;

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use alloy::primitives::{Address, U256};
use capo::host::NativeHost;
use capo_core::{
    advisor::portfolio::Portfolio,
    amount::shortfall_bps,
    chain::{Host, HttpReply, Rpc, TransportError},
    network::Network,
};
use capo_devnet::{Devnet, Overrides, Policy};
use cost::{Cost, DELAY, summary};
use serde_json::{Value, json};

const WALLET: Address = Address::repeat_byte(0x5b);
const TOKENS: u64 = 200;
const RUNS: usize = 5;

/// Counts the bytes of requests and replies, which cost no time on this machine and much on a real line.
struct Metered<'a>(NativeHost, &'a Cell<usize>);

impl Host for Metered<'_> {
    async fn post(&self, url: &str, body: String) -> Result<HttpReply, TransportError> {
        self.1.update(|bytes| bytes + body.len());
        self.0.post(url, body).await.inspect(|reply| self.1.update(|bytes| bytes + reply.body.len()))
    }

    async fn sleep(&self, duration: Duration) {
        self.0.sleep(duration).await;
    }

    fn now(&self) -> Duration {
        self.0.now()
    }
}

/// Each run has a new client. Also gives the USDC that `value` says all the tokens sell for.
async fn measure(
    name: &str,
    devnet: &Devnet,
    policy: Policy,
    value: impl AsyncFn(&Rpc<Metered<'_>>) -> U256,
) -> (Value, U256) {
    let proxy = devnet.proxy(Policy { delay: DELAY, ..policy }).await;
    let network = Network { rpc_urls: vec![proxy.url().into()], ..Network::default() };
    let (bytes, mut costs, mut usdc) = (Cell::new(0), Vec::new(), U256::ZERO);
    for _ in 0..RUNS {
        let rpc = Rpc::new(Metered(NativeHost::new().unwrap(), &bytes), &network).unwrap();
        proxy.reset_stats();
        let start = Instant::now();
        usdc = value(&rpc).await;
        costs.push(Cost::since(start, proxy.stats()));
    }
    (summary(&format!("{name}, {} kB", bytes.get() / RUNS / 1_000), &costs), usdc)
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let devnet = Devnet::start().await.unwrap();
    devnet.stop_heartbeat();
    let tokens = devnet.chain().crowd(WALLET, TOKENS).await.unwrap();
    let capo = async |rpc: &Rpc<Metered<'_>>| {
        let portfolio = Portfolio::latest(rpc, WALLET, &tokens).await.unwrap();
        portfolio.holdings.iter().map(|holding| holding.sale.usdc.unwrap()).sum()
    };
    let rival = async |rpc: &Rpc<Metered<'_>>| multicall::sell_all(rpc, WALLET, &tokens).await;

    let public = Policy::base_public;
    let plain = Policy { simulate: false, overrides: Overrides::Refused, ..public() };
    let (rival, theirs) = measure("Multicall3, quotes only", &devnet, public(), rival).await;
    let (simulated, ours) = measure("Capo, every sale simulated", &devnet, public(), capo).await;
    let (quoted, _) = measure("Capo, quotes only", &devnet, plain, capo).await;
    assert_eq!(shortfall_bps(ours.min(theirs), ours.max(theirs)), 0, "{ours} against {theirs}");
    println!("{}", json!({ "multicall": rival, "capo": simulated, "quoted": quoted }));
}
