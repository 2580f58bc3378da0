//! Transactions and their receipts. Only the fields that Capo uses are read, so every type decodes.

use std::time::Duration;

use alloy::primitives::{Address, B256, Log, U64, U256};
use serde::{Deserialize, Deserializer};
use serde_json::json;

use super::{Call, ChainError, Host, Rpc, block::quantity};

/// How long to give a node that may be a few blocks behind.
const LAG: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub transaction_hash: B256,
    #[serde(deserialize_with = "quantity")]
    pub transaction_index: u64,
    #[serde(deserialize_with = "quantity")]
    pub block_number: u64,
    pub block_hash: Option<B256>,
    #[serde(rename = "type", default, deserialize_with = "quantity")]
    pub kind: u64,
    pub from: Address,
    pub to: Option<Address>,
    pub status: Option<U64>,
    pub gas_used: Option<U64>,
    pub effective_gas_price: Option<U256>,
    /// Some providers leave it out.
    pub l1_fee: Option<U256>,
    #[serde(deserialize_with = "logs")]
    pub logs: Vec<Log>,
}

impl Receipt {
    pub(crate) fn reverted(&self) -> bool {
        self.status == Some(U64::ZERO)
    }

    pub(crate) fn is_deposit(&self) -> bool {
        self.kind == 0x7e
    }

    /// Its order in the chain.
    pub(crate) fn position(&self) -> (u64, u64) {
        (self.block_number, self.transaction_index)
    }
}

/// A block without its transactions' bodies.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Outline {
    #[serde(deserialize_with = "quantity")]
    pub number: u64,
    pub hash: B256,
    #[serde(deserialize_with = "quantity")]
    pub timestamp: u64,
    #[serde(default, deserialize_with = "hashes")]
    pub transactions: Vec<B256>,
}

/// What the endpoints know of a transaction.
pub(crate) enum Lookup {
    Unknown,
    Pending,
    NoReceipt {
        block: u64,
    },
    /// `value` is `None` if only the receipt was served.
    Mined {
        chain_id: u64,
        receipt: Box<Receipt>,
        value: Option<U256>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sent {
    block_number: Option<U64>,
    chain_id: Option<U64>,
    value: Option<U256>,
}

impl<H: Host> Rpc<H> {
    pub(crate) async fn look_up(&self, hash: B256) -> Result<Lookup, ChainError> {
        match self.look_up_once(hash).await {
            Ok(Lookup::Unknown | Lookup::NoReceipt { .. })
            | Err(ChainError::Unavailable { .. } | ChainError::Malformed { .. }) => {
                self.host.sleep(LAG).await;
                self.look_up_once(hash).await
            }
            settled => settled,
        }
    }

    async fn look_up_once(&self, hash: B256) -> Result<Lookup, ChainError> {
        const RECEIPT: &str = "eth_getTransactionReceipt";
        let calls =
            ["eth_getTransactionByHash", RECEIPT].map(|method| Call::new(method, json!([hash])).brief());
        let malformed = ChainError::Malformed { method: RECEIPT };
        let Ok([sent, receipt]) = <[_; 2]>::try_from(self.send(&calls).await) else { return Err(malformed) };
        let sent = sent.decode::<Option<Sent>>();
        // A receipt with no block is a node's preview of one.
        let receipt = receipt.decode::<Option<Receipt>>()?.filter(|receipt| receipt.block_hash.is_some());
        Ok(match receipt {
            Some(receipt) if receipt.transaction_hash == hash => {
                let sent = sent.ok().flatten();
                let signed_for = sent.as_ref().and_then(|sent| sent.chain_id).map(|id| id.to());
                let unnamed = ChainError::Malformed { method: "eth_chainId" };
                let chain_id = self.chain.get().map(|&(id, _)| id).or(signed_for).ok_or(unnamed)?;
                Lookup::Mined {
                    chain_id,
                    receipt: Box::new(receipt),
                    value: sent.and_then(|sent| sent.value),
                }
            }
            Some(_) => return Err(malformed),
            None => match sent? {
                Some(Sent { block_number: Some(block), .. }) => Lookup::NoReceipt { block: block.to() },
                Some(_) => Lookup::Pending,
                None => Lookup::Unknown,
            },
        })
    }
}

fn logs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Log>, D::Error> {
    #[derive(Deserialize)]
    struct Entry {
        address: Address,
        topics: Vec<B256>,
        data: alloy::primitives::Bytes,
    }
    let entries = Vec::<Entry>::deserialize(deserializer)?.into_iter();
    Ok(entries.map(|Entry { address, topics, data }| Log::new_unchecked(address, topics, data)).collect())
}

/// Some endpoints send whole transactions whatever was asked.
fn hashes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<B256>, D::Error> {
    let entries = Vec::<serde_json::Value>::deserialize(deserializer)?;
    let hash = |entry: &serde_json::Value| entry.get("hash").unwrap_or(entry).as_str()?.parse().ok();
    entries.iter().map(|entry| hash(entry).ok_or_else(|| serde::de::Error::custom("not a hash"))).collect()
}
