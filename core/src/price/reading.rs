//! A price with its evidence.

use alloy::primitives::{Address, B256};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{amount::Figure, text::short_address};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Price {
    /// Dollars for one whole token.
    pub usd: Figure,
    pub source: Source,
    /// Whether a healthy Chainlink feed stands behind it.
    pub verified: bool,
    /// Where it came from, in a sentence.
    pub basis: String,
    pub oracle: Option<OracleReading>,
    pub dex: Option<DexReading>,
    /// How far the DEX price lies above (positive) or below the oracle's.
    pub divergence_bps: Option<i64>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Stablecoin,
    Chainlink,
    Dex,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OracleReading {
    pub usd: Figure,
    pub feed: Address,
    pub age_seconds: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DexReading {
    pub usd: Figure,
    pub pool: PoolSummary,
}

/// A pool, as a report shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PoolSummary {
    pub venue: String,
    /// The contract that holds its tokens: on Uniswap V4, the PoolManager.
    pub address: Address,
    /// A V4 pool's id.
    pub id: Option<B256>,
    /// A V4 pool's hook, which can charge or refuse any swap.
    pub hook: Option<Address>,
    /// The symbol of the token on the other side.
    pub paired_with: String,
    pub fee_bps: u32,
    /// What the other side is worth: the most that sellers can take out.
    pub depth_usd: Option<Figure>,
}

impl OracleReading {
    pub fn source(&self) -> String {
        format!("Chainlink feed {}", short_address(self.feed))
    }
}

impl PoolSummary {
    pub fn source(&self) -> String {
        let name = self.id.map_or_else(|| short_address(self.address), |id| format!("{id:#}"));
        format!("{} pool {name}", self.venue)
    }
}
