//! The way into the REST API: keys, bodies, and the faults of the server.

use std::{collections::BTreeMap, time::Instant};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Path, Query, State},
    http::{HeaderMap, Method, StatusCode, header::CONTENT_TYPE},
    routing::{any, get},
};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tower_http::cors::CorsLayer;

use super::{
    market::Shared,
    objects,
    refusal::{Outcome, Refusal, require},
    socket,
};
use crate::Chain;

/// CROO's is unknown.
const MAX_BODY_BYTES: usize = 8 << 20;
const MAX_PAGE: usize = 50;

#[derive(Clone)]
pub(super) struct Server {
    pub(super) market: Shared,
    pub(super) chain: Chain,
    pub(super) url: String,
}

/// A call to the REST API.
#[derive(Clone, Debug)]
pub struct Request {
    pub at: Instant,
    pub method: String,
    /// After `/backend/v1/`.
    pub path: String,
    pub query: BTreeMap<String, String>,
    pub key: Option<String>,
    pub content_type: Option<String>,
    pub body: String,
}

pub(super) fn routes(server: Server) -> Router {
    Router::new()
        .route("/ws", get(socket::upgrade))
        .route("/backend/v1/{*path}", any(handle))
        .route("/files/{*key}", get(objects::download).put(objects::upload))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(CorsLayer::permissive())
        .with_state(server)
}

async fn handle(
    State(server): State<Server>,
    method: Method,
    Path(path): Path<String>,
    Query(query): Query<BTreeMap<String, String>>,
    headers: HeaderMap,
    body: Bytes,
) -> Outcome<Json<Value>> {
    let header = |name: &str| Some(headers.get(name)?.to_str().ok()?.to_owned());
    let (key, content_type) = (header("x-sdk-key"), header(CONTENT_TYPE.as_str()));
    let body = String::from_utf8_lossy(&body).into_owned();
    let request =
        Request { at: Instant::now(), method: method.to_string(), path, query, key, content_type, body };
    server.admit(&request)?;

    let path: Vec<&str> = request.path.split('/').collect();
    if let (&Method::GET, ["public", path @ ..]) = (&method, &path[..]) {
        return server.market.lock().browse(path, &request).map(Json);
    }
    let agent = request.key.as_ref().and_then(|key| server.market.lock().agent_with_key(key));
    let agent = agent.ok_or_else(|| bad_key(request.key.is_some()))?;
    if method == Method::GET {
        return server.market.lock().read(agent, &path, &request).map(Json);
    }
    require(method == Method::POST, || Refusal::not_found("route"))?;
    let is_json = request.content_type.as_ref().is_some_and(|kind| kind.starts_with("application/json"));
    require(is_json, || Refusal::bad("CODEC", "unregister Content-Type"))?;
    let reply = server.write(agent, &path, &request).await?;
    require(!server.market.lock().chance(|it| it.lost_replies), Refusal::internal)?;
    Ok(Json(reply))
}

impl Server {
    fn admit(&self, request: &Request) -> Outcome {
        let mut market = self.market.lock();
        if let Some(traffic) = &mut market.traffic {
            traffic.requests.push(request.clone());
        }
        require(!market.chance(|it| it.server_errors), Refusal::internal)?;
        require(!market.chance(|it| it.rate_limits), || {
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, "RATELIMIT", "too many requests")
        })
    }
}

impl Request {
    pub(super) fn json<T: DeserializeOwned>(&self) -> Outcome<T> {
        serde_json::from_str(&self.body).map_err(|error| Refusal::bad("CODEC", error.to_string()))
    }

    /// A string in the body, or `""`.
    pub(super) fn field(&self, name: &str) -> Outcome<String> {
        Ok(self.json::<Value>()?[name].as_str().unwrap_or_default().to_owned())
    }

    /// A value in the query, or `""`.
    pub(super) fn parameter(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }

    pub(super) fn number(&self, name: &str) -> Option<usize> {
        self.parameter(name).parse().ok().filter(|number| *number > 0)
    }

    /// The page of `items` that the query asks for.
    pub(super) fn page<T>(
        &self,
        items: impl Iterator<Item = T>,
        usual_size: usize,
    ) -> impl Iterator<Item = T> {
        let size = self.number("page_size").or(self.number("pageSize")).unwrap_or(usual_size).min(MAX_PAGE);
        items.skip(size.saturating_mul(self.number("page").unwrap_or(1) - 1)).take(size)
    }
}

pub(super) fn bad_key(was_given: bool) -> Refusal {
    let reason = if was_given { "SDK_KEY_INVALID" } else { "SDK_KEY_MISSING" };
    Refusal::new(StatusCode::UNAUTHORIZED, reason, "unauthorized")
}
