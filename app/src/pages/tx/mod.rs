//! `/tx/:hash`: the Notary's check of a transaction, and the short form of it that other pages embed.

mod brief;
mod checks;
mod fill;
mod inquiry;
mod record;
mod sandwich;

use alloy::primitives::B256;
use capo_core::{
    notary::{Attestation, parse_hash},
    token::Subject,
};
use leptos::prelude::*;
use leptos_router::{
    NavigateOptions,
    hooks::{use_navigate, use_params_map},
};

pub(super) use brief::Brief;

use super::not_found::DeadEnd;
use crate::{
    connection::Connection,
    links,
    on_demand::on_demand,
    shell::Settings,
    ui::{CopyButton, ExplorerLink, Icon, Panel, set_title},
};
use inquiry::{Inquiry, Origin, Stage};

/// The check of a swap that was just mined. Its code loads when it is first shown.
#[component]
pub(crate) fn FillCheck(hash: B256) -> impl IntoView {
    on_demand!(fill(hash: B256), brief::follow(hash))
}

#[component]
pub(crate) fn TxPage() -> impl IntoView {
    let params = use_params_map();
    move || match parse_hash(params.read().get_str("hash").unwrap_or_default()) {
        Ok(hash) => view! { <TxReport hash /> }.into_any(),
        Err(error) => {
            view! { <DeadEnd title="This link names no transaction" reason=error.to_string() /> }.into_any()
        }
    }
}

#[component]
fn TxReport(hash: B256) -> impl IntoView {
    let inquiry = Inquiry::start(hash, Origin::Pasted);
    let statement = inquiry.statement();
    let navigate = use_navigate();
    Effect::new(move || {
        if matches!(*inquiry.stage.read(), Stage::Pool) {
            let options = NavigateOptions { replace: true, ..Default::default() };
            navigate(&links::token_page(Subject::PoolId(hash)), options);
        }
        set_title(&format!("{}: {hash:#}", statement.read().title));
    });

    let (chain, settings) = (Connection::current().chain, Settings::current());
    let hash_line = move || {
        let href = chain.get().id().and_then(|chain_id| links::explorer(chain_id, "tx", hash));
        view! { <ExplorerLink href><code>{hash.to_string()}</code></ExplorerLink> }
    };
    let details = move || match &*inquiry.stage.read() {
        Stage::Attested(attestation) => Some(details(attestation)),
        _ => None,
    };

    view! {
        <div class="container report">
            <div class="identity">
                <h1>"Swap check"</h1>
                <div class="identity-address">
                    <span>{hash_line}</span>
                    <CopyButton label="Copy hash" icon="copy" text=hash.to_string() compact=true />
                </div>
                <div class="actions">
                    <CopyButton label="Copy link" icon="link" text=links::absolute(&links::tx_page(hash)) />
                    <button type="button" class="button" on:click=move |_| inquiry.check_again()>
                        <Icon name="again" />"Check again"
                    </button>
                </div>
            </div>
            <Panel label="Verdict" statement>{move || inquiry.blames_endpoint().then(|| settings.button())}</Panel>
            {details}
        </div>
    }
}

fn details(attestation: &Attestation) -> AnyView {
    let no_fills = attestation.fills.is_empty();
    view! {
        <div class="columns" class:no-fills=no_fills>
            <div class="stack">
                {sandwich::card(attestation)}
                {fill::cards(attestation)}
                {checks::cards(attestation)}
            </div>
            <div class="stack">
                {record::cost(attestation)}
                {record::place(attestation)}
                {record::take_away(attestation)}
            </div>
        </div>
    }
    .into_any()
}
