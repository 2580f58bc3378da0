//! Every account that might hold a power: named in comparisons, getters, storage, code or logs.

use alloy::primitives::{Address, Bytes, U256};
use revm::bytecode::opcode::{PUSH0, PUSH32};

use super::{Brief, Values, function::words, gate::Gate};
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
        || hex.starts_with("dead0000")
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

pub(super) fn gather(
    sim: &Sim<'_>,
    brief: &Brief,
    codes: &[(Address, Bytes)],
    gates: &[Gate],
) -> Vec<Address> {
    let mut found: Vec<Address> = gates.iter().flat_map(|gate| gate.named.clone()).collect();
    if gates.iter().any(Gate::may_admit_anyone) {
        found.extend(gates.iter().flat_map(|gate| gate.output.clone()).filter_map(as_account));
        found.extend(listed_members(sim, gates));
        found.extend(brief.suspects.iter().take(MAX_CAST / 2));
        found.extend(
            brief.targets.iter().flat_map(|target| sim.first_slots(target.address)).filter_map(as_account),
        );
        found.extend(codes.iter().flat_map(|(_, code)| constants(code)).filter_map(as_account));
    }
    let mut cast = Vec::new();
    for account in found {
        let is_target = brief
            .targets
            .iter()
            .any(|target| target.address == account || target.delegates.contains(&account));
        let excluded =
            is_target || is_dead(account) || brief.machinery.contains(&account) || sim.is_persona(account);
        if !excluded && !cast.contains(&account) && cast.len() < MAX_CAST {
            cast.push(account);
        }
    }
    cast
}

/// The names of roles that functions ask for.
pub(super) fn labels(gates: &[Gate]) -> Vec<U256> {
    let mut labels: Vec<U256> = gates.iter().flat_map(|gate| gate.labels.clone()).collect();
    labels.order_by(|&label| label);
    labels.dedup();
    labels.truncate(MAX_ROLES);
    labels
}

/// Asks getters that take numbers for the members of lists, trying each role.
fn listed_members(sim: &Sim<'_>, gates: &[Gate]) -> Vec<Address> {
    let roles = [&[U256::ZERO], &labels(gates)[..]].concat();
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

/// What the code pushes. Immutables are among these.
fn constants(code: &[u8]) -> Vec<U256> {
    let mut constants = Vec::new();
    let mut rest = code;
    while let Some(&opcode) = rest.split_off_first() {
        if (PUSH0..=PUSH32).contains(&opcode) {
            constants.extend(rest.split_off(..usize::from(opcode - PUSH0)).map(U256::from_be_slice));
        }
    }
    constants
}
