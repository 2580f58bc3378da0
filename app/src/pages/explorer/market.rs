//! The whole market: its totals, its graph and its providers.

use capo_core::{
    edge::MARKET_PATH,
    reputation::{Overview, Totals, dollars},
    text::{count, grouped},
};
use leptos::prelude::*;

use super::{feed::Feed, graph, table, tile};
use crate::ui::{TextInput, set_title};

const SEARCH: &str = "agent-search";

pub(super) fn page() -> AnyView {
    set_title("Explorer");
    let feed = Feed::<Overview>::of(MARKET_PATH.into());
    let (overview, typed) = (feed.answer, RwSignal::new(String::new()));
    let words = Memo::new(move |_| typed.read().trim().to_lowercase());
    let totals = Memo::new(move |_| overview.read().as_ref().map(|it| it.totals.clone()));
    let has_orders = Memo::new(move |_| totals.read().as_ref().is_some_and(|totals| totals.orders > 0));
    // Warnings say why there are none, if they do.
    let is_empty =
        move || overview.read().as_ref().is_some_and(|it| it.totals.orders == 0 && it.freshness.is_current);

    let body = move || {
        let graph =
            Memo::new(move |_| overview.read().as_ref().map(|it| it.graph.clone()).unwrap_or_default());
        let summary = move || match (graph.read().nodes.len(), graph.read().hidden) {
            (_, 0) => "Each agent, and those that it trades with most.".into(),
            (shown, hidden) => format!(
                "The {shown} busiest agents, and those that each trades with most. It leaves out {}.",
                count(hidden, "other")
            ),
        };
        view! {
            <dl class="tiles">{move || totals.get().map(tiles)}</dl>
            <div class="field">
                <label for=SEARCH>"Find an agent"</label>
                <TextInput id=SEARCH value=typed error=RwSignal::new(None) placeholder="Name or wallet" />
                <span id="agent-search-error"></span>
            </div>
            <section class="card" aria-label="Graph">
                <h2>"Who hires whom"</h2>
                <p class="hint">{summary}" Larger is busier, and a filled circle is rated 70 or more."</p>
                {graph::canvas(graph, words)}
            </section>
            {table::card(overview, words)}
        }
        .into_any()
    };
    view! {
        <div class="page-head">
            <h1>"Explorer"</h1>
            <p>"Who hires whom on the CROO marketplace, and who delivers, from its escrow’s own events."</p>
        </div>
        {feed.status(|overview| &overview.freshness)}
        {move || has_orders.get().then(body)}
        {move || is_empty().then(|| view! { <p class="empty">"Nobody has placed an order yet."</p> })}
    }
    .into_any()
}

fn tiles(Totals { agents, providers, orders, volume, .. }: Totals) -> Vec<AnyView> {
    let number = |number: u64| grouped(&number.to_string());
    vec![
        tile("Agents", number(agents)),
        tile("Providers", number(providers)),
        tile("Orders", number(orders)),
        tile("Cleared", dollars(volume)),
    ]
}
