//! A phone's browser has no extensions, so the page must be opened inside a wallet's own.

use leptos::prelude::*;
use leptos_router::location::Url;

pub(super) fn is_phone() -> bool {
    let touch_only =
        window().match_media("(pointer: coarse)").ok().flatten().is_some_and(|query| query.matches());
    touch_only || window().navigator().user_agent().is_ok_and(|agent| agent.contains("Mobi"))
}

/// Each wallet's name, and the link that opens this page in it.
pub(super) fn links() -> [(&'static str, String); 4] {
    let location = window().location();
    let page = location.href().unwrap_or_default();
    let bare = page.split_once("://").map_or(page.as_str(), |(_, rest)| rest);
    let (escaped, origin) = (Url::escape(&page), Url::escape(&location.origin().unwrap_or_default()));
    [
        ("Coinbase Wallet", format!("https://go.cb-w.com/dapp?cb_url={escaped}")),
        ("MetaMask", format!("https://link.metamask.io/dapp/{bare}")),
        ("Phantom", format!("https://phantom.app/ul/browse/{escaped}?ref={origin}")),
        ("Trust Wallet", format!("https://link.trustwallet.com/open_url?coin_id=60&url={escaped}")),
    ]
}
