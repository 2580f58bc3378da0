//! The way that a swap takes, and the ways that lost.

use capo_core::{
    swap::{Alternative, Leg, RouteHop},
    text::{count, percent},
    token::Token,
};
use leptos::prelude::*;

use super::Desk;
use crate::ui::{Card, Foreign, Icon};

#[component]
pub(super) fn RouteCard(desk: Desk) -> impl IntoView {
    // Once a quote is accepted, its route is the one that will be signed.
    let quote = move || {
        let quote = if desk.form.locked.get() { desk.flow.quote.get() } else { desk.feed.quote() };
        quote.filter(|quote| !quote.route.is_empty())
    };
    let losers = move || quote().map_or(0, |quote| quote.alternatives.len());
    let lost = move || {
        quote().map(|quote| {
            quote.alternatives.iter().map(|lost| alternative(lost, &quote.token_out)).collect_view()
        })
    };
    // The `<details>` outlives each quote, so that it stays open.
    view! {
        <Show when=move || quote().is_some()>
            <Card title="Route">
                <ul class="legs">{move || quote().map(|quote| quote.route.iter().map(leg).collect_view())}</ul>
                <details class="losers" hidden=move || losers() == 0>
                    <summary>{move || count(losers() as u64, "route")}" that lost"<Icon name="chevron" /></summary>
                    <ul>{lost}</ul>
                </details>
            </Card>
        </Show>
    }
    .into_any()
}

fn leg(leg: &Leg) -> AnyView {
    let hops = leg.hops.iter().map(|hop| {
        view! {
            <div class="hop">
                <Foreign text=hop.symbol_in.clone() />
                " "
                <span class="hop-pool">{hop.pool_name()}</span>
                " "
                <Foreign text=hop.symbol_out.clone() />
            </div>
        }
    });
    view! { <li><span class="badge" data-tone="note">{percent(leg.share_bps)}</span>" "{hops.collect_view()}</li> }.into_any()
}

fn alternative(lost: &Alternative, token_out: &Token) -> AnyView {
    let path = |leg: &Leg| Vec::from_iter(leg.hops.iter().map(RouteHop::pool_name)).join(", then ");
    let name = Vec::from_iter(lost.route.iter().map(path)).join(" + ");
    let amount = lost.amount_out.map_or_else(|| "Fails".into(), |units| token_out.amount(units).to_string());
    view! {
        <li>
            <span>{name}</span>
            <Foreign text=amount />
            <span class="hint"><Foreign text=lost.reason.clone() /></span>
        </li>
    }
    .into_any()
}
