//! The scene in which powers are tried: holders with a balance, and the ways that they can part with it.

use std::{collections::BTreeSet, sync::Arc};

use alloy::primitives::{Address, U256, keccak256};

use super::super::{
    exit::{PARTS_BPS, WAITS},
    proof::Proof,
    search::{Values, as_account},
    trade::Trader,
    trial::{Position, RUINOUS_TAX_BPS},
};
use super::Holding;
use crate::{
    amount::{portion_down, shortfall_bps},
    chain::{Slot, Tx},
    lean::set_of,
    sim::{Persona, Receipt, Sim, World},
    token::{Token, erc20},
    venue::Pool,
};

/// Recipients that the token treats specially, such as a pair that it expects to have.
const MAX_SPECIAL_RECIPIENTS: usize = 2;

#[derive(Clone, Debug)]
pub(super) enum Way {
    Sale(Box<Pool>),
    /// With no working pool, a transfer stands in for the sale.
    Transfer(Address),
}

/// What parting with an amount gives.
#[derive(Clone, Debug)]
pub(super) struct Passage {
    pub(super) amount: U256,
    pub(super) received: U256,
    pub(super) tax_bps: u32,
}

/// A way out that works before any power is used.
#[derive(Clone, Debug)]
pub(super) struct Outlet {
    pub(super) way: Way,
    pub(super) buyer: Passage,
    /// How a second holder leaves, if one can.
    pub(super) bystander: Option<(Way, U256)>,
}

#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub(super) token: Token,
    pub(super) buyer: Trader,
    pub(super) pool: Option<Pool>,
    /// How the buyer got in, if that position can be sold.
    pub(super) position: Option<Arc<Position>>,
    pub(super) world: World,
    pub(super) supply: U256,
    pub(super) outlets: Vec<Outlet>,
    /// What the buyer's ways out read, whether or not they work.
    pub(super) reads: BTreeSet<Slot>,
    /// Those attempts.
    pub(super) receipts: Vec<Receipt>,
    pub(super) values: Values,
    ways: Vec<Way>,
}

impl Way {
    pub(super) fn pass(
        &self,
        sim: &Sim<'_>,
        token: Address,
        holder: Trader,
        amount: U256,
    ) -> (Option<Passage>, Receipt) {
        let mut sim = sim.clone();
        match self {
            Self::Sale(pool) => match holder.sell(&mut sim, pool, amount) {
                Ok(fill) => {
                    (Some(Passage { amount, received: fill.received, tax_bps: fill.tax_bps }), fill.receipt)
                }
                Err(_) => (None, Receipt::default()),
            },
            Self::Transfer(to) => {
                let recipient = Trader { wallet: *to, ..holder };
                let (had, recipient_had) = (holder.balance(&sim, token), recipient.balance(&sim, token));
                let receipt =
                    sim.send(holder.wallet, &Tx::call(token, &erc20::transferCall { to: *to, amount }));
                let paid = had.saturating_sub(holder.balance(&sim, token));
                let received = recipient.balance(&sim, token).saturating_sub(recipient_had);
                let passage =
                    Passage { amount, received, tax_bps: shortfall_bps(received, paid.max(amount)) };
                ((receipt.ok && !(paid.is_zero() && received.is_zero())).then_some(passage), receipt)
            }
        }
    }

    /// The largest part of `most` that gets through.
    pub(super) fn pass_most(
        &self,
        sim: &Sim<'_>,
        token: Address,
        holder: Trader,
        most: U256,
    ) -> (Option<Passage>, Receipt) {
        let mut first = None;
        for amount in
            PARTS_BPS.map(|bps| portion_down(most, bps)).into_iter().filter(|amount| !amount.is_zero())
        {
            match self.pass(sim, token, holder, amount) {
                (None, receipt) if !sim.is_guessing() => first = first.or(Some(receipt)),
                passed => return passed,
            }
        }
        (None, first.unwrap_or_default())
    }

    pub(super) fn txs(&self, sim: &Sim<'_>, token: Address, holder: Trader, amount: U256) -> Vec<Tx> {
        match *self {
            Self::Sale(ref pool) => holder.sale_txs(sim, pool, amount),
            Self::Transfer(to) => vec![Tx::call(token, &erc20::transferCall { to, amount })],
        }
    }

    pub(super) fn proof(&self, sim: &Sim<'_>, token: Address, holder: Trader, amount: U256) -> Proof {
        match *self {
            Self::Sale(ref pool) => Proof::of_sale(sim, holder, pool, amount),
            Self::Transfer(to) => {
                let watched = [(token, holder.wallet), (token, to)];
                Proof::of_test(sim, holder.wallet, &self.txs(sim, token, holder, amount), &watched)
            }
        }
    }

    pub(super) fn noun(&self) -> &'static str {
        if matches!(self, Self::Sale(_)) { "sale" } else { "transfer" }
    }
}

impl Stage {
    /// Sets the scene in `sim`, where the personas already hold the token.
    pub(super) fn set(sim: &Sim<'_>, token: &Token, buyer: Trader, holding: Holding<'_>) -> Self {
        let pool = holding.map(|(position, _)| &position.market.pool);
        let position =
            holding.filter(|&(_, can_sell)| can_sell).map(|(position, _)| Arc::new(position.clone()));
        let ways = match &position {
            Some(position) => vec![Way::Sale(Box::new(position.market.pool.clone()))],
            None => recipients(sim, token.address, buyer, pool).into_iter().map(Way::Transfer).collect(),
        };
        let blank = Self {
            token: token.clone(),
            buyer,
            pool: pool.cloned(),
            position,
            world: sim.world.clone(),
            supply: U256::ZERO,
            outlets: Vec::new(),
            reads: BTreeSet::new(),
            receipts: Vec::new(),
            values: Values::default(),
            ways,
        };
        // Cooldowns and launch guards are sat out first, so that they are not blamed on a power.
        let after = |wait| {
            let mut sim = sim.clone();
            sim.wait(wait);
            blank.measure(&sim)
        };
        let calm =
            |stage: &Self| stage.outlets.first().is_some_and(|outlet| outlet.buyer.tax_bps < RUINOUS_TAX_BPS);
        let first = after(WAITS[1]);
        if calm(&first) || sim.is_guessing() {
            return first;
        }
        WAITS[2..].iter().map(|&wait| after(wait)).find(calm).unwrap_or(first)
    }

    /// The same scene, measured in `sim`.
    pub(super) fn measure(&self, sim: &Sim<'_>) -> Self {
        let (token, buyer) = (self.token.address, self.buyer);
        let bystander = Trader { wallet: sim.persona(Persona::Bystander), ..buyer };
        let (held, bystander_held) = (buyer.balance(sim, token), bystander.balance(sim, token));
        let (mut outlets, mut receipts) = (Vec::new(), Vec::new());
        for way in &self.ways {
            let (passage, receipt) = way.pass_most(sim, token, buyer, held);
            receipts.push(receipt);
            // The bystander pays someone else, or blocking the recipient would look like stopping everyone.
            let own_way = match way {
                Way::Transfer(to) if *to == sim.persona(Persona::Friend) => {
                    Way::Transfer(sim.persona(Persona::Twin))
                }
                way => way.clone(),
            };
            outlets.extend(passage.map(|buyer| {
                let bystander = own_way
                    .pass_most(sim, token, bystander, bystander_held)
                    .0
                    .map(|own| (own_way, own.amount));
                Outlet { way: way.clone(), buyer, bystander }
            }));
        }
        if let Some(Way::Sale(pool)) = self.ways.first() {
            receipts.extend(
                pool.venue.approvals(token, held).first().map(|approval| sim.preview(buyer.wallet, approval)),
            );
        }
        receipts.push(
            sim.preview(buyer.wallet, &Tx::call(token, &erc20::balanceOfCall { holder: buyer.wallet })),
        );
        let supply = sim.view(buyer.wallet, token, &erc20::totalSupplyCall {}).unwrap_or_default().max(held);
        let reads = set_of(receipts.iter().flat_map(Receipt::slots_read));
        let values = self.values_in(sim, held, supply);
        Self {
            world: sim.world.clone(),
            supply,
            outlets,
            reads,
            receipts,
            values,
            ways: self.ways.clone(),
            token: self.token.clone(),
            buyer,
            pool: self.pool.clone(),
            position: self.position.clone(),
        }
    }

    fn values_in(&self, sim: &Sim<'_>, held: U256, supply: U256) -> Values {
        let exit = self.pool.as_ref().map_or(sim.persona(Persona::Friend), |pool| pool.address);
        let [stranger, dead_end] = [Persona::Stranger, Persona::DeadEnd].map(|persona| sim.persona(persona));
        let whole = U256::from(10).saturating_pow(U256::from(self.token.decimals));
        let supply = if supply.is_zero() { whole.saturating_mul(U256::from(1_000)) } else { supply };
        let pooled = Trader { wallet: exit, ..self.buyer }.balance(sim, self.token.address);
        // Some functions count in whole tokens.
        let amounts = [
            held,
            supply.saturating_mul(U256::from(10)),
            portion_down(pooled, 9_000),
            held / whole,
            supply / whole,
        ];
        let (wallet, word) = (self.buyer.wallet, self.buyer.wallet.into_word());
        let mut aliases =
            vec![U256::from_be_bytes(word.0) << 96, keccak256(wallet).into(), keccak256(word).into()];
        aliases.extend(sim.balance_slots(self.token.address, wallet).first().map(|&(_, key)| key));
        let with = |number: U256| [&word[..], &number.to_be_bytes::<32>()].concat().into();
        let payloads = match &self.values.payloads[..] {
            [] => vec![
                with(U256::ONE),
                with(held),
                wallet.to_vec().into(),
                wallet.to_string().into_bytes().into(),
            ],
            chosen => chosen.to_vec(),
        };
        Values {
            aliases,
            payloads,
            addresses: vec![self.buyer.wallet, stranger, exit, dead_end, Address::ZERO, self.token.address],
            amounts: amounts.into_iter().filter(|amount| !amount.is_zero()).collect(),
            ..Values::default()
        }
    }
}

/// A new wallet, then the addresses that a transfer compares its recipient with.
fn recipients(sim: &Sim<'_>, token: Address, holder: Trader, pool: Option<&Pool>) -> Vec<Address> {
    let [friend, twin] = [Persona::Friend, Persona::Twin].map(|persona| sim.persona(persona));
    let amount = holder.balance(sim, token) / U256::from(100);
    let send =
        |to| sim.attempt(holder.wallet, &Tx::call(token, &erc20::transferCall { to, amount })).0.detail;
    let (ours, theirs) = (send(friend), send(twin));
    let compared = ours.moved_from(&theirs).filter(|&(seen, ..)| Address::from_word(seen.into()) == friend);
    let mut recipients = vec![friend];
    for account in compared.filter_map(|(_, _, fixed, _)| as_account(fixed)).filter(|_| pool.is_none()) {
        if account != token && !sim.is_persona(account) && !recipients.contains(&account) {
            recipients.push(account);
        }
    }
    recipients.truncate(1 + MAX_SPECIAL_RECIPIENTS);
    recipients
}
