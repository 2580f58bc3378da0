//! The figures of a quote, and its warnings.

use capo_core::{
    amount::{Amount, Figure},
    swap::{Cost, OracleCheck, Quote, Warning, WarningKind},
    text::{grouped, percent},
};
use leptos::prelude::*;

use super::Desk;
use crate::ui::{Card, Fact, Foreign, Notice, Skeleton, Tone};

#[component]
pub(super) fn Warnings(desk: Desk) -> impl IntoView {
    // A memo, so that a screen reader hears a warning once and not with every quote.
    let notices = Memo::new(move |_| {
        let mut notices = match desk.feed.answer() {
            Some(Ok(quote)) => quote.warnings.iter().filter_map(notice_of).collect(),
            Some(Err(error)) => vec![(Tone::Note, error.to_string())],
            None => Vec::new(),
        };
        if let (true, Some(Err(error))) = (notices.is_empty(), desk.feed.funds()) {
            notices.push((Tone::Note, error.to_string()));
        }
        notices
    });
    let notice = |(tone, text)| view! { <Notice tone><Foreign text /></Notice> };
    view! { <div class="swap-warnings" role="status">{move || notices.get().into_iter().map(notice).collect_view()}</div> }.into_any()
}

fn notice_of(warning: &Warning) -> Option<(Tone, String)> {
    let tone = match warning.kind {
        // The button says it.
        WarningKind::ShortBalance => return None,
        WarningKind::BelowOracle => Tone::Bad,
        WarningKind::NoOracle | WarningKind::NotSimulated => Tone::Note,
        _ => Tone::Caution,
    };
    Some((tone, warning.message.clone()))
}

#[component]
pub(super) fn DetailsCard(desk: Desk) -> impl IntoView {
    let body = move || match desk.feed.quote() {
        Some(quote) => figures(&quote, !desk.form.locked.get()),
        None if desk.feed.is_quoting() => {
            let rows = ["Rate", "Minimum received", "Price impact", "Network cost", "Against Chainlink"];
            let rows = rows.map(|label| view! { <Fact label><Skeleton /></Fact> });
            view! { <dl class="ledger">{rows}</dl> }.into_any()
        }
        None => view! {
            <p class="empty">
                "Capo compares routes on Uniswap, Aerodrome and Aero, then simulates the best one. "
                "The quote is what would reach your wallet, after every fee and tax. Capo takes no fee."
            </p>
        }
        .into_any(),
    };
    view! { <Card title="Live quote">{body}</Card> }.into_any()
}

/// Once a quote is accepted, the only minimum on the page is the one that will be signed.
fn figures(quote: &Quote, with_minimum: bool) -> AnyView {
    let (sold, bought) = (&quote.token_in.symbol, &quote.token_out.symbol);
    let inverse =
        Figure::ONE.checked_div(quote.rate).map(|rate| format!("1 {bought} = {} {sold}", rate.brief()));
    let minimum = quote.token_out.amount(quote.min_out).at_least();
    let impact = quote.price_impact_bps.map_or_else(|| "Unknown".into(), small_percent);
    let rate = format!("1 {sold} = {} {bought}", quote.rate.brief());
    let (cost, oracle) = (cost(&quote.cost), against_oracle(quote.oracle.as_ref()));
    let source = format!(
        "{} at block {}, and refreshed every few seconds.",
        if quote.simulated { "Simulated" } else { "Quoted" },
        grouped(&quote.block.number.to_string())
    );
    let tax = quote.tax_bps.filter(|&bps| bps > 0);
    view! {
        <dl class="ledger">
            <Fact label="Rate">
                <Foreign text=rate />
                {inverse.map(|text| view! { <div class="hint"><Foreign text /></div> })}
            </Fact>
            {with_minimum.then(|| view! { <Fact label="Minimum received"><Foreign text=minimum /></Fact> })}
            <Fact label="Price impact">{impact}</Fact>
            {tax.map(|bps| view! { <Fact label="Token tax">{percent(bps)}</Fact> })}
            <Fact label="Network cost">{cost}</Fact>
            <Fact label="Against Chainlink">{oracle}</Fact>
        </dl>
        <p class="hint">{source}</p>
    }
    .into_any()
}

pub(super) fn cost(cost: &Cost) -> String {
    let ether = Amount::ether(cost.wei);
    cost.usd.map_or_else(|| ether.to_string(), |usd| format!("{} ({ether})", usd.dollars()))
}

/// `0.3% more`, `2% less`
pub(super) fn difference(bps: i64) -> String {
    let size = small_percent(bps.unsigned_abs().try_into().unwrap_or(u32::MAX));
    format!("{size} {}", if bps > 0 { "more" } else { "less" })
}

fn against_oracle(oracle: Option<&OracleCheck>) -> String {
    match oracle.map(|oracle| oracle.deviation_bps) {
        Some(0) => "The same".into(),
        Some(bps) => format!("You get {}", difference(bps)),
        None => "No feed for this pair".into(),
    }
}

fn small_percent(bps: u32) -> String {
    if bps == 0 { "under 0.01%".into() } else { percent(bps) }
}
