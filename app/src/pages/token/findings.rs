//! What the checks turned up that needs nobody to act, gravest first.

use capo_core::safety::{Finding, Report, Severity};
use leptos::prelude::*;

use super::{proof::Claim, run::Run, tone};
use crate::ui::{Card, Icon};

/// Traps get a card of their own, since they matter more than any power.
#[component]
pub(super) fn FindingsCard(run: Run, traps: bool) -> impl IntoView {
    let belongs = move |finding: &&Finding| {
        finding.controller.is_none() && (finding.severity == Severity::Scam) == traps
    };
    move || {
        let report = run.report.read();
        let report = report.as_ref()?;
        let rows: Vec<_> =
            report.findings.iter().filter(belongs).map(|finding| row(run, finding, report)).collect();
        let title = if traps { "The trap" } else { "Findings" };
        (!rows.is_empty()).then(|| view! { <Card title><ul class="findings">{rows}</ul></Card> })
    }
}

fn row(run: Run, finding: &Finding, report: &Report) -> AnyView {
    let (tone, label) = tone::of_finding(finding, report);
    view! {
        <li data-tone=tone.name()>
            <h3><Icon name=tone.name() />{label}</h3>
            <Claim run finding=finding.clone() />
        </li>
    }
    .into_any()
}
