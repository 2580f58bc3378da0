//! What the app keeps in the browser.
//!
//! A key's format never changes, so what an old release stored keeps opening: a new format takes a new key.

use leptos::prelude::window;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

#[derive(Clone, Copy)]
pub(crate) struct Stored(&'static str);

/// The endpoint that replaces the defaults, as a bare URL.
pub(crate) const RPC_URL: Stored = Stored("capo.rpc-url.v1");
/// `light` or `dark`. `public/boot.js` applies it before the first paint.
pub(crate) const THEME: Stored = Stored("capo.theme.v1");
/// The `rdns` of the wallet to reconnect.
pub(crate) const WALLET: Stored = Stored("capo.wallet.v1");
/// A list of `wallet::history::UsedToken`.
pub(crate) const TOKENS: Stored = Stored("capo.tokens.v1");
/// A list of `wallet::history::CompletedSwap`.
pub(crate) const SWAPS: Stored = Stored("capo.swaps.v1");
/// A list of `pages::portfolio::costs::Costed`: what was read from the hashes of those swaps.
pub(crate) const COSTS: Stored = Stored("capo.costs.v1");
/// A list of `pages::portfolio::book::AddedToken`.
pub(crate) const PORTFOLIO: Stored = Stored("capo.portfolio.v1");
/// A list of `swap::signing::Flight`.
pub(crate) const PENDING: Stored = Stored("capo.pending.v1");
/// A percentage, such as `0.5%`.
pub(crate) const SLIPPAGE: Stored = Stored("capo.slippage.v1");
/// `on` while "Analyze, no trade" is.
pub(crate) const ANALYZE_ONLY: Stored = Stored("capo.analyze-only.v1");
/// A `model::OwnModel`, key included.
pub(crate) const MODEL: Stored = Stored("capo.model.v1");

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("This browser does not let Capo store settings, so the change lasts until you reload.")]
pub(crate) struct Unavailable;

impl Stored {
    pub(crate) fn get(self) -> Option<String> {
        local_storage().ok()?.get_item(self.0).ok()?
    }

    /// `None` forgets the value.
    pub(crate) fn set(self, value: Option<&str>) -> Result<(), Unavailable> {
        let storage = local_storage()?;
        match value {
            Some(value) => storage.set_item(self.0, value),
            None => storage.remove_item(self.0),
        }
        .map_err(|_| Unavailable)
    }

    /// The entries of a JSON array. One that does not parse costs only itself.
    pub(crate) fn list<T: DeserializeOwned>(self) -> Vec<T> {
        let entries: Option<Vec<Value>> = self.get().and_then(|text| serde_json::from_str(&text).ok());
        entries.into_iter().flatten().filter_map(|entry| serde_json::from_value(entry).ok()).collect()
    }

    pub(crate) fn set_list<T: Serialize>(self, entries: &[T]) -> Result<(), Unavailable> {
        self.set(serde_json::to_string(entries).ok().filter(|_| !entries.is_empty()).as_deref())
    }
}

fn local_storage() -> Result<web_sys::Storage, Unavailable> {
    window().local_storage().ok().flatten().ok_or(Unavailable)
}
