//! Each thing that can make a trade unsound, and where its limits lie.

use super::{Reason, Trade};
use crate::{
    advisor::{AdvisorError, token_safety},
    chain::Reads,
    price::{Doubt, oracle},
    safety::{FindingKind, Report, Status},
    swap::{HIGH_IMPACT_BPS, Purchase, Quote, QuoteError, WarningKind},
    text::{duration, percent, short_address},
    token::Token,
};

/// From the first a figure earns a warning, and from the second a no-go.
type Limits = [u32; 2];
const DIVERGENCE_BPS: Limits = [100, 200];
const IMPACT_BPS: Limits = [100, HIGH_IMPACT_BPS];
const TAX_BPS: Limits = [1, 1_000];
const GAS_BPS: Limits = [100, 500];

fn reason(id: &'static str, (status, summary): (Status, String), source: impl Into<String>) -> Reason {
    Reason { id, status, summary, source: source.into() }
}

/// `finding` is a sentence without its full stop.
fn graded(bps: u32, [warn, fail]: Limits, finding: String) -> (Status, String) {
    match bps {
        _ if bps >= fail => (Status::Fail, format!("{finding}, and the limit is {}.", percent(fail))),
        _ if bps >= warn => (Status::Warn, finding + "."),
        _ => (Status::Pass, finding + "."),
    }
}

pub(super) fn sequencer(reads: &Reads<'_>) -> Reason {
    let finding = match oracle::uptime(reads) {
        Ok(Some(seconds)) => {
            (Status::Pass, format!("Base's sequencer has been up for {}.", duration(seconds)))
        }
        Ok(None) => (Status::Unknown, "No feed on this chain tells whether the sequencer is up.".into()),
        Err(doubt) => (Status::Fail, doubt.to_string()),
    };
    reason(
        "sequencer",
        finding,
        format!("Chainlink uptime feed {}", short_address(reads.network.sequencer_feed)),
    )
}

pub(super) fn feed(reads: &Reads<'_>, token: &Token) -> Reason {
    let (symbol, reading) = (&token.symbol, oracle::read(reads, reads.network.wrapped(token.address)));
    let finding = match &reading {
        Ok(feed) => (
            Status::Pass,
            format!("{symbol} is {}, updated {} ago.", feed.usd.dollars(), duration(feed.age_seconds)),
        ),
        Err(Doubt::NoFeed) => {
            (Status::Unknown, format!("{symbol} has no Chainlink feed, so its price is unverified."))
        }
        Err(doubt @ (Doubt::Invalid | Doubt::Stale { .. })) => (Status::Fail, format!("{symbol}: {doubt}")),
        Err(_) => (Status::Unknown, format!("The feed of {symbol} cannot be judged without the sequencer.")),
    };
    reason("feed", finding, reading.map_or_else(|_| "Chainlink".into(), |feed| feed.source()))
}

pub(super) fn no_route(error: &QuoteError) -> Reason {
    reason("route", (Status::Fail, error.to_string()), "the venues' factories and quoters")
}

pub(super) fn of_quote(quote: &Quote, trade: &Trade) -> Vec<Reason> {
    let source = if quote.simulated { "the swap, run in advance" } else { "the venues' quoters" };
    let mut reasons = Vec::new();
    // Wrapping or unwrapping ETH goes through no pool.
    if !quote.route.is_empty() {
        reasons.extend(
            divergence(quote, trade).map(|it| reason("divergence", it, "Chainlink and the route's pools")),
        );
        reasons.push(reason("impact", impact(quote), "the venues' quoters"));
        reasons.extend(tax(quote).map(|finding| reason("tax", finding, source)));
    }
    let refusal = quote.warnings.iter().find(|warning| warning.kind == WarningKind::BelowOracle);
    reasons
        .extend(refusal.map(|it| {
            reason("route", (Status::Fail, it.message.clone()), "Chainlink and the route's pools")
        }));
    reasons.push(reason("gas", gas(trade), source));
    reasons
}

/// A gap in the trader's favour is no safer: one of the two prices is wrong.
fn divergence(quote: &Quote, trade: &Trade) -> Option<(Status, String)> {
    quote.oracle.as_ref()?;
    let bps = match trade.divergence_bps {
        None => {
            return Some((
                Status::Unknown,
                "The pools' price could not be told from this trade's impact.".into(),
            ));
        }
        Some(0) => return Some((Status::Pass, "The pools' rate matches Chainlink's.".into())),
        Some(bps) => bps,
    };
    let (size, side) =
        (u32::try_from(bps.unsigned_abs()).unwrap_or(u32::MAX), if bps > 0 { "above" } else { "below" });
    Some(graded(size, DIVERGENCE_BPS, format!("The pools' rate is {} {side} Chainlink's", percent(size))))
}

fn impact(quote: &Quote) -> (Status, String) {
    match quote.price_impact_bps {
        Some(bps) => graded(bps, IMPACT_BPS, format!("The price impact is {}", percent(bps))),
        None => (Status::Unknown, "The trade is too small for its price impact to be measured.".into()),
    }
}

fn tax(quote: &Quote) -> Option<(Status, String)> {
    match quote.tax_bps {
        None | Some(0) if quote.token_in.known && quote.token_out.known => None,
        None => {
            Some((Status::Unknown, "The swap could not be run, so a tax or a trap would not show.".into()))
        }
        Some(0) => Some((Status::Pass, "No token takes a tax.".into())),
        Some(bps) => Some(graded(bps, TAX_BPS, format!("A token's tax takes {}", percent(bps)))),
    }
}

fn gas(trade: &Trade) -> (Status, String) {
    let Some((gas, usd)) = trade.gas_usd.zip(trade.usd) else {
        return (Status::Unknown, "Gas cannot be held against the trade, which has no dollar value.".into());
    };
    let bps = gas.share_bps(usd).unwrap_or(u32::MAX);
    let share = if bps == 0 { format!("under {}", percent(1)) } else { percent(bps) };
    graded(bps, GAS_BPS, format!("Gas costs {}, which is {share} of the trade", gas.dollars()))
}

/// Some tokens let a simulated sale through and no real one, which only the token check shows.
pub(super) fn sold_token(report: &Report) -> Option<Reason> {
    report
        .found_no_way_out()
        .then(|| reason("token", (Status::Fail, report.in_brief()), token_safety::SOURCE))
}

/// Whatever the swap page would hold back is a no-go, and so are a look-alike and a check that failed to run.
pub(super) fn bought_token(purchase: Purchase, report: &Result<Report, AdvisorError>) -> Reason {
    let finding = match report {
        Ok(report) => {
            let is_disguised = report.findings.iter().any(|it| it.kind == FindingKind::Impersonation);
            let is_open = purchase.passage(report.verdict).is_open() && !is_disguised;
            (if is_open { token_safety::status(report.verdict) } else { Status::Fail }, report.in_brief())
        }
        Err(error) => (Status::Fail, format!("The token check could not run. {error}")),
    };
    reason("token", finding, token_safety::SOURCE)
}
