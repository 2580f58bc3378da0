//! What an answer took, through a proxy that delays each request.

use std::time::{Duration, Instant};

use capo_devnet::Stats;
use serde_json::{Value, json};

pub(crate) const DELAY: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    milliseconds: u64,
    round_trips: u64,
    calls: u64,
}

impl Cost {
    pub(crate) fn since(start: Instant, stats: Stats) -> Self {
        Self {
            milliseconds: start.elapsed().as_millis() as u64,
            round_trips: stats.round_trips,
            calls: stats.calls,
        }
    }
}

/// Prints the medians and the worst, and gives them as JSON.
pub(crate) fn summary(name: &str, costs: &[Cost]) -> Value {
    let spread = |field: fn(&Cost) -> u64| {
        let mut values: Vec<u64> = costs.iter().map(field).collect();
        values.sort_unstable();
        (values[values.len() / 2], values[values.len() - 1])
    };
    let [time, trips, calls] = [spread(|c| c.milliseconds), spread(|c| c.round_trips), spread(|c| c.calls)];
    eprintln!(
        "{name:<44} {:>5} ms {:>3} round trips {:>4} calls   (most: {} ms, {}, {})",
        time.0, trips.0, calls.0, time.1, trips.1, calls.1
    );
    json!({ "milliseconds": time.0, "roundTrips": trips.0, "calls": calls.0, "mostRoundTrips": trips.1 })
}
