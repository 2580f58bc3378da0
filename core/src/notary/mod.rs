//! The Notary: what a transaction swapped, whether that was fair, and a record that anyone can recompute.
//!
//! [`attest`] reads a transaction, and [`verify`] checks a saved attestation. The `describe_` methods of
//! [`Attestation`] word its parts.

mod attest;
mod attestation;
mod canonical;
mod deal;
mod describe;
mod error;
mod ether;
mod file;
mod input;
mod judge;
mod reading;
mod rerun;
mod sandwich;
mod scan;
mod signing;
mod state;
#[cfg(test)]
mod testing;
mod verification;
mod verify;

pub use attest::attest;
pub use attestation::{
    Attestation, Check, Cost, Difference, DifferenceKind, Fill, Hop, Mined, Oracle, PoolStanding, Sandwich,
    Scan, Score, Signature, Trade, VERSION, Verdict, Witness,
};
pub use deal::Deal;
pub use error::{AttestError, FileError};
pub use file::MAX_FILE_BYTES;
pub use input::{HashError, parse_hash};
pub use signing::Key;
pub use verification::{Outcome, Part, Verification};
pub use verify::verify;
