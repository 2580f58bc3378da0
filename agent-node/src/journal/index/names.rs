//! What CROO's catalogue calls each wallet.

use alloy::primitives::Address;
use capo_core::reputation::Named;
use sqlx::{AssertSqlSafe, FromRow, Row, any::AnyRow};

use super::rows::{Statement, insert, key};
use crate::journal::{
    Journal, Result,
    columns::{json, parsed},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub wallet: Address,
    pub named: Named,
    /// Unix seconds.
    pub read_at: i64,
}

impl Journal {
    pub async fn names(&self) -> Result<Vec<Listed>> {
        Ok(sqlx::query_as("SELECT * FROM agent_names ORDER BY read_at, agent_id")
            .fetch_all(&self.pool)
            .await?)
    }

    pub async fn names_of(&self, wallets: &[Address]) -> Result<Vec<Listed>> {
        let places = String::from_iter((1..=wallets.len()).map(|place| format!(", ${place}")));
        let query =
            sqlx::query_as(AssertSqlSafe(format!("SELECT * FROM agent_names WHERE wallet IN (''{places})")));
        Ok(wallets.iter().fold(query, |query, wallet| query.bind(key(*wallet))).fetch_all(&self.pool).await?)
    }

    /// The agents with this id or, in any case, this name.
    pub async fn called(&self, words: &str) -> Result<Vec<Listed>> {
        let query = sqlx::query_as(
            "SELECT * FROM agent_names WHERE agent_id = $1 OR folded_name = $1 ORDER BY wallet LIMIT 10",
        );
        Ok(query.bind(words.to_lowercase()).fetch_all(&self.pool).await?)
    }

    pub async fn save_names(&self, names: &[Listed]) -> Result<()> {
        fn bind<'q>(statement: Statement<'q>, Listed { wallet, named, read_at }: &Listed) -> Statement<'q> {
            let statement = statement.bind(&named.agent_id).bind(key(*wallet)).bind(&named.name);
            statement
                .bind(named.name.to_lowercase())
                .bind(serde_json::json!(named.services).to_string())
                .bind(read_at)
        }
        const REPLACE: &str =
            "ON CONFLICT (agent_id) DO UPDATE SET wallet = excluded.wallet, name = excluded.name,
            folded_name = excluded.folded_name, services = excluded.services, read_at = excluded.read_at";
        let mut transaction = self.pool.begin().await?;
        sqlx::query("UPDATE index_state SET is_stale = 1").execute(&mut *transaction).await?;
        insert(&mut transaction, ["INSERT INTO agent_names", REPLACE], 6, names, bind).await?;
        Ok(transaction.commit().await?)
    }
}

impl FromRow<'_, AnyRow> for Listed {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let named = Named {
            agent_id: row.try_get("agent_id")?,
            name: row.try_get("name")?,
            services: json(row, "services")?,
        };
        Ok(Self { wallet: parsed(row, "wallet")?, named, read_at: row.try_get("read_at")? })
    }
}
