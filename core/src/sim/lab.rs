//! Repeats a simulation until it has all the state that it reads, within budgets.

use std::{
    cell::{Cell, RefCell},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use alloy::primitives::{Address, U256, map::HashSet};
use futures::join;

use super::{
    Persona, Sim, World,
    snapshot::{Account, Snapshot},
};
use crate::chain::{Chain, ChainError, Host, Slot, Tx, Wanted};

/// Instructions for a whole check. An ordinary sale takes about 20,000.
const MAX_STEPS: u64 = 1_500_000_000;
/// So that one endless function cannot starve the rest.
const MAX_STEPS_PER_RUN: u64 = 150_000_000;
/// Time spent computing. It catches what instructions do not count, such as costly precompiles.
const MAX_TIME: Duration = Duration::from_secs(45);
const MAX_ACCOUNTS: usize = 600;
const MAX_SLOTS: usize = 20_000;
/// For one job, which may follow a chain of pointers one link a round.
const MAX_ROUNDS: usize = 40;
/// What one run may ask for. A loop over a long list would otherwise starve the other jobs.
const MAX_MISSES: usize = 512;
pub(super) const FIRST_SLOTS: u8 = 40;
const MAX_FIRST_SLOT_ACCOUNTS: usize = 12;

/// Why a simulation has no result. It is never evidence against a token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Gap {
    #[error(transparent)]
    Chain(#[from] ChainError),
    #[error("The token's code used up the {0} that a check may take.")]
    Budget(&'static str),
    #[error("It passes through {0}, a B20 contract, which runs inside Base's node and not in an EVM.")]
    B20(Address),
    #[error("It relies on {0} cryptography, which Capo's simulator leaves out.")]
    Precompile(&'static str),
}

pub(crate) struct Lab<'a, H> {
    chain: &'a Chain<'a, H>,
    snapshot: Mutex<Snapshot>,
    steps: AtomicU64,
    busy_micros: AtomicU64,
}

/// What the transactions of one run share.
pub(super) struct Run<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) steps_left: Cell<u64>,
    pub(super) out_of_time: &'a dyn Fn() -> bool,
    /// Hashes of a persona's address. The chain cannot hold anything under them, so they need no fetch.
    pub(super) unused_keys: RefCell<HashSet<U256>>,
    pub(super) gap: RefCell<Option<Gap>>,
    missing: RefCell<Wanted>,
}

impl Run<'_> {
    pub(super) fn account(&self, address: Address) -> Account {
        self.snapshot.accounts.get(&address).cloned().unwrap_or_else(|| {
            let accounts = &mut self.missing.borrow_mut().accounts;
            accounts.extend((accounts.len() < MAX_MISSES / 8).then_some(address));
            Account::default()
        })
    }

    pub(super) fn slot(&self, slot: Slot) -> U256 {
        self.snapshot.slots.get(&slot).copied().unwrap_or_else(|| {
            // The fields of a struct follow its hashed key.
            let unused = self.unused_keys.borrow();
            if !(0..8u8).any(|field| unused.contains(&slot.1.wrapping_sub(U256::from(field)))) {
                let slots = &mut self.missing.borrow_mut().slots;
                slots.extend((slots.len() < MAX_MISSES).then_some(slot));
            }
            U256::ZERO
        })
    }

    pub(super) fn lacks_state(&self) -> bool {
        !self.missing.borrow().is_empty()
    }

    pub(super) fn give_up(&self, gap: Gap) {
        self.gap.borrow_mut().get_or_insert(gap);
    }
}

impl<'a, H: Host> Lab<'a, H> {
    pub(crate) fn new(chain: &'a Chain<'a, H>) -> Self {
        let snapshot = Mutex::new(Snapshot::new(chain.id(), chain.header().clone()));
        Self { chain, snapshot, steps: AtomicU64::new(0), busy_micros: AtomicU64::new(0) }
    }

    fn snapshot(&self) -> MutexGuard<'_, Snapshot> {
        self.snapshot.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn persona(&self, persona: Persona) -> Address {
        self.snapshot().personas[persona as usize]
    }

    /// Runs `job` from `world` until it misses nothing, and gives that run's result.
    pub(crate) async fn settle<T>(&self, world: &World, job: impl Fn(Sim<'_>) -> T) -> Result<T, Gap> {
        self.settle_each(world, &[()], |sim, ()| job(sim)).await.remove(0)
    }

    /// Settles a job for each input. They share round trips, and one that has finished does not run again.
    pub(crate) async fn settle_each<I, T>(
        &self,
        world: &World,
        inputs: &[I],
        job: impl Fn(Sim<'_>, &I) -> T,
    ) -> Vec<Result<T, Gap>> {
        let mut results: Vec<Option<T>> = inputs.iter().map(|_| None).collect();
        let mut store = |sim: Sim<'_>, index: usize| results[index] = Some(job(sim, &inputs[index]));
        let outcomes = self.settle_indexes(world, inputs.len(), &mut store).await;
        let settled = outcomes.into_iter().zip(results);
        settled.map(|(outcome, result)| outcome.and(result.ok_or(Gap::Budget("round trips")))).collect()
    }

    /// Not generic, so that the browser downloads one copy of it.
    async fn settle_indexes(
        &self,
        world: &World,
        count: usize,
        job: &mut dyn FnMut(Sim<'_>, usize),
    ) -> Vec<Result<(), Gap>> {
        let mut outcomes: Vec<Option<Result<(), Gap>>> = vec![None; count];
        let mut unfinished = Gap::Budget("round trips");
        for _ in 0..MAX_ROUNDS {
            let mut wanted = Wanted::default();
            for (index, outcome) in outcomes.iter_mut().enumerate().filter(|(_, outcome)| outcome.is_none()) {
                match self.run(world, &mut |sim| job(sim, index)) {
                    Ok(finished) => *outcome = Some(finished),
                    Err(missing) => wanted.merge(missing),
                }
            }
            if wanted.is_empty() {
                break;
            }
            if let Err(gap) = self.fetch(wanted).await {
                unfinished = gap;
                break;
            }
        }
        outcomes.into_iter().map(|outcome| outcome.unwrap_or_else(|| Err(unfinished.clone()))).collect()
    }

    fn run(&self, world: &World, job: &mut dyn FnMut(Sim<'_>)) -> Result<Result<(), Gap>, Wanted> {
        let start = self.chain.now();
        let deadline = start + MAX_TIME.saturating_sub(Duration::from_micros(self.busy_micros.load(Relaxed)));
        let steps = MAX_STEPS.saturating_sub(self.steps.load(Relaxed)).min(MAX_STEPS_PER_RUN);
        let run = Run {
            snapshot: &self.snapshot(),
            steps_left: Cell::new(steps),
            out_of_time: &|| self.chain.now() >= deadline,
            unused_keys: RefCell::default(),
            gap: RefCell::default(),
            missing: RefCell::default(),
        };
        job(Sim::new(&run, world.clone()));
        self.steps.fetch_add(steps - run.steps_left.get(), Relaxed);
        self.busy_micros.fetch_add(self.chain.now().saturating_sub(start).as_micros() as u64, Relaxed);
        match (run.gap.take(), run.missing.take()) {
            (Some(gap @ Gap::Budget(_)), _) => Ok(Err(gap)),
            (_, missing) if !missing.is_empty() => Err(missing),
            (gap, _) => Ok(gap.map_or(Ok(()), Err)),
        }
    }

    async fn fetch(&self, wanted: Wanted) -> Result<(), Gap> {
        if !self.has_room_for(&wanted) {
            return Err(Gap::Budget("state"));
        }
        if !self.expect(wanted.clone()).await {
            let fetched = self.chain.state_singly(&wanted).await?;
            self.snapshot().add(fetched);
        }
        Ok(())
    }

    fn has_room_for(&self, wanted: &Wanted) -> bool {
        let snapshot = self.snapshot();
        snapshot.accounts.len() + wanted.accounts.len() <= MAX_ACCOUNTS
            && snapshot.slots.len() + wanted.slots.len() <= MAX_SLOTS
    }

    /// Fetches state that will probably be read, if that can be done in bulk. Tells whether it could.
    pub(crate) async fn expect(&self, likely: Wanted) -> bool {
        let mut likely = self.unfetched(likely);
        // A contract's plain variables sit in its first slots.
        let first_slots = |&account| (0..FIRST_SLOTS).map(move |key| (account, U256::from(key)));
        let contracts = likely.accounts.iter().filter(|account| !is_precompile(account));
        likely.slots.extend(contracts.take(MAX_FIRST_SLOT_ACCOUNTS).flat_map(first_slots));
        let likely = self.unfetched(likely);
        if !self.has_room_for(&likely) {
            return false;
        }
        self.chain.state_in_bulk(&likely).await.map(|fetched| self.snapshot().add(fetched)).is_some()
    }

    /// Fetches what `txs` would touch, if the endpoint can list it, and `likely` meanwhile.
    pub(crate) async fn rehearse(&self, txs: &[Tx], likely: Wanted) {
        let (touched, _) = join!(self.chain.touched_by(txs), self.expect(likely));
        // A failure here will recur, and be reported, when the state is really needed.
        let _ = self.fetch(self.unfetched(touched)).await;
    }

    fn unfetched(&self, mut wanted: Wanted) -> Wanted {
        let snapshot = self.snapshot();
        wanted.accounts.retain(|account| !snapshot.accounts.contains_key(account));
        wanted.slots.retain(|slot| !snapshot.slots.contains_key(slot));
        wanted
    }
}

/// Nodes refuse to override the code of these.
fn is_precompile(address: &Address) -> bool {
    address[..18] == [0; 18] || runs_in_node(*address)
}

/// B20 tokens, their factory and their policy registry.
pub(crate) fn runs_in_node(address: Address) -> bool {
    matches!(address[..2], [0xb2, _] | [0x84, 0x53]) && address[2..10] == [0; 8]
}
