//! Every single path that the venues' own quoters offer, found and quoted without Capo's router.

use std::collections::HashMap;

use alloy::{
    primitives::{Address, Bytes, U64, U256},
    sol,
    sol_types::SolCall,
};
use capo_core::{
    chain::Tx,
    network::Network,
    swap::Fees,
    token::{ETHER, erc20},
    venue::{self, Hop, Path, Tier, Trade},
};
use capo_devnet::{BASE_FEE, addresses::*};
use serde_json::{Value, json};

use super::wallet::Wallet;

sol! {
    interface V2 { function getAmountsOut(uint256 amount, address[] path) returns (uint256[]); }
    interface Classic {
        function getAmountsOut(uint256 amount, (address, address, bool, address)[] routes) returns (uint256[]);
    }
    interface Packed { function quoteExactInput(bytes path, uint256 amount) returns (uint256); }
    interface V4 {
        function quoteExactInput((address, (address, uint24, int24, address, bytes)[], uint128) params) returns (uint256);
    }
    interface Meta { function quoteExactInput(address[] pools, address token, uint256 amount) returns (uint256); }
    function getL1Fee(bytes transaction) returns (uint256);
}

/// Routers that take pools of more than one venue.
const FAMILIES: [&[&str]; 4] =
    [&["Uniswap V2", "Uniswap V3", "Uniswap V4"], &["Aerodrome"], &["Slipstream"], &["Aero", "Aero CL"]];

pub(super) struct Rivals {
    network: Network,
    hops: Vec<Hop>,
}

impl Rivals {
    pub(super) async fn among(wallet: &Wallet<'_>, tokens: &[Address]) -> Self {
        let rpc = wallet.base.rpc();
        let chain = rpc.pin(None).await.unwrap();
        let pools = chain.settle(|reads| {
            let keys: Vec<_> = tokens.iter().flat_map(|&token| venue::launch_keys(reads, token)).collect();
            let pairs =
                tokens.iter().flat_map(|&a| tokens.iter().filter(move |&&b| b < a).map(move |&b| (a, b)));
            pairs.flat_map(|(a, b)| venue::pools(reads, a, b, &keys)).collect::<Vec<_>>()
        });
        let hops = pools.await.unwrap().into_iter().flat_map(|pool| {
            let hop = Hop {
                pool: pool.address,
                tier: pool.tier,
                token_in: pool.token,
                token_out: pool.base,
                venue: pool.venue,
            };
            [hop.reversed(), hop]
        });
        Self { network: Network::default(), hops: hops.collect() }
    }

    /// Those of up to `most` hops through one router.
    pub(super) fn paths(&self, from: Address, to: Address, most: usize) -> Vec<Vec<Hop>> {
        let wrapped = |token| self.network.wrapped(token);
        let (mut open, mut done) = (vec![Vec::<Hop>::new()], Vec::new());
        while let Some(path) = open.pop() {
            let at = path.last().map_or(from, |hop| hop.token_out);
            if wrapped(at) == wrapped(to) {
                done.push(path);
            } else if path.len() < most {
                for hop in self.hops.iter().filter(|hop| wrapped(hop.token_in) == wrapped(at)) {
                    let path = [&path[..], std::slice::from_ref(hop)].concat();
                    let is_simple =
                        path.iter().all(|passed| wrapped(passed.token_in) != wrapped(hop.token_out));
                    let in_one = |family: &&[&str]| path.iter().all(|hop| family.contains(&hop.venue.name()));
                    open.extend((is_simple && FAMILIES.iter().any(in_one)).then_some(path));
                }
            }
        }
        done
    }

    pub(super) async fn quote(
        wallet: &Wallet<'_>,
        path: &[Hop],
        mut amount: U256,
        seen: &mut HashMap<Bytes, U256>,
    ) -> U256 {
        for hop in path {
            let (quoter, data, word) = question(hop, amount);
            let key: Bytes = [&quoter[..], &data].concat().into();
            if !seen.contains_key(&key) {
                let reply = wallet.base.devnet.chain().call(quoter, data).await;
                seen.insert(
                    key.clone(),
                    reply.map_or(U256::ZERO, |reply| U256::from_be_slice(&reply[32 * word..][..32])),
                );
            }
            amount = seen[&key];
        }
        amount
    }

    /// What the path delivers and the wei that it costs, with the approvals that the wallet lacks.
    pub(super) async fn run(
        &self,
        wallet: &Wallet<'_>,
        hops: &[Hop],
        pair: [Address; 2],
        amount_in: U256,
        fees: Fees,
    ) -> Option<(U256, U256)> {
        let (chain, [token_in, token_out]) = (wallet.base.devnet.chain(), pair);
        let router = venue::router_for(&self.network, &[hops]).unwrap();
        let mut txs = if token_in == ETHER { Vec::new() } else { router.approvals(token_in, amount_in) };
        let (paths, recipient) = (vec![Path { hops, amount_in, min_out: U256::ONE }], wallet.address);
        let is_exposed = token_out != ETHER
            && self.network.known(token_out).is_none()
            && hops.last().unwrap().is_concentrated();
        let least_balance = is_exposed.then_some(U256::ONE);
        let now = chain.timestamp().await.unwrap();
        let deadline = now + 1_200;
        txs.push(router.trade(&Trade { token_in, token_out, paths, recipient, least_balance, deadline }));

        let mut l1_fee = U256::ZERO;
        for tx in &txs {
            l1_fee +=
                chain.read(GAS_PRICE_ORACLE, getL1FeeCall { transaction: tx.data.clone() }).await.unwrap();
        }
        let count = txs.len();
        if token_out != ETHER {
            txs.push(Tx::call(token_out, &erc20::balanceOfCall { holder: wallet.address }));
        }
        let call = |tx: &Tx| {
            json!({
                "from": wallet.address, "to": tx.to, "value": tx.value, "data": tx.data, "gas": "0x500000",
                "maxFeePerGas": fees.max_fee_per_gas, "maxPriorityFeePerGas": fees.max_priority_fee_per_gas,
            })
        };
        let block = json!({ "blockOverrides": { "time": U64::from(now + 1) }, "calls": txs.iter().map(call).collect::<Vec<_>>() });
        let params = json!([{ "blockStateCalls": [block], "traceTransfers": true }, "latest"]);
        let calls = chain.rpc("eth_simulateV1", params).await.unwrap()[0]["calls"].take();
        let (calls, number) =
            (calls.as_array().unwrap(), |value: &Value| value.as_str().unwrap().parse::<U256>().unwrap());
        if calls.iter().any(|call| call["status"] != "0x1") {
            return None;
        }
        let received = if token_out == ETHER {
            let logs = calls[count - 1]["logs"].as_array().unwrap().iter();
            logs.filter(|log| log["topics"][2] == json!(wallet.address.into_word()))
                .map(|log| number(&log["data"]))
                .sum()
        } else {
            number(&calls[count]["returnData"]) - wallet.balance(token_out).await
        };
        let gas: U256 = calls[..count].iter().map(|call| number(&call["gasUsed"])).sum();
        Some((received, gas * (U256::from(BASE_FEE) + fees.max_priority_fee_per_gas) + l1_fee))
    }
}

/// The quoter, the call, and which word of the reply is the output.
fn question(hop: &Hop, amount: U256) -> (Address, Vec<u8>, usize) {
    let (from, to) = (hop.token_in, hop.token_out);
    let packed = |tier: u32| {
        let path = [&from[..], &tier.to_be_bytes()[1..], &to[..]].concat().into();
        Packed::quoteExactInputCall { path, amount }.abi_encode()
    };
    match (hop.venue.name(), hop.tier) {
        ("Uniswap V2", _) => {
            (V2_ROUTER, V2::getAmountsOutCall { amount, path: vec![from, to] }.abi_encode(), 3)
        }
        ("Aerodrome", tier) => {
            let routes = vec![(from, to, tier == Tier::Stable, AERODROME_FACTORY)];
            (AERODROME_ROUTER, Classic::getAmountsOutCall { amount, routes }.abi_encode(), 3)
        }
        ("Slipstream", Tier::Spacing(spacing)) => {
            (SLIPSTREAM_QUOTER, packed(spacing.as_i32().cast_unsigned()), 0)
        }
        (_, Tier::Fee(fee)) => (V3_QUOTER, packed(fee), 0),
        (_, Tier::Key(key)) => {
            let params = (from, vec![(to, key.fee, key.tickSpacing, key.hooks, Bytes::new())], amount.to());
            (V4_QUOTER, V4::quoteExactInputCall { params }.abi_encode(), 0)
        }
        _ => (
            AERO_METAQUOTER,
            Meta::quoteExactInputCall { pools: vec![hop.pool], token: from, amount }.abi_encode(),
            0,
        ),
    }
}
