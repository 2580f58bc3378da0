//! The Notary: what a transaction swapped, whether that was fair, and a record that anyone can recompute.
//!
//! `attest(&rpc, hash)` gives a `Result<Attestation, AttestError>`, and `verify(&rpc, file_bytes)` a
//! `Result<Verification, FileError>`. The `describe_` methods of [`Attestation`] word its parts.

mod attestation;
mod describe;
mod error;
mod input;
mod verification;

pub use attestation::{
    Attestation, Check, Cost, Difference, DifferenceKind, Fill, Hop, Mined, Oracle, PoolStanding, Sandwich,
    Scan, Score, Signature, Trade, VERSION, Verdict, Witness,
};
pub use error::{AttestError, FileError};
pub use input::{HashError, parse_hash};
pub use verification::{Outcome, Part, Verification};

/// The largest file that is read as an attestation.
pub const MAX_FILE_BYTES: usize = 4 << 20;
