//! What the endpoints can do, and whether each configured contract answers.

use alloy::primitives::{Address, B256, Bytes, U64, U256, bytes};
use capo_core::{
    chain::{Chain, Reads, Rpc},
    network::{Network, chain_name},
    safety::Status,
    text::{duration, list},
    token::erc20::decimalsCall,
};
use croo::wire::{CAP_CORE, CAP_VAULT, USDC};
use serde_json::{Value, json};

use super::Finding;
use crate::host::NativeHost;

/// Base makes blocks many times a minute.
const MAX_HEAD_AGE_SECONDS: u64 = 60;
/// Returns 32 zero bytes.
const PROBE: Bytes = bytes!("60206000f3");

pub(super) async fn examine(rpc: &Rpc<NativeHost>) -> Vec<Finding> {
    let chain = match rpc.pin(None).await {
        Ok(chain) => chain,
        Err(error) => return vec![Finding::new("RPC", Status::Fail, error)],
    };
    let (name, number) = (chain_name(chain.id()), chain.header().number);
    let head = match chain.head_age().filter(|age| *age > MAX_HEAD_AGE_SECONDS) {
        Some(age) => Err(format!(
            "Its latest block is {} old. Check the endpoint, and this machine's clock.",
            duration(age)
        )),
        None => Ok(format!("It serves {name}, at block {number}.")),
    };
    let (abilities, contracts) =
        tokio::join!(abilities(rpc, &chain), chain.settle(|reads| contracts(reads, rpc.network())));
    let contracts = contracts.unwrap_or_else(|error| vec![Finding::new("Contracts", Status::Fail, error)]);
    [Finding::of("RPC", head, Status::Warn)].into_iter().chain(abilities).chain(contracts).collect()
}

async fn abilities(rpc: &Rpc<NativeHost>, chain: &Chain<'_, NativeHost>) -> [Finding; 3] {
    let (block, scratch) = (U64::from(chain.header().number), Address::repeat_byte(0xca));
    let (overrides, simulation, logs) = tokio::join!(
        rpc.request::<B256>(
            "eth_call",
            json!([{ "to": scratch }, block, { scratch.to_string(): { "code": PROBE } }])
        ),
        rpc.request::<Vec<Value>>(
            "eth_simulateV1",
            json!([{ "blockStateCalls": [{ "calls": [{ "to": scratch }] }] }, block])
        ),
        rpc.request::<Vec<Value>>(
            "eth_getLogs",
            json!([{ "address": CAP_CORE, "fromBlock": block, "toBlock": block }])
        ),
    );
    let ability = |name: &str, is_served: bool, loss: &str| {
        let outcome =
            if is_served { Ok("Served.") } else { Err(format!("No endpoint serves this, so {loss}.")) };
        Finding::of(format!("RPC: {name}"), outcome, Status::Warn)
    };
    [
        ability("state overrides", overrides.is_ok(), "token checks and quotes take more round trips"),
        ability("eth_simulateV1", simulation.is_ok(), "token checks take more round trips"),
        ability(
            "logs",
            logs.is_ok(),
            "some pools go unseen, a deposit shows in the books as unexplained, and the index needs `index.rpc_urls`",
        ),
    ]
}

fn contracts(reads: &Reads<'_>, network: &Network) -> Vec<Finding> {
    let has_code = |address: Address| reads.code(address).is_some_and(|code| !code.is_empty());
    let decimals = |address: Address| reads.call_untrusted(address, &decimalsCall {});
    let named = |named: &[(&str, Address)]| {
        Vec::from_iter(named.iter().map(|&(name, at)| (name.to_owned(), has_code(at))))
    };
    let essential = [
        ("CAPCore", CAP_CORE),
        ("CAPVault", CAP_VAULT),
        ("USDC", USDC),
        ("weth", network.weth),
        ("multicall", network.multicall),
    ];
    let others = [
        ("usdc", network.usdc),
        ("sequencer_feed", network.sequencer_feed),
        ("gas_price_oracle", network.gas_price_oracle),
        ("aave_pool", network.aave_pool),
        ("compound_usdc", network.compound_usdc),
    ];
    let venues = network.venues.iter().map(|venue| {
        (
            venue.name().to_owned(),
            venue.contracts().into_iter().filter(|&address| !has_code(address)).count() == 0,
        )
    });
    let tokens = network
        .tokens
        .iter()
        .map(|it| (it.symbol.clone(), decimals(it.address) == Some(U256::from(it.decimals))));
    let feeds = network
        .tokens
        .iter()
        .filter_map(|it| Some((it.symbol.clone(), decimals(it.feed?.address).is_some())));
    vec![
        group("CROO and Base", named(&essential), Status::Fail, "No contract is at the address of"),
        group("Oracles and lenders", named(&others), Status::Warn, "No contract is at the address of"),
        group("Venues", venues.collect(), Status::Warn, "Skipped for a missing contract:"),
        group("Tokens", tokens.collect(), Status::Warn, "No token with the configured decimals answers for"),
        group("Price feeds", feeds.collect(), Status::Warn, "No feed answers for"),
    ]
}

/// Each member is a name, and whether it answers.
fn group(subject: &str, members: Vec<(String, bool)>, otherwise: Status, complaint: &str) -> Finding {
    let silent = Vec::from_iter(members.iter().filter(|(_, answers)| !answers).map(|(name, _)| name));
    let all = format!("All {} answer.", members.len());
    Finding::of(
        subject,
        if silent.is_empty() { Ok(all) } else { Err(format!("{complaint} {}.", list(&silent))) },
        otherwise,
    )
}
