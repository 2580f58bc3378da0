//! Times the token check natively, beside the same trades on `anvil --fork-url`, at 50 ms a request.
//!
//! `cargo xtask bench vet` runs it, and reads the line of JSON that it prints last.

#![allow(clippy::unwrap_used)]

mod cost;

use std::time::Instant;

use alloy::{
    primitives::{Address, U256},
    sol,
    sol_types::SolCall,
};
use capo::host::NativeHost;
use capo_core::{
    chain::Rpc,
    network::Network,
    safety::{self, Options, Report, Status},
    token::{Subject, erc20},
};
use capo_devnet::{
    Devnet, Fork, Overrides, Policy, Proxy,
    addresses::{V2_ROUTER, WETH},
};
use cost::{Cost, DELAY, summary};
use serde_json::json;

/// On Uniswap V2 against WETH, where the fork is told to trade. Capo has to find the pool.
const TRADED: [&str; 5] = ["honest", "tax5", "blacklist", "honeypot", "sim-aware"];
/// Every sixth case of the corpus gets the whole check.
const SAMPLE_STEP: usize = 6;

sol! {
    function swapExactTokensForTokensSupportingFeeOnTransferTokens(
        uint256 amountIn, uint256 amountOutMin, address[] path, address to, uint256 deadline
    );
}

struct Endpoints {
    public: Proxy,
    logs: Proxy,
}

impl Endpoints {
    async fn start(devnet: &Devnet, bulk: bool) -> Self {
        let overrides = if bulk { Overrides::Honoured } else { Overrides::Refused };
        let slow = |policy| Policy { delay: DELAY, overrides, access_lists: bulk, ..policy };
        let public = devnet.proxy(slow(Policy::base_public())).await;
        Self { logs: public.beside(slow(Policy::public_node())).unwrap(), public }
    }

    /// With a new client, so nothing is cached or learned. Gives the cost until the sale's answer, and in all.
    async fn vet(&self, token: Address) -> (Cost, Cost, Report) {
        let network = Network {
            rpc_urls: vec![self.public.url().into(), self.logs.url().into()],
            ..Network::default()
        };
        let rpc = Rpc::new(NativeHost::new().unwrap(), &network).unwrap();
        self.public.reset_stats();
        let (start, mut sale) = (Instant::now(), None);
        let progress = |report: &Report| {
            if report.checks.iter().any(|check| check.id == "sell" && check.status != Status::Pending) {
                sale.get_or_insert_with(|| Cost::since(start, self.public.stats()));
            }
        };
        let report = safety::vet(&rpc, Subject::Address(token), Options::default(), progress).await.unwrap();
        (sale.unwrap(), Cost::since(start, self.public.stats()), report)
    }

    /// Buys, transfers and sells. Starting anvil, and the requests that it makes then, are not counted.
    async fn fork(&self, token: Address) -> Cost {
        let fork = Fork::start(self.public.url()).await.unwrap();
        let (chain, buyer, wei) =
            (fork.chain(), Address::repeat_byte(0x5b), U256::from(33_000_000_000_000_000u64));
        let swap =
            |path: [Address; 2], amount_in| swapExactTokensForTokensSupportingFeeOnTransferTokensCall {
                amountIn: amount_in,
                amountOutMin: U256::ZERO,
                path: path.into(),
                to: buyer,
                deadline: U256::MAX,
            };
        let approve = |amount| erc20::approveCall { spender: V2_ROUTER, amount }.abi_encode();
        let send = async |to: Address, value: U256, data: Vec<u8>| {
            let tx = json!({ "from": buyer, "to": to, "value": value, "data": alloy::hex::encode_prefixed(data), "gas": "0xf4240" });
            chain.rpc("eth_sendTransactionSync", json!([tx])).await.unwrap()["status"] == "0x1"
        };
        self.public.reset_stats();
        let start = Instant::now();
        chain.rpc("anvil_setBalance", json!([buyer, wei * U256::from(2)])).await.unwrap();
        assert!(
            send(WETH, wei, erc20::depositCall {}.abi_encode()).await
                && send(WETH, U256::ZERO, approve(wei)).await
        );
        assert!(send(V2_ROUTER, U256::ZERO, swap([WETH, token], wei).abi_encode()).await);
        let amount = chain.balance_of(token, buyer).await.unwrap() / U256::from(2);
        send(token, U256::ZERO, erc20::transferCall { to: Address::repeat_byte(0x5c), amount }.abi_encode())
            .await;
        send(token, U256::ZERO, approve(amount)).await;
        send(V2_ROUTER, U256::ZERO, swap([token, WETH], amount).abi_encode()).await;
        chain.balance_of(WETH, buyer).await.unwrap();
        Cost::since(start, self.public.stats())
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let (devnet, cases) = Devnet::with_corpus().await.unwrap();
    // One block for all, so that both kinds of endpoint must give the same report.
    devnet.stop_heartbeat();
    let (bulk, plain) = (Endpoints::start(&devnet, true).await, Endpoints::start(&devnet, false).await);
    let [mut fork, mut sale, mut plain_sale, mut whole, mut plain_whole] = [(); 5].map(|()| Vec::new());
    for token in TRADED.map(|key| devnet.token(key)) {
        fork.push(bulk.fork(token).await);
        sale.push(bulk.vet(token).await.0);
        plain_sale.push(plain.vet(token).await.0);
    }
    for case in cases.iter().step_by(SAMPLE_STEP) {
        let ((_, cost, report), (_, plain_cost, plain_report)) =
            (bulk.vet(case.token).await, plain.vet(case.token).await);
        assert_eq!(
            (report.verdict, report.findings),
            (plain_report.verdict, plain_report.findings),
            "{}",
            case.key
        );
        whole.push(cost);
        plain_whole.push(plain_cost);
    }
    let figures = json!({
        "fork": summary("buy and sell, anvil --fork-url", &fork),
        "sale": summary("buy and sell, native", &sale),
        "plainSale": summary("  with no overrides or access lists", &plain_sale),
        "whole": summary("whole check, native", &whole),
        "plainWhole": summary("  with no overrides or access lists", &plain_whole),
    });
    println!("{figures}");
}
