//! Wallets among which money goes round.

use std::collections::HashMap;

use alloy::primitives::Address;
use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};

use super::Trade;

/// Wallets share a ring if each has paid the other, through any number of others.
pub(super) struct Rings(HashMap<Address, Member>);

#[derive(Default)]
struct Member {
    ring: usize,
    spent_within: Flow,
    earned_within: Flow,
    earned_outside: Flow,
}

/// In orders, and in their prices.
type Flow = [u128; 2];

impl Rings {
    pub(super) fn of<'a>(cleared: impl Iterator<Item = &'a Trade> + Clone) -> Self {
        let payments = cleared.filter(|trade| trade.buyer != trade.provider);
        let groups = kosaraju_scc(&DiGraphMap::<_, ()>::from_edges(
            payments.clone().map(|it| (it.buyer, it.provider)),
        ));
        let mut members = HashMap::new();
        for (ring, wallets) in groups.into_iter().filter(|group| group.len() > 1).enumerate() {
            members.extend(wallets.into_iter().map(|wallet| (wallet, Member { ring, ..Member::default() })));
        }
        for &Trade { buyer, provider, price, .. } in payments {
            let add = |flow: &mut Flow| *flow = [flow[0] + 1, flow[1] + u128::from(price)];
            match members.get_disjoint_mut([&buyer, &provider]) {
                [Some(buyer), Some(provider)] if buyer.ring == provider.ring => {
                    add(&mut buyer.spent_within);
                    add(&mut provider.earned_within);
                }
                [_, Some(provider)] => add(&mut provider.earned_outside),
                [_, None] => {}
            }
        }
        Self(members)
    }

    /// Sharing a ring is not enough, or a stranger could close one around an honest provider with a few small orders.
    /// The provider must also feed the ring, or the buyer live off it.
    pub(super) fn is_circular(&self, buyer: Address, provider: Address) -> bool {
        let Some((buyer, provider)) = self.0.get(&buyer).zip(self.0.get(&provider)) else { return false };
        let feeds = |unit: usize| 4 * provider.spent_within[unit] > provider.earned_within[unit];
        let lives_off = |unit: usize| buyer.earned_within[unit] > buyer.earned_outside[unit];
        buyer.ring == provider.ring && (0..2).any(|unit| feeds(unit) || lives_off(unit))
    }
}
