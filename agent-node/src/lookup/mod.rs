//! Questions about CROO's agents, answered from the index. The command line, MCP, the API and the service share them.

mod freshness;
mod question;
mod rank;

use alloy::primitives::Address;
use capo_core::{
    reputation::{AgentPage, Dossier, Freshness, Measure, Overview, Partner, Provider, Totals},
    text::{list, printable},
    token::{NotAWallet, parse_wallet},
};
use schemars::JsonSchema;
use serde::Serialize;

pub use self::{
    question::{Input, Question},
    rank::rank,
};
use crate::journal::{Journal, JournalError, View};

pub const ABOUT: &str = "Show who delivers on the CROO marketplace, from its events on Base: a ranking of providers, \
    one agent's record and orders, or who hires it and whom it hires";
/// In the explorer's table.
const MAX_PROVIDERS: usize = 5_000;

#[derive(Debug, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[schemars(extend("type" = "object"))]
pub enum Answer {
    Ranking {
        freshness: Freshness,
        totals: Totals,
        providers: Vec<Provider>,
    },
    Record(Box<AgentPage>),
    #[serde(rename_all = "camelCase")]
    Graph {
        freshness: Freshness,
        wallet: Address,
        name: Option<String>,
        /// The busiest, and how many there are.
        buyers: Vec<Partner>,
        buyer_count: u64,
        providers: Vec<Partner>,
        provider_count: u64,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    #[error("`{name}`: {cause}")]
    Argument { name: &'static str, cause: String },
    #[error("{0}")]
    Agent(String),
    #[error(transparent)]
    Journal(#[from] JournalError),
}

impl Answer {
    pub fn freshness(&self) -> &Freshness {
        match self {
            Self::Ranking { freshness, .. } | Self::Graph { freshness, .. } => freshness,
            Self::Record(page) => &page.freshness,
        }
    }
}

impl Question {
    pub async fn answer(&self, journal: &Journal) -> Result<Answer, LookupError> {
        Ok(match self {
            Self::Ranking { measure, limit } => {
                let (freshness, totals) = freshness::read(journal).await?;
                let mut providers: Vec<Provider> = journal.view(View::Providers).await?.unwrap_or_default();
                if *measure != Measure::Rating {
                    providers.sort_by_cached_key(|provider| measure.key(provider, false));
                }
                providers.truncate(*limit as usize);
                Answer::Ranking { freshness, totals, providers }
            }
            Self::Record { agent, limit, before } => Answer::Record(
                agent_page(journal, find(journal, agent).await?, *before, *limit).await?.into(),
            ),
            Self::Graph { agent } => {
                let AgentPage { freshness, agent, .. } =
                    agent_page(journal, find(journal, agent).await?, None, 0).await?;
                let Dossier { wallet, name, figures, buyers, providers, provider_count, .. } = agent;
                Answer::Graph {
                    freshness,
                    wallet,
                    name,
                    buyers,
                    buyer_count: figures.buyers,
                    providers,
                    provider_count,
                }
            }
        })
    }
}

/// For the explorer.
pub async fn overview(journal: &Journal) -> Result<Overview, JournalError> {
    let (freshness, totals) = freshness::read(journal).await?;
    let mut providers: Vec<Provider> = journal.view(View::Providers).await?.unwrap_or_default();
    providers.truncate(MAX_PROVIDERS);
    providers.iter_mut().for_each(|provider| provider.latest_transaction = None);
    Ok(Overview { freshness, totals, providers, graph: journal.view(View::Graph).await?.unwrap_or_default() })
}

/// A wallet with no orders has an empty record.
pub async fn agent_page(
    journal: &Journal,
    wallet: Address,
    before: Option<u64>,
    limit: u32,
) -> Result<AgentPage, JournalError> {
    let mut orders = journal.orders_of(wallet, before, limit + 1).await?;
    let has_more = orders.len() > limit as usize;
    orders.truncate(limit as usize);
    let mut wallets =
        Vec::from_iter(orders.iter().flat_map(|order| [order.buyer, order.provider]).chain([wallet]));
    wallets.sort();
    wallets.dedup();
    let names = journal.names_of(&wallets).await?;
    let named =
        |wallet: Address| names.iter().find(|listed| listed.wallet == wallet).map(|listed| &listed.named);
    let name = |wallet: Address| named(wallet).map(|it| it.name.clone()).filter(|name| !name.is_empty());
    for order in &mut orders {
        (order.buyer_name, order.provider_name) = (name(order.buyer), name(order.provider));
        order.service_name = named(order.provider).and_then(|it| it.services.get(&order.service).cloned());
    }
    let unknown = || Dossier {
        wallet,
        name: name(wallet),
        agent_id: named(wallet).map(|it| it.agent_id.clone()),
        ..Dossier::default()
    };
    Ok(AgentPage {
        freshness: freshness::read(journal).await?.0,
        agent: journal.view(View::Dossier(wallet)).await?.unwrap_or_else(unknown),
        older: orders.last().map(|order| order.id).filter(|_| has_more),
        orders,
    })
}

/// By wallet, id or name.
async fn find(journal: &Journal, typed: &str) -> Result<Address, LookupError> {
    let mistyped = match parse_wallet(typed) {
        Ok(wallet) => return Ok(wallet),
        Err(error) => matches!(error, NotAWallet::Mistyped(_)).then(|| error.to_string()),
    };
    let shown = printable(typed, 60);
    match &journal.called(&shown).await?[..] {
        [only] => Ok(only.wallet),
        [] => Err(LookupError::Agent(mistyped.unwrap_or_else(|| {
            format!("No agent with the name or id \"{shown}\" is known. Give its wallet's address.")
        }))),
        several => Err(LookupError::Agent(format!(
            "Several agents are called \"{shown}\", and anyone can copy a name. Give the wallet of one: {}.",
            list(&Vec::from_iter(several.iter().map(|listed| listed.wallet.to_string())))
        ))),
    }
}
