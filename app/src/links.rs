//! Where things are, in the app and outside it.

use std::fmt::Display;

use capo_core::{
    network::{BASE_CHAIN_ID, base::EXPLORER_URL},
    token::Subject,
};
use leptos_router::location::Url;

pub(crate) const SIZE_PARAMETER: &str = "size";

pub(crate) fn token_page(subject: Subject, size: Option<&str>) -> String {
    format!("/token/{subject}{}", size.map(size_query).unwrap_or_default())
}

/// `size` is text that `Size` parses.
pub(crate) fn size_query(size: &str) -> String {
    format!("?{SIZE_PARAMETER}={}", Url::escape(size))
}

/// Only Base has an explorer: the same address there says nothing about another chain.
pub(crate) fn explorer(chain_id: u64, section: &str, id: impl Display) -> Option<String> {
    (chain_id == BASE_CHAIN_ID).then(|| format!("{EXPLORER_URL}/{section}/{id}"))
}
