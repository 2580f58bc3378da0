//! Many taxed tokens save up their fees and sell them inside some later holder's sale. That sale runs more
//! code, and pays more accounts, than a first buyer's does.

use alloy::primitives::U256;

use super::{exit::MINUTE, trade::Trader, trial::Position};
use crate::{
    chain::Tx,
    sim::{Persona, Sim},
    token::erc20,
};

/// Some tokens also wait for a few dozen purchases.
const MAX_PURCHASES: u32 = 40;

/// `sim` after enough trading that the buyer's next sale behaves differently; `None` if it never does.
pub(super) fn prime<'a>(sim: &Sim<'a>, position: &Position) -> Option<Sim<'a>> {
    let (token, buyer, pool) = (position.token(), position.trader, &position.market.pool);
    let sale = |sim: &Sim<'_>| {
        let mut sim = sim.clone();
        sim.wait(MINUTE);
        let held = buyer.balance(&sim, token);
        buyer.sell(&mut sim, pool, held / U256::from(2)).ok().map(|fill| fill.receipt)
    };
    let plain = sale(sim)?;
    let savings = sim.balance_slots(token, token);
    if !plain.slots_read().any(|slot| savings.contains(&slot)) {
        return None;
    }

    let donor = Trader { wallet: sim.persona(Persona::Twin), ..buyer };
    let (mut sim, mut wei, mut spent) = (sim.clone(), position.wei, U256::ZERO);
    for purchases in 1..=MAX_PURCHASES {
        let Ok(fill) = donor.buy(&mut sim, &position.market, wei) else {
            wei /= U256::from(4);
            continue;
        };
        // A gift stands in for the fees of much more trading.
        sim.send(donor.wallet, &Tx::call(token, &erc20::transferCall { to: token, amount: fill.received }));
        spent = spent.saturating_add(fill.paid);
        wei = if spent < pool.depth() / U256::from(8) {
            wei.saturating_mul(U256::from(2))
        } else {
            position.wei
        };
        if sim.is_guessing() {
            return None;
        }
        let changed = || sale(&sim).is_none_or(|receipt| receipt.frames.len() > plain.frames.len());
        if (purchases < 12 || purchases.is_multiple_of(4)) && changed() {
            return Some(sim);
        }
    }
    None
}
