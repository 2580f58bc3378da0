//! The least that a swap may give, and how a router is made to hold it.

use alloy::primitives::U256;

use super::{OracleCheck, Slippage, atlas::Atlas, candidate::Candidate, fill::Fill};
use crate::{
    amount::{BPS, Figure, mul_div_down, portion_down},
    network::Network,
    price::Parity,
    venue::Hop,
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

/// Whether the bought token could take a tax after the router has checked the minimum, as it does for a
/// concentrated pool.
pub(super) fn is_exposed(atlas: &Atlas, route: &Candidate) -> bool {
    !atlas.token_out.known
        && route.strands.iter().filter_map(|strand| strand.hops.last()).any(Hop::is_concentrated)
}

/// `min_out` is at most what the fill received, and `held` is the trader's balance of that token.
pub(super) fn limits(
    network: &Network,
    atlas: &Atlas,
    route: &Candidate,
    fill: &Fill,
    min_out: U256,
    held: U256,
) -> Limits {
    let quoted: Vec<U256> = route.strands.iter().map(|strand| strand.amount_out).collect();
    let is_exposed = is_exposed(atlas, route);
    // Before the bought token, nothing on such a hop can make the pools pay less than they quoted.
    let is_plain = |hop: &Hop| {
        let is_hooked = hop.tier.key().is_some_and(|key| key.hook().is_some());
        hop.wants_whole_input() || (network.known(network.wrapped(hop.token_in)).is_some() && !is_hooked)
    };
    let minimums = match &route.strands[..] {
        [strand] if is_exposed && fill.received < strand.amount_out && strand.hops.iter().all(is_plain) => {
            let before_tax = mul_div_down(min_out, strand.amount_out, fill.received);
            vec![before_tax.saturating_add(U256::ONE).min(strand.amount_out)]
        }
        _ => apportion(min_out, &quoted),
    };
    Limits { minimums, least_balance: is_exposed.then(|| held.saturating_add(min_out)) }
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
