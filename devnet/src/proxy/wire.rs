//! JSON-RPC calls and replies, and the node that answers them.

use alloy::primitives::U64;
use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::background;

/// The body of one HTTP request.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Request {
    Batch(Vec<Call>),
    Single(Call),
}

impl Request {
    pub(super) fn calls(&self) -> &[Call] {
        match self {
            Self::Batch(calls) => calls,
            Self::Single(call) => std::slice::from_ref(call),
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Call {
    #[serde(default)]
    pub id: Value,
    pub method: String,
    #[serde(default)]
    pub params: Vec<Value>,
}

/// A JSON-RPC error, and the HTTP status that it has outside a batch.
pub(super) struct Refusal {
    status: StatusCode,
    error: Value,
}

impl Refusal {
    pub(super) fn new(code: i64, message: impl Into<String>) -> Self {
        Self { status: StatusCode::OK, error: json!({ "code": code, "message": message.into() }) }
    }

    pub(super) fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    pub(super) fn throttled() -> Self {
        Self::new(-32016, "over rate limit").with_status(StatusCode::TOO_MANY_REQUESTS)
    }
}

/// Refuses a whole request with one error object, even if it was a batch.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, body) = reply(Value::Null, Err(self));
        (status, Json(body)).into_response()
    }
}

pub(super) fn reply(id: Value, outcome: Result<Value, Refusal>) -> (StatusCode, Value) {
    match outcome {
        Ok(result) => (StatusCode::OK, json!({ "jsonrpc": "2.0", "id": id, "result": result })),
        Err(Refusal { status, error }) => (status, json!({ "jsonrpc": "2.0", "id": id, "error": error })),
    }
}

pub(super) fn quantity(value: &Value) -> Option<u64> {
    U64::deserialize(value).ok().map(|number| number.to())
}

pub(super) struct Upstream {
    pub url: String,
}

impl Upstream {
    pub(super) async fn ask(&self, method: &str, params: &[Value]) -> Result<Value, Refusal> {
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let (status, mut reply) = background::post(&self.url, &call).await.map_err(|_| unavailable())?;
        if let Some(error) = reply.get_mut("error") {
            return Err(Refusal { status, error: error.take() });
        }
        reply.get_mut("result").map(Value::take).ok_or_else(unavailable)
    }

    pub(super) async fn head(&self) -> Result<u64, Refusal> {
        quantity(&self.ask("eth_blockNumber", &[]).await?).ok_or_else(unavailable)
    }
}

fn unavailable() -> Refusal {
    Refusal::new(-32603, "the upstream node gave no usable answer").with_status(StatusCode::BAD_GATEWAY)
}
