//! What agents may do with an order.

use alloy::primitives::keccak256;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::{
    Delivery, GAS,
    market::{Market, new_id},
    payload,
    refusal::{Outcome, Refusal, require},
    settlement::{Sent, Step},
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Submission {
    pub(super) deliverable_type: String,
    pub(super) deliverable_text: String,
    pub(super) deliverable_schema: String,
}

/// `usdc` is what the agent's wallet holds.
impl Market {
    pub(super) fn pay(&mut self, agent: usize, deal: usize, usdc: u64) -> Outcome<Sent> {
        require(agent == self.deals[deal].requester, || Refusal::forbidden("only the requester may pay"))?;
        let order = self.order(deal);
        let (price, is_payable) = (order.price, order.awaits_payment());
        self.repeated_payments += usize::from(order.status == "paying" || order.paid_at.is_some());
        require(is_payable, || {
            Refusal::bad("INVALID_STATUS", "order can only be paid when status is created")
        })?;
        self.require_wallet(agent, usdc, true)?;
        require(usdc - GAS >= price, || {
            Refusal::bad("insufficient_balance", "ERC20: transfer amount exceeds balance")
        })?;
        self.order(deal).status = "paying";
        if !self.agents[agent].is_scripted {
            self.payment_taken.notify_waiters();
        }
        Ok(self.submit(deal, Step::Pay))
    }

    pub(super) fn deliver(
        &mut self,
        agent: usize,
        deal: usize,
        submission: Submission,
        usdc: u64,
    ) -> Outcome<Sent> {
        self.require_provider(agent, deal)?;
        require(self.order(deal).awaits_delivery(), || {
            Refusal::bad("INVALID_STATUS", "order can only be delivered when status is paid")
        })?;
        let delivery =
            submission.into_delivery(&self.services[self.deals[deal].service].offer.deliverable_schema)?;
        self.require_wallet(agent, usdc, false)?;
        let (order, step) = (self.order(deal), Step::Deliver(delivery.hash));
        (order.status, order.delivery) = ("delivering", Some(delivery));
        Ok(self.submit(deal, step))
    }

    pub(super) fn reject(&mut self, agent: usize, deal: usize, reason: &str, usdc: u64) -> Outcome<Sent> {
        require(self.order(deal).is_idle(), || {
            Refusal::bad("INVALID_STATUS", "order cannot be rejected now")
        })?;
        if self.order(deal).paid_at.is_some() {
            self.require_provider(agent, deal)?;
        }
        self.require_wallet(agent, usdc, false)?;
        let order = self.order(deal);
        (order.status, order.reject_reason) = ("rejecting", reason.into());
        Ok(self.submit(deal, Step::Reject { by: agent }))
    }

    fn require_wallet(&self, agent: usize, usdc: u64, is_payment: bool) -> Outcome {
        let collides = is_payment || self.settings.quirks.all_operations_collide;
        require(!collides || self.agents[agent].in_flight == 0, || {
            Refusal::bad("NONCE_ERROR", "AA25 invalid account nonce")
        })?;
        require(usdc >= GAS, || Refusal::bad("PIMLICO_ERROR", "the paymaster cannot be paid"))
    }
}

impl Submission {
    /// The hash is of the bytes as they came, and a payload is then kept as `jsonb`.
    fn into_delivery(self, listed: &[Value]) -> Outcome<Delivery> {
        let Self { deliverable_type: kind, deliverable_text: text, deliverable_schema: json } = self;
        let (hash, schema) = match kind.as_str() {
            "text" if !text.is_empty() => (keccak256(&text), String::new()),
            "schema" => (keccak256(&json), payload::stored(&json, listed)?),
            _ => return Err(Refusal::invalid("deliverableType must be text or schema, with its content")),
        };
        Ok(Delivery { kind, text, schema, id: new_id(), hash, submitted: Timestamp::now() })
    }
}
