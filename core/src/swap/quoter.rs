//! Finds the best route in as few round trips as it can.
//!
//! Searching reads whichever block is the latest. All that a quote states comes from running the finalists at the
//! pinned one.

use std::time::Duration;

use super::{
    Order, Quote, QuoteError,
    atlas::Atlas,
    decision::decide,
    search::{Memory, explore, refresh},
};
use crate::{
    chain::{Chain, Host, Rpc},
    price::Leads,
};

/// After this long, new pools are looked for.
const MEMORY: Duration = Duration::from_secs(300);
/// A route this thin is unlikely to be the token's real market.
const THIN_IMPACT_BPS: u32 = 5_000;

/// Keep one for as long as the pair stays the same: it remembers the pools, so that a refresh is quick.
#[derive(Clone, Debug, Default)]
pub struct Quoter {
    memory: Option<Memory>,
}

impl Quoter {
    pub async fn quote<H: Host>(&mut self, rpc: &Rpc<H>, order: &Order) -> Result<Quote, QuoteError> {
        self.find(rpc, None, order).await
    }

    /// A quote at a block that other answers share.
    pub(crate) async fn quote_at<H: Host>(chain: &Chain<'_, H>, order: &Order) -> Result<Quote, QuoteError> {
        Self::default().find(chain.rpc(), Some(chain), order).await
    }

    async fn find<'a, H: Host>(
        &mut self,
        rpc: &'a Rpc<H>,
        pinned: Option<&Chain<'a, H>>,
        order: &Order,
    ) -> Result<Quote, QuoteError> {
        let is_fresh =
            |memory: &Memory| memory.pair == [order.from, order.to] && rpc.now() < memory.since + MEMORY;
        let (chain, memory, sounding) = match self.memory.clone().filter(is_fresh) {
            Some(memory) => refresh(rpc, order, memory).await?,
            None => explore(rpc, pinned, order, Leads::default()).await?,
        };
        let memory = self.memory.insert(memory);
        let quote = decide(&chain, order, memory, sounding).await;

        let is_thin = match &quote {
            Ok(quote) => quote.price_impact_bps >= Some(THIN_IMPACT_BPS),
            Err(error) => {
                matches!(error, QuoteError::NoPool(_) | QuoteError::NoRoute { .. } | QuoteError::NoFill(_))
            }
        };
        if !is_thin || std::mem::replace(&mut memory.widened, true) {
            return quote;
        }
        let leads = hidden_leads(&chain, &memory.atlas).await;
        if leads.bases.is_empty() && leads.keys.is_empty() {
            return quote;
        }
        let (chain, wider, sounding) = explore(rpc, pinned, order, leads).await?;
        *memory = Memory { widened: true, ..wider };
        decide(&chain, order, memory, sounding).await
    }
}

async fn hidden_leads<H: Host>(chain: &Chain<'_, H>, atlas: &Atlas) -> Leads {
    let mut all = Leads::default();
    for token in [&atlas.token_in, &atlas.token_out].into_iter().filter(|token| !token.known) {
        let (leads, _) = Leads::from_logs(chain, token.address).await;
        all.bases.extend(leads.bases.into_iter().filter(|&base| chain.network().known(base).is_none()));
        all.keys.extend(
            leads.keys.into_iter().filter(|&key| !atlas.pools.iter().any(|hop| hop.tier.key() == Some(key))),
        );
    }
    all
}
