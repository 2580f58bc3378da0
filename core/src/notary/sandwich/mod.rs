//! Finds the pattern of a sandwich around a swap.
//!
//! One actor's last trade in the pool before the swap goes the same way, and its first trade after goes back with
//! what the first one bought. An actor is who holds the position, and never a router or a bundler that many share.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use alloy::{
    primitives::{Address, Log, U256},
    sol,
    sol_types::SolEvent,
};

use super::{
    Fill, Sandwich, Trade,
    reading::{self, Reading, word},
};
use crate::{
    amount::{mul_div_down, shortfall_bps},
    chain::Receipt,
    lean::add_new,
    network::Network,
    venue::{Dialect, SwapEvent},
};

/// How far what is sold back may be from what was bought. Bots leave dust, and tokens take taxes.
const MATCH_BPS: u32 = 500;
/// How many trades in one pool are looked at, on each side of the swap.
const MAX_TRADES: usize = 100;

sol! {
    event Sync(uint112 reserve0, uint112 reserve1);
}

/// A swap in the victim's pool, by another transaction.
struct Neighbour<'a> {
    receipt: &'a Receipt,
    /// Which of the pool's tokens it sold.
    sold: usize,
    amounts: (U256, U256),
    /// The fill that it is a part of. An arbitrage, or a token selling its taxes, has none.
    fill: Option<&'a Fill>,
    /// Whether its transaction has no other swap, and no Transfer.
    is_bare: bool,
}

/// `around` is in order.
pub(super) fn find(
    network: &Network,
    own: &Receipt,
    readings: &[Reading],
    around: &[&Receipt],
) -> Option<Sandwich> {
    let mut pools: BTreeMap<_, Vec<Neighbour<'_>>> = BTreeMap::new();
    for (_, swap) in readings.iter().flat_map(|reading| &reading.swaps) {
        pools.entry((swap.pool, swap.id())).or_default();
    }
    let others: Vec<_> = around
        .iter()
        .filter(|receipt| receipt.position() != own.position() && !receipt.reverted())
        .map(|&receipt| (receipt, swaps(receipt)))
        .filter(|(_, swaps)| swaps.iter().any(|(_, swap)| pools.contains_key(&(swap.pool, swap.id()))))
        .map(|(receipt, swaps)| (receipt, swaps, reading::read(network, receipt, None).unwrap_or_default()))
        .collect();
    for (receipt, swaps, readings) in &others {
        let mut fills = vec![None; receipt.logs.len()];
        for reading in readings.iter().rev() {
            reading.swaps.iter().for_each(|&(at, _)| fills[at] = Some(&reading.fill));
        }
        let is_bare = swaps.len() == 1 && !reading::has_transfers(receipt);
        for &(at, swap) in swaps {
            if let (Some(pool), Some(sold), Some(amounts)) =
                (pools.get_mut(&(swap.pool, swap.id())), swap.sold(), swap.amounts())
            {
                pool.push(Neighbour { receipt, sold, amounts, fill: fills[at], is_bare });
            }
        }
    }

    readings.iter().find_map(|Reading { fill, swaps }| {
        let mut tried = Vec::new();
        swaps.iter().find_map(|&(at, swap)| {
            let neighbours = pools.get(&(swap.pool, swap.id())).filter(|neighbours| neighbours.len() > 1)?;
            let is_new = add_new(&mut tried, &(swap.pool, swap.id(), swap.sold()));
            is_new.then(|| around_swap(own, fill, at, swap, neighbours))?
        })
    })
}

fn swaps(receipt: &Receipt) -> Vec<(usize, SwapEvent)> {
    let decode =
        |(at, log): (usize, &Log)| Some((at, SwapEvent::decode(log).filter(|swap| swap.sold().is_some())?));
    receipt.logs.iter().enumerate().filter_map(decode).collect()
}

fn around_swap(
    own: &Receipt,
    fill: &Fill,
    at: usize,
    swap: SwapEvent,
    all: &[Neighbour<'_>],
) -> Option<Sandwich> {
    let sold = swap.sold()?;
    let split = all.partition_point(|neighbour| neighbour.receipt.position() < own.position());
    // Trading around one's own swap harms nobody else.
    let mut passed: BTreeSet<Address> = BTreeSet::new();
    passed.insert(fill.trader);
    for (first, front) in all.iter().enumerate().take(split).rev().take(MAX_TRADES) {
        let actors = front.actors();
        let is_latest = actors.iter().all(|actor| !passed.contains(actor));
        passed.extend(&actors);
        let holder = front.fill.and_then(|fill| fill.recipient);
        let is_same = |(_, back): &(usize, &Neighbour<'_>)| {
            back.actors()
                .iter()
                .any(|actor| actors.contains(actor) || Some(*actor) == holder && *actor != fill.trader)
        };
        let back = all.iter().enumerate().skip(split).take(MAX_TRADES).find(is_same);
        let Some((last, back)) = back
            .filter(|(_, back)| is_latest && front.sold == sold && back.sold != sold && back.undoes(front))
        else {
            continue;
        };
        let gain = back.amounts.1.checked_sub(front.amounts.0);
        // People buy and sell again within a few blocks all day. Only a profit sets a sandwich apart from that.
        if gain.is_none() && front.receipt.block_number != back.receipt.block_number {
            continue;
        }
        let mut victims = BTreeSet::new();
        victims.extend(
            all[first + 1..last]
                .iter()
                .filter(|other| other.sold == sold)
                .map(|other| other.receipt.position()),
        );
        victims
            .retain(|&position| position != front.receipt.position() && position != back.receipt.position());
        let hop = fill.route.iter().find(|hop| (hop.pool, hop.pool_id) == (swap.pool, swap.id()));
        return Some(Sandwich {
            pool: swap.pool,
            pool_id: swap.id(),
            verified: false,
            attacker: *actors.first()?,
            victim: fill.trader,
            front_run: front.trade(),
            back_run: back.trade(),
            victims: victims.len() as u32 + 1,
            token: hop.and_then(|hop| hop.token_in),
            gain,
            loss_bps: loss_bps(own, at, swap, front).filter(|_| first + 1 == split),
        });
    }
    None
}

impl Neighbour<'_> {
    /// Whose trade it is. A sender stands behind a contract that trades for itself, but not behind its customers.
    fn actors(&self) -> Vec<Address> {
        let Receipt { from, to, .. } = *self.receipt;
        match self.fill {
            Some(fill) if Some(fill.trader) == to => vec![from, fill.trader],
            Some(fill) => vec![fill.trader],
            // Bots on V4 keep their tokens inside the PoolManager, and so leave no Transfer.
            None if self.is_bare => vec![from],
            None => Vec::new(),
        }
    }

    /// As the pool counted, or as the actor did where a tax lies between.
    fn undoes(&self, front: &Self) -> bool {
        let is_near = |(a, b): (U256, U256)| shortfall_bps(a.min(b), a.max(b)) <= MATCH_BPS;
        let held = front.fill.zip(self.fill).filter(|(front, back)| front.token_out == back.token_in);
        is_near((front.amounts.1, self.amounts.0))
            || held.and_then(|(front, back)| front.amount_out.zip(back.amount_in)).is_some_and(is_near)
    }

    fn trade(&self) -> Trade {
        let ((block_number, index), (amount_in, amount_out)) = (self.receipt.position(), self.amounts);
        Trade { transaction: self.receipt.transaction_hash, block_number, index, amount_in, amount_out }
    }
}

/// What a V2 pool would have paid without the front-run. The swap itself tells how much of its input counted, so
/// the pool's fee need not be known.
fn loss_bps(own: &Receipt, at: usize, swap: SwapEvent, front: &Neighbour<'_>) -> Option<u32> {
    let sync = own.logs.get(at.checked_sub(1)?)?;
    if swap.dialect != Dialect::Constant
        || sync.address != swap.pool
        || sync.topics() != [Sync::SIGNATURE_HASH]
    {
        return None;
    }
    let (sold, (paid, got)) = (swap.sold()?, swap.amounts()?);
    let (reserve_in, left_out) = (word(sync, sold)?.checked_sub(paid)?, word(sync, 1 - sold)?);
    let counted = mul_div_down(reserve_in, got, left_out);
    let earlier_in = reserve_in.checked_sub(front.amounts.0)?;
    let earlier_out = left_out.checked_add(got)?.checked_add(front.amounts.1)?;
    Some(shortfall_bps(got, mul_div_down(earlier_out, counted, earlier_in.checked_add(counted)?)))
}
