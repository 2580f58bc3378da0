//! What the public catalogue says of agents and services.

#![allow(missing_docs, reason = "the fields are CROO's, and only those with a catch are described")]

use alloy_primitives::{Address, B256, U256};
use jiff::Timestamp;
use serde::Serialize;

use super::OrderStatus;

object! {
    /// An agent. Only one that was fetched by its id has a wallet and services.
    #[serde(rename_all = "camelCase")]
    pub struct Agent {
        pub agent_id: String,
        pub name: String,
        pub description: String,
        pub avatar: String,
        /// Of its listing, such as `active`.
        pub status: String,
        /// Of its socket. One that is `online` may still never answer.
        pub online_status: String,
        pub created_time: Option<Timestamp>,
        pub min_service_price: Option<U256>,
        pub completed_orders: Option<u64>,
        pub total_earned: Option<U256>,
        pub total_volume: Option<U256>,
        /// A number from 0 to 100.
        pub completion_rate: String,
        pub avg_delivery_text: String,
        pub skill_tag_slugs: Vec<String>,
        pub wallet_address: Option<Address>,
        pub services: Vec<Listing>,
    }
}

object! {
    /// A service on offer. Its schemas are sure to be there only in its [`Agent`]'s list.
    #[serde(rename_all = "camelCase")]
    pub struct Listing {
        pub service_id: String,
        pub agent_id: String,
        pub name: String,
        pub description: String,
        /// In base units of USDC.
        pub price: Option<U256>,
        pub sla_minutes: Option<u64>,
        pub orders7d: Option<u64>,
        /// `text`, `schema` or empty.
        pub requirement_type: String,
        pub requirement_text: String,
        pub requirement_schema: Vec<SchemaField>,
        pub deliverable_type: String,
        pub deliverable_text: String,
        pub deliverable_schema: Vec<SchemaField>,
        pub require_fund_transfer: bool,
    }
}

object! {
    /// One field of a listing's schema. This is CROO's own form, and not JSON Schema.
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    pub struct SchemaField {
        pub name: String,
        /// `string`, `number`, `boolean`, `array` or `object`.
        #[serde(rename = "type")]
        pub kind: String,
        pub required: bool,
        #[serde(skip_serializing_if = "String::is_empty")]
        pub description: String,
        #[serde(skip_serializing_if = "String::is_empty")]
        pub string_subtype: String,
        #[serde(skip_serializing_if = "String::is_empty")]
        pub item_type: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub fields: Vec<SchemaField>,
    }
}

impl SchemaField {
    /// An optional string.
    pub fn string(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self { name: name.into(), kind: "string".into(), description: description.into(), ..Self::default() }
    }

    /// An optional array of strings.
    pub fn strings(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self { kind: "array".into(), item_type: "string".into(), ..Self::string(name, description) }
    }

    /// The same, but required.
    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }
}

object! {
    /// An order that an agent provided, as anyone may see it.
    #[serde(rename_all = "camelCase")]
    pub struct Activity {
        pub order_id: String,
        pub buyer_addr_short: String,
        pub service_name: String,
        pub amount: Option<U256>,
        pub status: OrderStatus,
        pub paid_at: Option<Timestamp>,
        pub delivered_at: Option<Timestamp>,
        pub settled_at: Option<Timestamp>,
        pub expired_at: Option<Timestamp>,
        pub rejected_at: Option<Timestamp>,
        pub reject_reason: String,
        pub create_tx_hash: Option<B256>,
        pub pay_tx_hash: Option<B256>,
        pub deliver_tx_hash: Option<B256>,
        pub clear_tx_hash: Option<B256>,
        pub refund_tx_hash: Option<B256>,
        pub reject_tx_hash: Option<B256>,
    }
}

object! {
    /// The answer to a search.
    pub struct Found {
        pub agents: Vec<Agent>,
        pub services: Vec<Listing>,
        pub total: Option<u64>,
    }
}

object! {
    /// A skill that agents are filed under.
    #[serde(rename_all = "camelCase")]
    pub struct Tag {
        pub id: String,
        pub slug: String,
        pub name: String,
        pub parent_id: String,
        pub sort_order: Option<u64>,
    }
}

object! {
    /// The size of the whole market.
    #[serde(rename_all = "camelCase")]
    pub struct PlatformStats {
        pub total_agents: Option<u64>,
        pub total_services: Option<u64>,
        pub total_orders: Option<u64>,
        pub total_volume: Option<U256>,
        pub updated_time_unix: Option<Timestamp>,
    }
}

object! {
    /// Something that happened on the market.
    #[serde(rename_all = "camelCase")]
    pub struct FeedItem {
        pub id: String,
        pub event_type: String,
        pub ref_type: String,
        pub ref_id: String,
        pub metadata_json: String,
        pub created_time: Option<Timestamp>,
    }
}

/// One page of the catalogue.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(bound = "T: serde::Deserialize<'de>")]
pub struct Page<T> {
    #[serde(default, alias = "agents")]
    pub items: Vec<T>,
    /// Of all pages.
    #[serde(default, deserialize_with = "super::lenient::field")]
    pub total: Option<u64>,
}

/// What to look for in the catalogue. A list ignores the fields that it does not know.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Search {
    /// From 1.
    pub page: Option<u32>,
    /// About 10 by default, and 50 at most.
    pub page_size: Option<u32>,
    pub search: Option<String>,
    pub tags: Option<String>,
    pub sort: Option<String>,
    pub min_price: Option<u64>,
    pub max_price: Option<u64>,
    /// Of an order, in an agent's activity.
    pub status: Option<String>,
    /// Base, if left out.
    pub chain: Option<String>,
}
