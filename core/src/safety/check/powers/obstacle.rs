//! What a call did to the way out: now, later, or for whoever buys next.

use alloy::primitives::U256;

use super::{
    super::{
        FindingKind::{FeeChange, Freeze, Limit, Pause},
        Purpose,
        Severity::{Caution, Controlled},
        exit::{DAY, HOUR, MONTH},
        proof::Proof,
        search::Harm,
        trade::Trader,
        trial::{RUINOUS_LOSS_BPS, RUINOUS_TAX_BPS},
    },
    judge::NOTICEABLE_BPS,
    stage::{Outlet, Passage, Stage, Way},
};
use crate::{
    amount::{mul_div_down, portion_down, shortfall_bps},
    sim::{Persona, Receipt, Sim},
    text::percent,
};

/// A fee that cannot pass this is capped low.
const LOW_FEE_CAP_BPS: u32 = 2_500;

impl Stage {
    pub(super) fn obstacles(&self, after: &Sim<'_>, call: &Receipt) -> Vec<Harm> {
        self.outlets.iter().filter_map(|outlet| self.obstructed(after, call, outlet)).collect()
    }

    /// A call that noted the time may have set a deadline.
    pub(super) fn later_obstacle(&self, sim: &Sim<'_>, call: &Receipt) -> Option<Harm> {
        let outlet = self.outlets.first().filter(|_| call.detail.reads_clock)?;
        let mut sim = sim.clone();
        sim.wait(MONTH);
        let harm = self.obstructed(&sim, call, outlet)?;
        Some(Harm { effect: format!("A month passes. {}", harm.effect), ..harm })
    }

    /// A switch may spare today's holders and catch the next buyer, who is the one asking.
    pub(super) fn next_buyers_obstacle(&self, sim: &Sim<'_>, call: &Receipt) -> Option<Harm> {
        let position = self.position.as_ref()?;
        // Each trial costs a round trip, so an amount is tried only if nothing but a purchase reads it.
        let is_switch = call.frames.first()?.input.iter().skip(4).all(|&byte| byte <= 1);
        let entry = &position.purchase.receipt;
        let mut written = call.writes.iter().map(|(slot, _)| slot);
        written.find(|&slot| {
            (is_switch || !self.reads.contains(slot)) && entry.slots_read().any(|read| read == *slot)
        })?;

        let (mut sim, token) = (sim.clone(), self.token.address);
        let newcomer = Trader { wallet: sim.persona(Persona::Friend), ..self.buyer };
        sim.world.purpose = Purpose::Test;
        let purchase = newcomer.buy(&mut sim, &position.market, position.wei).ok()?;
        if purchase.tax_bps >= position.purchase.tax_bps + NOTICEABLE_BPS {
            let tax = percent(purchase.tax_bps);
            return Some(Harm {
                kind: FeeChange,
                severity: Caution,
                size: purchase.tax_bps.into(),
                ability: format!("raise the fee on a purchase to {tax}"),
                effect: format!("The next purchase then loses {tax}."),
                proof: Proof::of(&sim, &[(token, newcomer.wallet)]),
            });
        }
        sim.wait(DAY);
        let way = &self.outlets.first()?.way;
        let sale = way.pass_most(&sim, token, newcomer, purchase.received).0;
        sale.is_none_or(|sale| sale.tax_bps >= RUINOUS_TAX_BPS).then(|| Harm {
            kind: Freeze,
            severity: Controlled,
            size: 0,
            ability: "trap whoever buys next".into(),
            effect: "A new buyer then cannot get out, while an earlier one can.".into(),
            proof: way.proof(&sim, token, newcomer, purchase.received),
        })
    }

    fn obstructed(&self, after: &Sim<'_>, call: &Receipt, outlet: &Outlet) -> Option<Harm> {
        let (token, way, noun) = (self.token.address, &outlet.way, outlet.way.noun());
        // The call may have been the buyer's own gain or loss, which is not what is measured here.
        let amount = match self.buyer.balance(after, token) {
            U256::ZERO => outlet.buyer.amount,
            held => held.min(outlet.buyer.amount),
        };
        let harm = |kind, severity, size: u32, ability: String, effect: String| {
            Some(Harm {
                kind,
                severity,
                size: size.into(),
                ability,
                effect,
                proof: way.proof(after, token, self.buyer, amount),
            })
        };
        let later = |wait| {
            let mut sim = after.clone();
            sim.wait(wait);
            way.pass(&sim, token, self.buyer, amount).0
        };
        if let (Some(passage), _) = way.pass(after, token, self.buyer, amount) {
            let cost = self.new_cost(call, outlet, &passage)?;
            // Anyone can restart a tax on early sales, by buying for the holder.
            let is_restart = || {
                call.frames.first().is_some_and(|own| after.is_persona(own.from))
                    && later(DAY).is_some_and(|passage| self.new_cost(call, outlet, &passage).is_none())
            };
            let severity = if cost > LOW_FEE_CAP_BPS && !is_restart() { Controlled } else { Caution };
            let ability = format!("raise the fee on a {noun} to {}", percent(cost));
            return harm(
                FeeChange,
                severity,
                cost,
                ability,
                format!("The buyer's {noun} then loses {}.", percent(cost)),
            );
        }
        if after.is_guessing() {
            return None;
        }
        if later(HOUR).or_else(|| later(DAY)).is_some() {
            let effect = format!("The buyer's {noun} then fails, and works again within a day.");
            return harm(Limit, Caution, 1, format!("make a {noun} wait"), effect);
        }
        let bystander = Trader { wallet: after.persona(Persona::Bystander), ..self.buyer };
        let names_buyer = || {
            call.frames
                .first()
                .is_some_and(|own| own.input.windows(20).any(|bytes| bytes == self.buyer.wallet))
        };
        let alone = match &outlet.bystander {
            Some((way, amount)) => way.pass(after, token, bystander, *amount).0.is_some(),
            None => names_buyer(),
        };
        if way.pass(after, token, self.buyer, portion_down(amount, 500)).0.is_some() {
            let effect = format!("The buyer's {noun} then fails, and one of 5% of it works.");
            return harm(Limit, Caution, 2, format!("limit the size of a {noun}"), effect);
        }
        // Among equals, a witness that names the victim, or needs no argument, is the clearest.
        let plainness = u32::from(alone == names_buyer()) * 1_000
            + 1_000u32.saturating_sub(call.frames.first().map_or(0, |own| own.input.len() as u32));
        if alone {
            let effect = format!("The buyer's {noun} then fails, while another holder's works.");
            harm(Freeze, Controlled, plainness, format!("block a chosen holder's {noun}s"), effect)
        } else {
            let effect = format!("The buyer's {noun} then fails, and so does another holder's.");
            harm(Pause, Controlled, plainness, format!("stop every {noun}"), effect)
        }
    }

    /// What a passage now costs, if that has risen.
    fn new_cost(&self, call: &Receipt, outlet: &Outlet, passage: &Passage) -> Option<u32> {
        let Outlet { way, buyer: before, .. } = outlet;
        if passage.tax_bps >= before.tax_bps + NOTICEABLE_BPS {
            return Some(passage.tax_bps);
        }
        // A hook's fee is no tax, and shows only in the proceeds. So does a trade's effect on the price.
        let Way::Sale(pool) = way else { return None };
        let traded = call.logs.iter().any(|log| pool.swapped_in(log).is_some());
        let expected = mul_div_down(before.received, passage.amount, before.amount);
        let least = if pool.hook().is_some() { NOTICEABLE_BPS } else { RUINOUS_LOSS_BPS };
        Some(shortfall_bps(passage.received, expected)).filter(|&lost| lost >= least && !traded)
    }
}
