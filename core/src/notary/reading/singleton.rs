//! Uniswap V4, where all pools share one contract. Its events name no tokens, it settles many swaps in one
//! transfer, and it pays native ETH. So only amounts can tell which transfers belong to which swap.

use std::collections::{BTreeMap, VecDeque};

use alloy::primitives::U256;

use super::{
    cast::Cast,
    exchange::Exchange,
    ledger::{Kind, Ledger, Move, UNSEEN},
};
use crate::{amount::shortfall_bps, notary::DifferenceKind};

/// How many unmatched amounts on each side are tried in every combination.
const MAX_COMBINED: usize = 8;
/// The most that a hook is taken to have kept. Past it, amounts are more likely unrelated.
const MAX_HOOK_BPS: u32 = 2_500;

/// An amount that the PoolManager had to give, or had to find.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry {
    amount: U256,
    of: Of,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Of {
    Transfer(usize),
    Swap(usize),
}

struct Books<'a, 'n> {
    swaps: Vec<Exchange>,
    ledger: &'a mut Ledger<'n>,
    /// Transfers in, and swaps' outputs, that are not accounted for yet.
    credits: Vec<Entry>,
    /// Transfers out, and swaps' inputs.
    debits: Vec<Entry>,
}

pub(super) fn settle(
    swaps: Vec<Exchange>,
    transfers: &[usize],
    cast: &Cast,
    ledger: &mut Ledger<'_>,
) -> Vec<Exchange> {
    let Some(manager) = swaps.first().map(|swap| swap.pool) else { return swaps };
    let (mut credits, mut debits) = (Vec::new(), Vec::new());
    for &index in transfers {
        let Move { amount, to, .. } = ledger.moves[index];
        (if to == manager { &mut credits } else { &mut debits })
            .push(Entry { amount, of: Of::Transfer(index) });
    }
    for (index, swap) in swaps.iter().enumerate() {
        if let Some((paid, got)) = swap.event.and_then(|(_, event)| event.amounts()) {
            debits.push(Entry { amount: paid, of: Of::Swap(index) });
            credits.push(Entry { amount: got, of: Of::Swap(index) });
        }
    }
    let mut books = Books { swaps, ledger, credits, debits };
    books.match_equals(true, false);
    books.match_equals(false, true);
    books.match_equals(false, false);
    books.set_aside_hooks(cast);
    books.infer_ether(true);
    for _ in 0..MAX_COMBINED {
        if books.match_sums().or_else(|| books.match_nearest()).is_none() {
            break;
        }
    }
    books.infer_ether(false);
    books.swaps
}

impl Books<'_, '_> {
    /// Pairs equal amounts, of credits and debits that are transfers or not as told.
    fn match_equals(&mut self, credit_is_transfer: bool, debit_is_transfer: bool) {
        let is_transfer = |entry: &Entry| matches!(entry.of, Of::Transfer(_));
        let mut waiting: BTreeMap<U256, VecDeque<usize>> = BTreeMap::new();
        let mut debits: Vec<Option<Entry>> = self.debits.drain(..).map(Some).collect();
        for (index, debit) in debits.iter().flatten().enumerate() {
            if is_transfer(debit) == debit_is_transfer {
                waiting.entry(debit.amount).or_default().push_back(index);
            }
        }
        for credit in std::mem::take(&mut self.credits) {
            let queue =
                waiting.get_mut(&credit.amount).filter(|_| is_transfer(&credit) == credit_is_transfer);
            let is_other = |index: &mut usize| debits[*index].is_some_and(|debit| debit.of != credit.of);
            match queue.and_then(|queue| queue.pop_front_if(is_other)).and_then(|index| debits[index].take())
            {
                Some(debit) => self.join(&[credit], &[debit]),
                None => self.credits.push(credit),
            }
        }
        self.debits = debits.into_iter().flatten().collect();
    }

    /// A hook pays for its own swaps out of its liquidity, with no transfer.
    fn set_aside_hooks(&mut self, cast: &Cast) {
        let is_a_traders = |entry: &Entry| match entry.of {
            Of::Transfer(index) => {
                let Move { from, to, .. } = self.ledger.moves[index];
                !cast.hooks.contains(&from) && !cast.hooks.contains(&to)
            }
            Of::Swap(index) => {
                self.swaps[index].event.is_some_and(|(_, event)| !cast.hooks.contains(&event.sender))
            }
        };
        self.credits.retain(is_a_traders);
        self.debits.retain(is_a_traders);
    }

    /// Splits, fees and taxes: the fewest credits and debits that have the same sum.
    fn match_sums(&mut self) -> Option<()> {
        let sums = |entries: &[Entry]| -> Vec<(U256, u32)> {
            let sum =
                |mask| chosen(entries, mask).try_fold(U256::ZERO, |sum, entry| sum.checked_add(entry.amount));
            (1..1 << entries.len().min(MAX_COMBINED)).filter_map(|mask| Some((sum(mask)?, mask))).collect()
        };
        let mut debits = BTreeMap::new();
        debits.extend(sums(&self.debits).into_iter().rev());
        let pairs =
            sums(&self.credits).into_iter().filter_map(|(sum, mask)| Some((mask, *debits.get(&sum)?)));
        let best = pairs
            .filter(|&pair| self.belong_together(pair))
            .min_by_key(|(a, b)| a.count_ones() + b.count_ones());
        best.map(|pair| self.join_chosen(pair))
    }

    /// What a hook takes is in no event and often in no transfer.
    fn match_nearest(&mut self) -> Option<()> {
        let singles =
            |entries: &[Entry]| entries.iter().take(MAX_COMBINED).copied().zip(0..).collect::<Vec<_>>();
        let (credits, debits) = (singles(&self.credits), singles(&self.debits));
        let pairs = credits.iter().flat_map(|&(credit, a)| {
            debits.iter().map(move |&(debit, b)| {
                let gap = shortfall_bps(credit.amount.min(debit.amount), credit.amount.max(debit.amount));
                (gap, (1 << a, 1 << b))
            })
        });
        let (_, pair) =
            pairs.filter(|&(gap, pair)| gap <= MAX_HOOK_BPS && self.belong_together(pair)).min()?;
        self.join_chosen(pair);
        Some(())
    }

    /// They are of one token, take in a swap, and do not have a swap pay for itself.
    fn belong_together(&self, (credits, debits): (u32, u32)) -> bool {
        let (mut swaps, mut asset) = (Vec::new(), None);
        let consistent =
            chosen(&self.credits, credits).chain(chosen(&self.debits, debits)).all(|entry| match entry.of {
                Of::Swap(index) => crate::lean::add_new(&mut swaps, &index),
                Of::Transfer(index) => {
                    *asset.get_or_insert(self.ledger.moves[index].asset) == self.ledger.moves[index].asset
                }
            });
        consistent && !swaps.is_empty()
    }

    fn join_chosen(&mut self, (credits, debits): (u32, u32)) {
        let take = |entries: &mut Vec<Entry>, mask: u32| -> Vec<Entry> {
            (0..MAX_COMBINED)
                .rev()
                .filter(|bit| mask >> bit & 1 == 1)
                .map(|bit| entries.remove(bit))
                .collect()
        };
        let (credits, debits) = (take(&mut self.credits, credits), take(&mut self.debits, debits));
        self.join(&credits, &debits);
    }

    /// Records that `credits` paid for `debits`.
    fn join(&mut self, credits: &[Entry], debits: &[Entry]) {
        let ((mut paid, producers, credit), (mut taken, consumers, debit)) =
            (sort_out(credits), sort_out(debits));
        let token = paid.iter().chain(&taken).map(|&index| self.ledger.moves[index].asset).next();
        let Some(&first) = consumers.first().or(producers.first()) else { return };
        if !producers.is_empty() && !consumers.is_empty() {
            let (manager, asset) = (self.swaps[first].pool, self.swaps[first].pool);
            let link = self.add(Move {
                kind: Kind::Internal,
                asset,
                from: manager,
                to: manager,
                amount: debit,
                at: 0,
            });
            paid.push(link);
            taken.push(link);
        }
        consumers.iter().for_each(|&swap| self.swaps[swap].inputs.extend(&paid));
        producers.iter().for_each(|&swap| self.swaps[swap].outputs.extend(&taken));
        if credit != debit {
            self.swaps[first].note(DifferenceKind::Hook, token, credit.abs_diff(debit), credit);
        }
    }

    /// What no transfer accounts for was native ETH: first where the same amount was sent, wrapped or unwrapped,
    /// and last wherever the swap's other side is known.
    fn infer_ether(&mut self, only_if_seen: bool) {
        for is_input in [true, false] {
            for entry in std::mem::take(if is_input { &mut self.debits } else { &mut self.credits }) {
                let is_ether = |swap: &Exchange| match (only_if_seen, is_input) {
                    (true, _) => self.ledger.ether_amounts.contains(&entry.amount),
                    (false, true) => !swap.outputs.is_empty(),
                    (false, false) => !swap.inputs.is_empty(),
                };
                match entry.of {
                    Of::Swap(index) if is_ether(&self.swaps[index]) => {
                        self.add_ether(index, is_input, entry.amount)
                    }
                    _ if is_input => self.debits.push(entry),
                    _ => self.credits.push(entry),
                }
            }
        }
    }

    /// A swap may be settled before its event or after it, so the ETH goes in last and comes out first.
    fn add_ether(&mut self, swap: usize, is_input: bool, amount: U256) {
        let manager = self.swaps[swap].pool;
        let (from, to, at) = if is_input { (UNSEEN, manager, usize::MAX) } else { (manager, UNSEEN, 0) };
        let index = self.add(Move { kind: Kind::Inferred, asset: self.ledger.weth, from, to, amount, at });
        let swap = &mut self.swaps[swap];
        (if is_input { &mut swap.inputs } else { &mut swap.outputs }).push(index);
    }

    fn add(&mut self, moved: Move) -> usize {
        self.ledger.moves.push(moved);
        self.ledger.moves.len() - 1
    }
}

fn chosen(entries: &[Entry], mask: u32) -> impl Iterator<Item = &Entry> {
    entries
        .iter()
        .take(MAX_COMBINED)
        .zip(0..)
        .filter(move |(_, bit)| mask >> bit & 1 == 1u32)
        .map(|(entry, _)| entry)
}

/// The transfers, the swaps, and the sum of both.
fn sort_out(entries: &[Entry]) -> (Vec<usize>, Vec<usize>, U256) {
    let (mut transfers, mut swaps, mut sum) = (Vec::new(), Vec::new(), U256::ZERO);
    for entry in entries {
        sum = sum.saturating_add(entry.amount);
        match entry.of {
            Of::Transfer(index) => transfers.push(index),
            Of::Swap(index) => swaps.push(index),
        }
    }
    (transfers, swaps, sum)
}
