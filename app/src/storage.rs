//! What the app keeps in the browser.
//!
//! A key's format never changes, so what an old release stored keeps opening: a new format takes a new key.

use leptos::prelude::window;

#[derive(Clone, Copy)]
pub(crate) struct Stored(&'static str);

/// The endpoint that replaces the defaults, as a bare URL.
pub(crate) const RPC_URL: Stored = Stored("capo.rpc-url.v1");
/// `light` or `dark`. `public/boot.js` applies it before the first paint.
pub(crate) const THEME: Stored = Stored("capo.theme.v1");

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
}

fn local_storage() -> Result<web_sys::Storage, Unavailable> {
    window().local_storage().ok().flatten().ok_or(Unavailable)
}
