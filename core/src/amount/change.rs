//! A gain or a loss.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Figure;

/// The signed difference of two figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Change {
    pub size: Figure,
    pub is_loss: bool,
}

impl Change {
    pub fn between(before: Figure, after: Figure) -> Self {
        Self { size: after.abs_diff(before), is_loss: after < before }
    }

    /// For reading: `+$12.50`, `-$0.031`.
    pub fn dollars(self) -> String {
        format!("{}{}", self.sign(), self.size.dollars())
    }

    /// For reading, of a number of percent: `+4.51%`.
    pub fn percent(self) -> String {
        format!("{}{}", self.sign(), self.size.percent())
    }

    fn sign(self) -> &'static str {
        match self.is_loss {
            true => "-",
            false if self.size.is_zero() => "",
            false => "+",
        }
    }
}

/// Every digit, with a minus before a loss.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_loss { "-" } else { "" }, self.size)
    }
}

impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use alloy::primitives::U256;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn a_change_carries_its_sign() {
        let dollars = |before: u64, after: u64| Change::between(before.into(), after.into()).dollars();
        assert_eq!([dollars(30, 50), dollars(50, 30), dollars(5, 5)], ["+$20.00", "-$20.00", "$0.00"]);
    }

    #[test]
    fn a_figure_too_small_to_count_leaves_a_sum_as_it_is() {
        let (huge, dust) = (Figure::from_units(U256::MAX, 0), Figure::from_units(U256::ONE, 255));
        assert_eq!([huge + dust, huge.abs_diff(dust), dust + Figure::ZERO], [huge, huge, dust]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn sums_and_differences_are_those_of_the_units(a: u64, b: u64, shift in 0..64u32, decimals: u8) {
            let (a, b) = (U256::from(a), U256::from(b >> shift));
            let figure = |units| Figure::from_units(units, decimals);
            prop_assert_eq!(figure(a) + figure(b), figure(a + b));
            prop_assert_eq!(
                Change::between(figure(a), figure(b)),
                Change { size: figure(a.abs_diff(b)), is_loss: b < a }
            );
        }
    }
}
