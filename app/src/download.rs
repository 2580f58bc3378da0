//! Hands the user a file that was made in the page.

use gloo_timers::callback::Timeout;
use leptos::prelude::document;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlAnchorElement, Url, js_sys::Array};

/// Some browsers read the file only once the user has agreed to save it.
const LIFETIME_MS: u32 = 60_000;

pub(crate) fn save(name: &str, text: &str) -> Result<(), JsValue> {
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&Array::of1(&text.into()))?)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Timeout::new(LIFETIME_MS, move || _ = Url::revoke_object_url(&url)).forget();
    Ok(())
}
