//! Groups of wallets among which money goes round.

use std::collections::HashMap;

use alloy::primitives::Address;
use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};

/// Each wallet's group. Two share one if each has paid the other, through any number of others.
pub(super) struct Rings(HashMap<Address, usize>);

impl Rings {
    /// Each payment is a buyer and a provider.
    pub(super) fn of(payments: impl Iterator<Item = (Address, Address)>) -> Self {
        let groups = kosaraju_scc(&DiGraphMap::<Address, ()>::from_edges(payments));
        let rings = groups.into_iter().filter(|group| group.len() > 1).enumerate();
        Self(
            rings.flat_map(|(ring, wallets)| wallets.into_iter().map(move |wallet| (wallet, ring))).collect(),
        )
    }

    pub(super) fn join(&self, one: Address, other: Address) -> bool {
        self.0.get(&one).is_some_and(|ring| self.0.get(&other) == Some(ring))
    }
}
