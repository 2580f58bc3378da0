//! What CROO sends and expects. These types need no runtime, and build for wasm32.
//!
//! Decoding is tolerant, since CROO's server omits empty fields, and writes numbers as strings or not. A field that is
//! absent or unreadable is empty or `None`, and an unknown status is kept as `Other`.

#[macro_use]
mod lenient;

mod catalogue;
mod delivery;
mod event;
mod order;
mod refusal;
mod request;
mod requirements;
mod status;
mod terms;

pub use catalogue::{
    Activity, Agent, FeedItem, Found, Listing, Page, PlatformStats, SchemaField, Search, Tag,
};
pub use delivery::{Deliverable, Delivery, Integrity};
pub use event::{Event, EventKind};
pub use order::{Accepted, Delivered, Negotiation, Order, Paid};
pub use refusal::Refusal;
pub use request::{Filter, Fund, Proposal, Side};
pub use requirements::Requirements;
pub use status::{DeliveryStatus, NegotiationStatus, OrderStatus};
pub use terms::{Mismatch, Terms};

use alloy_primitives::{Address, address};

/// CAPCore on Base, which holds the state of orders.
pub const CAP_CORE: Address = address!("0xaD46f1Eba2fe9cBB689D2874a52039192F2ac821");
/// CAPVault on Base, which holds their escrow.
pub const CAP_VAULT: Address = address!("0x33ECdcC8dD32330ec5a62AB1986F25ED5B5D170d");
/// USDC on Base, in which prices and gas are paid.
pub const USDC: Address = address!("0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913");
/// What CROO keeps of a price, in basis points.
pub const FEE_BPS: u32 = 1_000;
