//! Every movement of tokens in a scene, and what each account gained or lost by them.

use std::collections::{BTreeMap, BTreeSet};

use alloy::primitives::{Address, Log, U256, U512};

use super::{
    scene::Scene,
    signs::{self, Weth},
};
use crate::{
    network::Network,
    token::{ETHER, erc20},
};

/// Stands for whoever holds native ETH, which moves without a log.
pub(super) const UNSEEN: Address = Address::repeat_byte(0xee);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Transfer,
    /// The transaction's own.
    Value,
    Wrap,
    Unwrap,
    /// ETH into or out of a V4 pool, inferred from an amount that no Transfer accounts for.
    Inferred,
    /// From one V4 pool to the next, inside the PoolManager.
    Internal,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub kind: Kind,
    /// WETH stands for ETH too, since routes pass freely between them.
    pub asset: Address,
    pub from: Address,
    pub to: Address,
    pub amount: U256,
    /// Its log's place in the scene, from 1.
    pub at: usize,
}

impl Move {
    pub(super) fn token(&self) -> Option<Address> {
        match self.kind {
            Kind::Transfer => Some(self.asset),
            Kind::Internal => None,
            Kind::Value | Kind::Wrap | Kind::Unwrap | Kind::Inferred => Some(ETHER),
        }
    }
}

/// One account's moves in one asset, by their indices.
#[derive(Debug, Default)]
pub(super) struct Holding {
    pub received: Vec<usize>,
    pub paid: Vec<usize>,
    /// Its own wrapping and unwrapping, which change the asset's form and not its owner.
    pub wrapped: U256,
    pub unwrapped: U256,
    pub unwraps: Vec<usize>,
    inflow: U512,
    outflow: U512,
}

impl Holding {
    pub(super) fn gain(&self) -> Option<U512> {
        self.inflow.checked_sub(self.outflow).filter(|gain| !gain.is_zero())
    }

    /// What it paid of its own. An account that passes on a little more than it got, as after a flash loan or
    /// in the middle of an arbitrage, has sold nothing.
    pub(super) fn loss(&self) -> Option<U512> {
        let loss = self.outflow.checked_sub(self.inflow).filter(|loss| !loss.is_zero())?;
        let paid_first = self.received.first().is_none_or(|received| self.paid.first() < Some(received));
        (paid_first || loss > self.inflow).then_some(loss)
    }

    /// Whether most of what it got stayed.
    pub(super) fn absorbs(&self) -> bool {
        self.inflow > self.outflow << 1
    }

    pub(super) fn emits(&self) -> bool {
        self.outflow > self.inflow << 1
    }

    /// Whether it unwrapped WETH that it held before, as Balancer's vault does to pay in ETH.
    pub(super) fn unwraps_its_own(&self) -> bool {
        self.wrapped.is_zero() && U512::from(self.unwrapped) > self.inflow << 1
    }
}

pub(super) struct Ledger<'a> {
    network: &'a Network,
    pub weth: Address,
    /// In order, but for those that V4 swaps add.
    pub moves: Vec<Move>,
    /// What the principal paid its paymaster, which is no part of `moves`.
    pub gas: Vec<Move>,
    /// Every amount that was sent, wrapped or unwrapped.
    pub ether_amounts: BTreeSet<U256>,
    pub holdings: BTreeMap<Address, BTreeMap<Address, Holding>>,
}

impl<'a> Ledger<'a> {
    pub(super) fn of(scene: &Scene<'_>, network: &'a Network, weth: Address) -> Self {
        let (moves, gas, ether_amounts, holdings) = Default::default();
        let mut ledger = Self { network, weth, moves, gas, ether_amounts, holdings };
        let amount = scene.value.unwrap_or_default();
        let value = Move { kind: Kind::Value, asset: weth, from: scene.principal, to: UNSEEN, amount, at: 0 };
        let logged = scene.logs.iter().zip(1..).filter_map(|(log, at)| decode(log, at, weth));
        for moved in [value].into_iter().chain(logged) {
            if moved.amount.is_zero() || moved.from == moved.to {
                continue;
            } else if is_for_gas(scene, &moved) {
                ledger.gas.extend((moved.from == scene.principal).then_some(moved));
            } else {
                ledger.enter(moved);
            }
        }
        ledger
    }

    pub(super) fn holdings_of(&self, account: Address) -> impl Iterator<Item = (Address, &Holding)> {
        self.holdings.get(&account).into_iter().flatten().map(|(&asset, holding)| (asset, holding))
    }

    pub(super) fn holding(&self, account: Address, asset: Address) -> Option<&Holding> {
        self.holdings.get(&account)?.get(&asset)
    }

    /// Saturating.
    pub(super) fn total<'m>(&self, moves: impl IntoIterator<Item = &'m usize>) -> U256 {
        moves.into_iter().fold(U256::ZERO, |total, &index| total.saturating_add(self.moves[index].amount))
    }

    pub(super) fn largest(&self, moves: &[usize]) -> usize {
        moves.iter().copied().max_by_key(|&index| self.moves[index].amount).unwrap_or_default()
    }

    /// Whether it is more than half of what its payer paid in that asset.
    pub(super) fn is_bulk(&self, moved: &Move) -> bool {
        self.holding(moved.from, moved.asset)
            .is_some_and(|payer| U512::from(moved.amount) << 1 > payer.outflow)
    }

    /// Whether a token is known to move just what it logs, with no tax.
    pub(super) fn is_exact(&self, asset: Address) -> bool {
        asset == self.weth || self.network.known(asset).is_some()
    }

    fn enter(&mut self, moved: Move) {
        let (index, amount) = (self.moves.len(), moved.amount);
        self.moves.push(moved);
        self.ether_amounts.extend((moved.kind != Kind::Transfer).then_some(amount));
        let payer = self.holdings.entry(moved.from).or_default().entry(moved.asset).or_default();
        if moved.kind == Kind::Unwrap {
            payer.unwraps.push(index);
            payer.unwrapped = payer.unwrapped.saturating_add(amount);
        } else {
            payer.paid.push(index);
            payer.outflow += U512::from(amount);
        }
        let payee = self.holdings.entry(moved.to).or_default().entry(moved.asset).or_default();
        if moved.kind == Kind::Wrap {
            payee.wrapped = payee.wrapped.saturating_add(amount);
        } else {
            payee.received.push(index);
            payee.inflow += U512::from(amount);
        }
    }
}

fn decode(log: &Log, at: usize, weth: Address) -> Option<Move> {
    let (asset, amount) = (log.address, signs::word(log, 0)?);
    let (kind, from, to) = match *log.topics() {
        // An NFT's Transfer has a fourth topic.
        [_, from, to] if signs::is::<erc20::Transfer>(log) => {
            (Kind::Transfer, Address::from_word(from), Address::from_word(to))
        }
        [_, to] if asset == weth && signs::is::<Weth::Deposit>(log) => {
            (Kind::Wrap, UNSEEN, Address::from_word(to))
        }
        [_, from] if asset == weth && signs::is::<Weth::Withdrawal>(log) => {
            (Kind::Unwrap, Address::from_word(from), UNSEEN)
        }
        _ => return None,
    };
    let is_ambiguous = kind == Kind::Transfer && asset == weth && [from, to].contains(&UNSEEN);
    (!is_ambiguous).then_some(Move { kind, asset, from, to, amount, at })
}

/// A paymaster takes tokens itself, or has them sent to its treasury and then logs the amount.
fn is_for_gas(scene: &Scene<'_>, moved: &Move) -> bool {
    let Some(paymaster) = scene.paymaster else { return false };
    let billed = scene.logs.get(moved.at).is_some_and(|next| {
        next.address == paymaster && (0..8).any(|index| signs::word(next, index) == Some(moved.amount))
    });
    [moved.from, moved.to].contains(&paymaster) || (moved.from == scene.principal && billed)
}
