//! The ways in which CROO is reported to misbehave, each behind a switch.

use std::time::Duration;

/// All off by default. A number is a chance in percent.
///
/// What CROO always does needs no switch: it tells an offline agent nothing, leaves the order of an empty wallet
/// `creating`, refuses a step out of turn, and fails a wallet's second payment on its nonce. Providers' faults are
/// [`Conduct`](super::Conduct).
#[derive(Clone, Debug, Default)]
pub struct Quirks {
    /// `order_created` and `order_completed` do not reach the requester.
    pub lost_requester_events: u8,
    /// Any event does not arrive.
    pub lost_events: u8,
    /// A new socket gets the agent's recent events again.
    pub replayed_events: bool,
    /// The socket breaks in place of an event.
    pub dropped_sockets: u8,
    /// A socket that broke keeps its key's place for this long.
    pub held_socket: Duration,
    /// The provider never learns of a negotiation from an agent that has no USDC, or was never online.
    pub ignored_requesters: bool,
    /// An order does not show for [`Self::stall`].
    pub stalled_orders: u8,
    pub stall: Duration,
    /// An agent's operation fails inside a transaction that succeeds, and its gas is charged.
    pub failed_operations: u8,
    /// Such an order goes to `pay_failed` and the like, and not back a step.
    pub failure_statuses: bool,
    /// The evaluator refuses a delivery.
    pub refused_deliveries: u8,
    /// `price` is empty in lists, while `creating`, and in the reply to a payment.
    pub empty_prices: bool,
    /// Deliveries and rejections collide on a wallet's nonce as payments do.
    pub all_operations_collide: bool,
    /// HTTP 500, with nothing done.
    pub server_errors: u8,
    /// HTTP 500 for a write that was done.
    pub lost_replies: u8,
    /// After a write, a read of its order shows the earlier state for this long.
    pub stale_reads: Duration,
    /// HTTP 429.
    pub rate_limits: u8,
    /// Events come as a frame's `data`.
    pub enveloped_events: bool,
    /// Empty fields and lists are left out.
    pub omitted_fields: bool,
    /// Lists start with the oldest.
    pub oldest_first: bool,
}

impl Quirks {
    /// Every misbehaviour, with its waits `speed` times shorter than CROO's.
    pub fn all(speed: u32) -> Self {
        Self {
            lost_requester_events: 50,
            lost_events: 10,
            replayed_events: true,
            dropped_sockets: 1,
            held_socket: Duration::from_secs(30) / speed,
            ignored_requesters: true,
            stalled_orders: 3,
            stall: Duration::from_secs(360) / speed,
            failed_operations: 4,
            failure_statuses: true,
            refused_deliveries: 2,
            empty_prices: true,
            all_operations_collide: true,
            server_errors: 3,
            lost_replies: 5,
            stale_reads: Duration::from_secs(2) / speed,
            rate_limits: 2,
            enveloped_events: true,
            omitted_fields: true,
            oldest_first: true,
        }
    }
}
