//! The places where one token became another, each with the transfers that went in and came out.

use std::collections::BTreeMap;

use alloy::primitives::{Address, U256};

use super::{
    cast::Cast,
    ledger::{Kind, Ledger},
    scene::Scene,
    signs, singleton,
};
use crate::{
    amount::{portion_down, share_bps, shortfall_bps},
    notary::{Difference, DifferenceKind, Hop},
    venue::{Dialect, SwapEvent},
};

/// Tokens that keep balances as shares lose this many units in a transfer.
const ROUNDING: U256 = U256::from_limbs([2, 0, 0, 0]);
const TAX_STEP_BPS: u32 = 5;
const MAX_TAX_BPS: u32 = 2_500;
const MAX_REFLECTION_BPS: u32 = 500;
/// Of fewer units, many a share is round by chance.
const MIN_TAXED_UNITS: u32 = 10_000_000;

pub(super) struct Exchange {
    pub pool: Address,
    /// With its log's place in the scene, from 1. `None` if only transfers show the exchange.
    pub event: Option<(usize, SwapEvent)>,
    pub inputs: Vec<usize>,
    pub outputs: Vec<usize>,
    /// Where the event and the transfers part.
    pub differences: Vec<Difference>,
}

impl Exchange {
    pub(super) fn recorded(at: usize, event: SwapEvent) -> Self {
        let (inputs, outputs, differences) = Default::default();
        Self { pool: event.pool, event: Some((at, event)), inputs, outputs, differences }
    }

    pub(super) fn hop(&self, ledger: &Ledger<'_>) -> Hop {
        let token = |moves: &[usize]| moves.iter().find_map(|&index| ledger.moves[index].token());
        let recorded = self.event.and_then(|(_, event)| event.amounts());
        let (amount_in, amount_out) =
            recorded.unwrap_or_else(|| (ledger.total(&self.inputs), ledger.total(&self.outputs)));
        Hop {
            pool: self.pool,
            pool_id: self.event.and_then(|(_, event)| event.id()),
            has_event: self.event.is_some(),
            token_in: token(&self.inputs),
            amount_in,
            token_out: token(&self.outputs),
            amount_out,
        }
    }

    pub(super) fn note(&mut self, kind: DifferenceKind, token: Option<Address>, amount: U256, whole: U256) {
        let (share_bps, account) = (share_bps(amount, whole), Some(self.pool));
        self.differences.push(Difference { kind, token, amount, share_bps, account });
    }
}

/// V4 swaps add the moves that they imply to `ledger`.
pub(super) fn exchanges(scene: &Scene<'_>, cast: &Cast, ledger: &mut Ledger<'_>) -> Vec<Exchange> {
    let mut exchanges = Vec::new();
    let mut managed: BTreeMap<Address, Vec<Exchange>> = BTreeMap::new();
    // A pool logs a swap after its transfers, so they are the ones since it last logged anything of the kind.
    let mut windows: BTreeMap<Address, Vec<usize>> = BTreeMap::new();
    let mut moves =
        ledger.moves.iter().enumerate().filter(|(_, moved)| moved.kind == Kind::Transfer).peekable();
    for (log, at) in scene.logs.iter().zip(1..) {
        if let Some((index, moved)) = moves.next_if(|(_, moved)| moved.at == at) {
            for pool in [moved.from, moved.to].into_iter().filter(|pool| cast.pools.contains(pool)) {
                windows.entry(pool).or_default().push(index);
            }
        } else if let Some(event) = SwapEvent::decode(log).filter(|event| cast.pools.contains(&event.pool)) {
            let exchange = Exchange::recorded(at, event);
            match event.id() {
                Some(_) => managed.entry(event.pool).or_default().push(exchange),
                None => exchanges.extend(settle(
                    exchange,
                    &windows.remove(&event.pool).unwrap_or_default(),
                    ledger,
                )),
            }
        } else if signs::is_custody(log) {
            windows.remove(&log.address);
        }
    }
    for (manager, swaps) in managed {
        exchanges.extend(singleton::settle(
            swaps,
            &windows.remove(&manager).unwrap_or_default(),
            cast,
            ledger,
        ));
    }
    exchanges.extend(ledger.holdings.keys().filter_map(|&account| unrecorded(account, cast, ledger)));
    exchanges
}

/// Holds a pool's event against its transfers. `None` if there are none to speak of.
fn settle(mut exchange: Exchange, window: &[usize], ledger: &Ledger<'_>) -> Option<Exchange> {
    let (_, event) = exchange.event?;
    let (amount_in, amount_out) = event.amounts()?;
    let (ins, outs): (Vec<usize>, Vec<usize>) =
        window.iter().partition(|&&index| ledger.moves[index].to == event.pool);
    let asset = |moves: &[usize]| moves.first().map(|&index| ledger.moves[index].asset);
    let (exact_in, exact_out) = (matching(&ins, amount_in, ledger), matching(&outs, amount_out, ledger));
    let bought = exact_out.as_deref().and_then(asset);
    exchange.inputs = exact_in.unwrap_or_else(|| latest_other_than(&ins, bought, ledger));
    let sold = asset(&exchange.inputs);
    exchange.outputs = exact_out.unwrap_or_else(|| latest_other_than(&outs, sold, ledger));
    let bought = asset(&exchange.outputs);
    if sold == bought {
        return None;
    }

    let mut logged_in = ledger.total(&exchange.inputs);
    let returned = outs.iter().filter(|&&index| Some(ledger.moves[index].asset) == sold);
    let set_aside = ledger.total(returned);
    if event.dialect == Dialect::Solidly && !set_aside.is_zero() {
        exchange.note(DifferenceKind::PoolFee, sold, set_aside, amount_in);
    } else if logged_in > amount_in && logged_in - amount_in == set_aside {
        // Some tokens log the whole amount to the pool, and then their tax out of it.
        exchange.note(DifferenceKind::Tax, sold, set_aside, logged_in);
        logged_in = amount_in;
    }
    let logged_out = ledger.total(&exchange.outputs);
    let sides = [
        (sold, logged_in, amount_in, is_taxed(logged_in, amount_in) || is_reflected(logged_in, amount_in)),
        (bought, logged_out, amount_out, is_taxed(amount_out, logged_out)),
    ];
    for (token, logged, recorded, is_like_a_tax) in sides {
        let gap = logged.abs_diff(recorded);
        let kind = match token.is_some_and(|token| !ledger.is_exact(token)) {
            _ if gap.is_zero() => continue,
            true if gap <= ROUNDING => DifferenceKind::Rounding,
            // A concentrated pool refuses a short payment, so such tokens do not trade there.
            true if is_like_a_tax && event.dialect != Dialect::Concentrated => DifferenceKind::Unlogged,
            _ => DifferenceKind::Unexplained,
        };
        exchange.note(kind, token, gap, recorded.max(logged));
    }
    Some(exchange)
}

/// Whether a round share was lost on the way, as no accident would have it.
fn is_taxed(sent: U256, arrived: U256) -> bool {
    // A tax may have several parts, each rounded on its own.
    let slack = U256::from(8);
    let Some(lost) = sent.checked_sub(arrived).filter(|_| sent >= U256::from(MIN_TAXED_UNITS)) else {
        return false;
    };
    let bps = (share_bps(lost, sent).saturating_add(TAX_STEP_BPS / 2)) / TAX_STEP_BPS * TAX_STEP_BPS;
    bps <= MAX_TAX_BPS && portion_down(sent, bps).abs_diff(lost) <= slack
}

/// A token that shares its tax among its holders gives the pool a little more than was sent.
fn is_reflected(sent: U256, arrived: U256) -> bool {
    arrived > sent && shortfall_bps(sent, arrived) <= MAX_REFLECTION_BPS
}

/// The latest transfer of `amount`, or those of one token that add up to it.
fn matching(candidates: &[usize], amount: U256, ledger: &Ledger<'_>) -> Option<Vec<usize>> {
    if let Some(&index) = candidates.iter().rev().find(|&&index| ledger.moves[index].amount == amount) {
        return Some(vec![index]);
    }
    let mut by_asset: BTreeMap<Address, Vec<usize>> = BTreeMap::new();
    for &index in candidates {
        by_asset.entry(ledger.moves[index].asset).or_default().push(index);
    }
    by_asset.into_values().find(|moves| ledger.total(moves) == amount)
}

fn latest_other_than(candidates: &[usize], other: Option<Address>, ledger: &Ledger<'_>) -> Vec<usize> {
    let asset = |index: &usize| Some(ledger.moves[*index].asset);
    let latest = candidates.iter().rev().map(asset).find(|&asset| asset != other).flatten();
    candidates.iter().copied().filter(|index| asset(index) == latest).collect()
}

/// A market maker, or a pool whose event Capo does not read: it kept one token and paid another.
fn unrecorded(account: Address, cast: &Cast, ledger: &Ledger<'_>) -> Option<Exchange> {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for (_, holding) in ledger.holdings_of(account).filter(|_| !cast.is_machinery(account)) {
        // What it wrapped or unwrapped only passed through.
        if holding.absorbs() && holding.unwrapped.is_zero() {
            inputs.extend(&holding.received);
        } else if holding.emits() && holding.wrapped.is_zero() {
            outputs.extend(&holding.paid);
        } else if holding.unwraps_its_own() {
            outputs.extend(&holding.unwraps);
        }
    }
    let exchanges = !inputs.is_empty() && !outputs.is_empty();
    exchanges.then(|| Exchange { pool: account, event: None, inputs, outputs, differences: Vec::new() })
}
