//! Values that came from the chain.

use alloy::primitives::Address;
use capo_core::{chain::BlockRef, text::grouped};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::js_sys::Date;

use super::Icon;
use crate::{connection::ChainStatus, links};

/// Text that a token or an endpoint may have written. It cannot reorder or paint over its neighbours.
#[component]
pub(crate) fn Foreign(text: String) -> impl IntoView {
    view! { <bdi dir="ltr">{text}</bdi> }.into_any()
}

/// One row of a `<dl>`.
#[component]
pub(crate) fn Fact(#[prop(into)] label: String, children: Children) -> impl IntoView {
    view! {
        <div>
            <dt>{label}</dt>
            <dd>{children()}</dd>
        </div>
    }
    .into_any()
}

/// An address in full, since a shortened one can be forged.
#[component]
pub(crate) fn Account(address: Address, chain_id: u64) -> impl IntoView {
    let href = links::explorer(chain_id, "address", address);
    view! { <ExplorerLink href><code>{address.to_string()}</code></ExplorerLink> }.into_any()
}

#[component]
pub(crate) fn BlockLink(number: u64, chain_id: u64) -> impl IntoView {
    let href = links::explorer(chain_id, "block", number);
    view! { <ExplorerLink href>{grouped(&number.to_string())}</ExplorerLink> }.into_any()
}

/// The block that an answer was read at.
#[component]
pub(crate) fn BlockFacts(block: BlockRef, chain_id: u64) -> impl IntoView {
    let BlockRef { number, hash, timestamp } = block;
    view! {
        <dl class="ledger">
            <Fact label="Chain">{ChainStatus::of(chain_id).label()}</Fact>
            <Fact label="Block"><BlockLink number chain_id /></Fact>
            <Fact label="Time">{local_time(timestamp)}</Fact>
            <Fact label="Hash"><code class="hash">{hash.to_string()}</code></Fact>
        </dl>
    }
    .into_any()
}

pub(crate) fn local_time(unix_seconds: u64) -> String {
    let date = Date::new(&(unix_seconds.saturating_mul(1_000) as f64).into());
    date.to_locale_string("default", &JsValue::UNDEFINED).into()
}

/// A link that opens in a new tab or, on a chain with no explorer, just its text.
#[component]
pub(crate) fn ExplorerLink(href: Option<String>, children: Children) -> impl IntoView {
    let Some(href) = href else { return children() };
    view! {
        <a href=href target="_blank" rel="noreferrer">
            {children()}
            <Icon name="external" />
            <span class="visually-hidden">" (opens BaseScan)"</span>
        </a>
    }
    .into_any()
}
