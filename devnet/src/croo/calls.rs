//! The calls that need an agent's key.

use std::time::Instant;

use serde_json::{Value, json};

use super::{
    Deal,
    api::{Request, Server},
    market::Market,
    refusal::{Outcome, Refusal},
    views::text,
};
use crate::addresses::USDC;

const USUAL_PAGE: usize = 20;

impl Market {
    pub(super) fn read(&self, agent: usize, path: &[&str], request: &Request) -> Outcome<Value> {
        let has = |status: &str| ["", status].contains(&request.parameter("status"));
        Ok(match path {
            ["orders", "negotiate"] => {
                let deals = self.deals_in_role(agent, request.parameter("role"), &["requester", ""])?;
                let page = request.page(deals.into_iter().filter(|deal| has(deal.status)), USUAL_PAGE);
                self.trimmed(
                    json!({ "negotiations": Vec::from_iter(page.map(|deal| self.negotiation_view(deal))) }),
                )
            }
            ["orders", "negotiate", id] => {
                json!({ "negotiation": self.negotiation_view(&self.deals[self.negotiation_of(agent, id)?]) })
            }
            ["orders"] => {
                let mut deals = self.deals_in_role(agent, request.parameter("role"), &["buyer"])?;
                deals.retain(|deal| deal.visible_order().is_some_and(|order| has(order.status)));
                let page = request.page(deals.into_iter(), USUAL_PAGE);
                self.trimmed(
                    json!({ "orders": Vec::from_iter(page.map(|deal| self.order_view(deal, true))) }),
                )
            }
            ["orders", id] => {
                let deal = &self.deals[self.order_of(agent, id)?];
                let stale = deal.stale.as_ref().filter(|(until, _)| Instant::now() < *until);
                json!({ "order": stale.map_or_else(|| self.order_view(deal, false), |(_, view)| view.clone()) })
            }
            ["orders", id, "delivery"] => {
                json!({ "delivery": self.delivery_view(&self.deals[self.order_of(agent, id)?])? })
            }
            _ => return Err(Refusal::not_found("route")),
        })
    }

    /// `buyer` holds this list's names for the side that pays.
    fn deals_in_role(&self, agent: usize, role: &str, buyer: &[&str]) -> Outcome<Vec<&Deal>> {
        let mut deals: Vec<&Deal> = match role {
            "provider" => {
                self.deals.iter().filter(|deal| deal.provider == agent && !deal.is_hidden).collect()
            }
            role if buyer.contains(&role) => {
                self.deals.iter().filter(|deal| deal.requester == agent).collect()
            }
            _ => return Err(Refusal::invalid(format!("role must be {} or provider", buyer[0]))),
        };
        if !self.settings.quirks.oldest_first {
            deals.reverse();
        }
        Ok(deals)
    }
}

impl Server {
    pub(super) async fn write(&self, agent: usize, path: &[&str], request: &Request) -> Outcome<Value> {
        match path {
            ["orders", "negotiate"] => {
                let has_usdc = self.usdc(agent).await? > 0;
                let mut market = self.market.lock();
                let deal = market.negotiate(agent, request.json()?, has_usdc)?;
                Ok(json!({ "negotiation": market.negotiation_view(&market.deals[deal]) }))
            }
            ["orders", "negotiate", id, "accept"] => {
                let mut market = self.market.lock();
                let deal = market.negotiation_of(agent, id)?;
                market.accept(agent, deal, &request.field("providerFundAddress")?)?;
                let deal = &market.deals[deal];
                Ok(
                    json!({ "negotiation": market.negotiation_view(deal), "order": market.order_view(deal, true) }),
                )
            }
            ["orders", "negotiate", id, "reject"] => {
                let mut market = self.market.lock();
                let deal = market.negotiation_of(agent, id)?;
                market.decline(agent, deal, &request.field("reason")?).map(|()| json!({}))
            }
            ["orders", id, action] => self.transact(agent, id, action, request).await,
            ["objects", "upload-url"] => self.upload_url(request),
            ["objects", "download-url"] => self.download_url(request),
            _ => Err(Refusal::not_found("route")),
        }
    }

    /// Answers once there is a transaction, with the order as it stood when that was sent.
    async fn transact(&self, agent: usize, id: &str, action: &str, request: &Request) -> Outcome<Value> {
        let usdc = self.usdc(agent).await?;
        let (mut reply, sent) = {
            let mut market = self.market.lock();
            let deal = market.order_of(agent, id)?;
            let before = market.order_view(&market.deals[deal], false);
            let sent = match action {
                "pay" => market.pay(agent, deal, usdc),
                "deliver" => market.deliver(agent, deal, request.json()?, usdc),
                "reject" => market.reject(agent, deal, &request.field("reason")?, usdc),
                _ => Err(Refusal::not_found("route")),
            }?;
            market.deals[deal].stale = Some((Instant::now() + market.settings.quirks.stale_reads, before));
            let mut reply = json!({ "order": market.order_view(&market.deals[deal], action == "pay") });
            if let Ok(delivery) = market.delivery_view(&market.deals[deal]) {
                reply["delivery"] = delivery;
            }
            (reply, sent)
        };
        reply["txHash"] = text(sent.await.transaction).into();
        Ok(reply)
    }

    async fn usdc(&self, agent: usize) -> Outcome<u64> {
        let wallet = self.market.lock().agents[agent].account.wallet;
        Ok(self.chain.balance_of(USDC, wallet).await.map_err(|_| Refusal::internal())?.saturating_to())
    }
}
