//! The node on CROO: it sells the services of its agents, and hires others for them.
//!
//! Each deal is a task that fetches its state, takes the one step that is due and waits. It keeps nothing that it
//! could not read again from the journal and CROO, so a restart is no special case.

mod agent;
mod alerts;
mod api;
mod books;
mod dispatch;
pub(crate) mod doctor;
mod error;
mod hire;
mod indexing;
mod purchase;
mod receipt;
mod sale;
mod setup;
mod task;
pub(crate) mod tenancy;
mod workshop;

use std::{pin::pin, rc::Rc, time::Duration};

use croo::{Discovery, PaymentQueue};
use futures::future::join_all;
use tokio::{
    sync::{Semaphore, watch},
    task::LocalSet,
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use self::{agent::Agent, workshop::Workshop};
pub(crate) use self::{
    alerts::Webhook,
    api::Api,
    error::NodeError,
    setup::{Counter, Setup},
};
use crate::{config::Settings, desk::NativeDesk, journal::Journal, services::Tools};

/// Under the 30 s that Kubernetes allows. What is cut off resumes at the next start.
const DRAIN_PATIENCE: Duration = Duration::from_secs(25);
const LAST_BOOKING_PATIENCE: Duration = Duration::from_secs(2);
const MAX_OPEN_REQUESTS: usize = 64;

struct Node {
    settings: Settings,
    journal: Journal,
    discovery: Discovery,
    agents: Vec<Rc<Agent>>,
    payments: PaymentQueue,
    workshop: Workshop,
    /// Requests are free, so only so many are fetched and held at once.
    intake: Semaphore,
    /// Once it is cancelled, no task starts a wait or a payment.
    draining: CancellationToken,
    tasks: TaskTracker,
}

/// Runs until `stop` resolves, and then finishes the paid work in hand. With no `counter` it only hires.
pub(crate) async fn run(
    setup: &Setup,
    journal: &Journal,
    desk: NativeDesk,
    counter: Option<Counter>,
    stop: impl Future<Output = ()>,
) -> Result<(), NodeError> {
    // Sockets and threads, which must end before the runtime does.
    let (draining, background, mut stop) = (CancellationToken::new(), TaskTracker::new(), pin!(stop));
    let running = async {
        // An agent may be missing from the catalogue until it has been online.
        let lines = setup.connect(counter.is_some(), &background, &draining);
        let wallets = tokio::select! {
            () = sleep(setup.settings.croo.patience), if counter.is_none() => return Err(NodeError::NoCroo),
            wallets = setup.wallets(journal) => wallets?,
            () = &mut stop => return Ok(()),
        };
        let is_serving = counter.is_some();
        let Counter { notary_key, api, webhook } = counter.unwrap_or_default();
        let tools = Tools {
            desk,
            journal: journal.clone(),
            notary_key,
            own_wallets: watch::Sender::new(wallets.values().copied().collect()),
        };
        let node = Rc::new(Node {
            settings: setup.settings.clone(),
            journal: journal.clone(),
            discovery: setup.endpoint.discovery(),
            agents: lines.into_iter().filter_map(|line| Agent::new(line, &wallets)).map(Rc::new).collect(),
            payments: PaymentQueue::default(),
            workshop: Workshop::new(tools, setup.settings.work.concurrency.get().into(), background.clone()),
            intake: Semaphore::new(MAX_OPEN_REQUESTS),
            draining: draining.clone(),
            tasks: TaskTracker::new(),
        });
        let _ = timeout(5 * node.poll(), books::learn_wallets(&node)).await;
        tracing::info!(agents = node.agents.len(), journal = %node.settings.journal, "the node is running");
        tokio::select! {
            _ = join_all(node.agents.iter().map(|agent| dispatch::run(&node, agent))), if !node.agents.is_empty() => {}
            () = indexing::run(&node, is_serving, &background) => {}
            () = books::keep(&node) => {}
            () = alerts::watch(&node, webhook) => {}
            () = api::serve(&node, api) => {}
            () = &mut stop => {}
        }
        node.drain().await;
        Ok(())
    };
    // The core's futures are not `Send`.
    let outcome = LocalSet::new().run_until(running).await;
    draining.cancel();
    background.close();
    background.wait().await;
    outcome
}

impl Node {
    async fn drain(&self) {
        tracing::info!("draining");
        self.draining.cancel();
        self.tasks.close();
        if timeout(DRAIN_PATIENCE, self.tasks.wait()).await.is_err() {
            tracing::warn!(deals = self.tasks.len(), "some work is left for the next start");
        }
        let _ = timeout(LAST_BOOKING_PATIENCE, books::book_receipts(self)).await;
    }

    /// Between polls. The node's other paces are multiples of it.
    fn poll(&self) -> Duration {
        self.settings.croo.poll
    }

    /// How long a deal that holds no money of ours or theirs is followed.
    fn attention_span(&self) -> Duration {
        30 * self.settings.croo.patience
    }
}
