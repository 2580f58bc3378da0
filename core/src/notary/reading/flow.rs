//! Follows tokens from a payer, through routers and exchanges, to where they end.

use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet},
};

use alloy::primitives::{Address, U256, U512};

use super::{
    cast::Cast,
    exchange::Exchange,
    ledger::{Kind, Ledger, UNSEEN},
};
use crate::lean::OrderBy;

/// A spell in which an account held a token: from empty until it is empty again. What arrives can leave only
/// later in the same spell, which keeps apart trades that use one router in turn.
#[derive(Default)]
pub(super) struct Stay {
    pub account: Address,
    pub arrivals: Vec<usize>,
    pub departures: Vec<usize>,
}

/// Where one move comes from and goes to.
#[derive(Clone, Default)]
pub(super) struct Link {
    pub producers: Vec<usize>,
    pub consumers: Vec<usize>,
    pub leaves: Option<usize>,
    pub enters: Option<usize>,
}

pub(super) struct Flow<'a> {
    pub ledger: Ledger<'a>,
    pub exchanges: Vec<Exchange>,
    pub stays: Vec<Stay>,
    pub links: Vec<Link>,
    /// The stay of native ETH, which never ends.
    pub unseen: Option<usize>,
    /// All that entered it.
    pub ether_released: U256,
    /// The steps that may still be taken for this transaction.
    steps: &'a Cell<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Trail {
    pub moves: BTreeSet<usize>,
    pub exchanges: BTreeSet<usize>,
}

impl<'a> Flow<'a> {
    pub(super) fn new(
        ledger: Ledger<'a>,
        exchanges: Vec<Exchange>,
        cast: &Cast,
        steps: &'a Cell<usize>,
    ) -> Self {
        let mut links = vec![Link::default(); ledger.moves.len()];
        for (index, exchange) in exchanges.iter().enumerate() {
            exchange.inputs.iter().for_each(|&input| links[input].consumers.push(index));
            exchange.outputs.iter().for_each(|&output| links[output].producers.push(index));
        }
        let mut order: Vec<usize> = (0..links.len()).collect();
        order.order_by(|&index| ledger.moves[index].at);
        let mut stays: Vec<Stay> = Vec::new();
        let mut open: BTreeMap<(Address, Address), (usize, U512)> = BTreeMap::new();
        for index in order {
            let moved = ledger.moves[index];
            for (account, arrives) in [(moved.from, false), (moved.to, true)] {
                // A token's own contract sells the taxes of earlier trades. It routes this one only if it is
                // handed the bulk of a payment.
                let is_taxman = account == moved.asset
                    && match arrives {
                        true => !ledger.is_bulk(&moved),
                        false => open
                            .get(&(account, account))
                            .is_none_or(|(_, held)| *held < U512::from(moved.amount)),
                    };
                if account.is_zero() || is_taxman || cast.pools.contains(&account) {
                    continue;
                }
                let (stay, held) = open.entry((account, moved.asset)).or_insert_with(|| {
                    stays.push(Stay { account, ..Stay::default() });
                    (stays.len() - 1, U512::ZERO)
                });
                if arrives {
                    stays[*stay].arrivals.push(index);
                    links[index].enters = Some(*stay);
                    *held += U512::from(moved.amount);
                } else {
                    stays[*stay].departures.push(index);
                    links[index].leaves = Some(*stay);
                    *held = held.saturating_sub(U512::from(moved.amount));
                    if held.is_zero() && account != UNSEEN {
                        open.remove(&(account, moved.asset));
                    }
                }
            }
        }
        let unseen = open.get(&(UNSEEN, ledger.weth)).map(|&(stay, _)| stay);
        let ether_released = ledger.total(unseen.iter().flat_map(|&stay| &stays[stay].arrivals));
        Self { ledger, exchanges, stays, links, unseen, ether_released, steps }
    }

    /// Everything that `payments` of `trader` can have become. No more than `ether` is taken to pass unseen.
    pub(super) fn downstream(&self, trader: Address, payments: &[usize], ether: U256) -> Trail {
        let moves = &self.ledger.moves;
        let sold = payments.first().map(|&index| moves[index].asset);
        self.walk(payments, true, trader, &|from, to| {
            let is_refund =
                moves[from].to == trader && Some(moves[from].asset) == sold && moves[from].kind != Kind::Wrap;
            let is_others_ether = moves[to].from == UNSEEN && moves[to].amount > ether;
            !is_refund && !is_others_ether
        })
    }

    /// The part of `trail` that leads to `receipts`.
    pub(super) fn upstream(&self, trader: Address, receipts: &[usize], trail: &Trail) -> Trail {
        self.walk(receipts, false, trader, &|_, to| trail.moves.contains(&to))
    }

    fn walk(
        &self,
        starts: &[usize],
        forward: bool,
        trader: Address,
        allowed: &dyn Fn(usize, usize) -> bool,
    ) -> Trail {
        let (mut trail, mut queue) = (Trail::default(), starts.to_vec());
        // For each stay, how many of its moves have been followed, from the far end.
        let mut followed: BTreeMap<usize, usize> = BTreeMap::new();
        while let Some(index) = queue.pop().filter(|_| self.take_step()) {
            if !trail.moves.insert(index) {
                continue;
            }
            let (link, at) = (&self.links[index], self.ledger.moves[index].at);
            let (exchanges, stay) =
                if forward { (&link.consumers, link.enters) } else { (&link.producers, link.leaves) };
            let mut next: Vec<usize> = Vec::new();
            let mut exchanges =
                exchanges.iter().filter(|&&exchange| self.exchanges[exchange].pool != trader).peekable();
            if let Some(stay) = stay.filter(|_| exchanges.peek().is_none()) {
                let (count, Stay { arrivals, departures, .. }) =
                    (followed.entry(stay).or_default(), &self.stays[stay]);
                let time = |other: &&usize| self.ledger.moves[**other].at;
                match forward {
                    true => {
                        next.extend(departures.iter().rev().skip(*count).take_while(|other| time(other) > at))
                    }
                    false => next.extend(arrivals.iter().skip(*count).take_while(|other| time(other) < at)),
                }
                *count += next.len();
            }
            for &exchange in exchanges.filter(|&&exchange| trail.exchanges.insert(exchange)) {
                let Exchange { inputs, outputs, .. } = &self.exchanges[exchange];
                next.extend(if forward { outputs } else { inputs });
            }
            queue.extend(next.into_iter().filter(|&other| self.take_step() && allowed(index, other)));
        }
        trail
    }

    /// False once the transaction has taken too many.
    pub(super) fn take_step(&self) -> bool {
        self.take_steps(1)
    }

    pub(super) fn take_steps(&self, count: usize) -> bool {
        self.steps.replace(self.steps.get().saturating_sub(count)) > count
    }
}
