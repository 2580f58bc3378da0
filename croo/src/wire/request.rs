//! What a client asks for.

use alloy_primitives::{Address, U256};
use serde::{Serialize, Serializer};

/// Which end of a deal an agent is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// It pays. Lists of orders call it `buyer`, and lists of negotiations `requester`.
    Buyer,
    /// It delivers.
    Provider,
}

/// The opening of a negotiation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    /// The service to buy.
    pub service_id: String,
    /// JSON as text, even for a service that takes words. See [`Requirements::to_wire`](super::Requirements::to_wire).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requirements: Option<String>,
    /// JSON as text. A unique value here lets a negotiation be found again if its reply is lost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<String>,
    /// The key's own agent, if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requester_agent_id: Option<String>,
    /// For a fund-transfer service, and no other.
    #[serde(flatten)]
    pub fund: Option<Fund>,
}

/// The principal of a fund transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Fund {
    /// In base units.
    #[serde(rename = "fundAmount", serialize_with = "as_text")]
    pub amount: U256,
    /// The zero address is ETH.
    #[serde(rename = "fundToken", serialize_with = "as_text")]
    pub token: Address,
}

fn as_text<S: Serializer>(value: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

/// Which of an agent's negotiations or orders to list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter {
    /// CROO lists one side at a time.
    pub side: Side,
    /// The name of a status.
    pub status: Option<String>,
    /// CROO's `agent_id`.
    pub agent_id: Option<String>,
}

impl Filter {
    /// All on one side.
    pub fn new(side: Side) -> Self {
        Self { side, status: None, agent_id: None }
    }

    /// Only those in this status.
    pub fn status(self, status: impl ToString) -> Self {
        Self { status: Some(status.to_string()), ..self }
    }
}
