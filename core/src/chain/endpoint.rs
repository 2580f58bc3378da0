//! One endpoint: its URL, what has been learned about it, and a single exchange with it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Call, ChainError, Host, HttpReply,
    refusal::{ErrorObject, Refusal},
};
use crate::text::is_hidden;

/// Lowered when the endpoint says that it takes fewer.
const FIRST_BATCH_LIMIT: usize = 50;

pub(super) type Outcome = Result<Value, Refusal>;

/// Cleans a typed or pasted RPC URL.
pub fn check_url(typed: &str) -> Result<String, ChainError> {
    let url = typed.trim_matches(|c: char| c.is_whitespace() || is_hidden(c) || "\"'<>".contains(c));
    let (scheme, rest) = url.split_once("://").ok_or(ChainError::BadUrl)?;
    let scheme = scheme.to_ascii_lowercase();
    let valid =
        matches!(&*scheme, "http" | "https") && !host(url).is_empty() && !rest.contains(char::is_whitespace);
    valid.then(|| format!("{scheme}://{rest}")).ok_or(ChainError::BadUrl)
}

fn host(url: &str) -> &str {
    let authority = url.split(['/', '?', '#']).nth(2).unwrap_or_default();
    authority.rsplit('@').next().unwrap_or_default()
}

pub(super) struct Endpoint {
    url: String,
    learned: Mutex<Learned>,
}

pub(super) struct Learned {
    pub(super) batch_limit: usize,
    pub(super) chain_checked: bool,
    /// Failures since the last success. The endpoint with the fewest is asked first.
    pub(super) strikes: u32,
    /// Methods that it never serves, with its words.
    pub(super) unsupported: Vec<(&'static str, String)>,
}

#[derive(Deserialize)]
struct Response {
    #[serde(default)]
    id: Value,
    #[serde(default)]
    result: Value,
    error: Option<ErrorObject>,
}

impl Endpoint {
    pub(super) fn new(url: &str) -> Result<Self, ChainError> {
        let learned = Learned {
            batch_limit: FIRST_BATCH_LIMIT,
            chain_checked: false,
            strikes: 0,
            unsupported: Vec::new(),
        };
        Ok(Self { url: check_url(url)?, learned: Mutex::new(learned) })
    }

    /// Fit for a message, unlike the URL.
    pub(super) fn name(&self) -> String {
        host(&self.url).to_owned()
    }

    pub(super) fn learned(&self) -> MutexGuard<'_, Learned> {
        self.learned.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sends one HTTP request, and gives an outcome for each call.
    pub(super) async fn exchange(&self, host: &impl Host, calls: &[&Call]) -> Vec<Outcome> {
        let request = |(id, call): (usize, &&Call)| json!({ "jsonrpc": "2.0", "id": id, "method": call.method, "params": call.params });
        let mut requests: Vec<Value> = calls.iter().enumerate().map(request).collect();
        // Some endpoints take no batches at all.
        let body = if requests.len() == 1 { requests.remove(0) } else { Value::Array(requests) };
        let mut outcomes = match host.post(&self.url, body.to_string()).await {
            Ok(reply) => decode(&reply, calls),
            Err(error) => vec![Err(error.into()); calls.len()],
        };
        for outcome in &mut outcomes {
            match outcome {
                Err(Refusal::BatchTooLarge(_)) if calls.len() == 1 => {
                    *outcome = Err(Refusal::Declined("the request is too large".into()));
                }
                Err(Refusal::BatchTooLarge(named)) => {
                    let limit = named.filter(|&limit| limit < calls.len()).unwrap_or(calls.len() / 2);
                    let mut learned = self.learned();
                    learned.batch_limit = learned.batch_limit.min(limit);
                }
                _ => {}
            }
        }
        outcomes
    }
}

fn decode(reply: &HttpReply, calls: &[&Call]) -> Vec<Outcome> {
    let outcome = |response: Response, call: &Call| match response.error {
        Some(error) => Err(Refusal::of_error(&error, call.method, reply.status)),
        None if reply.status >= 300 => Err(Refusal::of_status(reply.status)),
        None if response.result.is_null() => Err(Refusal::behind()),
        None => Ok(response.result),
    };
    let mut outcomes = vec![Err(Refusal::of_status(reply.status)); calls.len()];
    let responses = if reply.body.trim_ascii_start().starts_with(b"[") {
        serde_json::from_slice(&reply.body)
    } else {
        serde_json::from_slice(&reply.body).map(|response: Response| vec![response])
    };
    let responses: Vec<Response> = responses.unwrap_or_default();
    let stands_for_all = responses.len() == 1 && calls.len() > 1;
    for response in responses {
        let index =
            response.id.as_u64().and_then(|id| usize::try_from(id).ok()).filter(|&id| id < calls.len());
        match (&response.error, index) {
            (Some(error), _) if stands_for_all => {
                // It may concern any one of the calls, so only smaller batches can tell.
                let refusal = match Refusal::of_error(error, "", reply.status) {
                    refusal @ (Refusal::Passing { .. } | Refusal::BatchTooLarge(_)) => refusal,
                    _ => Refusal::BatchTooLarge(None),
                };
                outcomes.fill(Err(refusal));
            }
            (Some(_), None) if calls.len() == 1 => outcomes[0] = outcome(response, calls[0]),
            (_, Some(index)) => outcomes[index] = outcome(response, calls[index]),
            (_, None) => {}
        }
    }
    outcomes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_url_is_cleaned_or_refused() {
        assert_eq!(check_url(" \"HTTPS://node.example/v2/Key\"\r\n").unwrap(), "https://node.example/v2/Key");
        for typed in ["", "node.example", "wss://node.example", "https://", "https://a b", "javascript://x"] {
            assert_eq!(check_url(typed), Err(ChainError::BadUrl), "{typed}");
        }
    }

    #[test]
    fn a_name_holds_no_secret() {
        let endpoint = Endpoint::new("https://user:secret@node.example:8545/v2/key?token=key").unwrap();
        assert_eq!(endpoint.name(), "node.example:8545");
    }
}
