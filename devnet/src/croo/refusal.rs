//! CROO's errors.

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde_json::json;

pub(super) type Outcome<T = ()> = Result<T, Refusal>;

#[derive(Debug, thiserror::Error)]
#[error("{reason}: {message}")]
pub struct Refusal {
    status: StatusCode,
    pub(super) reason: String,
    message: String,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, reason: impl Into<String>, message: impl Into<String>) -> Self {
        Self { status, reason: reason.into(), message: message.into() }
    }

    pub(super) fn bad(reason: &str, message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, reason, message)
    }

    pub(super) fn invalid(message: impl Into<String>) -> Self {
        Self::bad("INVALID_PARAMETERS", message)
    }

    pub(super) fn not_found(what: &str) -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            format!("{}_NOT_FOUND", what.to_uppercase()),
            format!("{what} not found"),
        )
    }

    pub(super) fn forbidden(message: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, "FORBIDDEN", message)
    }

    pub(super) fn internal() -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "", "internal error")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let envelope =
            json!({ "code": self.status.as_u16(), "reason": self.reason, "message": self.message });
        (self.status, Json(envelope)).into_response()
    }
}

pub(super) fn require(condition: bool, refusal: impl FnOnce() -> Refusal) -> Outcome {
    if condition { Ok(()) } else { Err(refusal()) }
}
