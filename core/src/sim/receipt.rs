//! What a simulated transaction did.

use alloy::{
    primitives::{Address, Bytes, Log, U256},
    sol_types::{SolCall, SolError},
};

use crate::{chain::Slot, text::revert, venue::InsufficientGasForCall};

#[derive(Clone, Debug, Default)]
pub(crate) struct Receipt {
    pub(crate) ok: bool,
    pub(crate) output: Bytes,
    pub(crate) logs: Vec<Log>,
    pub(crate) gas_used: u64,
    /// In the order that they began; the first is the transaction's own.
    pub(crate) frames: Vec<Frame>,
    /// Every slot that was loaded, with the value that it had, sorted.
    pub(crate) reads: Vec<(Slot, U256)>,
    /// Every slot that was changed, with its new value, sorted.
    pub(crate) writes: Vec<(Slot, U256)>,
    pub(crate) detail: Detail,
}

/// How a transaction reached its result. Only [`super::Sim::attempt`] records the comparisons.
#[derive(Clone, Debug, Default)]
pub(crate) struct Detail {
    /// A hash of every branch and equality: equal for two calls that the code treated alike.
    pub(crate) path: u64,
    pub(crate) steps: u64,
    /// The first operands that each comparing instruction saw.
    pub(crate) comparisons: Vec<Comparison>,
    /// Addresses that were used as keys of mappings.
    pub(crate) keys: Vec<Address>,
    /// Hash-like constants that were used as keys of mappings, such as the names of roles.
    pub(crate) labels: Vec<U256>,
    pub(crate) reads_clock: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison {
    /// Where in which code, and how many times it had run before.
    pub(crate) site: u64,
    pub(crate) operands: [U256; 2],
    /// Tests equality, and not order.
    pub(crate) exact: bool,
}

impl Detail {
    /// The comparisons in which one side differs from `other`'s while the other side stands still, as
    /// `(this side's value, other's value, the fixed value, exact)`.
    pub(crate) fn moved_from<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (U256, U256, U256, bool)> + 'a {
        self.comparisons.iter().filter_map(|ours| {
            let theirs = other.comparisons.binary_search_by_key(&ours.site, |theirs| theirs.site).ok()?;
            let ([a, b], [c, d]) = (ours.operands, other.comparisons[theirs].operands);
            match (a == c, b == d) {
                (false, true) => Some((a, c, b, ours.exact)),
                (true, false) => Some((b, d, a, ours.exact)),
                _ => None,
            }
        })
    }
}

/// One call inside a transaction.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub(crate) from: Address,
    /// Whose storage it uses.
    pub(crate) to: Address,
    /// Whose code it runs: not `to` in a delegate call.
    pub(crate) code: Address,
    /// The start of the input and of the output.
    pub(crate) input: Bytes,
    pub(crate) output: Bytes,
    pub(crate) has_code: bool,
    pub(crate) value: U256,
    pub(crate) ok: bool,
    pub(crate) out_of_gas: bool,
}

impl Receipt {
    pub(crate) fn slots_read(&self) -> impl Iterator<Item = Slot> + '_ {
        self.reads.iter().map(|&(slot, _)| slot)
    }

    /// Aero's pools stop short of running out, and say so.
    pub(crate) fn ran_out_of_gas(&self) -> bool {
        let starved =
            |frame: &Frame| frame.out_of_gas || frame.output[..] == InsufficientGasForCall::SELECTOR;
        !self.ok && self.frames.iter().any(starved)
    }

    /// Whether the call failed, or returned `false` as some tokens do in place of failing.
    pub(crate) fn refused(&self) -> bool {
        !self.ok || self.output[..] == [0; 32]
    }
}

impl Frame {
    pub(crate) fn decode<C: SolCall>(&self) -> Option<C> {
        C::abi_decode(&self.input).ok()
    }

    pub(crate) fn returned(&self) -> Option<U256> {
        self.output.get(..32).filter(|_| self.ok).map(U256::from_be_slice)
    }

    /// How the call failed, to follow a subject: `reverts with "paused"`.
    pub(crate) fn failure(&self) -> String {
        if self.out_of_gas { "runs out of gas".into() } else { revert(&self.output) }
    }
}
