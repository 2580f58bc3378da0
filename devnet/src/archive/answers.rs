//! The JSON-RPC calls that an indexer makes.

use std::fmt::Write;

use alloy::primitives::{Address, B256, Bloom, U64};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{History, Limits, Provider};
use crate::CHAIN_ID;

pub(super) type Answer = Result<String, (i64, String)>;

#[derive(Deserialize)]
#[serde(untagged)]
enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

#[derive(Deserialize)]
struct Filter {
    address: OneOrMany<Address>,
    #[serde(default)]
    topics: Vec<Option<OneOrMany<B256>>>,
}

impl<T: PartialEq> OneOrMany<T> {
    fn has(&self, value: &T) -> bool {
        match self {
            Self::One(one) => one == value,
            Self::Many(many) => many.contains(value),
        }
    }
}

/// A node whose latest block is `head`.
pub(super) struct Node<'a> {
    pub(super) history: &'a History,
    pub(super) limits: &'a Limits,
    pub(super) head: u64,
}

impl Node<'_> {
    pub(super) fn answer(&self, method: &str, params: &Value) -> Answer {
        let result = match method {
            "eth_chainId" => json!(U64::from(CHAIN_ID)),
            "eth_blockNumber" => json!(U64::from(self.head)),
            "eth_getBlockByNumber" => self.block(self.number(&params[0]), params[1] == true),
            "eth_getCode" if self.limits.no_old_state && self.number(&params[1]) + 128 < self.head => {
                return Err((-32000, "missing trie node".into()));
            }
            "eth_getCode" => {
                json!(if self.number(&params[1]) >= self.history.deployed_at { "0x00" } else { "0x" })
            }
            "eth_getLogs" => return self.logs(&params[0]),
            _ => return Err((-32601, "rpc method is unsupported".into())),
        };
        Ok(result.to_string())
    }

    fn number(&self, block: &Value) -> u64 {
        U64::deserialize(block).map_or(self.head, |number| number.to())
    }

    fn block(&self, number: u64, is_full: bool) -> Value {
        if number > self.head {
            return Value::Null;
        }
        let (hash, zero, nobody) = (self.history.hash(number), B256::ZERO, Address::ZERO);
        let entries = self.history.blocks.get(&number).map_or(&[][..], Vec::as_slice);
        let transaction = |(entries, index): (&[super::history::Entry], u64)| match is_full {
            false => json!(entries[0].transaction),
            true => json!({
                "hash": entries[0].transaction, "transactionIndex": U64::from(index), "blockHash": hash,
                "blockNumber": U64::from(number), "from": nobody, "to": entries[0].address, "input": "0x", "value": "0x0",
                "nonce": "0x0", "gas": "0x1", "gasPrice": "0x1", "type": "0x0", "r": "0x1", "s": "0x1", "v": "0x1b",
            }),
        };
        json!({
            "number": U64::from(number), "hash": hash, "parentHash": self.history.hash(number.wrapping_sub(1)),
            "timestamp": U64::from(self.history.time(number)), "miner": nobody, "gasLimit": "0x1", "gasUsed": "0x1",
            "baseFeePerGas": "0x1", "logsBloom": Bloom::repeat_byte(if entries.is_empty() { 0 } else { 0xff }),
            "stateRoot": zero, "receiptsRoot": zero, "transactionsRoot": zero, "sha3Uncles": zero, "mixHash": zero,
            "nonce": "0x0000000000000000", "difficulty": "0x0", "totalDifficulty": "0x0", "extraData": "0x", "size": "0x1",
            "transactions": Vec::from_iter(entries.chunk_by(|a, b| a.transaction == b.transaction).zip(0..).map(transaction)),
        })
    }

    /// Blocks past its head are left out without a word, as many nodes do.
    fn logs(&self, filter: &Value) -> Answer {
        let (from, to) = (self.number(&filter["fromBlock"]), self.number(&filter["toBlock"]));
        let filter = Filter::deserialize(filter)
            .map_err(|_| (-32701, "Please specify an address in your request".to_owned()))?;
        let topics = filter.topics.first().and_then(Option::as_ref);
        let blocks =
            self.history.blocks.range(from..).take_while(|(number, _)| **number <= to.min(self.head));
        let found = blocks.flat_map(|(number, entries)| entries.iter().map(move |entry| (*number, entry)));
        let found = found.filter(|(_, entry)| {
            filter.address.has(&entry.address) && topics.is_none_or(|it| it.has(&entry.topic))
        });
        self.limits.provider.admit(from, to, |most| found.clone().nth(most).is_some())?;

        let mut text = String::from("[");
        for (number, entry) in found {
            let _ = write!(text, r#"{{{},"blockHash":"{}""#, entry.fields, self.history.hash(number));
            if !self.limits.no_log_times {
                let _ = write!(text, r#","blockTimestamp":"{:#x}""#, self.history.time(number));
            }
            text.push_str("},");
        }
        text.truncate(text.trim_end_matches(',').len());
        Ok(text + "]")
    }
}

impl Provider {
    /// Each refuses in the words that its users report.
    fn admit(self, from: u64, to: u64, has_over: impl Fn(usize) -> bool) -> Result<(), (i64, String)> {
        let width = (to + 1).saturating_sub(from);
        Err(match self {
            Self::BasePublic => (-32011, "request limit reached".into()),
            Self::PublicNode { range } if width > range => {
                (-32701, format!("exceed maximum block range: {range}"))
            }
            Self::PublicNodeWithoutArchive => (-32602, "Archive requests require a personal token".into()),
            Self::Drpc if width > 50 => (35, "ranges over the free tier's limit are not supported".into()),
            Self::Alchemy { range } if width > range => {
                let last = from + range - 1;
                (
                    -32600,
                    format!(
                        "You can make eth_getLogs requests with up to a {range} block range. This block range should work: [{from:#x}, {last:#x}]"
                    ),
                )
            }
            Self::Infura if width > 10_000 => (-32602, format!("range {width} exceeds limit of 10000")),
            Self::Infura if has_over(10_000) => (-32005, "query returned more than 10000 results".into()),
            // Its suggestion can be the range that it has just refused.
            Self::Reth { results } if has_over(results) => {
                (-32602, format!("query exceeds max results {results}, retry with the range {from}-{to}"))
            }
            _ => return Ok(()),
        })
    }
}
