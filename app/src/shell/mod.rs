//! What surrounds every page.

mod settings;
mod theme;

use leptos::{html::Main, prelude::*};
use leptos_router::hooks::use_location;

pub(crate) use settings::Settings;

use crate::{
    connection::{ChainStatus, Connection},
    links,
    ui::{Icon, TokenSearch, Tone},
};
use settings::SettingsDialog;
use theme::ThemeSwitch;

#[component]
pub(crate) fn Shell(children: Children) -> impl IntoView {
    let settings = Settings::default();
    provide_context(settings);

    let path = use_location().pathname;
    let main = NodeRef::<Main>::new();
    // Without a page load, a keyboard or screen reader would be left on a link that is gone.
    Effect::new(move |previous: Option<String>| {
        let path = path.get();
        if previous.is_some_and(|previous| previous != path) {
            main.get_untracked().map(|main| main.focus());
        }
        path
    });

    view! {
        // `external` leaves the jump to the browser, which moves the focus too.
        <a class="skip-link" href="#main" rel="external">"Skip to content"</a>
        <header class="masthead">
            <div class="container">
                <a class="brand" href="/"><Icon name="capo" />"Capo"</a>
                <nav class="masthead-links" aria-label="Pages">
                    <a href=links::SWAP aria-current=move || (path.get() == links::SWAP).then_some("page")>"Swap"</a>
                    <a href=links::PORTFOLIO aria-current=move || path.read().starts_with(links::PORTFOLIO).then_some("page")>"Portfolio"</a>
                    <a href=links::YIELD aria-current=move || (path.get() == links::YIELD).then_some("page")>"Yield"</a>
                    <a href=links::EXPLORER aria-current=move || path.read().starts_with(links::EXPLORER).then_some("page")>"Agents"</a>
                </nav>
                <Show when=move || !matches!(path.read().as_str(), "/" | links::ASK)><TokenSearch /></Show>
                <div class="masthead-tools">
                    <ChainButton settings />
                    <ThemeSwitch />
                </div>
            </div>
        </header>
        <main id="main" tabindex="-1" node_ref=main>{children()}</main>
        <footer class="colophon">
            <div class="container">
                <p>"A report describes one block, one pool and one trade size. It is evidence, never a promise."</p>
                <nav aria-label="Tools">
                    <a href="/approvals">"Approvals"</a>
                    <a href="/verify">"Verify an attestation"</a>
                </nav>
            </div>
        </footer>
        <ChainBanner />
        <SettingsDialog settings />
    }
}

#[component]
fn ChainButton(settings: Settings) -> impl IntoView {
    let chain = Connection::current().chain;
    let tone = move || match chain.get() {
        ChainStatus::Connecting => Tone::Busy,
        ChainStatus::Offline => Tone::Bad,
        ChainStatus::Base => Tone::Good,
        ChainStatus::Demo | ChainStatus::Other(_) => Tone::Caution,
    };
    view! {
        <button type="button" class="button chain-button" aria-haspopup="dialog" on:click=move |_| settings.open()>
            <span class="dot" data-tone=move || tone().name()></span>
            <span class="visually-hidden">"Settings: "</span>
            {move || chain.get().label()}
            <Icon name="settings" />
        </button>
    }
}

/// It sticks to the foot of the window, where it is always in view and its arrival moves nothing.
#[component]
fn ChainBanner() -> impl IntoView {
    let chain = Connection::current().chain;
    move || {
        let chain = chain.get();
        let warning = match chain {
            ChainStatus::Demo => "These are not Base’s real prices.",
            ChainStatus::Other(_) => "Your RPC endpoint does not serve Base.",
            ChainStatus::Connecting | ChainStatus::Offline | ChainStatus::Base => return None,
        };
        Some(view! {
            <aside class="chain-banner" aria-label="Chain in use">
                <strong>{chain.label()}". "</strong>
                {warning}
            </aside>
        })
    }
}
