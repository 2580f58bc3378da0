//! What became of an attestation's claims, as the app shows it and `capo verify --json` prints it.

use alloy::primitives::{Address, B256};
use serde::Serialize;

use super::Attestation;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    /// The worst of the parts.
    pub outcome: Outcome,
    pub headline: String,
    pub transaction: B256,
    /// The hash that the file states.
    pub hash: B256,
    /// Who signed exactly this content. `None` if nobody did.
    pub signer: Option<Address>,
    pub parts: Vec<Part>,
    /// What this endpoint gives for the transaction now. Show this, and not the file's own words.
    pub recomputed: Option<Attestation>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Part {
    /// A stable name, such as `signature`.
    pub id: &'static str,
    pub title: &'static str,
    pub outcome: Outcome,
    pub summary: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Match,
    /// The endpoint could not rerun it.
    Unknown,
    Mismatch,
}

impl Outcome {
    pub fn label(self) -> &'static str {
        match self {
            Self::Match => "Match",
            Self::Unknown => "Unknown",
            Self::Mismatch => "Mismatch",
        }
    }
}
