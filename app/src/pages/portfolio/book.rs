//! One wallet's portfolio, and the tokens that it is read over.

use std::sync::Arc;

use alloy::primitives::Address;
use capo_core::{
    advisor::portfolio::{MAX_TOKENS, Portfolio, TokensError, parse_tokens},
    network::Network,
    token::ETHER,
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    connection::{ChainStatus, Connection},
    storage::{self, Unavailable},
    task::Task,
    wallet::history::{self, CompletedSwap},
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct AddedToken {
    chain_id: u64,
    address: Address,
}

#[derive(Clone, Copy)]
pub(super) struct Book {
    pub(super) owner: Address,
    pub(super) connection: Connection,
    /// `None` while that is being asked, and `Some(None)` if the endpoint did not say.
    pub(super) chain_id: Memo<Option<Option<u64>>>,
    /// `None` until it is first read. It stays in view while it is read again.
    pub(super) reading: RwSignal<Option<Result<Arc<Portfolio>, String>>>,
    pub(super) is_reading: RwSignal<bool>,
    /// Of every chain, latest first.
    added: RwSignal<Vec<AddedToken>>,
    again: Trigger,
}

impl Book {
    pub(super) fn open(owner: Address) -> Self {
        let connection = Connection::current();
        let chain_id = Memo::new(move |_| {
            Some(connection.chain.get())
                .filter(|&chain| chain != ChainStatus::Connecting)
                .map(ChainStatus::id)
        });
        let book = Self {
            owner,
            connection,
            chain_id,
            reading: RwSignal::new(None),
            is_reading: RwSignal::new(true),
            added: RwSignal::new(storage::PORTFOLIO.list()),
            again: Trigger::new(),
        };
        Effect::new(move || {
            connection.rpc_urls.track();
            book.reading.set(None);
        });
        book
    }

    /// Reads the wallet whenever its tokens or the endpoints change.
    pub(super) fn keep_read(self) {
        let Self { owner, connection, chain_id, .. } = self;
        Effect::new(move || {
            self.again.track();
            self.is_reading.set(true);
            let Some((chain_id, rpc)) = chain_id.get().zip(connection.rpc()) else { return };
            let tokens = self.tokens();
            Task::scoped(async move {
                let read = async {
                    Portfolio::latest(&rpc?, owner, &tokens).await.map_err(|error| error.to_string())
                };
                match read.await {
                    // The endpoint is back. What is stored for its chain has yet to be looked at.
                    Ok(portfolio) if chain_id.is_none() => {
                        connection.chain.set(ChainStatus::of(portfolio.chain_id))
                    }
                    reading => {
                        self.reading.set(Some(reading.map(Arc::new)));
                        self.is_reading.set(false);
                    }
                }
            });
        });
    }

    pub(super) fn portfolio(self) -> Option<Arc<Portfolio>> {
        self.reading.get()?.ok()
    }

    pub(super) fn read_again(self) {
        self.connection.reconnect();
        self.again.notify();
    }

    pub(super) fn added(self) -> Vec<Address> {
        let chain_id = self.chain_id.get().flatten();
        self.added
            .read()
            .iter()
            .filter(|token| Some(token.chain_id) == chain_id)
            .map(|token| token.address)
            .collect()
    }

    /// Those that this wallet made in this browser, latest first.
    pub(super) fn swaps(self) -> Vec<CompletedSwap> {
        self.chain_id.get().flatten().map(|chain_id| history::swaps(chain_id, self.owner)).unwrap_or_default()
    }

    /// Gives how many were new, and whether they will be remembered.
    pub(super) fn add(self, typed: &str) -> Result<(usize, Result<(), Unavailable>), String> {
        let network = Network::default();
        let mut new = parse_tokens(&[typed], &network).map_err(|error| error.to_string())?;
        if new.is_empty() {
            return Err("Paste a token’s address.".into());
        }
        let chain_id = self.chain_id.get().flatten().ok_or("Capo is not connected to a chain. Try again.")?;
        let present = self.added();
        new.retain(|token| *token != ETHER && network.known(*token).is_none() && !present.contains(token));
        if present.len() + new.len() > MAX_TOKENS {
            return Err(TokensError::TooMany.to_string());
        }
        let entries = new.iter().map(|&address| AddedToken { chain_id, address });
        let stored = self.change(|added| {
            added.retain(|token| token.chain_id != chain_id || !new.contains(&token.address));
            added.splice(..0, entries.clone());
        });
        Ok((new.len(), stored))
    }

    pub(super) fn remove(self, address: Address) -> Result<(), Unavailable> {
        let chain_id = self.chain_id.get().flatten();
        self.change(|added| {
            added.retain(|token| (Some(token.chain_id), token.address) != (chain_id, address))
        })
    }

    /// Another tab may have changed the stored list, so that is edited and not overwritten.
    fn change(self, edit: impl Fn(&mut Vec<AddedToken>)) -> Result<(), Unavailable> {
        self.added.update(&edit);
        let mut stored = storage::PORTFOLIO.list();
        edit(&mut stored);
        storage::PORTFOLIO.set_list(&stored)
    }

    fn tokens(self) -> Vec<Address> {
        let mut tokens = self.added();
        for token in self.swaps().iter().map(|swap| swap.token_out) {
            tokens.extend((!tokens.contains(&token)).then_some(token));
        }
        tokens.truncate(MAX_TOKENS);
        tokens
    }
}
