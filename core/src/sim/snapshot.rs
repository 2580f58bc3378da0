//! The part of the chain's state that has been fetched.

use alloy::primitives::{Address, B256, Bytes, KECCAK256_EMPTY, U256, keccak256, map::HashMap};
use revm::bytecode::Bytecode;

use crate::chain::{Fetched, Header, Slot};

#[derive(Clone, Debug)]
pub(super) struct Account {
    pub(super) balance: U256,
    pub(super) nonce: u64,
    pub(super) code: Bytecode,
    pub(super) code_hash: B256,
}

impl Account {
    pub(super) fn new(balance: U256, code: Bytes) -> Self {
        if code.is_empty() {
            return Self { balance, ..Self::default() };
        }
        let code_hash = keccak256(&code);
        let code = Bytecode::new_raw_checked(code.clone()).unwrap_or_else(|_| Bytecode::new_legacy(code));
        Self { balance, nonce: 1, code, code_hash }
    }
}

impl Default for Account {
    fn default() -> Self {
        Self { balance: U256::ZERO, nonce: 0, code: Bytecode::new(), code_hash: KECCAK256_EMPTY }
    }
}

/// A part played by an account that has never existed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Persona {
    Buyer,
    /// A second holder, whom no probe names. What happens to both happens to everyone.
    Bystander,
    /// Has no role, and so stands for anyone. Also a controller's accomplice.
    Stranger,
    /// One more, where the others are busy.
    Twin,
    /// Receives transfers.
    Friend,
    /// Deploys contracts for a controller to point at.
    Saboteur,
    /// The saboteur's first contract.
    DeadEnd,
    /// The friend's first contract, which acts on the friend's orders.
    SmartWallet,
}

pub(super) struct Snapshot {
    pub(super) chain_id: u64,
    pub(super) header: Header,
    pub(super) accounts: HashMap<Address, Account>,
    pub(super) slots: HashMap<Slot, U256>,
    pub(super) personas: [Address; 8],
}

impl Snapshot {
    pub(super) fn new(chain_id: u64, header: Header) -> Self {
        // The same block gives the same wallets, so a report can be reproduced. No contract can read the state
        // root, so none can recognise them.
        let mut personas: [Address; 8] = std::array::from_fn(|index| {
            Address::from_word(keccak256([&header.state_root[..], &header.hash[..], &[index as u8]].concat()))
        });
        personas[Persona::DeadEnd as usize] = personas[Persona::Saboteur as usize].create(0);
        personas[Persona::SmartWallet as usize] = personas[Persona::Friend as usize].create(0);
        let precompiles =
            (1..=0x11).chain([0x100]).map(|number: u16| Address::left_padding_from(&number.to_be_bytes()));
        let accounts = precompiles.chain(personas).map(|address| (address, Account::default())).collect();
        Self { chain_id, header, accounts, slots: HashMap::default(), personas }
    }

    pub(super) fn add(&mut self, fetched: Fetched) {
        let accounts = fetched.accounts.into_iter();
        self.accounts.extend(accounts.map(|(address, balance, code)| (address, Account::new(balance, code))));
        self.slots.extend(fetched.slots);
    }
}
