//! The envelope of CROO's errors.

use serde_json::Value;

use super::lenient::Lenient;

/// Of a message, in characters.
const MAX_MESSAGE: usize = 300;

/// A reply with a status of 400 or above.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("CROO answered {status} {reason}: {message}")]
pub struct Refusal {
    /// The HTTP status.
    pub status: u16,
    /// Such as `INVALID_STATUS`, or `UNKNOWN` if the reply gave none.
    pub reason: String,
    /// The start of the server's own words.
    pub message: String,
}

impl Refusal {
    /// Reads any body. One that is no envelope is left out, since a proxy's page may quote the request.
    pub fn read(status: u16, body: &[u8]) -> Self {
        let json: Value = serde_json::from_slice(body).unwrap_or_default();
        let text = |name: &str, otherwise: &str| {
            let text = String::read(json[name].clone());
            let text = if text.is_empty() { otherwise } else { &text };
            text.chars().filter(|c| !c.is_control()).take(MAX_MESSAGE).collect()
        };
        Self { status, reason: text("reason", "UNKNOWN"), message: text("message", "no message") }
    }

    /// The key is missing or wrong.
    pub fn is_unauthorized(&self) -> bool {
        self.status == 401
            || matches!(&*self.reason, "SDK_KEY_INVALID" | "SDK_KEY_MISSING" | "AUTH_FAIL" | "NOT_LOGIN")
    }

    /// What was named does not exist, or not yet.
    pub fn is_not_found(&self) -> bool {
        self.status == 404 || self.reason.ends_with("_NOT_FOUND")
    }

    /// The wallet has another operation in flight.
    pub fn is_nonce_clash(&self) -> bool {
        self.reason == "NONCE_ERROR"
    }

    /// The wallet cannot cover the payment.
    pub fn is_underfunded(&self) -> bool {
        self.reason.eq_ignore_ascii_case("insufficient_balance") || self.message.contains("exceeds balance")
    }

    /// The provider has no open socket.
    pub fn is_provider_offline(&self) -> bool {
        self.reason == "PROVIDER_NOT_ACCEPTING_ORDERS"
    }

    /// The delivery does not fit the listing.
    pub fn is_bad_deliverable(&self) -> bool {
        self.reason == "INVALID_DELIVERABLE"
    }
}
