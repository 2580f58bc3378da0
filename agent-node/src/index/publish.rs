//! Works out every record from the orders, and stores those that changed.

use std::{
    collections::{BTreeMap, HashMap},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
};

use capo_core::reputation::{Dossier, Graph, Market, Measure, Provider, Totals, Trade};
use serde::Serialize;

use super::{Indexer, layout};
use crate::journal::{Journal, JournalError, View};

/// Views in one commit, so that an order's save never waits long.
const SAVED_AT_ONCE: usize = 250;

#[derive(Default)]
pub(super) struct Publisher {
    /// By order id, with every change before `next_block`.
    trades: BTreeMap<u64, Trade>,
    next_block: u64,
}

/// Writes the views whose digests differ from those stored.
struct Writer<'a> {
    journal: &'a Journal,
    /// What is left of these at the end is gone.
    stored: HashMap<String, i64>,
    changed: Vec<(String, i64, String)>,
}

impl Publisher {
    pub(super) async fn refresh(&mut self, indexer: &Indexer) -> Result<(), JournalError> {
        let journal = &indexer.journal;
        if indexer.has_rewound.take() {
            *self = Self::default();
        }
        let has_new_names = indexer.has_new_names.take();
        if !journal.index_state().await?.is_some_and(|state| state.is_stale || has_new_names) {
            return Ok(());
        }
        let block = journal.cursor().await?.map(|cursor| cursor.block);
        if self.next_block == 0 && block.is_some() {
            journal.index_by_wallet().await?;
        }
        journal.load_trades(self.next_block, &mut self.trades).await?;
        self.next_block = block.map_or(0, |block| block.number + 1);

        let names = journal.names().await?.into_iter().map(|listed| (listed.wallet, listed.named)).collect();
        let market = Market::new(self.trades.values(), &names);
        let mut writer = Writer { journal, stored: journal.view_digests().await?, changed: Vec::new() };
        let (mut providers, mut agents) = (Vec::new(), Vec::new());
        for wallet in market.wallets() {
            let dossier = market.dossier(wallet);
            writer.put(View::Dossier(wallet), digest(&dossier), &dossier).await?;
            agents.push(layout::Agent::of(&dossier));
            let (Dossier { name, figures, .. }, latest_transaction) = (dossier, market.latest_sale(wallet));
            providers.extend(latest_transaction.map(|_| Provider {
                wallet,
                name,
                figures,
                latest_transaction,
            }));
        }
        providers.sort_by_cached_key(|provider| Measure::Rating.key(provider, false));

        let ids = self.trades.first_key_value().zip(self.trades.last_key_value());
        let totals = Totals {
            agents: agents.len() as u64,
            providers: providers.len() as u64,
            orders: self.trades.len() as u64,
            cleared: providers.iter().map(|provider| provider.figures.cleared).sum(),
            volume: providers.iter().map(|provider| provider.figures.volume).sum(),
            missing_orders: ids.map_or(0, |((first, _), (last, _))| last - first + 1)
                - self.trades.len() as u64,
            unknown_events: journal.unknown_events().await?,
        };
        let previous: Graph = journal.view(View::Graph).await?.unwrap_or_default();
        writer.replace(View::Graph, &layout::busiest(&market, agents, &previous));
        writer.replace(View::Providers, &providers);
        writer.replace(View::Totals, &totals);
        journal.save_views(&writer.changed).await?;
        journal.publish(block, &Vec::from_iter(writer.stored.into_keys())).await
    }
}

impl Writer<'_> {
    async fn put(&mut self, view: View, digest: i64, value: &impl Serialize) -> Result<(), JournalError> {
        let name = view.name();
        if self.stored.remove(&name) != Some(digest) {
            self.changed.push((name, digest, json(value)));
        }
        if self.changed.len() >= SAVED_AT_ONCE {
            self.journal.save_views(&std::mem::take(&mut self.changed)).await?;
        }
        Ok(())
    }

    fn replace(&mut self, view: View, value: &impl Serialize) {
        self.stored.remove(&view.name());
        self.changed.push((view.name(), 0, json(value)));
    }
}

/// These types have no way to fail.
fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Another release may hash otherwise, and then writes each view once more.
fn digest(value: &impl Hash) -> i64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value).cast_signed()
}
