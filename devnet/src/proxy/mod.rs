//! An RPC proxy that refuses, delays and fails as public endpoints do, and counts what clients ask of it.

mod endpoint;
mod lag;
mod policy;
mod rules;
mod stats;
mod wire;

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    Json, Router,
    body::Bytes,
    extract::State,
    http::StatusCode,
    response::Response,
    routing::{get, post},
};
use tokio::sync::oneshot;
use tower_http::cors::CorsLayer;

use self::{
    endpoint::Endpoint,
    stats::InFlight,
    wire::{Refusal, Request, Upstream},
};
pub use self::{
    policy::{Fault, Lag, Logs, Overrides, Policy, RateLimit, Schedule},
    stats::Stats,
};
use crate::{
    Error, Result,
    background::{self, locked},
};

const PREFLIGHT_MAX_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// A running proxy. Dropping it closes its port and its idle connections.
pub struct Proxy {
    url: String,
    shared: Arc<Shared>,
    _stop_on_drop: oneshot::Sender<()>,
}

/// Policy and counters are replaced whole, so a request in flight finishes with those it began with.
struct Shared {
    upstream: Upstream,
    endpoint: Mutex<Arc<Endpoint>>,
    stats: Counters,
}

type Counters = Arc<Mutex<Arc<Mutex<Stats>>>>;

impl Proxy {
    /// Serves `upstream` under `policy` on 127.0.0.1. Port 0 picks a free one.
    pub fn start(upstream: &str, port: u16, policy: Policy) -> Result<Self> {
        Self::serve(Self::listen(port)?, upstream, policy)
    }

    /// Claims a port for [`Self::serve`], so that a taken one is found before any slow work.
    pub fn listen(port: u16) -> Result<TcpListener> {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => Error::PortTaken(port),
            _ => Error::Listen(error),
        })
    }

    pub fn serve(listener: TcpListener, upstream: &str, policy: Policy) -> Result<Self> {
        Self::counting_in(Counters::default(), listener, upstream, policy)
    }

    /// A second endpoint for the same chain, counted together with this one, for a client that uses both.
    pub fn beside(&self, policy: Policy) -> Result<Self> {
        Self::counting_in(Arc::clone(&self.shared.stats), Self::listen(0)?, &self.shared.upstream.url, policy)
    }

    fn counting_in(stats: Counters, listener: TcpListener, upstream: &str, policy: Policy) -> Result<Self> {
        let (url, listener) = background::adopt(listener)?;
        let shared = Arc::new(Shared {
            upstream: Upstream { url: upstream.to_owned() },
            endpoint: Mutex::new(Arc::new(Endpoint::new(policy))),
            stats,
        });
        let routes = Router::new()
            .route("/", post(rpc))
            .route("/stats", get(read_stats).delete(reset_stats))
            .layer(CorsLayer::permissive().max_age(PREFLIGHT_MAX_AGE))
            .with_state(Arc::clone(&shared));

        let (stop, stopped) = oneshot::channel();
        let server =
            axum::serve(listener, routes).with_graceful_shutdown(async { stopped.await.unwrap_or(()) });
        background::spawn(server.into_future());
        Ok(Self { url, shared, _stop_on_drop: stop })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Applies from the next request on, which schedules count as the first.
    pub fn set_policy(&self, policy: Policy) {
        *locked(&self.shared.endpoint) = Arc::new(Endpoint::new(policy));
    }

    pub fn stats(&self) -> Stats {
        self.shared.stats()
    }

    pub fn reset_stats(&self) {
        self.shared.reset_stats();
    }
}

impl Shared {
    fn stats(&self) -> Stats {
        locked(&locked(&self.stats)).clone()
    }

    fn reset_stats(&self) {
        *locked(&self.stats) = Arc::default();
    }
}

async fn rpc(State(shared): State<Arc<Shared>>, body: Bytes) -> Result<Response, Refusal> {
    let request = serde_json::from_slice::<Request>(&body);
    let methods = request.iter().flat_map(Request::calls).map(|call| call.method.as_str());
    let _counted = InFlight::begin(Arc::clone(&locked(&shared.stats)), methods);

    let request =
        request.map_err(|_| Refusal::new(-32700, "parse error").with_status(StatusCode::BAD_REQUEST))?;
    let endpoint = Arc::clone(&locked(&shared.endpoint));
    endpoint.respond(request, &shared.upstream).await
}

async fn read_stats(State(shared): State<Arc<Shared>>) -> Json<Stats> {
    Json(shared.stats())
}

async fn reset_stats(State(shared): State<Arc<Shared>>) -> StatusCode {
    shared.reset_stats();
    StatusCode::NO_CONTENT
}
