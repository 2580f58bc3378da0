//! Short sequences, in which a harmless call unlocks a harmful one.
//!
//! Storage says which pairs are worth trying: the first call writes what the second reads, or both write
//! what the goal reads.

use super::{
    Goal,
    cast::Cast,
    distinct,
    probe::{Move, Outcome, QUICK, Tried, probe_now_or_later},
};
use crate::{
    lean::OrderBy,
    sim::{Persona, Sim},
};

const MAX_OPENINGS: usize = 64;
/// Calls before the harmful one, as in: reclaim ownership, propose, execute.
const MAX_DEPTH: usize = 3;
const MAX_BRANCHES: usize = 3;
const MAX_PARTNERS: usize = 24;

/// The harmless calls that may lead somewhere. Those that open a locked function come first.
pub(super) fn openings<'a>(goal: &dyn Goal, tried: &'a [Tried]) -> Vec<&'a Move> {
    let mut ranked = Vec::new();
    for (index, own) in tried.iter().enumerate() {
        for (order, first) in own.outcome.moves.iter().enumerate() {
            let mut readers = (tried.iter().enumerate())
                .filter(|&(other, next)| other != index && first.touches(&next.outcome.reads))
                .map(|(_, next)| next.outcome.worked)
                .peekable();
            let (read, matters) = (readers.peek().is_some(), first.touches(goal.reads()));
            // An entry under the caller's own name may be read only when that caller returns.
            if read || matters || first.is_about_caller {
                ranked.push(((readers.all(|worked| worked), !matters, order), first));
            }
        }
    }
    ranked.order_by(|&(rank, _)| rank);
    ranked.into_iter().take(MAX_OPENINGS).map(|(_, first)| first).collect()
}

pub(super) fn follow(sim: &Sim<'_>, goal: &dyn Goal, cast: &Cast, tried: &[Tried], first: &Move) -> Outcome {
    let mut outcome = Outcome::default();
    explore(sim, goal, cast, tried, &mut vec![first.clone()], &mut outcome);
    outcome
}

/// Plays the last move of `path`, and tries what that may have changed.
fn explore(
    sim: &Sim<'_>,
    goal: &dyn Goal,
    cast: &Cast,
    tried: &[Tried],
    path: &mut Vec<Move>,
    total: &mut Outcome,
) {
    let Some(last) = path.last().cloned() else { return };
    let Some((_, sim)) = last.play(sim) else { return };
    let restaged = (last.touches(goal.reads()) || last.waits > 0).then(|| goal.restage(&sim));
    let goal = restaged.as_deref().unwrap_or(goal);
    let used = |next: &&Tried| {
        let selector = next.gate.function.selector.as_ref().map_or(&[][..], |selector| selector);
        path.iter().any(|step| {
            step.tx.to == Some(next.gate.function.target) && step.tx.data.get(..4) == selector.get(..4)
        })
    };

    let (mut branches, mut second_keys) = (Vec::new(), Vec::new());
    for next in tried.iter().filter(|next| !used(next)) {
        let (locked, stranger) = (!next.outcome.worked, sim.persona(Persona::Stranger));
        // A function that stopped at its first check has not shown all that it reads.
        let mut steps = if locked { &path[..] } else { &path[path.len() - 1..] }.iter();
        let mut callers = Vec::new();
        if steps.any(|step| step.touches(&next.outcome.reads)) {
            callers.extend(&next.callers);
            // Where someone has got in already, handing that to an accomplice shows nothing new.
            if locked || next.callers.is_empty() || next.gate.named.is_empty() && next.gate.roles.is_empty() {
                callers.push(stranger);
            }
            callers.extend(locked.then_some(last.caller));
        }
        callers.extend(next.gate.notices(&sim, last.caller, &last).then_some(last.caller));
        let (mut callers, mut turn) = (distinct(callers), 0);
        while let Some(&caller) = callers.get(turn) {
            turn += 1;
            let outcome = probe_now_or_later(&sim, goal, &next.gate.function, caller, QUICK);
            if locked {
                outcome.summon(&sim, &next.gate, cast, &mut callers);
            }
            total.calls += outcome.calls;
            total.harms.extend(outcome.harms);
            // Still locked, but it may now be waiting for a second key.
            if locked && !outcome.worked && path.len() == 1 && next.callers.contains(&caller) {
                let keys =
                    tried.iter().filter(|other| !used(other)).flat_map(|other| other.outcome.moves.first());
                let unread = &outcome.reads - &next.outcome.reads;
                second_keys.extend(keys.filter(|key| key.touches(&unread)).cloned());
            }
            branches.extend(outcome.moves.into_iter().filter(|_| locked).take(2));
        }
    }

    if restaged.is_some() {
        let partners = tried.iter().filter(|next| !used(next)).flat_map(|next| &next.outcome.moves);
        for partner in partners.filter(|partner| partner.touches(goal.reads())).take(MAX_PARTNERS) {
            if let Some((receipt, after)) = partner.play(&sim).filter(|_| partner.waits == 0) {
                total.calls += 1;
                total.harms.extend(goal.judge(&sim, &after, &receipt).harms);
            }
        }
    }

    if path.len() < MAX_DEPTH && total.harms.is_empty() {
        for branch in branches.into_iter().chain(second_keys).take(MAX_BRANCHES) {
            path.push(branch);
            explore(&sim, goal, cast, tried, path, total);
            path.pop();
        }
    }
}
