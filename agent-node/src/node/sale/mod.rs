//! One sale, from its negotiation to its end.

mod fulfil;
mod send;
mod terms;

use std::{rc::Rc, sync::Arc};

use croo::{
    Deal, State,
    wire::{Negotiation, NegotiationStatus, Order, OrderStatus, Refusal},
};
use futures::future::OptionFuture;
use jiff::Timestamp;

use super::{
    error::Setback,
    task::{Context, Entry, Next, Task, note},
};
use crate::journal::{Record, Stage};

/// Larger requirements are fetched again when they are paid for, and not kept meanwhile.
const MAX_KEPT_BYTES: usize = 4 << 10;

pub(super) struct Sale {
    context: Context,
    deal: Deal,
    /// A request that is declined leaves none.
    entry: Option<Entry>,
    /// Once they have passed their check.
    requirements: Option<Arc<str>>,
    is_checked: bool,
    /// Held from its acceptance for as long as a delivery is expected of us.
    promise: Option<Rc<()>>,
    /// By when a delivery must leave, while one is owed.
    cutoff: Option<Timestamp>,
    sent: Option<send::Sent>,
    started: Timestamp,
}

impl Sale {
    pub(super) fn new(context: Context, deal: Deal, record: Option<Record>) -> Self {
        let started = record.as_ref().map_or_else(Timestamp::now, |record| record.created_at);
        Self {
            context,
            deal,
            entry: record.map(Entry::loaded),
            requirements: None,
            is_checked: false,
            promise: None,
            cutoff: None,
            sent: None,
            started,
        }
    }

    async fn negotiate(&mut self, negotiation: &Negotiation) -> Result<Next, Setback> {
        match negotiation.status {
            NegotiationStatus::Pending => {}
            NegotiationStatus::Rejected | NegotiationStatus::Expired => {
                return self.give_up("It was never ordered.").await;
            }
            _ => return self.await_payment().await,
        }
        if !self.is_checked {
            let Context { node, .. } = &self.context;
            let Some(verdict) = node.draining.run_until_cancelled(self.context.vet(negotiation)).await else {
                return Ok(Next::Done);
            };
            if let Err(reason) = verdict {
                return self.decline(reason).await;
            }
            self.is_checked = true;
            self.requirements =
                Some(&*negotiation.requirements).filter(|it| it.len() <= MAX_KEPT_BYTES).map(Arc::from);
        }
        let (service, buyer) = (&negotiation.service_id, &negotiation.requester_agent_id);
        let mut entry = self.entry.take().unwrap_or_else(|| self.open(service, buyer));
        // Without its journal the node could take a payment, and never deliver.
        if let Err(cause) = entry.save(&self.context.node).await {
            tracing::warn!(%cause, "a sale could not be recorded");
            return self.decline("This agent cannot take orders just now.").await;
        }
        let entry = self.entry.insert(entry);
        self.promise = Some(self.context.agent.promises.clone());
        entry.record.order_id = Some(self.deal.accept(None).await?.order_id).filter(|id| !id.is_empty());
        entry.save(&self.context.node).await?;
        self.await_payment().await
    }

    async fn decline(&mut self, reason: impl ToString) -> Result<Next, Setback> {
        let reason = note(reason);
        self.deal.client().decline(self.deal.id(), &reason).await?;
        metrics::counter!("capo_declined_total").increment(1);
        tracing::info!(reason, "declined");
        self.give_up(&reason).await
    }

    async fn attend(&mut self, order: &Order) -> Result<Next, Setback> {
        if self.entry.is_none() {
            self.entry = match self.context.node.journal.deal(self.deal.id()).await {
                // It can still be refunded.
                Err(_) if order.status.is_owed() => None,
                record => record?.map(Entry::loaded),
            };
        }
        let was_open = self.entry.as_ref().is_some_and(|entry| entry.record.stage.is_open());
        if order.status.is_final() && !was_open {
            // An old event.
            return Ok(Next::Done);
        }
        let mut entry =
            self.entry.take().unwrap_or_else(|| self.open(&order.service_id, &order.requester_agent_id));
        let record = &mut entry.record;
        record.observe(order);
        record.price = order.price.map_or(record.price, Into::into);
        if order.was_funded() && matches!(record.stage, Stage::Accepted | Stage::Unpaid) {
            (record.stage, record.note) = (Stage::Paid, String::new());
        }
        if order.was_funded() {
            self.promise = order.status.is_owed().then(|| self.context.agent.promises.clone());
        }
        self.cutoff.take_if(|_| !order.status.is_owed());
        let next =
            if self.is_stale(record, order) { Ok(Next::Soon) } else { self.act(&mut entry, order).await };
        self.entry.insert(entry).save(&self.context.node).await?;
        match next? {
            Next::Watch(None) if !order.was_funded() => self.await_payment().await,
            next => Ok(next),
        }
    }

    async fn act(&mut self, entry: &mut Entry, order: &Order) -> Result<Next, Setback> {
        match &order.status {
            status if status.is_final() => {
                conclude(&mut entry.record, order);
                Ok(Next::Done)
            }
            status if status.is_owed() && order.was_funded() => self.fulfil(entry, order).await,
            status if status.is_payable() || status.is_owed() => match self.context.weigh(order) {
                Ok(()) => Ok(Next::Watch(None)),
                Err(reason) => self.reject(entry, order, Some(reason)).await,
            },
            _ => Ok(Next::Watch(None)),
        }
    }

    /// A payment that comes after this gives up brings the deal back through the inbox.
    async fn await_payment(&mut self) -> Result<Next, Setback> {
        let (node, now) = (&self.context.node, Timestamp::now());
        let [expected, limit] =
            [node.settings.croo.patience, node.attention_span()].map(|wait| self.started + wait);
        self.promise.take_if(|_| now >= expected);
        match [expected, limit].into_iter().find(|time| now < *time) {
            Some(time) => Ok(Next::Watch(Some(time))),
            None => self.give_up("The buyer never paid.").await,
        }
    }

    async fn give_up(&mut self, why: &str) -> Result<Next, Setback> {
        if let Some(entry) = &mut self.entry {
            match entry.record.stage {
                Stage::Paid | Stage::Delivering => {
                    entry.record.escalate("It was paid, and CROO no longer shows it.")
                }
                _ => (entry.record.stage, entry.record.note) = (Stage::Unpaid, why.into()),
            }
            entry.save(&self.context.node).await?;
        }
        Ok(Next::Done)
    }

    fn open(&self, service_id: &str, buyer: &str) -> Entry {
        let (agent, id) = (&self.context.agent, self.deal.id());
        let service = agent.offerings.get(service_id).map_or("unknown", |offering| offering.key()).into();
        let record = Record::new(id.into(), &agent.id, agent.wallet, service_id, Stage::Accepted);
        Entry::new(Record { service, counterparty: buyer.into(), negotiation_id: Some(id.into()), ..record })
    }
}

impl Task for Sale {
    async fn step(&mut self) -> Result<Next, Setback> {
        let node = self.context.node.clone();
        let is_request = self.entry.is_none() && !self.deal.has_order();
        let _place = match node
            .draining
            .run_until_cancelled(OptionFuture::from(is_request.then(|| node.intake.acquire())))
            .await
        {
            None if is_request => return Ok(Next::Done),
            place => place,
        };
        let is_ours = |requester: &str| requester == self.context.agent.id;
        match self.deal.look().await {
            // An event about something that this agent is buying.
            Ok(State::Negotiating(it)) if is_ours(&it.requester_agent_id) => Ok(Next::Done),
            Ok(State::Ordered(it)) if is_ours(&it.requester_agent_id) => Ok(Next::Done),
            Ok(State::Negotiating(negotiation)) => self.negotiate(&negotiation).await,
            Ok(State::Ordered(order)) => self.attend(&order).await,
            Err(error) if error.is(Refusal::is_not_found) => self.await_payment().await,
            Err(error) => Err(error.into()),
        }
    }

    async fn changed(&mut self) {
        self.deal.changed().await;
    }

    fn cutoff(&self) -> Option<Timestamp> {
        self.cutoff
    }
}

fn conclude(record: &mut Record, order: &Order) {
    let was_refused_by_us = record.stage == Stage::Rejecting;
    record.stage = match order.status {
        OrderStatus::Completed => Stage::Completed,
        _ if order.was_funded() || record.due_at.is_some() => Stage::Refunded,
        _ => Stage::Unpaid,
    };
    match (record.stage, &order.status) {
        (Stage::Completed, _) => (record.needs_person, record.note) = (false, String::new()),
        (Stage::Refunded, OrderStatus::Expired) => {
            record.escalate("It expired before it was delivered or rejected, and CROO refunded the buyer.");
        }
        _ if was_refused_by_us => record.needs_person = false,
        (Stage::Refunded, _) => {
            record.note = note(format!("CROO refused the delivery: {}", order.reject_reason))
        }
        (_, status) => record.note = note(format!("It ended unpaid, as {status}.")),
    }
}
