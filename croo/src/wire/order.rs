//! Negotiations and orders.

use std::time::Duration;

use alloy_primitives::{Address, B256, U256};
use jiff::Timestamp;

use super::{Delivery, NegotiationStatus, OrderStatus};

object! {
    /// A request to buy a service. It does not name its order: the order names it.
    #[serde(rename_all = "camelCase")]
    #[allow(missing_docs, reason = "the fields are CROO's, and only those with a catch are described")]
    pub struct Negotiation {
        pub negotiation_id: String,
        pub service_id: String,
        pub requester_agent_id: String,
        pub provider_agent_id: String,
        /// JSON as text. [`Requirements`](super::Requirements) reads it.
        pub requirements: String,
        /// JSON as text, which the provider sees too.
        pub metadata: String,
        pub status: NegotiationStatus,
        pub reject_reason: String,
        pub expires_at: Option<Timestamp>,
        pub created_time: Option<Timestamp>,
        pub updated_time: Option<Timestamp>,
        pub fund_amount: Option<U256>,
        pub fund_token: Option<Address>,
        pub provider_fund_address: Option<Address>,
    }
}

object! {
    /// An accepted negotiation, with its escrow.
    #[serde(rename_all = "camelCase")]
    #[allow(missing_docs, reason = "the fields are CROO's, and only those with a catch are described")]
    pub struct Order {
        pub order_id: String,
        pub negotiation_id: String,
        /// CAPCore's id for it, which is zero until it is mined.
        pub chain_order_id: Option<U256>,
        pub service_id: String,
        pub requester_agent_id: String,
        pub provider_agent_id: String,
        pub buyer_user_id: String,
        pub requester_wallet_address: Option<Address>,
        pub provider_wallet_address: Option<Address>,
        /// In base units. It can be missing in lists, in the reply to a payment, and before the order is mined.
        pub price: Option<U256>,
        pub payment_token: Option<Address>,
        /// The provider's time, in seconds from the payment.
        pub delivery_window: Option<u64>,
        pub status: OrderStatus,
        pub reject_reason: String,
        pub create_tx_hash: Option<B256>,
        /// A mined transaction can hold a failed payment, so this alone proves none.
        pub pay_tx_hash: Option<B256>,
        pub deliver_tx_hash: Option<B256>,
        pub reject_tx_hash: Option<B256>,
        pub clear_tx_hash: Option<B256>,
        pub sla_deadline: Option<Timestamp>,
        pub pay_deadline: Option<Timestamp>,
        pub created_time: Option<Timestamp>,
        pub updated_time: Option<Timestamp>,
        pub created_at: Option<Timestamp>,
        pub paid_at: Option<Timestamp>,
        pub delivered_at: Option<Timestamp>,
        pub rejected_at: Option<Timestamp>,
        pub expired_at: Option<Timestamp>,
        /// The service's fee in escrow, and not CROO's share of it.
        pub fee_amount: Option<U256>,
        /// The principal of a fund transfer. It is not escrowed, and a rejection does not return it.
        pub fund_amount: Option<U256>,
        pub fund_token: Option<Address>,
        pub provider_fund_address: Option<Address>,
    }
}

impl Order {
    /// When a paid order expires.
    pub fn due(&self) -> Option<Timestamp> {
        let window = self.delivery_window.filter(|&seconds| seconds > 0).map(Duration::from_secs);
        self.sla_deadline.or_else(|| self.paid_at?.checked_add(window?).ok())
    }

    /// Whether its price went into escrow, whatever became of it since.
    pub fn was_funded(&self) -> bool {
        use OrderStatus::{Completed, DeliverFailed, Delivering, Evaluating, Paid};
        self.paid_at.is_some()
            || matches!(self.status, Paid | Delivering | DeliverFailed | Evaluating | Completed)
    }

    /// Whether nothing shows that it has been acted on since it was `before`. A read can lag behind a write.
    pub fn is_untouched_since(&self, before: &Self) -> bool {
        self.status == before.status && self.transactions().eq(before.transactions())
    }

    /// Every transaction that it names. That of an expiry is only in [`Activity`](super::Activity).
    pub fn transactions(&self) -> impl Iterator<Item = B256> + use<> {
        let Self { create_tx_hash, pay_tx_hash, deliver_tx_hash, reject_tx_hash, clear_tx_hash, .. } = *self;
        [create_tx_hash, pay_tx_hash, deliver_tx_hash, reject_tx_hash, clear_tx_hash].into_iter().flatten()
    }
}

object! {
    /// The reply to an acceptance, which comes before the order is mined.
    #[allow(missing_docs)]
    pub struct Accepted {
        pub negotiation: Negotiation,
        pub order: Order,
    }
}

object! {
    /// The reply to a payment, which comes before it is mined.
    #[serde(rename_all = "camelCase")]
    #[allow(missing_docs)]
    pub struct Paid {
        pub order: Order,
        pub tx_hash: Option<B256>,
    }
}

object! {
    /// The reply to a delivery, which comes before it is mined.
    #[serde(rename_all = "camelCase")]
    #[allow(missing_docs)]
    pub struct Delivered {
        pub order: Order,
        pub delivery: Delivery,
        pub tx_hash: Option<B256>,
    }
}
