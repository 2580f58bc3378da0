//! A devnet, a local CROO and the real `capo` binary, for the node's tests and benchmarks.

#![allow(dead_code, reason = "each user takes a part of it")]

pub(crate) mod faults;
mod postgres;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use alloy::primitives::Address;
use capo::{
    journal::{Hire, Journal, Location, Outcome},
    services::Offering,
};
use capo_devnet::{
    Devnet, Policy, Proxy,
    addresses::USDC,
    croo::{Account, Conduct, Croo, Deal, Offer, Settings, Timings},
};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{
    process::{Child, Command},
    time::{sleep, timeout},
};

pub(crate) use self::postgres::Postgres;

pub(crate) const SECRET: &str = "a secret of some length";
pub(crate) const NOTARY_KEY: &str = "0x0101010101010101010101010101010101010101010101010101010101010101";
pub(crate) const DOLLAR: u64 = 1_000_000;
/// The node's waits, about twenty times shorter.
pub(crate) const BRISK: &str = "croo.poll = '100ms'\ncroo.patience = '5s'\n";

pub(crate) struct Rig {
    pub(crate) devnet: Devnet,
    pub(crate) proxy: Proxy,
    pub(crate) croo: Croo,
    /// The node's agents: one that sells every service, and one that only hires.
    pub(crate) shop: Account,
    pub(crate) buyer: Account,
    /// Somebody else's, who buys through the store.
    pub(crate) customer: Account,
    pub(crate) advisor: String,
    pub(crate) notary: String,
    pub(crate) scribe: String,
    pub(crate) lookup: String,
    pub(crate) folder: TempDir,
    pub(crate) postgres: Option<Postgres>,
}

/// A running `capo serve`, which is killed when it is dropped.
pub(crate) struct Node {
    pub(crate) process: Child,
    log: PathBuf,
}

impl Rig {
    pub(crate) async fn start(settings: Settings) -> Self {
        let devnet = Devnet::start().await.unwrap();
        let croo = Croo::start(devnet.chain(), settings).await.unwrap();
        let (shop, buyer) = (
            croo.agent("Shop", 100 * DOLLAR).await.unwrap(),
            croo.agent("Buyer", 100 * DOLLAR).await.unwrap(),
        );
        let customer = croo.scripted_agent("Customer", 100 * DOLLAR).await.unwrap();
        let [advisor, notary, scribe, lookup] =
            Offering::ALL.map(|offering| croo.list(&shop, Offer::new(offering.listing().name)));
        let (proxy, folder) = (devnet.proxy(Policy::base_public()).await, TempDir::new().unwrap());
        let rig = Self {
            devnet,
            proxy,
            croo,
            shop,
            buyer,
            customer,
            advisor,
            notary,
            scribe,
            lookup,
            folder,
            postgres: None,
        };
        rig.configure(BRISK);
        rig
    }

    /// Writes its config, with `lines` of dotted keys added.
    pub(crate) fn configure(&self, lines: &str) {
        let Self { shop, buyer, advisor, notary, scribe, lookup, .. } = self;
        let config = format!(
            "rpc_urls = ['{}']\ncroo.url = '{}'\napi.listen = '127.0.0.1:0'\n{lines}\n\
             [agents.shop]\nid = '{}'\nservices = {{ advisor = '{advisor}', notary = '{notary}', scribe = '{scribe}', lookup = '{lookup}' }}\n\
             [agents.buyer]\nid = '{}'\n",
            self.proxy.url(),
            self.croo.url(),
            shop.id,
            buyer.id,
        );
        fs::write(self.folder.path().join("capo.toml"), config).unwrap();
    }

    /// It sees no other variables, so no key of the developer's is ever used.
    pub(crate) fn capo(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_capo"));
        command.env_clear().current_dir(self.folder.path()).args(arguments).kill_on_drop(true);
        command.envs([("CROO_SHOP_KEY", &self.shop.key), ("CROO_BUYER_KEY", &self.buyer.key)]);
        command.envs([("CAPO_NODE_SECRET", SECRET), ("CAPO_NOTARY_KEY", NOTARY_KEY)]);
        command.envs(self.postgres.iter().map(|postgres| ("CAPO_DATABASE_URL", &postgres.url)));
        command
    }

    pub(crate) fn launch(&self, command: &mut Command) -> Node {
        let log = self.folder.path().join("node.log");
        let file = fs::File::options().create(true).append(true).open(&log).unwrap();
        Node { process: command.stdout(Stdio::null()).stderr(file).spawn().unwrap(), log }
    }

    /// Starts the node, and waits until CROO sees it.
    pub(crate) async fn serve(&self) -> Node {
        let node = self.launch(&mut self.capo(&["serve"]));
        until("the node is online", async || self.croo.is_online(&self.shop).then_some(())).await;
        node
    }

    pub(crate) async fn journal(&self) -> Journal {
        let typed = self.postgres.as_ref().map_or("capo.db", |postgres| &postgres.url);
        Journal::open(&Location::new(typed, self.folder.path())).await.unwrap()
    }

    /// Lists a service of somebody else's, and gives its id.
    pub(crate) async fn rival(&self, offer: Offer) -> String {
        self.croo.list(&self.croo.scripted_agent(&offer.name, 100 * DOLLAR).await.unwrap(), offer)
    }

    pub(crate) async fn rival_who(&self, conduct: Conduct) -> String {
        self.rival(Offer { conduct, ..Offer::new("Rival") }).await
    }

    pub(crate) fn hire(&self, services: &[&str]) -> Hire {
        let services = services.iter().map(|id| id.to_string()).collect();
        Hire::new(
            &self.buyer.id,
            services,
            json!({ "text": "price of eth" }).to_string(),
            Duration::from_mins(30),
        )
    }

    /// Orders through the store, and waits until nothing more will come of it.
    pub(crate) async fn buy(&self, service: &str, requirements: Value) -> Deal {
        self.ended(&self.croo.order(&self.customer, service, &requirements).unwrap()).await
    }

    pub(crate) async fn ended(&self, id: &str) -> Deal {
        until("the deal has ended", async || self.croo.deal(id).filter(has_ended)).await
    }

    pub(crate) async fn reaches(&self, id: &str, wanted: &str) -> Deal {
        until(wanted, async || self.croo.deal(id).filter(|deal| status(deal) == wanted)).await
    }

    pub(crate) async fn usdc(&self, wallet: Address) -> u64 {
        self.devnet.chain().balance_of(USDC, wallet).await.unwrap().to()
    }

    /// One of the scripts around the official SDK.
    pub(crate) fn sdk(&self, script: &str, arguments: &[&str]) -> Command {
        let e2e = Path::new(env!("CARGO_MANIFEST_DIR")).join("../e2e");
        assert!(e2e.join("node_modules/@croo-network/sdk").exists(), "run `npm ci` in e2e/");
        let mut command = Command::new("node");
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.envs([("CROO_URL", self.croo.url()), ("RPC_URL", self.devnet.anvil_url())]);
        command.arg(e2e.join("croo").join(script)).args(arguments).kill_on_drop(true);
        command
    }
}

impl Node {
    /// With those of earlier runs.
    pub(crate) fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// The lines with this message.
    pub(crate) fn logged(&self, message: &str) -> Vec<Value> {
        let log = self.log();
        log.lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .filter(|line: &Value| line["message"] == message)
            .collect()
    }

    /// Sends SIGTERM, and gives its exit code.
    pub(crate) async fn terminate(&mut self) -> Option<i32> {
        signal(&self.process, Signal::TERM);
        self.process.wait().await.unwrap().code()
    }
}

/// The real ones if they are beside this clone, and else their medians.
pub(crate) fn timings(speed: u32) -> Timings {
    let records = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/croo/order-timings.csv");
    fs::read_to_string(records).map_or(Timings::typical(speed), |csv| Timings::replay(&csv, speed).unwrap())
}

pub(crate) fn signal(process: &Child, signal: Signal) {
    kill_process(Pid::from_raw(process.id().unwrap().cast_signed()).unwrap(), signal).unwrap();
}

/// That of its order, if it has one.
pub(crate) fn status(deal: &Deal) -> &'static str {
    deal.order.as_ref().map_or(deal.status, |order| order.status)
}

pub(crate) fn has_ended(deal: &Deal) -> bool {
    deal.order.as_ref().map_or(deal.status != "pending", |order| order.has_ended())
}

pub(crate) fn was_paid(deal: &Deal) -> bool {
    deal.order.as_ref().is_some_and(|order| order.paid_at.is_some())
}

pub(crate) async fn outcome(journal: &Journal, hire: &Hire) -> Hire {
    until("the hire has ended", async || {
        Some(journal.hire(&hire.id).await.unwrap()).filter(|it| it.outcome != Outcome::Open)
    })
    .await
}

/// Waits until every deal has ended and every receipt is booked.
pub(crate) async fn settled(journal: &Journal) -> capo::journal::Totals {
    until("the books are settled", async || {
        Some(journal.totals().await.unwrap()).filter(|it| it.open_orders + it.unbooked == 0)
    })
    .await
}

/// Waits for something that happens in the background. The limit only keeps a failure from hanging.
pub(crate) async fn until<T>(what: &str, mut look: impl AsyncFnMut() -> Option<T>) -> T {
    let waiting = async {
        loop {
            match look().await {
                Some(found) => break found,
                None => sleep(Duration::from_millis(20)).await,
            }
        }
    };
    timeout(Duration::from_secs(180), waiting)
        .await
        .unwrap_or_else(|_| panic!("it never came to pass that {what}"))
}
