//! What the checks turned up, gravest first.

use capo_core::safety::{Finding, Severity, Verdict};
use leptos::prelude::*;

use super::run::Run;
use crate::ui::{Card, Foreign, Icon, Tone};

#[component]
pub(super) fn FindingsCard(run: Run) -> impl IntoView {
    let findings = run.select(|report| report.findings.clone());
    move || {
        let findings = findings().filter(|findings| !findings.is_empty())?;
        Some(view! {
            <Card title="Findings">
                <ul class="findings">{findings.into_iter().map(row).collect_view()}</ul>
            </Card>
        })
    }
}

fn row(finding: Finding) -> impl IntoView {
    let (tone, label) = match finding.severity {
        Severity::Note => (Tone::Note, "Note"),
        Severity::Caution => (Tone::Caution, Verdict::Caution.label()),
        Severity::Controlled => (Tone::Controlled, Verdict::Controlled.label()),
        Severity::Scam => (Tone::Bad, Verdict::Scam.label()),
    };
    view! {
        <li data-tone=tone.name()>
            <strong><Icon name=tone.name() />{label}</strong>
            <Foreign text=finding.summary />
        </li>
    }
}
