//! Where a token trades, and what each of those pools says it is worth.

use alloy::primitives::{Address, U256};

use super::{PoolSummary, oracle};
use crate::{
    amount::Figure,
    chain::Reads,
    lean::OrderBy,
    token::{ETHER, Token},
    venue::{self, Pool, PoolKey},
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
    /// The pools through which ETH, wrapped or not, buys the base token, in order. `None` if it cannot.
    pub funding: Option<Vec<Pool>>,
    /// If only a pool prices the base token: the dollars that its own sellers can take out.
    backing_usd: Option<Figure>,
}

/// Where else to look for a token's pools.
#[derive(Clone, Debug, Default)]
pub struct Leads {
    /// Other tokens that it may trade against.
    pub bases: Vec<Address>,
    pub keys: Vec<PoolKey>,
}

/// What a base token is worth and how to get it, as in [`Market`].
#[derive(Default)]
struct Standing {
    usd: Option<Figure>,
    funding: Option<Vec<Pool>>,
    backing_usd: Option<Figure>,
}

impl Market {
    /// A pool is no deeper than the one behind it, or a fortune in a worthless coin would outrank real money.
    pub fn depth_usd(&self) -> Option<Figure> {
        let held = self.base_value(self.pool.depth())?;
        Some(self.backing_usd.map_or(held, |backing| held.min(backing)))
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

    /// The same market at another block.
    pub(super) fn restated(&self, pool: Pool, base_usd: Figure) -> Self {
        Self { pool, base: self.base.clone(), base_usd: Some(base_usd), funding: None, backing_usd: None }
    }

    pub fn summary(&self) -> PoolSummary {
        PoolSummary {
            venue: self.pool.venue.name().to_owned(),
            address: self.pool.address,
            id: self.pool.id(),
            hook: self.pool.hook(),
            paired_with: self.base.symbol.clone(),
            fee_bps: self.pool.fee_bps(),
            depth_usd: self.depth_usd().map(|usd| usd.significant(8)),
        }
    }
}

/// The pools of `token`, deepest first.
pub fn markets(reads: &Reads<'_>, token: Address, leads: &Leads) -> Vec<Market> {
    search(reads, &[], token, leads)
}

/// The dollar price of ETH, verified or not.
pub fn ether_usd(reads: &Reads<'_>) -> Option<Figure> {
    let weth = reads.network.weth;
    oracle::read(reads, weth).ok().map(|reading| reading.usd).or_else(|| {
        let markets = against(reads, &[weth], reads.network.usdc, &[]);
        markets.into_iter().filter(Market::is_meaningful).max_by_key(Market::depth_usd)?.usd(18)
    })
}

/// The pools of `token` against anything but the tokens in `path`, which it backs.
pub(super) fn search(reads: &Reads<'_>, path: &[Address], token: Address, leads: &Leads) -> Vec<Market> {
    let (network, path) = (reads.network, [path, &[token]].concat());
    let mut bases = vec![network.weth, ETHER, network.usdc];
    let mut keys = leads.keys.clone();
    let likely = reads.settled(|| {
        keys.extend(venue::launch_keys(reads, token));
        for base in keys.iter().filter_map(|key| key.other_than(token)).chain(leads.bases.clone()) {
            bases.extend((!bases.contains(&base)).then_some(base));
        }
        bases.iter().flat_map(|&base| against(reads, &path, base, &keys)).collect::<Vec<_>>()
    });
    let Some(mut markets) = likely else { return Vec::new() };
    if path.len() == 1 && !markets.iter().any(Market::is_meaningful) {
        let others = network.tokens.iter().map(|known| known.address).filter(|base| !bases.contains(base));
        markets.extend(others.flat_map(|base| against(reads, &path, base, &[])));
    }
    markets.order_by(|market| std::cmp::Reverse((market.depth_usd(), market.pool.depth())));
    markets
}

/// The pools of the last token in `path` against `base`.
fn against(reads: &Reads<'_>, path: &[Address], base: Address, keys: &[PoolKey]) -> Vec<Market> {
    let network = reads.network;
    let circular = path.contains(if base == ETHER { &network.weth } else { &base });
    let Some(&token) = path.last().filter(|_| !circular && path.len() <= MAX_HOPS) else {
        return Vec::new();
    };
    let pools = venue::pools(reads, token, base, keys);
    // Reading a likely base before its pools are confirmed saves round trips.
    let named = keys.iter().any(|key| key.other_than(token) == Some(base));
    if pools.is_empty() && !named && base != network.weth && base != network.usdc {
        return Vec::new();
    }
    let known = if base == ETHER { Some(Token::ether()) } else { network.known(base).map(Token::from) };
    let read = known.or_else(|| Token::read(reads, base).ok());
    let Standing { usd, funding, backing_usd } = standing(reads, path, base, read.as_ref());
    let Some(base) = read else { return Vec::new() };
    let market =
        |pool| Market { pool, base: base.clone(), base_usd: usd, funding: funding.clone(), backing_usd };
    pools.into_iter().map(market).collect()
}

/// `token` is what `base` says about itself, once that has been read.
fn standing(reads: &Reads<'_>, path: &[Address], base: Address, token: Option<&Token>) -> Standing {
    let network = reads.network;
    if base == network.weth || base == ETHER {
        return Standing { usd: ether_usd(reads), funding: Some(Vec::new()), ..Standing::default() };
    }
    let usd = anchor_usd(reads, base);
    if base == network.usdc {
        // Any deep pool will do, and a busy one on V4 would cost every check another round trip to measure.
        let venues = network.venues.iter().filter(|venue| venue.as_v4().is_none());
        let pool = venues.flat_map(|venue| venue.pools(reads, base, network.weth)).max_by_key(Pool::depth);
        return Standing { usd, funding: pool.map(|pool| vec![pool]), ..Standing::default() };
    }
    let markets = search(reads, path, base, &Leads::default());
    let backing = markets.first().filter(|market| usd.is_none() && market.is_meaningful());
    Standing {
        usd: usd.or_else(|| backing?.usd(token?.decimals)),
        backing_usd: backing.and_then(Market::depth_usd),
        funding: markets.into_iter().find_map(|market| Some([market.funding?, vec![market.pool]].concat())),
    }
}

/// A dollar price that needs no pool.
pub(super) fn anchor_usd(reads: &Reads<'_>, token: Address) -> Option<Figure> {
    let dollar = reads.network.is_dollar(token).then_some(Figure::ONE);
    oracle::read(reads, token).ok().map(|reading| reading.usd).or(dollar)
}
