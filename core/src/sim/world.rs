//! A possible future of the chain, and the steps that led to it.

use std::sync::Arc;

use alloy::primitives::{Address, U256, map::HashMap};
use revm::state::{AccountInfo, EvmState};

use super::snapshot::Account;
use crate::{
    chain::{Slot, Tx},
    safety::{Action, Purpose, Step},
};

/// Between one transaction and the next.
pub(crate) const PACE_SECONDS: u64 = 2;

/// What has changed since the pinned block. Cloning it forks the future.
#[derive(Clone, Debug)]
pub(crate) struct World {
    pub(super) accounts: HashMap<Address, Account>,
    pub(super) slots: HashMap<Slot, U256>,
    /// Seconds since the pinned block.
    pub(super) elapsed: u64,
    /// What the next steps are for.
    pub(crate) purpose: Purpose,
    /// Forks share the steps that they have in common.
    last_step: Option<Arc<Link>>,
}

#[derive(Debug)]
struct Link {
    step: Step,
    previous: Option<Arc<Link>>,
}

impl Default for World {
    fn default() -> Self {
        let (accounts, slots) = Default::default();
        Self { accounts, slots, elapsed: 0, purpose: Purpose::Setup, last_step: None }
    }
}

impl World {
    /// Only the record of steps that ran elsewhere, without the state that they left.
    pub(crate) fn recalling(steps: Vec<Step>) -> Self {
        let link = |previous, step| Some(Arc::new(Link { step, previous }));
        Self { last_step: steps.into_iter().fold(None, link), ..Self::default() }
    }

    /// Seconds since the pinned block.
    pub(crate) fn elapsed(&self) -> u64 {
        self.elapsed
    }

    /// Oldest first.
    pub(crate) fn steps(&self) -> Vec<Step> {
        let links = std::iter::successors(self.last_step.as_deref(), |link| link.previous.as_deref());
        let mut steps: Vec<Step> = links.map(|link| link.step.clone()).collect();
        steps.reverse();
        steps
    }

    pub(super) fn record(&mut self, action: Action) {
        let step = Step { after_seconds: self.elapsed, purpose: self.purpose, action };
        self.last_step = Some(Arc::new(Link { step, previous: self.last_step.take() }));
    }

    /// Moves to the block of a transaction, which left `state` if it succeeded.
    pub(super) fn advance(&mut self, from: Address, tx: &Tx, gas_limit: u64, state: Option<EvmState>) {
        self.elapsed += PACE_SECONDS;
        self.record(Action::Send { from, tx: tx.clone(), gas_limit, succeeds: state.is_some() });
        for (address, account) in state.into_iter().flatten().filter(|(_, account)| account.is_touched()) {
            let changed = account.changed_storage_slots();
            self.slots.extend(changed.map(|(&key, value)| ((address, key), value.present_value)));
            let AccountInfo { balance, nonce, code_hash, ref code, .. } = account.info;
            let after = Account { balance, nonce, code_hash, code: code.clone().unwrap_or_default() };
            self.accounts
                .insert(address, if account.is_selfdestructed() { Account::default() } else { after });
        }
    }
}
