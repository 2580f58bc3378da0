//! Reads and writes deals.

use sqlx::{AnyConnection, AnyPool};
use tokio::sync::{mpsc, oneshot};

use super::{Journal, Record, Result, books, columns::now};

/// Writes that share a commit.
const MAX_GROUP: usize = 256;

pub(super) type Write = (Record, oneshot::Sender<sqlx::Result<()>>);

impl Journal {
    /// Returns once it is on the disk.
    pub async fn save(&self, record: &Record) -> Result<()> {
        let (reply, saved) = oneshot::channel();
        let _ = self.writer.send((record.clone(), reply));
        Ok(saved.await.unwrap_or(Err(sqlx::Error::PoolClosed))?)
    }

    pub async fn deal(&self, id: &str) -> Result<Option<Record>> {
        Ok(sqlx::query_as("SELECT * FROM deals WHERE id = $1").bind(id).fetch_optional(&self.pool).await?)
    }

    /// The oldest first.
    pub async fn deals_of(&self, hire: &str) -> Result<Vec<Record>> {
        let query = sqlx::query_as("SELECT * FROM deals WHERE hire = $1 ORDER BY created_at").bind(hire);
        Ok(query.fetch_all(&self.pool).await?)
    }

    pub async fn open_sales(&self, agent: &str) -> Result<Vec<Record>> {
        let query = sqlx::query_as("SELECT * FROM deals WHERE is_open = 1 AND hire IS NULL AND agent = $1");
        Ok(query.bind(agent).fetch_all(&self.pool).await?)
    }

    /// Their ids.
    pub async fn abandoned(&self, agent: &str) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT id FROM deals WHERE is_open = 1 AND stage = 'abandoned' AND agent = $1",
        );
        Ok(query.bind(agent).fetch_all(&self.pool).await?)
    }
}

/// A burst of orders then waits for the disk once, and not once each.
pub(super) async fn write_in_groups(pool: AnyPool, mut writes: mpsc::UnboundedReceiver<Write>) {
    let mut group = Vec::new();
    while writes.recv_many(&mut group, MAX_GROUP).await > 0 {
        let are_saved = commit(&pool, &group).await.is_ok();
        for write in group.drain(..) {
            // One bad write must not fail the others.
            let outcome = if are_saved { Ok(()) } else { commit(&pool, std::slice::from_ref(&write)).await };
            let _ = write.1.send(outcome);
        }
    }
}

async fn commit(pool: &AnyPool, writes: &[Write]) -> sqlx::Result<()> {
    let mut transaction = pool.begin().await?;
    for (record, _) in writes {
        upsert(&mut transaction, record).await?;
    }
    transaction.commit().await
}

/// It never lowers `sends`, so that no stale copy can make the journal forget a payment.
pub(super) async fn upsert(connection: &mut AnyConnection, record: &Record) -> sqlx::Result<()> {
    const UPSERT: &str = "
        INSERT INTO deals (
            id, hire, agent, wallet, service_id, service, counterparty, created_at, negotiation_id, order_id,
            chain_order_id, stage, is_open, price, escrow, gas, sends, delivery, note, may_retry, needs_person,
            due_at, updated_at
        )
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23)
        ON CONFLICT (id) DO UPDATE SET
            negotiation_id = $9, order_id = $10, chain_order_id = $11, stage = $12, is_open = $13, price = $14,
            escrow = $15, gas = $16, sends = CASE WHEN deals.sends > $17 THEN deals.sends ELSE $17 END,
            delivery = $18, note = $19, may_retry = $20, needs_person = $21,
            due_at = $22, updated_at = $23";
    sqlx::query(UPSERT)
        .bind(&record.id)
        .bind(&record.hire)
        .bind(&record.agent)
        .bind(record.wallet.to_string())
        .bind(&record.service_id)
        .bind(&record.service)
        .bind(&record.counterparty)
        .bind(record.created_at.as_millisecond())
        .bind(&record.negotiation_id)
        .bind(&record.order_id)
        .bind(&record.chain_order_id)
        .bind(record.stage.name())
        .bind(i64::from(record.stage.is_open()))
        .bind(record.price)
        .bind(record.escrow)
        .bind(record.gas)
        .bind(record.sends)
        // As JSON, since PostgreSQL's text cannot hold every character that a provider may send.
        .bind(record.delivery.as_ref().map(|delivery| serde_json::json!(delivery).to_string()))
        .bind(&record.note)
        .bind(i64::from(record.may_retry))
        .bind(i64::from(record.needs_person))
        .bind(record.due_at.map(|due| due.as_millisecond()))
        .bind(now())
        .execute(&mut *connection)
        .await?;
    books::file(connection, record.transactions.iter().copied().collect()).await
}
