//! Tokens: how people name them, and what they say about themselves.

mod input;

use alloy::primitives::{Address, U256};
use serde::{Deserialize, Serialize};

pub use input::{InputError, Subject};

use crate::amount::Amount;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token {
    pub address: Address,
    /// Chosen by the token unless `known`, and cleaned for display.
    pub symbol: String,
    pub name: String,
    pub decimals: u8,
    /// Whether the registry lists this address.
    pub known: bool,
}

impl Token {
    pub fn amount(&self, units: U256) -> Amount {
        Amount { token: self.address, symbol: self.symbol.clone(), decimals: self.decimals, units }
    }
}
