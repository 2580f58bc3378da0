//! What clients cost the endpoint.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use serde::Serialize;

use crate::background::locked;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    /// HTTP requests, without CORS preflights.
    pub requests: u64,
    /// JSON-RPC calls, counted inside batches, refused ones included.
    pub calls: u64,
    /// The longest chain of requests in which each began after the one before had ended.
    pub round_trips: u64,
    pub methods: BTreeMap<String, u64>,
}

/// One request, counted from its arrival until it is dropped.
pub(super) struct InFlight {
    stats: Arc<Mutex<Stats>>,
    /// The length of the longest chain that ends in this request.
    depth: u64,
}

impl InFlight {
    pub(super) fn begin<'a>(stats: Arc<Mutex<Stats>>, methods: impl Iterator<Item = &'a str>) -> Self {
        let mut totals = locked(&stats);
        totals.requests += 1;
        for method in methods {
            totals.calls += 1;
            *totals.methods.entry(method.to_owned()).or_default() += 1;
        }
        let depth = totals.round_trips + 1;
        drop(totals);
        Self { stats, depth }
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        let mut totals = locked(&self.stats);
        totals.round_trips = totals.round_trips.max(self.depth);
    }
}
