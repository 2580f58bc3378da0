//! Repeats a simulation until it has all the state that it reads, within budgets.

use std::{
    cell::{Cell, RefCell},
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
const MAX_TIME: Duration = Duration::from_secs(60);
const MAX_ACCOUNTS: usize = 600;
const MAX_SLOTS: usize = 20_000;
/// For one job, which may follow a chain of pointers one link a round.
const MAX_ROUNDS: usize = 40;
/// What one run may ask for. A loop over a long list would otherwise starve the other jobs.
const MAX_MISSES: usize = 512;

/// Why a simulation has no result. It is never evidence against a token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Gap {
    #[error(transparent)]
    Chain(#[from] ChainError),
    #[error("The token's code used up the {0} that a check may take.")]
    Budget(&'static str),
    #[error("It passes through {0}, a B20 contract, which runs inside Base's node and not in an EVM.")]
    B20(Address),
}

pub(crate) struct Lab<'a, H> {
    chain: &'a Chain<'a, H>,
    snapshot: Snapshot,
    steps_left: u64,
    deadline: Duration,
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
        let snapshot = Snapshot::new(chain.id(), chain.header().clone());
        Self { chain, snapshot, steps_left: MAX_STEPS, deadline: chain.now() + MAX_TIME }
    }

    pub(crate) fn persona(&self, persona: Persona) -> Address {
        self.snapshot.personas[persona as usize]
    }

    /// The chain as it stands at the pinned block.
    pub(crate) fn world(&self) -> World {
        World::at(&self.snapshot.header)
    }

    /// Runs `job` from `world` until it misses nothing, and gives that run's result.
    pub(crate) async fn settle<T>(&mut self, world: &World, job: impl Fn(Sim<'_>) -> T) -> Result<T, Gap> {
        self.settle_each(world, &[()], |sim, ()| job(sim)).await.remove(0)
    }

    /// Settles a job for each input. They share round trips, and one that has finished does not run again.
    pub(crate) async fn settle_each<I, T>(
        &mut self,
        world: &World,
        inputs: &[I],
        job: impl Fn(Sim<'_>, &I) -> T,
    ) -> Vec<Result<T, Gap>> {
        let mut results: Vec<Option<Result<T, Gap>>> = inputs.iter().map(|_| None).collect();
        let mut unfinished = Gap::Budget("round trips");
        for _ in 0..MAX_ROUNDS {
            let mut wanted = Wanted::default();
            for (input, result) in inputs.iter().zip(&mut results).filter(|(_, result)| result.is_none()) {
                match self.run(world, |sim| job(sim, input)) {
                    Ok(outcome) => *result = Some(outcome),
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
        results.into_iter().map(|result| result.unwrap_or_else(|| Err(unfinished.clone()))).collect()
    }

    fn run<T>(&mut self, world: &World, job: impl FnOnce(Sim<'_>) -> T) -> Result<Result<T, Gap>, Wanted> {
        let (chain, deadline) = (self.chain, self.deadline);
        let run = Run {
            snapshot: &self.snapshot,
            steps_left: Cell::new(self.steps_left),
            out_of_time: &|| chain.now() > deadline,
            unused_keys: RefCell::default(),
            gap: RefCell::default(),
            missing: RefCell::default(),
        };
        let outcome = job(Sim::new(&run, world.clone()));
        self.steps_left = run.steps_left.get();
        match (run.gap.take(), run.missing.take()) {
            (Some(gap @ Gap::Budget(_)), _) => Ok(Err(gap)),
            (_, missing) if !missing.is_empty() => Err(missing),
            (gap, _) => Ok(gap.map_or(Ok(outcome), Err)),
        }
    }

    async fn fetch(&mut self, wanted: Wanted) -> Result<(), Gap> {
        if !self.has_room_for(&wanted) {
            return Err(Gap::Budget("state"));
        }
        if !self.expect(wanted.clone()).await {
            let fetched = self.chain.state_singly(&wanted).await?;
            self.snapshot.add(fetched);
        }
        Ok(())
    }

    fn has_room_for(&self, wanted: &Wanted) -> bool {
        self.snapshot.accounts.len() + wanted.accounts.len() <= MAX_ACCOUNTS
            && self.snapshot.slots.len() + wanted.slots.len() <= MAX_SLOTS
    }

    /// Fetches state that will probably be read, if that can be done in bulk. Tells whether it could.
    pub(crate) async fn expect(&mut self, likely: Wanted) -> bool {
        let mut likely = self.unfetched(likely);
        // A contract's plain variables sit in its first slots.
        let first_slots = |&account| (0..32u8).map(move |key| (account, U256::from(key)));
        let contracts = likely.accounts.iter().filter(|account| !is_precompile(account));
        likely.slots.extend(contracts.flat_map(first_slots));
        let likely = self.unfetched(likely);
        if !self.has_room_for(&likely) {
            return false;
        }
        self.chain.state_in_bulk(&likely).await.map(|fetched| self.snapshot.add(fetched)).is_some()
    }

    /// Fetches what `txs` would touch, if the endpoint can list it, and `likely` meanwhile.
    pub(crate) async fn rehearse(&mut self, txs: &[Tx], likely: Wanted) {
        let chain = self.chain;
        let (touched, in_bulk) = join!(chain.touched_by(txs), self.expect(likely));
        if in_bulk {
            self.expect(touched).await;
        } else {
            // A failure here will recur, and be reported, when the state is really needed.
            let _ = self.fetch(self.unfetched(touched)).await;
        }
    }

    fn unfetched(&self, mut wanted: Wanted) -> Wanted {
        wanted.accounts.retain(|account| !self.snapshot.accounts.contains_key(account));
        wanted.slots.retain(|slot| !self.snapshot.slots.contains_key(slot));
        wanted
    }
}

/// Nodes refuse to override the code of these.
fn is_precompile(address: &Address) -> bool {
    address[..18] == [0; 18] || runs_in_node(*address)
}

/// B20 tokens, their factory and their policy registry.
pub(super) fn runs_in_node(address: Address) -> bool {
    matches!(address[..2], [0xb2, _] | [0x84, 0x53]) && address[2..10] == [0; 8]
}
