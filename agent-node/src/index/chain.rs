//! One round with one endpoint: undo any reorg, read again what was recent, and read what is new.

use capo_core::chain::{BlockRef, DatedLog, Header, Span};
use tokio::sync::mpsc;

use super::{IndexError, Indexer, Progress, Source, deployment};
use crate::journal::{Batch, Checkpoint, IndexState, Sums};

/// No node behind a load balancer is taken to lag by more seconds than this.
const LAG: u64 = 120;

impl Indexer {
    /// False if the endpoint's head is old, as it is when it has stopped following the chain.
    pub(super) async fn read_from(
        &self,
        source: &Source,
        progress: &dyn Fn(Progress),
    ) -> Result<bool, IndexError> {
        let (chain_id, head) = source.endpoint.head().await?;
        self.open(chain_id, head.number).await?;
        self.journal.note_head(head.number).await?;
        self.undo_reorg(source, &head).await?;
        self.confirm(source, &head).await?;
        let is_live = self.archive.now().as_secs() <= head.timestamp.saturating_add(LAG);
        self.extend(source, &head, progress).await.map(|()| is_live)
    }

    async fn open(&self, chain_id: u64, head: u64) -> Result<(), IndexError> {
        let from_block = match (self.journal.index_state().await?, self.from_block) {
            (Some(state), _) if state.chain_id != chain_id => {
                return Err(IndexError::OtherChain { indexed: state.chain_id, served: chain_id });
            }
            (Some(state), wanted) if wanted.is_none_or(|wanted| wanted == state.from_block) => return Ok(()),
            (_, Some(wanted)) => wanted,
            (_, None) => deployment::first_block(&self.archive, head)
                .await?
                .ok_or(IndexError::NotDeployed(chain_id))?,
        };
        tracing::info!(from_block, "starting the index");
        self.has_rewound.set(true);
        Ok(self.journal.start_index(chain_id, from_block).await?)
    }

    async fn undo_reorg(&self, source: &Source, head: &Header) -> Result<(), IndexError> {
        let Some(cursor) = self.journal.cursor().await? else { return Ok(()) };
        // A head that is lower and older is a node that lags. One that is lower and newer is another chain.
        let is_replaced = head.number < cursor.block.number && head.timestamp > cursor.block.timestamp;
        let mut skip = 0;
        let kept = loop {
            let Some(checkpoint) = self.journal.checkpoint(head.number, skip).await? else { break None };
            let BlockRef { number, hash, .. } = checkpoint.block;
            if hash
                == if number == head.number { head.hash } else { source.endpoint.header(number).await?.hash }
            {
                break Some(checkpoint);
            }
            skip = 2 * skip + 1;
        };
        if skip > 0 || is_replaced { self.rewind(kept, "the chain was reorganised").await } else { Ok(()) }
    }

    /// A node that lags can answer with too few logs, and no error. So what was read while it was new is read again.
    async fn confirm(&self, source: &Source, head: &Header) -> Result<(), IndexError> {
        let first = self.state().await?.unconfirmed_block;
        let aged = async |seconds: u64| {
            let checkpoint = self.journal.checkpoint_by(head.timestamp.saturating_sub(seconds)).await?;
            Ok::<_, IndexError>(checkpoint.filter(|it| (first..=head.number).contains(&it.block.number)))
        };
        // Waiting for twice the lag makes it one request in many polls.
        let Some((_, last)) = aged(2 * LAG).await?.zip(aged(LAG).await?) else { return Ok(()) };
        let confirmed = match first.checked_sub(1) {
            Some(block) => self.journal.checkpoint(block, 0).await?,
            None => None,
        };
        let (sink, mut spans) = mpsc::channel::<Span>(1);
        let summing = async {
            let mut digest = confirmed.map_or(0, |it| it.sums.digest);
            while let Some(span) = spans.recv().await {
                digest = added(digest, &span.logs);
            }
            Ok(digest)
        };
        let ((), digest) = tokio::try_join!(source.read(first, last.block.number, sink), summing)?;
        match digest == last.sums.digest {
            true => Ok(self.journal.confirm(last.block.number).await?),
            false => self.rewind(confirmed, "an endpoint's logs have changed").await,
        }
    }

    async fn extend(
        &self,
        source: &Source,
        head: &Header,
        progress: &dyn Fn(Progress),
    ) -> Result<(), IndexError> {
        let (IndexState { from_block, mut unconfirmed_block, .. }, cursor) =
            (self.state().await?, self.journal.cursor().await?);
        let (first, mut sums) =
            cursor.map_or((from_block, Sums::default()), |it| (it.block.number + 1, it.sums));
        let (sink, mut spans) = mpsc::channel::<Span>(1);
        let storing = async move {
            while let Some(Span { from, header, logs }) = spans.recv().await {
                (sums.digest, sums.logs) = (added(sums.digest, &logs), sums.logs + logs.len() as u64);
                let batch = Batch::new(logs);
                sums.undecoded += batch.undecoded();
                let is_confirmed = from == unconfirmed_block && header.timestamp + LAG <= head.timestamp;
                let block =
                    BlockRef { number: header.number, hash: header.hash, timestamp: header.timestamp };
                self.journal.extend_index(batch, Checkpoint { block, sums }, is_confirmed).await?;
                if is_confirmed {
                    unconfirmed_block = block.number + 1;
                }
                progress(Progress {
                    from_block,
                    block: block.number,
                    head_block: head.number,
                    logs: sums.logs,
                });
            }
            Ok(())
        };
        // What was read is stored even if the rest cannot be.
        let (read, stored): (_, Result<(), IndexError>) =
            tokio::join!(source.read(first, head.number, sink), storing);
        stored.and(read)
    }

    async fn rewind(&self, to: Option<Checkpoint>, why: &str) -> Result<(), IndexError> {
        tracing::warn!(block = to.map(|it| it.block.number), "{why}, so the index goes back");
        self.has_rewound.set(true);
        Ok(self.journal.rewind(to).await?)
    }

    async fn state(&self) -> Result<IndexState, IndexError> {
        Ok(self
            .journal
            .index_state()
            .await?
            .ok_or(crate::journal::JournalError::from(sqlx::Error::RowNotFound))?)
    }
}

/// A sum that changes if a log is added, lost or moved to another block.
fn added(digest: i64, logs: &[DatedLog]) -> i64 {
    logs.iter().fold(digest, |digest, log| {
        let block = i64::from_be_bytes(log.block_hash.last_chunk().copied().unwrap_or_default());
        digest.wrapping_add((block | 1).wrapping_mul(log.log_index.cast_signed().wrapping_mul(2) | 1))
    })
}
