//! What an endpoint's error means. Providers disagree on codes, so the message counts as much.

use alloy::primitives::Bytes;
use serde::Deserialize;
use serde_json::Value;

use super::TransportError;
use crate::text::printable;

/// How geth, reth and anvil word the ways that a call can fail.
const EVM_FAILURES: [&str; 9] = [
    "revert",
    "out of gas",
    "invalid opcode",
    "invalid jump",
    "evm error",
    "stack underflow",
    "stack limit",
    "write protection",
    "data out of bounds",
];

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct ErrorObject {
    code: i64,
    message: String,
    data: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    /// The EVM ran the call and it failed. Every endpoint would say the same.
    Reverted(Bytes),
    /// With the limit, if the endpoint named it.
    BatchTooLarge(Option<usize>),
    /// Worth another try. `weight` is how much patience that takes.
    Passing {
        cause: String,
        weight: u32,
    },
    /// The endpoint never serves this method.
    Unsupported(String),
    /// The endpoint will not serve this request, but another might.
    Declined(String),
    WrongChain {
        found: u64,
        expected: u64,
    },
}

impl Refusal {
    pub(super) fn passing(cause: &str) -> Self {
        Self::Passing { cause: cause.to_owned(), weight: 1 }
    }

    pub(super) fn behind() -> Self {
        Self::passing("does not have the block yet")
    }

    pub(super) fn throttled() -> Self {
        Self::passing("is limiting the rate of requests")
    }

    /// For a reply with no JSON-RPC error in it.
    pub(super) fn of_status(status: u16) -> Self {
        match status {
            413 => Self::BatchTooLarge(None),
            429 => Self::throttled(),
            408 | 500.. => Self::passing(&format!("answers with HTTP {status}")),
            300.. => Self::Declined(format!("HTTP {status}")),
            _ => Self::Passing { cause: "does not answer in JSON-RPC".into(), weight: 2 },
        }
    }

    pub(super) fn of_error(error: &ErrorObject, method: &str, status: u16) -> Self {
        let message = error.message.to_ascii_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
        let shown = printable(error.message.trim_end_matches('.'), 160);
        // First, because the rest of such a message is the contract's own text.
        if error.code == 3 || says(&EVM_FAILURES) {
            Self::Reverted(error.data.as_str().and_then(|data| data.parse().ok()).unwrap_or_default())
        } else if error.code == -32014 || says(&["batch"]) {
            // The message may also count the calls that were sent, or say "in 1 batch".
            let numbers =
                message.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok());
            Self::BatchTooLarge(numbers.filter(|&number| number > 1).min())
        } else if error.code == -32601
            || (error.code == -32011 && method == "eth_getLogs")
            || (says(&["method"]) && says(&["not found", "unsupported", "not supported", "not allowed"]))
        {
            Self::Unsupported(shown)
        } else if status == 429
            || matches!(error.code, -32016 | 15 | 429)
            || says(&["rate limit", "too many requests", "request limit", "capacity"])
        {
            Self::throttled()
        } else if says(&[
            "header not found",
            "unknown block",
            "block not found",
            "blockoutofrange",
            "head block",
        ]) {
            Self::behind()
        } else if status >= 500
            || error.code == 30
            || says(&["internal", "timeout", "timed out", "unavailable"])
        {
            Self::passing(&format!("reports \"{shown}\""))
        } else {
            Self::Declined(shown)
        }
    }
}

impl From<TransportError> for Refusal {
    fn from(error: TransportError) -> Self {
        let cause = error.to_string();
        match error {
            TransportError::Unreachable => Self::Passing { cause, weight: 2 },
            TransportError::TimedOut => Self::Passing { cause, weight: 4 },
            TransportError::TooLarge => Self::Declined("the reply is too large".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(code: i64, message: &str, method: &str) -> Refusal {
        Refusal::of_error(&ErrorObject { code, message: message.into(), data: Value::Null }, method, 200)
    }

    #[test]
    fn the_errors_of_real_providers_are_told_apart() {
        assert_eq!(read(-32014, "maximum 10 calls in 1 batch", "eth_call"), Refusal::BatchTooLarge(Some(10)));
        assert_eq!(
            read(-32600, "batch of 50 exceeds limit 20", "eth_call"),
            Refusal::BatchTooLarge(Some(20))
        );
        assert_eq!(read(-32016, "over rate limit", "eth_call"), Refusal::throttled());
        assert_eq!(read(-32011, "request limit reached", "eth_call"), Refusal::throttled());
        assert_eq!(read(-32000, "header not found", "eth_call"), Refusal::behind());
        assert!(matches!(read(-32011, "request limit reached", "eth_getLogs"), Refusal::Unsupported(_)));
        assert!(matches!(read(-32601, "rpc method is unsupported", "eth_getProof"), Refusal::Unsupported(_)));
        assert!(matches!(read(-32602, "Archive requests require a token", "eth_call"), Refusal::Declined(_)));
    }

    #[test]
    fn a_contract_cannot_pose_as_the_endpoint() {
        assert_eq!(
            read(3, "execution reverted: over rate limit", "eth_call"),
            Refusal::Reverted(Bytes::new())
        );
    }
}
