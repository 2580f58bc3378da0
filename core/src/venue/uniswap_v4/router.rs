//! Commands for Universal Router 2.0, which trades V2, V3 and V4 pools in one transaction.

use alloy::{
    primitives::{Address, Bytes, U256},
    sol,
    sol_types::SolValue,
};

use super::PoolKey;
use crate::{
    token::ETHER,
    venue::{Hop, Path, Tier, Trade, commands::Commands, route, uniswap_v3::packed_path},
};

const V3_SWAP: u8 = 0x00;
const PULL: u8 = 0x02;
const SWEEP: u8 = 0x04;
const V2_SWAP: u8 = 0x08;
const WRAP: u8 = 0x0b;
const UNWRAP: u8 = 0x0c;
const BALANCE_CHECK: u8 = 0x0e;
pub(super) const V4_SWAP: u8 = 0x10;

const SWAP_EXACT_IN_SINGLE: u8 = 0x06;
const SETTLE: u8 = 0x0b;
const TAKE: u8 = 0x0e;
const TAKE_ALL: u8 = 0x0f;

/// As an amount: all that the PoolManager owes.
const OPEN_DELTA: u128 = 0;
/// As an amount: all that the router holds.
const ALL_HELD: U256 = U256::from_limbs([0, 0, 0, 1 << 63]);

sol! {
    struct ExactInputSingle { PoolKey key; bool zeroForOne; uint128 amountIn; uint128 minOut; bytes hookData; }
}

/// What the next swap spends.
#[derive(Clone, Copy)]
pub(super) struct Funds {
    pub(super) token: Address,
    pub(super) amount: U256,
    /// Whether they are still the trader's, and not the router's.
    pub(super) in_wallet: bool,
}

/// The input of a [`V4_SWAP`] through `keys` in turn. It pays first and swaps what arrived, so that a taxed token
/// works. A pool that runs dry returns the rest.
pub(super) fn v4_swap(funds: Funds, keys: &[PoolKey], min_out: U256, recipient: Address) -> Vec<u8> {
    let (mut actions, mut leftovers) = (Commands::default(), Vec::new());
    actions.push(SETTLE, (funds.token, funds.amount, funds.in_wallet).abi_encode_params());
    let mut token = funds.token;
    for (index, &key) in keys.iter().enumerate() {
        let exchange = ExactInputSingle {
            key,
            zeroForOne: token == key.currency0,
            amountIn: OPEN_DELTA,
            minOut: if index + 1 == keys.len() { min_out.saturating_to() } else { 0 },
            hookData: Bytes::new(),
        };
        actions.push(SWAP_EXACT_IN_SINGLE, exchange.abi_encode());
        leftovers.push(token);
        token = key.other_than(token).unwrap_or(token);
    }
    actions.push(TAKE, (token, recipient, OPEN_DELTA).abi_encode_params());
    for token in leftovers {
        actions.push(TAKE_ALL, (token, U256::ZERO).abi_encode_params());
    }
    actions.nested()
}

pub(super) fn commands(router: Address, trade: &Trade<'_>) -> Commands {
    let mut commands = Commands::default();
    for path in &trade.paths {
        follow(&mut commands, router, trade, path);
    }
    if let Some(least) = trade.least_balance {
        commands.push(BALANCE_CHECK, (trade.recipient, trade.token_out, least).abi_encode_params());
    }
    commands
}

fn follow(commands: &mut Commands, router: Address, trade: &Trade<'_>, path: &Path<'_>) {
    let mut funds =
        Funds { token: trade.token_in, amount: path.amount_in, in_wallet: trade.token_in != ETHER };
    // One command takes a run of hops, until the venue changes or ETH must be wrapped.
    let mut runs = path.hops.chunk_by(|a, b| a.venue == b.venue && a.token_out == b.token_in).peekable();
    while let Some(run @ ([first, .., last] | [first @ last])) = runs.next() {
        if funds.token != first.token_in {
            funds = convert(commands, router, funds, first.token_in, router);
        }
        let is_last = runs.peek().is_none();
        let recipient = if is_last && last.token_out == trade.token_out { trade.recipient } else { router };
        swap(commands, run, funds, if is_last { path.min_out } else { U256::ZERO }, recipient);
        // A V3 pool that runs dry leaves the rest with the router, where anyone could take it.
        for hop in run.iter().skip(funds.in_wallet.into()).filter(|hop| hop.wants_whole_input()) {
            commands.push(SWEEP, (hop.token_in, trade.recipient, U256::ZERO).abi_encode_params());
        }
        funds = Funds { token: last.token_out, amount: ALL_HELD, in_wallet: false };
    }
    if funds.token != trade.token_out {
        convert(commands, router, funds, trade.token_out, trade.recipient);
    }
}

fn swap(commands: &mut Commands, run: &[Hop], funds: Funds, min_out: U256, recipient: Address) {
    let Funds { amount, in_wallet, .. } = funds;
    match run.first().map(|hop| hop.tier) {
        Some(Tier::Key(_)) => {
            let keys: Vec<PoolKey> = run.iter().filter_map(|hop| hop.tier.key()).collect();
            commands.push(V4_SWAP, v4_swap(funds, &keys, min_out, recipient));
        }
        Some(Tier::Fee(_)) => {
            commands
                .push(V3_SWAP, (recipient, amount, min_out, packed_path(run), in_wallet).abi_encode_params());
        }
        _ => commands
            .push(V2_SWAP, (recipient, amount, min_out, route::tokens(run), in_wallet).abi_encode_params()),
    }
}

/// Wraps or unwraps ETH.
fn convert(
    commands: &mut Commands,
    router: Address,
    funds: Funds,
    token: Address,
    recipient: Address,
) -> Funds {
    if token != ETHER {
        commands.push(WRAP, (recipient, funds.amount).abi_encode_params());
    } else {
        if funds.in_wallet {
            commands.push(PULL, (funds.token, router, funds.amount).abi_encode_params());
        }
        commands.push(UNWRAP, (recipient, U256::ZERO).abi_encode_params());
    }
    Funds { token, amount: ALL_HELD, in_wallet: false }
}
