//! What the Worker tells the app.

use alloy::primitives::Address;
use serde::{Deserialize, Serialize};

use crate::network::base;

/// Gives a `reputation::Overview`, and with a wallet after it an `AgentPage`.
pub const MARKET_PATH: &str = "/api/market";

/// The reply to `GET /api/config`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AppConfig {
    /// JSON-RPC endpoints, in order of preference.
    pub rpc_urls: Vec<String>,
    pub examples: Vec<Example>,
    /// The demo's own node, which its wallet sends to. No other deployment has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub demo_node_url: Option<String>,
}

/// A token that the home page offers to try.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    pub address: Address,
    pub label: String,
    pub note: String,
}

impl Default for AppConfig {
    fn default() -> Self {
        let examples = [
            (base::USDC, "USDC", "Circle's dollar"),
            (base::CBBTC, "cbBTC", "Coinbase's bitcoin"),
            (base::AERO, "AERO", "Aero's token"),
            (base::ZORA, "ZORA", "Zora's token"),
        ];
        Self {
            rpc_urls: base::RPC_URLS.map(String::from).into(),
            examples: examples
                .map(|(address, label, note)| Example { address, label: label.into(), note: note.into() })
                .into(),
            demo_node_url: None,
        }
    }
}
