//! Reads a range of blocks in order, several parts at once, as fast as an endpoint allows.

use std::time::Duration;

use capo_core::chain::{ChainError, Span, SpanError};
use croo::wire::{CAP_CORE, CAP_VAULT};
use futures::{StreamExt, stream::FuturesOrdered};
use tokio::{sync::mpsc, time::sleep};

use super::{IndexError, Source};

/// About 2 MB, well under the endpoints' caps on results.
const AIMED_LOGS: u64 = 3_000;
const MAX_REQUESTS: usize = 6;
/// In a row, each after twice the wait.
const MAX_FAILURES: u32 = 6;
const FIRST_BACKOFF: Duration = Duration::from_millis(100);

/// What has been learned of an endpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pace {
    /// In blocks.
    width: u64,
    widest: u64,
    requests: usize,
}

impl Default for Pace {
    fn default() -> Self {
        Self { width: 10_000, widest: u64::MAX, requests: 1 }
    }
}

impl Pace {
    fn after_success(self, width: u64, logs: u64) -> Self {
        let fitting = (width.saturating_mul(AIMED_LOGS) / logs.max(1)).min(width.saturating_mul(4));
        // A range that was cut short by the head says nothing against a wider one.
        let width = if logs > AIMED_LOGS { fitting } else { fitting.max(self.width) };
        Self { width: width.clamp(1, self.widest), requests: MAX_REQUESTS.min(self.requests + 1), ..self }
    }

    fn after_failure(self, width: u64, error: &SpanError) -> Self {
        let (width, widest, requests) = match *error {
            SpanError::Narrow { limit: Some(limit), .. } => (limit, limit.min(self.widest), self.requests),
            SpanError::Narrow { .. } | SpanError::Passing { timed_out: true, .. } => {
                (width / 4, self.widest, 1)
            }
            _ => (self.width, self.widest, self.requests.div_ceil(2)),
        };
        Self { width: width.clamp(1, widest.max(1)), widest: widest.max(1), requests }
    }
}

impl Source {
    /// Sends every part of the range to `sink`, and ends early if that is closed.
    pub(super) async fn read(
        &self,
        mut from: u64,
        to: u64,
        sink: mpsc::Sender<Span>,
    ) -> Result<(), IndexError> {
        let (mut pending, mut next, mut failures) = (FuturesOrdered::new(), from, 0);
        loop {
            let pace = self.pace.get();
            while pending.len() < pace.requests && next <= to {
                let (start, end) = (next, to.min(next.saturating_add(pace.width - 1)));
                pending.push_back(async move {
                    (end - start + 1, self.endpoint.span(&[CAP_CORE, CAP_VAULT], start, end).await)
                });
                next = end + 1;
            }
            let error = match pending.next().await {
                None => return Ok(()),
                Some((width, Ok(span))) => {
                    self.pace.set(pace.after_success(width, span.logs.len() as u64));
                    (from, failures) = (from + width, 0);
                    if sink.send(span).await.is_err() {
                        return Ok(());
                    }
                    continue;
                }
                Some((width, Err(error))) => {
                    self.pace.set(pace.after_failure(width, &error));
                    error
                }
            };
            // What was asked after it is given up, so that nothing is ever held out of order.
            (pending, next) = (FuturesOrdered::new(), from);
            let endpoint = self.endpoint.name().to_owned();
            match error {
                SpanError::Narrow { .. } => {}
                SpanError::Closed(cause) => {
                    self.pace.take();
                    return Err(IndexError::NoLogs { endpoint, cause });
                }
                SpanError::Passing { cause, .. } if failures == MAX_FAILURES => {
                    return Err(ChainError::Unavailable { endpoint, cause }.into());
                }
                SpanError::Passing { .. } => {
                    sleep(FIRST_BACKOFF * (1 << failures)).await;
                    failures += 1;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8453), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_range_is_never_empty_or_over_a_named_limit(steps in prop::collection::vec((any::<bool>(), 0..100_000_u64), 1..60)) {
            let (mut pace, mut least_limit) = (Pace::default(), u64::MAX);
            for (succeeds, number) in steps {
                pace = match succeeds {
                    true => pace.after_success(pace.width, number),
                    false => pace.after_failure(pace.width, &SpanError::Narrow { limit: Some(number), cause: String::new() }),
                };
                least_limit = if succeeds { least_limit } else { least_limit.min(number.max(1)) };
                prop_assert!((1..=least_limit).contains(&pace.width) && (1..=MAX_REQUESTS).contains(&pace.requests));
            }
        }
    }
}
