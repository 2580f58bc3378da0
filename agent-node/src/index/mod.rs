//! Reads the events of CROO's contracts into the journal, follows the chain, and keeps each agent's record up to date.

mod chain;
mod deployment;
mod error;
mod layout;
mod names;
mod publish;
mod reader;

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use capo_core::{
    chain::{LogEndpoint, Rpc},
    network::Network,
};
use croo::{Discovery, Endpoint};
use tokio::time::{sleep, timeout};

pub use self::error::IndexError;
use self::{publish::Publisher, reader::Pace};
use crate::{
    config::Settings,
    host::NativeHost,
    journal::{Journal, Lock},
};

const LOCK: &str = "index";
/// Polls to wait after every endpoint has refused logs, and after any other failure.
const REFUSED_POLLS: u32 = 150;
const FAILED_POLLS: u32 = 3;
const PROGRESS_PAUSE: Duration = Duration::from_secs(10);
/// Polls between readings of CROO's catalogue.
const NAMING_POLLS: u32 = 150;
/// What a command spends on names once it has the figures. The rest wait for the next.
const NAMING_PATIENCE: Duration = Duration::from_secs(5);

pub struct Indexer {
    journal: Journal,
    sources: Vec<Source>,
    /// The last that served logs.
    preferred: Cell<usize>,
    /// All endpoints together, since the one with old state may not be the one with logs.
    archive: Rpc<NativeHost>,
    discovery: Discovery,
    from_block: Option<u64>,
    poll: Duration,
    /// Since the views were last worked out.
    has_rewound: Cell<bool>,
    has_new_names: Cell<bool>,
}

struct Source {
    endpoint: LogEndpoint<NativeHost>,
    pace: Cell<Pace>,
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub from_block: u64,
    pub block: u64,
    pub head_block: u64,
    pub logs: u64,
}

impl Indexer {
    pub fn new(journal: Journal, network: &Network, settings: &Settings) -> Result<Self, IndexError> {
        let network = &settings.index.network(network);
        let host = NativeHost::new().map_err(IndexError::Client)?;
        let source = |url: &String| {
            Ok(Source { endpoint: LogEndpoint::new(host.clone(), url, network)?, pace: Cell::default() })
        };
        Ok(Self {
            journal,
            sources: network.rpc_urls.iter().map(source).collect::<Result<_, IndexError>>()?,
            preferred: Cell::new(0),
            archive: Rpc::new(host, network)?,
            discovery: Endpoint::new(&settings.croo.url).map_err(IndexError::Url)?.discovery(),
            from_block: settings.index.from_block,
            poll: settings.croo.poll,
            has_rewound: Cell::new(false),
            has_new_names: Cell::new(false),
        })
    }

    /// Brings the index up to the chain's head, unless another process is keeping it there.
    pub async fn update(&self, progress: &dyn Fn(Progress)) -> Result<(), IndexError> {
        let Some(_lock) = self.journal.try_lock(LOCK).await? else { return Ok(()) };
        let read = self.catch_up(progress).await;
        if read.is_ok() {
            // Names are a nicety, and the figures are whole without them.
            let _ = timeout(NAMING_PATIENCE, self.read_names()).await;
        }
        Publisher::default().refresh(self).await?;
        read
    }

    /// Keeps the index at the head for as long as it is awaited. Of several processes, one does so at a time.
    pub async fn follow(&self) {
        loop {
            if let Ok(Some(mut lock)) = self.journal.try_lock(LOCK).await {
                tokio::select! {
                    () = self.keep_reading() => {}
                    () = self.keep_naming() => {}
                    () = Lock::lost(&mut lock) => {}
                }
            }
            sleep(self.poll).await;
        }
    }

    async fn keep_reading(&self) {
        let (mut publisher, mut last_failure, told) = (Publisher::default(), None, Cell::new(Instant::now()));
        let progress = |Progress { block, head_block, logs, .. }| {
            if told.get().elapsed() > PROGRESS_PAUSE {
                told.set(Instant::now());
                tracing::info!(block, head_block, logs, "indexing");
            }
        };
        loop {
            told.set(Instant::now());
            let read = self.catch_up(&progress).await;
            let started = Instant::now();
            let failure = read.and(publisher.refresh(self).await.map_err(IndexError::from)).err();
            let polls =
                failure.as_ref().map_or(1, |it| if it.is_lasting() { REFUSED_POLLS } else { FAILED_POLLS });
            let failure = failure.map(|error| error.to_string());
            if let Some(cause) = failure.as_ref().filter(|_| failure != last_failure) {
                tracing::warn!(cause, "the index is not being updated");
            }
            last_failure = failure;
            // However large the market, working out its records takes a small share of the time.
            sleep((polls * self.poll).max(5 * started.elapsed())).await;
        }
    }

    async fn keep_naming(&self) {
        loop {
            let polls = match self.read_names().await {
                Ok(()) => NAMING_POLLS,
                Err(cause) => {
                    tracing::warn!(%cause, "agents' names could not be read");
                    NAMING_POLLS / 10
                }
            };
            sleep(polls * self.poll).await;
        }
    }

    /// From the first endpoint that will serve it.
    async fn catch_up(&self, progress: &dyn Fn(Progress)) -> Result<(), IndexError> {
        let mut outcome: Option<Result<(), IndexError>> = None;
        for index in (0..self.sources.len()).cycle().skip(self.preferred.get()).take(self.sources.len()) {
            match (self.read_from(&self.sources[index], progress).await, &outcome) {
                (Ok(is_live), _) => {
                    outcome = Some(Ok(()));
                    if is_live {
                        self.preferred.set(index);
                        break;
                    }
                }
                (Err(error), None) => outcome = Some(Err(error)),
                // That one endpoint never serves logs says less than why another failed.
                (Err(error), Some(Err(_))) if !error.is_lasting() => outcome = Some(Err(error)),
                (Err(_), _) => {}
            }
        }
        let outcome = outcome.unwrap_or(Ok(()));
        self.journal.note_problem(outcome.as_ref().err().map(IndexError::public)).await?;
        outcome
    }
}
