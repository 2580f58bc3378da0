//! A local Base and a local CROO for the demo, tests and benchmarks, and an RPC proxy that behaves like Base's
//! public endpoints. `docs/devnet.md` lists what is on the chain.
//!
//! This crate does not depend on `capo-core`, so that a mistake there cannot be repeated here.

pub mod addresses;
mod anvil;
pub mod archive;
mod artifacts;
mod b20;
mod background;
mod cache;
mod chain;
pub mod corpus;
pub mod croo;
mod crowd;
mod devnet;
mod error;
mod feeds;
mod fork;
mod genesis;
mod launchpads;
mod lending;
mod liquidity;
mod proxy;
mod rounds;
mod standins;
mod tokens;

pub use b20::B20List;
pub use chain::{BASE_FEE, CHAIN_ID, Chain, Log, Receipt};
pub use devnet::Devnet;
pub use error::{Error, Result};
pub use fork::Fork;
pub use launchpads::{Launch, Launchpad};
pub use lending::{AaveReserve, Lender};
pub use liquidity::{Deposit, Venue};
pub use proxy::{Fault, Lag, Logs, Overrides, Policy, Proxy, RateLimit, Schedule, Stats};
pub use rounds::Round;
pub use tokens::{Example, examples, tokens};
