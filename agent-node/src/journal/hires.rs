//! Wishes to buy a delivery.

use std::{collections::BTreeSet, time::Duration};

use jiff::Timestamp;
use serde::Serialize;
use sqlx::{FromRow, Row, any::AnyRow};

use super::{
    Journal, Result,
    columns::{json, name, now, time},
};
use crate::usdc::Usdc;

named! {
    pub enum Outcome {
        Open = "open",
        Delivered = "delivered",
        /// It was paid for, and what came is not what the provider's hash vouches for, or cannot be fetched.
        Spoiled = "spoiled",
        Refunded = "refunded",
        Unpaid = "unpaid",
    }
}

/// At most one of its deals is ever paid.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Hire {
    pub id: String,
    /// Hires with the same one share a cap.
    pub run: String,
    /// The id of the agent that pays.
    pub agent: String,
    /// Their ids, the preferred one first.
    pub services: Vec<String>,
    /// JSON.
    pub requirements: String,
    pub max_price: Option<Usdc>,
    /// Nothing is paid after this.
    pub deadline: Timestamp,
    pub outcome: Outcome,
    pub note: String,
}

impl Hire {
    /// In a run of its own.
    pub fn new(agent: &str, services: Vec<String>, requirements: String, within: Duration) -> Self {
        let id = uuid::Uuid::new_v4().to_string();
        Self {
            run: id.clone(),
            id,
            agent: agent.into(),
            services,
            requirements,
            max_price: None,
            deadline: Timestamp::now() + within,
            outcome: Outcome::Open,
            note: String::new(),
        }
    }
}

impl Journal {
    /// Whichever process runs its agent takes it from here.
    pub async fn add_hire(&self, hire: &Hire) -> Result<()> {
        sqlx::query(
            "INSERT INTO hires (id, run, agent, services, requirements, max_price, deadline, outcome, note, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, 'open', '', $8)",
        )
        .bind(&hire.id)
        .bind(&hire.run)
        .bind(&hire.agent)
        .bind(serde_json::json!(hire.services).to_string())
        .bind(&hire.requirements)
        .bind(hire.max_price)
        .bind(hire.deadline.as_millisecond())
        .bind(now())
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// The id of an open hire that asks for the same, and is paid or may yet be.
    pub async fn twin_of(&self, hire: &Hire) -> Result<Option<String>> {
        let query = sqlx::query_as(
            "SELECT * FROM hires h WHERE outcome = 'open' AND agent = $1 AND requirements = $2
                AND (deadline > $3 OR EXISTS (SELECT 1 FROM deals WHERE hire = h.id AND sends > 0))",
        );
        let open: Vec<Hire> =
            query.bind(&hire.agent).bind(&hire.requirements).bind(now()).fetch_all(&self.pool).await?;
        // A role's services may have been ranked otherwise.
        let terms = |hire: &Hire| (BTreeSet::from_iter(hire.services.clone()), hire.max_price);
        Ok(open.into_iter().find(|other| terms(other) == terms(hire)).map(|twin| twin.id))
    }

    pub async fn hire(&self, id: &str) -> Result<Hire> {
        Ok(sqlx::query_as("SELECT * FROM hires WHERE id = $1").bind(id).fetch_one(&self.pool).await?)
    }

    /// Their ids, the oldest first.
    pub async fn open_hires(&self, agent: &str) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT id FROM hires WHERE outcome = 'open' AND agent = $1 ORDER BY created_at",
        );
        Ok(query.bind(agent).fetch_all(&self.pool).await?)
    }

    pub async fn end_hire(&self, id: &str, outcome: Outcome, note: &str) -> Result<()> {
        let query = sqlx::query("UPDATE hires SET outcome = $2, note = $3 WHERE id = $1");
        query.bind(id).bind(outcome.name()).bind(note).execute(&self.pool).await?;
        Ok(())
    }
}

impl FromRow<'_, AnyRow> for Hire {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            run: row.try_get("run")?,
            agent: row.try_get("agent")?,
            services: json(row, "services")?,
            requirements: row.try_get("requirements")?,
            max_price: row.try_get("max_price")?,
            deadline: time(row.try_get("deadline")?)?,
            outcome: name(row, "outcome")?,
            note: row.try_get("note")?,
        })
    }
}
