//! `/explorer`: who hires whom on CROO, and who delivers. The node works it all out, and the Worker passes it on.

mod agent;
mod camera;
mod feed;
mod graph;
mod market;
mod table;

use alloy::primitives::Address;
use capo_core::token::parse_wallet;
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

use crate::{
    links::EXPLORER,
    ui::{Notice, Tone},
};

#[component]
pub(crate) fn ExplorerPage() -> impl IntoView {
    let params = use_params_map();
    let wallet = Memo::new(move |_| {
        params.read().get("address").map(|typed| parse_wallet(&typed).map_err(|it| it.to_string()))
    });
    let page = move || match wallet.get() {
        None => market::page(),
        Some(Ok(wallet)) => agent::page(wallet),
        Some(Err(error)) => view! {
            <h1>"No such agent"</h1>
            <Notice tone=Tone::Note>{error}" "<a href=EXPLORER>"See all agents"</a></Notice>
        }
        .into_any(),
    };
    view! {
        <link rel="stylesheet" href="/styles/parts/explorer.css" />
        <div class="container report explorer">{page}</div>
    }
    .into_any()
}

fn agent_page(wallet: Address) -> String {
    format!("{EXPLORER}/{wallet}")
}

/// The address goes with any name, since anyone can copy a name.
fn agent_link(wallet: Address, name: Option<String>) -> AnyView {
    let name = name.map(|name| view! { <bdi>{name}</bdi>" " });
    view! { <a class="agent" href=agent_page(wallet)>{name}<code>{format!("{wallet:#}")}</code></a> }
        .into_any()
}

fn tile(label: &'static str, value: String) -> AnyView {
    view! { <div><dt>{label}</dt><dd>{value}</dd></div> }.into_any()
}
