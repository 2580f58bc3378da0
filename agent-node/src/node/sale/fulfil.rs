//! Every paid order ends: delivered, or rejected for a refund before its deadline.

use std::{sync::Arc, time::Duration};

use backon::{ExponentialBuilder, Retryable};
use croo::{
    Turn,
    wire::{Deliverable, Order, OrderStatus, Refusal},
};
use jiff::Timestamp;
use tokio::time::timeout;

use super::Sale;
use crate::{
    journal::{Delivered, Stage},
    node::{
        error::Setback,
        task::{Context, Entry, Next, note, until},
        workshop::Job,
    },
    services::{MAX_DELIVERIES, Unserved},
};

/// Kept back from the deadline for a rejection to be mined, or a fifth of a shorter SLA.
const REJECTION_TIME: Duration = Duration::from_secs(90);
/// CROO's least, for an order that states no deadline.
const LEAST_SLA: Duration = Duration::from_secs(300);
/// Each costs gas, and an expiry refunds the buyer too.
const MAX_SENDS: i64 = MAX_DELIVERIES + 3;

const TOO_LATE: &str = "It could not be delivered before its deadline.";

impl Sale {
    pub(super) async fn fulfil(&mut self, entry: &mut Entry, order: &Order) -> Result<Next, Setback> {
        let window =
            order.delivery_window.filter(|seconds| *seconds > 0).map_or(LEAST_SLA, Duration::from_secs);
        let due = *entry.record.due_at.get_or_insert_with(|| Timestamp::now() + LEAST_SLA);
        let cutoff = due - REJECTION_TIME.min(window / 5);
        if entry.record.stage == Stage::Rejecting || order.status == OrderStatus::RejectFailed {
            return self.reject(entry, order, None).await;
        }
        if entry.record.sends >= MAX_DELIVERIES {
            return self.reject(entry, order, Some("Its delivery kept failing on the chain.".into())).await;
        }
        let text = match entry.record.delivery.clone() {
            _ if until(cutoff).is_zero() => Err(TOO_LATE.into()),
            Some(Delivered { text, .. }) => Ok(text),
            None => tokio::join!(self.work(order, cutoff), entry.save(&self.context.node)).0?,
        };
        match text {
            Ok(text) => self.deliver(entry, order, text, cutoff).await,
            Err(reason) => self.reject(entry, order, Some(reason)).await,
        }
    }

    /// Gives the delivery, or the reason for a refund.
    async fn work(&self, order: &Order, cutoff: Timestamp) -> Result<Result<Arc<str>, String>, Setback> {
        let Context { node, .. } = &self.context;
        let offering = match self.context.offering(&order.service_id) {
            Ok(offering) => offering,
            Err(reason) => return Ok(Err(reason)),
        };
        let requirements = match &self.requirements {
            Some(requirements) => requirements.clone(),
            None => self.deal.client().negotiation(self.deal.id()).await?.requirements.into(),
        };
        let pace = ExponentialBuilder::new().with_min_delay(node.poll()).with_max_delay(16 * node.poll());
        let working = (|| node.workshop.run(Job::Order, offering, requirements.clone()))
            .retry(pace.without_max_times())
            .when(|why| !matches!(why, Unserved::Never(_)));
        Ok(match timeout(until(cutoff), working).await {
            Ok(answer) => answer.map(Arc::from).map_err(|why| why.to_string()),
            Err(_) => Err(TOO_LATE.into()),
        })
    }

    async fn deliver(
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
            sent => self.sent(entry, sent.map(drop), turn, OrderStatus::Delivering).await,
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
        entry.save(&self.context.node).await?;
        let turn = self.turn().await;
        let sent = self.deal.reject(order, &entry.record.note).await;
        self.sent(entry, sent, turn, OrderStatus::Rejecting).await
    }

    async fn turn(&self) -> Option<Turn> {
        let Context { node, agent } = &self.context;
        if agent.takes_turns.get() { Some(node.payments.turn(agent.wallet).await) } else { None }
    }

    async fn sent(
        &mut self,
        entry: &mut Entry,
        sent: Result<(), croo::Error>,
        turn: Option<Turn>,
        status: OrderStatus,
    ) -> Result<Next, Setback> {
        let Context { node, agent } = &self.context;
        entry.record.sends += i64::from(sent.is_ok());
        let may_have_acted = sent.as_ref().err().is_none_or(croo::Error::may_have_acted);
        match (sent, turn) {
            (sent, Some(turn)) if may_have_acted => {
                turn.hold(&mut self.deal, status).await;
                Ok(sent.map(|()| Next::Again)?)
            }
            (Err(error), turn) if error.is(Refusal::is_nonce_clash) => {
                agent.takes_turns.set(true);
                // Whoever is next would meet the same operation.
                tokio::time::sleep(node.poll() / 4).await;
                drop(turn);
                Ok(Next::Again)
            }
            (sent, _) => Ok(sent.map(|()| Next::Watch(None))?),
        }
    }
}
