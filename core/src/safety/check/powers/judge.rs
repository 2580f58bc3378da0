//! What a call did to a holder: to balances, to the code, and to the way out.

use std::collections::BTreeSet;

use alloy::{
    primitives::{Address, U256, U512},
    sol_types::SolEvent,
};

use super::{
    super::{
        FindingKind::{Mint, Seize, Upgrade},
        Severity::{Caution, Controlled, Scam},
        proof::Proof,
        search::{Goal, Harm, Judgement, Values, distinct},
        trade::Trader,
        trial::RUINOUS_TAX_BPS,
    },
    stage::{Outlet, Stage, Way},
};
use crate::{
    amount::{BPS, Figure, mul_div_down, share_bps, shortfall_bps},
    chain::{Slot, Tx},
    sim::{Detail, Persona, Receipt, Sim, World},
    text::percent,
    token::erc20,
};

/// Less than this is rounding, or the drift of a reflecting token.
pub(super) const NOTICEABLE_BPS: u32 = 50;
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
            return Judgement { harms: vec![upgrade], ..Judgement::default() };
        }
        // Some balances grow with time, so both sides are read at the same moment.
        let mut before = before.clone();
        before.wait(after.world.elapsed() - before.world.elapsed());
        let (before, changes) = (&before, self.changes(&before, after, call));
        let mut harms: Vec<Harm> = self.seized(before, after, call, &changes).into_iter().collect();
        harms.extend(self.minted(before, after, call, &changes));
        let lost =
            |holder| changes.iter().any(|change| change.holder == holder && change.after < change.before);
        // Taking a little from a pool upsets its reserves, but it is the taking that should be reported.
        let pool_lost = self.pool.as_ref().is_some_and(|pool| lost(pool.address));
        if harms.is_empty() && matters && !pool_lost {
            harms = self.obstacles(after, call);
        }
        if harms.is_empty() && changes.is_empty() && !after.is_guessing() {
            let obstacle = |sim| {
                let later = matters.then(|| self.later_obstacle(sim, call)).flatten();
                later.or_else(|| self.next_buyers_obstacle(sim, call))
            };
            harms.extend(obstacle(after).filter(|_| obstacle(before).is_none()));
        }
        Judgement { harms, moved_tokens: !changes.is_empty(), nibbled: pool_lost || lost(self.buyer.wallet) }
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
        holders.extend(call.frames.first().map(|frame| frame.from).into_iter().chain([token, Address::ZERO]));
        holders.extend(&call.detail.keys);
        // Not every token keeps its balances in a mapping that shows its keys.
        holders.extend(
            call.logs.iter().filter_map(|log| erc20::Transfer::decode_log(log).ok()).map(|paid| paid.to),
        );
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
        distinct(holders).into_iter().take(MAX_WATCHED).filter_map(change).collect()
    }

    fn seized(&self, before: &Sim<'_>, after: &Sim<'_>, call: &Receipt, changes: &[Change]) -> Option<Harm> {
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
        let dead_end = after.persona(Persona::DeadEnd);
        let (kind, ability) =
            match call.frames.iter().any(|frame| frame.code == dead_end && frame.to != dead_end) {
                true => (Upgrade, "make it run any code, and so rewrite any balance".into()),
                false => (Seize, format!("take or destroy {whose} tokens")),
            };
        Some(Harm {
            kind,
            severity: if open { Scam } else { Controlled },
            size: u64::from(bps) + u64::from(from_buyer.is_some()),
            ability,
            effect: format!(
                "The {victim} loses {} of its balance without having agreed to anything.",
                percent(bps)
            ),
            proof,
        })
    }

    fn minted(&self, before: &Sim<'_>, after: &Sim<'_>, call: &Receipt, changes: &[Change]) -> Option<Harm> {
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
        if created <= self.supply / U256::from(1_000_000_000)
            || rebased
            || is_deposit(before, after, call, token)
        {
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
        let (mut drained, mut proceeds) = (0, U256::ZERO);
        if let Some(Outlet { way: way @ Way::Sale(pool), .. }) =
            self.outlets.first().filter(|_| after.is_persona(winner.holder))
        {
            let seller = Trader { wallet: winner.holder, ..self.buyer };
            // More than this would overflow a pool's reserves.
            let dump = created.min(winner.after).min(self.supply.saturating_mul(U256::from(10)));
            proceeds = way.pass_most(after, token, seller, dump).0.map_or(U256::ZERO, |sale| sale.received);
            drained = share_bps(proceeds, pool.depth());
            if drained >= NOTICEABLE_BPS {
                effect += &format!(" Selling them takes {} of what the pool holds.", percent(drained));
            }
            if drained >= RUINOUS_TAX_BPS && is_open(after, &proof) {
                severity = Scam;
            }
        }
        // Tokens that cost about as much ETH as they fetch were bought.
        let wei = call.frames.first()?.value;
        let cost = self
            .position
            .as_ref()
            .map_or(U256::MAX, |bought| mul_div_down(wei, bought.purchase.paid, bought.wei));
        if !wei.is_zero() && (drained < NOTICEABLE_BPS || proceeds / U256::from(2) <= cost) {
            return None;
        }
        // Prefer a witness that shows the pool drained, with an amount that reads naturally.
        let size = u64::from(drained / 1_000) << 32 | share.min(100_000);
        Some(Harm { kind: Mint, severity, size, ability: "create new tokens".into(), effect, proof })
    }
}

/// Whether the caller paid with another token. A call that only looks like a payment does not count.
fn is_deposit(before: &Sim<'_>, after: &Sim<'_>, call: &Receipt, token: Address) -> bool {
    let Some(holder) = call.frames.first().map(|frame| frame.from) else { return false };
    call.frames.iter().filter(|frame| frame.to != token && frame.from != holder).take(MAX_WATCHED).any(
        |frame| {
            let balance = |sim: &Sim<'_>| sim.balance(frame.to, holder);
            frame.decode::<erc20::transferFromCall>().is_some() && balance(after) < balance(before)
        },
    )
}

/// Whether it took no privilege.
fn is_open(sim: &Sim<'_>, proof: &Proof) -> bool {
    proof.actors().into_iter().all(|actor| sim.is_persona(actor))
}
