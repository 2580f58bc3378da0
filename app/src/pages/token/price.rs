//! What the token is worth, and how far that figure can be trusted.

use capo_core::{
    price::Price,
    text::{duration, percent},
};
use leptos::prelude::*;

use super::run::Run;
use crate::{
    links,
    ui::{Card, ExplorerLink, Fact, Foreign, Icon, Notice, Skeleton, Tone},
};

#[component]
pub(super) fn PriceCard(run: Run) -> impl IntoView {
    let price = run.select(|report| (report.price.clone(), report.chain_id));
    let body = move || match price() {
        Some((Some(price), chain_id)) => priced(price, chain_id),
        _ if run.is_running() => {
            view! { <p class="price"><strong><Skeleton /></strong></p><p class="hint"><Skeleton /></p> }
                .into_any()
        }
        _ => view! { <p class="empty">"No price that Capo would rely on."</p> }.into_any(),
    };
    view! { <Card title="Price">{body}</Card> }
}

fn priced(price: Price, chain_id: u64) -> AnyView {
    let (tone, trust) = if price.verified { (Tone::Good, "Verified") } else { (Tone::Caution, "Unverified") };
    let reading = |label: String, address, usd: String| {
        let href = links::explorer(chain_id, "address", address);
        view! { <Fact label><ExplorerLink href>{usd}</ExplorerLink></Fact> }
    };
    let oracle = price.oracle.map(|oracle| {
        reading(format!("Chainlink, {} old", duration(oracle.age_seconds)), oracle.feed, oracle.usd.dollars())
    });
    // With no oracle to compare it with, a pool's price is only as good as the pool is deep.
    let depth = price.dex.as_ref().filter(|_| oracle.is_none()).and_then(|dex| dex.pool.depth_usd);
    let depth = depth.map(|usd| view! { <Fact label="Its depth">{usd.dollars()}</Fact> });
    let dex =
        price.dex.map(|dex| reading(format!("{} pool", dex.pool.venue), dex.pool.address, dex.usd.dollars()));
    let divergence =
        price.divergence_bps.map(|bps| view! { <Fact label="Pool against oracle">{divergence(bps)}</Fact> });
    let warning = |text| view! { <Notice tone=Tone::Caution><Foreign text /></Notice> };
    view! {
        <p class="price">
            <strong>{price.usd.dollars()}</strong>
            " "
            <span class="badge" data-tone=tone.name()><Icon name=tone.name() />{trust}</span>
        </p>
        <p class="hint"><Foreign text=price.basis /></p>
        {price.warnings.into_iter().map(warning).collect_view()}
        <dl class="ledger">{oracle}{dex}{depth}{divergence}</dl>
    }
    .into_any()
}

fn divergence(bps: i64) -> String {
    let gap = percent(bps.unsigned_abs().try_into().unwrap_or(u32::MAX));
    match bps {
        0 => "In line".into(),
        1.. => format!("{gap} above"),
        ..0 => format!("{gap} below"),
    }
}
