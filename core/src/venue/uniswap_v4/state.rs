//! A V4 pool's price, fee and depth, from the PoolManager's storage.
//!
//! One contract holds the tokens of every pool, so no balance tells a pool's depth, and the liquidity at the
//! price would credit a launch pool with money that nobody has paid in. Depth is summed range by range.

use std::ops::RangeInclusive;

use alloy::{
    primitives::{Address, B256, I256, U256, keccak256, uint},
    sol,
};

use super::PoolKey;
use crate::{
    amount::mul_div_down,
    chain::Reads,
    venue::{Curve, PPM, pool::Q96},
};

/// The slot of the pools' mapping, and where each pool's fields lie after its first.
const POOLS_SLOT: u8 = 6;
const PRICE_FIELD: u8 = 0;
const LIQUIDITY_FIELD: u8 = 3;
const TICKS_FIELD: u8 = 4;
const BITMAP_FIELD: u8 = 5;

const MAX_TICK: i32 = 887_272;
const TICKS_PER_WORD: i32 = 256;
/// Every price at a spacing of 200. What lies beyond these limits is not counted, so depth errs low.
const MAX_WORDS: i32 = 36;
const MAX_TICKS: usize = 400;

sol! {
    function extsload(bytes32[] slots) returns (uint256[]);
}

struct Storage<'a> {
    reads: &'a Reads<'a>,
    manager: Address,
    start: U256,
    spacing: i32,
}

/// The fee in millionths, and the curve as sellers of `token` meet it. `None` if there is no such pool.
pub(super) fn read(
    reads: &Reads<'_>,
    manager: Address,
    key: &PoolKey,
    token: Address,
) -> Option<(u32, Curve)> {
    let spacing = Some(key.tickSpacing.as_i32()).filter(|spacing| (1..=i16::MAX.into()).contains(spacing))?;
    let pool = Storage { reads, manager, start: start_of(key), spacing };
    if key.hook().is_some() && pool.is_coarse() {
        // A key with a hook was not guessed, so its pool is worth reading ahead.
        pool.initialized_ticks(pool.all_words());
    }
    let (packed, sqrt_price_x96, liquidity) = pool.head()?;
    let bits = |from: usize, count: usize| (packed >> from).wrapping_to::<u32>() & ((1 << count) - 1);
    let tick = (bits(160, 24) << 8).cast_signed() >> 8;

    // The protocol's fee, which may differ by direction, comes off first.
    let (protocol_fee, pool_fee) = (bits(184, 12).max(bits(196, 12)), bits(208, 24).min(PPM));
    let fee_ppm = pool_fee + (PPM - pool_fee) / 1_000 * protocol_fee / 1_000;

    let falls = token == key.currency0;
    let root = if falls { sqrt_price_x96 } else { mul_div_down(Q96, Q96, sqrt_price_x96) };
    let base = payout(root, liquidity.wrapping_to(), &pool.steps(tick, falls)?);
    Some((fee_ppm, Curve::Concentrated { sqrt_price_x96, base }))
}

/// The curve in one read. Its depth is that of the liquidity at the price, which overstates.
pub(in crate::venue) fn glimpse(
    reads: &Reads<'_>,
    manager: Address,
    key: &PoolKey,
    token: Address,
) -> Option<Curve> {
    let pool = Storage { reads, manager, start: start_of(key), spacing: key.tickSpacing.as_i32() };
    let (_, sqrt_price_x96, liquidity) = pool.head()?;
    Some(Curve::concentrated(sqrt_price_x96, liquidity, token != key.currency0, U256::MAX))
}

/// A pool's first slot, which holds its price.
pub(super) fn start_of(key: &PoolKey) -> U256 {
    entry(key.id().into(), U256::from(POOLS_SLOT))
}

/// Where a range ends, as the square root of the token's price, and how liquidity changes there.
type Step = (U256, i128);

/// What the pool pays out while the square root of the token's price falls from `root` through `steps`.
fn payout(mut root: U256, mut liquidity: u128, steps: &[Step]) -> U256 {
    let mut paid = U256::ZERO;
    for &(end, change) in steps {
        paid = paid.saturating_add(mul_div_down(U256::from(liquidity), root.saturating_sub(end), Q96));
        (root, liquidity) = (end.min(root), liquidity.saturating_add_signed(change));
    }
    paid
}

impl Storage<'_> {
    /// The first slot, the price in it and the liquidity. `None` if there is no such pool.
    fn head(&self) -> Option<(U256, U256, U256)> {
        let fields = self.load([PRICE_FIELD, LIQUIDITY_FIELD].map(|field| self.field(field)))?;
        let &[packed, liquidity] = &fields[..] else { return None };
        let sqrt_price_x96 = Some(packed & (U256::MAX >> 96usize)).filter(|price| !price.is_zero())?;
        Some((packed, sqrt_price_x96, liquidity))
    }

    /// The ranges that sales cross from `tick`, which `falls` if the token is the pool's first currency.
    fn steps(&self, tick: i32, falls: bool) -> Option<Vec<Step>> {
        let (here, all) = (self.word_of(tick), self.all_words());
        let words = match falls {
            _ if self.is_coarse() => all,
            true => (here - MAX_WORDS + 1).max(*all.start())..=here,
            false => here..=(here + MAX_WORDS - 1).min(*all.end()),
        };
        let edge = if falls { *words.start() } else { words.end() + 1 } * TICKS_PER_WORD * self.spacing;

        let mut ticks = self.initialized_ticks(words)?;
        ticks.retain(|&other| (other <= tick) == falls);
        if falls {
            ticks.reverse();
        }
        ticks.extend((edge.abs() < MAX_TICK).then_some(edge));
        ticks.truncate(MAX_TICKS);

        // Nothing is counted past the last tick, so a pool with one range needs no further read.
        let crossed = ticks.split_last().map_or(&[][..], |(_, crossed)| crossed);
        let entries = self.load(crossed.iter().map(|&tick| self.keyed(TICKS_FIELD, tick)))?;
        let nets = entries.into_iter().map(|entry| (entry >> 128usize).wrapping_to::<u128>().cast_signed());
        let step = |(tick, net): (i32, i128)| match falls {
            true => (sqrt_price_at(tick), net.saturating_neg()),
            false => (sqrt_price_at(-tick), net),
        };
        Some(ticks.into_iter().zip(nets.chain([0])).map(step).collect())
    }

    /// The ticks at which a position starts or ends, in rising order.
    fn initialized_ticks(&self, words: RangeInclusive<i32>) -> Option<Vec<i32>> {
        let bitmaps = self.load(words.clone().map(|word| self.keyed(BITMAP_FIELD, word)))?;
        let ticks = words.zip(bitmaps).flat_map(|(word, bitmap)| {
            let set = (0..=u8::MAX).filter(move |&bit| bitmap.bit(bit.into()));
            set.map(move |bit| (word * TICKS_PER_WORD + i32::from(bit)) * self.spacing)
        });
        Some(ticks.collect())
    }

    fn word_of(&self, tick: i32) -> i32 {
        tick.div_euclid(TICKS_PER_WORD * self.spacing)
    }

    fn all_words(&self) -> RangeInclusive<i32> {
        self.word_of(-MAX_TICK)..=self.word_of(MAX_TICK)
    }

    /// Whether the whole bitmap is small enough to read.
    fn is_coarse(&self) -> bool {
        self.word_of(MAX_TICK) - self.word_of(-MAX_TICK) < MAX_WORDS
    }

    fn field(&self, field: u8) -> U256 {
        self.start.wrapping_add(U256::from(field))
    }

    fn keyed(&self, field: u8, key: i32) -> U256 {
        entry(I256::unchecked_from(key).into_raw(), self.field(field))
    }

    fn load(&self, slots: impl IntoIterator<Item = U256>) -> Option<Vec<U256>> {
        let slots: Vec<B256> = slots.into_iter().map(B256::from).collect();
        if slots.is_empty() {
            Some(Vec::new())
        } else {
            self.reads.call(self.manager, &extsloadCall { slots })
        }
    }
}

/// Where Solidity keeps a mapping's entry.
fn entry(key: U256, mapping: U256) -> U256 {
    keccak256([B256::from(key), B256::from(mapping)].concat()).into()
}

/// `√1.0001 ^ tick`, scaled by 2⁹⁶. Close enough to measure depth, but not the pool's own rounding.
fn sqrt_price_at(tick: i32) -> U256 {
    const ONE: U256 = U256::from_limbs([0, 0, 1, 0]);
    /// `1 / √1.0001`, scaled by 2¹²⁸.
    const ONE_TICK_DOWN: U256 = uint!(0xfffcb933bd6fad37aa2d162d1a594001_U256);
    let (mut down, mut factor) = (ONE, ONE_TICK_DOWN);
    for bit in 0..=MAX_TICK.ilog2() {
        if tick.unsigned_abs() >> bit & 1 == 1 {
            down = mul_div_down(down, factor, ONE);
        }
        factor = mul_div_down(factor, factor, ONE);
    }
    if tick < 0 { mul_div_down(Q96, down, ONE) } else { mul_div_down(Q96, ONE, down) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amount::Figure;

    #[test]
    fn a_ticks_price_agrees_with_uniswaps_limits() {
        let price = |tick| Figure::from_units(sqrt_price_at(tick), 0).significant(9);
        let exact = |digits: &str| Figure::from_units(digits.parse().unwrap(), 0).significant(9);
        assert_eq!(sqrt_price_at(0), Q96);
        assert_eq!(price(-MAX_TICK), exact("4295128739"));
        assert_eq!(price(MAX_TICK), exact("1461446703485210103287273052203988822378723970342"));
    }

    #[test]
    fn a_gap_between_ranges_pays_nothing() {
        let root = |whole: u8| Q96 * U256::from(whole);
        let steps = [(root(8), -100), (root(5), 7), (root(1), 0)];
        assert_eq!(payout(root(10), 100, &steps), U256::from(2 * 100 + 4 * 7));
    }
}
