//! The button that names the account, and the dialog that connects one.

use alloy::primitives::Address;
use capo_core::text::short_address;
use leptos::{html::Dialog, prelude::*, task::spawn_local};

use super::{
    Wallet,
    discovery::{self, Offered},
    phone,
};
use crate::ui::{CopyButton, Foreign, Icon, Notice, Tone};

/// A page that uses the wallet has one of these in its header.
#[component]
pub(crate) fn WalletButton() -> impl IntoView {
    let wallet = Wallet::current();
    let dialog = NodeRef::<Dialog>::new();
    Effect::new(move || match (dialog.get(), wallet.dialog_open.get()) {
        (Some(dialog), true) => _ = dialog.show_modal(),
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    });
    on_cleanup(move || wallet.dialog_open.set(false));

    let face = move || match wallet.account() {
        Some(account) => view! {
            {icon(wallet.chosen.get().and_then(|chosen| chosen.icon))}
            <span class="visually-hidden">"Wallet: "</span>
            <code>{short_address(account)}</code>
        }
        .into_any(),
        None => view! { <Icon name="wallet" />"Connect" }.into_any(),
    };
    let content = move || {
        wallet.dialog_open.get().then(|| match wallet.account() {
            Some(account) => connected(wallet, account),
            None => choices(wallet),
        })
    };

    view! {
        <button type="button" class="button wallet-button" aria-haspopup="dialog" on:click=move |_| wallet.open_dialog()>
            {face}
        </button>
        <dialog class="dialog wallet-dialog" aria-labelledby="wallet-title" node_ref=dialog on:close=move |_| wallet.dialog_open.set(false)>
            <h2 id="wallet-title">{move || if wallet.account().is_some() { "Your wallet" } else { "Connect a wallet" }}</h2>
            <div class="stack">{content}</div>
            <form method="dialog" class="dialog-close">
                <button class="icon-button" aria-label="Close"><Icon name="close" /></button>
            </form>
        </dialog>
    }
    .into_any()
}

fn connected(wallet: Wallet, account: Address) -> AnyView {
    let name = wallet.chosen.get().map(|chosen| chosen.name).unwrap_or_default();
    let disconnect = move |_| {
        wallet.disconnect();
        wallet.dialog_open.set(false);
    };
    view! {
        <p class="hint">"Connected with "<Foreign text=name /></p>
        <div class="snippet">
            <code>{account.to_string()}</code>
            <CopyButton label="Copy address" icon="copy" text=account.to_string() compact=true />
        </div>
        <div class="actions">
            <a class="button" href="/approvals" on:click=move |_| wallet.dialog_open.set(false)>"See its approvals"</a>
            <button type="button" class="button" on:click=disconnect>"Disconnect"</button>
        </div>
    }
    .into_any()
}

fn choices(wallet: Wallet) -> AnyView {
    let status = RwSignal::new(None::<(Tone, String)>);
    let choice = move |offered: Offered| {
        let face = view! { {icon(offered.icon.clone())}<Foreign text=offered.name.clone() /> };
        let connect = move |_| {
            let offered = offered.clone();
            status.set(Some((Tone::Busy, "Approve the connection in your wallet.".into())));
            spawn_local(async move {
                match wallet.connect(offered).await {
                    Ok(()) => wallet.dialog_open.set(false),
                    Err(error) => _ = status.try_set(Some((Tone::Note, error.to_string()))),
                }
            });
        };
        view! { <li><button type="button" class="choice" on:click=connect>{face}</button></li> }
    };
    view! {
        <ul class="choices">{move || wallet.offered.get().into_iter().map(choice).collect_view()}</ul>
        <div role="status">
            {move || status.get().map(|(tone, text)| view! { <Notice tone><Foreign text /></Notice> })}
        </div>
        {move || discovery::has_none(wallet).then(without_a_wallet)}
        <p class="hint">"Connecting shows Capo your address. Nothing moves until you sign it in your wallet."</p>
    }
    .into_any()
}

fn without_a_wallet() -> AnyView {
    if !phone::is_phone() {
        let advice = "This browser has no wallet extension. Install one, such as MetaMask, Rabby or Coinbase \
                      Wallet, and reload the page.";
        return view! { <Notice tone=Tone::Note>{advice}</Notice> }.into_any();
    }
    let links = phone::links().map(|(name, href)| {
        view! { <li><a class="choice" href=href rel="noreferrer"><Icon name="external" />"Open in "{name}</a></li> }
    });
    view! {
        <p>"This browser has no wallet. Open the page in your wallet’s app:"</p>
        <ul class="choices">{links}</ul>
    }
    .into_any()
}

/// An SVG cannot run scripts inside an `<img>`.
fn icon(data_uri: Option<String>) -> AnyView {
    match data_uri {
        Some(src) => view! { <img class="wallet-icon" src=src alt="" /> }.into_any(),
        None => view! { <Icon name="wallet" /> }.into_any(),
    }
}
