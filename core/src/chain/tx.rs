//! A transaction before it has a sender.

use alloy::{
    primitives::{Address, Bytes, U256},
    sol_types::SolCall,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    amount::Units,
    token::{ETHER, erc20},
};

alloy::sol! {
    function getEthBalance(address holder) returns (uint256);
}

/// Base's limit for one transaction.
pub const GAS_CAP: u64 = 1 << 24;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Tx {
    /// `None` deploys `data`.
    pub to: Option<Address>,
    #[serde(with = "Units")]
    pub value: U256,
    #[schemars(with = "String")]
    pub data: Bytes,
}

impl Tx {
    pub fn call(to: Address, call: &impl SolCall) -> Self {
        Self::raw(to, call.abi_encode())
    }

    pub fn raw(to: Address, data: impl Into<Bytes>) -> Self {
        Self { to: Some(to), value: U256::ZERO, data: data.into() }
    }

    /// Reads a balance of a token, or of ETH through Multicall3.
    pub(crate) fn balance_of(multicall: Address, token: Address, holder: Address) -> Self {
        match token {
            ETHER => Self::call(multicall, &getEthBalanceCall { holder }),
            _ => Self::call(token, &erc20::balanceOfCall { holder }),
        }
    }

    pub fn paying(self, value: U256) -> Self {
        Self { value, ..self }
    }
}
