//! What the task of a sale and that of a purchase share.

use std::{rc::Rc, time::Duration};

use capo_core::text::printable;
use jiff::Timestamp;
use tokio::time::sleep;

use super::{Node, agent::Agent, error::Setback};
use crate::journal::{JournalError, Record};

/// Of a reason that is stored, logged or sent, in characters.
const MAX_NOTE: usize = 500;
/// A task that keeps failing waits up to this many polls.
const MAX_BACKOFF: u32 = 16;

/// What to do after a step.
pub(super) enum Next {
    /// Take another at once.
    Again,
    /// Take another after a poll.
    Soon,
    /// Take another when the deal changes, or at this time.
    Watch(Option<Timestamp>),
    Done,
}

pub(super) trait Task {
    async fn step(&mut self) -> Result<Next, Setback>;

    /// Resolves when its deal may have changed.
    async fn changed(&mut self);

    /// By when it must act, while it owes a paid order. It then keeps trying through a drain.
    fn cutoff(&self) -> Option<Timestamp> {
        None
    }
}

/// The agent that a task acts for.
#[derive(Clone)]
pub(super) struct Context {
    pub(super) node: Rc<Node>,
    pub(super) agent: Rc<Agent>,
}

impl Node {
    /// Takes a task's steps until it is done. False if the node began to drain first.
    pub(super) async fn drive(&self, task: &mut impl Task) -> bool {
        let mut backoff = 1;
        loop {
            let step = task.step().await;
            let cutoff = task.cutoff().filter(|_| matches!(step, Err(_) | Ok(Next::Soon)));
            let pause = (self.poll() * backoff).min(cutoff.map_or(Duration::MAX, until)).max(self.poll());
            backoff = if step.is_ok() { 1 } else { MAX_BACKOFF.min(2 * backoff) };
            let waiting = async {
                match &step {
                    Ok(Next::Again | Next::Done) => {}
                    Ok(Next::Soon) => sleep(self.poll()).await,
                    Ok(Next::Watch(None)) => task.changed().await,
                    Ok(Next::Watch(Some(time))) => {
                        drop(tokio::time::timeout(until(*time), task.changed()).await)
                    }
                    Err(cause) => {
                        metrics::counter!("capo_setbacks_total").increment(1);
                        tracing::warn!(%cause, "a step failed, and will be tried again");
                        sleep(pause).await;
                    }
                }
            };
            match &step {
                Ok(Next::Done) => return true,
                Ok(Next::Again) => {}
                _ if self.draining.run_until_cancelled(waiting).await.is_some() => {}
                _ if cutoff.is_some() => sleep(self.poll()).await,
                _ => return false,
            }
        }
    }
}

/// A record, and what the journal has of it.
pub(super) struct Entry {
    pub(super) record: Record,
    saved: Option<Record>,
}

impl Entry {
    pub(super) fn new(record: Record) -> Self {
        Self { record, saved: None }
    }

    pub(super) fn loaded(record: Record) -> Self {
        Self { saved: Some(record.clone()), record }
    }

    /// Writes it, if it has changed.
    pub(super) async fn save(&mut self, node: &Node) -> Result<(), JournalError> {
        if self.saved.as_ref() != Some(&self.record) {
            node.journal.save(&self.record).await?;
            self.adopt(self.record.clone());
        }
        Ok(())
    }

    /// Becomes a record that is in the journal.
    pub(super) fn adopt(&mut self, record: Record) {
        if self.saved.as_ref().is_none_or(|saved| saved.stage != record.stage) {
            let (side, stage) =
                (if record.hire.is_some() { "purchase" } else { "sale" }, record.stage.name());
            metrics::counter!("capo_stages_total", "side" => side, "stage" => stage).increment(1);
            tracing::info!(
                stage,
                order = record.order_id,
                note = Some(&record.note).filter(|it| !it.is_empty()),
                "moved on"
            );
        }
        (self.saved, self.record) = (Some(record.clone()), record);
    }
}

/// Zero if it has passed.
pub(super) fn until(time: Timestamp) -> Duration {
    time.duration_since(Timestamp::now()).try_into().unwrap_or_default()
}

/// Words that another agent may have had a hand in, made fit to store and show.
pub(super) fn note(words: impl ToString) -> String {
    printable(&words.to_string().replace('\n', " "), MAX_NOTE)
}
