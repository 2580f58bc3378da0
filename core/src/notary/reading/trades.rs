//! Who traded in a scene, and which of their payments bought which of their receipts.

use alloy::primitives::{Address, U256, U512};

use super::{
    cast::Cast,
    flow::{Flow, Stay, Trail},
    ledger::{Holding, Kind, Move, UNSEEN},
    scene::Scene,
};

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
        if trades.is_empty() && transferred {
            trades.extend(self.sold_for_unseen_ether());
        } else if trades.is_empty() {
            trades = self.of_others();
        }
        trades
    }

    /// A swap was logged and only one token moved, so the other side was native ETH.
    fn sold_for_unseen_ether(&self) -> Option<Trade> {
        let (trader, ledger) = (self.scene.principal, &self.flow.ledger);
        let payment = self.payments(trader).find(|&(sold, _)| sold != ledger.weth)?;
        let is_alone = ledger.moves.iter().all(|moved| moved.asset == payment.0);
        (self.cast.has_other_swap && is_alone).then(|| self.untraced(trader, payment, ledger.weth, UNSEEN))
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

    pub(super) fn of(&self, trader: Address) -> Vec<Trade> {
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
        let is_routed =
            (self.cast.has_other_swap || !self.cast.pools.is_empty()) && self.cast.funded.is_empty();
        !minted && (is_routed || self.cast.custodians.is_empty() && !burned)
    }

    pub(super) fn with_unseen_ether(&self, trader: Address) -> Vec<Trade> {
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

    pub(super) fn payments(&self, account: Address) -> impl Iterator<Item = (Address, &Holding)> {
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
