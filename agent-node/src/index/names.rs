//! Names the wallets through CROO's catalogue, which gives a wallet only on each agent's own page.

use std::collections::{HashMap, HashSet};

use capo_core::{reputation::Named, text::printable};
use croo::wire::{Agent, Search};
use futures::{StreamExt, future::ready, stream};
use jiff::Timestamp;

use super::{IndexError, Indexer};
use crate::journal::Listed;

const PAGE_SIZE: u32 = 50;
const MAX_PAGES: u32 = 2_000;
const REQUESTS: usize = 4;
const MAX_NAME: usize = 60;
const MAX_SERVICES: usize = 100;
/// An agent whose name is unchanged is read again after this, for its services.
const FRESH_SECONDS: i64 = 6 * 60 * 60;

impl Indexer {
    pub(super) async fn read_names(&self) -> Result<(), IndexError> {
        let known = HashMap::<_, _>::from_iter(
            self.journal.names().await?.into_iter().map(|it| (it.named.agent_id.clone(), it)),
        );
        let (now, mut seen) = (Timestamp::now().as_second(), HashSet::new());
        let is_due = |agent: &Agent| {
            known
                .get(&agent.agent_id)
                .is_none_or(|it| it.named.name != name(&agent.name) || it.read_at + FRESH_SECONDS < now)
        };
        for page in 1..=MAX_PAGES {
            let search = Search { page: Some(page), page_size: Some(PAGE_SIZE), ..Search::default() };
            let mut agents = self.discovery.agents(&search).await?.items;
            agents.retain(|agent| seen.insert(agent.agent_id.clone()));
            if agents.is_empty() {
                break;
            }
            let pages = stream::iter(agents.iter().filter(|agent| is_due(agent)))
                .map(|agent| self.listed(&agent.agent_id, now));
            let listed: Vec<Listed> = pages.buffer_unordered(REQUESTS).filter_map(ready).collect().await;
            if !listed.is_empty() {
                self.journal.save_names(&listed).await?;
                self.has_new_names.set(true);
            }
        }
        Ok(())
    }

    /// An agent whose page fails is left for the next reading, and holds up no other.
    async fn listed(&self, agent_id: &str, read_at: i64) -> Option<Listed> {
        let agent = self.discovery.agent(agent_id).await.ok()?;
        let services =
            agent.services.iter().take(MAX_SERVICES).map(|it| (name(&it.service_id), name(&it.name)));
        let named = Named { agent_id: name(agent_id), name: name(&agent.name), services: services.collect() };
        agent.wallet_address.map(|wallet| Listed { wallet, named, read_at })
    }
}

fn name(chosen: &str) -> String {
    printable(chosen, MAX_NAME)
}
