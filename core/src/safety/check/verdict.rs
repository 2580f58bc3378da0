//! From findings and gaps to a verdict, a score and one sentence.

use super::{Report, Severity, Status, Verdict, section::Topic};
use crate::text::{list, percent};

/// What must have been checked for a token to be called safe, and what to call it if it was not.
const REQUIRED: [(Topic, &str); 3] = [
    (Topic::Code, "whether its code can be replaced"),
    (Topic::Powers, "who can stop a sale"),
    (Topic::Liquidity, "who can pull its liquidity"),
];

pub(super) fn conclude(report: &mut Report) {
    report.findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.kind));
    let unknown = |topic: Topic| {
        report.checks.iter().find(|check| check.id == topic.id() && check.status == Status::Unknown)
    };
    let gaps: Vec<&str> =
        REQUIRED.iter().filter(|(topic, _)| unknown(*topic).is_some()).map(|&(_, gap)| gap).collect();
    let gravest = report.findings.first().filter(|finding| finding.severity > Severity::Note);
    let untested = unknown(Topic::Sell).map(|check| &check.summary);

    let verdict = match gravest.map(|finding| finding.severity) {
        Some(Severity::Scam) => Verdict::Scam,
        _ if untested.is_some() => Verdict::Unknown,
        Some(Severity::Controlled) => Verdict::Controlled,
        None if gaps.is_empty() => Verdict::Safe,
        _ => Verdict::Caution,
    };
    let taxes = match (report.buy_tax_bps.unwrap_or(0), report.sell_tax_bps.unwrap_or(0)) {
        (0, 0) => String::new(),
        (buy, sell) => format!(", with a tax of {} to buy and {} to sell", percent(buy), percent(sell)),
    };
    let unchecked = if gaps.is_empty() { String::new() } else { format!(" Not checked: {}.", list(&gaps)) };
    let reason = gravest.filter(|finding| finding.kind != super::FindingKind::Tax || taxes.is_empty());
    let headline = match (verdict, untested) {
        (Verdict::Scam, _) => gravest.map(|finding| finding.summary.clone()).unwrap_or_default(),
        (_, Some(why)) => why.clone(),
        (Verdict::Safe, _) => "It can be sold, and no account was found that can stop that.".into(),
        _ => {
            let reason = reason.map(|finding| format!(" {}", finding.summary)).unwrap_or_default();
            format!("It can be sold today{taxes}.{reason}{unchecked}")
        }
    };
    report.score = score(report, verdict, gaps.len());
    (report.verdict, report.headline, report.complete) = (verdict, headline, true);
}

/// The verdict sets the band, so scores order as verdicts do. Findings, taxes and gaps move it down within it.
fn score(report: &Report, verdict: Verdict, gaps: usize) -> u8 {
    let (top, bottom): (u32, u32) = match verdict {
        Verdict::Safe => (100, 90),
        Verdict::Caution => (85, 50),
        Verdict::Unknown => (50, 20),
        Verdict::Controlled => (49, 15),
        Verdict::Scam => (0, 0),
    };
    let weights = report.findings.iter().map(|finding| match finding.severity {
        Severity::Note => 1,
        Severity::Caution => 5,
        Severity::Controlled | Severity::Scam => 7,
    });
    let taxes = (report.buy_tax_bps.unwrap_or(0) + report.sell_tax_bps.unwrap_or(0)) / 200;
    top.saturating_sub(weights.sum::<u32>() + taxes + 5 * gaps as u32).max(bottom) as u8
}
