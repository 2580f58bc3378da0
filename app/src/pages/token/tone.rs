//! How the report's judgements look.

use capo_core::safety::{Finding, FindingKind, Report, Severity, Verdict};

use crate::ui::Tone;

/// A known token's issuer is expected to hold powers, so they are shown as facts and not as alarms.
fn is_issuers(finding: &Finding, report: &Report) -> bool {
    report.token.known
        && finding.severity == Severity::Controlled
        && finding.kind != FindingKind::LiquidityPull
}

pub(crate) fn of_verdict(report: &Report) -> (Tone, &'static str) {
    let tone = match report.verdict {
        Verdict::Controlled if report.findings.iter().any(|finding| is_issuers(finding, report)) => {
            return (Tone::Issued, "Sellable, issuer-controlled");
        }
        Verdict::Safe => Tone::Good,
        Verdict::Caution => Tone::Caution,
        Verdict::Controlled => Tone::Controlled,
        Verdict::Scam => Tone::Bad,
        Verdict::Unknown => Tone::Unknown,
    };
    (tone, report.verdict.label())
}

pub(super) fn of_finding(finding: &Finding, report: &Report) -> (Tone, &'static str) {
    match finding.severity {
        _ if is_issuers(finding, report) => (Tone::Issued, "Issuer"),
        Severity::Note => (Tone::Note, "Note"),
        Severity::Caution => (Tone::Caution, Verdict::Caution.label()),
        Severity::Controlled => (Tone::Controlled, Verdict::Controlled.label()),
        Severity::Scam => (Tone::Bad, Verdict::Scam.label()),
    }
}
