//! Runs transactions in a local EVM, over chain state that is fetched as it proves to be needed.
//!
//! A run is synchronous. State that it lacks reads as empty and is noted, so one run finds many misses. The
//! [`Lab`] discards such a run, fetches the misses together and runs it again.

mod balances;
mod evm;
mod lab;
mod precompiles;
mod receipt;
mod snapshot;
mod tracer;
mod world;

pub(crate) use evm::Sim;
pub(crate) use lab::{Gap, Lab, runs_in_node};
pub(crate) use receipt::{Comparison, Detail, Frame, Receipt};
pub(crate) use snapshot::Persona;
pub(crate) use world::{PACE_SECONDS, World};
