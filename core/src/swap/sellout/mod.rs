//! What selling each of many holdings for USDC would bring, in a round trip or two for all of them.
//!
//! Each is quoted whole through its deepest pools, and run from the holder's address where the endpoint can do
//! that. A quoter knows nothing of a tax, or of a token that refuses to be sold.

mod run;
mod sale;
mod way;

use std::cmp::Reverse;

use alloy::primitives::{Address, U256};
use futures::{join, try_join};

pub use sale::{Sale, SaleStatus, Stop};

use super::{Fees, quoters, rehearsal::try_simulating};
use crate::{
    amount::{Figure, portion_down},
    chain::{Chain, ChainError, Host},
    price::Market,
    token::Token,
    venue::Hop,
};
use run::{Attempt, Run};
use way::Way;

/// How many of a token's pools are asked, and how many of those from WETH to USDC.
const MAX_WAYS: usize = 4;
const MAX_EXITS: usize = 3;
/// A way is not worth a round trip if one that has been run pays this much of its quote.
const GOOD_ENOUGH_BPS: u32 = 9_990;

/// One holding.
struct Lot {
    token: Token,
    units: U256,
    ways: Vec<Way>,
    is_quoted: bool,
}

pub(crate) struct Sellout<'a, H> {
    chain: &'a Chain<'a, H>,
    holder: Address,
    /// The pools that finish a way which ends in ETH.
    exits: Vec<Hop>,
    lots: Vec<Lot>,
}

impl Lot {
    /// The ways to run next. Before any quote, the deepest pool is the likeliest to win.
    fn untried(&self) -> Vec<usize> {
        let best = self.ways.iter().filter_map(Way::proved).max().unwrap_or_default();
        let promises =
            |way: &Way| way.quote.is_some_and(|quote| portion_down(quote.usdc, GOOD_ENOUGH_BPS) >= best);
        let is_due = |&(index, way): &(usize, &Way)| {
            matches!(way.run, None | Some(Run::Starved))
                && if self.is_quoted { promises(way) } else { index == 0 }
        };
        self.ways.iter().enumerate().filter(is_due).map(|(index, _)| index).collect()
    }
}

impl<'a, H: Host> Sellout<'a, H> {
    /// `ether` is WETH's markets.
    pub(crate) fn new(chain: &'a Chain<'a, H>, holder: Address, ether: &[Market]) -> Self {
        let pools = ether.iter().map(|market| &market.pool).filter(|pool| pool.base == chain.network().usdc);
        let exits = pools.map(way::selling).filter(Hop::has_quoter).take(MAX_EXITS).collect();
        Self { chain, holder, exits, lots: Vec::new() }
    }

    /// Runs `first` while it learns how the endpoint simulates, so that a refusal costs no round trip later.
    pub(crate) async fn prepare<T>(chain: &Chain<'_, H>, first: impl Future<Output = T>) -> T {
        join!(first, try_simulating(chain)).0
    }

    /// Holdings are numbered in the order in which they are added.
    pub(crate) fn add(&mut self, token: &Token, units: U256, markets: &[Market]) {
        let network = self.chain.network();
        let markets = markets.iter().filter(|_| token.address != network.usdc);
        let ways = markets.filter_map(|market| Way::through(network, market, &self.exits));
        let ways: Vec<Way> = ways.take(MAX_WAYS).collect();
        self.lots.push(Lot { token: token.clone(), units, is_quoted: ways.is_empty(), ways });
    }

    pub(crate) fn is_done(&self) -> bool {
        self.lots.iter().all(|lot| lot.is_quoted && lot.untried().is_empty())
    }

    /// Asks all that can be asked now.
    pub(crate) async fn step(&mut self) -> Result<(), ChainError> {
        let fees = Fees::usual(self.chain);
        let (mut questions, mut places, mut attempts) = (Vec::new(), Vec::new(), Vec::new());
        for (number, lot) in self.lots.iter().enumerate() {
            let unquoted = lot.ways.iter().filter(|_| !lot.is_quoted);
            questions.extend(unquoted.map(|way| (lot.units, way.stages())));
            for index in lot.untried() {
                places.push((number, index));
                attempts.push(Attempt { token: &lot.token, units: lot.units, way: &lot.ways[index] });
            }
        }
        let running = async { Ok(run::all(self.chain, fees, self.holder, &attempts).await) };
        let (answers, runs) = try_join!(quoters::ask(self.chain, fees, &questions), running)?;

        let unquoted = self.lots.iter_mut().filter(|lot| !lot.is_quoted).flat_map(|lot| &mut lot.ways);
        unquoted.zip(answers).for_each(|(way, answers)| way.hear(&answers));
        self.lots.iter_mut().for_each(|lot| lot.is_quoted = true);
        for ((number, index), run) in places.into_iter().zip(runs) {
            self.lots[number].ways[index].run = Some(run);
        }
        Ok(())
    }

    /// For each holding in order, with USDC at `usdc_usd`.
    pub(crate) fn sales(&self, usdc_usd: Figure) -> impl Iterator<Item = Sale> {
        let network = self.chain.network();
        self.lots.iter().map(move |lot| {
            if lot.token.address == network.usdc {
                return Sale::cash(network, lot.units, usdc_usd);
            }
            // What has been run outranks a quote, and so does a refusal: a quoter cannot see one.
            let rank = |way: &&Way| {
                let is_refused = way.quote.is_some() && matches!(way.run, Some(Run::Refused(_)));
                Reverse((way.proved(), is_refused, way.quote.map(|quote| quote.usdc)))
            };
            Sale::of(network, lot.ways.iter().min_by_key(rank), usdc_usd)
        })
    }
}
