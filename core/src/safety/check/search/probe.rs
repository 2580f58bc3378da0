//! Calls one function with many arguments, learning better ones from what the code compares them with.

use std::collections::BTreeSet;

use alloy::primitives::{Address, U256};

use super::{
    super::{FindingKind, Severity},
    Goal, Harm,
    cast::Cast,
    function::{Choices, Function, rows},
    gate::Gate,
    hints::{Hints, asks_for_secret},
};
use crate::{
    chain::{Slot, Tx},
    lean::add_new,
    sim::{Detail, Persona, Receipt, Sim},
};

/// Rows for a first look at a function, and for a second look after another call.
pub(super) const THOROUGH: usize = 112;
pub(super) const QUICK: usize = 40;
/// A function that treats this many rows alike is refusing the caller, not the arguments.
const HOPELESS_AFTER: usize = 8;
const ECRECOVER: Address = Address::with_last_byte(1);
const PASSES: usize = 3;
/// Settings whose effect on the goal is traced, for each function.
const MAX_OBSERVATIONS: usize = 3;
const MAX_MOVES: usize = 8;
const MAX_CALLERS: usize = 8;
/// How often a call that does a little harm is repeated.
const REPEATS: usize = 50;
/// Longer than locks and notice periods that still threaten today's buyer.
pub(super) const LONG_WAIT: u64 = 370 * 86_400;

/// A harmless call that changed storage.
#[derive(Clone, Debug)]
pub(in super::super) struct Move {
    pub(in super::super) caller: Address,
    pub(in super::super) tx: Tx,
    pub(in super::super) writes: Vec<(Slot, U256)>,
    /// A privileged caller wrote an entry keyed by itself and another account.
    pub(super) is_about_caller: bool,
    /// Seconds that must pass first.
    pub(in super::super) waits: u64,
}

#[derive(Debug, Default)]
pub(super) struct Outcome {
    /// The worst of each kind, for each caller.
    pub(super) harms: Vec<Harm>,
    pub(super) moves: Vec<Move>,
    pub(super) reads: BTreeSet<Slot>,
    pub(super) reads_clock: bool,
    /// Some call changed storage.
    pub(super) worked: bool,
    asks_for_secret: bool,
    /// Accounts that a stranger was compared with.
    awaited: Vec<Address>,
    pub(super) calls: usize,
}

/// One function, after everyone who might be let in has tried it.
#[derive(Debug)]
pub(super) struct Tried {
    pub(super) gate: Gate,
    pub(super) callers: Vec<Address>,
    pub(super) outcome: Outcome,
    pub(super) unclaimed: Vec<Harm>,
    pub(super) sealed: bool,
}

impl Move {
    /// The world after this call, if it works in `sim` too.
    pub(in super::super) fn play<'a>(&self, sim: &Sim<'a>) -> Option<(Receipt, Sim<'a>)> {
        let mut sim = sim.clone();
        sim.wait(self.waits);
        let (receipt, after) = call(&sim, self.caller, &self.tx);
        Some((receipt, after?))
    }

    pub(in super::super) fn touches(&self, slots: &BTreeSet<Slot>) -> bool {
        self.writes.iter().any(|(slot, _)| slots.contains(slot))
    }
}

impl Tried {
    pub(super) fn by_all(sim: &Sim<'_>, goal: &dyn Goal, gate: &Gate, cast: &Cast) -> Self {
        let (function, stranger) = (&gate.function, sim.persona(Persona::Stranger));
        let mut callers = [vec![stranger], gate.callers(sim, &cast.members)].concat();
        let (mut outcome, mut turn) = (Outcome::default(), 0);
        while let Some(&caller) = callers.get(turn) {
            turn += 1;
            // Whoever administers roles can grant one to an accomplice, given the role's label.
            let mut grants = function.choices(goal.values(), None);
            if let [
                Choices { bits: Some(256), values: label, .. },
                Choices { is_address: true, values: member, .. },
            ]
            | [
                Choices { is_address: true, values: member, .. },
                Choices { bits: Some(256), values: label, .. },
            ] = &mut grants[..]
                && !cast.labels.is_empty()
            {
                (*label, *member) = (cast.labels.clone(), vec![stranger.into_word().into()]);
                outcome.merge(probe_with(sim, goal, function, caller, grants, QUICK));
            }
            outcome.merge(probe_now_or_later(sim, goal, function, caller, THOROUGH));
            if gate.is_payable {
                outcome.merge(probe(
                    sim,
                    goal,
                    &Function { is_paid: true, ..function.clone() },
                    caller,
                    QUICK,
                ));
            }
            outcome.summon(sim, gate, cast, &mut callers);
        }
        callers.remove(0);
        let mut unclaimed = Vec::new();
        if !outcome.worked && !gate.roles.is_empty() {
            let mut supposed = sim.clone();
            gate.roles.iter().for_each(|&role| supposed.store(role, U256::ONE));
            unclaimed = probe(&supposed, goal, function, stranger, QUICK).harms;
        }
        let sealed = (gate.hashes_caller && callers.is_empty() || outcome.asks_for_secret) && !outcome.worked;
        Self { gate: gate.clone(), callers, outcome, unclaimed, sealed }
    }
}

impl Outcome {
    pub(super) fn merge(&mut self, other: Self) {
        self.harms.extend(other.harms);
        self.moves.extend(other.moves);
        self.reads.extend(other.reads);
        self.reads_clock |= other.reads_clock;
        self.worked |= other.worked;
        self.asks_for_secret |= other.asks_for_secret;
        self.awaited.extend(other.awaited);
        self.calls += other.calls;
    }

    /// Adds the accounts that the function asks for only once its arguments, or the state, are right.
    pub(super) fn summon(&self, sim: &Sim<'_>, gate: &Gate, cast: &Cast, callers: &mut Vec<Address>) {
        for account in &self.awaited {
            let is_new = !gate.named.contains(account) && !callers.contains(account);
            if is_new && cast.admits(sim, *account) && callers.len() < MAX_CALLERS {
                callers.push(*account);
            }
        }
    }

    fn is_grave(&self) -> bool {
        self.harms.iter().any(|harm| harm.severity >= Severity::Controlled)
    }

    fn keep_worst(&mut self, harm: Harm) {
        match self.harms.iter_mut().find(|kept| kept.kind == harm.kind) {
            Some(kept) if (harm.severity, harm.size) > (kept.severity, kept.size) => *kept = harm,
            Some(_) => {}
            None => self.harms.push(harm),
        }
    }

    /// Keeps a few values for each set of slots: the first ones tried, which are the extremes.
    fn keep_move(&mut self, candidate: Move) {
        let slots = |of: &Move| of.writes.iter().map(|&(slot, _)| slot).collect::<Vec<_>>();
        let alike = self.moves.iter().filter(|kept| slots(kept) == slots(&candidate)).count();
        if alike < 3 && self.moves.len() < MAX_MOVES {
            self.moves.push(candidate);
        }
    }
}

/// As [`probe`], and again much later if the function looked at the clock and refused.
pub(super) fn probe_now_or_later(
    sim: &Sim<'_>,
    goal: &dyn Goal,
    function: &Function,
    caller: Address,
    limit: usize,
) -> Outcome {
    let mut outcome = probe(sim, goal, function, caller, limit);
    if outcome.worked || !outcome.reads_clock {
        return outcome;
    }
    let after = |seconds: u64, limit: usize| {
        let mut later = sim.clone();
        later.wait(seconds);
        let mut outcome = probe(&later, &*goal.restage(&later), function, caller, limit);
        outcome.moves.iter_mut().for_each(|found| found.waits = seconds);
        outcome
    };
    let latest = after(LONG_WAIT, limit.min(QUICK));
    // A notice period may also expire, so the shorter waits are tried even if the longest failed.
    let waits =
        [3_600, 86_400, 2 * 86_400, 7 * 86_400, 30 * 86_400, 90 * 86_400, 180 * 86_400].map(|wait| wait + 60);
    let worth_trying = latest.worked || !sim.is_persona(caller);
    let sooner = waits
        .into_iter()
        .filter(|_| worth_trying)
        .map(|wait| after(wait, limit.min(QUICK)))
        .find(|sooner| sooner.worked);
    outcome.merge(sooner.unwrap_or(latest));
    outcome
}

fn probe(sim: &Sim<'_>, goal: &dyn Goal, function: &Function, caller: Address, limit: usize) -> Outcome {
    probe_with(sim, goal, function, caller, function.choices(goal.values(), Some(caller)), limit)
}

fn probe_with(
    sim: &Sim<'_>,
    goal: &dyn Goal,
    function: &Function,
    caller: Address,
    mut choices: Vec<Choices>,
    limit: usize,
) -> Outcome {
    let mut outcome = Outcome::default();
    let mut observed: Vec<Detail> = Vec::new();
    let (mut tried, mut effects) = (Vec::new(), Vec::new());
    let mut paths: Vec<Detail> = Vec::new();
    // The call that is likeliest to add up to something, by the size of its harm.
    let mut slight: Option<(u64, Tx)> = None;
    for _ in 0..PASSES {
        let mut hints = Hints::new(choices.len());
        for row in rows(&choices, limit).into_iter().filter(|row| add_new(&mut tried, row)) {
            let tx = function.tx(&row, goal.values());
            let (receipt, after) = call(sim, caller, &tx);
            outcome.calls += 1;
            outcome.reads.extend(receipt.slots_read());
            outcome.reads_clock |= receipt.detail.reads_clock;
            outcome.worked |= after.is_some();
            // No argument can stand in for a signature, now or later.
            if !outcome.worked && receipt.frames.iter().any(|frame| frame.code == ECRECOVER) {
                return Outcome { calls: outcome.calls, ..Outcome::default() };
            }
            // Judging costs far more than calling, and would be wasted on a run that lacks state.
            if let Some(after) =
                after.filter(|_| add_new(&mut effects, &receipt.writes) && !sim.is_guessing())
            {
                let judgement = goal.judge(sim, &after, &receipt);
                let is_setting = !judgement.moved_tokens
                    && !sim.is_persona(caller)
                    && receipt.writes.iter().any(|(slot, _)| goal.reads().contains(slot));
                let size = judgement.harms.first().map_or(0, |harm| harm.size);
                if (size > 0 || is_setting || judgement.nibbled)
                    && slight.as_ref().is_none_or(|(most, _)| size >= *most)
                {
                    slight = Some((size, tx.clone()));
                }
                if judgement.harms.is_empty() && !judgement.moved_tokens {
                    let keys = &receipt.detail.keys;
                    if let Some(&victim) = goal.values().addresses.first() {
                        hints.unmask(&choices, &row, victim, keys);
                    }
                    let is_about_caller = !sim.is_persona(caller) && keys.len() > 1 && keys.contains(&caller);
                    let harmless = Move { caller, tx, writes: receipt.writes, is_about_caller, waits: 0 };
                    if observed.len() < MAX_OBSERVATIONS && !row.is_empty() && harmless.touches(goal.reads())
                    {
                        let detail = goal.observe(&after);
                        observed
                            .iter()
                            .for_each(|earlier| hints.learn(&choices, &row, &detail, earlier, true));
                        observed.push(detail);
                    }
                    outcome.keep_move(harmless);
                }
                judgement.harms.into_iter().for_each(|harm| outcome.keep_worst(harm));
            }
            match paths.iter().find(|known| known.path == receipt.detail.path) {
                Some(alike) => {
                    hints.learn(&choices, &row, &receipt.detail, alike, false);
                    outcome.asks_for_secret |= asks_for_secret(&row, &receipt.detail, alike);
                }
                None => {
                    outcome.awaited.extend(compared_with(&receipt.detail, sim.persona(Persona::Stranger)));
                    paths.push(receipt.detail);
                }
            }
            if outcome.calls == HOPELESS_AFTER && !outcome.worked && paths.len() == 1 && hints.is_empty() {
                return outcome;
            }
        }
        if hints.is_empty() {
            break;
        }
        hints.apply(&mut choices);
    }
    if let Some((_, tx)) = slight.filter(|_| limit == THOROUGH && !outcome.is_grave()) {
        repeated(sim, goal, caller, &tx).into_iter().for_each(|harm| outcome.keep_worst(harm));
    }
    // A function that can freeze a holder also limits one, on the way there.
    if outcome.harms.iter().any(|harm| harm.kind == FindingKind::Freeze) {
        outcome.harms.retain(|harm| harm.kind != FindingKind::Limit);
    }
    outcome
}

/// A cap on one call is no cap if the call can be made again.
fn repeated(sim: &Sim<'_>, goal: &dyn Goal, caller: Address, tx: &Tx) -> Vec<Harm> {
    let again = |sim: &Sim<'_>| {
        let (receipt, after) = call(sim, caller, tx);
        Some((receipt, after?.world))
    };
    let calls = std::iter::successors(again(sim), |(_, world)| again(&sim.at(world)));
    let Some((receipt, world)) = calls.take(REPEATS).skip(1).last() else { return Vec::new() };
    let mut harms = goal.judge(sim, &sim.at(&world), &receipt).harms;
    harms.retain(|harm| harm.severity >= Severity::Controlled);
    harms
}

/// [`Sim::attempt`], by a caller who has found the ETH that it needs.
pub(super) fn call<'a>(sim: &Sim<'a>, caller: Address, tx: &Tx) -> (Receipt, Option<Sim<'a>>) {
    if tx.value <= sim.ether(caller) {
        return sim.attempt(caller, tx);
    }
    let mut sim = sim.clone();
    sim.fund(caller, tx.value);
    sim.attempt(caller, tx)
}

fn compared_with(detail: &Detail, account: Address) -> impl Iterator<Item = Address> {
    let account = U256::from_be_slice(account.as_slice());
    let equalities =
        detail.comparisons.iter().filter(move |seen| seen.exact && seen.operands.contains(&account));
    let others = equalities
        .flat_map(|seen| seen.operands)
        .filter(move |&word| word != account && word.bit_len() <= 160);
    others.map(|word| Address::from_word(word.into()))
}
