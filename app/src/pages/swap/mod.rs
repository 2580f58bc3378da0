//! `/swap`: a quote that stays fresh, and the signing of it.

mod action;
mod check;
mod details;
mod feed;
mod flow;
mod form;
mod picker;
mod record;
mod review;
mod route;
mod sides;
mod slippage;
mod status;
mod wish;

use std::sync::Arc;

use capo_browser_host::BrowserHost;
use capo_core::chain::Rpc;
use leptos::{html::Section, prelude::*};

use crate::{
    connection::{ChainStatus, Connection},
    on_demand::on_demand,
    shell::Settings,
    storage,
    ui::{Notice, Tone, set_title},
    wallet::{Wallet, WalletButton},
};
use action::MainButton;
use check::{Check, CheckNotice};
use details::{DetailsCard, Warnings};
use feed::Feed;
use flow::Flow;
use form::Form;
use route::RouteCard;
use sides::Sides;
use slippage::SlippageSetting;
use status::Fill;

/// The chain that the page reads.
#[derive(Clone, Copy)]
struct Source {
    chain_id: u64,
    rpc: StoredValue<Arc<Rpc<BrowserHost>>>,
}

/// All that the page knows. It is made anew when the endpoints change, but for the form.
#[derive(Clone, Copy)]
struct Desk {
    source: Source,
    wallet: Wallet,
    form: Form,
    feed: Feed,
    check: Check,
    flow: Flow,
}

#[component]
pub(crate) fn SwapPage() -> impl IntoView {
    set_title("Swap");
    let (connection, form) = (Connection::current(), Form::from_link());
    let body = move || match (connection.chain.get(), connection.rpc()) {
        (ChainStatus::Connecting, _) => {
            view! { <div class="card"><Notice tone=Tone::Busy>"Connecting to the chain…"</Notice></div> }
                .into_any()
        }
        (chain, Some(Ok(rpc))) if let Some(chain_id) = chain.id() => {
            untrack(|| desk(form, Source { chain_id, rpc: StoredValue::new(Arc::new(rpc)) }))
        }
        _ => offline(connection),
    };
    view! {
        <div class="container swap">
            <div class="swap-head"><h1>"Swap"</h1><WalletButton /></div>
            {body}
        </div>
    }
}

/// The router and the signing are downloads of their own, so that the form need not wait for them.
fn desk(form: Form, source: Source) -> AnyView {
    let wallet = Wallet::current();
    form.look_up_tokens(source);
    let feed = Feed::start(source, form, wallet);
    let check = Check::start(source, form, feed);
    let desk = Desk { source, wallet, form, feed, check, flow: Flow::new(source, form, check) };
    let may_sign = Memo::new(move |earlier| {
        earlier == Some(&true) || wallet.account().is_some() || storage::PENDING.get().is_some()
    });
    let signing = on_demand!(signing(desk: Desk), review::start(desk));
    let quoting = on_demand!(quoting(desk: Desk), aside(desk));

    let was_reviewing = StoredValue::new(false);
    let card = move || {
        if form.locked.get() {
            was_reviewing.set_value(true);
            return None;
        }
        // The button that led back here is gone, and the focus with it.
        let card = NodeRef::<Section>::new();
        card.on_load(move |card| _ = was_reviewing.get_value().then(|| card.focus()));
        Some(view! {
            <section class="card swap-card" aria-label="Your swap" tabindex="-1" node_ref=card>
                <Sides desk />
                <SlippageSetting form />
                <Warnings desk />
                <CheckNotice check />
                <MainButton desk proceed=accept_quote />
            </section>
        })
    };
    view! {
        <div class="swap-columns">
            {card}
            <div hidden=move || !form.locked.get()>{move || may_sign.get().then(signing)}</div>
            <div class="stack">{quoting()}</div>
        </div>
    }
    .into_any()
}

fn aside(desk: Desk) -> impl IntoView {
    desk.feed.start_quoting(desk.source);
    wish::grant(desk);
    let swapped = Memo::new(move |_| desk.flow.is_swapped());
    move || match swapped.get() {
        true => view! { <Fill desk /> }.into_any(),
        false => view! { <DetailsCard desk /><RouteCard desk /> }.into_any(),
    }
}

fn accept_quote(desk: Desk) {
    if let Some(quote) = untrack(|| desk.feed.quote()) {
        desk.flow.accept(quote);
    }
}

fn offline(connection: Connection) -> AnyView {
    view! {
        <div class="card swap-card" role="alert">
            <Notice tone=Tone::Note>"Capo cannot read the chain, so it cannot quote a swap."</Notice>
            <div class="actions">
                <button type="button" class="button primary" on:click=move |_| connection.reconnect()>"Try again"</button>
                {Settings::current().button()}
            </div>
        </div>
    }
    .into_any()
}
