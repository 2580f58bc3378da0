//! One attempt of a hire, from its negotiation to its end.

mod end;
mod pay;
mod propose;

use croo::{
    Deal, State,
    wire::{Negotiation, NegotiationStatus, Order, OrderStatus, Refusal, Side},
};
use jiff::Timestamp;

use super::{
    error::Setback,
    task::{Context, Entry, Next, Task, note, until},
};
use crate::{
    journal::{Denial, Hire, JournalError, Stage},
    usdc::Usdc,
};

/// An order has been seen to take 324 s to appear, which this many times the default patience covers.
const ORDER_PATIENCE: u32 = 4;

pub(super) struct Purchase {
    context: Context,
    hire: Hire,
    entry: Entry,
    /// `None` until its negotiation is known.
    deal: Option<Deal>,
    doubt: propose::Doubt,
    /// It has had its wallet's turn for its last payment.
    has_held: bool,
    /// When it was first seen to be complete.
    completed: Option<Timestamp>,
    /// It is abandoned, and its hire has moved on without it.
    is_orphan: bool,
    /// From when its provider's time is counted. Time that the node spent down is not the provider's.
    started: Timestamp,
}

impl Purchase {
    pub(super) fn new(context: Context, hire: Hire, entry: Entry, is_new: bool) -> Self {
        let (record, tracker) = (&entry.record, &context.agent.tracker);
        let deal = record
            .negotiation_id
            .as_ref()
            .map(|id| tracker.follow(Side::Buyer, id, record.order_id.as_deref()));
        let is_orphan = record.stage == Stage::Abandoned;
        Self {
            context,
            hire,
            entry,
            deal,
            doubt: propose::Doubt::new(!is_new),
            has_held: false,
            completed: None,
            is_orphan,
            started: Timestamp::now(),
        }
    }

    /// Sees an abandoned purchase to its end, since its order may still be made at our expense.
    pub(super) async fn follow(context: Context, id: String) -> Result<(), JournalError> {
        let node = context.node.clone();
        if let Some(record) = node.journal.deal(&id).await?.filter(|record| record.stage == Stage::Abandoned)
        {
            let hire = node.journal.hire(record.hire.as_deref().unwrap_or_default()).await?;
            node.drive(&mut Self::new(context, hire, Entry::loaded(record), false)).await;
        }
        Ok(())
    }

    async fn advance(&mut self, deal: &mut Deal) -> Result<Next, Setback> {
        match deal.look().await {
            Ok(State::Negotiating(negotiation)) => Ok(self.await_answer(&negotiation)),
            Ok(State::Ordered(order)) => self.attend(deal, &order).await,
            Err(error) if error.is(Refusal::is_not_found) => Ok(self.wait(1, "CROO lost the negotiation.")),
            Err(error) => self.bear(error),
        }
    }

    /// Lets a step be tried again, unless CROO has failed it for as long as an order may take.
    fn bear(&mut self, error: croo::Error) -> Result<Next, Setback> {
        match self.wait(1 + ORDER_PATIENCE, &format!("{error}.")) {
            Next::Done => Ok(Next::Done),
            _ => Err(error.into()),
        }
    }

    fn await_answer(&mut self, negotiation: &Negotiation) -> Next {
        match negotiation.status {
            NegotiationStatus::Rejected => {
                self.close_unpaid(format!("The provider declined: {}", negotiation.reject_reason), false)
            }
            NegotiationStatus::Expired => self.close_unpaid("The provider did not answer.", true),
            NegotiationStatus::Accepted => self.await_order(),
            _ => self.wait(1, "The provider did not answer."),
        }
    }

    fn await_order(&mut self) -> Next {
        if self.entry.record.stage == Stage::Negotiating {
            self.entry.record.stage = Stage::Accepted;
        }
        self.wait(1 + ORDER_PATIENCE, "The provider accepted, and no order came that could be paid.")
    }

    async fn attend(&mut self, deal: &mut Deal, order: &Order) -> Result<Next, Setback> {
        let record = &mut self.entry.record;
        record.observe(order);
        if order.was_funded() {
            record.price = order.price.map_or(record.price, Usdc::from);
            record.escrow = record.escrow.max(record.price);
            if self.is_orphan {
                record.escalate(
                    "The node gave this order up, and somebody else paid it from the agent's wallet.",
                );
            } else {
                (record.stage, record.sends) = (Stage::Paid, record.sends.max(1));
            }
        }
        match &order.status {
            status if status.is_final() => self.conclude(order).await,
            // A read may be stale, so what was once seen paid is never paid again.
            _ if order.was_funded() || record.stage == Stage::Paid => Ok(Next::Watch(None)),
            _ if self.is_orphan => Ok(self.wait(0, "")),
            status if status.is_payable() => self.pay(deal, order).await,
            OrderStatus::Paying => self.await_payment(deal, order).await,
            _ => Ok(self.await_order()),
        }
    }

    /// Waits for this many times the patience, and then abandons the purchase for the reason given.
    fn wait(&mut self, patiences: u32, otherwise: &str) -> Next {
        let (node, record) = (&self.context.node, &self.entry.record);
        let limit = match self.is_orphan {
            true => record.created_at + node.attention_span(),
            false => (self.started + patiences * node.settings.croo.patience).min(self.hire.deadline),
        };
        match () {
            () if record.sends > 0 => Next::Watch(None),
            () if !until(limit).is_zero() => Next::Watch(Some(limit)),
            () if self.is_orphan => self.close_unpaid("", false),
            () if until(self.hire.deadline).is_zero() => self.abandon(Denial::TooLate, false),
            () => self.abandon(otherwise, true),
        }
    }

    /// Frees its hire to try elsewhere, unless a payment may have left. Rejecting the order would only cost gas.
    fn abandon(&mut self, why: impl ToString, may_retry: bool) -> Next {
        let record = &mut self.entry.record;
        record.note = note(why);
        if record.sends > 0 {
            return Next::Watch(None);
        }
        (record.stage, record.may_retry) = (Stage::Abandoned, may_retry);
        (record.escrow, record.gas) = (Usdc::ZERO, self.context.node.settings.spend.gas);
        Next::Done
    }
}

impl Task for Purchase {
    async fn step(&mut self) -> Result<Next, Setback> {
        let next = match self.deal.take() {
            // Its end was reached, and could not be saved.
            _ if !self.entry.record.stage.is_open() => Ok(Next::Done),
            _ if self.entry.record.stage == Stage::Abandoned && !self.is_orphan => Ok(Next::Done),
            None if self.is_orphan => Ok(self.close_unpaid("", false)),
            None => self.propose().await,
            Some(mut deal) => {
                let next = self.advance(&mut deal).await;
                self.deal = Some(deal);
                next
            }
        };
        self.entry.save(&self.context.node).await?;
        next
    }

    async fn changed(&mut self) {
        if let Some(deal) = &mut self.deal {
            deal.changed().await;
        }
    }
}
