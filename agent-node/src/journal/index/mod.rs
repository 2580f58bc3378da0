//! The index of CROO's events: how far it has read, and taking that back.

mod names;
mod orders;
mod rows;
mod views;

use capo_core::chain::BlockRef;
use sqlx::{FromRow, Row, any::AnyRow};

pub use self::{names::Listed, orders::Batch, views::View};
use super::{
    Journal, Result,
    columns::{flag, json, parsed, unsigned},
};

/// Hours of polls. A deeper reorg reads everything again.
const KEPT_CHECKPOINTS: i64 = 4_096;

#[derive(Clone, Debug)]
pub struct IndexState {
    pub chain_id: u64,
    pub from_block: u64,
    /// The first block that is not confirmed.
    pub unconfirmed_block: u64,
    pub head_block: u64,
    pub problem: Option<String>,
    pub published: Option<BlockRef>,
    pub is_stale: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    pub block: BlockRef,
    pub sums: Sums,
}

/// Over all logs up to a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sums {
    pub digest: i64,
    pub logs: u64,
    pub undecoded: u64,
}

impl Journal {
    pub async fn index_state(&self) -> Result<Option<IndexState>> {
        Ok(sqlx::query_as("SELECT * FROM index_state").fetch_optional(&self.pool).await?)
    }

    /// Empties the index, and starts it at `from_block`.
    pub async fn start_index(&self, chain_id: u64, from_block: u64) -> Result<()> {
        self.rewind(None).await?;
        let mut transaction = self.pool.begin().await?;
        // These two take writes in random places, so a backfill is quicker without them.
        let steps = [
            "DELETE FROM index_state",
            "DROP INDEX IF EXISTS chain_orders_by_buyer",
            "DROP INDEX IF EXISTS chain_orders_by_provider",
        ];
        for step in steps {
            sqlx::query(step).execute(&mut *transaction).await?;
        }
        sqlx::query("INSERT INTO index_state VALUES ($1, $2, $2 - 1, $2, NULL, NULL, 1)")
            .bind(chain_id.cast_signed())
            .bind(from_block.cast_signed())
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }

    /// Makes orders quick to find by wallet, which [`Self::start_index`] put off.
    pub async fn index_by_wallet(&self) -> Result<()> {
        for step in [
            "CREATE INDEX IF NOT EXISTS chain_orders_by_buyer ON chain_orders (buyer, id)",
            "CREATE INDEX IF NOT EXISTS chain_orders_by_provider ON chain_orders (provider, id)",
        ] {
            sqlx::query(step).execute(&self.pool).await?;
        }
        Ok(())
    }

    pub async fn note_head(&self, block: u64) -> Result<()> {
        self.set("UPDATE index_state SET head_block = $1 WHERE head_block <> $1", block).await
    }

    pub async fn confirm(&self, block: u64) -> Result<()> {
        self.set("UPDATE index_state SET confirmed_block = $1", block).await
    }

    pub async fn note_problem(&self, problem: Option<&str>) -> Result<()> {
        let query = sqlx::query(
            "UPDATE index_state SET problem = $1 WHERE COALESCE(problem, '') <> COALESCE($1, '')",
        );
        query.bind(problem).execute(&self.pool).await?;
        Ok(())
    }

    /// The newest at or before `block`, after skipping `skip` of them.
    pub async fn checkpoint(&self, block: u64, skip: u32) -> Result<Option<Checkpoint>> {
        let query = sqlx::query_as(
            "SELECT * FROM checkpoints WHERE block <= $1 ORDER BY block DESC LIMIT 1 OFFSET $2",
        );
        Ok(query
            .bind(i64::try_from(block).unwrap_or(i64::MAX))
            .bind(i64::from(skip))
            .fetch_optional(&self.pool)
            .await?)
    }

    /// Where reading resumes.
    pub async fn cursor(&self) -> Result<Option<Checkpoint>> {
        self.checkpoint(u64::MAX, 0).await
    }

    /// The newest that is no later than `time`.
    pub async fn checkpoint_by(&self, time: u64) -> Result<Option<Checkpoint>> {
        let query = sqlx::query_as("SELECT * FROM checkpoints WHERE time <= $1 ORDER BY block DESC LIMIT 1");
        Ok(query.bind(time.cast_signed()).fetch_optional(&self.pool).await?)
    }

    /// Stores a range's events together with its checkpoint, so that a kill leaves all of it or none.
    pub async fn extend_index(
        &self,
        batch: Batch,
        Checkpoint { block, sums }: Checkpoint,
        is_confirmed: bool,
    ) -> Result<()> {
        const PRUNE: &str = "DELETE FROM checkpoints WHERE block < (SELECT confirmed_block FROM index_state)
            AND block < (SELECT block FROM checkpoints ORDER BY block DESC LIMIT 1 OFFSET $1)";
        let (number, mut transaction) = (block.number.cast_signed(), self.pool.begin().await?);
        sqlx::query("UPDATE index_state SET is_stale = is_stale | $1, confirmed_block = COALESCE($2, confirmed_block)")
            .bind(i64::from(!batch.is_empty()))
            .bind(is_confirmed.then_some(number))
            .execute(&mut *transaction)
            .await?;
        batch.store(&mut transaction).await?;
        sqlx::query("INSERT INTO checkpoints VALUES ($1, $2, $3, $4, $5, $6)")
            .bind(number)
            .bind(block.hash.to_string())
            .bind(block.timestamp.cast_signed())
            .bind(sums.digest)
            .bind(sums.logs.cast_signed())
            .bind(sums.undecoded.cast_signed())
            .execute(&mut *transaction)
            .await?;
        sqlx::query(PRUNE).bind(KEPT_CHECKPOINTS).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Takes back all that came after a checkpoint, or all that there is.
    pub async fn rewind(&self, to: Option<Checkpoint>) -> Result<()> {
        const STEPS: [&str; 8] = [
            "UPDATE index_state SET is_stale = 1, confirmed_block =
                CASE WHEN $1 < from_block THEN from_block - 1 WHEN $1 < confirmed_block THEN $1 ELSE confirmed_block END",
            "DELETE FROM checkpoints WHERE block > $1",
            "DELETE FROM undecoded_logs WHERE block > $1",
            "DELETE FROM chain_orders WHERE last_block > $1
                AND COALESCE(created_block, paid_block, delivered_block, ended_block) > $1",
            "UPDATE chain_orders SET paid_block = NULL, paid_at = NULL, paid_tx = NULL WHERE last_block > $1 AND paid_block > $1",
            "UPDATE chain_orders SET delivered_block = NULL, delivered_at = NULL, delivered_tx = NULL
                WHERE last_block > $1 AND delivered_block > $1",
            "UPDATE chain_orders SET ended_block = NULL, ended_at = NULL, ended_tx = NULL, ending = NULL
                WHERE last_block > $1 AND ended_block > $1",
            "UPDATE chain_orders SET last_block = $1 WHERE last_block > $1",
        ];
        let (block, mut transaction) =
            (to.map_or(-1, |it| it.block.number.cast_signed()), self.pool.begin().await?);
        for step in STEPS {
            sqlx::query(step).bind(block).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn set(&self, update: &'static str, block: u64) -> Result<()> {
        sqlx::query(update).bind(block.cast_signed()).execute(&self.pool).await?;
        Ok(())
    }
}

impl FromRow<'_, AnyRow> for IndexState {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            chain_id: unsigned(row, "chain_id")?,
            from_block: unsigned(row, "from_block")?,
            unconfirmed_block: unsigned(row, "confirmed_block")?.wrapping_add(1),
            head_block: unsigned(row, "head_block")?,
            problem: row.try_get("problem")?,
            published: json(row, "published")?,
            is_stale: flag(row, "is_stale")?,
        })
    }
}

impl FromRow<'_, AnyRow> for Checkpoint {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            block: BlockRef {
                number: unsigned(row, "block")?,
                hash: parsed(row, "hash")?,
                timestamp: unsigned(row, "time")?,
            },
            sums: Sums {
                digest: row.try_get("digest")?,
                logs: unsigned(row, "logs")?,
                undecoded: unsigned(row, "undecoded")?,
            },
        })
    }
}
