//! One deal, as the journal holds it.

use std::{collections::BTreeSet, sync::Arc};

use alloy::primitives::{Address, B256};
use croo::wire::{Integrity, Order};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row, any::AnyRow};

use super::columns::{flag, json, name, parsed, time};
use crate::usdc::Usdc;

named! {
    pub enum Stage {
        /// A purchase that its provider has not answered.
        Negotiating = "negotiating",
        Accepted = "accepted",
        /// A purchase that will never be paid. It is followed only for its gas.
        Abandoned = "abandoned",
        /// A payment may have left.
        Paying = "paying",
        Paid = "paid",
        /// A delivery may have left.
        Delivering = "delivering",
        /// A sale that is being refused or refunded.
        Rejecting = "rejecting",
        Completed = "completed",
        Refunded = "refunded",
        /// It ended before any payment.
        Unpaid = "unpaid",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delivered {
    pub text: Arc<str>,
    /// Of one that was bought.
    pub integrity: Option<Integrity>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// A sale has its negotiation's. A purchase has its own, which it puts in the negotiation's metadata.
    pub id: String,
    /// `None` for a sale.
    pub hire: Option<String>,
    pub agent: String,
    pub wallet: Address,
    pub service_id: String,
    pub service: String,
    /// The other agent.
    pub counterparty: String,
    pub negotiation_id: Option<String>,
    pub order_id: Option<String>,
    pub chain_order_id: Option<String>,
    pub stage: Stage,
    pub price: Usdc,
    /// What the spend guard counts for a purchase: its price until it is sure to be unpaid or refunded, and its gas.
    #[serde(skip)]
    pub escrow: Usdc,
    #[serde(skip)]
    pub gas: Usdc,
    /// A purchase's payments that CROO may have taken, or a sale's deliveries and rejections that it did take.
    #[serde(skip)]
    pub sends: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivery: Option<Delivered>,
    /// Why it did not complete.
    pub note: String,
    /// Whether its hire may try this service again.
    #[serde(skip)]
    pub may_retry: bool,
    #[serde(skip)]
    pub needs_person: bool,
    pub due_at: Option<Timestamp>,
    pub created_at: Timestamp,
    /// Those seen since it was loaded. Saving it hands them to the books.
    #[serde(skip)]
    pub transactions: BTreeSet<B256>,
}

impl Stage {
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Completed | Self::Refunded | Self::Unpaid)
    }
}

impl Record {
    pub fn new(id: String, agent: &str, wallet: Address, service_id: &str, stage: Stage) -> Self {
        Self {
            id,
            hire: None,
            agent: agent.into(),
            wallet,
            service_id: service_id.into(),
            service: String::new(),
            counterparty: String::new(),
            negotiation_id: None,
            order_id: None,
            chain_order_id: None,
            stage,
            price: Usdc::ZERO,
            escrow: Usdc::ZERO,
            gas: Usdc::ZERO,
            sends: 0,
            delivery: None,
            note: String::new(),
            may_retry: false,
            needs_person: false,
            due_at: None,
            created_at: Timestamp::now(),
            transactions: BTreeSet::new(),
        }
    }

    /// Takes in what CROO says of its order.
    pub fn observe(&mut self, order: &Order) {
        self.order_id = Some(order.order_id.clone());
        if let Some(id) = order.chain_order_id.filter(|id| !id.is_zero()) {
            self.chain_order_id = Some(id.to_string());
        }
        self.due_at = order.due().filter(|_| order.was_funded()).or(self.due_at);
        self.transactions.extend(order.transactions());
    }

    /// Marks something that the node cannot put right.
    pub fn escalate(&mut self, note: impl Into<String>) {
        (self.needs_person, self.note) = (true, note.into());
    }
}

impl FromRow<'_, AnyRow> for Record {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            hire: row.try_get("hire")?,
            agent: row.try_get("agent")?,
            wallet: parsed(row, "wallet")?,
            service_id: row.try_get("service_id")?,
            service: row.try_get("service")?,
            counterparty: row.try_get("counterparty")?,
            negotiation_id: row.try_get("negotiation_id")?,
            order_id: row.try_get("order_id")?,
            chain_order_id: row.try_get("chain_order_id")?,
            stage: name(row, "stage")?,
            price: row.try_get("price")?,
            escrow: row.try_get("escrow")?,
            gas: row.try_get("gas")?,
            sends: row.try_get("sends")?,
            delivery: json(row, "delivery")?,
            note: row.try_get("note")?,
            may_retry: flag(row, "may_retry")?,
            needs_person: flag(row, "needs_person")?,
            due_at: row.try_get::<Option<i64>, _>("due_at")?.map(time).transpose()?,
            created_at: time(row.try_get("created_at")?)?,
            transactions: BTreeSet::new(),
        })
    }
}
