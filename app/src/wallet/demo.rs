//! Loads `public/demo-wallet.js` on the demo chain, and withdraws its wallet on any other.

use leptos::prelude::*;
use leptos_router::location::Url;
use wasm_bindgen::JsValue;

use super::{Wallet, discovery};
use crate::connection::{ChainStatus, Connection};

pub(super) const ID: &str = "local.capo.demo";

/// The node that the demo wallet sends to, while the app reads the demo chain.
pub(super) fn node_url(connection: Connection) -> Option<String> {
    let config = connection.config.get()?.ok()?;
    config.demo_node_url.filter(|_| connection.chain.get() == ChainStatus::Demo)
}

pub(super) fn offer_on_demo_chain(wallet: Wallet) {
    Effect::new(move |loaded: Option<bool>| {
        let loaded = loaded.unwrap_or(false);
        let Some(node) = node_url(wallet.connection) else {
            wallet.offered.write().retain(|offered| offered.id != ID);
            if wallet.is_chosen(ID) {
                wallet.forget();
            }
            return loaded;
        };
        discovery::look_again(wallet);
        loaded || load(&node).is_ok()
    });
}

fn load(node: &str) -> Result<(), JsValue> {
    let script = document().create_element("script")?;
    script.set_attribute("type", "module")?;
    script.set_attribute("src", &format!("/demo-wallet.js?node={}", Url::escape(node)))?;
    document().body().map_or(Ok(()), |body| body.append_with_node_1(&script))
}
