//! An endpoint that serves a made-up history of CROO's events from memory, far longer than anvil could mine, and
//! refuses and lags as real endpoints are reported to.

mod answers;
mod history;
mod market;

use std::sync::{Arc, Mutex};

use axum::{
    Json, Router,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::post,
};
use serde_json::{Value, json};
use tokio::task::JoinHandle;

pub use self::{
    history::{BLOCKS_A_SECOND, Fate, History, Story},
    market::wallet,
};
use crate::{
    Proxy, Result,
    background::{self, locked},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Provider {
    #[default]
    Unlimited,
    BasePublic,
    PublicNode {
        range: u64,
    },
    PublicNodeWithoutArchive,
    Drpc,
    Alchemy {
        range: u64,
    },
    Infura,
    Reth {
        results: usize,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub provider: Provider,
    /// Requests for logs go to a node that is this many blocks behind.
    pub lag: u64,
    /// And only the logs in them do, as when a load balancer splits a batch.
    pub splits_batches: bool,
    /// Every nth request gets HTTP 429.
    pub throttles_every: Option<u64>,
    pub no_log_times: bool,
    pub no_old_state: bool,
    /// Requests for logs from this block on get HTTP 502.
    pub fails_from: Option<u64>,
}

struct Shelf {
    history: History,
    limits: Limits,
    requests: u64,
    was_asked_for_logs: bool,
}

/// Dropping it closes its port.
pub struct Archive {
    url: String,
    shelf: Arc<Mutex<Shelf>>,
    serving: JoinHandle<std::io::Result<()>>,
}

impl Archive {
    /// CROO's contracts are deployed at this block, and what `write` adds ends now.
    pub fn start(deployed_at: u64, write: impl FnOnce(&mut History)) -> Result<Self> {
        let mut history = History::new(deployed_at);
        write(&mut history);
        history.end_now();
        let shelf = Arc::new(Mutex::new(Shelf {
            history,
            limits: Limits::default(),
            requests: 0,
            was_asked_for_logs: false,
        }));
        let (url, listener) = background::adopt(Proxy::listen(0)?)?;
        let routes = Router::new().route("/", post(respond)).with_state(shelf.clone());
        Ok(Self { url, shelf, serving: background::spawn(axum::serve(listener, routes).into_future()) })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn history<T>(&self, change: impl FnOnce(&mut History) -> T) -> T {
        change(&mut locked(&self.shelf).history)
    }

    pub fn set_limits(&self, limits: Limits) {
        locked(&self.shelf).limits = limits;
    }

    /// Since it was last asked.
    pub fn take_requests(&self) -> u64 {
        let mut shelf = locked(&self.shelf);
        shelf.was_asked_for_logs = false;
        std::mem::take(&mut shelf.requests)
    }

    /// Since its requests were last taken.
    pub fn was_asked_for_logs(&self) -> bool {
        locked(&self.shelf).was_asked_for_logs
    }

    /// Mines empty blocks at Base's pace from now on.
    pub fn keep_time(&self) {
        let shelf = Arc::downgrade(&self.shelf);
        background::spawn(async move {
            let mut seconds = tokio::time::interval(std::time::Duration::from_secs(1));
            while let (_, Some(shelf)) = (seconds.tick().await, shelf.upgrade()) {
                locked(&shelf).history.head += BLOCKS_A_SECOND;
            }
        });
    }
}

impl Drop for Archive {
    fn drop(&mut self) {
        self.serving.abort();
    }
}

async fn respond(State(shelf): State<Arc<Mutex<Shelf>>>, Json(request): Json<Value>) -> Response {
    let Shelf { history, limits, requests, was_asked_for_logs } = &mut *locked(&shelf);
    let calls = request.as_array().map_or(std::slice::from_ref(&request), Vec::as_slice);
    let logs = calls.iter().find(|call| call["method"] == "eth_getLogs");
    let last =
        logs.and_then(|call| u64::from_str_radix(call["params"][0]["toBlock"].as_str()?.get(2..)?, 16).ok());
    *requests += 1;
    *was_asked_for_logs |= logs.is_some();
    if limits.throttles_every.is_some_and(|nth| requests.is_multiple_of(nth)) {
        return StatusCode::TOO_MANY_REQUESTS.into_response();
    }
    if limits.fails_from.is_some_and(|first| last >= Some(first)) {
        return StatusCode::BAD_GATEWAY.into_response();
    }
    let reply = |call: &Value| {
        let method = call["method"].as_str().unwrap_or_default();
        let lags = if limits.splits_batches { method == "eth_getLogs" } else { logs.is_some() };
        let node = answers::Node { history, limits, head: history.head - limits.lag * u64::from(lags) };
        match node.answer(method, &call["params"]) {
            Ok(result) => format!(r#"{{"jsonrpc":"2.0","id":{},"result":{result}}}"#, call["id"]),
            Err((code, message)) => {
                json!({ "jsonrpc": "2.0", "id": call["id"], "error": { "code": code, "message": message } })
                    .to_string()
            }
        }
    };
    let replies = Vec::from_iter(calls.iter().map(reply)).join(",");
    ([(CONTENT_TYPE, "application/json")], if request.is_array() { format!("[{replies}]") } else { replies })
        .into_response()
}
