//! Where each followed deal was last seen.

use std::collections::HashMap;

use jiff::Timestamp;
use tokio::{sync::watch, time::Instant};

use crate::wire::{OrderStatus, Side};

/// The list that a deal should be in. If a poll does not find it there, it has moved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// It has not been fetched, or the last fetch failed.
    Unknown,
    Pending,
    /// It was accepted, and its order has not been seen.
    Unlinked,
    Order(OrderStatus),
    Ended,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) side: Side,
    pub(super) place: Place,
    pub(super) order_id: Option<String>,
    /// When it was negotiated.
    pub(super) since: Option<Timestamp>,
    pub(super) fetched_at: Instant,
    hints: watch::Sender<()>,
}

/// By negotiation id. An agent cannot hire itself, so one id has one side.
#[derive(Debug, Default)]
pub(super) struct Register(pub(super) HashMap<String, Entry>);

impl Entry {
    pub(super) fn nudge(&self) {
        self.hints.send_replace(());
    }
}

impl Register {
    pub(super) fn enter(
        &mut self,
        side: Side,
        negotiation_id: &str,
        order_id: Option<&str>,
    ) -> watch::Receiver<()> {
        let entry = self.0.entry(negotiation_id.to_owned()).or_insert_with(|| Entry {
            side,
            place: Place::Unknown,
            order_id: None,
            since: None,
            fetched_at: Instant::now(),
            hints: watch::Sender::new(()),
        });
        entry.order_id = order_id.map(str::to_owned).or(entry.order_id.take());
        entry.hints.subscribe()
    }

    /// Called by a follower that still holds its receiver.
    pub(super) fn leave(&mut self, negotiation_id: &str) {
        if self.0.get(negotiation_id).is_some_and(|entry| entry.hints.receiver_count() <= 1) {
            self.0.remove(negotiation_id);
        }
    }

    pub(super) fn holds(&self, negotiation_id: &str) -> bool {
        self.0.contains_key(negotiation_id)
    }

    /// Tells the deal with either id to look again. False if none is followed.
    pub(super) fn hint(&mut self, negotiation_id: &str, order_id: Option<&str>) -> bool {
        let entry = match (negotiation_id, order_id) {
            ("", Some(_)) => self.0.values_mut().find(|entry| entry.order_id.as_deref() == order_id),
            _ => self.0.get_mut(negotiation_id),
        };
        let Some(entry) = entry else { return false };
        entry.order_id = entry.order_id.take().or(order_id.map(str::to_owned));
        entry.nudge();
        true
    }
}
