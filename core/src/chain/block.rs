//! Blocks, as Base serves them.

use alloy::primitives::B256;
use serde::{Deserialize, Serialize};

/// The block that an answer was read at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockRef {
    pub number: u64,
    pub hash: B256,
    /// Unix seconds.
    pub timestamp: u64,
}
