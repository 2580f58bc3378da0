//! Who traded in a scene, and which of their payments bought which of their receipts.

use std::collections::BTreeSet;

use alloy::primitives::{Address, U256, U512};

use super::{
    cast::Cast,
    flow::{Flow, Stay, Trail},
    ledger::{Holding, Kind, Move, UNSEEN},
    scene::Scene,
};
use crate::{lean::OrderBy, network::Network};

/// A fill, before its amounts are added up.
pub(super) struct Trade {
    pub trader: Address,
    pub sold: Address,
    /// From the trader, or from [`UNSEEN`].
    pub payments: Vec<usize>,
    pub bought: Address,
    /// It may be [`UNSEEN`].
    pub recipient: Address,
    /// All that the payments reached.
    pub reach: Trail,
    /// Whether that includes what the recipient got. If not, only the trader's balances tie the two.
    pub traced: bool,
}

pub(super) struct Search<'a> {
    pub network: &'a Network,
    pub scene: &'a Scene<'a>,
    pub cast: &'a Cast,
    pub flow: &'a Flow<'a>,
}

impl Search<'_> {
    pub(super) fn trades(&self) -> Vec<Trade> {
        let (principal, cast) = (self.scene.principal, self.cast);
        let owners = cast.owners.iter().filter(|&&owner| owner != principal && !cast.is_machinery(owner));
        let mut trades: Vec<Trade> = owners.flat_map(|&owner| self.of_order(owner)).collect();
        if trades.is_empty() || !cast.fillers.contains(&principal) {
            trades.extend(self.of(principal));
        }
        // A sender who paid tokens and got no swap made a transfer, whatever the token did on the side.
        let transferred =
            self.payments(principal).any(|(_, holding)| self.first(&holding.paid).kind == Kind::Transfer);
        if trades.is_empty() && !transferred {
            trades = self.relayed();
        }
        if trades.is_empty() && !transferred {
            trades.extend(self.bought_for_another());
        }
        trades
    }

    /// An auction's filler may pay native ETH out of its own pocket, which leaves no log at all.
    fn of_order(&self, owner: Address) -> Vec<Trade> {
        let (mut trades, weth) = (self.of(owner), self.flow.ledger.weth);
        if trades.is_empty() && self.receipts(owner).next().is_none() {
            let payment = self.payments(owner).find(|&(sold, _)| sold != weth);
            trades.extend(payment.map(|(sold, holding)| self.untraced(owner, (sold, holding), weth, UNSEEN)));
        }
        trades
    }

    /// The sender is a relayer. A trader pays before those who fill the order, and the contract that was called
    /// is the trader only if nobody else is.
    fn relayed(&self) -> Vec<Trade> {
        let is_router = |account| self.network.venues.iter().any(|venue| venue.router() == account);
        let accounts = self.flow.ledger.holdings.keys().copied();
        let mut payers: Vec<(usize, Address)> = accounts
            .filter(|&account| self.cast.could_trade(self.scene, account) && !is_router(account))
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

    fn of(&self, trader: Address) -> Vec<Trade> {
        let ledger = &self.flow.ledger;
        let (mut own, mut others): (Vec<Trade>, Vec<Trade>) = self
            .payments(trader)
            .flat_map(|(sold, holding)| {
                let ether = match self.first(&holding.paid) {
                    Move { kind: Kind::Value, amount, .. } => amount,
                    _ => self.flow.ether_released,
                };
                self.follow(trader, sold, holding.paid.clone(), ether.saturating_add(ether))
            })
            .partition(|trade| trade.recipient == trader);
        if !own.is_empty() {
            others.retain(|other| {
                other.recipient == UNSEEN && own.iter().all(|trade| trade.sold != other.sold)
            });
            own.extend(others);
            return own;
        }
        let Some((bought, receipt)) =
            self.receipts(trader).max_by_key(|(_, holding)| holding.received.last())
        else {
            return others;
        };
        // A trail that ends before the trader is paid was lost on the way. One that ends after is the trade, and
        // the trader's receipt a reward.
        let paid_at = ledger.moves[receipt.received[receipt.received.len() - 1]].at;
        let ends_later = |trade: &Trade| {
            trade.reach.moves.iter().any(|&index| (paid_at + 1..usize::MAX).contains(&ledger.moves[index].at))
        };
        if others.iter().any(ends_later) {
            return others;
        }
        let mut with_ether = self.with_unseen_ether(trader);
        with_ether.retain(|trade| trade.recipient == trader);
        let payments = self
            .payments(trader)
            .filter(|(_, holding)| with_ether.is_empty() || self.first(&holding.paid).at < paid_at);
        // ETH beside a token is a fee.
        let payment = payments
            .min_by_key(|(_, holding)| (self.first(&holding.paid).kind == Kind::Value, holding.paid[0]));
        match payment.filter(|(_, payment)| self.is_a_sale(payment, receipt)) {
            Some(payment) => vec![self.untraced(trader, payment, bought, trader)],
            None if others.is_empty() => with_ether,
            None => others,
        }
    }

    /// Tells a sale from a deposit, a loan or a redemption, where no trail leads from payment to receipt.
    fn is_a_sale(&self, payment: &Holding, receipt: &Holding) -> bool {
        let Flow { ledger, links, stays, .. } = self.flow;
        let is_issuer = |account: Address| account.is_zero() || self.cast.tokens.contains(&account);
        let (paid, received) = (ledger.largest(&payment.paid), ledger.largest(&receipt.received));
        // A router may stand between the trader and the issuer.
        let passed = links[paid].enters.into_iter().flat_map(|stay| &stays[stay].departures);
        let burned = passed.chain([&paid]).any(|&index| is_issuer(ledger.moves[index].to));
        let fetched = links[received].leaves.into_iter().flat_map(|stay| &stays[stay].arrivals);
        let minted = fetched.chain([&received]).any(|&index| is_issuer(ledger.moves[index].from));
        // An aggregator's route may pass through a vault, on its way to a pool or from one.
        let is_routed = !self.cast.pools.is_empty() && self.cast.funded.is_empty();
        !minted && (is_routed || self.cast.custodians.is_empty() && !burned)
    }

    fn with_unseen_ether(&self, trader: Address) -> Vec<Trade> {
        let Flow { ledger, stays, unseen, .. } = self.flow;
        let Some(Stay { arrivals, departures, .. }) = unseen.map(|stay| &stays[stay]) else {
            return Vec::new();
        };
        let spent_at = departures.first().map_or(0, |&index| ledger.moves[index].at);
        let released = ledger.total(arrivals.iter().filter(|&&index| ledger.moves[index].at < spent_at));
        // ETH that the transaction itself came by is a step of some other trade.
        match released < ledger.total(departures) >> 1
            && self.flow.take_steps(arrivals.len() + departures.len())
        {
            true => self.follow(trader, ledger.weth, departures.clone(), U256::MAX),
            false => Vec::new(),
        }
    }

    fn untraced(
        &self,
        trader: Address,
        (sold, payment): (Address, &Holding),
        bought: Address,
        recipient: Address,
    ) -> Trade {
        let reach = self.flow.downstream(trader, &payment.paid, U256::ZERO);
        Trade { trader, sold, payments: payment.paid.clone(), bought, recipient, reach, traced: false }
    }

    /// The accounts that took the other side of a trade, apart from pools.
    fn makers<'t>(&'t self, trade: &'t Trade) -> impl Iterator<Item = Address> + 't {
        let exchanges = trade.reach.exchanges.iter().map(|&index| &self.flow.exchanges[index]);
        exchanges
            .filter(|exchange| exchange.event.is_none() && !self.cast.is_venue(self.scene, exchange.pool))
            .map(|exchange| exchange.pool)
    }

    fn payments(&self, account: Address) -> impl Iterator<Item = (Address, &Holding)> {
        // A router wraps its customers' ETH, and anyone may wrap what the transaction itself brought in.
        let is_person = account == self.scene.principal
            || self.cast.wallets.contains(&account)
            || self.cast.owners.contains(&account);
        let Flow { ledger, ether_released, .. } = self.flow;
        let is_own = move |holding: &Holding| {
            holding.wrapped.is_zero()
                || is_person && *ether_released < holding.wrapped >> 1
                || holding.loss().is_some_and(|loss| loss > U512::from(holding.wrapped) << 1)
        };
        ledger.holdings_of(account).filter(move |(_, holding)| holding.loss().is_some() && is_own(holding))
    }

    fn receipts(&self, account: Address) -> impl Iterator<Item = (Address, &Holding)> {
        self.flow.ledger.holdings_of(account).filter(|(_, holding)| holding.absorbs())
    }

    fn first(&self, moves: &[usize]) -> Move {
        self.flow.ledger.moves[moves[0]]
    }
}
