//! From findings and gaps to a verdict, a score and a headline.

use super::{
    Controller,
    ControllerKind::{Multisig, Timelock},
    Finding, FindingKind, Report, Severity, Status, Verdict,
    section::Topic,
};
use crate::text::{list, percent};

/// What must have been checked for a token to be called safe, and what to call it if it was not.
const REQUIRED: [(Topic, &str); 6] = [
    (Topic::Later, "selling later"),
    (Topic::Others, "other buyers and sizes"),
    (Topic::Code, "whether its code can be replaced"),
    (Topic::Powers, "who can stop a sale"),
    (Topic::Liquidity, "who can pull its liquidity"),
    (Topic::Holders, "its holders"),
];

pub(super) const NO_LOGS: &str = "No endpoint served logs.";

/// An issuer's powers, as verbs.
const ISSUER_POWERS: [(FindingKind, &str); 6] = [
    (FindingKind::Freeze, "freeze holders"),
    (FindingKind::Pause, "pause it"),
    (FindingKind::Seize, "take balances"),
    (FindingKind::Mint, "mint"),
    (FindingKind::FeeChange, "charge a fee"),
    (FindingKind::Upgrade, "upgrade it"),
];

pub(super) fn conclude(report: &mut Report, lacks_logs: bool) {
    let unknown = |topic: Topic| {
        report.checks.iter().find(|check| check.id == topic.id() && check.status == Status::Unknown)
    };
    let gaps: Vec<&str> =
        REQUIRED.iter().filter(|(topic, _)| unknown(*topic).is_some()).map(|&(_, gap)| gap).collect();
    let gravest = report.findings.first().filter(|finding| finding.severity > Severity::Note);
    let untested = unknown(Topic::Sell).map(|check| check.summary.as_str());

    let verdict = match gravest.map(|finding| finding.severity) {
        Some(Severity::Scam) => Verdict::Scam,
        _ if untested.is_some() => Verdict::Unknown,
        Some(Severity::Controlled) => Verdict::Controlled,
        None if gaps.is_empty() => Verdict::Safe,
        _ => Verdict::Caution,
    };
    let mut sentences: Vec<String> = match (verdict, gravest) {
        (Verdict::Scam, Some(gravest)) => vec![in_own_words(gravest)],
        (Verdict::Unknown, _) => {
            untested.map(without_quotes).into_iter().chain(gravest.map(in_own_words)).collect()
        }
        _ => vec![sellable(report, gravest, gaps.is_empty())],
    };
    let fake = report.findings.iter().find(|finding| finding.kind == FindingKind::Impersonation);
    sentences.extend(fake.filter(|&fake| Some(fake) != gravest).map(|fake| fake.summary.clone()));
    // An issuer's powers outweigh whatever its pools and holders could do.
    let is_issued = report.token.known && verdict == Verdict::Controlled;
    if !gaps.is_empty() && matches!(verdict, Verdict::Caution | Verdict::Controlled) && !is_issued {
        sentences.push(format!("Not checked: {}.", list(&gaps)));
    }
    if verdict != Verdict::Scam && lacks_logs {
        sentences.push(NO_LOGS.into());
    }
    report.score = score(report, verdict, gaps.len());
    (report.verdict, report.headline, report.complete) = (verdict, sentences.join(" "), true);
}

fn in_own_words(finding: &Finding) -> String {
    without_quotes(&finding.summary)
}

/// Drops a reason that quotes a revert message, so that a token cannot write its own headline.
fn without_quotes(sentence: &str) -> String {
    let before_quote = sentence.split_once('"').and_then(|(before, _)| before.rsplit_once(": "));
    before_quote.map_or_else(|| sentence.to_owned(), |(own, _)| format!("{own}."))
}

fn sellable(report: &Report, gravest: Option<&Finding>, all_checked: bool) -> String {
    let has = |kind| {
        report.findings.iter().any(|finding| finding.kind == kind && finding.severity == Severity::Controlled)
    };
    let issuer: Vec<&str> =
        ISSUER_POWERS.iter().filter(|(kind, _)| has(*kind)).map(|&(_, verb)| verb).collect();
    let taxes = match (report.buy_tax_bps.unwrap_or(0), report.sell_tax_bps.unwrap_or(0)) {
        (0, 0) => String::new(),
        (buy, sell) => format!(", with a tax of {} to buy and {} to sell", percent(buy), percent(sell)),
    };
    match gravest {
        _ if report.token.known && !issuer.is_empty() => {
            format!(
                "This is the real {}: it can be sold, and its issuer can {}.",
                report.token.symbol,
                list(&issuer)
            )
        }
        None if all_checked => "It can be sold, and no account was found that can stop that.".into(),
        Some(finding) if finding.kind != FindingKind::Tax || taxes.is_empty() => {
            let summary = in_own_words(finding);
            let mut letters = summary.chars();
            let first: String = letters.next().into_iter().map(|c| c.to_ascii_lowercase()).collect();
            format!("It can be sold today{taxes}, but {first}{}", letters.as_str())
        }
        _ => format!("It can be sold today{taxes}."),
    }
}

/// The verdict sets the band, so scores order as verdicts do. Findings, taxes and gaps move it down within it.
/// A listed token's issuer is accountable in ways that code does not show, so its powers weigh little.
fn score(report: &Report, verdict: Verdict, gaps: usize) -> u8 {
    let (top, bottom): (u32, u32) = match verdict {
        Verdict::Safe => (100, 90),
        Verdict::Caution | Verdict::Controlled if report.token.known => (89, 80),
        Verdict::Caution => (85, 50),
        Verdict::Unknown => (50, 20),
        Verdict::Controlled => (49, 15),
        Verdict::Scam => (0, 0),
    };
    let weights = report.findings.iter().map(|finding| match finding.severity {
        Severity::Note => 1,
        Severity::Caution
            if matches!(finding.kind, FindingKind::ThinLiquidity | FindingKind::Impersonation) =>
        {
            30
        }
        Severity::Caution => 5,
        // Others must agree first, or holders get notice.
        Severity::Controlled
            if matches!(
                finding.controller,
                Some(Controller { kind: Multisig { threshold: 2.., .. } | Timelock { .. }, .. })
            ) =>
        {
            1
        }
        Severity::Controlled | Severity::Scam => 7,
    });
    let taxes = (report.buy_tax_bps.unwrap_or(0) + report.sell_tax_bps.unwrap_or(0)) / 200;
    let gaps = if report.token.known { gaps } else { 5 * gaps };
    top.saturating_sub(weights.sum::<u32>() + taxes + gaps as u32).max(bottom) as u8
}
