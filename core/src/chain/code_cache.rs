//! Code that an endpoint has already sent. Routers are most of the bytes of a check, and never change.

use std::collections::BTreeMap;

use alloy::primitives::{Address, B256, Bytes};

/// At most 24 kB each.
const MAX_CONTRACTS: usize = 512;

/// A guess, never an answer: the endpoint confirms each hash at the pinned block before its code is used.
#[derive(Default)]
pub(super) struct CodeCache(BTreeMap<Address, (B256, Bytes)>);

impl CodeCache {
    /// The hash and the code that `account` had when it was last seen.
    pub(super) fn last_seen(&self, account: Address) -> (B256, Bytes) {
        self.0.get(&account).cloned().unwrap_or_default()
    }

    pub(super) fn remember(&mut self, account: Address, hash: B256, code: &Bytes) {
        if self.0.len() >= MAX_CONTRACTS {
            self.0.clear();
        }
        if !code.is_empty() {
            self.0.insert(account, (hash, code.clone()));
        }
    }
}
