//! Exchanges. Each kind has a file that finds its pools and builds its swaps, synchronously.

mod aerodrome;
mod pool;
mod uniswap_v2;
mod uniswap_v3;

use alloy::{
    primitives::{Address, U256},
    sol,
};
use serde::{Deserialize, Serialize};

pub use aerodrome::Aerodrome;
pub use pool::{Curve, Pool, Tier};
pub use uniswap_v2::UniswapV2;
pub use uniswap_v3::UniswapV3;

use crate::{
    chain::{Reads, Tx},
    token::erc20,
};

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
    Aerodrome(Aerodrome),
}

/// An exact-input swap through one pool.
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

    /// The pools that its factory lists for two tokens.
    fn listed(&self, reads: &Reads<'_>, a: Address, b: Address) -> Vec<(Address, Tier)>;

    /// A listed pool's fee in millionths, and its curve.
    fn state(&self, reads: &Reads<'_>, pool: &Listing) -> Option<(u32, Curve)>;

    /// A call that works for tokens that tax transfers, where the venue has one.
    fn swap(&self, pool: &Pool, swap: &Swap) -> Tx;

    /// What a trader sends first, so that the router may take `amount`.
    fn approvals(&self, token: Address, amount: U256) -> Vec<Tx> {
        vec![Tx::call(token, &erc20::approveCall { spender: self.router(), amount })]
    }
}

/// A pool that is known to exist, before its state is read.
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
            Self::Aerodrome(venue) => venue,
        }
    }

    pub fn name(&self) -> &str {
        self.protocol().name()
    }

    pub fn router(&self) -> Address {
        self.protocol().router()
    }

    pub fn approvals(&self, token: Address, amount: U256) -> Vec<Tx> {
        self.protocol().approvals(token, amount)
    }
}

/// Every pool that trades `token` against `base` and holds something to trade.
pub fn pools(reads: &Reads<'_>, token: Address, base: Address) -> Vec<Pool> {
    let mut pools = Vec::new();
    for venue in &reads.network.venues {
        for (address, tier) in venue.protocol().listed(reads, token, base) {
            if let Some((fee_ppm, curve)) =
                venue.protocol().state(reads, &Listing { address, tier, token, base })
            {
                pools.push(Pool { venue: venue.clone(), address, tier, token, base, fee_ppm, curve });
            }
        }
    }
    pools
}

/// The two tokens that a contract claims to trade.
pub fn pair_of(reads: &Reads<'_>, pool: Address) -> Option<(Address, Address)> {
    reads.call_untrusted(pool, &token0Call {}).zip(reads.call_untrusted(pool, &token1Call {}))
}

/// Whether a known factory made this pool.
pub fn vouches(reads: &Reads<'_>, pool: Address, (a, b): (Address, Address)) -> bool {
    let listed: Vec<_> =
        reads.network.venues.iter().flat_map(|venue| venue.protocol().listed(reads, a, b)).collect();
    listed.iter().any(|&(address, _)| address == pool)
}

/// Factories answer with the zero address for a pool that does not exist.
fn existing(pool: Option<Address>, tier: Tier) -> Option<(Address, Tier)> {
    pool.filter(|pool| !pool.is_zero()).map(|pool| (pool, tier))
}
