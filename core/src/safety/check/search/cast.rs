//! Every account that might hold a power: named in comparisons, getters, storage, code or logs.

use alloy::primitives::{Address, Bytes, U256};
use revm::bytecode::opcode::{PUSH0, PUSH32};

use super::{Brief, Values, distinct, function::words, gate::Gate};
use crate::{
    lean::OrderBy,
    sim::{Persona, Sim},
};

const MAX_CAST: usize = 48;
/// How many members of a list to ask a getter for.
const MEMBERS: u64 = 4;
const MAX_ROLES: usize = 8;

/// Whether nobody can have the key to this address: a precompile, or one that was made up to burn things.
pub(in super::super) fn is_dead(address: Address) -> bool {
    let hex = alloy::hex::encode(address);
    let digits = hex.trim_matches('0');
    address[..18] == [0; 18] && u16::from_be_bytes([address[18], address[19]]) < 0x200
        || digits == "dead"
        // Any shorter prefix could be ground out by someone who keeps the key.
        || hex.starts_with("dead0000000000000000")
        || address == Address::repeat_byte(0xff)
}

/// A word as an address, if it is too large to be an amount and no larger than an address.
pub(in super::super) fn as_account(word: U256) -> Option<Address> {
    let address = Address::from_word(word.into());
    // Masks and round numbers end in a run of equal bits.
    let plausible =
        (120..=160).contains(&word.bit_len()) && word.trailing_zeros() < 100 && word.trailing_ones() < 100;
    (plausible && !is_dead(address)).then_some(address)
}

pub(super) struct Cast {
    pub(super) members: Vec<Address>,
    /// The names of roles that functions ask for.
    pub(super) labels: Vec<U256>,
    /// The contracts under test, and the machinery around them.
    outsiders: Vec<Address>,
}

impl Cast {
    pub(super) fn gather(sim: &Sim<'_>, brief: &Brief, codes: &[(Address, Bytes)], gates: &[Gate]) -> Self {
        let mut outsiders = brief.machinery.clone();
        outsiders
            .extend(brief.targets.iter().flat_map(|target| target.delegates.iter().chain([&target.address])));
        let mut cast = Self { members: Vec::new(), labels: labels(gates), outsiders };
        let mut found: Vec<Address> = gates.iter().flat_map(|gate| gate.named.clone()).collect();
        if gates.iter().any(Gate::may_admit_anyone) {
            found.extend(gates.iter().flat_map(|gate| gate.output.clone()).filter_map(as_account));
            found.extend(listed_members(sim, gates, &cast.labels));
            found.extend(brief.suspects.iter().take(MAX_CAST / 2));
            // A role may be kept in another contract.
            let registries = gates.iter().flat_map(|gate| &gate.roles).map(|&(registry, _)| registry);
            let registries = registries.filter(|&registry| cast.admits(sim, registry));
            let stores =
                distinct(brief.targets.iter().map(|target| target.address).chain(registries).collect());
            found.extend(stores.into_iter().flat_map(|store| sim.first_slots(store)).filter_map(as_account));
            found.extend(codes.iter().flat_map(|(_, code)| accounts_in_code(code)));
        }
        found.retain(|&account| cast.admits(sim, account));
        cast.members = distinct(found);
        cast.members.truncate(MAX_CAST);
        cast
    }

    /// Whether someone could make this account call.
    pub(super) fn admits(&self, sim: &Sim<'_>, account: Address) -> bool {
        !is_dead(account) && !self.outsiders.contains(&account) && !sim.is_persona(account)
    }
}

fn labels(gates: &[Gate]) -> Vec<U256> {
    let mut labels: Vec<U256> = gates.iter().flat_map(|gate| gate.labels.clone()).collect();
    labels.order_by(|&label| label);
    labels.dedup();
    labels.truncate(MAX_ROLES);
    labels
}

/// Asks getters that take numbers for the members of lists, trying each role.
fn listed_members(sim: &Sim<'_>, gates: &[Gate], labels: &[U256]) -> Vec<Address> {
    let roles = [&[U256::ZERO], labels].concat();
    let indexes: Vec<U256> = (0..MEMBERS).map(U256::from).collect();

    let (stranger, values) = (sim.persona(Persona::Stranger), Values::default());
    let mut members = Vec::new();
    for Gate { function, .. } in gates.iter().filter(|gate| !gate.depends_on_caller()) {
        let choices = function.choices(&values, None);
        let rows: Vec<Vec<U256>> = match choices.iter().map(|choices| choices.bits).collect::<Vec<_>>()[..] {
            [Some(_)] => roles.iter().chain(&indexes[1..]).map(|&value| vec![value]).collect(),
            [Some(_), Some(_)] => {
                roles.iter().flat_map(|&role| indexes.iter().map(move |&index| vec![role, index])).collect()
            }
            _ => continue,
        };
        for row in rows {
            let receipt = sim.preview(stranger, &function.tx(&row, &values));
            members.extend(words(&receipt.output).take(16).filter_map(as_account).filter(|_| receipt.ok));
        }
    }
    members
}

/// The addresses that code pushes. Immutables are among these.
pub(in super::super) fn accounts_in_code(mut code: &[u8]) -> Vec<Address> {
    let mut accounts = Vec::new();
    while let Some(&opcode) = code.split_off_first() {
        if (PUSH0..=PUSH32).contains(&opcode) {
            let constant = code.split_off(..usize::from(opcode - PUSH0)).map(U256::from_be_slice);
            accounts.extend(constant.and_then(as_account));
        }
    }
    accounts
}

#[cfg(test)]
mod tests {
    use alloy::primitives::address;

    use super::*;

    #[test]
    fn a_vanity_address_is_not_a_burn_address() {
        assert!(is_dead(address!("0xdead000000000000000042069420694206942069")));
        assert!(!is_dead(address!("0xdead00007c41a9e3b05f28d6c1e94a7b3f60d852")));
    }
}
