//! Sends calls with batching, backoff and failover, to endpoints that have shown they serve the right chain.

use std::{
    sync::{OnceLock, atomic::AtomicU64},
    time::Duration,
};

use alloy::primitives::U64;
use futures::{StreamExt, stream};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    ChainError, Host,
    endpoint::{Endpoint, Outcome},
    refusal::Refusal,
};
use crate::{
    lean::{add_new, join_all},
    network::Network,
};

/// What a browser allows one HTTP/1.1 host.
const PARALLEL_REQUESTS: usize = 6;
/// What Base's own endpoint takes. Calls that fit one wave of such batches never risk a refusal.
const SAFE_BATCH: usize = 10;
/// The weight of failures, with no success between them, after which a call gives up on an endpoint.
const PATIENCE: u32 = 8;
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const LONGEST_BACKOFF: Duration = Duration::from_secs(2);

#[derive(Clone, Debug)]
pub struct Call {
    pub method: &'static str,
    pub params: Value,
    /// Names what the call relies on, if endpoints may lack it.
    optional: Option<&'static str>,
    pub(super) brief: bool,
}

impl Call {
    pub fn new(method: &'static str, params: Value) -> Self {
        Self { method, params, optional: None, brief: false }
    }

    /// Marks a call that probes `feature` and never has an empty answer. An endpoint that declines it, or
    /// ignores the feature and so returns nothing, is not asked for that feature again.
    pub fn relying_on(self, feature: &'static str) -> Self {
        Self { optional: Some(feature), ..self }
    }

    /// Marks a call that the caller can do without. `null` is then an answer, once every endpoint has given it,
    /// and a failure other than throttling gets three tries at most.
    pub fn brief(self) -> Self {
        Self { brief: true, ..self }
    }

    fn feature(&self) -> &'static str {
        self.optional.unwrap_or(self.method)
    }
}

/// The answer to one [`Call`].
#[derive(Debug)]
pub struct Reply {
    method: &'static str,
    result: Result<Value, ChainError>,
}

impl Reply {
    pub fn decode<T: DeserializeOwned>(self) -> Result<T, ChainError> {
        serde_json::from_value(self.result?).map_err(|_| ChainError::Malformed { method: self.method })
    }
}

pub struct Rpc<H> {
    pub(super) host: H,
    pub(super) network: Network,
    endpoints: Vec<Endpoint>,
    /// The chain id that the first endpoint to answer gave, and that endpoint.
    pub(super) chain: OnceLock<(u64, String)>,
    /// The most blocks that one request for logs may span.
    pub(super) log_range: AtomicU64,
    #[cfg(feature = "simulate")]
    pub(super) code: std::sync::Mutex<super::code_cache::CodeCache>,
}

/// One call on its way.
struct Errand<'a> {
    call: &'a Call,
    /// For each endpoint, the weight of its failures.
    failures: Vec<u32>,
    /// The answer if `done`, and until then the last error.
    result: Result<Value, ChainError>,
    done: bool,
}

impl<H: Host> Rpc<H> {
    pub fn new(host: H, network: &Network) -> Result<Self, ChainError> {
        let endpoints: Vec<_> =
            network.rpc_urls.iter().map(|url| Endpoint::new(url)).collect::<Result<_, _>>()?;
        if endpoints.is_empty() {
            return Err(ChainError::NoEndpoint);
        }
        Ok(Self {
            host,
            network: network.clone(),
            endpoints,
            chain: OnceLock::new(),
            log_range: u64::MAX.into(),
            #[cfg(feature = "simulate")]
            code: Default::default(),
        })
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The time since the Unix epoch.
    pub fn now(&self) -> Duration {
        self.host.now()
    }

    pub async fn request<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: Value,
    ) -> Result<T, ChainError> {
        let reply = self.send(&[Call::new(method, params)]).await.pop();
        reply.ok_or(ChainError::Malformed { method })?.decode()
    }

    /// Sends the calls together, each to the healthiest endpoint that serves its method. Replies are in order.
    pub async fn send(&self, calls: &[Call]) -> Vec<Reply> {
        let failures = vec![0; self.endpoints.len()];
        let mut errands: Vec<Errand<'_>> = calls
            .iter()
            .map(|call| Errand {
                call,
                failures: failures.clone(),
                result: Err(ChainError::NoEndpoint),
                done: false,
            })
            .collect();
        while errands.iter().any(|errand| !errand.done) {
            let mut groups: Vec<Vec<&mut Errand<'_>>> = self.endpoints.iter().map(|_| Vec::new()).collect();
            for errand in errands.iter_mut().filter(|errand| !errand.done) {
                match self.choose(errand) {
                    Some(index) => groups[index].push(errand),
                    None => errand.done = true,
                }
            }
            let groups = groups.into_iter().enumerate().filter(|(_, group)| !group.is_empty());
            join_all(groups.map(|(index, group)| self.attempt(index, group))).await;
        }
        errands
            .into_iter()
            .map(|errand| Reply { method: errand.call.method, result: errand.result })
            .collect()
    }

    fn choose(&self, errand: &mut Errand<'_>) -> Option<usize> {
        let mut best: Option<(u32, usize)> = None;
        for (index, endpoint) in self.endpoints.iter().enumerate() {
            let learned = endpoint.learned();
            if let Some((_, message)) =
                learned.unsupported.iter().find(|(feature, _)| *feature == errand.call.feature())
            {
                if errand.result == Err(ChainError::NoEndpoint) {
                    errand.result = Err(refused(endpoint, errand.call, message.clone()));
                }
            } else if errand.failures[index] < PATIENCE
                && best.is_none_or(|(least, _)| learned.strikes < least)
            {
                best = Some((learned.strikes, index));
            }
        }
        best.map(|(_, index)| index)
    }

    async fn attempt(&self, index: usize, mut errands: Vec<&mut Errand<'_>>) {
        let endpoint = &self.endpoints[index];
        if let Some(failures @ 1..) = errands.iter().map(|errand| errand.failures[index]).max() {
            self.host.sleep(LONGEST_BACKOFF.min(FIRST_BACKOFF * (1 << (failures - 1)))).await;
        }
        let outcomes = self.ask(endpoint, errands.iter().map(|errand| errand.call).collect()).await;
        let progressed = outcomes.iter().any(Result::is_ok);
        let struck =
            outcomes.iter().any(|o| matches!(o, Err(Refusal::Passing { .. } | Refusal::WrongChain { .. })));
        {
            let mut learned = endpoint.learned();
            learned.strikes = if struck { learned.strikes.saturating_add(1) } else { 0 };
        }
        for (errand, outcome) in errands.iter_mut().zip(outcomes) {
            errand.record(index, endpoint, outcome, progressed);
        }
    }

    /// Until an endpoint has named its chain, that question travels with the others and voids their answers
    /// if it fails, so the check costs no round trip.
    async fn ask(&self, endpoint: &Endpoint, calls: Vec<&Call>) -> Vec<Outcome> {
        let (batch_limit, checked) = {
            let learned = endpoint.learned();
            (learned.batch_limit, learned.chain_checked)
        };
        // Records name their own chain, and a lone endpoint has no other to disagree with.
        let is_optional = self.endpoints.len() == 1 && calls.iter().all(|call| call.brief);
        let chain_id = Call::new("eth_chainId", json!([]));
        let calls: Vec<&Call> = (!checked).then_some(&chain_id).into_iter().chain(calls).collect();
        let is_few = calls.len() <= SAFE_BATCH * PARALLEL_REQUESTS;
        let batch_limit = if is_few { batch_limit.min(SAFE_BATCH) } else { batch_limit };
        let exchanges: Vec<_> =
            calls.chunks(batch_limit).map(|chunk| endpoint.exchange(&self.host, chunk)).collect();
        let mut outcomes: Vec<Outcome> = stream::iter(exchanges).buffered(PARALLEL_REQUESTS).concat().await;
        if !checked {
            match outcomes.remove(0).and_then(|id| self.check_chain(endpoint, id)) {
                Ok(()) => endpoint.learned().chain_checked = true,
                Err(_) if is_optional => {}
                Err(refusal) => outcomes.fill(Err(refusal)),
            }
        }
        outcomes
    }

    fn check_chain(&self, endpoint: &Endpoint, id: Value) -> Result<(), Refusal> {
        let found: U64 = serde_json::from_value(id).map_err(|_| Refusal::of_status(200))?;
        let (found, expected) = (found.to(), self.chain.get_or_init(|| (found.to(), endpoint.name())).0);
        if found == expected { Ok(()) } else { Err(Refusal::WrongChain { found, expected }) }
    }
}

impl Errand<'_> {
    fn record(&mut self, index: usize, endpoint: &Endpoint, outcome: Outcome, others_succeeded: bool) {
        let outcome = match (outcome, self.call.optional) {
            (Ok(value), Some(_)) if value == "0x" => Err(Refusal::Unsupported("it is ignored".into())),
            (Err(Refusal::Declined(message)), Some(_)) => Err(Refusal::Unsupported(message)),
            (outcome, _) => outcome,
        };
        self.done = matches!(outcome, Ok(_) | Err(Refusal::Reverted(_)));
        let hasty = self.call.brief && outcome.as_ref().err() != Some(&Refusal::throttled());
        let failures = &mut self.failures[index];
        self.result = match outcome {
            Ok(value) => Ok(value),
            Err(Refusal::Reverted(data)) => Err(ChainError::Reverted(data)),
            Err(Refusal::BatchTooLarge(_)) => return,
            Err(refusal) if hasty && refusal == Refusal::behind() => {
                *failures = PATIENCE;
                Ok(Value::Null)
            }
            Err(Refusal::Passing { cause, weight }) => {
                // A throttled endpoint that serves part of each burst will get through the rest.
                *failures = match hasty {
                    true => *failures + (2 * weight).max(3),
                    false if others_succeeded => 1,
                    false => *failures + weight,
                };
                Err(ChainError::Unavailable { endpoint: endpoint.name(), cause })
            }
            Err(Refusal::Unsupported(message)) => {
                add_new(&mut endpoint.learned().unsupported, &(self.call.feature(), message.clone()));
                Err(refused(endpoint, self.call, message))
            }
            Err(Refusal::Declined(message)) => {
                *failures = PATIENCE;
                Err(refused(endpoint, self.call, message))
            }
            Err(Refusal::WrongChain { found, expected }) => {
                *failures = PATIENCE;
                Err(ChainError::WrongChain { endpoint: endpoint.name(), found, expected })
            }
        };
    }
}

fn refused(endpoint: &Endpoint, call: &Call, message: String) -> ChainError {
    ChainError::Refused { endpoint: endpoint.name(), method: call.feature(), message }
}
