//! Turns a simulated future into a witness that can be replayed.

use alloy::primitives::{Address, U256};

use super::{Action, Balance, Purpose, Step, Witness, exit::HOUR, trade::Trader};
use crate::{
    chain::Tx,
    sim::{Persona, Sim, World},
    venue::Pool,
};

#[derive(Clone, Debug)]
pub(super) struct Proof {
    world: World,
    balances: Vec<Balance>,
    /// Left out of the witness if no step uses it.
    dead_end: Address,
}

impl Proof {
    /// `sim` as it stands, with the balance of each `(token, holder)`.
    pub(super) fn of(sim: &Sim<'_>, watched: &[(Address, Address)]) -> Self {
        let balance = |&(token, holder): &(Address, Address)| {
            Some(Balance { token, holder, units: sim.balance(token, holder)? })
        };
        let balances = watched.iter().filter_map(balance).collect();
        Self { world: sim.world.clone(), balances, dead_end: sim.persona(Persona::DeadEnd) }
    }

    /// What the node made of `steps`.
    pub(super) fn of_steps(steps: Vec<Step>, balances: Vec<Balance>) -> Self {
        Self { world: World::recalling(steps), balances, dead_end: Address::ZERO }
    }

    /// `sim`, followed by a sale, whether or not that works.
    pub(super) fn of_sale(sim: &Sim<'_>, trader: Trader, pool: &Pool, amount: U256) -> Self {
        let txs = trader.sale_txs(sim, pool, amount);
        Self::of_test(sim, trader.wallet, &txs, &[(pool.token, trader.wallet), (pool.base, trader.wallet)])
    }

    pub(super) fn of_test(
        sim: &Sim<'_>,
        holder: Address,
        txs: &[Tx],
        watched: &[(Address, Address)],
    ) -> Self {
        let mut sim = sim.clone();
        sim.world.purpose = Purpose::Test;
        for tx in txs {
            sim.send(holder, tx);
        }
        Self::of(&sim, watched)
    }

    /// Who used a power, step by step.
    pub(super) fn actors(&self) -> Vec<Address> {
        let powers = self.world.steps().into_iter().filter(|step| step.purpose == Purpose::Power);
        let actor = |step: Step| match step.action {
            Action::Send { from: account, .. } | Action::Delegate { account, .. } => Some(account),
            Action::Fund { .. } | Action::Store { .. } => None,
        };
        powers.filter_map(actor).collect()
    }

    /// The longest that a controller had to wait before a step, to the hour.
    pub(super) fn longest_wait_for_power(&self) -> u64 {
        let steps = self.world.steps();
        let waits = steps.iter().scan(0, |last, step| {
            Some((step.purpose, step.after_seconds - std::mem::replace(last, step.after_seconds)))
        });
        waits
            .filter(|&(purpose, _)| purpose == Purpose::Power)
            .map(|(_, wait)| wait / HOUR * HOUR)
            .max()
            .unwrap_or(0)
    }

    pub(super) fn witness(&self, effect: &str) -> Option<Witness> {
        let mut steps = self.world.steps();
        let uses_dead_end = steps.iter().any(|step| match &step.action {
            Action::Send { tx, .. } => tx.data.windows(20).any(|bytes| bytes == self.dead_end),
            Action::Delegate { .. } => true,
            Action::Fund { .. } | Action::Store { .. } => false,
        });
        let deploys_dead_end = |step: &Step| matches!(&step.action, Action::Send { from, .. } if from.create(0) == self.dead_end);
        steps.retain(|step| uses_dead_end || !deploys_dead_end(step));

        let decisive = steps.iter().rfind(|step| step.purpose == Purpose::Power).or(steps.last())?;
        let (caller, to, calldata) = match &decisive.action {
            Action::Send { from, tx, .. } => (*from, tx.to?, tx.data.clone()),
            Action::Delegate { account, to } => (*account, *to, Default::default()),
            Action::Fund { .. } | Action::Store { .. } => return None,
        };
        Some(Witness { caller, to, calldata, effect: effect.into(), steps, balances: self.balances.clone() })
    }
}
