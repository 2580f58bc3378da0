//! A provider's rating: the least clear rate that its buyers' evidence supports. `docs/lookup.md` has the formula.

/// Where a provider with no record stands among others: under one success, and over a record of failures.
pub const UNRATED_RANK: u8 = 10;

/// Sums are in millionths of a vote.
const ONE: u128 = 1_000_000;
/// 1.96 and its square: 95% confidence.
const Z: u128 = 1_960_000;
const Z_SQUARED: u128 = Z * Z / ONE;
/// One buyer's further orders add no weight.
const MOST_ORDERS: u64 = 25;

/// One buyer's paid orders that have ended.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Testimony {
    pub(super) cleared: u64,
    pub(super) refunded: u64,
    /// The provider's money finds its way back to this buyer.
    pub(super) is_circular: bool,
}

/// The lower end of the Wilson interval. `None` if nobody has anything to say.
pub(super) fn rating(testimonies: impl Iterator<Item = Testimony>) -> Option<u8> {
    let mut votes = None;
    for Testimony { cleared, refunded, is_circular } in testimonies.filter(|it| it.cleared + it.refunded > 0)
    {
        let orders = cleared + refunded;
        let weight = root(u128::from(orders.min(MOST_ORDERS)) * ONE);
        let share = |count: u64| weight * u128::from(count) / u128::from(orders);
        let (good, bad) = votes.get_or_insert((0, 0));
        // A ring can buy successes, but has no cause to buy failures.
        *good += if is_circular { 0 } else { share(cleared) };
        *bad += share(refunded);
    }
    let (good, bad) = votes?;
    let spread = Z * root((good * bad).checked_div(good + bad).unwrap_or(0) + Z_SQUARED / 4) / ONE;
    u8::try_from(100 * (good + Z_SQUARED / 2).saturating_sub(spread) / (good + bad + Z_SQUARED)).ok()
}

fn root(millionths: u128) -> u128 {
    (millionths * ONE).isqrt()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn of(buyers: &[(u64, u64)]) -> Option<u8> {
        rating(buyers.iter().map(|&(cleared, refunded)| Testimony { cleared, refunded, is_circular: false }))
    }

    #[test]
    fn one_order_from_each_buyer_gives_the_textbook_bound() {
        let single = |cleared, refunded| of(&[vec![(1, 0); cleared], vec![(0, 1); refunded]].concat());
        assert_eq!(
            [single(0, 0), single(0, 5), single(1, 0), single(10, 0), single(99, 1)],
            [None, Some(0), Some(20), Some(72), Some(94)]
        );
    }

    #[test]
    fn one_success_is_under_99_in_100_even_from_one_buyer_and_one_buyer_cannot_buy_more() {
        assert_eq!([of(&[(1, 0)]), of(&[(99, 1)]), of(&[(1_000_000, 0)])], [Some(20), Some(55), Some(56)]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_refund_never_raises_it_and_a_new_buyers_success_never_lowers_it(buyers in prop::collection::vec((0..60_u64, 0..60_u64), 1..30)) {
            let (before, with) = (of(&buyers).unwrap_or(0), |added| of(&[&buyers[..], &[added]].concat()).unwrap());
            prop_assert!(with((0, 1)) <= before && before <= with((1, 0)) && with((1, 0)) < 100);
        }
    }
}
