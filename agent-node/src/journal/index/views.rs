//! Answers that are worked out ahead, so that a query reads one row.

use std::collections::HashMap;

use alloy::primitives::Address;
use capo_core::chain::BlockRef;
use serde::de::DeserializeOwned;

use super::rows::{Statement, insert, key};
use crate::journal::{Journal, Result, columns::json};

#[derive(Clone, Copy, Debug)]
pub enum View {
    Totals,
    Providers,
    Graph,
    Dossier(Address),
}

impl View {
    pub fn name(self) -> String {
        match self {
            Self::Totals => "totals".into(),
            Self::Providers => "providers".into(),
            Self::Graph => "graph".into(),
            Self::Dossier(wallet) => key(wallet),
        }
    }
}

impl Journal {
    pub async fn view<T: DeserializeOwned + Send + Unpin>(&self, view: View) -> Result<Option<T>> {
        let query = sqlx::query("SELECT json FROM index_views WHERE name = $1").bind(view.name());
        Ok(query.try_map(|row| json(&row, "json")).fetch_optional(&self.pool).await?)
    }

    /// By name.
    pub async fn view_digests(&self) -> Result<HashMap<String, i64>> {
        let digests =
            sqlx::query_as::<_, (String, i64)>("SELECT name, digest FROM index_views").fetch_all(&self.pool);
        Ok(digests.await?.into_iter().collect())
    }

    /// Each is a name, a digest and JSON.
    pub async fn save_views(&self, views: &[(String, i64, String)]) -> Result<()> {
        fn bind<'q>(statement: Statement<'q>, (name, digest, json): &(String, i64, String)) -> Statement<'q> {
            statement.bind(name).bind(digest).bind(json)
        }
        let sql = [
            "INSERT INTO index_views",
            "ON CONFLICT (name) DO UPDATE SET digest = excluded.digest, json = excluded.json",
        ];
        let mut transaction = self.pool.begin().await?;
        insert(&mut transaction, sql, 3, views, bind).await?;
        Ok(transaction.commit().await?)
    }

    /// Records that the views are those of `block`, and drops the ones that it no longer has.
    pub async fn publish(&self, block: Option<BlockRef>, gone: &[String]) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let published = sqlx::query("UPDATE index_state SET is_stale = 0, published = $1");
        published.bind(serde_json::json!(block).to_string()).execute(&mut *transaction).await?;
        for name in gone {
            sqlx::query("DELETE FROM index_views WHERE name = $1")
                .bind(name)
                .execute(&mut *transaction)
                .await?;
        }
        Ok(transaction.commit().await?)
    }
}
