//! Better arguments, learned from what the code did with earlier ones.

use alloy::primitives::{Address, U256};

use super::function::{Choices, Row};
use crate::sim::Detail;

const HINTS_PER_LEAF: usize = 6;

/// For each scalar argument, values that the code compared it with: caps, passwords, favoured addresses.
pub(super) struct Hints(Vec<Vec<U256>>);

impl Hints {
    pub(super) fn new(leaves: usize) -> Self {
        Self(vec![Vec::new(); leaves])
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    pub(super) fn learn(
        &mut self,
        choices: &[Choices],
        row: &Row,
        ours: &Detail,
        alike: &Detail,
        only_direct: bool,
    ) {
        for (moved, _, fixed, exact) in ours.moved_from(alike) {
            // A bound on something computed from the arguments, such as their sum, may apply to any of them.
            let direct = row.contains(&moved);
            let near = [fixed, fixed.saturating_sub(U256::ONE), fixed.saturating_add(U256::ONE)];
            for ((hints, choices), &value) in self.0.iter_mut().zip(choices).zip(row) {
                let fits = |hint: &&U256| match choices.bits {
                    Some(bits) => {
                        hint.bit_len() <= bits && if direct { value == moved } else { !exact && !only_direct }
                    }
                    None => choices.is_address && exact && value == moved && hint.bit_len() <= 160,
                };
                for hint in near.iter().take(if exact { 1 } else { 3 }).filter(fits) {
                    add(hints, choices, *hint);
                }
            }
        }
    }

    /// If `victim` went in and another address came out as a mapping's key, the argument is masked or offset.
    pub(super) fn unmask(&mut self, choices: &[Choices], row: &Row, victim: Address, keys: &[Address]) {
        let word = |address: &Address| U256::from_be_slice(address.as_slice());
        let leaves = self.0.iter_mut().zip(choices).zip(row);
        for ((hints, choices), &value) in leaves.filter(|&(_, &value)| value == word(&victim)) {
            if let Some(key) = keys.last().filter(|_| !keys.contains(&victim)).map(word) {
                add(hints, choices, key);
                add(hints, choices, (value + value).wrapping_sub(key) & (U256::MAX >> 96));
            }
        }
    }

    pub(super) fn apply(self, choices: &mut [Choices]) {
        for (hints, choices) in self.0.into_iter().zip(choices) {
            // The likeliest value stays first, so that a hint for one argument meets it in the others.
            let at = choices.values.len().min(1);
            choices.values.splice(at..at, hints);
        }
    }
}

fn add(hints: &mut Vec<U256>, choices: &Choices, hint: U256) {
    if hints.len() < HINTS_PER_LEAF && !hints.contains(&hint) && !choices.values.contains(&hint) {
        hints.push(hint);
    }
}

/// Whether a hash of the arguments is compared with a constant, which no hint can undo.
pub(super) fn asks_for_secret(row: &Row, ours: &Detail, alike: &Detail) -> bool {
    ours.moved_from(alike).any(|(moved, other, fixed, exact)| {
        exact && !row.contains(&moved) && [moved, other, fixed].iter().all(|word| word.bit_len() > 224)
    })
}
