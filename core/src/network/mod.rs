//! The addresses that Capo relies on: Base's by default, and all of them configurable.

pub mod base;

use alloy::primitives::Address;
use serde::{Deserialize, Serialize};

use crate::{
    token::{ETHER, Token},
    venue::Venue,
};

pub const BASE_CHAIN_ID: u64 = 8453;
pub const DEMO_CHAIN_ID: u64 = 31337;

/// As the object of a sentence.
pub fn chain_name(id: u64) -> String {
    match id {
        BASE_CHAIN_ID => "Base".into(),
        DEMO_CHAIN_ID => "the demo chain".into(),
        other => format!("chain {other}"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    /// JSON-RPC endpoints, in order of preference.
    pub rpc_urls: Vec<String>,
    pub weth: Address,
    pub usdc: Address,
    pub multicall: Address,
    pub sequencer_feed: Address,
    /// Tells the L1 fee of a transaction.
    pub gas_price_oracle: Address,
    /// Aave V3's Pool.
    pub aave_pool: Address,
    /// Compound III's market for USDC.
    pub compound_usdc: Address,
    pub tokens: Vec<KnownToken>,
    pub venues: Vec<Venue>,
}

/// A token that Capo recognises, by address only.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownToken {
    pub address: Address,
    pub symbol: String,
    pub name: String,
    pub decimals: u8,
    /// Meant to be worth one US dollar.
    #[serde(default)]
    pub dollar: bool,
    pub feed: Option<Feed>,
}

/// A Chainlink price feed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Feed {
    pub address: Address,
    /// The longest that a healthy feed stays silent.
    pub heartbeat_seconds: u64,
    /// Whether the answer is in ETH and not in dollars.
    #[serde(default)]
    pub in_eth: bool,
    /// How far the price may move before the feed must update.
    #[serde(default = "Feed::usual_deviation_bps")]
    pub deviation_bps: u16,
}

impl Feed {
    /// The widest that is known among Base's feeds.
    fn usual_deviation_bps() -> u16 {
        50
    }
}

impl Network {
    pub fn known(&self, address: Address) -> Option<&KnownToken> {
        self.tokens.iter().find(|token| token.address == address)
    }

    /// Whether it is listed as meant to be worth one dollar.
    pub fn is_dollar(&self, token: Address) -> bool {
        self.known(token).is_some_and(|known| known.dollar)
    }

    pub fn feed(&self, token: Address) -> Option<Feed> {
        self.known(token)?.feed
    }

    /// A token's feed and, if that answers in ETH, ETH's. `None` unless together they give dollars.
    pub fn dollar_feeds(&self, token: Address) -> Option<(Feed, Option<Feed>)> {
        let own = self.feed(token)?;
        let ether = if own.in_eth { Some(self.feed(self.weth).filter(|feed| !feed.in_eth)?) } else { None };
        Some((own, ether))
    }

    /// Whether most tokens trade against this one.
    pub fn is_hub(&self, token: Address) -> bool {
        [ETHER, self.weth, self.usdc].contains(&token)
    }

    /// WETH in place of native ETH.
    pub fn wrapped(&self, token: Address) -> Address {
        if token == ETHER { self.weth } else { token }
    }
}

impl Default for Network {
    fn default() -> Self {
        base::network()
    }
}

impl From<&KnownToken> for Token {
    fn from(known: &KnownToken) -> Self {
        let KnownToken { address, symbol, name, decimals, .. } = known.clone();
        Self { address, symbol, name, decimals, known: true }
    }
}
