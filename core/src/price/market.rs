//! Where a token trades, and what each of those pools says it is worth.

use alloy::primitives::{Address, U256};

use super::{PoolSummary, oracle};
use crate::{
    amount::Figure,
    chain::Reads,
    token::Token,
    venue::{self, Pool},
};

/// Below this, a few hundred dollars would double the price, so it means nothing.
pub const MEANINGFUL_DEPTH_USD: u64 = 1_000;
/// The most pools between a token and ETH, as for a coin backed by a coin backed by ZORA.
const MAX_HOPS: usize = 4;

/// A pool of a token, valued in dollars where its other side can be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Market {
    pub pool: Pool,
    pub base: Token,
    pub base_usd: Option<Figure>,
    /// The pools through which ETH buys the base token, in order. `None` if it cannot.
    pub funding: Option<Vec<Pool>>,
}

impl Market {
    pub fn depth_usd(&self) -> Option<Figure> {
        self.base_value(self.pool.depth())
    }

    /// What `units` of the base token are worth in dollars.
    pub fn base_value(&self, units: U256) -> Option<Figure> {
        Some(Figure::from_units(units, self.base.decimals) * self.base_usd?)
    }

    pub fn is_meaningful(&self) -> bool {
        self.depth_usd() >= Some(MEANINGFUL_DEPTH_USD.into())
    }

    /// Dollars for one whole token.
    pub fn usd(&self, token_decimals: u8) -> Option<Figure> {
        Some(self.pool.spot_price(token_decimals, self.base.decimals)? * self.base_usd?)
    }

    pub fn summary(&self) -> PoolSummary {
        PoolSummary {
            venue: self.pool.venue.name().to_owned(),
            address: self.pool.address,
            paired_with: self.base.symbol.clone(),
            fee_bps: self.pool.fee_bps(),
            depth_usd: self.depth_usd().map(|usd| usd.significant(8)),
        }
    }
}

/// The pools of `token`, deepest first. `also` is one more token to look for pools against.
pub fn markets(reads: &Reads<'_>, token: Address, also: Option<Address>) -> Vec<Market> {
    search(reads, &[token], also)
}

/// The dollar price of ETH, verified or not.
pub fn ether_usd(reads: &Reads<'_>) -> Option<Figure> {
    let weth = reads.network.weth;
    oracle::read(reads, weth).ok().map(|reading| reading.usd).or_else(|| {
        let markets = against(reads, &[weth], reads.network.usdc);
        markets.into_iter().filter(Market::is_meaningful).max_by_key(Market::depth_usd)?.usd(18)
    })
}

/// The pools of the last token in `path`, against tokens that are not in it.
fn search(reads: &Reads<'_>, path: &[Address], also: Option<Address>) -> Vec<Market> {
    let network = reads.network;
    let mut usual = vec![network.weth, network.usdc];
    usual.extend(also.filter(|base| !usual.contains(base)));
    let against =
        |bases: &[Address]| bases.iter().flat_map(|&base| against(reads, path, base)).collect::<Vec<_>>();

    let Some(mut markets) = reads.settled(|| against(&usual)) else { return Vec::new() };
    if path.len() == 1 && !markets.iter().any(Market::is_meaningful) {
        let known = network.tokens.iter().map(|known| known.address);
        markets.extend(against(&known.filter(|base| !usual.contains(base)).collect::<Vec<_>>()));
    }
    markets.sort_by_key(|market| std::cmp::Reverse((market.depth_usd(), market.pool.depth())));
    markets
}

fn against(reads: &Reads<'_>, path: &[Address], base: Address) -> Vec<Market> {
    let Some(&token) = path.last().filter(|_| !path.contains(&base) && path.len() <= MAX_HOPS) else {
        return Vec::new();
    };
    let network = reads.network;
    let pools = venue::pools(reads, token, base);
    // Most tokens trade against these two, so reading them unasked saves round trips.
    if pools.is_empty() && base != network.weth && base != network.usdc {
        return Vec::new();
    }
    let Some(base) = network.known(base).map(Token::from).or_else(|| Token::read(reads, base).ok()) else {
        return Vec::new();
    };
    let (base_usd, funding) = value_and_funding(reads, path, &base);
    let market = |pool| Market { pool, base: base.clone(), base_usd, funding: funding.clone() };
    pools.into_iter().map(market).collect()
}

fn value_and_funding(
    reads: &Reads<'_>,
    path: &[Address],
    base: &Token,
) -> (Option<Figure>, Option<Vec<Pool>>) {
    let network = reads.network;
    if base.address == network.weth {
        return (ether_usd(reads), Some(Vec::new()));
    }
    let dollar = network.known(base.address).is_some_and(|known| known.dollar).then_some(Figure::ONE);
    let usd = oracle::read(reads, base.address).ok().map(|reading| reading.usd).or(dollar);
    if base.address == network.usdc {
        let pool = venue::pools(reads, network.usdc, network.weth).into_iter().max_by_key(Pool::depth);
        return (usd, pool.map(|pool| vec![pool]));
    }
    let markets = search(reads, &[path, &[base.address]].concat(), None);
    let from_dex = markets.first().filter(|market| market.is_meaningful()).and_then(|m| m.usd(base.decimals));
    let funding = markets.into_iter().find_map(|market| Some([market.funding?, vec![market.pool]].concat()));
    (usd.or(from_dex), funding)
}
