use capo_core::network::base;
use leptos::prelude::*;

use super::CopyButton;
use crate::connection::Connection;

/// A `capo` command that reads the chain that the page does, under a line that says what it `gives`. Each of
/// `parts` starts a line.
#[component]
pub(crate) fn Command(gives: &'static str, mut parts: Vec<String>) -> impl IntoView {
    let connection = Connection::current();
    // The user's own URL may hold a key. The site's are public.
    let is_private = connection.custom_url.read_untracked().is_some();
    if let Some(Ok(urls)) = connection.rpc_urls.get_untracked()
        && !is_private
        && urls != base::RPC_URLS
    {
        parts.extend(urls.iter().map(|url| format!(" --rpc-url '{url}'")));
    }
    let command = parts.concat();
    view! {
        <p class="hint">
            "This command gives " {gives} "."
            {is_private.then_some(" Add your own endpoint with --rpc-url: its URL may hold a key, so it is left out.")}
        </p>
        <div class="snippet">
            <code>{parts.into_iter().map(|part| view! { <span>{part}</span> }).collect_view()}</code>
            <CopyButton label="Copy command" icon="copy" text=command compact=true />
        </div>
    }
    .into_any()
}
