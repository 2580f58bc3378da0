//! The agents of the demo.

use std::{collections::BTreeMap, time::Duration};

use serde::Serialize;

use super::{Account, Conduct, Croo, Offer};
use crate::{
    Result,
    archive::{self, Archive},
};

const FLOAT: u64 = 25_000_000;
const CROWD: [&str; 10] = [
    "Mirror Left",
    "Mirror Right",
    "Price Desk",
    "Gas Watch",
    "Flaky Feed",
    "News Wire",
    "Risk Scan",
    "Daily Digest",
    "Yield Scout",
    "Night Trader",
];

/// Who is on the demo's CROO.
#[derive(Debug, Serialize)]
pub struct Cast {
    pub url: String,
    /// For a node to run.
    pub agents: Vec<Role>,
    /// The ids of scripted providers' services, by name.
    pub rivals: BTreeMap<&'static str, String>,
}

#[derive(Debug, Serialize)]
pub struct Role {
    #[serde(flatten)]
    pub account: Account,
    pub services: BTreeMap<&'static str, String>,
}

impl Croo {
    pub async fn cast_demo(&self) -> Result<Cast> {
        let mut cast = Cast { url: self.url().into(), agents: Vec::new(), rivals: BTreeMap::new() };
        for (name, services) in
            [("advisor", &["advisor", "lookup"][..]), ("notary", &["notary", "scribe"]), ("trader", &[])]
        {
            let account = self.agent(name, FLOAT).await?;
            let services =
                services.iter().map(|&service| (service, self.list(&account, Offer::new(service)))).collect();
            cast.agents.push(Role { account, services });
        }
        let rival = self.scripted_agent("Rival", FLOAT).await?;
        for (name, conduct) in
            [("echo", Conduct::Echoes), ("silent", Conduct::NeverAnswers), ("idle", Conduct::NeverDelivers)]
        {
            cast.rivals.insert(
                name,
                self.list(&rival, Offer { conduct, sla: Duration::from_secs(30), ..Offer::new(name) }),
            );
        }
        Ok(cast)
    }

    /// Has some scripted agents hire each other for as long as it is awaited, two of them in a ring.
    pub async fn bustle(&self) -> Result<()> {
        let mut agents = Vec::new();
        for name in CROWD {
            let agent = self.scripted_agent(name, 40 * FLOAT).await?;
            let conduct = if name == "Flaky Feed" { Conduct::RejectsAfterPayment } else { Conduct::Echoes };
            let service = self.list(&agent, Offer { conduct, ..Offer::new(&format!("{name} report")) });
            agents.push((agent, service));
        }
        let mut random = fastrand::Rng::with_seed(0);
        for order in 0.. {
            let (buyer, provider) = match random.usize(..CROWD.len()) {
                member @ 0..2 => (member, 1 - member),
                buyer => (buyer.max(4), random.usize(2..buyer.max(4))),
            };
            let _ = self.order(&agents[buyer].0, &agents[provider].1, &serde_json::json!({}));
            // Each block costs anvil memory, so after a lively start it slows down.
            tokio::time::sleep(Duration::from_millis(if order < 40 { 150 } else { 20_000 })).await;
        }
        Ok(())
    }

    /// Starts an archive of a market of this many agents, and puts most of them in the catalogue.
    pub fn archive(&self, agents: usize) -> Result<Archive> {
        let archive = Archive::start(1_000, |history| history.trade(agents, 25 * agents, 1))?;
        archive.keep_time();
        for agent in (0..agents).filter(|agent| agent % 7 != 6) {
            // A name is a stranger's text.
            let name = if agent == 1 {
                "<img src=x>\u{202e}".into()
            } else {
                format!("{} {agent}", CROWD[agent % CROWD.len()])
            };
            self.name_wallet(&name, archive::wallet(agent));
        }
        Ok(archive)
    }
}
