//! What this browser has swapped and approved. With no logs to search, it is the only index of that.

use alloy::primitives::{Address, B256};
use capo_core::token::{ETHER, Token};
use serde::{Deserialize, Serialize};

use crate::storage::{self, Stored};

pub(crate) const MAX_ENTRIES: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct UsedToken {
    pub(crate) chain_id: u64,
    pub(crate) address: Address,
    /// What the token called itself then.
    pub(crate) symbol: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CompletedSwap {
    pub(crate) chain_id: u64,
    pub(crate) account: Address,
    pub(crate) hash: B256,
    pub(crate) block: u64,
    /// The zero address stands for ETH.
    pub(crate) token_in: Address,
    pub(crate) token_out: Address,
}

/// The tokens that have been offered to a wallet here, for a swap or an approval, latest first.
pub(crate) fn tokens(chain_id: u64) -> Vec<UsedToken> {
    storage::TOKENS.list::<UsedToken>().into_iter().filter(|token| token.chain_id == chain_id).collect()
}

pub(crate) fn remember_token(chain_id: u64, token: &Token) {
    if token.address != ETHER {
        let used = UsedToken { chain_id, address: token.address, symbol: token.symbol.clone() };
        put_first(storage::TOKENS, used, |used| (used.chain_id, used.address));
    }
}

/// Latest first.
pub(crate) fn swaps(chain_id: u64, account: Address) -> Vec<CompletedSwap> {
    let is_own = |swap: &CompletedSwap| (swap.chain_id, swap.account) == (chain_id, account);
    storage::SWAPS.list().into_iter().filter(is_own).collect()
}

pub(crate) fn remember_swap(swap: CompletedSwap) {
    put_first(storage::SWAPS, swap, |swap| (swap.chain_id, swap.hash));
}

fn put_first<T: Serialize + serde::de::DeserializeOwned, K: PartialEq>(
    stored: Stored,
    entry: T,
    key: fn(&T) -> K,
) {
    let mut entries: Vec<T> = stored.list();
    entries.retain(|earlier| key(earlier) != key(&entry));
    entries.insert(0, entry);
    entries.truncate(MAX_ENTRIES);
    // A history is a convenience, and no swap should fail for want of one.
    _ = stored.set_list(&entries);
}
