//! What the report was read from: the pools and the block.

use capo_core::{
    amount::Figure,
    chain::BlockRef,
    price::PoolSummary,
    text::{grouped, percent, short_address},
};
use leptos::prelude::*;
use web_sys::js_sys::Date;

use super::run::Run;
use crate::{
    connection::ChainStatus,
    links,
    ui::{Card, ExplorerLink, Fact, Foreign, Skeleton},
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
    let href = links::explorer(chain_id, "address", pool.address);
    view! {
        <li>
            <strong>{pool.venue}" · "<Foreign text=pool.paired_with /></strong>
            <strong>{pool.depth_usd.map_or("Unknown".into(), Figure::dollars)}</strong>
            <span>
                {percent(pool.fee_bps)}" fee · "
                <ExplorerLink href><code title=pool.address.to_string()>{short_address(pool.address)}</code></ExplorerLink>
            </span>
            <span>"depth"</span>
        </li>
    }
}

#[component]
pub(super) fn BlockCard(run: Run) -> impl IntoView {
    let block = run.select(|report| (report.block, report.chain_id));
    let body = move || {
        let Some((BlockRef { number, hash, timestamp }, chain_id)) = block() else {
            return view! { <p><Skeleton /></p> }.into_any();
        };
        let href = links::explorer(chain_id, "block", number);
        view! {
            <dl class="ledger">
                <Fact label="Chain">{ChainStatus::of(chain_id).label()}</Fact>
                <Fact label="Block"><ExplorerLink href>{grouped(&number.to_string())}</ExplorerLink></Fact>
                <Fact label="Time">{local_time(timestamp)}</Fact>
                <Fact label="Hash"><code class="hash">{hash.to_string()}</code></Fact>
            </dl>
        }
        .into_any()
    };
    view! { <Card title="Read at">{body}</Card> }
}

fn local_time(unix_seconds: u64) -> String {
    let date = Date::new(&(unix_seconds.saturating_mul(1_000) as f64).into());
    date.to_locale_string("default", &wasm_bindgen::JsValue::UNDEFINED).into()
}
