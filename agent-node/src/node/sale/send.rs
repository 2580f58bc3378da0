//! Sends a delivery or a rejection, each of which costs gas.

use std::sync::Arc;

use croo::{
    Turn,
    wire::{Deliverable, Order, OrderStatus, Refusal},
};
use jiff::Timestamp;
use tokio::time::{Instant, sleep, timeout};

use super::Sale;
use crate::{
    journal::{Delivered, Record, Stage},
    node::{
        error::Setback,
        task::{Context, Entry, Next, note, until},
    },
    services::MAX_DELIVERIES,
};

/// After these an expiry is left to refund the buyer.
const MAX_SENDS: i64 = MAX_DELIVERIES + 3;
/// For how many polls an order may look untouched by a write that is on its way.
const STALE_POLLS: u32 = 10;

/// A write whose effect has not been seen.
pub(super) struct Sent {
    before: Order,
    until: Instant,
    was_taken: bool,
}

impl Sale {
    /// Whether `order` may be a stale read from before our last write. Otherwise that write is counted, if it was made.
    pub(super) fn is_stale(&mut self, record: &mut Record, order: &Order) -> bool {
        let is_settled =
            |sent: &mut Sent| !order.is_untouched_since(&sent.before) || Instant::now() >= sent.until;
        if let Some(sent) = self.sent.take_if(is_settled) {
            record.sends += i64::from(!sent.was_taken && !order.is_untouched_since(&sent.before));
        }
        self.sent.is_some()
    }

    pub(super) async fn deliver(
        &mut self,
        entry: &mut Entry,
        order: &Order,
        text: Arc<str>,
        cutoff: Timestamp,
    ) -> Result<Next, Setback> {
        let deliverable = Deliverable::Text { text: text.to_string() };
        (entry.record.stage, entry.record.delivery) =
            (Stage::Delivering, Some(Delivered { text, integrity: None }));
        entry.save(&self.context.node).await?;
        let Ok(turn) = timeout(until(cutoff), self.turn()).await else { return Ok(Next::Again) };
        match self.deal.deliver(order, &deliverable).await {
            Err(error) if error.is(|it| it.is_bad_deliverable() || it.status == 413) => {
                drop(turn);
                self.reject(entry, order, Some(format!("CROO does not take the delivery. {error}"))).await
            }
            reply => self.follow_up(entry, order, reply.map(drop), turn, OrderStatus::Delivering).await,
        }
    }

    /// With no `reason`, it repeats a rejection that did not get through.
    pub(super) async fn reject(
        &mut self,
        entry: &mut Entry,
        order: &Order,
        reason: Option<String>,
    ) -> Result<Next, Setback> {
        let record = &mut entry.record;
        if record.sends >= MAX_SENDS {
            record.escalate("Its rejection kept failing on the chain, so it is left to expire.");
            return Ok(Next::Watch(None));
        }
        (record.stage, record.note) = (Stage::Rejecting, reason.map_or_else(|| record.note.clone(), note));
        // A refund is safe to repeat, so a broken journal does not hold it back. The step's last save reports that.
        let _ = timeout(self.context.node.poll(), entry.save(&self.context.node)).await;
        let turn = self.turn().await;
        let reply = self.deal.reject(order, &entry.record.note).await;
        self.follow_up(entry, order, reply, turn, OrderStatus::Rejecting).await
    }

    async fn turn(&self) -> Option<Turn> {
        let Context { node, agent } = &self.context;
        agent.turn_time.get()?;
        Some(node.payments.turn(agent.wallet).await)
    }

    async fn follow_up(
        &mut self,
        entry: &mut Entry,
        before: &Order,
        reply: Result<(), croo::Error>,
        turn: Option<Turn>,
        status: OrderStatus,
    ) -> Result<Next, Setback> {
        let (Context { node, agent }, now) = (&self.context, Instant::now());
        match &reply {
            Err(error) if error.is(Refusal::is_nonce_clash) => {
                agent.turn_time.update(|time| time.or(Some(node.poll())));
                // Whoever is next would meet the same operation.
                sleep(node.poll() / 4).await;
                return Ok(Next::Again);
            }
            Err(error) if !error.may_have_acted() => return Ok(reply.map(|()| Next::Again)?),
            _ => {}
        }
        let was_taken = reply.is_ok();
        let until = now + node.poll() * STALE_POLLS;
        self.sent = Some(Sent { before: before.clone(), until, was_taken });
        entry.record.sends += i64::from(was_taken);
        self.cutoff.take_if(|_| was_taken);
        let Some(turn) = turn else { return Ok(reply.map(|()| Next::Watch(None))?) };
        turn.hold(&mut self.deal, before, status).await;
        agent.turn_time.update(|usual| usual.map(|usual| (3 * usual + now.elapsed()) / 4));
        Ok(reply.map(|()| Next::Again)?)
    }
}
