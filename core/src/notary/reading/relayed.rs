//! Who traded in a scene whose principal did not.

use std::collections::BTreeSet;

use alloy::primitives::{Address, U256, U512};

use super::{
    flow::Flow,
    ledger::{Holding, UNSEEN},
    trades::{Search, Trade},
};
use crate::lean::OrderBy;

impl Search<'_> {
    pub(super) fn of_others(&self) -> Vec<Trade> {
        let mut trades = self.relayed();
        if trades.is_empty() {
            trades.extend(self.bought_for_another().or_else(|| self.of_a_contract()));
        }
        trades
    }

    /// The sender is a relayer. A trader pays before those who fill the order, and the contract that was called
    /// is the trader only if nobody else is.
    fn relayed(&self) -> Vec<Trade> {
        let accounts = self.flow.ledger.holdings.keys().copied();
        let mut payers: Vec<(usize, Address)> = accounts
            .filter(|&account| self.cast.could_trade(self.scene, account))
            .filter_map(|account| {
                Some((self.payments(account).map(|(_, holding)| holding.paid[0]).min()?, account))
            })
            .collect();
        payers.order_by(|&(first, payer)| {
            (!self.cast.wallets.contains(&payer), self.scene.callee == Some(payer), first)
        });

        let (mut trades, mut busy) = (Vec::new(), BTreeSet::new());
        for (_, payer) in payers {
            let found = if busy.contains(&payer) { Vec::new() } else { self.of(payer) };
            // The other side of a trade that is already listed has not made a second one.
            let is_first = trades.is_empty();
            let is_new = |trade: &Trade| {
                is_first || trade.traced && self.makers(trade).all(|maker| !busy.contains(&maker))
            };
            let found: Vec<Trade> = found.into_iter().filter(is_new).collect();
            busy.extend(found.iter().flat_map(|trade| self.makers(trade).chain([payer])));
            trades.extend(found);
        }
        trades
    }

    /// Someone paid ETH that no log shows. That is the principal, unless it is known to have sent none.
    fn bought_for_another(&self) -> Option<Trade> {
        let mut trade = self.with_unseen_ether(self.scene.principal).pop()?;
        if self.scene.value.is_some() && self.scene.callee != Some(self.scene.principal) {
            trade.trader =
                Some(trade.recipient).filter(|&account| self.cast.could_trade(self.scene, account))?;
        }
        Some(trade)
    }

    /// A smart account that logs its own events looks like a venue, and so does each leg of an arbitrage. It is the
    /// trader if pools turned its payment into its receipt, and nobody else gained.
    fn of_a_contract(&self) -> Option<Trade> {
        let Flow { ledger, exchanges, .. } = self.flow;
        let accounts = || ledger.holdings.keys().copied().filter(|&account| !self.cast.is_machinery(account));
        let account = accounts().find(|&account| self.payments(account).next().is_some())?;
        if self.cast.has_other_swap || !self.cast.is_venue(self.scene, account) {
            return None;
        }
        self.of(account).into_iter().find(|trade| {
            let is_gain = |(_, holding): (Address, &Holding)| {
                let passed_on = if trade.recipient == UNSEEN { holding.unwrapped } else { U256::ZERO };
                holding.gain().is_some_and(|gain| gain > U512::from(passed_on))
            };
            trade.traced
                && [account, UNSEEN].contains(&trade.recipient)
                && trade.reach.exchanges.iter().any(|&index| exchanges[index].event.is_some())
                && accounts().all(|other| other == account || !ledger.holdings_of(other).any(is_gain))
        })
    }

    /// The accounts that took the other side of a trade, apart from pools.
    fn makers<'t>(&'t self, trade: &'t Trade) -> impl Iterator<Item = Address> + 't {
        let exchanges = trade.reach.exchanges.iter().map(|&index| &self.flow.exchanges[index]);
        exchanges
            .filter(|exchange| exchange.event.is_none() && !self.cast.is_venue(self.scene, exchange.pool))
            .map(|exchange| exchange.pool)
    }
}
