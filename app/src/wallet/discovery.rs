//! Finds wallets by EIP-6963, or as `window.ethereum` where none announces itself.

use capo_core::text::printable;
use leptos::{ev, prelude::*};
use wasm_bindgen::JsValue;
use web_sys::Event;

use super::{
    Wallet, demo,
    provider::{Provider, field},
};

const INJECTED: &str = "injected";
const MAX_WALLETS: usize = 24;
const MAX_ICON_BYTES: usize = 256 << 10;

/// A wallet as it describes itself. Nothing vouches for its name.
#[derive(Clone)]
pub(super) struct Offered {
    /// Its `rdns`, which unlike its `uuid` is the same after a reload.
    pub(super) id: String,
    pub(super) name: String,
    /// A data URI, so that showing it contacts nobody.
    pub(super) icon: Option<String>,
    pub(super) provider: Provider,
}

impl Offered {
    fn announced(detail: &JsValue) -> Option<Self> {
        let info = field(detail, "info");
        let text = |name| field(&info, name).as_string().filter(|text| !text.trim().is_empty());
        Some(Self {
            id: printable(&text("rdns").or_else(|| text("name"))?, 128),
            name: printable(&text("name")?, 32),
            icon: text("icon")
                .map(|icon| icon.trim().to_owned())
                .filter(|icon| icon.starts_with("data:image/") && icon.len() <= MAX_ICON_BYTES),
            provider: Provider::of(field(detail, "provider"))?,
        })
    }

    fn injected() -> Option<Self> {
        let provider = Provider::of(field(&window(), "ethereum"))?;
        Some(Self { id: INJECTED.into(), name: "Browser wallet".into(), icon: None, provider })
    }
}

/// For the life of the app, since a wallet may start after it.
pub(super) fn listen(wallet: Wallet) {
    _ = window_event_listener(ev::Custom::<Event>::new("eip6963:announceProvider"), move |event| {
        let Some(offered) = Offered::announced(&field(&event, "detail")) else { return };
        if offered.id != demo::ID {
            // A wallet that announces itself is the one behind `window.ethereum` too.
            wallet.offered.write().retain(|known| known.id != INJECTED);
        } else if demo::node_url(wallet.connection).is_none() {
            return;
        }
        let is_new = wallet.offered.with_untracked(|known| {
            known.len() < MAX_WALLETS && known.iter().all(|known| known.id != offered.id)
        });
        if is_new {
            wallet.add(offered);
        }
    });
    _ = window_event_listener(ev::Custom::<Event>::new("ethereum#initialized"), move |_| look_again(wallet));
    look_again(wallet);
}

pub(super) fn look_again(wallet: Wallet) {
    _ = Event::new("eip6963:requestProvider").and_then(|request| window().dispatch_event(&request));
    if untrack(|| has_none(wallet))
        && let Some(injected) = Offered::injected()
    {
        wallet.add(injected);
    }
}

/// Whether the browser has no wallet of its own.
pub(super) fn has_none(wallet: Wallet) -> bool {
    wallet.offered.read().iter().all(|offered| offered.id == demo::ID)
}
