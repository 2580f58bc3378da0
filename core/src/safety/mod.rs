//! The token check: can this token be sold again?
//!
//! Its request and report are always here. The check itself needs the `simulate` feature.

#[cfg(feature = "simulate")]
mod check;
mod report;
mod request;
mod witness;

#[cfg(feature = "simulate")]
pub use check::{Options, VetError, vet};
pub use report::*;
pub use request::{Request, Size, SizeError, Update};
pub use witness::*;
