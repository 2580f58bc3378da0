//! Runs services on threads of their own, a few at a time, so that a simulation never holds up a payment.

use std::{sync::Arc, time::Instant};

use capo_core::chain::Rpc;
use tokio::{runtime::Handle, sync::Semaphore};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    host::NativeHost,
    services::{Offering, Tools, Unserved},
};

pub(super) struct Workshop {
    tools: Arc<Tools>,
    /// Apart, so that requests, which are free, cannot starve paid orders.
    checks: Arc<Semaphore>,
    orders: Arc<Semaphore>,
    /// Each paid order that waits or is worked on holds a clone.
    backlog: Arc<()>,
    threads: TaskTracker,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Job {
    /// To see whether a request can be served.
    Check,
    Order,
}

impl Workshop {
    pub(super) fn new(tools: Tools, concurrency: usize, threads: TaskTracker) -> Self {
        let places = || Arc::new(Semaphore::new(concurrency));
        Self { tools: tools.into(), checks: places(), orders: places(), backlog: Arc::default(), threads }
    }

    pub(super) fn tools(&self) -> &Tools {
        &self.tools
    }

    pub(super) fn rpc(&self) -> &Rpc<NativeHost> {
        self.tools.desk.rpc()
    }

    pub(super) fn backlog(&self) -> usize {
        Arc::strong_count(&self.backlog) - 1
    }

    /// Dropping it stops the work.
    pub(super) async fn run(
        &self,
        job: Job,
        offering: Offering,
        requirements: Arc<str>,
    ) -> Result<String, Unserved> {
        let (places, name, _counted) = match job {
            Job::Check => (&self.checks, "check", None),
            Job::Order => (&self.orders, "order", Some(self.backlog.clone())),
        };
        let place = places.clone().acquire_owned().await;
        let (tools, runtime, unwanted) = (self.tools.clone(), Handle::current(), CancellationToken::new());
        let _stop_on_drop = unwanted.clone().drop_guard();
        let work = self.threads.spawn_blocking(move || {
            let (_place, started) = (place, Instant::now());
            let answer =
                runtime.block_on(unwanted.run_until_cancelled(offering.serve(&requirements, &tools)));
            answer.map(|answer| (answer, started.elapsed()))
        });
        let Ok(Some((answer, took))) = work.await else {
            return Err(Unserved::Never("The service failed on this request.".into()));
        };
        metrics::histogram!("capo_work_seconds", "service" => offering.key(), "job" => name).record(took);
        tracing::info!(
            job = name,
            micros = u64::try_from(took.as_micros()).ok(),
            served = answer.is_ok(),
            "worked"
        );
        if let Err(Unserved::Chain(cause)) = &answer {
            tracing::warn!(%cause, "the chain could not be read");
        }
        answer
    }
}
