//! Reading the chain: one JSON-RPC layer for the browser and the node.
//!
//! [`Rpc`] talks to endpoints. [`Rpc::pin`] gives a [`Chain`], which answers everything at one block.

mod block;
#[cfg(feature = "simulate")]
mod code_cache;
mod endpoint;
mod entry_point;
mod error;
mod host;
mod logs;
mod pinned;
mod probe;
mod reads;
mod receipt;
mod refusal;
mod rpc;
mod simulate;
mod span;
#[cfg(feature = "simulate")]
mod state;
mod sweep;
mod tx;

pub use block::{Block, BlockRef, Header, Transaction};
pub use endpoint::check_url;
pub use entry_point::EntryPoint;
pub use error::ChainError;
pub use host::{Host, HttpReply, MAX_REPLY_BYTES, REQUEST_TIMEOUT, TransportError};
pub use logs::{Log, LogFilter, LogWindow};
pub use pinned::Chain;
pub(crate) use probe::{Answer, CARRIED, Probe, Program, Relay};
pub(crate) use reads::Missing;
pub use reads::Reads;
pub use receipt::Receipt;
pub(crate) use receipt::{Lookup, Outline};
pub use rpc::{Call, Reply, Rpc};
pub(crate) use simulate::Simulated;
pub use span::{DatedLog, LogEndpoint, Span, SpanError};
#[cfg(feature = "simulate")]
pub(crate) use state::{Fetched, Wanted};
pub(crate) use sweep::Sweep;
pub use tx::{GAS_CAP, Tx};

/// The name of an optional feature of `eth_call`, for [`Call::relying_on`].
pub(crate) const OVERRIDES: &str = "state overrides";

/// A contract, and a key of its storage.
pub(crate) type Slot = (alloy::primitives::Address, alloy::primitives::U256);
