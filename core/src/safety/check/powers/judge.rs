//! What a call did to a holder: to balances, to the code, and to the way out.

use std::collections::BTreeSet;

use alloy::primitives::{Address, U256, U512};

use super::{
    super::{
        FindingKind::{FeeChange, Freeze, Limit, Mint, Pause, Seize, Upgrade},
        Severity::{Caution, Controlled, Scam},
        exit::{DAY, HOUR},
        proof::Proof,
        search::{Goal, Harm, Judgement, Values},
        trade::Trader,
        trial::{RUINOUS_LOSS_BPS, RUINOUS_TAX_BPS},
    },
    stage::{Outlet, Passage, Stage, Way},
};
use crate::{
    amount::{BPS, Figure, mul_div_down, portion_down, share_bps, shortfall_bps},
    chain::{Slot, Tx},
    sim::{Detail, Persona, Receipt, Sim, World},
    text::percent,
    token::erc20,
};

/// Less than this is rounding, or the drift of a reflecting token.
const NOTICEABLE_BPS: u32 = 50;
/// A fee that cannot pass this is capped low.
const LOW_FEE_CAP_BPS: u32 = 2_500;
/// A mint that cannot pass this share of the supply is small.
pub(in super::super) const SMALL_MINT_BPS: u64 = 100;
const MAX_WATCHED: usize = 14;

/// One holder's balance on either side of a call.
struct Change {
    holder: Address,
    before: U256,
    after: U256,
}

impl Goal for Stage {
    fn world(&self) -> &World {
        &self.world
    }

    fn values(&self) -> &Values {
        &self.values
    }

    fn reads(&self) -> &BTreeSet<Slot> {
        &self.reads
    }

    fn restage(&self, sim: &Sim<'_>) -> Box<dyn Goal> {
        Box::new(self.measure(sim))
    }

    fn observe(&self, sim: &Sim<'_>) -> Detail {
        let Some(Outlet { way, buyer, .. }) = self.outlets.first() else { return Detail::default() };
        let mut txs = way.txs(sim, self.token.address, self.buyer, buyer.amount);
        let (last, mut sim) = (txs.pop(), sim.clone());
        txs.iter().for_each(|approval| drop(sim.send(self.buyer.wallet, approval)));
        last.map(|last| sim.attempt(self.buyer.wallet, &last).0.detail).unwrap_or_default()
    }

    fn judge(&self, before: &Sim<'_>, after: &Sim<'_>, call: &Receipt) -> Judgement {
        let matters = call.writes.iter().any(|(slot, _)| self.reads.contains(slot));
        if let Some(upgrade) = matters.then(|| self.upgraded(after)).flatten() {
            return Judgement { harms: vec![upgrade], moved_tokens: false };
        }
        // Some balances grow with time, so both sides are read at the same moment.
        let mut before = before.clone();
        before.wait(after.world.elapsed() - before.world.elapsed());
        let (before, changes) = (&before, self.changes(&before, after, call));
        let mut harms: Vec<Harm> = self.seized(before, after, &changes).into_iter().collect();
        harms.extend(self.minted(after, call, &changes));
        // Taking a little from a pool upsets its reserves, but it is the taking that should be reported.
        let pool_lost = changes.iter().any(|change| {
            self.pool.as_ref().is_some_and(|pool| pool.address == change.holder)
                && change.after < change.before
        });
        if harms.is_empty() && matters && !pool_lost {
            harms.extend(self.outlets.iter().filter_map(|outlet| self.obstructed(after, call, outlet)));
        }
        Judgement { harms, moved_tokens: !changes.is_empty() }
    }
}

impl Stage {
    fn upgraded(&self, after: &Sim<'_>) -> Option<Harm> {
        let (token, holder, dead_end) =
            (self.token.address, self.buyer.wallet, after.persona(Persona::DeadEnd));
        let (to, amount) = (after.persona(Persona::Friend), U256::ONE);
        let calls = [
            Tx::call(token, &erc20::balanceOfCall { holder }),
            Tx::call(token, &erc20::transferCall { to, amount }),
            Tx::call(token, &erc20::transferFromCall { from: holder, to, amount }),
        ];
        // Asking another contract about a transfer is a gatekeeper's pattern. Asking it for balances is not.
        let replaced = calls.iter().enumerate().find(|&(index, call)| {
            let frames = after.preview(holder, call).frames;
            frames.iter().any(|frame| frame.code == dead_end && (frame.to == token || index == 0))
        })?;
        let proof = match self.outlets.first() {
            Some(Outlet { way, buyer, .. }) => way.proof(after, token, self.buyer, buyer.amount),
            None => Proof::of_test(after, holder, std::slice::from_ref(replaced.1), &[]),
        };
        Some(Harm {
            kind: Upgrade,
            severity: Controlled,
            size: u64::from(replaced.0 != 1),
            ability: "replace its code, and with it every rule".into(),
            effect: "The token then runs a new contract, here one that refuses every call.".into(),
            proof,
        })
    }

    /// The balances that a call changed, among the personas, the pool and everyone whom the call looked up.
    fn changes(&self, before: &Sim<'_>, after: &Sim<'_>, call: &Receipt) -> Vec<Change> {
        let token = self.token.address;
        let mut holders = vec![self.buyer.wallet, before.persona(Persona::Bystander)];
        holders.extend(self.pool.as_ref().map(|pool| pool.address));
        let others = call.frames.first().map(|frame| frame.from).into_iter().chain([token, Address::ZERO]);
        for holder in others.chain(call.detail.keys.iter().copied()) {
            if !holders.contains(&holder) && holders.len() < MAX_WATCHED {
                holders.push(holder);
            }
        }
        let change = |holder| {
            let query = Tx::call(token, &erc20::balanceOfCall { holder });
            let now = after.preview(self.buyer.wallet, &query);
            // If the call wrote nothing that this read, it read the same before.
            let affected = now
                .slots_read()
                .any(|slot| call.writes.binary_search_by_key(&slot, |&(slot, _)| slot).is_ok());
            let after = now.frames.first()?.returned().filter(|_| affected)?;
            let before = before.preview(self.buyer.wallet, &query).frames.first()?.returned()?;
            (before != after).then_some(Change { holder, before, after })
        };
        holders.into_iter().filter_map(change).collect()
    }

    fn seized(&self, before: &Sim<'_>, after: &Sim<'_>, changes: &[Change]) -> Option<Harm> {
        let loss = |holder: Address| {
            let change = changes.iter().find(|change| change.holder == holder)?;
            Some((holder, shortfall_bps(change.after, change.before)))
                .filter(|&(_, bps)| bps >= NOTICEABLE_BPS)
        };
        let from_pool = self.pool.as_ref().and_then(|pool| {
            let paid = |sim| Trader { wallet: pool.address, ..self.buyer }.balance(sim, pool.base);
            // A purchase also takes tokens from the pool.
            loss(pool.address).filter(|_| paid(after) <= paid(before))
        });
        let from_buyer = loss(self.buyer.wallet);
        let (holder, bps) = from_buyer.or(from_pool)?;
        let (whose, victim) =
            if from_buyer.is_some() { ("a holder's", "buyer") } else { ("the pool's", "pool") };
        let proof = Proof::of(after, &[(self.token.address, holder)]);
        let open = self.pool.is_some() && bps >= RUINOUS_TAX_BPS && is_open(after, &proof);
        Some(Harm {
            kind: Seize,
            severity: if open { Scam } else { Controlled },
            size: u64::from(bps) + u64::from(from_buyer.is_some()),
            ability: format!("take or destroy {whose} tokens"),
            effect: format!(
                "The {victim} loses {} of its balance without having agreed to anything.",
                percent(bps)
            ),
            proof,
        })
    }

    fn minted(&self, after: &Sim<'_>, call: &Receipt, changes: &[Change]) -> Option<Harm> {
        let token = self.token.address;
        let sum =
            |side: fn(&Change) -> U256| changes.iter().map(|change| U512::from(side(change))).sum::<U512>();
        let created: U256 =
            sum(|change| change.after).saturating_sub(sum(|change| change.before)).saturating_to();
        let winner = changes.iter().max_by_key(|change| change.after.saturating_sub(change.before))?;
        // When a holder whom nobody named gains in proportion too, it is a rebase and dilutes no one.
        let growth = |change: &Change| mul_div_down(change.after, U256::from(BPS), change.before);
        let bystander = changes.iter().find(|change| change.holder == after.persona(Persona::Bystander));
        let rebased = bystander.is_some_and(|other| {
            other.after > other.before
                && growth(winner) <= growth(other) + U256::ONE
                && !winner.before.is_zero()
        });
        let caller = call.frames.first()?.from;
        let paid_for = call.frames.iter().any(|frame| {
            frame.to != token
                && frame.ok
                && frame
                    .decode::<erc20::transferFromCall>()
                    .is_some_and(|payment| payment.from == caller && !payment.amount.is_zero())
        });
        if created <= self.supply / U256::from(1_000_000_000) || rebased || paid_for {
            return None;
        }
        let share: u64 = mul_div_down(created, U256::from(BPS), self.supply.max(U256::ONE)).saturating_to();
        let size = match u32::try_from(share) {
            _ if self.supply.is_zero() => "from nothing".to_owned(),
            Ok(bps @ ..20_000) => {
                format!("{} of the supply", if bps == 0 { "under 0.01%".into() } else { percent(bps) })
            }
            _ => format!(
                "{} times the supply",
                Figure::from_units(U256::from(share), 4).significant(3).brief()
            ),
        };
        let mut effect = format!("{} appear, {size}.", self.token.amount(created));
        let proof = Proof::of(after, &[(token, winner.holder)]);
        let mut severity = if share < SMALL_MINT_BPS { Caution } else { Controlled };
        let mut drained = 0;
        if let Some(Outlet { way: way @ Way::Sale(pool), .. }) =
            self.outlets.first().filter(|_| after.is_persona(winner.holder))
        {
            let seller = Trader { wallet: winner.holder, ..self.buyer };
            // More than this would overflow a pool's reserves.
            let dump = winner.after.min(self.supply.saturating_mul(U256::from(10)));
            drained = way
                .pass_most(after, token, seller, dump)
                .0
                .map_or(0, |sale| share_bps(sale.received, pool.depth()));
            if drained >= NOTICEABLE_BPS {
                effect += &format!(" Selling them takes {} of what the pool holds.", percent(drained));
            }
            if drained >= RUINOUS_TAX_BPS && is_open(after, &proof) {
                severity = Scam;
            }
        }
        // Prefer a witness that shows the pool drained, with an amount that reads naturally.
        let size = u64::from(drained / 1_000) << 32 | share.min(100_000);
        Some(Harm { kind: Mint, severity, size, ability: "create new tokens".into(), effect, proof })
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
        if let (Some(passage), _) = way.pass(after, token, self.buyer, amount) {
            let cost = self.new_cost(call, outlet, &passage)?;
            let severity = if cost > LOW_FEE_CAP_BPS { Controlled } else { Caution };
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
        let later = |wait| {
            let mut sim = after.clone();
            sim.wait(wait);
            way.pass(&sim, token, self.buyer, amount).0.is_some()
        };
        if later(HOUR) || later(DAY) {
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
            // A limit for one holder is part of a freeze, which a larger argument will show.
            return harm(Limit, Caution, 2, format!("limit the size of a {noun}"), effect)
                .filter(|_| !(alone && names_buyer()));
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

/// Whether it took no privilege.
fn is_open(sim: &Sim<'_>, proof: &Proof) -> bool {
    proof.actors().into_iter().all(|actor| sim.is_persona(actor))
}
