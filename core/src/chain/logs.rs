//! Logs, from whichever endpoint serves them and as far back as it allows.

use std::sync::atomic::Ordering::Relaxed;

use alloy::primitives::{Address, B256, Bytes, U64};
use serde::Deserialize;
use serde_json::json;

use super::{Call, Chain, ChainError, Host, Reply, block::quantity};

/// Ranges to read when an endpoint limits their width. Five of PublicNode's widest are 14 hours.
const WINDOWS: u64 = 5;
/// How often to narrow a range that is refused.
const MAX_NARROWINGS: usize = 4;
const MAX_LOGS: usize = 50_000;

#[derive(Clone, Debug)]
pub struct LogFilter {
    pub address: Address,
    /// For each position, the topics that may stand there; none means any.
    pub topics: Vec<Vec<B256>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Log {
    pub address: Address,
    pub topics: Vec<B256>,
    pub data: Bytes,
    #[serde(deserialize_with = "quantity")]
    pub block_number: u64,
    pub transaction_hash: B256,
}

/// Every matching log from `from_block` to the pinned block, oldest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogWindow {
    pub logs: Vec<Log>,
    pub from_block: u64,
}

impl<H: Host> Chain<'_, H> {
    pub async fn logs(&self, filter: &LogFilter) -> Result<LogWindow, ChainError> {
        let blocks = self.header().number + 1;
        let mut width = self.rpc.log_range.load(Relaxed).min(blocks);
        let mut narrowings = 0;
        loop {
            let refusal = match self.windows(filter, width).await {
                Ok(window) => return Ok(window),
                Err(refusal) => refusal,
            };
            let message = match &refusal {
                ChainError::Refused { message, .. } if narrowings < MAX_NARROWINGS => {
                    message.to_ascii_lowercase()
                }
                _ => return Err(refusal),
            };
            width = match named_range(&message, width) {
                Some(limit) => self.rpc.log_range.fetch_min(limit, Relaxed).min(limit),
                None if ["range", "result", "large", "archive"].iter().any(|word| message.contains(word)) => {
                    (width / 10).clamp(1, 10_000)
                }
                None => return Err(refusal),
            };
            narrowings += 1;
        }
    }

    /// The newest ranges of `width` blocks, up to the first that fails.
    async fn windows(&self, filter: &LogFilter, width: u64) -> Result<LogWindow, ChainError> {
        let ends = (0..WINDOWS).map_while(|index| self.header().number.checked_sub(index * width));
        let ranges: Vec<(u64, u64)> = ends.map(|end| (end.saturating_sub(width - 1), end)).collect();
        let topics: Vec<_> =
            filter.topics.iter().map(|topics| (!topics.is_empty()).then_some(topics)).collect();
        let call = |&(from, to): &(u64, u64)| {
            let (from, to) = (U64::from(from), U64::from(to));
            let filter =
                json!({ "address": filter.address, "topics": topics, "fromBlock": from, "toBlock": to });
            Call::new("eth_getLogs", json!([filter]))
        };
        let replies = self.rpc.send(&ranges.iter().map(call).collect::<Vec<_>>()).await;

        let mut window: Option<LogWindow> = None;
        for ((from_block, _), logs) in
            ranges.into_iter().zip(replies.into_iter().map(Reply::decode::<Vec<Log>>))
        {
            match (logs, window) {
                (Ok(logs), None) => window = Some(LogWindow { logs, from_block }),
                (Ok(mut logs), Some(newer)) if logs.len() + newer.logs.len() <= MAX_LOGS => {
                    logs.extend(newer.logs);
                    window = Some(LogWindow { logs, from_block });
                }
                (_, Some(newer)) => return Ok(newer),
                (Err(error), None) => return Err(error),
            }
        }
        window.ok_or(ChainError::Malformed { method: "eth_getLogs" })
    }
}

/// The widest range that a refusal allows, if it names one. A limit on results says nothing about ranges.
pub(super) fn named_range(message: &str, tried: u64) -> Option<u64> {
    let message = message.replace(',', "");
    let numbers = message.split(|c: char| !c.is_ascii_alphanumeric()).filter_map(|word| word.parse().ok());
    let limit = numbers.filter(|number| (2..tried).contains(number)).min();
    limit.filter(|_| message.contains("range") && !message.contains("result"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn range_limits_are_read_from_refusals() {
        let limit = |message| named_range(message, 60_000);
        assert_eq!(limit("exceed maximum block range: 50000"), Some(50_000));
        assert_eq!(limit("range 60000 exceeds limit of 10000"), Some(10_000));
        assert_eq!(limit("up to a 2,000 block range, such as [0x12, 0x7e2]"), Some(2_000));
        assert_eq!(limit("query exceeds max results 20000, retry with the range 100-200"), None);
    }
}
