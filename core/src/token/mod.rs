//! Tokens: how people name them, and what they say about themselves.

pub mod erc20;
mod holders;
mod input;
pub(crate) mod lookalike;
mod lookup;

use alloy::primitives::{Address, U256};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use holders::holders;
pub use input::{Asset, InputError, NotAWallet, Subject, parse_wallet};
pub(crate) use input::{MAX_INPUT_LENGTH, other_chain, unwrapped};
pub use lookup::{Found, LookupError};
#[cfg(feature = "simulate")]
pub(crate) use lookup::{delegate_of, is_b20};

use crate::amount::Amount;

/// Native ETH, where a token's address is expected.
pub const ETHER: Address = Address::ZERO;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    pub fn ether() -> Self {
        Self { address: ETHER, symbol: "ETH".into(), name: "Ether".into(), decimals: 18, known: true }
    }

    /// `USDC (USD Coin)`
    pub fn title(&self) -> String {
        format!("{} ({})", self.symbol, self.name)
    }

    /// The text that the token itself chose.
    pub fn own_words(&self) -> Vec<String> {
        if self.known { Vec::new() } else { vec![self.name.clone(), self.symbol.clone()] }
    }

    pub fn amount(&self, units: U256) -> Amount {
        Amount { token: self.address, symbol: self.symbol.clone(), decimals: self.decimals, units }
    }
}
