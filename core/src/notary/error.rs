//! Why there is no attestation, and why a file is not one.

use super::{MAX_FILE_BYTES, VERSION};
use crate::chain::ChainError;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AttestError {
    #[error(transparent)]
    Chain(#[from] ChainError),
    #[error("This transaction is still pending, so nothing has moved yet. Try again once it is in a block.")]
    Pending,
    #[error("This transaction reverted in block {block}. Nothing was swapped, and only gas was paid.")]
    Reverted { block: u64 },
    #[error(
        "This transaction is unknown to the endpoint. Check the hash, and that it is on Base. One that was just sent shows once it is in a block."
    )]
    Unknown,
    #[error(
        "This transaction is in block {block}, but the endpoint has no receipt for it. Try again, or use another endpoint."
    )]
    NoReceipt { block: u64 },
    #[error("This transaction has more transfers and traders than Capo will untangle.")]
    TooLarge,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("The file is empty. Save the output of `capo attest TX_HASH --json` in it.")]
    Empty,
    #[error("The file is over {} MB, which no attestation is.", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("The file is not UTF-8 or UTF-16 text. Save the attestation again as UTF-8.")]
    Encoding,
    #[error("The file is not JSON: {0}. It must hold the output of `capo attest TX_HASH --json`, whole.")]
    NotJson(String),
    #[error("The file is not an attestation: {0}. It must hold the output of `capo attest TX_HASH --json`.")]
    NotAnAttestation(String),
    #[error("The attestation is of version {0}, and this Capo reads version {VERSION}. Update Capo.")]
    Version(u64),
}
