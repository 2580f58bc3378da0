//! Who holds a token, going by its logs.

use std::collections::BTreeMap;

use alloy::{
    primitives::{Address, U256},
    sol_types::SolEvent,
};

use super::erc20;
use crate::{chain::Log, lean::OrderBy};

/// Everyone who received a token in these logs, by what they kept, most first. A token can lie in its logs,
/// so this only says whose balance to look at.
pub fn holders(logs: &[Log]) -> Vec<Address> {
    let mut kept: BTreeMap<Address, U256> = BTreeMap::new();
    for log in logs {
        if let Ok(transfer) = erc20::Transfer::decode_raw_log(&log.topics, &log.data) {
            kept.entry(transfer.from).and_modify(|sum| *sum = sum.saturating_sub(transfer.amount));
            let sum = kept.entry(transfer.to).or_default();
            *sum = sum.saturating_add(transfer.amount);
        }
    }
    let mut holders: Vec<(Address, U256)> = kept.into_iter().collect();
    holders.order_by(|&(_, kept)| std::cmp::Reverse(kept));
    holders.into_iter().map(|(holder, _)| holder).collect()
}
