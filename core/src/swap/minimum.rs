//! The least that a swap may give, and how a router is made to hold it.

use alloy::primitives::U256;

use super::{OracleCheck, Slippage, atlas::Atlas, candidate::Candidate, trial::Fill};
use crate::{
    amount::{BPS, Figure, mul_div_down, portion_down},
    price::Parity,
};

/// The most that a classic Aerodrome pool may charge. A route cannot lower its floor by charging more.
const MAX_FEE_BPS: u32 = 300;

/// What a router is told.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Limits {
    /// For each strand.
    pub(super) minimums: Vec<U256>,
    pub(super) least_balance: Option<U256>,
}

pub(super) fn oracle_check(
    parity: &Parity,
    amount_in: U256,
    amount_out: U256,
    fee_bps: u32,
    slippage: Slippage,
) -> Option<OracleCheck> {
    let fair_out = parity.fair_out(amount_in)?;
    let explained =
        portion_down(fair_out, BPS.saturating_sub(fee_bps.min(MAX_FEE_BPS) + parity.deviation_bps));
    Some(OracleCheck {
        fair_out,
        floor: portion_down(explained, BPS - slippage.bps()),
        deviation_bps: Figure::from_units(amount_out, 0).deviation_bps(Figure::from_units(fair_out, 0))?,
        feeds: vec![parity.sold.feed, parity.bought.feed],
    })
}

pub(super) fn min_out(amount_out: U256, slippage: Slippage, oracle: Option<&OracleCheck>) -> U256 {
    let floor = oracle.map_or(U256::ONE, |oracle| oracle.floor.max(U256::ONE));
    portion_down(amount_out, BPS - slippage.bps()).max(floor)
}

/// `min_out` is at most what the fill received.
pub(super) fn limits(atlas: &Atlas, route: &Candidate, fill: &Fill, min_out: U256) -> Limits {
    let quoted: Vec<U256> = route.strands.iter().map(|strand| strand.amount_out).collect();
    let mut limits = Limits { minimums: apportion(min_out, &quoted), least_balance: None };
    // A concentrated pool's router checks what the pool paid, before the bought token takes its tax.
    if let ([strand], Some(measured)) = (&route.strands[..], fill.measured)
        && let [first, .., last] | [first @ last] = &strand.hops[..]
        && last.is_concentrated()
        && !atlas.token_out.known
        && fill.received < strand.amount_out
    {
        if atlas.token_in.known || first.wants_whole_input() {
            let before_tax = mul_div_down(min_out, strand.amount_out, fill.received);
            limits.minimums = vec![before_tax.saturating_add(U256::ONE).min(strand.amount_out)];
        } else {
            // Either token may have taken the difference.
            limits.least_balance = Some(measured.held.saturating_add(min_out));
        }
    }
    limits
}

/// Parts in proportion to `weights` that add up to `total` exactly.
fn apportion(total: U256, weights: &[U256]) -> Vec<U256> {
    let (mut rest, mut weight_left) =
        (total, weights.iter().fold(U256::ZERO, |sum, &it| sum.saturating_add(it)));
    let part = |&weight: &U256| {
        let part = mul_div_down(rest, weight, weight_left).min(rest);
        (rest, weight_left) = (rest - part, weight_left.saturating_sub(weight));
        part
    };
    weights.iter().map(part).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_legs_minimums_add_up_and_each_can_be_met(quoted in proptest::collection::vec(1..u128::MAX, 1..6), bps in 0..=BPS) {
            let quoted: Vec<U256> = quoted.into_iter().map(U256::from).collect();
            let total = portion_down(quoted.iter().sum(), bps);
            let minimums = apportion(total, &quoted);
            prop_assert_eq!(minimums.iter().sum::<U256>(), total);
            prop_assert!(minimums.iter().zip(&quoted).all(|(minimum, quoted)| minimum <= quoted));
        }
    }
}
