//! Every paid order ends: delivered, or rejected for a refund before its deadline.

use std::{sync::Arc, time::Duration};

use backon::{ExponentialBuilder, Retryable};
use croo::wire::{Order, OrderStatus};
use jiff::Timestamp;
use tokio::time::timeout;

use super::Sale;
use crate::{
    journal::{Delivered, Stage},
    node::{
        error::Setback,
        task::{Context, Entry, Next, until},
        workshop::Job,
    },
    services::{MAX_DELIVERIES, Unserved},
};

/// Kept back from the deadline for a rejection to be mined, or a fifth of a shorter SLA.
const REJECTION_TIME: Duration = Duration::from_secs(90);
/// CROO's least, for an order that states no deadline.
const LEAST_SLA: Duration = Duration::from_secs(300);

const TOO_LATE: &str = "It could not be delivered before its deadline.";

impl Sale {
    pub(super) async fn fulfil(&mut self, entry: &mut Entry, order: &Order) -> Result<Next, Setback> {
        let window =
            order.delivery_window.filter(|seconds| *seconds > 0).map_or(LEAST_SLA, Duration::from_secs);
        let due = *entry.record.due_at.get_or_insert_with(|| Timestamp::now() + LEAST_SLA);
        let cutoff = due - REJECTION_TIME.min(window / 5);
        self.cutoff = Some(cutoff);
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
}
