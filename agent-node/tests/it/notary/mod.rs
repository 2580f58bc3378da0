//! Attestations of real records and of the devnet's swaps, and their verification.

mod archive;
mod market;
mod records;
mod sandwiches;
mod swaps;
mod verify;

use alloy::primitives::B256;
use capo_core::{
    notary::{self, Attestation},
    safety::Status,
};

use crate::support::rpc;

async fn attest(url: &str, hash: B256) -> Attestation {
    notary::attest(&rpc(&[url]), hash).await.unwrap()
}

/// Of the amounts, the pools, the rate and the sandwich.
fn statuses(attestation: &Attestation) -> Vec<Status> {
    attestation.checks.iter().map(|check| check.status).collect()
}
