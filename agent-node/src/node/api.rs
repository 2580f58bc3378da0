//! The operator's HTTP API. It only reads.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use alloy::primitives::{Address, B256, keccak256};
use axum::{
    Json, Router,
    extract::{Path, Query, Request, State},
    http::{StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use croo::Tracker;
use metrics::gauge;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use serde::Deserialize;
use serde_json::json;
use tokio::net::TcpListener;

use super::{Node, NodeError};
use crate::{
    environment::variable,
    journal::{Journal, JournalError},
    lookup,
    usdc::Usdc,
};

pub(super) const SECRET_VARIABLE: &str = "CAPO_NODE_SECRET";
pub(super) const LEAST_SECRET_LENGTH: usize = 16;
const MAX_ORDERS: u32 = 1_000;
const AGENT_ORDERS: u32 = 25;
const WORK_SECONDS: [f64; 8] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 30.0];
const UPKEEP: Duration = Duration::from_secs(5);

pub(crate) struct Api {
    listener: TcpListener,
    /// Hashes are compared, so that the time it takes tells nothing.
    secret_hash: B256,
    metrics: PrometheusHandle,
}

struct View {
    journal: Journal,
    /// Each with its name and id.
    agents: Vec<(String, String, Tracker)>,
    metrics: PrometheusHandle,
}

#[derive(Deserialize)]
struct Page {
    limit: Option<u32>,
    before: Option<u64>,
}

impl Api {
    pub(crate) fn secret_hash() -> Result<B256, NodeError> {
        let secret = variable(SECRET_VARIABLE).filter(|secret| secret.len() >= LEAST_SECRET_LENGTH);
        secret.map(keccak256).ok_or(NodeError::NoSecret)
    }

    pub(crate) async fn bind(address: SocketAddr, secret_hash: B256) -> Result<Self, NodeError> {
        let listener =
            TcpListener::bind(address).await.map_err(|source| NodeError::Listen { address, source })?;
        let recorder =
            PrometheusBuilder::new().set_buckets(&WORK_SECONDS).unwrap_or_default().build_recorder();
        let metrics = recorder.handle();
        // It fails only if there is one already, and a process has one API.
        let _ = metrics::set_global_recorder(recorder);
        tracing::info!(address = %listener.local_addr().unwrap_or(address), "the API is listening");
        Ok(Self { listener, secret_hash, metrics })
    }
}

pub(super) async fn serve(node: &Node, api: Option<Api>) {
    let Some(Api { listener, secret_hash, metrics }) = api else { return std::future::pending().await };
    let agents = node.agents.iter().map(|it| (it.name.clone(), it.id.clone(), it.tracker.clone())).collect();
    let routes = Router::new()
        .route("/metrics", get(read_metrics))
        .route("/orders", get(orders))
        .route("/market", get(market))
        .route("/market/{wallet}", get(agent))
        .route_layer(middleware::from_fn_with_state(secret_hash, authorize))
        .route("/health", get(health))
        .with_state(Arc::new(View { journal: node.journal.clone(), agents, metrics: metrics.clone() }));
    let upkeep = async {
        loop {
            tokio::time::sleep(UPKEEP).await;
            metrics.run_upkeep();
        }
    };
    let _ = tokio::join!(axum::serve(listener, routes).into_future(), upkeep);
}

async fn authorize(State(secret_hash): State<B256>, request: Request, next: Next) -> Response {
    let given =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.as_bytes().split_at_checked(7));
    if given.is_some_and(|(scheme, secret)| {
        scheme.eq_ignore_ascii_case(b"Bearer ") && keccak256(secret) == secret_hash
    }) {
        return next.run(request).await;
    }
    let error =
        json!({ "error": format!("Send the value of {SECRET_VARIABLE} as `Authorization: Bearer …`.") });
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], Json(error)).into_response()
}

async fn health(State(view): State<Arc<View>>) -> impl IntoResponse {
    let agents = Vec::from_iter(view.agents.iter().map(|(_, _, tracker)| tracker.health().borrow().clone()));
    let sockets = agents.iter().all(|health| health.offline_since.is_none());
    let polls = agents.iter().all(|health| health.poll_failure.is_none());
    let journal = view.journal.is_reachable().await;
    let ok = sockets && polls && journal;
    let status = if ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, Json(json!({ "ok": ok, "sockets": sockets, "polls": polls, "journal": journal })))
}

async fn orders(
    State(view): State<Arc<View>>,
    Query(Page { limit, .. }): Query<Page>,
) -> Result<Response, JournalError> {
    Ok(Json(view.journal.overview(limit.unwrap_or(50).min(MAX_ORDERS)).await?).into_response())
}

async fn market(State(view): State<Arc<View>>) -> Result<Response, JournalError> {
    Ok(Json(lookup::overview(&view.journal).await?).into_response())
}

async fn agent(
    State(view): State<Arc<View>>,
    Path(wallet): Path<Address>,
    Query(page): Query<Page>,
) -> Result<Response, JournalError> {
    Ok(Json(lookup::agent_page(&view.journal, wallet, page.before, AGENT_ORDERS).await?).into_response())
}

/// Prometheus has only floats. They hold whole base units exactly, and nothing is computed from them.
async fn read_metrics(State(view): State<Arc<View>>) -> Result<String, JournalError> {
    let (totals, wallets) = (view.journal.totals().await?, view.journal.wallets().await?);
    let sums = [
        ("earned", totals.earned),
        ("hires", totals.hires),
        ("gas", totals.gas),
        ("net_profit", totals.net_profit),
    ];
    for (name, Usdc(units)) in sums {
        gauge!("capo_books_usdc_units", "sum" => name).set(units as f64);
    }
    if let Some(cursor) = view.journal.cursor().await? {
        gauge!("capo_index_block").set(cursor.block.number as f64);
        gauge!("capo_index_undecoded_logs").set(cursor.sums.undecoded as f64);
    }
    gauge!("capo_open_orders").set(totals.open_orders as f64);
    gauge!("capo_orders_needing_a_person").set(view.journal.troubled().await?.len() as f64);
    for (name, id, tracker) in &view.agents {
        gauge!("capo_socket_up", "agent" => name.clone())
            .set(u8::from(tracker.health().borrow().offline_since.is_none()));
        if let Some(Usdc(units)) =
            wallets.iter().find(|wallet| wallet.agent == *id).and_then(|wallet| wallet.balance)
        {
            gauge!("capo_float_usdc_units", "agent" => name.clone()).set(units as f64);
        }
    }
    Ok(view.metrics.render())
}

impl IntoResponse for JournalError {
    fn into_response(self) -> Response {
        (StatusCode::SERVICE_UNAVAILABLE, Json(json!({ "error": self.to_string() }))).into_response()
    }
}
