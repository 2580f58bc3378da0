//! Adds up a trade: what left the trader, what reached the recipient, and where the rest went.

use std::collections::BTreeSet;

use alloy::primitives::{Address, U256, U512, address};

use super::{
    flow::{Flow, Trail},
    ledger::{Holding, Kind, Move, UNSEEN},
    trades::{Search, Trade},
};
use crate::{
    amount::share_bps,
    lean::OrderBy,
    notary::{Difference, DifferenceKind, Fill, Oracle, Witness},
    token::ETHER,
    venue::SwapEvent,
};

const DEAD: Address = address!("0x000000000000000000000000000000000000dEaD");
/// A router may keep what a trade gains over its quote. No fee or surplus is this large.
const MAX_KEPT_BPS: u32 = 1_000;

/// A fill, with the Swap events of its route and their places in the receipt.
pub(in crate::notary) struct Reading {
    pub fill: Fill,
    pub swaps: Vec<(usize, SwapEvent)>,
}

/// Which sides of a trade other trades have a part in.
#[derive(Clone, Copy)]
pub(super) struct Sharing {
    pub payment: bool,
    pub receipt: bool,
    pub route: bool,
}

pub(super) struct Account<'a> {
    search: &'a Search<'a>,
    flow: &'a Flow<'a>,
    trade: &'a Trade,
    /// The part of its reach that led to the recipient, or back to the trader.
    path: Trail,
    /// ETH that was wrapped and unwrapped again.
    refund: U256,
    differences: Vec<Difference>,
}

impl<'a> Account<'a> {
    pub(super) fn read(search: &'a Search<'a>, trade: &'a Trade, sharing: Sharing) -> Reading {
        let (flow, ledger) = (search.flow, &search.flow.ledger);
        let ends = trade.reach.moves.iter().copied().filter(|&index| {
            let Move { to, asset, kind, .. } = ledger.moves[index];
            (to, asset) == (trade.recipient, trade.bought)
                || (to, asset, kind) == (trade.trader, trade.sold, Kind::Transfer)
        });
        let path = flow.upstream(trade.trader, &ends.collect::<Vec<_>>(), &trade.reach);
        Self { search, flow, trade, path, refund: U256::ZERO, differences: Vec::new() }.close(sharing)
    }

    fn close(mut self, sharing: Sharing) -> Reading {
        let (Flow { ledger, exchanges, .. }, trade) = (self.flow, self.trade);
        let mut route: Vec<_> = if trade.traced { &self.path } else { &trade.reach }
            .exchanges
            .iter()
            .map(|&index| &exchanges[index])
            .collect();
        route.order_by(|exchange| {
            exchange.event.map_or_else(|| ledger.moves[exchange.inputs[0]].at, |(at, _)| at)
        });
        let shared = sharing.payment || sharing.receipt || sharing.route;
        if trade.traced {
            self.explain();
        }
        if shared {
            self.differences.clear();
        }
        self.differences.extend(route.iter().flat_map(|exchange| exchange.differences.clone()));
        let (token_in, amount_in, seen_in) = self.paid(sharing.payment);
        let (token_out, amount_out, seen_out) = self.received(sharing.receipt);

        let offset = self.search.scene.offset;
        let swaps: Vec<_> = route
            .iter()
            .filter_map(|exchange| exchange.event)
            .map(|(at, event)| (offset + at - 1, event))
            .collect();
        let mut witnesses = vec![Witness::TransferLogs];
        witnesses.extend((trade.traced && !swaps.is_empty()).then_some(Witness::SwapEvents));
        let fill = Fill {
            trader: trade.trader,
            token_in,
            amount_in,
            token_out,
            amount_out,
            recipient: Some(trade.recipient).filter(|&recipient| recipient != UNSEEN),
            seen_in,
            seen_out,
            operation: self.search.scene.operation,
            shared,
            witnesses,
            route: route.iter().map(|exchange| exchange.hop(ledger)).collect(),
            differences: self.differences,
            oracle: Oracle::Unread,
        };
        Reading { fill, swaps }
    }

    /// The token, the amount, and failing that the nearest amount.
    fn paid(&mut self, shared: bool) -> (Address, Option<U256>, Option<U256>) {
        let (ledger, trade) = (&self.flow.ledger, self.trade);
        let first = ledger.moves[trade.payments[0]];
        let on_path = ledger.total(trade.payments.iter().filter(|index| self.path.moves.contains(index)));
        let Some(holding) = ledger.holding(trade.trader, trade.sold).filter(|_| first.from != UNSEEN) else {
            return (ETHER, None, Some(on_path.saturating_sub(self.refund)));
        };
        let is_ether = first.kind == Kind::Value || holding.wrapped > ledger.total(&holding.paid) >> 1;
        let token = if is_ether { ETHER } else { trade.sold };
        if shared {
            let is_alone = trade.payments.len() > 1 && holding.received.is_empty();
            return (token, is_alone.then_some(on_path), (!is_alone).then_some(on_path));
        }
        let mut amount = fitting(holding.loss()).map(|loss| loss.saturating_sub(self.refund));
        for gas in ledger.gas.iter().filter(|gas| gas.from == trade.trader && gas.asset == token) {
            amount = amount.and_then(|amount| amount.checked_add(gas.amount));
            self.note(
                DifferenceKind::Gas,
                gas.token(),
                gas.amount,
                amount.unwrap_or(U256::MAX),
                self.search.scene.paymaster,
            );
        }
        (token, amount, None)
    }

    fn received(&self, shared: bool) -> (Address, Option<U256>, Option<U256>) {
        let (ledger, trade) = (&self.flow.ledger, self.trade);
        let is_of = |account: fn(&Move) -> Address| {
            move |index: &&usize| {
                (account(&ledger.moves[**index]), ledger.moves[**index].asset)
                    == (trade.recipient, trade.bought)
            }
        };
        let arrived = ledger.total(self.path.moves.iter().filter(is_of(|moved| moved.to)));
        let holding = ledger.holding(trade.recipient, trade.bought);
        let Some(holding) = holding.filter(|_| trade.recipient != UNSEEN) else {
            let spent = ledger.total(trade.reach.moves.iter().filter(is_of(|moved| moved.from)));
            return (ETHER, None, trade.traced.then(|| arrived.saturating_sub(spent)));
        };
        let token =
            if holding.unwrapped > ledger.total(&holding.received) >> 1 { ETHER } else { trade.bought };
        if shared {
            let is_alone = holding.received.len() > 1 && holding.paid.is_empty();
            return (token, is_alone.then_some(arrived), (!is_alone).then_some(arrived));
        }
        (token, fitting(holding.gain()), None)
    }

    /// Transfers always balance, so whatever left the path is with somebody.
    fn explain(&mut self) {
        let (Flow { ledger, exchanges, links, .. }, trade) = (self.flow, self.trade);
        if ledger.moves[trade.payments[0]].from != UNSEEN {
            self.charge(&trade.payments, ledger.total(&trade.payments));
        }
        let (mut seen, mut stays) = (BTreeSet::new(), BTreeSet::new());
        for exchange in self.path.exchanges.clone().into_iter().map(|index| &exchanges[index]) {
            if exchange.outputs.first().is_some_and(|&first| seen.insert(first)) {
                self.charge(&exchange.outputs, ledger.total(&exchange.outputs));
            }
            self.credit(&exchange.inputs);
        }
        for &index in &self.path.moves {
            let is_traded =
                links[index].consumers.iter().any(|exchange| self.path.exchanges.contains(exchange));
            stays.extend(links[index].enters.filter(|_| !is_traded));
        }
        stays.into_iter().for_each(|stay| self.balance(stay));
        if let Some(Holding { received, paid, .. }) =
            ledger.holding(trade.recipient, trade.bought).filter(|_| trade.recipient != UNSEEN)
        {
            self.charge(paid, ledger.total(received));
            self.credit(received);
        }
    }

    /// What a router got of this trade, against what it passed on.
    fn balance(&mut self, stay: usize) {
        let (Flow { ledger, stays, .. }, trade) = (self.flow, self.trade);
        let (stay, first) = (&stays[stay], ledger.moves[stays[stay].arrivals[0]]);
        if [(trade.recipient, trade.bought), (trade.trader, trade.sold)]
            .contains(&(stay.account, first.asset))
        {
            return;
        }
        let got = ledger.total(stay.arrivals.iter().filter(|index| self.path.moves.contains(index)));
        let passed = ledger.total(stay.departures.iter().filter(|index| self.path.moves.contains(index)));
        let mut left = got.saturating_sub(passed);
        let is_refund = |moved: Move| {
            moved.kind == Kind::Unwrap && ledger.moves[trade.payments[0]].kind != Kind::Transfer
        };
        for index in stay.departures.iter().filter(|index| trade.reach.moves.contains(index)) {
            let moved = ledger.moves[*index];
            // What is more than was left belongs to another trade.
            if self.path.moves.contains(index) || moved.amount > left || moved.from == UNSEEN {
                continue;
            }
            left -= moved.amount;
            match is_refund(moved) {
                true => self.refund = self.refund.saturating_add(moved.amount),
                false => self.charge(&[*index], got),
            }
        }
        let (token, account) = match stay.account {
            UNSEEN => (ETHER, None),
            account => (first.asset, Some(account)),
        };
        let kind = match account {
            None => DifferenceKind::Untraded,
            Some(account) if account != trade.trader && share_bps(left, got) > MAX_KEPT_BPS => {
                DifferenceKind::Unexplained
            }
            Some(_) => DifferenceKind::Kept,
        };
        self.note(kind, Some(token), left, got, account);
        self.note(DifferenceKind::Supplied, Some(token), passed.saturating_sub(got), passed, account);
    }

    /// Notes those of `moves` that left the path.
    fn charge(&mut self, moves: &[usize], whole: U256) {
        let Flow { ledger, links, exchanges, .. } = self.flow;
        for &index in moves {
            let moved = ledger.moves[index];
            // A pool other than V4's pays one recipient, so a second is the token's doing.
            let is_split = links[index]
                .producers
                .iter()
                .any(|&exchange| exchanges[exchange].event.is_some_and(|(_, event)| event.id().is_none()));
            let kind = match moved.to {
                _ if self.path.moves.contains(&index) => continue,
                _ if ledger.is_exact(moved.asset) => DifferenceKind::Fee,
                to if is_split || [moved.asset, Address::ZERO, DEAD].contains(&to) => DifferenceKind::Tax,
                _ => DifferenceKind::TaxOrFee,
            };
            self.note(kind, moved.token(), moved.amount, whole, Some(moved.to).filter(|&to| to != UNSEEN));
        }
    }

    /// Notes those of `moves` that joined the path from elsewhere.
    fn credit(&mut self, moves: &[usize]) {
        let ledger = &self.flow.ledger;
        let whole = ledger.total(moves);
        for index in moves.iter().filter(|index| !self.trade.reach.moves.contains(index)) {
            let moved = ledger.moves[*index];
            self.note(
                DifferenceKind::Supplied,
                moved.token(),
                moved.amount,
                whole,
                Some(moved.from).filter(|&from| from != UNSEEN),
            );
        }
    }

    fn note(
        &mut self,
        kind: DifferenceKind,
        token: Option<Address>,
        amount: U256,
        whole: U256,
        account: Option<Address>,
    ) {
        if !amount.is_zero() && self.flow.take_step() {
            self.differences.push(Difference {
                kind,
                token,
                amount,
                share_bps: share_bps(amount, whole),
                account,
            });
        }
    }
}

/// `None` for a sum that no token could hold.
fn fitting(amount: Option<U512>) -> Option<U256> {
    U256::checked_from_limbs_slice(amount?.as_limbs())
}
