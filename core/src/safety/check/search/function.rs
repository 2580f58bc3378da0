//! Functions recovered from bytecode, and arguments for them.

use alloy::{
    dyn_abi::{DynSolType, DynSolValue},
    primitives::{Address, Bytes, U256},
    sol,
    sol_types::SolCall,
};
use evmole::{ContractInfoArgs, contract_info};

use super::{Brief, MAX_FUNCTIONS, as_account, distinct};
use crate::{
    chain::Tx,
    lean::add_new,
    sim::{Persona, Sim},
    token::erc20,
};

/// A function with more arguments than this gets the same value in all the rest.
const MAX_LEAVES: usize = 12;
const MAX_FIXED_ARRAY: usize = 32;
const MAX_DELEGATES: usize = 16;
/// Reaches the fallback.
pub(super) const MEANINGLESS: [u8; 4] = [0xfd; 4];
/// Fees as percentages, thousandths and basis points, high and low.
const FEES: [u64; 7] = [99, 100, 50, 9_900, 990, 10, 5_000];
/// In wei: 0.01 ETH, and the least.
const PAYMENTS: [u64; 2] = [10_000_000_000_000_000, 1];

sol! {
    function facets();
    function facetAddresses();
}

/// What arguments are drawn from, likeliest first.
#[derive(Clone, Debug, Default)]
pub(in super::super) struct Values {
    pub(in super::super) addresses: Vec<Address>,
    pub(in super::super) amounts: Vec<U256>,
    /// How many of the amounts after the first may be the id of a record, such as a lock.
    pub(in super::super) ids: usize,
    /// Words that stand for the first address without looking like it, such as its hash.
    pub(in super::super) aliases: Vec<U256>,
    /// For bytes and strings, besides the empty one.
    pub(in super::super) payloads: Vec<Bytes>,
}

#[derive(Clone, Debug)]
pub(super) struct Function {
    pub(super) target: Address,
    /// `None` sends no calldata at all.
    pub(super) selector: Option<[u8; 4]>,
    pub(super) arguments: Vec<DynSolType>,
    /// It is sent ETH, which is the last value of a row.
    pub(super) is_paid: bool,
}

/// One value for each scalar in the arguments. An array has one element.
pub(super) type Row = Vec<U256>;

/// The values that one scalar may take.
#[derive(Clone, Debug)]
pub(super) struct Choices {
    pub(super) values: Vec<U256>,
    pub(super) is_address: bool,
    /// Its width, if it is a number.
    pub(super) bits: Option<usize>,
}

/// The code behind each target: its own, and whatever it delegates to.
pub(super) fn codes(sim: &Sim<'_>, brief: &Brief) -> Vec<(Address, Bytes)> {
    let stranger = sim.persona(Persona::Stranger);
    let mut codes = Vec::new();
    for target in &brief.targets {
        let mut accounts = [&[target.address], &target.delegates[..]].concat();
        for loupe in [facetAddressesCall::SELECTOR, facetsCall::SELECTOR] {
            // A plain proxy delegates even a call that its logic lacks, and a diamond lists its facets.
            let receipt = sim.preview(stranger, &Tx::raw(target.address, loupe));
            let own =
                receipt.frames.iter().filter(|frame| frame.to == target.address).map(|frame| frame.code);
            accounts.extend(own.chain(words(&receipt.output).filter_map(as_account).filter(|_| receipt.ok)));
        }
        let accounts = distinct(accounts).into_iter().take(MAX_DELEGATES);
        codes.extend(accounts.map(|account| (target.address, sim.code(account))));
    }
    codes
}

pub(super) fn words(bytes: &[u8]) -> impl Iterator<Item = U256> + '_ {
    bytes.chunks_exact(32).map(U256::from_be_slice)
}

/// Stops soon after [`MAX_FUNCTIONS`], since reading hostile bytecode is slow and no other budget covers it.
pub(super) fn recover(codes: &[(Address, Bytes)]) -> Vec<Function> {
    let mut functions: Vec<Function> = Vec::new();
    for (target, code) in codes {
        if functions.len() > MAX_FUNCTIONS {
            break;
        }
        let found = contract_info(ContractInfoArgs::new(code).with_arguments()).functions.unwrap_or_default();
        let found = found
            .into_iter()
            .map(|function| (Some(function.selector), function.arguments.unwrap_or_default()));
        // A fallback may read arguments too.
        let fallback = vec![DynSolType::Address, DynSolType::Uint(256)];
        for (selector, arguments) in found.chain([(None, Vec::new()), (Some(MEANINGLESS), fallback)]) {
            let function = Function { target: *target, selector, arguments, is_paid: false };
            if functions.iter().all(|known| !known.is(&function)) {
                functions.push(function);
            }
        }
    }
    functions
}

impl Function {
    pub(super) fn is(&self, other: &Self) -> bool {
        (self.target, self.selector) == (other.target, other.selector)
    }

    /// The same function, on the chance that some of its arguments were missed.
    pub(super) fn with_more_arguments(&self) -> Self {
        let more = [DynSolType::Address, DynSolType::Uint(256), DynSolType::Uint(256)];
        Self { arguments: [&self.arguments[..], &more].concat(), ..self.clone() }
    }

    pub(super) fn choices(&self, values: &Values, caller: Option<Address>) -> Vec<Choices> {
        let mut leaves = Vec::new();
        self.arguments.iter().for_each(|argument| flatten(argument, &mut leaves));
        let payment = Choices { values: PAYMENTS.map(U256::from).into(), is_address: false, bits: Some(64) };
        let arguments = leaves.into_iter().take(MAX_LEAVES).map(|leaf| Choices::of(leaf, values, caller));
        arguments.chain(self.is_paid.then_some(payment)).collect()
    }

    pub(super) fn tx(&self, row: &[U256], values: &Values) -> Tx {
        let (wei, row) = row.split_last().filter(|_| self.is_paid).unwrap_or((&U256::ZERO, row));
        let mut next = row.iter().chain(row.last().into_iter().cycle()).copied();
        let arguments = self.arguments.iter().map(|argument| fill(argument, &mut next, values)).collect();
        let selector = self.selector.as_ref().map_or(&[][..], |selector| selector);
        Tx::raw(self.target, [selector, &DynSolValue::Tuple(arguments).abi_encode_params()].concat())
            .paying(*wei)
    }
}

fn flatten<'a>(kind: &'a DynSolType, leaves: &mut Vec<&'a DynSolType>) {
    match kind {
        DynSolType::Array(element) | DynSolType::FixedArray(element, _) => flatten(element, leaves),
        DynSolType::Tuple(fields) => fields.iter().for_each(|field| flatten(field, leaves)),
        leaf => leaves.push(leaf),
    }
}

fn fill(kind: &DynSolType, next: &mut dyn Iterator<Item = U256>, values: &Values) -> DynSolValue {
    match kind {
        DynSolType::Array(element) => DynSolValue::Array(vec![fill(element, next, values)]),
        DynSolType::FixedArray(element, length) => {
            DynSolValue::FixedArray(vec![fill(element, next, values); MAX_FIXED_ARRAY.min(*length)])
        }
        DynSolType::Tuple(fields) => {
            DynSolValue::Tuple(fields.iter().map(|field| fill(field, next, values)).collect())
        }
        DynSolType::Bytes | DynSolType::String => {
            let index = next.next().and_then(|choice| choice.saturating_to::<usize>().checked_sub(1));
            let payload = index.and_then(|index| values.payloads.get(index));
            DynSolValue::Bytes(payload.map_or_else(Vec::new, |payload| payload.to_vec()))
        }
        _ => DynSolValue::Uint(next.next().unwrap_or_default(), 256),
    }
}

impl Choices {
    fn of(leaf: &DynSolType, values: &Values, caller: Option<Address>) -> Self {
        let word = |address: &Address| U256::from_be_slice(address.as_slice());
        let mut addresses: Vec<U256> = values.addresses.iter().map(word).collect();
        if let Some(caller) = caller {
            addresses.insert(addresses.len().min(4), word(&caller));
        }
        let numbers = |bits: usize| {
            let most = U256::MAX >> 256usize.saturating_sub(bits);
            let (first, rest) = values.amounts.split_at(values.amounts.len().min(2));
            let mut numbers =
                [first, &[U256::ZERO, U256::ONE], &FEES.map(U256::from), rest, &[most]].concat();
            numbers.swap(1, 2.min(first.len()));
            // The type may be a wrong guess for an address.
            numbers.extend(addresses.iter().take(4).chain(&values.aliases));
            numbers.retain(|&number| number <= most);
            numbers
        };
        let (mut values, bits) = match *leaf {
            DynSolType::Address => (addresses.clone(), None),
            DynSolType::Bool => (vec![U256::ONE, U256::ZERO], None),
            DynSolType::Bytes | DynSolType::String => {
                ((0..=values.payloads.len()).map(U256::from).collect(), None)
            }
            DynSolType::Uint(bits) => (numbers(bits), Some(bits)),
            DynSolType::Int(bits) => {
                let positive = numbers(bits.saturating_sub(1));
                let halved =
                    positive.iter().flat_map(|&number| [number, (number / U256::from(20)).wrapping_neg()]);
                (halved.collect(), Some(bits))
            }
            DynSolType::FixedBytes(4) => {
                let selectors = [erc20::transferFromCall::SELECTOR, erc20::transferCall::SELECTOR];
                (selectors.map(|selector| U256::from_be_slice(&selector) << 224).into(), None)
            }
            DynSolType::FixedBytes(32) => (numbers(256), Some(256)),
            DynSolType::FixedBytes(size) => {
                let low = [addresses.first().copied().unwrap_or_default(), U256::ONE, U256::ZERO];
                (low.map(|value| value << (8 * 32usize.saturating_sub(size))).into(), None)
            }
            _ => (vec![U256::ZERO], None),
        };
        let mut seen = Vec::new();
        values.retain(|value| add_new(&mut seen, value));
        Self { values, is_address: *leaf == DynSolType::Address, bits }
    }
}

/// Up to about `limit` rows, likeliest first.
pub(super) fn rows(choices: &[Choices], limit: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    let numbers: Vec<usize> = (0..choices.len()).filter(|&leaf| choices[leaf].bits.is_some()).collect();
    let deepest: usize = choices.iter().map(|choices| choices.values.len().saturating_sub(1)).sum();
    for rank in 0..=deepest {
        combine(choices, rank, &mut Vec::new(), &mut rows, limit);
    }
    // The rows above do not reach the end of a long list, so each value also meets the others' likeliest.
    for (leaf, own) in choices.iter().enumerate().take(3) {
        for (&value, rank) in own.values.iter().take(limit / 4).flat_map(|value| [(value, 0), (value, 1)]) {
            let pick = |(other, choices): (usize, &Choices)| match choices.values.get(rank) {
                _ if other == leaf => value,
                likely => likely.copied().unwrap_or_default(),
            };
            rows.push(choices.iter().enumerate().map(pick).collect());
        }
    }
    // Fee setters take many numbers and cap their sum, which the rows above would not get round to.
    if let [first, _, ..] = numbers[..] {
        for &value in choices[first].values.iter().take(limit / 8) {
            for only in numbers.iter().map(Some).chain([None]) {
                let pick = |(leaf, choices): (usize, &Choices)| match choices.bits {
                    Some(bits) if only.is_none_or(|&only| only == leaf) && value.bit_len() <= bits => value,
                    Some(_) => U256::ZERO,
                    None => choices.values.first().copied().unwrap_or_default(),
                };
                rows.push(choices.iter().enumerate().map(pick).collect());
            }
        }
    }
    rows
}

/// Adds the rows whose values' ranks add up to `rank`.
fn combine(choices: &[Choices], rank: usize, row: &mut Row, rows: &mut Vec<Row>, limit: usize) {
    let Some((first, rest)) = choices.split_first() else {
        rows.extend((rank == 0 && rows.len() < limit).then(|| row.clone()));
        return;
    };
    for (own, &value) in first.values.iter().enumerate().take(rank + 1) {
        if rows.len() < limit {
            row.push(value);
            combine(rest, rank - own, row, rows, limit);
            row.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn values() -> Values {
        let addresses = [0xb0, 0x50, 0x90].map(Address::repeat_byte).into();
        Values { addresses, amounts: vec![U256::from(1_234_567), U256::from(u64::MAX)], ..Values::default() }
    }

    #[test]
    fn the_first_rows_take_a_holders_whole_balance() {
        let arguments = vec![DynSolType::Address, DynSolType::Address, DynSolType::Uint(256)];
        let selector = Some(erc20::transferFromCall::SELECTOR);
        let (function, values) =
            (Function { target: Address::ZERO, selector, arguments, is_paid: false }, values());
        let theft = erc20::transferFromCall {
            from: values.addresses[0],
            to: values.addresses[1],
            amount: values.amounts[0],
        };
        let rows = rows(&function.choices(&values, None), 4);
        assert!(rows.iter().any(|row| function.tx(row, &values).data == theft.abi_encode()));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_bytecode_gives_calls_within_bounds(body in prop::collection::vec(any::<u8>(), 0..200)) {
            // A dispatcher for one selector, then noise.
            let code = [&alloy::hex!("5f3560e01c63aabbccdd14600f57005b600435602435")[..], &body].concat();
            for function in recover(&[(Address::ZERO, code.into())]) {
                for row in rows(&function.choices(&values(), None), 16) {
                    prop_assert!(function.tx(&row, &values()).data.len() < 1 << 16);
                }
            }
        }
    }
}
