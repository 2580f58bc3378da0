//! Exchanges. Each kind has a file that finds its pools and builds its swaps, synchronously.

mod aero;
mod aerodrome;
mod commands;
mod event;
mod pool;
mod route;
mod slipstream;
mod uniswap_v2;
mod uniswap_v3;
mod uniswap_v4;

use alloy::{
    primitives::{Address, B256, U256},
    sol,
};
use serde::{Deserialize, Serialize};

pub use aero::{Aero, InsufficientGasForCall};
pub use aerodrome::Aerodrome;
pub use event::{Dialect, SwapEvent};
pub use pool::{Curve, Pool, Tier, V4Swap};
pub(crate) use route::is_below_minimum;
pub use route::{Hop, Path, Trade, router_for};
pub use slipstream::Slipstream;
pub use uniswap_v2::UniswapV2;
pub use uniswap_v3::UniswapV3;
pub use uniswap_v4::{Created, PoolKey, UniswapV4};

use crate::{
    chain::{Reads, Tx},
    token::{ETHER, erc20},
};

/// Millionths in a whole, the unit of pool fees.
pub const PPM: u32 = 1_000_000;

sol! {
    function token0() returns (address);
    function token1() returns (address);
}

/// One deployment of an exchange. A venue with no code on the chain simply has no pools.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Venue {
    UniswapV2(UniswapV2),
    UniswapV3(UniswapV3),
    UniswapV4(UniswapV4),
    Aerodrome(Aerodrome),
    Slipstream(Slipstream),
    Aero(Aero),
}

/// An exact-input swap through one pool. On V4, either token may be [`ETHER`].
#[derive(Clone, Copy, Debug)]
pub struct Swap {
    pub token_in: Address,
    pub token_out: Address,
    pub amount_in: U256,
    pub min_out: U256,
    pub recipient: Address,
    pub deadline: u64,
}

trait Protocol {
    fn name(&self) -> &str;

    /// The contract that a trader calls.
    fn router(&self) -> Address;

    fn position_manager(&self) -> Option<Address> {
        None
    }

    /// The calls that ask its factories for each pool that two tokens could have.
    fn lookups(&self, reads: &Reads<'_>, a: Address, b: Address) -> Vec<(Tier, Tx)>;

    /// A listed pool's fee in millionths, and its curve.
    fn state(&self, reads: &Reads<'_>, pool: &Listing) -> Option<(u32, Curve)>;

    /// A call that works for tokens that tax transfers, where the venue has one.
    fn swap(&self, pool: &Pool, swap: &Swap) -> Tx;

    /// What a trader sends first, so that the router may take `amount`.
    fn approvals(&self, token: Address, amount: U256) -> Vec<Tx> {
        vec![Tx::call(token, &erc20::approveCall { spender: self.router(), amount })]
    }
}

/// A pool before its state is read.
struct Listing {
    address: Address,
    tier: Tier,
    token: Address,
    base: Address,
}

impl Listing {
    /// Reorders a pair from the pool's order, by address, to `(token, base)`.
    fn oriented<T>(&self, first: T, second: T) -> (T, T) {
        if self.token < self.base { (first, second) } else { (second, first) }
    }
}

impl Venue {
    fn protocol(&self) -> &dyn Protocol {
        match self {
            Self::UniswapV2(venue) => venue,
            Self::UniswapV3(venue) => venue,
            Self::UniswapV4(venue) => venue,
            Self::Aerodrome(venue) => venue,
            Self::Slipstream(venue) => venue,
            Self::Aero(venue) => venue,
        }
    }

    pub fn name(&self) -> &str {
        self.protocol().name()
    }

    pub fn router(&self) -> Address {
        self.protocol().router()
    }

    /// The contract whose NFTs are positions in this venue's pools, if it has one and that is configured.
    pub fn position_manager(&self) -> Option<Address> {
        self.protocol().position_manager()
    }

    pub fn approvals(&self, token: Address, amount: U256) -> Vec<Tx> {
        self.protocol().approvals(token, amount)
    }

    /// The venue's contracts that a swap, or a token that swaps, may call.
    pub fn contracts(&self) -> Vec<Address> {
        let own = match self {
            Self::UniswapV2(UniswapV2 { factory, .. })
            | Self::UniswapV3(UniswapV3 { factory, .. })
            | Self::Aerodrome(Aerodrome { factory, .. })
            | Self::Slipstream(Slipstream { factory, .. }) => vec![*factory],
            Self::UniswapV4(venue) => vec![venue.pool_manager, venue.permit2],
            Self::Aero(venue) => vec![venue.volatile_factory, venue.stable_factory],
        };
        own.into_iter().chain([self.router()]).chain(self.position_manager()).collect()
    }

    pub fn as_v4(&self) -> Option<&UniswapV4> {
        if let Self::UniswapV4(venue) = self { Some(venue) } else { None }
    }

    /// Its pools that trade `token` against `base`, which may be [`ETHER`]. On V4 these are the usual ones
    /// without a hook; [`Self::keyed`] reads any other.
    pub fn pools(&self, reads: &Reads<'_>, token: Address, base: Address) -> Vec<Pool> {
        if [token, base].contains(&ETHER) && self.as_v4().is_none() {
            return Vec::new();
        }
        let listed = self.listed(reads, token, base).into_iter();
        listed
            .filter_map(|(address, tier)| self.read(reads, Listing { address, tier, token, base }))
            .collect()
    }

    /// The V4 pool with this key, if it exists here and trades `token`. The key may come from anyone.
    pub fn keyed(&self, reads: &Reads<'_>, token: Address, key: PoolKey) -> Option<Pool> {
        let (address, base) = (self.as_v4()?.pool_manager, key.other_than(token)?);
        self.read(reads, Listing { address, tier: Tier::Key(key), token, base })
    }

    /// The pools that its factory lists for two tokens or, with no factory, the likely ones.
    fn listed(&self, reads: &Reads<'_>, a: Address, b: Address) -> Vec<(Address, Tier)> {
        if let Self::UniswapV4(venue) = self {
            return uniswap_v4::usual_keys(a, b).map(|key| (venue.pool_manager, Tier::Key(key))).into();
        }
        let existing = |(tier, lookup): (Tier, Tx)| {
            let pool = Address::from_slice(reads.raw(lookup.to?, lookup.data)?.get(12..32)?);
            (!pool.is_zero()).then_some((pool, tier))
        };
        self.protocol().lookups(reads, a, b).into_iter().filter_map(existing).collect()
    }

    fn read(&self, reads: &Reads<'_>, listing: Listing) -> Option<Pool> {
        let (fee_ppm, curve) = self.protocol().state(reads, &listing)?;
        let Listing { address, tier, token, base } = listing;
        Some(Pool { venue: self.clone(), address, tier, token, base, fee_ppm, curve })
    }
}

/// Every venue's pools for `token` against `base`, with those of `keys` that trade the two.
pub fn pools(reads: &Reads<'_>, token: Address, base: Address, keys: &[PoolKey]) -> Vec<Pool> {
    let mut pools = Vec::new();
    for venue in &reads.network.venues {
        pools.extend(venue.pools(reads, token, base));
        for &key in keys.iter().filter(|key| key.other_than(token) == Some(base)) {
            let pool = venue.keyed(reads, token, key).filter(|pool| !pools.contains(pool));
            pools.extend(pool);
        }
    }
    pools
}

/// The keys of the V4 pools that `token` was launched in, by Clanker or Zora.
pub fn launch_keys(reads: &Reads<'_>, token: Address) -> Vec<PoolKey> {
    let venues = reads.network.venues.iter().filter_map(Venue::as_v4);
    venues.flat_map(|venue| venue.launch_keys(reads, token)).collect()
}

/// The key of the V4 pool with this id, if a position manager knows it.
pub fn key_of(reads: &Reads<'_>, id: B256) -> Option<PoolKey> {
    reads.network.venues.iter().find_map(|venue| venue.as_v4()?.key_of(reads, id))
}

/// The two tokens that a contract claims to trade.
pub fn pair_of(reads: &Reads<'_>, pool: Address) -> Option<(Address, Address)> {
    reads.call_untrusted(pool, &token0Call {}).zip(reads.call_untrusted(pool, &token1Call {}))
}

/// Whether a known factory made this pool.
pub fn vouches(reads: &Reads<'_>, pool: Address, pair: (Address, Address)) -> bool {
    maker_of(reads, pool, pair).is_some()
}

/// The venue whose factory lists this pool for the two tokens.
pub fn maker_of<'a>(reads: &Reads<'a>, pool: Address, (a, b): (Address, Address)) -> Option<&'a Venue> {
    let mut maker = None;
    // Every venue is asked, so that all share one round trip.
    for venue in &reads.network.venues {
        if venue.listed(reads, a, b).iter().any(|&(address, _)| address == pool) {
            maker = Some(venue);
        }
    }
    maker
}

fn ppm_of_bps(bps: U256) -> u32 {
    bps.saturating_to::<u32>().saturating_mul(100)
}
