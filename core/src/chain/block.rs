//! Blocks, as Base serves them.
//!
//! Only the fields that Capo uses are read, so deposits and transaction types yet to come all decode.

use alloy::primitives::{Address, B256, Bytes, U64, U256};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

/// The block that an answer was read at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct BlockRef {
    pub number: u64,
    pub hash: B256,
    /// Unix seconds.
    pub timestamp: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    #[serde(deserialize_with = "quantity")]
    pub number: u64,
    pub hash: B256,
    pub parent_hash: B256,
    #[serde(default)]
    pub state_root: B256,
    #[serde(deserialize_with = "quantity")]
    pub timestamp: u64,
    pub miner: Address,
    #[serde(deserialize_with = "quantity")]
    pub gas_limit: u64,
    #[serde(default, deserialize_with = "quantity")]
    pub base_fee_per_gas: u64,
    #[serde(default)]
    pub mix_hash: B256,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Block {
    #[serde(flatten)]
    pub header: Header,
    pub transactions: Vec<Transaction>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Transaction {
    pub hash: B256,
    /// `0x7e` is a deposit.
    #[serde(rename = "type", default, deserialize_with = "quantity")]
    pub kind: u64,
    pub from: Address,
    pub to: Option<Address>,
    #[serde(default)]
    pub value: U256,
    #[serde(default)]
    pub input: Bytes,
}

pub(super) fn quantity<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    Ok(Option::<U64>::deserialize(deserializer)?.unwrap_or_default().to())
}
