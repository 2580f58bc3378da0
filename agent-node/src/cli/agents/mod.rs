//! `capo agents`, and the same for an assistant.

mod render;

use std::{
    cell::Cell,
    env,
    io::{self, Write},
    path::Path,
    time::{Duration, Instant},
};

use capo_core::{chain::Rpc, text::count};
use indicatif::{ProgressBar, ProgressStyle};

pub(super) use self::render::render;
use super::failure::Failure;
use crate::{
    config::Config,
    environment::variable,
    host::NativeHost,
    index::{IndexError, Indexer, Progress},
    journal::{Journal, Location},
    lookup::{Answer, Input},
};

const PROGRESS_PAUSE: Duration = Duration::from_secs(10);

/// Where the index is, and how it is brought up to date.
#[derive(Clone)]
pub(super) struct Library {
    pub(super) config: Config,
    /// With no config there is no journal, and the index is kept in the user's cache.
    pub(super) has_journal: bool,
}

impl Library {
    /// Reads what is new on the chain first, for at most `patience`. The answer says how far that got.
    pub(super) async fn look_up(
        &self,
        input: &Input,
        patience: Duration,
        progress: &dyn Fn(Progress),
    ) -> Result<Answer, Failure> {
        let (question, Config { network, node }) = (input.question()?, &self.config);
        let journal = Journal::open(&self.location().await?).await?;
        let indexer = Indexer::new(journal.clone(), network, node)?;
        let updated = tokio::time::timeout(patience, indexer.update(progress)).await.unwrap_or(Ok(()));
        let answer = question.answer(&journal).await;
        let has_read = journal.cursor().await?.is_some();
        journal.close().await;
        match updated {
            Err(error) if !has_read || matches!(error, IndexError::OtherChain { .. }) => Err(error.into()),
            Err(error) => {
                let _ = writeln!(io::stderr(), "capo: {error}");
                Ok(answer?)
            }
            Ok(()) => Ok(answer?),
        }
    }

    async fn location(&self) -> Result<Location, Failure> {
        let Config { network, node } = &self.config;
        if self.has_journal {
            return Ok(node.journal.clone());
        }
        let chain_id = Rpc::new(NativeHost::new()?, network)?.pin(None).await?.id();
        let home = || env::home_dir().unwrap_or_default().join(".cache");
        let cache = variable("XDG_CACHE_HOME").map_or_else(home, |folder| Path::new(&folder).into());
        Ok(Location::File(cache.join(format!("capo/index-{chain_id}.db"))))
    }
}

/// Shows a bar on a terminal, and elsewhere a line now and then.
pub(super) async fn with_progress(library: &Library, input: &Input) -> Result<Answer, Failure> {
    let style = ProgressStyle::with_template("Indexing {bar:30} {percent}%  {msg}  {eta} left");
    let (bar, told) = (
        ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
        Cell::new(Instant::now()),
    );
    let progress = |Progress { from_block, block, head_block, logs }| {
        bar.set_length(head_block.saturating_sub(from_block));
        bar.set_position(block.saturating_sub(from_block));
        bar.set_message(count(logs, "log"));
        if bar.is_hidden() && told.get().elapsed() > PROGRESS_PAUSE {
            told.set(Instant::now());
            let _ = writeln!(io::stderr(), "Indexing: block {block} of {head_block}, {}", count(logs, "log"));
        }
    };
    let answer = library.look_up(input, Duration::MAX, &progress).await;
    bar.finish_and_clear();
    answer
}
