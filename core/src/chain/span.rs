//! Every log of some contracts in a range of blocks, from one endpoint, for a reader that must miss none.

use std::collections::{BTreeMap, BTreeSet};

use alloy::primitives::{Address, B256, Bytes, U64};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json, value::RawValue};

use super::{
    Call, ChainError, Header, Host, Rpc, TransportError,
    block::quantity,
    check_url,
    endpoint::Endpoint,
    logs::named_range,
    refusal::{ErrorObject, Refusal},
};
use crate::network::Network;

const BLOCK: &str = "eth_getBlockByNumber";
const LOGS: &str = "eth_getLogs";
/// The narrowest that an endpoint is known to allow without saying so. A refusal below it has another cause.
const LEAST_UNNAMED_LIMIT: u64 = 50;

pub struct LogEndpoint<H> {
    url: String,
    name: String,
    rpc: Rpc<H>,
}

#[derive(Clone, Debug)]
pub struct Span {
    pub from: u64,
    /// Of its last block.
    pub header: Header,
    /// Oldest first.
    pub logs: Vec<DatedLog>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DatedLog {
    pub address: Address,
    pub topics: Vec<B256>,
    pub data: Bytes,
    #[serde(deserialize_with = "quantity")]
    pub block_number: u64,
    pub block_hash: B256,
    #[serde(default, deserialize_with = "quantity")]
    pub block_timestamp: u64,
    pub transaction_hash: B256,
    #[serde(deserialize_with = "quantity")]
    pub log_index: u64,
    #[serde(default)]
    removed: bool,
}

/// Each holds the endpoint's reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SpanError {
    /// A narrower range may be served. `limit` is the widest, if the refusal concerns blocks and not results.
    Narrow { limit: Option<u64>, cause: String },
    /// The same may be served soon. A narrower range is likelier to be if it `timed_out`.
    Passing { timed_out: bool, cause: String },
    /// It serves no logs.
    Closed(String),
}

/// The result is parsed once, straight into its type: as a tree, a reply takes several times its size.
#[derive(Deserialize)]
struct Response<'a> {
    #[serde(default)]
    id: Value,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    error: Option<ErrorObject>,
}

impl<H: Host> LogEndpoint<H> {
    pub fn new(host: H, url: &str, network: &Network) -> Result<Self, ChainError> {
        let rpc = Rpc::new(host, &Network { rpc_urls: vec![url.into()], ..network.clone() })?;
        Ok(Self { url: check_url(url)?, name: Endpoint::new(url)?.name(), rpc })
    }

    /// Fit for a message, unlike the URL.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its chain's id, and its latest block.
    pub async fn head(&self) -> Result<(u64, Header), ChainError> {
        self.rpc.pin(None).await.map(|chain| (chain.id(), chain.header().clone()))
    }

    pub async fn header(&self, number: u64) -> Result<Header, ChainError> {
        self.rpc.request(BLOCK, json!([U64::from(number), false])).await
    }

    /// One try. A node that is behind may answer with no logs and no error, so the same request asks for the last
    /// block, and counts only if the node has that.
    pub async fn span(&self, contracts: &[Address], from: u64, to: u64) -> Result<Span, SpanError> {
        let filter = json!({ "address": contracts, "fromBlock": U64::from(from), "toBlock": U64::from(to) });
        let calls = [(BLOCK, json!([U64::from(to), false])), (LOGS, json!([filter]))];
        let requests = calls.iter().zip(0..).map(|((method, params), id)| {
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
        });
        let failed = |refusal| SpanError::of(refusal, to - from + 1);
        let reply = match self.rpc.host.post(&self.url, Value::from_iter(requests).to_string()).await {
            Err(error @ TransportError::TimedOut) => {
                return Err(SpanError::Passing { timed_out: true, cause: error.to_string() });
            }
            reply => reply.map_err(|error| failed(error.into()))?,
        };
        let responses = serde_json::from_slice(&reply.body)
            .or_else(|_| serde_json::from_slice(&reply.body).map(|only: Response<'_>| vec![only]))
            .unwrap_or_default();
        // What a node says of logs in blocks that it lacks is no lesson about its limits.
        let (header, mut logs): (Header, Vec<DatedLog>) = match result(&responses, 0, BLOCK, reply.status) {
            Err(refusal) if refusal == Refusal::behind() => Err(refusal),
            header => result(&responses, 1, LOGS, reply.status).and_then(|logs| Ok((header?, logs))),
        }
        .map_err(failed)?;

        logs.retain(|log| {
            !log.removed && contracts.contains(&log.address) && (from..=to).contains(&log.block_number)
        });
        if header.number != to
            || logs.iter().any(|log| log.block_number == to && log.block_hash != header.hash)
        {
            return Err(failed(Refusal::passing("answers from two forks at once")));
        }
        logs.sort_by_key(|log| (log.block_number, log.log_index));
        self.date(&mut logs).await.map_err(|error| failed(Refusal::passing(&error.to_string())))?;
        Ok(Span { from, header, logs })
    }

    /// Older nodes leave a log's time out.
    async fn date(&self, logs: &mut [DatedLog]) -> Result<(), ChainError> {
        let undated = BTreeSet::from_iter(
            logs.iter().filter(|log| log.block_timestamp == 0).map(|log| log.block_number),
        );
        let calls =
            Vec::from_iter(undated.iter().map(|number| Call::new(BLOCK, json!([U64::from(*number), false]))));
        let mut times = BTreeMap::new();
        // Headers name every transaction of their block, so only so many are held at once.
        for calls in calls.chunks(100) {
            for reply in self.rpc.send(calls).await {
                let header: Header = reply.decode()?;
                times.insert(header.number, header.timestamp);
            }
        }
        for log in logs {
            log.block_timestamp = times.get(&log.block_number).copied().unwrap_or(log.block_timestamp);
        }
        Ok(())
    }
}

fn result<T: DeserializeOwned>(
    responses: &[Response<'_>],
    id: u64,
    method: &str,
    status: u16,
) -> Result<T, Refusal> {
    let for_all = responses.first().filter(|only| responses.len() == 1 && only.error.is_some());
    match responses.iter().find(|response| response.id == id).or(for_all) {
        Some(Response { error: Some(error), .. }) => Err(Refusal::of_error(error, method, status)),
        Some(Response { result: Some(result), .. }) => {
            serde_json::from_str(result.get()).map_err(|_| Refusal::of_status(status))
        }
        Some(_) => Err(Refusal::behind()),
        None => Err(Refusal::of_status(status)),
    }
}

impl SpanError {
    fn of(refusal: Refusal, width: u64) -> Self {
        match refusal {
            Refusal::Passing { cause, .. } => Self::Passing { timed_out: cause.contains("time"), cause },
            Refusal::Unsupported(cause) => Self::Closed(cause),
            Refusal::Declined(cause) if width > 1 => {
                let words = cause.to_ascii_lowercase();
                let is_of_blocks =
                    words.contains("range") && !["result", "size"].iter().any(|word| words.contains(word));
                let guess = Some(width / 2).filter(|_| width > LEAST_UNNAMED_LIMIT);
                Self::Narrow { limit: named_range(&words, width).or(guess).filter(|_| is_of_blocks), cause }
            }
            Refusal::Declined(cause) => Self::Closed(cause),
            _ if width > 1 => Self::Narrow { limit: None, cause: "the request is too large".into() },
            _ => Self::Closed("it takes no batch of two calls".into()),
        }
    }
}
