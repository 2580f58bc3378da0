//! What some account can do to a holder, each power with all who hold it.

use capo_core::safety::{Finding, FindingKind, Report, Severity, Status};
use leptos::prelude::*;

use super::{proof::Claim, run::Run, tone};
use crate::ui::{Card, Foreign, Icon, Notice, Skeleton, Tone};

/// The checks that look for powers.
const SEARCHES: [&str; 2] = ["powers", "liquidity"];

#[component]
pub(super) fn PowersCard(run: Run) -> impl IntoView {
    let body = move || match run.report.read().as_ref() {
        Some(report) => powers(run, report),
        None => view! { <p><Skeleton /></p> }.into_any(),
    };
    view! { <Card title="Who has power over it">{body}</Card> }
}

fn powers(run: Run, report: &Report) -> AnyView {
    let held = || report.findings.iter().filter(|finding| finding.controller.is_some());
    let firsts =
        held().enumerate().filter(|(index, finding)| held().take(*index).all(|f| f.kind != finding.kind));
    let groups: Vec<AnyView> = firsts
        .map(|(_, gravest)| {
            let (tone, label) = tone::of_finding(gravest, report);
            let holders = held().filter(|finding| finding.kind == gravest.kind);
            group(run, title(gravest.kind), tone, label, holders.cloned().collect())
        })
        .collect();

    // Beside a trap, good news would mislead.
    let has_trap = report.findings.iter().any(|finding| finding.severity == Severity::Scam);
    // A list of powers must never pass for complete when a search did not finish.
    let searches = report.checks.iter().filter(|check| SEARCHES.contains(&check.id.as_str()));
    let remarks = searches.filter_map(|check| {
        let (tone, text) = match check.status {
            Status::Pending => (Tone::Busy, format!("{}: still looking.", check.title)),
            Status::Unknown => (Tone::Unknown, format!("{}: not fully checked.", check.title)),
            Status::Pass if has_trap => return None,
            Status::Pass => (Tone::Good, check.summary.clone()),
            Status::Warn | Status::Fail if groups.is_empty() => (Tone::Caution, check.summary.clone()),
            Status::Warn | Status::Fail => return None,
        };
        Some(view! { <Notice tone><Foreign text /></Notice> })
    });
    let remarks: Vec<_> = remarks.collect();
    let list = (!groups.is_empty()).then(|| {
        view! {
            <p class="hint">"Capo made each of these calls in the simulation, from the account named."</p>
            <ul class="powers">{groups}</ul>
        }
    });
    if list.is_none() && remarks.is_empty() {
        return view! { <p class="empty">"No power was found. The trap needs none."</p> }.into_any();
    }
    (list, remarks).into_any()
}

fn group(run: Run, title: &'static str, tone: Tone, label: &'static str, holders: Vec<Finding>) -> AnyView {
    view! {
        <li data-tone=tone.name()>
            <Icon name=tone.name() />
            <h3>{title}</h3>
            <span class="status">{label}</span>
            {holders.into_iter().map(|finding| view! { <Claim run finding /> }).collect_view()}
        </li>
    }
    .into_any()
}

fn title(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::Pause => "Stop everyone selling",
        FindingKind::Freeze => "Freeze a holder",
        FindingKind::Seize => "Take tokens",
        FindingKind::LiquidityPull => "Pull the liquidity",
        FindingKind::Mint => "Create tokens",
        FindingKind::Upgrade => "Replace the code",
        FindingKind::FeeChange => "Raise the fee",
        FindingKind::HiddenOwner => "Act without being the owner",
        _ => "Change how it trades",
    }
}
