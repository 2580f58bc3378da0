//! Reading the chain: one JSON-RPC layer for the browser and the node.

mod block;
mod host;

pub use block::BlockRef;
pub use host::{Host, HttpReply, MAX_REPLY_BYTES, REQUEST_TIMEOUT, TransportError};
