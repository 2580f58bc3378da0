//! One policy at work: takes a request through delay, faults, limits, rules and lag.

use std::{
    future, io,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Instant,
};

use axum::{
    Json,
    body::Body,
    http::StatusCode,
    response::{Html, IntoResponse, Response},
};
use futures::{future::join_all, stream};
use serde_json::Value;

use super::{
    Fault, Policy, lag, rules,
    wire::{self, Call, Refusal, Request, Upstream},
};
use crate::background::locked;

pub(super) struct Endpoint {
    policy: Policy,
    requests_seen: AtomicU64,
    window: Mutex<RateWindow>,
}

struct RateWindow {
    opened: Instant,
    calls: usize,
}

impl Endpoint {
    pub(super) fn new(policy: Policy) -> Self {
        let window = Mutex::new(RateWindow { opened: Instant::now(), calls: 0 });
        Self { policy, requests_seen: AtomicU64::new(0), window }
    }

    pub(super) async fn respond(&self, request: Request, upstream: &Upstream) -> Result<Response, Refusal> {
        let number = self.requests_seen.fetch_add(1, Ordering::Relaxed) + 1;
        tokio::time::sleep(self.policy.delay).await;

        let fault = self.policy.faults.iter().find(|(_, when)| when.picks(number)).map(|(fault, _)| *fault);
        if let Some(fault) = fault
            && let Some(response) = inject(fault).await
        {
            return Ok(response);
        }
        self.check_limits(request.calls().len())?;

        let lagging_head = match self.policy.lag.filter(|lag| lag.when.picks(number)) {
            Some(lag) => Some(upstream.head().await?.saturating_sub(lag.blocks)),
            None => None,
        };
        match request {
            Request::Single(call) => {
                let (status, reply) = self.answer(call, lagging_head, upstream).await;
                Ok((status, Json(reply)).into_response())
            }
            Request::Batch(calls) => {
                let answers = calls.into_iter().map(|call| self.answer(call, lagging_head, upstream));
                let mut replies: Vec<_> =
                    join_all(answers).await.into_iter().map(|(_, reply)| reply).collect();
                if fault == Some(Fault::ShuffledBatch) {
                    replies.reverse();
                }
                Ok(Json(replies).into_response())
            }
        }
    }

    fn check_limits(&self, calls: usize) -> Result<(), Refusal> {
        if calls == 0 {
            return Err(Refusal::new(-32600, "empty batch"));
        }
        if let Some(max) = self.policy.max_batch.filter(|max| calls > *max) {
            return Err(Refusal::new(-32014, format!("maximum {max} calls in 1 batch")));
        }
        if let Some(limit) = self.policy.rate_limit {
            let mut window = locked(&self.window);
            if window.opened.elapsed() >= limit.window {
                *window = RateWindow { opened: Instant::now(), calls: 0 };
            }
            if window.calls + calls > limit.calls {
                return Err(Refusal::throttled());
            }
            window.calls += calls;
        }
        Ok(())
    }

    async fn answer(
        &self,
        mut call: Call,
        lagging_head: Option<u64>,
        upstream: &Upstream,
    ) -> (StatusCode, Value) {
        let outcome = match (rules::admit(&self.policy, &mut call, upstream).await, lagging_head) {
            (Err(refusal), _) => Err(refusal),
            (Ok(()), Some(head)) => lag::answer(head, &mut call, upstream).await,
            (Ok(()), None) => upstream.ask(&call.method, &call.params).await,
        };
        let outcome = outcome.map(|result| rules::as_on_base(&call, result));
        wire::reply(call.id, outcome)
    }
}

/// The response that replaces the real one, for faults that do.
async fn inject(fault: Fault) -> Option<Response> {
    let page = |status: StatusCode| (status, Html(format!("<html><body><h1>{status}</h1></body></html>")));
    Some(match fault {
        Fault::ServerError => page(StatusCode::INTERNAL_SERVER_ERROR).into_response(),
        Fault::BadGateway => page(StatusCode::BAD_GATEWAY).into_response(),
        Fault::Garbage => r#"{"jsonrpc":"2.0","resu"#.into_response(),
        Fault::Disconnect => {
            let broken = stream::iter([Err::<&[u8], _>(io::Error::from(io::ErrorKind::ConnectionReset))]);
            Body::from_stream(broken).into_response()
        }
        Fault::Hang => future::pending().await,
        Fault::Throttle => Refusal::throttled().into_response(),
        Fault::ShuffledBatch => return None,
    })
}
