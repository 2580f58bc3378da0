//! The one place where the node pays.

use croo::{
    Deal, PayError,
    wire::{Mismatch, Order, OrderStatus, Refusal, Terms, USDC},
};

use super::Purchase;
use crate::{
    journal::{Record, Stage},
    node::{
        error::Setback,
        task::{Context, Next},
    },
    usdc::Usdc,
};

/// An order takes only one payment however often it is sent, but each that fails on the chain costs gas.
const MAX_SENDS: i64 = 5;

impl Purchase {
    pub(super) async fn pay(&mut self, deal: &mut Deal, order: &Order) -> Result<Next, Setback> {
        let Context { node, .. } = self.context.clone();
        let (agreed, caps) = (self.entry.record.clone(), &node.settings.spend);
        if agreed.sends >= MAX_SENDS {
            return Ok(self.abandon("Its payment kept failing, so the order is left to expire.", false));
        }
        // What was seen of an earlier payment must not wait in the queue with this one.
        self.entry.save(&node).await?;
        let terms = Terms {
            service_id: agreed.service_id.clone(),
            price: agreed.price.units(),
            token: USDC,
            fund: None,
        };
        let ready = match node.draining.run_until_cancelled(node.payments.prepare(deal, order, &terms)).await
        {
            Some(Ok(ready)) => ready,
            None => return Ok(Next::Soon),
            Some(Err(PayError::NotPayable)) => return Ok(Next::Again),
            Some(Err(PayError::Croo(error))) => return self.bear(error),
            Some(Err(PayError::Mismatch(Mismatch::Unpriced))) => {
                let next = self.await_order();
                return Ok(if matches!(next, Next::Watch(_)) { Next::Soon } else { next });
            }
            Some(Err(PayError::Mismatch(Mismatch::Price { asked, .. }))) => {
                let why = format!("The order costs {}, and {} was listed.", Usdc::from(asked), agreed.price);
                return Ok(self.abandon(why, false));
            }
            Some(Err(PayError::Mismatch(mismatch))) => {
                return Ok(self.abandon(format!("It was not paid: {mismatch}."), false));
            }
        };

        let (price, sends) = (Usdc::from(ready.price), agreed.sends + 1);
        let gas = caps.gas * (1 + sends);
        let mut paying = Record { stage: Stage::Paying, price, escrow: price, gas, sends, ..agreed.clone() };
        paying.observe(&ready.order);
        paying.due_at = Some(ready.order.pay_deadline.unwrap_or(self.hire.deadline));
        if let Err(denial) = node.journal.reserve(&paying, caps).await? {
            return Ok(self.abandon(denial, false));
        }
        self.entry.adopt(paying);
        self.has_held = true;

        // A drain waits for the reply, and not for the block.
        let cut_off = async {
            node.draining.cancelled().await;
            tokio::time::sleep(2 * node.poll()).await;
        };
        let sent = tokio::select! {
            sent = ready.send() => sent,
            () = cut_off => return Ok(Next::Soon),
        };
        match sent {
            Ok(()) => Ok(Next::Again),
            Err(error) if error.may_have_acted() => Err(error.into()),
            Err(error) => {
                node.journal.retract_payment(&self.entry.record).await?;
                let record = &mut self.entry.record;
                (record.stage, record.gas, record.sends) = (agreed.stage, agreed.gas, agreed.sends);
                record.due_at = agreed.due_at;
                if error.is(Refusal::is_underfunded) {
                    return Ok(self.abandon("The agent's wallet cannot cover the price and its gas.", false));
                }
                // The order may have moved on, and a wallet's trouble may pass. Both show at a later look.
                self.bear(error)
            }
        }
    }

    /// A payment from before a restart keeps its wallet's turn as a new one would, and as long.
    pub(super) async fn await_payment(&mut self, deal: &mut Deal, order: &Order) -> Result<Next, Setback> {
        let Context { node, agent } = &self.context;
        let record = &mut self.entry.record;
        (record.stage, record.sends) = (Stage::Paying, record.sends.max(1));
        self.entry.save(node).await?;
        if std::mem::replace(&mut self.has_held, true) {
            return Ok(Next::Watch(None));
        }
        let holding =
            async { node.payments.turn(agent.wallet).await.hold(deal, order, OrderStatus::Paying).await };
        Ok(node.draining.run_until_cancelled(holding).await.map_or(Next::Soon, |()| Next::Again))
    }
}
