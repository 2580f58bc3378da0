//! Chooses the clearest proof of each power, and puts it into words.

use std::cmp::Reverse;

use alloy::primitives::{Address, Bytes};

use super::{
    super::{
        Controller, ControllerKind, FindingKind, Severity, Status,
        exit::HOUR,
        search::{Harm, is_dead},
        section::{Section, Topic},
    },
    Inquiry,
};
use crate::{
    lean::OrderBy,
    text::{count, duration, grouped, list, short_address},
    token::Token,
};

const CONTROLLERS_PER_KIND: usize = 3;

/// A harm, and who can do it.
#[derive(Clone, Debug)]
pub(in super::super) struct Power {
    pub(in super::super) harm: Harm,
    /// The account that the token sees.
    pub(in super::super) actor: Address,
    pub(in super::super) controller: Controller,
    /// The controller is a contract whose owner has renounced it.
    pub(in super::super) abandoned: bool,
}

/// For each kind of harm and each account that starts it, the worst and then the shortest. Where anyone can
/// do as much, no other account is worth naming.
pub(in super::super) fn strongest(harms: Vec<Harm>, stranger: Address) -> Vec<(Address, Harm)> {
    let mut ranked: Vec<(Address, usize, Harm)> = (harms.into_iter())
        .map(|harm| {
            let actors = harm.proof.actors();
            (actors.iter().copied().find(|&actor| actor != stranger).unwrap_or(stranger), actors.len(), harm)
        })
        .collect();
    ranked.order_by(|(actor, calls, harm)| {
        let fee = if harm.kind == FindingKind::FeeChange { harm.size } else { 0 };
        (harm.kind, Reverse(harm.severity), Reverse(fee), *calls, *actor != stranger, Reverse(harm.size))
    });
    let mut kept: Vec<(Address, usize, Harm)> = Vec::new();
    for (actor, calls, harm) in ranked {
        let rivals: Vec<_> = kept.iter().filter(|(.., other)| other.kind == harm.kind).collect();
        // A longer way to the same end is mostly one controller appointing another.
        let redundant =
            rivals.iter().any(|(other, fewer, _)| *other == actor || *other == stranger || *fewer < calls);
        if !redundant && rivals.len() < CONTROLLERS_PER_KIND {
            kept.push((actor, calls, harm));
        }
    }
    // Whoever can replace the code can do all the rest, so a lesser holder of a power is the one to name.
    let upgraders: Vec<Address> = kept
        .iter()
        .filter(|(.., harm)| harm.kind == FindingKind::Upgrade)
        .map(|&(actor, ..)| actor)
        .collect();
    let lesser: Vec<FindingKind> =
        kept.iter().filter(|(actor, ..)| !upgraders.contains(actor)).map(|(.., harm)| harm.kind).collect();
    kept.retain(|(actor, _, harm)| !(upgraders.contains(actor) && lesser.contains(&harm.kind)));
    kept.into_iter().map(|(actor, _, harm)| (actor, harm)).collect()
}

impl Power {
    /// The contract that acted, if someone else must make it do so.
    pub(super) fn relay(&self) -> Option<Address> {
        let through_contract =
            self.controller.kind == ControllerKind::Contract || self.controller.address != self.actor;
        through_contract.then_some(self.actor)
    }

    pub(in super::super) fn add_to(&self, section: Section, severity: Severity) -> Section {
        let Harm { kind, ability, effect, proof, .. } = &self.harm;
        let wait = proof.longest_wait_for_power();
        let when = if wait >= HOUR { format!(", within {}", duration(wait)) } else { String::new() };
        section
            .finding(*kind, severity, &format!("{} can {ability}{when}.", self.controller.name()))
            .proved(proof.witness(effect), Some(self.controller.clone()))
    }

    fn is_held_by(&self, account: Address) -> bool {
        self.actor == account || self.controller.address == account || self.controller.via.contains(&account)
    }
}

impl Inquiry {
    pub(super) fn section(&self, token: &Token) -> Section {
        let findings = &self.findings;
        let (status, summary) = match (&self.powers[..], &findings.gap) {
            (_, Some(gap)) => (Status::Unknown, format!("Not every function could be tried. {gap}")),
            (_, None) if !self.had_outlet => (
                Status::Unknown,
                "No holder could move it at all, so stopping one could not be tried.".into(),
            ),
            ([], None) => (Status::Pass, "No call was found that stops a holder or takes from one.".into()),
            (powers, None) => {
                (Status::Warn, format!("{} proved by making the calls.", count(powers.len() as u64, "power")))
            }
        };
        let mut section = Section::new(Topic::Powers, status, &summary)
            .fact("Functions found", findings.functions)
            .fact("Calls tried", grouped(&findings.calls.to_string()));
        section = match self.owner {
            Some(owner) if is_dead(owner) => section.fact("owner() says", "renounced"),
            Some(owner) => section.account("owner() says", owner),
            None => section,
        };
        for power in &self.powers {
            section = power.add_to(section, power.harm.severity);
        }
        self.doubts(self.hidden_owner(section, token))
    }

    fn hidden_owner(&self, section: Section, token: &Token) -> Section {
        let Some(owner) = self.owner else { return section };
        let mut hidden = self.powers.iter().filter(|power| {
            !power.is_held_by(owner)
                && !matches!(power.controller.kind, ControllerKind::Anyone | ControllerKind::Bridge)
        });
        let Some(power) =
            hidden.clone().find(|power| power.harm.severity >= Severity::Controlled).or(hidden.next())
        else {
            return section;
        };
        let holder = short_address(power.controller.address);
        let (severity, summary) = match () {
            () if token.known => {
                (Severity::Note, "Its powers are split among accounts other than its named owner.".into())
            }
            () if is_dead(owner) => (
                power.harm.severity,
                format!("Its renounced ownership is hollow: {holder} still has powers."),
            ),
            () => (
                power.harm.severity,
                format!("Account {holder} has powers, though it is not the named owner."),
            ),
        };
        section
            .finding(FindingKind::HiddenOwner, severity, &summary)
            .proved(power.harm.proof.witness(&power.harm.effect), Some(power.controller.clone()))
    }

    /// What looks dangerous and was not proved so.
    fn doubts(&self, mut section: Section) -> Section {
        let proved = |kind| self.powers.iter().any(|power| power.harm.kind == kind);
        let mut abilities: Vec<&str> = Vec::new();
        for harm in self.findings.unclaimed.iter().filter(|harm| !proved(harm.kind) && !self.roles_are_listed)
        {
            if harm.severity >= Severity::Controlled && !abilities.contains(&&*harm.ability) {
                abilities.push(&harm.ability);
            }
        }
        if !abilities.is_empty() {
            let summary = format!(
                "It has a role that can {}. No holder was found, but there may be one.",
                list(&abilities)
            );
            section = section.finding(FindingKind::UnknownController, Severity::Caution, &summary);
        }
        if let Some(selector) = self.findings.sealed.first() {
            let selector = Bytes::copy_from_slice(selector);
            let summary = format!(
                "Function {selector} waits for an account or a password that it knows only by a hash."
            );
            section = section.finding(FindingKind::UnknownController, Severity::Caution, &summary);
        }
        for &dependency in &self.dependencies {
            let summary = format!("It depends on another contract ({}).", short_address(dependency));
            section = section
                .finding(FindingKind::Dependency, Severity::Caution, &summary)
                .account("Depends on", dependency);
        }
        section
    }
}
