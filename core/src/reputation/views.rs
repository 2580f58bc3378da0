//! What the node says of the market, to the app, the command line, an assistant and a buyer. Sums are base units of USDC.

use alloy::primitives::{Address, B256, U256};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    amount::{Figure, Units},
    chain::BlockRef,
    text::{duration, percent},
};

macro_rules! views {
    ($($item:item)+) => {
        $(#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        $item)+
    };
}

views! {
    /// Of the orders that others placed with a provider, or with one of its services.
    #[derive(Hash)]
    pub struct Figures {
        /// From 0 to 100. `null` until a paid order has ended.
        pub rating: Option<u8>,
        pub cleared: u64,
        /// Paid, and then rejected or expired.
        pub refunded: u64,
        /// Paid, and not yet ended.
        pub open: u64,
        pub unpaid: u64,
        /// Of those that cleared or were refunded.
        pub clear_rate_bps: Option<u32>,
        pub refund_rate_bps: Option<u32>,
        /// Of those that cleared.
        #[serde(with = "Units")]
        pub volume: U256,
        /// Who paid.
        pub buyers: u64,
        /// From the payment.
        pub median_delivery_seconds: Option<u64>,
        /// Orders that it placed with itself, which are in no other figure.
        pub own_orders: u64,
        /// Cleared orders from wallets that its own money reaches. They add nothing to its rating.
        pub circular_orders: u64,
    }

    pub struct Provider {
        pub wallet: Address,
        /// It chose this itself.
        pub name: Option<String>,
        pub figures: Figures,
        /// That which created its latest order.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub latest_transaction: Option<B256>,
    }

    #[derive(Hash)]
    pub struct ServiceRecord {
        pub id: String,
        pub name: Option<String>,
        pub figures: Figures,
    }

    /// Someone that an agent paid, or was paid by.
    #[derive(Hash)]
    pub struct Partner {
        pub wallet: Address,
        pub name: Option<String>,
        /// That were paid.
        pub orders: u64,
        #[serde(with = "Units")]
        pub volume: U256,
        pub is_circular: bool,
        /// That which created the latest of them.
        pub latest_transaction: B256,
    }

    /// All that the chain shows of one wallet. Each list has the busiest, and a count of all.
    #[derive(Hash)]
    pub struct Dossier {
        pub wallet: Address,
        pub name: Option<String>,
        pub agent_id: Option<String>,
        pub figures: Figures,
        pub services: Vec<ServiceRecord>,
        pub service_count: u64,
        pub buyers: Vec<Partner>,
        /// Those that it hired.
        pub providers: Vec<Partner>,
        pub provider_count: u64,
        /// Orders that it paid others for, and the price of those that cleared.
        pub hires: u64,
        #[serde(with = "Units")]
        pub spent: U256,
    }

    pub struct Node {
        pub wallet: Address,
        pub name: Option<String>,
        pub x: i32,
        pub y: i32,
        pub radius: i32,
        /// As a provider.
        pub rating: Option<u8>,
    }

    /// From a buyer to a provider, by their places among the nodes.
    pub struct Edge {
        pub from: usize,
        pub to: usize,
        pub orders: u64,
        pub is_circular: bool,
    }

    pub struct Graph {
        /// The busiest first.
        pub nodes: Vec<Node>,
        pub edges: Vec<Edge>,
        /// Agents that are left out.
        pub hidden: u64,
    }

    pub struct Step {
        /// `created`, `paid`, `delivered`, `cleared`, `rejected`, `expired` or `refunded`.
        pub name: String,
        /// Unix seconds.
        pub time: u64,
        pub transaction: B256,
    }

    pub struct OrderLine {
        /// CAPCore's.
        pub id: u64,
        pub buyer: Address,
        pub buyer_name: Option<String>,
        pub provider: Address,
        pub provider_name: Option<String>,
        pub service: String,
        pub service_name: Option<String>,
        /// Zero if it is not in USDC.
        #[serde(with = "Units")]
        pub price: U256,
        /// The last is where it stands.
        pub steps: Vec<Step>,
    }

    /// Logs with this first topic, which Capo cannot read.
    pub struct Unknown {
        pub topic: Option<B256>,
        pub logs: u64,
        pub example_transaction: B256,
    }

    pub struct Totals {
        pub agents: u64,
        pub providers: u64,
        pub orders: u64,
        pub cleared: u64,
        #[serde(with = "Units")]
        pub volume: U256,
        /// Ids between the first and the last whose creation is not in the index.
        pub missing_orders: u64,
        /// The commonest.
        pub unknown_events: Vec<Unknown>,
    }

    /// How far an answer can be trusted.
    pub struct Freshness {
        pub chain_id: u64,
        /// The last that the figures include. `null` until they have been worked out.
        pub block: Option<BlockRef>,
        pub from_block: u64,
        /// How far the logs have been read, and the chain's latest block when that was last asked.
        pub read_block: u64,
        pub head_block: u64,
        pub logs: u64,
        pub undecoded_logs: u64,
        /// Whether the figures are whole and recent.
        pub is_current: bool,
        pub warnings: Vec<String>,
    }

    pub struct Overview {
        pub freshness: Freshness,
        pub totals: Totals,
        pub providers: Vec<Provider>,
        pub graph: Graph,
    }

    pub struct AgentPage {
        pub freshness: Freshness,
        pub agent: Dossier,
        /// Bought and sold, the newest first.
        pub orders: Vec<OrderLine>,
        /// What to give as `before` for the next orders, if there are any.
        pub older: Option<u64>,
    }
}

const NONE: &str = "–";

impl Figures {
    pub fn describe_rating(&self) -> String {
        self.rating.map_or(NONE.into(), |rating| rating.to_string())
    }

    /// To a tenth of a percent, and never up to 100%.
    pub fn describe_clear_rate(&self) -> String {
        self.clear_rate_bps.map_or(NONE.into(), |bps| percent(bps / 10 * 10))
    }

    pub fn describe_refund_rate(&self) -> String {
        self.refund_rate_bps.map_or(NONE.into(), |bps| percent(bps.div_ceil(10) * 10))
    }

    pub fn describe_delivery(&self) -> String {
        match self.median_delivery_seconds {
            Some(seconds @ ..600) => format!("{seconds} s"),
            seconds => seconds.map_or(NONE.into(), duration),
        }
    }
}

/// Base units of USDC, for reading.
pub fn dollars(units: U256) -> String {
    Figure::from_units(units, 6).dollars()
}
