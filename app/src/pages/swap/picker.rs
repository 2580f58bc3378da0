//! Choosing a token: a known one, one used before, or any address or link.

use std::sync::Arc;

use capo_core::{
    swap::Funds,
    text::printable,
    token::{Asset, Token},
};
use leptos::{ev, html::Dialog, prelude::*};

use super::{
    Desk,
    form::Side,
    sides::{monogram, unverified},
};
use crate::{
    task::Task,
    ui::{Foreign, Icon, Notice, Tone},
    wallet::history,
};

const MAX_RECENT: usize = 8;

#[component]
pub(super) fn TokenPicker(desk: Desk, side: RwSignal<Side>, title: &'static str) -> impl IntoView {
    let (dialog, is_open) = (NodeRef::<Dialog>::new(), RwSignal::new(false));
    let typed = RwSignal::new(String::new());
    let rows = RwSignal::new(Vec::<Side>::new());
    let pasted = RwSignal::new(Side::Failed(String::new()));
    Side::keep_found(pasted, desk.source);

    let search = move |text: String| {
        let mut matching = listed(desk);
        matching.retain(|side| side.token().is_some_and(|token| is_match(&token, &text)));
        pasted.set(if matching.is_empty() { Side::parse(&text) } else { Side::Failed(String::new()) });
        rows.set(matching);
        typed.set(text);
    };
    let open = move |_| {
        search(String::new());
        is_open.set(true);
        dialog.get_untracked().map(|dialog| dialog.show_modal());
    };
    let choose = move |chosen: Side| {
        // What was stored of a token is only its name, so an unknown one is read afresh.
        desk.form.choose(side, chosen.asset().map_or(chosen, Side::of));
        dialog.get_untracked().inspect(|dialog| dialog.close());
    };
    let choose_first = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let first = rows
            .get_untracked()
            .into_iter()
            .chain([pasted.get_untracked()])
            .find(|side| side.asset().is_some());
        first.filter(|_| !typed.read_untracked().trim().is_empty()).map(choose);
    };

    let funds = RwSignal::new(None::<Arc<Funds>>);
    Effect::new(move || {
        funds.set(None);
        let (true, Some(account)) = (is_open.get(), desk.wallet.account()) else { return };
        let (rpc, assets) =
            (desk.source.rpc.get_value(), Vec::from_iter(listed(desk).iter().filter_map(Side::asset)));
        Task::scoped(async move { funds.set(Funds::read(&rpc, account, &assets).await.ok().map(Arc::new)) });
    });
    let row = move |side: Side| {
        let token = side.token()?;
        let asset = Asset::from(token.address);
        let held =
            move || Some(funds.get()?.balance(asset).filter(|held| !held.units.is_zero())?.figure().brief());
        let detail = if token.known {
            view! { <span class="hint">{token.name.clone()}</span> }.into_any()
        } else {
            unverified(&token)
        };
        Some(view! {
            <li>
                <button type="button" class="choice" on:click=move |_| choose(side.clone())>
                    {monogram(&token)}
                    <span class="choice-name"><Foreign text=token.symbol />" "{detail}</span>
                    " "
                    <span class="choice-balance">{held}</span>
                </button>
            </li>
        })
    };
    let list = move || rows.get().into_iter().chain([pasted.get()]).map(row).collect_view();
    let status = move || match pasted.get() {
        Side::Finding(_) => view! { <Notice tone=Tone::Busy>"Reading the token…"</Notice> }.into_any(),
        Side::Failed(text) if !text.is_empty() => {
            view! { <Notice tone=Tone::Note><Foreign text /></Notice> }.into_any()
        }
        _ => ().into_any(),
    };
    let face = move || match side.get() {
        Side::Found(_, token) => view! { {monogram(&token)}<Foreign text=token.symbol /> }.into_any(),
        Side::Finding(_) => view! { <Icon name="busy" />"Finding" }.into_any(),
        Side::Failed(_) => "Choose".into_any(),
    };

    view! {
        <button type="button" class="button token-button" aria-haspopup="dialog" on:click=open>
            <span class="visually-hidden">{title}": "</span>
            {face}
            <Icon name="chevron" />
        </button>
        <dialog class="dialog picker" aria-label=title node_ref=dialog on:close=move |_| is_open.set(false)>
            <h2>{title}</h2>
            <form class="search-box" on:submit=choose_first>
                <Icon name="search" />
                <input
                    class="input"
                    type="text"
                    aria-label="Name, address or link"
                    placeholder="Name, address or link"
                    autocomplete="off"
                    autocapitalize="off"
                    spellcheck="false"
                    prop:value=typed
                    on:input:target=move |event| search(event.target().value())
                />
            </form>
            <div role="status">{status}</div>
            <ul class="choices">{list}</ul>
            <form method="dialog" class="dialog-close">
                <button class="icon-button" aria-label="Close"><Icon name="close" /></button>
            </form>
        </dialog>
    }
    .into_any()
}

/// ETH, the known tokens, then those used before: a copied name never comes above its original.
fn listed(desk: Desk) -> Vec<Side> {
    let rpc = desk.source.rpc.get_value();
    let recent = history::tokens(desk.source.chain_id)
        .into_iter()
        .filter(|used| rpc.network().known(used.address).is_none());
    let recent = recent.take(MAX_RECENT).map(|used| {
        let symbol = printable(&used.symbol, 24);
        Token { address: used.address, name: symbol.clone(), symbol, decimals: 0, known: false }
    });
    let tokens =
        [Token::ether()].into_iter().chain(rpc.network().tokens.iter().map(Token::from)).chain(recent);
    tokens.map(|token| Side::Found(token.address.into(), token)).collect()
}

/// An address matches only as an address, never as part of a name that a token gave itself.
fn is_match(token: &Token, typed: &str) -> bool {
    let typed = typed.trim().to_ascii_lowercase();
    !typed.starts_with("0x")
        && [&token.symbol, &token.name].iter().any(|text| text.to_ascii_lowercase().contains(&typed))
}
