//! A local CROO: its REST API, discovery and socket, settling in USDC on the devnet.
//!
//! It shares no code with the `croo` crate, so that a mistake there cannot be repeated here.

mod api;
mod bundler;
mod calls;
mod catalogue;
mod demo;
mod market;
mod negotiations;
mod objects;
mod orders;
mod payload;
mod quirks;
mod records;
mod refusal;
mod scripts;
mod settlement;
mod socket;
mod timings;
mod views;

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use alloy::{
    primitives::{Address, U256},
    sol_types::SolValue,
};
use tokio::{sync::mpsc, task::JoinHandle};

pub use self::{
    api::Request,
    demo::{Cast, Role},
    quirks::Quirks,
    records::{Account, Deal, Delivery, Offer, Order},
    refusal::Refusal,
    scripts::Conduct,
    timings::{Timing, Timings},
};
use self::{
    market::{Shared, new_id},
    negotiations::Proposal,
    records::{Agent, Service},
    socket::Line,
};
use crate::{Chain, Proxy, Result, addresses::*, background};

/// What the paymaster takes for one operation, in base units of USDC: half the gas of a reported hire.
pub const GAS: u64 = 5_688;

#[derive(Clone, Debug)]
pub struct Settings {
    pub quirks: Quirks,
    pub timings: Timings,
    /// Of the quirks' chances.
    pub seed: u64,
    /// CROO's are unknown.
    pub negotiation_window: Duration,
    pub pay_window: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        let window = Duration::from_mins(10);
        Self {
            quirks: Quirks::default(),
            timings: Timings::default(),
            seed: 0,
            negotiation_window: window,
            pay_window: window,
        }
    }
}

/// What passed since [`Croo::record`].
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    pub requests: Vec<Request>,
    pub events: Vec<SentEvent>,
}

#[derive(Clone, Debug)]
pub struct SentEvent {
    pub at: Instant,
    pub kind: &'static str,
    pub negotiation_id: String,
}

/// A running local CROO. Dropping it closes its port.
pub struct Croo {
    server: api::Server,
    serving: JoinHandle<std::io::Result<()>>,
}

impl Croo {
    /// Places CROO's contracts on `chain`, and serves on a free port of 127.0.0.1.
    pub async fn start(chain: &Chain, settings: Settings) -> Result<Self> {
        bundler::place_contracts(chain).await?;
        let (bundler, errands) = mpsc::unbounded_channel();
        background::spawn(bundler::run(chain.clone(), errands));

        let (url, listener) = background::adopt(Proxy::listen(0)?)?;
        let server = api::Server { market: Shared::new(settings, bundler), chain: chain.clone(), url };
        let serving = background::spawn(axum::serve(listener, api::routes(server.clone())).into_future());
        Ok(Self { server, serving })
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// Registers an agent for a client to run, with this many base units of USDC in a new wallet.
    pub async fn agent(&self, name: &str, usdc: u64) -> Result<Account> {
        self.register(name, usdc, false).await
    }

    /// Registers an agent that pays for what it orders, and serves each of its offers by its [`Conduct`].
    pub async fn scripted_agent(&self, name: &str, usdc: u64) -> Result<Account> {
        self.register(name, usdc, true).await
    }

    /// Gives the service's id.
    pub fn list(&self, agent: &Account, offer: Offer) -> String {
        let id = new_id();
        self.server.market.lock().services.push(Service {
            id: id.clone(),
            agent: agent.index,
            offer,
            is_listed: true,
        });
        id
    }

    /// Takes a service out of the catalogue.
    pub fn withdraw(&self, service_id: &str) {
        self.edit(service_id, |service| service.is_listed = false);
    }

    pub fn set_price(&self, service_id: &str, price: u64) {
        self.edit(service_id, |service| service.offer.price = price);
    }

    pub fn set_quirks(&self, quirks: Quirks) {
        self.server.market.lock().settings.quirks = quirks;
    }

    /// Opens a negotiation for `buyer`, as the store does, and gives its id.
    pub fn order(
        &self,
        buyer: &Account,
        service_id: &str,
        requirements: &serde_json::Value,
    ) -> Result<String, Refusal> {
        let proposal = Proposal {
            service_id: service_id.into(),
            requirements: requirements.to_string(),
            ..Proposal::default()
        };
        let mut market = self.server.market.lock();
        market.negotiate(buyer.index, proposal, true).map(|deal| market.deals[deal].negotiation_id.clone())
    }

    /// By the id of its negotiation or of its order.
    pub fn deal(&self, id: &str) -> Option<Deal> {
        let market = self.server.market.lock();
        market.places.get(id).map(|&place| market.deals[place].clone())
    }

    /// Looks at every deal, the oldest first.
    pub fn deals<T>(&self, look: impl FnOnce(&[Deal]) -> T) -> T {
        look(&self.server.market.lock().deals)
    }

    pub fn is_online(&self, agent: &Account) -> bool {
        self.server.market.lock().agents[agent.index].is_online()
    }

    /// How often a payment was asked for an order that already had one.
    pub fn repeated_payments(&self) -> usize {
        self.server.market.lock().repeated_payments
    }

    /// Resolves when a client's next payment has been taken, and not yet answered.
    pub async fn next_payment(&self) {
        let taken = self.server.market.lock().payment_taken.clone();
        taken.notified().await;
    }

    /// Starts a new recording, and gives the last one.
    pub fn record(&self) -> Traffic {
        self.server.market.lock().traffic.replace(Traffic::default()).unwrap_or_default()
    }

    async fn register(&self, name: &str, usdc: u64, is_scripted: bool) -> Result<Account> {
        let chain = &self.server.chain;
        let wallet = chain.deploy("AgentWallet", GOVERNOR, &ENTRY_POINT.abi_encode()).await?;
        if usdc > 0 {
            chain.fund(USDC, wallet, U256::from(usdc)).await?;
        }
        Ok(self.enrol(name, wallet, is_scripted))
    }

    /// Puts an agent in the catalogue under a wallet that CROO does not operate.
    pub fn name_wallet(&self, name: &str, wallet: Address) -> Account {
        self.enrol(name, wallet, true)
    }

    fn enrol(&self, name: &str, wallet: Address, is_scripted: bool) -> Account {
        let (key, mut market) = (format!("croo_sk_{}", new_id().replace('-', "")), self.server.market.lock());
        let account = Account { id: new_id(), name: name.into(), key, wallet, index: market.agents.len() };
        market.agents.push(Agent {
            account: account.clone(),
            created: jiff::Timestamp::now(),
            line: Line::Free,
            was_online: is_scripted,
            is_scripted,
            events: VecDeque::new(),
            in_flight: 0,
        });
        account
    }

    fn edit(&self, service_id: &str, change: impl FnOnce(&mut Service)) {
        self.server.market.lock().services.iter_mut().find(|service| service.id == service_id).map(change);
    }
}

impl Drop for Croo {
    fn drop(&mut self) {
        self.serving.abort();
    }
}
