//! Looks for calls that do harm, knowing nothing but bytecode.
//!
//! 1. [`function`] recovers each contract's functions and makes up arguments.
//! 2. [`gate`] calls each as two strangers, and sees from what differs whom the code is waiting for.
//! 3. [`probe`] calls it as each of those, and a [`Goal`] judges what changed.
//! 4. [`sequence`] follows up the harmless calls that unlock others.
//!
//! No step reads a function's name.

mod cast;
mod function;
mod gate;
mod hints;
mod probe;
mod sequence;

use std::collections::BTreeSet;

use alloy::primitives::Address;

pub(super) use cast::{accounts_in_code, as_account, is_dead};
pub(super) use function::Values;
pub(super) use probe::Move;

use super::{FindingKind, Severity, proof::Proof};
use crate::{
    chain::{Host, Slot},
    sim::{Detail, Gap, Lab, Receipt, Sim, World},
};
use cast::Cast;
use function::{Function, MEANINGLESS};
use gate::Gate;
use probe::Tried;

/// Diamonds and their facets stay well under this.
const MAX_FUNCTIONS: usize = 400;
const MAX_PRIVATE_FUNCTIONS: usize = 8;

/// What a search is trying to bring about.
pub(super) trait Goal {
    /// Where the search starts.
    fn world(&self) -> &World;

    fn values(&self) -> &Values;

    /// The storage that the goal's measurements depend on.
    fn reads(&self) -> &BTreeSet<Slot>;

    /// The comparisons that the goal's measurement makes in `sim`, which may show what a setting is tested for.
    fn observe(&self, _: &Sim<'_>) -> Detail {
        Detail::default()
    }

    /// What a call did, given the worlds on either side of it.
    fn judge(&self, before: &Sim<'_>, after: &Sim<'_>, call: &Receipt) -> Judgement;

    /// The same goal, measured afresh in `sim`.
    fn restage(&self, sim: &Sim<'_>) -> Box<dyn Goal>;
}

#[derive(Debug, Default)]
pub(super) struct Judgement {
    pub(super) harms: Vec<Harm>,
    /// The call was a payment, which unlocks nothing.
    pub(super) moved_tokens: bool,
    /// It took too little to count as harm.
    pub(super) nibbled: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Harm {
    pub(super) kind: FindingKind,
    pub(super) severity: Severity,
    /// Orders harms of one kind.
    pub(super) size: u64,
    /// To follow "One wallet can".
    pub(super) ability: String,
    /// What was seen, in a sentence.
    pub(super) effect: String,
    pub(super) proof: Proof,
}

/// A contract to call, and the contracts whose code it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Target {
    pub(super) address: Address,
    pub(super) delegates: Vec<Address>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Brief {
    pub(super) targets: Vec<Target>,
    /// Accounts that logs suggest may hold a role.
    pub(super) suspects: Vec<Address>,
    /// Contracts that act only as their code dictates, such as routers and pools. They are never callers.
    pub(super) machinery: Vec<Address>,
}

#[derive(Debug, Default)]
pub(super) struct Findings {
    pub(super) harms: Vec<Harm>,
    /// Harmless calls that changed something.
    pub(super) moves: Vec<Move>,
    /// What the holder of a role could do, where no holder was found.
    pub(super) unclaimed: Vec<Harm>,
    /// Functions that wait for a caller or a password known only by a hash.
    pub(super) sealed: Vec<[u8; 4]>,
    /// Some function treats some account differently from a stranger.
    pub(super) has_keepers: bool,
    pub(super) functions: usize,
    pub(super) calls: usize,
    /// Why some functions were not fully tried.
    pub(super) gap: Option<Gap>,
}

pub(super) async fn search<H: Host>(
    lab: &Lab<'_, H>,
    goal: &dyn Goal,
    brief: &Brief,
) -> Result<Findings, Gap> {
    let world = goal.world();
    let mut findings = Findings::default();
    let codes = lab.settle(world, |sim| function::codes(&sim, brief)).await?;
    let mut functions = function::recover(&codes);
    if functions.len() > MAX_FUNCTIONS {
        findings.gap = Some(Gap::Budget("functions"));
        functions.truncate(MAX_FUNCTIONS);
    }
    findings.functions = functions
        .iter()
        .filter(|function| function.selector.is_some_and(|selector| selector != MEANINGLESS))
        .count();

    let gates =
        lab.settle_each(world, &functions, |sim, function| Gate::survey(&sim, function, goal.values())).await;
    let mut gates: Vec<Gate> = findings.finished(gates);
    let second_look = |sim: Sim<'_>| {
        let is_new = |new: &Function| functions.iter().all(|old| !old.is(new));
        let private = gates
            .iter()
            .flat_map(|gate| gate.private_functions(&sim))
            .filter(is_new)
            .take(MAX_PRIVATE_FUNCTIONS);
        let private: Vec<Gate> =
            private.map(|function| Gate::survey(&sim, &function, goal.values())).collect();
        (private, Cast::gather(&sim, brief, &codes, &gates))
    };
    let (private, cast) = lab.settle(world, second_look).await?;
    gates.extend(private);
    findings.has_keepers = gates.iter().any(|gate| {
        gate.hashes_caller
            || !gate.roles.is_empty()
            || gate.named.iter().any(|named| cast.members.contains(named))
    });

    let active: Vec<&Gate> = gates.iter().filter(|gate| !gate.is_view).collect();
    let tried = lab.settle_each(world, &active, |sim, gate| Tried::by_all(&sim, goal, gate, &cast)).await;
    let tried: Vec<Tried> = findings.finished(tried);

    let openings = sequence::openings(goal, &tried);
    let sequels = lab
        .settle_each(world, &openings, |sim, first| sequence::follow(&sim, goal, &cast, &tried, first))
        .await;
    for sequel in findings.finished(sequels) {
        findings.calls += sequel.calls;
        findings.harms.extend(sequel.harms);
    }
    for Tried { gate, outcome, unclaimed, sealed, .. } in tried {
        findings.calls += outcome.calls;
        findings.harms.extend(outcome.harms);
        findings.moves.extend(outcome.moves);
        findings.unclaimed.extend(unclaimed);
        findings.sealed.extend(gate.function.selector.filter(|_| sealed));
    }
    Ok(findings)
}

/// Keeps the first of each.
pub(super) fn distinct(mut accounts: Vec<Address>) -> Vec<Address> {
    let mut seen = BTreeSet::new();
    accounts.retain(|&account| seen.insert(account));
    accounts
}

impl Findings {
    fn finished<T>(&mut self, results: Vec<Result<T, Gap>>) -> Vec<T> {
        results
            .into_iter()
            .filter_map(|result| result.map_err(|gap| self.gap.get_or_insert(gap).clone()).ok())
            .collect()
    }
}
