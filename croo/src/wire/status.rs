//! The states of negotiations, orders and deliveries.

names! {
    /// Where a negotiation stands.
    pub enum NegotiationStatus {
        /// The provider has not answered.
        Pending = "pending",
        /// An order follows, though it may take minutes to show.
        Accepted = "accepted",
        /// The provider said no.
        Rejected = "rejected",
        /// The provider did not answer in time.
        Expired = "expired",
    }
}

names! {
    /// Where an order stands. A successful one goes through the first seven in order.
    pub enum OrderStatus {
        /// It is being put on chain, at the requester's expense.
        Creating = "creating",
        /// It can be paid.
        Created = "created",
        /// A payment is being mined.
        Paying = "paying",
        /// The price is in escrow, and the provider's time runs.
        Paid = "paid",
        /// A delivery is being mined.
        Delivering = "delivering",
        /// CROO's evaluator has the delivery.
        Evaluating = "evaluating",
        /// The provider has been paid.
        Completed = "completed",
        /// A rejection is being mined.
        Rejecting = "rejecting",
        /// Any escrow has been refunded.
        Rejected = "rejected",
        /// A deadline passed, and any escrow has been refunded.
        Expired = "expired",
        /// It never reached the chain.
        CreateFailed = "create_failed",
        /// A payment failed, and may be sent again.
        PayFailed = "pay_failed",
        /// A delivery failed, and may be sent again.
        DeliverFailed = "deliver_failed",
        /// A rejection failed, and may be sent again.
        RejectFailed = "reject_failed",
    }
}

names! {
    /// What the evaluator made of a delivery.
    pub enum DeliveryStatus {
        /// Nothing yet.
        Submitted = "submitted",
        /// The order completes.
        Accepted = "accepted",
        /// The order is refunded.
        Rejected = "rejected",
    }
}

impl OrderStatus {
    /// Whether nothing more will happen. An unknown status is not taken for an end.
    pub fn is_final(&self) -> bool {
        matches!(self, Self::Completed | Self::Rejected | Self::Expired | Self::CreateFailed)
    }

    /// Whether it waits for the requester's payment.
    pub fn is_payable(&self) -> bool {
        matches!(self, Self::Created | Self::PayFailed)
    }

    /// Whether it waits for the provider to deliver or reject.
    pub fn is_owed(&self) -> bool {
        Self::OWED.contains(self)
    }

    pub(crate) const OWED: [Self; 3] = [Self::Paid, Self::DeliverFailed, Self::RejectFailed];
}
