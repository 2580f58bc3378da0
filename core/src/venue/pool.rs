//! A pool at the pinned block, seen from one of its two tokens.

use alloy::primitives::{Address, B256, Log, U256, aliases::I24};

use super::{Dialect, Listing, PoolKey, Swap, SwapEvent, Venue, uniswap_v4};
use crate::{
    amount::{Figure, mul_div_down},
    chain::{Reads, Tx},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    pub venue: Venue,
    /// The contract that holds its tokens. On V4 that is the PoolManager, and [`Self::id`] names the pool.
    pub address: Address,
    pub tier: Tier,
    pub token: Address,
    /// What `token` is priced in. On V4 it may be native ETH, the zero address.
    pub base: Address,
    /// In millionths of a swap's input. Where a hook sets the fee, this is the last one that it stored.
    pub fee_ppm: u32,
    pub curve: Curve,
}

/// What tells a pool from the others that its venue has for the same pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Volatile,
    Stable,
    Fee(u32),
    Spacing(I24),
    Key(PoolKey),
}

/// A swap as a V4 pool recorded it: without what a hook takes before or after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct V4Swap {
    pub sender: Address,
    pub sells_token: bool,
    pub amount_in: U256,
    pub amount_out: U256,
    /// What this swap was charged, in millionths of `amount_in`.
    pub fee_ppm: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    /// `x·y` is constant.
    Product { token: U256, base: U256 },
    /// `x³y + y³x` is constant, on amounts scaled to the same decimals.
    Stable { token: U256, base: U256 },
    /// `base` is what sellers can take out.
    Concentrated { sqrt_price_x96: U256, base: U256 },
}

impl Tier {
    pub fn key(self) -> Option<PoolKey> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }
}

impl Pool {
    pub fn key(&self) -> Option<PoolKey> {
        self.tier.key()
    }

    pub fn id(&self) -> Option<B256> {
        Some(self.key()?.id())
    }

    pub fn hook(&self) -> Option<Address> {
        self.key()?.hook()
    }

    /// How much of the base token stands behind the price.
    pub fn depth(&self) -> U256 {
        let (Curve::Product { base, .. } | Curve::Stable { base, .. } | Curve::Concentrated { base, .. }) =
            self.curve;
        base
    }

    /// Rounded up, so that no fee reads as none.
    pub fn fee_bps(&self) -> u32 {
        self.fee_ppm.div_ceil(100)
    }

    /// Whole base tokens for one whole token, for a trade too small to move the price.
    pub fn spot_price(&self, token_decimals: u8, base_decimals: u8) -> Option<Figure> {
        let ratio = |token, base| {
            Figure::from_units(base, base_decimals).checked_div(Figure::from_units(token, token_decimals))
        };
        match self.curve {
            Curve::Product { token, base } => ratio(token, base),
            Curve::Stable { token, base } => stable_slope(ratio(token, base)?),
            Curve::Concentrated { sqrt_price_x96, .. } => {
                let root = match self.token < self.base {
                    true => Figure::from_units(sqrt_price_x96, 0).checked_div(Figure::from_units(Q96, 0))?,
                    false => Figure::from_units(Q96, 0).checked_div(Figure::from_units(sqrt_price_x96, 0))?,
                };
                Some(root * root * ratio(U256::ONE, U256::ONE)?)
            }
        }
    }

    /// This pool at the block of `reads`, in one round trip. On V4 its depth is then only an upper bound.
    pub(crate) fn glimpse(&self, reads: &Reads<'_>) -> Option<Self> {
        let Self { address, tier, token, base, .. } = *self;
        match tier {
            Tier::Key(key) => {
                Some(Self { curve: uniswap_v4::glimpse(reads, address, &key, token)?, ..self.clone() })
            }
            _ => self.venue.read(reads, Listing { address, tier, token, base }),
        }
    }

    pub fn swap(&self, swap: &Swap) -> Tx {
        self.venue.protocol().swap(self, swap)
    }

    /// How much of `token` this pool counted as a swap's input, if `log` records such a swap.
    pub fn swapped_in(&self, log: &Log) -> Option<U256> {
        Some(self.event(log)?.paid_in[usize::from(self.token > self.base)])
    }

    /// The swap that `log` records, if this is a V4 pool and the swap was in it.
    pub fn v4_swap(&self, log: &Log) -> Option<V4Swap> {
        let event = self.event(log)?;
        let Dialect::Singleton { fee_ppm, .. } = event.dialect else { return None };
        let sells_first = !event.paid_in[0].is_zero();
        Some(V4Swap {
            sender: event.sender,
            sells_token: sells_first == (self.token < self.base),
            amount_in: event.paid_in[usize::from(!sells_first)],
            amount_out: event.paid_out[usize::from(sells_first)],
            fee_ppm,
        })
    }

    fn event(&self, log: &Log) -> Option<SwapEvent> {
        SwapEvent::decode(log).filter(|event| event.pool == self.address && event.id() == self.id())
    }
}

pub(super) const Q96: U256 = U256::from_limbs([0, 1 << 32, 0, 0]);

impl Curve {
    /// A concentrated pool's balance counts positions far from the price, and its liquidity would count ranges
    /// that end nearby. The lesser of the two overstates least.
    pub(super) fn concentrated(
        sqrt_price_x96: U256,
        liquidity: U256,
        base_is_first: bool,
        balance: U256,
    ) -> Self {
        let in_range = match base_is_first {
            true => mul_div_down(liquidity, Q96, sqrt_price_x96),
            false => mul_div_down(liquidity, sqrt_price_x96, Q96),
        };
        Self::Concentrated { sqrt_price_x96, base: in_range.min(balance) }
    }
}

/// The slope of `x³y + y³x = k` where `y / x = r` is `r (3 + r²) / (1 + 3r²)`.
fn stable_slope(r: Figure) -> Option<Figure> {
    const PLACES: u8 = 28;
    let (one, square) = (Figure::ONE.to_units_down(PLACES)?, (r * r).to_units_down(PLACES)?);
    let three = U256::from(3);
    let (above, below) = (square.checked_add(three * one)?, square.checked_mul(three)?.checked_add(one)?);
    (r * Figure::from_units(above, 0)).checked_div(Figure::from_units(below, 0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::{Network, base};

    fn spot(token: Address, base: Address, curve: Curve, decimals: (u8, u8)) -> String {
        let venue = Network::default().venues.remove(0);
        let pool =
            Pool { venue, address: Address::ZERO, tier: Tier::Volatile, token, base, fee_ppm: 0, curve };
        pool.spot_price(decimals.0, decimals.1).unwrap().significant(6).to_string()
    }

    #[test]
    fn a_concentrated_price_reads_from_either_side() {
        let sqrt_price_x96 = "4339505179874779489431521".parse().unwrap();
        let curve = Curve::Concentrated { sqrt_price_x96, base: U256::ONE };
        assert_eq!(spot(base::WETH, base::USDC, curve, (18, 6)), "3000");
        assert_eq!(spot(base::USDC, base::WETH, curve, (6, 18)), "0.000333333");
    }

    #[test]
    fn a_stable_pool_holds_its_price_when_lopsided() {
        let curve =
            Curve::Stable { token: U256::from(2_000_000_000_000_000_000u64), base: U256::from(1_000_000) };
        assert_eq!(spot(base::AERO, base::USDC, curve, (18, 6)), "0.928571");
    }
}
