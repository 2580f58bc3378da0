//! Tokens that close after a number of trades, or of buyers.

use std::collections::BTreeMap;

use alloy::primitives::U256;

use super::{
    FindingKind, Severity,
    conditions::Observation,
    exit::{Exit, MINUTE, first_where},
    trade::Trader,
    trial::Position,
};
use crate::{
    chain::Slot,
    sim::{Persona, Sim},
    text::count,
};

/// Rounds of a purchase and a sale that are always played.
const FIRST_ROUNDS: u64 = 12;
/// The most that are played to confirm what a counter suggests.
const MAX_ROUNDS: u64 = 400;
const FAR_ROUNDS: u64 = 1_000_000;

pub(super) fn closes(sim: &Sim<'_>, position: &Position) -> Option<Observation> {
    let mut sim = position.resume(sim);
    let usual = position.exit(sim.clone());
    let after = |rounds: u64, exit: &Exit| {
        Observation::of_exit(&format!("Within {}", count(2 * rounds, "more trade")), exit, &usual)
            .filter(|seen| seen.kind != FindingKind::Limit)
    };
    let steps: Vec<_> = (0..FIRST_ROUNDS).map(|_| round(&mut sim, position)).collect();
    if let Some(seen) = after(FIRST_ROUNDS, &position.exit(sim.clone())) {
        return Some(seen);
    }

    // A slot that rises by the same step each round counts trades. One that rose for the buyer and then only
    // once more counts buyers.
    let [first, .., previous, last] = &steps[..] else { return None };
    let of_trades = last.iter().filter(|&(slot, step)| previous.get(slot) == Some(step));
    let of_buyers = first.iter().filter(|&(slot, _)| {
        !last.contains_key(slot)
            && position.purchase.receipt.writes.iter().any(|(written, _)| written == slot)
    });
    let suspected = |counts: &str, more: String| {
        let summary = format!("It counts {counts}, and seems to stop sales after about {more}.");
        Observation::new(FindingKind::Limit, Severity::Caution, summary)
    };
    match closing_round(&sim, position, of_trades.collect()) {
        Some(rounds @ ..=MAX_ROUNDS) => {
            (0..rounds).for_each(|_| drop(round(&mut sim, position)));
            after(FIRST_ROUNDS + rounds, &position.exit(sim))
        }
        Some(rounds) => Some(suspected("trades", count(2 * rounds, "more trade"))),
        None => closing_round(&sim, position, of_buyers.collect())
            .map(|buyers| suspected("buyers", count(buyers + 1, "more buyer"))),
    }
}

/// Winds on the slots that rise like counters, and tells after how many rounds the buyer is trapped.
fn closing_round(sim: &Sim<'_>, position: &Position, mut counters: Vec<(&Slot, &U256)>) -> Option<u64> {
    counters.retain(|&(_, &step)| (step >> (step.trailing_zeros() / 8 * 8)) <= U256::from(4));
    let closed_after = |rounds: u64| {
        let mut sim = sim.clone();
        for &(&slot, step) in &counters {
            sim.store(slot, sim.slot(slot).wrapping_add(step.wrapping_mul(U256::from(rounds))));
        }
        position.is_ruined_by(&position.exit(sim))
    };
    // A narrow counter would overflow at the far horizon, so nearer ones come first.
    let horizons = [100, MAX_ROUNDS, 20_000, FAR_ROUNDS];
    let horizon = horizons.into_iter().find(|&rounds| !counters.is_empty() && closed_after(rounds))?;
    Some(first_where(0, horizon, closed_after))
}

/// A stranger buys and sells again. Gives how far each of the token's slots rose.
fn round(sim: &mut Sim<'_>, position: &Position) -> BTreeMap<Slot, U256> {
    let stranger = Trader { wallet: sim.persona(Persona::Stranger), ..position.trader };
    let mut rises = BTreeMap::new();
    if sim.is_guessing() {
        return rises;
    }
    let before = sim.clone();
    let purchase = stranger.buy(sim, &position.market, position.wei).ok();
    sim.wait(MINUTE / 6);
    let sale = purchase
        .as_ref()
        .and_then(|fill| stranger.sell(sim, &position.market.pool, fill.received / U256::from(2)).ok());
    for (slot, _) in purchase.iter().chain(&sale).flat_map(|fill| &fill.receipt.writes) {
        if slot.0 == position.token() || Some(slot.0) == position.market.pool.hook() {
            rises.extend(
                sim.slot(*slot)
                    .checked_sub(before.slot(*slot))
                    .filter(|rise| !rise.is_zero())
                    .map(|rise| (*slot, rise)),
            );
        }
    }
    rises
}
