//! Whom a function is waiting for. Two strangers make the same call; whatever differs depends on the caller.

use std::collections::BTreeSet;

use alloy::{
    dyn_abi::DynSolType,
    primitives::{Address, U256},
};

use super::{
    Move, Values,
    function::{Function, MEANINGLESS, words},
    probe::{LONG_WAIT, call},
};
use crate::{
    chain::{Slot, Tx},
    lean::set_of,
    sim::{Persona, Receipt, Sim},
    token::erc20,
};

/// Callers that the code treats alike have the same powers, so a few of each kind stand for the rest.
const CALLERS_PER_PATH: usize = 2;
const MAX_CALLERS: usize = 5;
const MAX_OUTPUT_WORDS: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct Gate {
    pub(super) function: Function,
    /// Plain calls, each with the path that a stranger takes and whether that succeeds.
    samples: Vec<(Tx, u64, bool)>,
    /// Accounts that the caller is compared with.
    pub(super) named: Vec<Address>,
    /// The stranger's own entries in mappings, other than balances and allowances.
    pub(super) roles: Vec<Slot>,
    /// Some mapping is keyed by the caller.
    pub(super) looks_up_caller: bool,
    /// The caller's hash is compared with a constant.
    pub(super) hashes_caller: bool,
    /// The names of the roles that it looks the caller up in.
    pub(super) labels: Vec<U256>,
    /// Seconds to wait before it looks at the caller at all.
    waits: u64,
    reads_clock: bool,
    /// What it returned to a stranger, if it changed nothing.
    pub(super) output: Vec<U256>,
    /// It answers, changes nothing and ignores its caller.
    pub(super) is_view: bool,
    /// It does not turn ETH away at the door.
    pub(super) is_payable: bool,
}

impl Gate {
    pub(super) fn survey(sim: &Sim<'_>, function: &Function, values: &Values) -> Self {
        let (gate, steps) = Self::of(sim, function, values);
        let stopped_early = !gate.depends_on_caller() && gate.samples.iter().all(|&(.., ok)| !ok);
        if !stopped_early || function.selector.is_none() {
            return gate;
        }
        if gate.reads_clock {
            let mut later = sim.clone();
            later.wait(LONG_WAIT);
            return Self { waits: LONG_WAIT, ..Self::of(&later, function, values).0 };
        }
        // Solidity rejects short calldata before anything else, so a longer call may get further.
        let (longer, longer_steps) = Self::of(sim, &function.with_more_arguments(), values);
        if longer_steps > steps { longer } else { gate }
    }

    fn of(sim: &Sim<'_>, function: &Function, values: &Values) -> (Self, u64) {
        let [one, other] = [Persona::Stranger, Persona::Bystander].map(|persona| sim.persona(persona));
        let mut gate = Self {
            function: function.clone(),
            samples: Vec::new(),
            named: Vec::new(),
            roles: Vec::new(),
            looks_up_caller: false,
            hashes_caller: false,
            labels: Vec::new(),
            waits: 0,
            reads_clock: false,
            output: Vec::new(),
            is_view: true,
            is_payable: false,
        };
        let choices = function.choices(values, None);
        let (mut steps, mut roles) = (0, None::<BTreeSet<Slot>>);
        let first = values.addresses.first().copied().unwrap_or_default();
        let likely = values.amounts.iter().take(values.ids + 1).skip(1).map(|&id| (first, id));
        let plain =
            [(first, U256::ONE), (sim.persona(Persona::Friend), U256::ZERO)].into_iter().chain(likely);
        // Someone may have been allowed to spend the pool's balance, and nobody else's.
        let pool = values.addresses.get(2).copied();
        for (address, number) in plain.chain(pool.map(|pool| (pool, U256::ONE))) {
            if Some(address) == pool && !gate.looks_up_caller {
                continue;
            }
            let address = U256::from_be_slice(address.as_slice());
            let plain = choices.iter().map(|choices| match choices.bits {
                _ if choices.is_address => address,
                Some(_) => number,
                None => choices.values[0],
            });
            let tx = function.tx(&plain.collect::<Vec<_>>(), values);
            if gate.samples.iter().any(|(sample, ..)| *sample == tx) {
                continue;
            }
            let (ours, theirs) = (sim.attempt(one, &tx).0, sim.attempt(other, &tx).0);
            if gate.samples.is_empty() {
                let paid = call(sim, one, &tx.clone().paying(U256::ONE)).0;
                gate.is_payable = paid.ok || paid.detail.steps >= ours.detail.steps;
            }
            gate.compare((one, &ours), (other, &theirs));
            // An entry that also depends on the arguments is an allowance of some kind, and no role.
            let own = own_slots(&ours, &theirs);
            gate.reads_clock |= ours.detail.reads_clock;
            gate.labels.extend(
                ours.detail
                    .labels
                    .iter()
                    .filter(|label| !own.is_empty() && theirs.detail.labels.contains(label)),
            );
            gate.looks_up_caller |= !own.is_empty();
            roles = Some(roles.map_or(own.clone(), |roles| &roles & &own));
            gate.is_view &= ours.writes.is_empty() && own.is_empty() && (!ours.ok || !ours.output.is_empty());
            if ours.ok && ours.writes.is_empty() {
                gate.output.extend(words(&ours.output).take(MAX_OUTPUT_WORDS));
            }
            steps = steps.max(ours.detail.steps);
            gate.samples.push((tx, ours.detail.path, ours.ok));
        }
        let mut roles = roles.unwrap_or_default();
        if !roles.is_empty() {
            let balance = sim.preview(one, &Tx::call(function.target, &erc20::balanceOfCall { holder: one }));
            roles.retain(|slot| balance.slots_read().all(|read| read != *slot));
        }
        gate.roles = roles.into_iter().collect();
        // A function that only returned `true` may write with other arguments.
        let answers = gate.samples.iter().any(|&(.., ok)| ok)
            && (choices.is_empty() || gate.output.iter().any(|word| *word > U256::ONE));
        gate.is_view &= answers && !gate.depends_on_caller();
        (gate, steps)
    }

    fn compare(&mut self, (one, ours): (Address, &Receipt), (other, theirs): (Address, &Receipt)) {
        let [one, other] = [one, other].map(|address| U256::from_be_slice(address.as_slice()));
        for (seen, seen_by_other, fixed, _) in
            ours.detail.moved_from(&theirs.detail).filter(|&(.., exact)| exact)
        {
            // Undo whatever disguise the caller wore, as long as it is the same for both strangers.
            let wanted = if seen ^ seen_by_other == one ^ other {
                Some(fixed ^ seen ^ one)
            } else if seen.wrapping_sub(seen_by_other) == one.wrapping_sub(other) {
                Some(fixed.wrapping_sub(seen).wrapping_add(one))
            } else {
                (1..=96).find(|&shift| seen == one << shift).map(|shift| fixed >> shift)
            };
            match wanted {
                Some(wanted) => {
                    let account = Address::from_word(wanted.into());
                    if wanted.bit_len() <= 160 && !self.named.contains(&account) {
                        self.named.push(account);
                    }
                }
                None => {
                    self.hashes_caller |= [seen, seen_by_other, fixed].iter().all(|word| word.bit_len() > 224)
                }
            }
        }
    }

    pub(super) fn depends_on_caller(&self) -> bool {
        !self.named.is_empty() || self.may_admit_anyone()
    }

    /// Whether it may let in a caller whom it does not name.
    pub(super) fn may_admit_anyone(&self) -> bool {
        self.looks_up_caller || self.hashes_caller
    }

    /// Whether `caller`'s plain calls read anything that `step` wrote.
    pub(super) fn notices(&self, sim: &Sim<'_>, caller: Address, step: &Move) -> bool {
        let mut samples = self.samples.iter().filter(|_| self.looks_up_caller);
        samples.any(|(tx, ..)| step.touches(&set_of(sim.preview(caller, tx).slots_read())))
    }

    /// Functions that only a named caller is dispatched to, as a transparent proxy does for its admin. They
    /// show as what a meaningless selector is compared with.
    pub(super) fn private_functions(&self, sim: &Sim<'_>) -> Vec<Function> {
        let target = self.function.target;
        let mut functions = Vec::new();
        for &caller in self.named.iter().filter(|_| self.function.selector == Some(MEANINGLESS)) {
            let [ours, theirs] = [MEANINGLESS, [0xfe; 4]]
                .map(|selector| sim.attempt(caller, &Tx::raw(target, selector)).0.detail);
            for (seen, _, fixed, _) in ours.moved_from(&theirs).filter(|&(.., exact)| exact) {
                let selector = if seen.bit_len() > 32 { fixed >> 224usize } else { fixed };
                let arguments = vec![DynSolType::Address, DynSolType::Bytes];
                functions.push(Function {
                    target,
                    selector: Some(selector.wrapping_to::<u32>().to_be_bytes()),
                    arguments,
                    is_paid: false,
                });
            }
        }
        functions
    }

    /// The members of `cast` whom the code treats better than a stranger.
    pub(super) fn callers(&self, sim: &Sim<'_>, cast: &[Address]) -> Vec<Address> {
        let mut sim = sim.clone();
        sim.wait(self.waits);
        let (named, rest): (Vec<Address>, Vec<Address>) =
            cast.iter().partition(|member| self.named.contains(member));
        let mut callers: Vec<(Address, Vec<u64>)> = Vec::new();
        for member in named.into_iter().chain(rest.into_iter().filter(|_| self.may_admit_anyone())) {
            let receipts: Vec<Receipt> =
                self.samples.iter().map(|(tx, ..)| sim.attempt(member, tx).0).collect();
            // One who fails where a stranger succeeds merely lacks the stranger's tokens.
            let favoured = self.samples.iter().zip(&receipts).any(|(&(_, path, ok), receipt)| {
                receipt.detail.path != path && (receipt.ok || !ok || self.named.contains(&member))
            });
            let paths: Vec<u64> = receipts.iter().map(|receipt| receipt.detail.path).collect();
            if favoured && callers.iter().filter(|(_, known)| *known == paths).count() < CALLERS_PER_PATH {
                callers.push((member, paths));
            }
        }
        callers.into_iter().take(MAX_CALLERS).map(|(caller, _)| caller).collect()
    }
}

fn own_slots(ours: &Receipt, theirs: &Receipt) -> BTreeSet<Slot> {
    let shared = set_of(theirs.slots_read());
    set_of(ours.slots_read().filter(|slot| !shared.contains(slot) && slot.1.bit_len() > 64))
}
