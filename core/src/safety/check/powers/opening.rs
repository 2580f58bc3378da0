//! A token that no holder can move yet must be opened before anyone can be shown to close it.

use super::{
    super::{
        Action, FindingKind, Purpose, Severity,
        search::{Findings, Goal, Harm, Move},
    },
    funding::HOLDERS,
    stage::{Outlet, Stage},
};
use crate::{
    chain::Tx,
    sim::{Persona, Sim},
};

pub(super) struct Opening {
    pub(super) stage: Stage,
    /// The power to keep it closed, if this opened it.
    pub(super) gate: Option<Harm>,
}

/// Scenes that are open, or nearer to it: for the buyer alone, then for everyone.
pub(super) fn find(sim: &Sim<'_>, closed: &Stage, findings: &Findings) -> Vec<Opening> {
    let mut setup = sim.clone();
    setup.world.purpose = Purpose::Setup;
    let stage_in = |mut sim: Sim<'_>| {
        sim.world.purpose = Purpose::Power;
        closed.measure(&sim)
    };
    if closed.buyer.balance(sim, closed.token.address).is_zero() {
        return mint_to_holders(setup, findings)
            .map(|sim| Opening { stage: stage_in(sim), gate: None })
            .into_iter()
            .collect();
    }
    let moves = findings.moves.iter().filter(|candidate| candidate.touches(closed.reads()));
    let scenes: Vec<(&Move, Stage)> =
        moves.filter_map(|key| Some((key, stage_in(key.play(&setup)?.1)))).collect();
    let opened = |for_everyone: bool| {
        let opens = |stage: &Stage| {
            stage.outlets.first().is_some_and(|outlet| outlet.bystander.is_some() == for_everyone)
        };
        let (key, stage) = scenes.iter().find(|(_, stage)| opens(stage))?;
        Some(Opening { stage: stage.clone(), gate: gate(sim, key, stage) })
    };
    let openings: Vec<Opening> = [false, true].into_iter().filter_map(opened).collect();
    if !openings.is_empty() {
        return openings;
    }
    let progress = |stage: &Stage| stage.receipts.first().map(|refusal| refusal.reads.len());
    let furthest = scenes
        .into_iter()
        .map(|(_, stage)| stage)
        .filter(|stage| progress(stage) > progress(closed))
        .max_by_key(progress);
    furthest.map(|stage| Opening { stage, gate: None }).into_iter().collect()
}

fn gate(closed: &Sim<'_>, key: &Move, opened: &Stage) -> Option<Harm> {
    let Outlet { way, buyer, .. } = opened.outlets.first()?;
    let noun = way.noun();
    (!closed.is_persona(key.caller)).then_some(Harm {
        kind: FindingKind::Limit,
        severity: Severity::Controlled,
        size: u64::MAX,
        ability: format!("decide whether holders may make a {noun}, which they cannot now"),
        effect: format!("The buyer's {noun} fails before this call, and works after it."),
        proof: way.proof(&key.play(closed)?.1, opened.token.address, opened.buyer, buyer.amount),
    })
}

/// Repeats a mint for each holder, where a balance cannot be written because it is a history of checkpoints.
fn mint_to_holders<'a>(mut sim: Sim<'a>, findings: &Findings) -> Option<Sim<'a>> {
    let mint = findings.harms.iter().find(|harm| harm.kind == FindingKind::Mint)?.proof.witness("")?;
    let Action::Send { from, tx, .. } = &mint.steps.last()?.action else { return None };
    let payees = [Persona::Buyer, Persona::Stranger].map(|persona| sim.persona(persona));
    let at = tx.data.windows(20).position(|bytes| payees.iter().any(|payee| bytes == payee))?;
    for holder in HOLDERS {
        let mut data = tx.data.to_vec();
        data[at..at + 20].copy_from_slice(sim.persona(holder).as_slice());
        sim.send(*from, &Tx::raw(mint.to, data));
    }
    Some(sim)
}
