//! Where things are, in the app and outside it.

use std::fmt::Display;

use alloy::primitives::B256;
pub(crate) use capo_core::links::{SWAP, SwapQuery, YIELD};
use capo_core::{
    links::with_query,
    network::{BASE_CHAIN_ID, base::EXPLORER_URL},
    token::Subject,
};
use leptos_router::params::ParamsMap;

pub(crate) const PORTFOLIO: &str = "/portfolio";
pub(crate) const EXPLORER: &str = "/explorer";
pub(crate) const ASK: &str = "/ask";
pub(crate) const QUESTION: &str = "q";

const SIZE: &str = "size";
const BLOCK: &str = "block";

/// What a token page's address asks for, as it was written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TokenQuery {
    pub(crate) size: Option<String>,
    pub(crate) block: Option<String>,
}

impl TokenQuery {
    pub(crate) fn read(query: &ParamsMap) -> Self {
        Self { size: query.get(SIZE), block: query.get(BLOCK) }
    }

    pub(crate) fn block_number(&self) -> Option<u64> {
        self.block.as_ref()?.parse().ok()
    }

    pub(crate) fn page(&self, subject: Subject) -> String {
        self.after(format!("/token/{subject}"))
    }

    pub(crate) fn after(&self, path: String) -> String {
        with_query(path, &[(SIZE, &self.size), (BLOCK, &self.block)])
    }
}

/// For the default size, at the latest block.
pub(crate) fn token_page(subject: Subject) -> String {
    TokenQuery::default().page(subject)
}

pub(crate) fn ask_page(text: &str) -> String {
    with_query(ASK.into(), &[(QUESTION, &Some(text.into()))])
}

pub(crate) fn tx_page(hash: B256) -> String {
    format!("/tx/{hash}")
}

pub(crate) fn absolute(path: &str) -> String {
    leptos::prelude::window().location().origin().unwrap_or_default() + path
}

/// Only Base has an explorer: the same address there says nothing about another chain.
pub(crate) fn explorer(chain_id: u64, section: &str, id: impl Display) -> Option<String> {
    (chain_id == BASE_CHAIN_ID).then(|| format!("{EXPLORER_URL}/{section}/{id}"))
}
