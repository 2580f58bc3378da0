//! The ways in which a purchase ends.

use croo::wire::{Integrity, Order, OrderStatus};
use jiff::Timestamp;

use super::Purchase;
use crate::{
    journal::{Delivered, Stage},
    node::{
        error::Setback,
        task::{Next, note, until},
    },
    usdc::Usdc,
};

impl Purchase {
    pub(super) async fn conclude(&mut self, order: &Order) -> Result<Next, Setback> {
        let was_paid = order.was_funded() || self.entry.record.stage == Stage::Paid;
        match &order.status {
            OrderStatus::Completed => self.collect(order).await,
            OrderStatus::Expired if was_paid => {
                self.find_refund(order).await?;
                Ok(self.close_refunded("The provider did not deliver in time, and CROO refunded the price."))
            }
            _ if was_paid => {
                Ok(self.close_refunded(format!("It was rejected and refunded: {}", order.reject_reason)))
            }
            OrderStatus::Rejected => {
                Ok(self
                    .close_unpaid(format!("The provider rejected the order: {}", order.reject_reason), false))
            }
            status => Ok(self.close_unpaid(format!("The order ended unpaid, as {status}."), true)),
        }
    }

    async fn collect(&mut self, order: &Order) -> Result<Next, Setback> {
        let fetched = self.context.agent.tracker.client().delivery(&order.order_id).await;
        let since = *self.completed.get_or_insert_with(Timestamp::now);
        let is_patient = !until(since + self.context.node.attention_span()).is_zero();
        let record = &mut self.entry.record;
        match fetched {
            Ok(delivery) => {
                let integrity = delivery.integrity();
                record.delivery =
                    Some(Delivered { text: delivery.body().into(), integrity: Some(integrity) });
                if integrity == Integrity::Mismatch {
                    record.escalate(
                        "The delivery does not match its content hash, so it was changed on its way.",
                    );
                } else if !self.is_orphan {
                    record.note.clear();
                }
            }
            Err(error) if error.is_transient() || is_patient && !matches!(error, croo::Error::TooLarge) => {
                return Err(error.into());
            }
            Err(error) => record
                .escalate(note(format!("It was paid for, and its delivery cannot be fetched. {error}."))),
        }
        record.stage = Stage::Completed;
        Ok(Next::Done)
    }

    /// An order does not name the transaction of its expiry, but its provider's public activity does.
    async fn find_refund(&mut self, order: &Order) -> Result<(), croo::Error> {
        let activity = match self
            .context
            .node
            .discovery
            .all_activity(&order.provider_agent_id, OrderStatus::Expired)
            .await
        {
            Err(error) if error.is_transient() => return Err(error),
            activity => activity.unwrap_or_default(),
        };
        let refund =
            activity.iter().find(|item| item.order_id == order.order_id).and_then(|item| item.refund_tx_hash);
        self.entry.record.transactions.extend(refund);
        Ok(())
    }

    fn close_refunded(&mut self, why: impl ToString) -> Next {
        let record = &mut self.entry.record;
        (record.stage, record.escrow, record.note) = (Stage::Refunded, Usdc::ZERO, note(why));
        Next::Done
    }

    /// One that was abandoned keeps the reason for that.
    pub(super) fn close_unpaid(&mut self, why: impl ToString, may_retry: bool) -> Next {
        let record = &mut self.entry.record;
        if record.note.is_empty() {
            (record.note, record.may_retry) = (note(why), may_retry);
        }
        let transactions = i64::from(record.order_id.is_some()) + record.sends;
        (record.stage, record.escrow) = (Stage::Unpaid, Usdc::ZERO);
        record.gas = self.context.node.settings.spend.gas * transactions;
        Next::Done
    }
}
