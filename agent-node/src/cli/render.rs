//! Answers as text for a terminal. The core has already cleaned whatever a token wrote.

use anstyle::{AnsiColor, Style};
use capo_core::{
    amount::{Amount, Figure},
    chain::BlockRef,
    network::chain_name,
    price::{Price, PriceReport},
    safety::{Check, Evidence, Finding, Report, RoundTrip, Severity, Status, Verdict, Witness},
    text::percent,
    token::Token,
};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const GREEN: Style = AnsiColor::Green.on_default().bold();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const RED: Style = AnsiColor::Red.on_default().bold();

pub(super) fn vet(report: &Report) -> String {
    let mut paragraphs = vec![identity(&report.token, report.via_pool.as_deref()), verdict(report)];
    paragraphs.extend(report.round_trip.as_ref().map(round_trip));
    if !report.findings.is_empty() {
        paragraphs.push(titled("Findings", report.findings.iter().map(finding)));
    }
    paragraphs.push(titled("Checks", report.checks.iter().map(check)));
    paragraphs.push(provenance(report.chain_id, report.block));
    paragraphs.join("\n\n")
}

pub(super) fn price(report: &PriceReport) -> String {
    let Price { usd, verified, basis, oracle, dex, divergence_bps, warnings, .. } = &report.price;
    let trust = if *verified { paint(GREEN, "verified") } else { paint(YELLOW, "unverified") };
    let mut lines = vec![format!("{}  {trust}", paint(BOLD, &usd.dollars())), basis.clone()];
    lines.extend(oracle.as_ref().map(|feed| format!("  Chainlink: {}  {}", feed.usd.dollars(), feed.feed)));
    lines.extend(
        dex.as_ref().map(|dex| format!("  {}: {}  {}", dex.pool.venue, dex.usd.dollars(), dex.pool.address)),
    );
    lines.extend(divergence_bps.map(|bps| format!("  Pool against Chainlink: {bps:+} bps")));
    lines.extend(warnings.iter().map(|warning| format!("{} {warning}", paint(YELLOW, "Warning:"))));
    [
        identity(&report.token, report.via_pool.as_deref()),
        lines.join("\n"),
        provenance(report.chain_id, report.block),
    ]
    .join("\n\n")
}

fn identity(token: &Token, via_pool: Option<&str>) -> String {
    let via = via_pool.map(|pool| format!("\nThe token of pool {pool}")).unwrap_or_default();
    format!("{} ({})  {}{via}", paint(BOLD, &token.symbol), token.name, token.address)
}

fn verdict(report: &Report) -> String {
    let style = match report.verdict {
        Verdict::Safe => GREEN,
        Verdict::Caution | Verdict::Controlled => YELLOW,
        Verdict::Scam => RED,
        Verdict::Unknown => BOLD,
    };
    let score =
        if report.verdict == Verdict::Unknown { String::new() } else { format!("  {}/100", report.score) };
    format!("{}{score}\n{}", paint(style, &report.verdict.label().to_uppercase()), report.headline)
}

pub(super) fn valued(amount: &Amount, usd: Option<Figure>) -> String {
    usd.map_or_else(|| amount.to_string(), |usd| format!("{amount} ({})", usd.dollars()))
}

fn round_trip(trip: &RoundTrip) -> String {
    let (spent, returned) = (valued(&trip.spent, trip.spent_usd), valued(&trip.returned, trip.returned_usd));
    let (loss, impact) = (percent(trip.loss_bps), percent(trip.price_impact_bps));
    format!(
        "A buyer who spends {spent} gets back {returned}, a loss of {loss}. Price impact on buying: {impact}."
    )
}

fn finding(finding: &Finding) -> String {
    let (style, label) = match finding.severity {
        Severity::Note => (DIM, "note      "),
        Severity::Caution => (YELLOW, "caution   "),
        Severity::Controlled => (YELLOW, "controlled"),
        Severity::Scam => (RED, "scam      "),
    };
    let mut lines = vec![format!("  {}  {}", paint(style, label), finding.summary)];
    if let (Some(Witness { caller, to, calldata, effect, .. }), Some(_)) =
        (&finding.witness, &finding.controller)
    {
        let proof = [format!("From {caller} to {to}"), format!("Data {calldata}"), effect.clone()];
        lines.extend(proof.map(|line| format!("              {}", paint(DIM, &line))));
    }
    lines.join("\n")
}

pub(super) fn status(status: Status) -> String {
    let (style, label) = match status {
        Status::Pass => (GREEN, "pass   "),
        Status::Warn => (YELLOW, "warn   "),
        Status::Fail => (RED, "fail   "),
        Status::Pending | Status::Unknown => (DIM, "unknown"),
    };
    paint(style, label)
}

fn check(check: &Check) -> String {
    let mut lines =
        vec![format!("  {}  {}: {}", status(check.status), paint(BOLD, &check.title), check.summary)];
    lines.extend(check.evidence.iter().map(|Evidence { label, value, address }| {
        let address = address.map(|address| address.to_string()).filter(|address| address != value);
        let line = format!("{label}: {value}  {}", address.unwrap_or_default());
        format!("           {}", paint(DIM, line.trim_end()))
    }));
    lines.join("\n")
}

pub(super) fn provenance(chain_id: u64, block: BlockRef) -> String {
    let chain = chain_name(chain_id);
    paint(DIM, &format!("Read at block {} of {chain}, {}", block.number, block.hash))
}

pub(super) fn titled(title: &str, lines: impl Iterator<Item = String>) -> String {
    [paint(BOLD, title)].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}

pub(super) fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

pub(super) fn row(label: &str, value: &str) -> String {
    format!("  {}  {value}", paint(DIM, &format!("{label:10}")))
}
