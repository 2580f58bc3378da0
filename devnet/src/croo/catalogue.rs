//! The public discovery API.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::{
    Deal, Order,
    api::Request,
    market::Market,
    records::Service,
    refusal::{Outcome, Refusal},
    views::{merged, progress, text},
};

const USUAL_PAGE: usize = 10;

impl Market {
    pub(super) fn browse(&self, path: &[&str], request: &Request) -> Outcome<Value> {
        let page = |items: Vec<Value>| Vec::from_iter(request.page(items.into_iter(), USUAL_PAGE));
        let paged =
            |name: &str, items: Vec<Value>| json!({ "total": items.len().to_string(), name: page(items) });
        let top = |mut items: Vec<Value>, count: &str| {
            items.sort_by_key(|item| {
                Reverse(item[count].as_str().and_then(|count| count.parse::<u64>().ok()))
            });
            Vec::from_iter(items.into_iter().take(request.number("limit").unwrap_or(USUAL_PAGE)))
        };
        let words = request.parameter(if path == ["search"] { "q" } else { "search" }).to_lowercase();
        let (agents, services) = (|| self.agents_named(&words), || self.services_named(&words, request));
        Ok(self.trimmed(match path {
            ["agents"] => paged("agents", agents()),
            ["agents", id] => json!({ "agent": self.profile(self.agent_with_id(id)?) }),
            ["agents", id, "activity"] => paged("items", self.activity(self.agent_with_id(id)?, request)),
            ["services"] => paged("items", services()),
            ["services", id] => json!({ "service": self.service_item(&self.services[self.listed(id)?]) }),
            ["search"] => {
                let total = (agents().len() + services().len()).to_string();
                json!({ "agents": page(agents()), "services": page(services()), "total": total })
            }
            ["tags"] => json!({ "tags": [{ "id": "1", "slug": "defi", "name": "DeFi", "parentId": "0", "sortOrder": 1 }] }),
            ["platform-stats"] => json!({
                "totalAgents": agents().len().to_string(),
                "totalServices": services().len().to_string(),
                "totalOrders": self.orders().count().to_string(),
                "totalVolume": volume(self.orders()).to_string(),
                "updatedTimeUnix": jiff::Timestamp::now().as_second().to_string(),
            }),
            ["trending-agents"] => json!({ "agents": top(agents(), "completedOrders") }),
            ["popular-services"] => json!({ "items": top(services(), "orders7d") }),
            ["leaderboard"] => json!({ "entries": top(agents(), "totalVolume") }),
            ["live-feed"] => paged("items", self.orders().rev().map(feed_item).collect()),
            _ => return Err(Refusal::not_found("route")),
        }))
    }

    fn orders(&self) -> impl DoubleEndedIterator<Item = (&Deal, &Order)> + Clone {
        self.deals.iter().filter_map(|deal| Some((deal, deal.visible_order()?)))
    }

    fn agent_with_id(&self, id: &str) -> Outcome<usize> {
        self.agents.iter().position(|agent| agent.account.id == id).ok_or_else(|| Refusal::not_found("agent"))
    }

    fn services_of(&self, agent: usize) -> impl Iterator<Item = &Service> {
        self.services.iter().filter(move |service| service.is_listed && service.agent == agent)
    }

    fn agents_named(&self, words: &str) -> Vec<Value> {
        let found = self.agents.iter().filter(|agent| agent.account.name.to_lowercase().contains(words));
        found.map(|agent| self.agent_item(agent.account.index)).collect()
    }

    fn services_named(&self, words: &str, request: &Request) -> Vec<Value> {
        let bound = |name: &str, otherwise: u64| request.parameter(name).parse().unwrap_or(otherwise);
        let prices = bound("min_price", 0)..=bound("max_price", u64::MAX);
        let fits =
            |it: &&Service| prices.contains(&it.offer.price) && it.offer.name.to_lowercase().contains(words);
        self.services.iter().filter(|it| it.is_listed).filter(fits).map(|it| self.service_item(it)).collect()
    }

    fn agent_item(&self, place: usize) -> Value {
        let (agent, provided) =
            (&self.agents[place], self.orders().filter(|(deal, _)| deal.provider == place));
        let completed = provided.clone().filter(|(_, order)| order.status == "completed").count();
        let ended =
            provided.clone().filter(|(_, order)| order.paid_at.is_some() && order.has_ended()).count();
        let volume = volume(provided);
        self.trimmed(json!({
            "agentId": agent.account.id,
            "name": agent.account.name,
            "description": "",
            "avatar": "",
            "status": if agent.was_online { "active" } else { "draft" },
            "createdTime": agent.created,
            "minServicePrice": text(self.services_of(place).map(|service| service.offer.price).min()),
            "completedOrders": completed.to_string(),
            "totalEarned": (volume - volume / 10).to_string(),
            "totalVolume": volume.to_string(),
            "completionRate": (100 * completed).checked_div(ended).unwrap_or_default(),
            "avgDeliveryText": "",
            "onlineStatus": if agent.is_online() { "online" } else { "offline" },
            "skillTagSlugs": ["defi"],
        }))
    }

    /// The one place that is sure to have schemas.
    fn profile(&self, agent: usize) -> Value {
        let kind = |schema: &[Value]| if schema.is_empty() { "text" } else { "schema" };
        let detailed = |service @ Service { offer, .. }: &Service| {
            let details = json!({
                "requirementType": kind(&offer.requirement_schema),
                "requirementText": "",
                "requirementSchema": json!(offer.requirement_schema).to_string(),
                "deliverableType": kind(&offer.deliverable_schema),
                "deliverableText": "",
                "deliverableSchema": json!(offer.deliverable_schema).to_string(),
                "requireFundTransfer": offer.transfers_funds,
            });
            self.trimmed(merged(self.service_item(service), details))
        };
        let services = Vec::from_iter(self.services_of(agent).map(detailed));
        merged(
            self.agent_item(agent),
            json!({ "walletAddress": self.agents[agent].account.wallet, "services": services }),
        )
    }

    fn service_item(&self, Service { id, agent, offer, .. }: &Service) -> Value {
        json!({
            "serviceId": id,
            "agentId": self.agents[*agent].account.id,
            "name": offer.name,
            "description": "",
            "price": offer.price.to_string(),
            "slaMinutes": offer.sla.as_secs().div_ceil(60),
            "orders7d": self.orders().filter(|(deal, _)| deal.service_id == *id).count().to_string(),
        })
    }

    fn activity(&self, agent: usize, request: &Request) -> Vec<Value> {
        let item = |(deal, order): (&Deal, &Order)| {
            let own = json!({
                "orderId": order.id,
                "buyerAddrShort": format!("{:#}", self.agents[deal.requester].account.wallet),
                "serviceName": self.services[deal.service].offer.name,
                "amount": order.price.to_string(),
                "settledAt": text(order.ended_as("completed")),
                "refundTxHash": text(order.refund_hash.filter(|_| order.status == "expired" && order.paid_at.is_some())),
            });
            self.trimmed(merged(own, progress(order)))
        };
        let has = |status: &str| ["", status].contains(&request.parameter("status"));
        self.orders()
            .rev()
            .filter(|(deal, order)| deal.provider == agent && has(order.status))
            .map(item)
            .collect()
    }
}

fn volume<'a>(orders: impl Iterator<Item = (&'a Deal, &'a Order)>) -> u64 {
    orders.filter(|(_, order)| order.status == "completed").map(|(_, order)| order.price).sum()
}

fn feed_item((deal, order): (&Deal, &Order)) -> Value {
    json!({
        "id": deal.negotiation_id,
        "eventType": format!("order_{}", order.status),
        "refType": "order",
        "refId": order.id,
        "metadataJson": "{}",
        "createdTime": deal.updated,
    })
}
