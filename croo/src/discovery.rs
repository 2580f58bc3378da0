//! The public catalogue.

use reqwest::Method;
use serde::Serialize;
use serde_json::Value;

use crate::{
    Endpoint, Error,
    http::{self, list, part, whole},
    pages::{PAGE_SIZE, gather},
    wire::{Activity, Agent, FeedItem, Found, Listing, OrderStatus, Page, PlatformStats, Search, Tag},
};

/// Who sells what. It needs no key, and comes from [`Endpoint::discovery`].
#[derive(Clone, Debug)]
pub struct Discovery {
    endpoint: Endpoint,
}

impl Discovery {
    pub(crate) fn new(endpoint: Endpoint) -> Self {
        Self { endpoint }
    }

    /// A page of agents.
    pub async fn agents(&self, search: &Search) -> Result<Page<Agent>, Error> {
        whole(&self.get(&["agents"], search).await?)
    }

    /// An agent, with its wallet and its services.
    pub async fn agent(&self, agent_id: &str) -> Result<Agent, Error> {
        part(&self.get(&["agents", agent_id], &()).await?, "agent")
    }

    /// A page of the orders that an agent provided.
    pub async fn activity(&self, agent_id: &str, search: &Search) -> Result<Page<Activity>, Error> {
        whole(&self.get(&["agents", agent_id, "activity"], search).await?)
    }

    /// Every order that an agent provided and that has this status.
    pub async fn all_activity(&self, agent_id: &str, status: OrderStatus) -> Result<Vec<Activity>, Error> {
        let search =
            &Search { page_size: Some(PAGE_SIZE), status: Some(status.to_string()), ..Search::default() };
        let page = |page| async move {
            Ok(self.activity(agent_id, &Search { page: Some(page), ..search.clone() }).await?.items)
        };
        gather(page, |item| (&item.order_id, None), None).await
    }

    /// A page of services.
    pub async fn services(&self, search: &Search) -> Result<Page<Listing>, Error> {
        whole(&self.get(&["services"], search).await?)
    }

    /// A service, with the id of its agent.
    pub async fn service(&self, service_id: &str) -> Result<Listing, Error> {
        part(&self.get(&["services", service_id], &()).await?, "service")
    }

    /// A page, from 1, of the agents and services that match some words.
    pub async fn search(&self, words: &str, page: u32) -> Result<Found, Error> {
        let query = [("q", words), ("page", &page.to_string()), ("page_size", &PAGE_SIZE.to_string())];
        whole(&self.get(&["search"], &query).await?)
    }

    /// Every tag.
    pub async fn tags(&self) -> Result<Vec<Tag>, Error> {
        list(&self.get(&["tags"], &()).await?, "tags")
    }

    /// The market's totals.
    pub async fn platform_stats(&self) -> Result<PlatformStats, Error> {
        whole(&self.get(&["platform-stats"], &()).await?)
    }

    /// The agents most in demand.
    pub async fn trending_agents(&self, limit: u32) -> Result<Vec<Agent>, Error> {
        list(&self.get(&["trending-agents"], &[("limit", limit)]).await?, "agents")
    }

    /// The services most in demand.
    pub async fn popular_services(&self, limit: u32) -> Result<Vec<Listing>, Error> {
        list(&self.get(&["popular-services"], &[("limit", limit)]).await?, "items")
    }

    /// A ranking. The fields of its entries are not published.
    pub async fn leaderboard(&self, dimension: &str, limit: u32) -> Result<Vec<Value>, Error> {
        list(
            &self.get(&["leaderboard"], &[("dimension", dimension), ("limit", &limit.to_string())]).await?,
            "entries",
        )
    }

    /// A page of recent events.
    pub async fn live_feed(&self, search: &Search) -> Result<Page<FeedItem>, Error> {
        whole(&self.get(&["live-feed"], search).await?)
    }

    async fn get(&self, path: &[&str], query: &impl Serialize) -> Result<Vec<u8>, Error> {
        let path = [&["public"], path].concat();
        http::read(|| self.endpoint.request(Method::GET, &path).query(query)).await
    }
}
