//! One market's card.

use capo_core::{
    advisor::lending::{Outlook, Skipped},
    amount::{Amount, Figure},
    text::grouped,
};
use leptos::prelude::*;

use crate::ui::{Account, Fact, Icon, Notice, Tone};

pub(super) fn card(is_best: bool, market: Outlook, chain_id: u64) -> AnyView {
    let badge = match market.obstacles.is_empty() {
        true => is_best.then_some((Tone::Good, "Best after gas")),
        false => Some((Tone::Bad, "Not recommended")),
    };
    let badge = badge.map(|(tone, text)| view! { <span class="badge" data-tone=tone.name()><Icon name=tone.name() />{text}</span> });
    let obstacles = market.obstacles.iter().map(|obstacle| (Tone::Bad, obstacle.summary.clone()));
    let notices = obstacles.chain(market.warnings.iter().map(|text| (Tone::Caution, text.clone())));
    let notices = notices.map(|(tone, text)| view! { <Notice tone>{text}</Notice> }).collect_view();

    let earning = |(label, usd): (&'static str, Figure)| view! { <Fact label>{usd.dollars()}</Fact> };
    let earns = [("A day", market.earns.day), ("A month", market.earns.month), ("A year", market.earns.year)];
    let dollars = |amount: &Amount| amount.figure().dollars();
    let supplied =
        market.supplied.as_ref().zip(market.supplied_earns).filter(|(held, _)| !held.units.is_zero());
    let facts = [
        (
            "You have supplied",
            supplied.map(|(held, earns)| format!("{held}, earning {} a year", earns.dollars())),
        ),
        ("Without compounding", Some(format!("{} APR", market.apr_percent.percent()))),
        ("Gas, in and out", Some(market.gas_cost())),
        ("Gas earned back in", Some(market.break_even())),
        ("First year, after gas", market.net_first_year.map(|net| net.dollars())),
        ("Free to withdraw", market.liquidity.as_ref().map(dollars)),
        ("Supplied by all", market.total_supplied.as_ref().map(dollars)),
    ];
    let fact = |(label, value): (&'static str, Option<String>)| {
        value.map(|value| view! { <Fact label>{value}</Fact> })
    };
    let [approve, supply, withdraw] = market.gas.map(|gas| grouped(&gas.to_string()));
    let gas = format!(
        "Gas is {}: {approve} to approve, {supply} to supply and {withdraw} to withdraw. Rates are read from ",
        market.gas_source()
    );
    view! {
        <section class="card" aria-label=market.name.clone()>
            <h2>{market.name.clone()}</h2>
            <p class="price"><strong>{market.apy_percent.percent()}</strong>" "<span class="hint">"APY"</span>" "{badge}</p>
            <dl class="figures">{earns.into_iter().map(earning).collect_view()}</dl>
            {notices}
            <dl class="ledger">{facts.into_iter().filter_map(fact).collect_view()}</dl>
            <p class="hint">{gas}<Account address=market.address chain_id /></p>
        </section>
    }
    .into_any()
}

pub(super) fn skipped(Skipped { name, reason }: Skipped) -> AnyView {
    view! {
        <section class="card" aria-label=name.clone()>
            <h2>{name.clone()}</h2>
            <p class="empty">"Skipped. "{reason}</p>
        </section>
    }
    .into_any()
}
