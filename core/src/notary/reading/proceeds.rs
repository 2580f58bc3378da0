//! What a payment bought, and who got it.

use std::collections::BTreeMap;

use alloy::primitives::{Address, U256};

use super::{
    flow::{Flow, Trail},
    ledger::{Kind, Move},
    trades::{Search, Trade},
};
use crate::{amount::portion_down, lean::OrderBy};

/// A token of which exchanges took back this much was only a step on the way.
const PASSED_ON_BPS: u32 = 9_000;

impl Search<'_> {
    /// What `payments` bought: each token that reached the trader or, if none did, the last that reached anyone.
    pub(super) fn follow(
        &self,
        trader: Address,
        sold: Address,
        payments: Vec<usize>,
        ether: U256,
    ) -> Vec<Trade> {
        let reach = self.flow.downstream(trader, &payments, ether);
        let mut ends = self.ends(trader, sold, &reach);
        ends.order_by(|&(_, recipient, at)| (recipient == trader, at));
        let own = ends.iter().filter(|&&(_, recipient, _)| recipient == trader).count();
        let trade = |&(bought, recipient, _): &(Address, Address, usize)| {
            self.flow.take_steps(reach.moves.len()).then(|| Trade {
                trader,
                sold,
                payments: payments.clone(),
                bought,
                recipient,
                reach: reach.clone(),
                traced: true,
            })
        };
        ends[ends.len().saturating_sub(own.max(1))..].iter().filter_map(trade).collect()
    }

    /// The tokens that a trail bought and did not sell again, who got each, and when.
    fn ends(&self, trader: Address, sold: Address, reach: &Trail) -> Vec<(Address, Address, usize)> {
        #[derive(Default)]
        struct Tally {
            produced: U256,
            consumed: U256,
            /// What each account got and passed on.
            accounts: BTreeMap<Address, (U256, U256)>,
            last: usize,
        }
        let Flow { ledger, links, .. } = self.flow;
        let add = |sum: &mut U256, amount| *sum = sum.saturating_add(amount);
        let is_reached =
            |exchanges: &[usize]| exchanges.iter().any(|exchange| reach.exchanges.contains(exchange));
        let mut tallies: BTreeMap<Address, Tally> = BTreeMap::new();
        for &index in &reach.moves {
            let Move { kind, asset, from, to, amount, at } = ledger.moves[index];
            if asset == sold || kind == Kind::Internal || (kind == Kind::Unwrap && from == trader) {
                continue;
            }
            let tally = tallies.entry(asset).or_default();
            tally.last = tally.last.max(at);
            match is_reached(&links[index].producers) {
                true => add(&mut tally.produced, amount),
                false => add(&mut tally.accounts.entry(from).or_default().1, amount),
            }
            match is_reached(&links[index].consumers) {
                true => add(&mut tally.consumed, amount),
                false => add(&mut tally.accounts.entry(to).or_default().0, amount),
            }
        }
        let end = |(asset, tally): (Address, Tally)| {
            let kept = |&(got, passed): &(U256, U256)| got.saturating_sub(passed);
            let (&largest, _) = tally.accounts.iter().max_by_key(|(_, account)| kept(account))?;
            let is_traders = tally.accounts.get(&trader).is_some_and(|account| !kept(account).is_zero())
                && ledger.holding(trader, asset).is_some_and(|holding| holding.gain().is_some());
            // What goes into a pool without a swap is liquidity.
            let is_final = tally.consumed <= portion_down(tally.produced, PASSED_ON_BPS)
                && !self.cast.pools.contains(&largest)
                && !self.cast.funded.contains(&largest);
            is_final.then_some((asset, if is_traders { trader } else { largest }, tally.last))
        };
        tallies.into_iter().filter_map(end).collect()
    }
}
