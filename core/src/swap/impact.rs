//! How far a trade moves the pools' prices.
//!
//! It is measured against a small trade along the same path. That pays the same fees, a hook's included, so
//! nothing needs to be known about the pools' curves.

use alloy::primitives::U256;

use super::candidate::Strand;
use crate::amount::{mul_div_down, share_bps};

/// With fewer units than this at any point, rounding would be more than a tenth of a basis point.
const FINE_UNITS: u64 = 100_000;
const MAX_DIVISOR: u64 = 1_000;

pub(super) fn small_size(strand: &Strand) -> U256 {
    let divisor = (strand.coarsest / U256::from(FINE_UNITS)).clamp(U256::from(2), U256::from(MAX_DIVISOR));
    strand.amount_in / divisor
}

/// From each strand at its whole size and at its [`small_size`].
pub(super) fn bps(strands: &[[Option<Strand>; 2]]) -> Option<u32> {
    let (mut lost, mut ideal) = (U256::ZERO, U256::ZERO);
    for [whole, small] in strands {
        let (whole, small) = (whole.as_ref()?, small.as_ref()?);
        let scaled = mul_div_down(small.amount_out, whole.amount_in, small.amount_in);
        // The small trade moved the price too. On a constant product, this is exactly by how much.
        let gap = scaled.saturating_sub(whole.amount_out);
        lost = lost.saturating_add(mul_div_down(gap, whole.amount_in, whole.amount_in - small.amount_in));
        ideal = ideal.saturating_add(scaled);
    }
    Some(share_bps(lost, ideal))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn on_a_constant_product_it_is_the_share_of_the_reserve(
            amount in 1_000_000..u64::MAX, reserve in 1_000_000..u64::MAX, scale in 0..8usize,
        ) {
            let (amount, reserve) = (U256::from(amount >> (5 * scale)).max(U256::from(1_000_000)), U256::from(reserve));
            let swap = |amount: U256| {
                let amount_out = mul_div_down(reserve << 20, amount, reserve + amount);
                Strand { amount_out, ..Strand::start(amount) }
            };
            let measured = bps(&[[Some(swap(amount)), Some(swap(small_size(&swap(amount))))]]).unwrap();
            prop_assert!(measured.abs_diff(share_bps(amount, reserve + amount)) <= 1);
        }
    }
}
