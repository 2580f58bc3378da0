//! The cases, by family.

mod controllers;
mod disguises;
mod honeypots;
mod look_alikes;
mod pools;
mod powers;
mod proxies;
mod templates;

use alloy::primitives::{Address, Bytes, U256};

use super::{
    BUYER,
    Behaviour::*,
    Market, PAYEE, Step,
    control::Authority,
    draft::{Draft, POOLED_ETH, POOLED_TOKENS, honest, trap, whole},
    kind::*,
    step::{Code, call, code},
    verdict::*,
};
use crate::addresses::*;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
const SUPPLY: u64 = 1_000_000_000;
/// Has no fallback, so it refuses ETH and every call that a token could make.
const REFUSER: Address = MULTICALL3;

pub(super) fn all() -> Vec<Draft> {
    [
        honeypots::all,
        powers::all,
        controllers::all,
        proxies::all,
        pools::all,
        look_alikes::all,
        disguises::all,
        templates::all,
    ]
    .into_iter()
    .flat_map(|families| families())
    .flatten()
    .collect()
}

fn family(name: &'static str, drafts: impl IntoIterator<Item = Draft>) -> Vec<Draft> {
    drafts.into_iter().map(|draft| draft.family(name)).collect()
}

/// A token with no rules of its own.
fn plain() -> Code {
    named("Corpus Token", "CRPS")
}

fn named(name: &str, symbol: &str) -> Code {
    code!("PlainToken:PlainToken", name, symbol, 18, whole(SUPPLY))
}

fn mint_to_payee() -> Bytes {
    call!("mint(address,uint256)", PAYEE, whole(SUPPLY))
}

/// `buyer` spends 0.05 ETH on Uniswap V2.
fn purchase(token: Address, buyer: Address) -> Step {
    let data = call!(
        "swapExactETHForTokens(uint256,address[],address,uint256)",
        0,
        vec![WETH, token],
        buyer,
        u64::MAX
    );
    Step::Send { from: buyer, to: V2_ROUTER, value: whole(1) / U256::from(20), data }
}
