//! What the local CROO knows.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use alloy::primitives::{Address, B256, U256};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use super::{Conduct, Timing, socket::Line};

/// An agent, as its owner sees it on the dashboard.
#[derive(Clone, Debug, Serialize)]
pub struct Account {
    pub id: String,
    pub name: String,
    pub key: String,
    pub wallet: Address,
    #[serde(skip)]
    pub(super) index: usize,
}

pub(super) struct Agent {
    pub(super) account: Account,
    pub(super) created: Timestamp,
    pub(super) line: Line,
    /// It is a draft until its first socket.
    pub(super) was_online: bool,
    /// It is run by the local CROO itself, and always online.
    pub(super) is_scripted: bool,
    /// The latest, for replay.
    pub(super) events: VecDeque<Value>,
    /// Its operations that hold its nonce.
    pub(super) in_flight: usize,
}

/// A service to list.
#[derive(Clone, Debug)]
pub struct Offer {
    pub name: String,
    /// In base units of USDC.
    pub price: u64,
    /// CROO's least is 300 s. Tests may go lower.
    pub sla: Duration,
    /// Arrays of fields, in CROO's form.
    pub requirement_schema: Vec<Value>,
    pub deliverable_schema: Vec<Value>,
    pub transfers_funds: bool,
    /// How a scripted agent serves it.
    pub conduct: Conduct,
}

impl Offer {
    /// For 0.10 USDC, within 30 minutes.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            price: 100_000,
            sla: Duration::from_mins(30),
            requirement_schema: Vec::new(),
            deliverable_schema: Vec::new(),
            transfers_funds: false,
            conduct: Conduct::Echoes,
        }
    }
}

pub(super) struct Service {
    pub(super) id: String,
    pub(super) agent: usize,
    pub(super) offer: Offer,
    pub(super) is_listed: bool,
}

/// A negotiation, and what came of it.
#[derive(Clone, Debug)]
pub struct Deal {
    pub negotiation_id: String,
    pub service_id: String,
    pub requirements: String,
    pub metadata: String,
    pub status: &'static str,
    pub reject_reason: String,
    pub order: Option<Order>,
    pub(super) service: usize,
    pub(super) requester: usize,
    pub(super) provider: usize,
    /// The amount and its token.
    pub(super) fund: Option<(U256, Address)>,
    pub(super) fund_address: Option<Address>,
    /// From its provider.
    pub(super) is_hidden: bool,
    /// How its order reads, and until when.
    pub(super) stale: Option<(Instant, Value)>,
    pub(super) timing: Timing,
    pub(super) created: Timestamp,
    pub(super) updated: Timestamp,
    pub(super) expires: Timestamp,
}

#[derive(Clone, Debug, Default)]
pub struct Order {
    pub id: String,
    pub chain_id: U256,
    pub price: u64,
    pub status: &'static str,
    pub reject_reason: String,
    pub delivery: Option<Delivery>,
    pub paid_at: Option<Timestamp>,
    pub pay_hash: Option<B256>,
    pub(super) window: Duration,
    pub(super) is_hidden: bool,
    /// An expiry is being mined, which no status tells.
    pub(super) is_expiring: bool,
    pub(super) created: Timestamp,
    pub(super) pay_deadline: Option<Timestamp>,
    pub(super) sla_deadline: Option<Timestamp>,
    pub(super) mined_at: Option<Timestamp>,
    pub(super) delivered_at: Option<Timestamp>,
    pub(super) ended_at: Option<Timestamp>,
    pub(super) create_hash: Option<B256>,
    pub(super) deliver_hash: Option<B256>,
    pub(super) reject_hash: Option<B256>,
    pub(super) clear_hash: Option<B256>,
    pub(super) refund_hash: Option<B256>,
}

#[derive(Clone, Debug)]
pub struct Delivery {
    pub kind: String,
    pub text: String,
    pub schema: String,
    pub(super) id: String,
    pub(super) hash: B256,
    pub(super) submitted: Timestamp,
}

impl Agent {
    pub(super) fn is_online(&self) -> bool {
        self.is_scripted || !matches!(self.line, Line::Free)
    }
}

impl Order {
    pub fn has_ended(&self) -> bool {
        matches!(self.status, "completed" | "rejected" | "expired" | "create_failed")
    }

    pub(super) fn awaits_payment(&self) -> bool {
        self.is_idle() && self.paid_at.is_none()
    }

    pub(super) fn awaits_delivery(&self) -> bool {
        self.is_idle() && self.paid_at.is_some()
    }

    /// Whether it waits for an agent.
    pub(super) fn is_idle(&self) -> bool {
        !self.is_expiring
            && matches!(self.status, "created" | "paid" | "pay_failed" | "deliver_failed" | "reject_failed")
    }

    /// When it ended, if it did so in `status`.
    pub(super) fn ended_as(&self, status: &str) -> Option<Timestamp> {
        self.ended_at.filter(|_| self.status == status)
    }
}
