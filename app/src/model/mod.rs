//! The user's own model. Its key is kept in this browser, and goes to its endpoint and nowhere else.
//!
//! Only parts that load on demand may use this module, or it joins the first load.

mod settings;
mod wire;

use std::cell::RefCell;

use capo_core::chain::check_url;
use leptos::prelude::window;
use serde_json::{Value, json};
use web_sys::Url;

pub(crate) use settings::ModelSettings;

use crate::storage::{self, Unavailable};
use wire::Format;

/// It has no `Debug`, since it holds a key.
#[derive(Clone, PartialEq)]
pub(crate) struct OwnModel {
    format: Format,
    /// As [`endpoint`] gives it.
    url: String,
    name: String,
    /// Empty for an endpoint that needs none.
    key: String,
}

thread_local! {
    /// Stands in for storage in a browser that has none.
    static UNSTORED: RefCell<Option<OwnModel>> = const { RefCell::new(None) };
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
enum EndpointError {
    #[error("Give an endpoint that starts with https://, or with http:// on 127.0.0.1 or localhost.")]
    Insecure,
    #[error("Give the endpoint with no password, ? or # in it. The key has a field of its own.")]
    Extras,
    #[error("That is Capo's own address, and Capo never takes your key. Give your model's endpoint.")]
    Ours,
}

impl OwnModel {
    /// Read anew each time, so that a key removed in another tab is gone from this one.
    pub(crate) fn saved() -> Option<Self> {
        let Some(text) = storage::MODEL.get() else { return UNSTORED.with_borrow(Clone::clone) };
        let stored: Value = serde_json::from_str(&text).ok()?;
        let field = |name: &str| stored[name].as_str();
        Some(Self {
            format: Format::named(field("format")?)?,
            url: endpoint(field("url")?).ok()?,
            name: field("name")?.into(),
            key: field("key")?.into(),
        })
    }

    /// `None` removes it. The change applies even if it cannot be stored.
    fn save(model: Option<&Self>) -> Result<(), Unavailable> {
        let text = model.map(|Self { format, url, name, key }| {
            json!({ "format": format.name(), "url": url, "name": name, "key": key }).to_string()
        });
        // If the new one does not fit, the old one must not stay in use.
        let stored = storage::MODEL.set(None).and_then(|()| storage::MODEL.set(text.as_deref()));
        UNSTORED.set(model.filter(|_| stored.is_err()).cloned());
        stored
    }
}

/// Judged by the browser's own parser, which is the one that decides where a request goes.
fn endpoint(typed: &str) -> Result<String, EndpointError> {
    let url = check_url(typed).ok().and_then(|url| Url::new(&url).ok()).ok_or(EndpointError::Insecure)?;
    let is_loopback = |host: &str| matches!(host, "127.0.0.1" | "localhost");
    let here = window().location();
    let own_host = here.hostname().unwrap_or_default();
    let is_our_host = url.hostname() == own_host || is_loopback(&url.hostname()) && is_loopback(&own_host);
    if url.protocol() != "https:" && !is_loopback(&url.hostname()) {
        Err(EndpointError::Insecure)
    } else if ![url.username(), url.password(), url.search(), url.hash()].concat().is_empty() {
        Err(EndpointError::Extras)
    } else if is_our_host && here.port() == Ok(url.port()) {
        Err(EndpointError::Ours)
    } else {
        Ok(url.origin() + url.pathname().trim_end_matches('/'))
    }
}
