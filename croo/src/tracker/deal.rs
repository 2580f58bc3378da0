//! One negotiation, and the order that comes of it.

use alloy_primitives::Address;
use tokio::{sync::watch, time::Instant};

use super::{
    Tracker,
    register::{Entry, Place},
};
use crate::{
    Client, Error,
    wire::{Deliverable, Delivery, Negotiation, NegotiationStatus, Order, OrderStatus, Refusal},
};

/// What CROO says of a [`Deal`].
#[derive(Clone, Debug, PartialEq)]
pub enum State {
    /// There is no order, or it has not been found yet.
    Negotiating(Box<Negotiation>),
    /// There is an order.
    Ordered(Box<Order>),
}

impl State {
    /// Whether nothing more will happen.
    pub fn is_final(&self) -> bool {
        match self {
            Self::Negotiating(it) => {
                matches!(it.status, NegotiationStatus::Rejected | NegotiationStatus::Expired)
            }
            Self::Ordered(order) => order.status.is_final(),
        }
    }

    /// The order, if there is one.
    pub fn order(&self) -> Option<&Order> {
        if let Self::Ordered(order) = self { Some(order) } else { None }
    }
}

/// A deal that a [`Tracker`] follows for as long as this is kept. Every state that it gives was fetched just then.
#[derive(Debug)]
pub struct Deal {
    tracker: Tracker,
    negotiation_id: String,
    hints: watch::Receiver<()>,
}

impl Deal {
    pub(super) fn new(tracker: Tracker, negotiation_id: &str, mut hints: watch::Receiver<()>) -> Self {
        hints.mark_changed();
        Self { tracker, negotiation_id: negotiation_id.to_owned(), hints }
    }

    /// Its negotiation's id.
    pub fn id(&self) -> &str {
        &self.negotiation_id
    }

    /// Whether an event, a list or a fetch has named an order for it.
    pub fn has_order(&self) -> bool {
        self.update(|entry| entry.order_id.is_some()).unwrap_or_default()
    }

    /// The agent's client.
    pub fn client(&self) -> &Client {
        self.tracker.client()
    }

    /// Waits until the deal may have changed, and fetches it. The first call does not wait.
    pub async fn next(&mut self) -> Result<State, Error> {
        self.changed().await;
        self.look().await
    }

    /// Waits until the deal may have changed since it was last fetched. It is cancel safe.
    pub async fn changed(&mut self) {
        // The sender is in the register for as long as this receiver exists.
        let _ = self.hints.changed().await;
    }

    /// Fetches it now. If that fails, the next poll reports a change.
    pub async fn look(&mut self) -> Result<State, Error> {
        self.hints.mark_unchanged();
        self.update(|entry| (entry.place, entry.fetched_at) = (Place::Unknown, Instant::now()));
        if let Some(order_id) = self.update(|entry| entry.order_id.clone()).flatten() {
            match self.client().order(&order_id).await {
                Ok(order) if order.negotiation_id == self.negotiation_id => {
                    self.note(&order);
                    return Ok(State::Ordered(order.into()));
                }
                // The id came from an event, or the order does not show yet.
                Ok(_) => drop(self.update(|entry| entry.order_id = None)),
                Err(error) if error.is(Refusal::is_not_found) => {}
                Err(error) => return Err(error),
            }
        }
        let negotiation = self.client().negotiation(&self.negotiation_id).await?;
        let place = match negotiation.status {
            NegotiationStatus::Pending => Place::Pending,
            NegotiationStatus::Accepted => Place::Unlinked,
            NegotiationStatus::Rejected | NegotiationStatus::Expired => Place::Ended,
            NegotiationStatus::Other(_) => Place::Unknown,
        };
        self.update(|entry| (entry.place, entry.since) = (place, negotiation.created_time));
        Ok(State::Negotiating(negotiation.into()))
    }

    /// Accepts the negotiation, as [`Client::accept`] does.
    pub async fn accept(&mut self, fund_address: Option<Address>) -> Result<Order, Error> {
        let order = self.client().accept(&self.negotiation_id, fund_address).await?.order;
        match order.order_id.is_empty() {
            true => self.expect(Place::Unlinked),
            false => self.note(&order),
        }
        Ok(order)
    }

    /// Delivers its order, as [`Client::deliver`] does.
    pub async fn deliver(&mut self, order: &Order, deliverable: &Deliverable) -> Result<Delivery, Error> {
        let delivered = self.client().deliver(&order.order_id, deliverable).await?;
        self.expect(Place::Order(OrderStatus::Delivering));
        Ok(delivered.delivery)
    }

    /// Rejects its order, as [`Client::reject`] does.
    pub async fn reject(&mut self, order: &Order, reason: &str) -> Result<(), Error> {
        self.client().reject(&order.order_id, reason).await?;
        self.expect(Place::Order(OrderStatus::Rejecting));
        Ok(())
    }

    pub(crate) async fn pay(&mut self, order: &Order) -> Result<(), Error> {
        let sent = self.client().pay(&order.order_id).await;
        self.expect(Place::Order(OrderStatus::Paying));
        sent.map(drop)
    }

    /// Between polls.
    pub(crate) fn pace(&self) -> std::time::Duration {
        self.tracker.0.options.poll
    }

    fn note(&self, order: &Order) {
        let place = if order.status.is_final() { Place::Ended } else { Place::Order(order.status.clone()) };
        self.update(|entry| (entry.place, entry.order_id) = (place, Some(order.order_id.clone())));
    }

    fn expect(&self, place: Place) {
        self.update(|entry| entry.place = place);
    }

    fn update<T>(&self, change: impl FnOnce(&mut Entry) -> T) -> Option<T> {
        self.tracker.register().0.get_mut(&self.negotiation_id).map(change)
    }
}

impl Drop for Deal {
    fn drop(&mut self) {
        self.tracker.register().leave(&self.negotiation_id);
    }
}
