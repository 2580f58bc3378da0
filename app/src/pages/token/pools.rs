//! The pools that the token trades in.

use capo_core::{
    amount::Figure,
    price::PoolSummary,
    text::{percent, short_address},
};
use leptos::prelude::*;

use super::run::Run;
use crate::{
    links,
    ui::{Card, CopyButton, ExplorerLink, Foreign, Skeleton},
};

#[component]
pub(super) fn PoolsCard(run: Run) -> impl IntoView {
    let pools = run.select(|report| (report.pools.clone(), report.chain_id));
    let body = move || match pools() {
        Some((pools, chain_id)) if !pools.is_empty() => view! {
            <ul class="pools">{pools.into_iter().map(|pool| row(pool, chain_id)).collect_view()}</ul>
            <p class="hint">"Depth is the most that sellers can take out of a pool."</p>
        }
        .into_any(),
        _ if run.is_running() => view! { <p><Skeleton /></p> }.into_any(),
        _ => view! { <p class="empty">"No pool to show."</p> }.into_any(),
    };
    view! { <Card title="Pools">{body}</Card> }
}

fn row(pool: PoolSummary, chain_id: u64) -> impl IntoView {
    let contract = |address| {
        let href = links::explorer(chain_id, "address", address);
        view! { <ExplorerLink href><code title=format!("{address}")>{short_address(address)}</code></ExplorerLink> }
            .into_any()
    };
    // All V4 pools share one address.
    let place = match pool.id {
        Some(id) => view! {
            "id "<code title=id.to_string()>{format!("{id:#}")}</code>
            <CopyButton label="Copy pool id" icon="copy" text=id.to_string() compact=true />
        }
        .into_any(),
        None => contract(pool.address),
    };
    let hook = pool.hook.map(|hook| {
        view! { <span class="hook">"Its hook, "{contract(hook)}", can charge or refuse a swap."</span> }
    });
    view! {
        <li>
            <strong>{pool.venue}" · "<Foreign text=pool.paired_with /></strong>
            <strong>{pool.depth_usd.map_or("Unknown".into(), Figure::dollars)}</strong>
            <span>{percent(pool.fee_bps)}" fee · "{place}</span>
            <span>"depth"</span>
            {hook}
        </li>
    }
}
