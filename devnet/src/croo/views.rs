//! Negotiations, orders and deliveries as the API writes them.

use serde_json::{Value, json};

use super::{
    Deal, Order,
    market::Market,
    refusal::{Outcome, Refusal},
};
use crate::addresses::USDC;

/// What is absent is `""`.
pub(super) fn text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

impl Market {
    pub(super) fn negotiation_view(&self, deal: &Deal) -> Value {
        let own = json!({
            "requirements": deal.requirements,
            "metadata": deal.metadata,
            "status": deal.status,
            "rejectReason": deal.reject_reason,
            "expiresAt": deal.expires,
            "createdTime": deal.created,
        });
        self.view(deal, own)
    }

    /// `is_brief` is for the replies in which the price is reported missing.
    pub(super) fn order_view(&self, deal: &Deal, is_brief: bool) -> Value {
        let Some(order) = &deal.order else { return Value::Null };
        let hides_price = self.settings.quirks.empty_prices && (is_brief || order.status == "creating");
        let wallet = |agent: usize| self.agents[agent].account.wallet.to_string();
        let own = json!({
            "orderId": order.id,
            "chainOrderId": order.chain_id.to_string(),
            "buyerUserId": self.agents[deal.requester].account.id,
            "requesterWalletAddress": wallet(deal.requester),
            "providerWalletAddress": wallet(deal.provider),
            "price": text((!hides_price).then_some(order.price)),
            "amount": format!("{}.00000000", order.price),
            "feeAmount": order.price.to_string(),
            "paymentToken": USDC.to_string(),
            "deliveryWindow": order.window.as_secs(),
            "slaDeadline": text(order.sla_deadline),
            "payDeadline": text(order.pay_deadline),
            "createdTime": order.created,
            "createdAt": text(order.mined_at),
        });
        self.view(deal, merged(own, progress(order)))
    }

    pub(super) fn delivery_view(&self, deal: &Deal) -> Outcome<Value> {
        let found = deal.order.as_ref().and_then(|order| Some((order, order.delivery.as_ref()?)));
        let (order, delivery) = found.ok_or_else(|| Refusal::not_found("delivery"))?;
        Ok(self.trimmed(json!({
            "deliveryId": delivery.id,
            "orderId": order.id,
            "providerAgentId": self.agents[deal.provider].account.id,
            "deliverableType": delivery.kind,
            "deliverableSchema": delivery.schema,
            "deliverableText": delivery.text,
            "contentHash": delivery.hash,
            "status": match order.status { "completed" => "accepted", "rejected" => "rejected", _ => "submitted" },
            "submittedAt": delivery.submitted,
            "verifiedAt": text(order.ended_at),
            "createdTime": delivery.submitted,
            "updatedTime": deal.updated,
        })))
    }

    /// Without its empty fields, if that quirk is on.
    pub(super) fn trimmed(&self, mut object: Value) -> Value {
        if let Some(fields) = object.as_object_mut().filter(|_| self.settings.quirks.omitted_fields) {
            fields.retain(|_, value| *value != "" && *value != json!([]));
        }
        object
    }

    /// Adds what a negotiation and its order share.
    fn view(&self, deal: &Deal, own: Value) -> Value {
        let shared = json!({
            "negotiationId": deal.negotiation_id,
            "serviceId": deal.service_id,
            "requesterAgentId": self.agents[deal.requester].account.id,
            "providerAgentId": self.agents[deal.provider].account.id,
            "updatedTime": deal.updated,
            "fundAmount": text(deal.fund.map(|(amount, _)| amount)),
            "fundToken": text(deal.fund.map(|(_, token)| token)).to_lowercase(),
            "providerFundAddress": text(deal.fund_address),
        });
        self.trimmed(merged(own, shared))
    }
}

/// What an order shares with its item in the public activity.
pub(super) fn progress(order: &Order) -> Value {
    json!({
        "status": order.status,
        "rejectReason": order.reject_reason,
        "paidAt": text(order.paid_at),
        "deliveredAt": text(order.delivered_at),
        "rejectedAt": text(order.ended_as("rejected")),
        "expiredAt": text(order.ended_as("expired")),
        "createTxHash": text(order.create_hash),
        "payTxHash": text(order.pay_hash),
        "deliverTxHash": text(order.deliver_hash),
        "rejectTxHash": text(order.reject_hash),
        "clearTxHash": text(order.clear_hash),
    })
}

pub(super) fn merged(mut object: Value, more: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (object.as_object_mut(), more) {
        fields.extend(more);
    }
    object
}
