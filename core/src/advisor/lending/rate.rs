//! What a rate earns, compounded every second.

use rust_decimal::{Decimal, MathematicalOps};

use crate::{
    amount::Figure,
    price::history::{DAY, YEAR},
};

/// What one unit gains in `seconds` at a yearly rate. `None` if no number holds that.
pub(super) fn growth(apr: Decimal, seconds: u64) -> Option<Figure> {
    let each_second = Decimal::ONE + apr / Decimal::from(YEAR);
    Some(Figure::magnitude(each_second.checked_powu(seconds)? - Decimal::ONE))
}

/// The days in which `principal` gains `cost`. `None` if it never does.
pub(super) fn days_to_earn(cost: Figure, principal: Figure, apr: Decimal) -> Option<Figure> {
    let needed = Figure::magnitude(principal.checked_div(principal + cost)?.ln()?);
    (needed * (YEAR / DAY).into()).checked_div(Figure::magnitude(apr))
}

#[cfg(test)]
mod tests {
    use alloy::primitives::U256;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn five_percent_compounds_as_the_exponential_does() {
        // e^0.05 = 1.0512710964
        assert_eq!(growth(Decimal::new(5, 2), YEAR).unwrap().significant(8).to_string(), "0.051271096");
        assert_eq!(growth(Decimal::ZERO, YEAR), Some(Figure::ZERO));
        assert_eq!(growth(Decimal::from(79), YEAR), None);
        assert_eq!(days_to_earn(Figure::ONE, Figure::ONE, Decimal::ZERO), None);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn gas_is_earned_back_when_it_is_said_to_be(bps in 10..5_000i64, cents in 1..5_000u64, dollars in 100..1_000_000u64) {
            let (apr, principal) = (Decimal::new(bps, 4), Figure::from(dollars));
            let cost = Figure::from_units(U256::from(cents), 2);
            let days = days_to_earn(cost, principal, apr).unwrap();
            let seconds: u64 = (days * DAY.into()).to_units_down(0).unwrap().to();
            let earned = |seconds| growth(apr, seconds).unwrap() * principal;
            prop_assert!(earned(seconds.saturating_sub(1)) <= cost && cost <= earned(seconds + seconds / 1_000_000 + 2));
        }
    }
}
