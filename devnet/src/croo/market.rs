//! The local CROO's state. Every change is made at once under one lock, and what takes time is a timer.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, Weak},
    time::Duration,
};

use tokio::sync::{Notify, mpsc};

use super::{
    Deal, Order, Settings, Traffic,
    bundler::Errand,
    records::{Agent, Service},
    refusal::{Outcome, Refusal, require},
};
use crate::background;

pub(super) struct Market {
    pub(super) settings: Settings,
    pub(super) agents: Vec<Agent>,
    pub(super) services: Vec<Service>,
    pub(super) deals: Vec<Deal>,
    /// Each deal's place, by the id of its negotiation and of its order.
    pub(super) places: HashMap<String, usize>,
    /// Stored files by key: the content type, and the bytes once they are put.
    pub(super) objects: HashMap<String, (String, Option<Vec<u8>>)>,
    pub(super) traffic: Option<Traffic>,
    pub(super) repeated_payments: usize,
    pub(super) payment_taken: Arc<Notify>,
    pub(super) bundler: mpsc::UnboundedSender<Errand>,
    random: fastrand::Rng,
    this: Weak<Mutex<Self>>,
}

#[derive(Clone)]
pub(super) struct Shared(Arc<Mutex<Market>>);

impl Shared {
    pub(super) fn new(settings: Settings, bundler: mpsc::UnboundedSender<Errand>) -> Self {
        Self(Arc::new_cyclic(|this| {
            Mutex::new(Market {
                random: fastrand::Rng::with_seed(settings.seed),
                settings,
                agents: Vec::new(),
                services: Vec::new(),
                deals: Vec::new(),
                places: HashMap::new(),
                objects: HashMap::new(),
                traffic: None,
                repeated_payments: 0,
                payment_taken: Arc::default(),
                bundler,
                this: this.clone(),
            })
        }))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Market> {
        background::locked(&self.0)
    }
}

impl Market {
    pub(super) fn after(&self, delay: Duration, job: impl FnOnce(&mut Self) + Send + 'static) {
        self.when(async move { tokio::time::sleep(delay).await }, |market, ()| job(market));
    }

    /// Runs `job` with what `wait` gives, unless the market is gone by then.
    pub(super) fn when<T>(
        &self,
        wait: impl Future<Output = T> + Send + 'static,
        job: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let this = self.this.clone();
        background::spawn(async move {
            let value = wait.await;
            if let Some(shared) = this.upgrade().map(Shared) {
                job(&mut shared.lock(), value);
            }
        });
    }

    pub(super) fn chance(&mut self, percent: fn(&super::Quirks) -> u8) -> bool {
        self.random.u8(..100) < percent(&self.settings.quirks)
    }

    pub(super) fn agent_with_key(&self, key: &str) -> Option<usize> {
        self.agents.iter().position(|agent| agent.account.key == key)
    }

    pub(super) fn listed(&self, service_id: &str) -> Outcome<usize> {
        let place = self.services.iter().position(|service| service.is_listed && service.id == service_id);
        place.ok_or_else(|| Refusal::not_found("service"))
    }

    /// The deal with this negotiation, which `agent` must be a party to.
    pub(super) fn negotiation_of(&self, agent: usize, id: &str) -> Outcome<usize> {
        self.deal_of(agent, id, "negotiation", |deal| deal.negotiation_id == id)
    }

    /// The deal with this order, which `agent` must be a party to.
    pub(super) fn order_of(&self, agent: usize, id: &str) -> Outcome<usize> {
        self.deal_of(agent, id, "order", |deal| deal.visible_order().is_some_and(|order| order.id == id))
    }

    fn deal_of(&self, agent: usize, id: &str, what: &str, fits: impl Fn(&Deal) -> bool) -> Outcome<usize> {
        let place = self.places.get(id).copied().filter(|&place| fits(&self.deals[place]));
        let place = place.ok_or_else(|| Refusal::not_found(what))?;
        let Deal { requester, provider, .. } = self.deals[place];
        require(agent == requester || agent == provider, || Refusal::forbidden("not a party to it"))?;
        Ok(place)
    }

    /// The order of a deal that was accepted, to be changed.
    pub(super) fn order(&mut self, deal: usize) -> &mut Order {
        self.deals[deal].updated = jiff::Timestamp::now();
        self.deals[deal].order.get_or_insert_default()
    }
}

impl Deal {
    pub(super) fn visible_order(&self) -> Option<&Order> {
        self.order.as_ref().filter(|order| !order.is_hidden)
    }
}

pub(super) fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}
