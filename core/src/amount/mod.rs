//! Amounts of tokens, the figures derived from them, and amounts as people type them.

mod change;
mod figure;
mod json;
mod share;
mod typed;

use std::fmt;

use alloy::primitives::{Address, U256, U512};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use change::Change;
pub use figure::Figure;
pub use json::{OptionalUnits, Units};
pub use share::{NotAShare, Share};
pub use typed::{AmountError, Quantity, Unit};

/// Basis points in a whole.
pub const BPS: u32 = 10_000;

/// A whole number of a token's base units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Amount {
    /// The zero address stands for native ETH.
    pub token: Address,
    pub symbol: String,
    pub decimals: u8,
    #[serde(with = "Units")]
    pub units: U256,
}

impl Amount {
    pub fn ether(wei: U256) -> Self {
        Self { token: Address::ZERO, symbol: "ETH".into(), decimals: 18, units: wei }
    }

    /// In whole tokens.
    pub fn figure(&self) -> Figure {
        Figure::from_units(self.units, self.decimals)
    }

    /// For reading a minimum: eight digits, and never rounded up.
    pub fn at_least(&self) -> String {
        let step = U256::from(10).pow(U256::from(self.units.to_string().len().saturating_sub(8)));
        let exact = Self { units: self.units - self.units % step, ..self.clone() }.exact();
        let (whole, fraction) = exact.split_at(exact.find('.').unwrap_or(exact.len()));
        format!("{}{fraction} {}", crate::text::grouped(whole), self.symbol)
    }

    /// In whole tokens with every digit, which a [`Figure`] may not hold. [`Quantity`] reads it back.
    pub fn exact(&self) -> String {
        let decimals = usize::from(self.decimals);
        let digits = format!("{:0>width$}", self.units.to_string(), width = decimals + 1);
        let (whole, fraction) = digits.split_at(digits.len() - decimals);
        format!("{whole}.{}", fraction.trim_end_matches('0')).trim_end_matches('.').to_owned()
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.figure().brief(), self.symbol)
    }
}

/// `value * numerator / denominator`, rounded down, saturating; zero if the denominator is.
pub fn mul_div_down(value: U256, numerator: U256, denominator: U256) -> U256 {
    let product: U512 = value.widening_mul(numerator);
    product.checked_div(U512::from(denominator)).map_or(U256::ZERO, |quotient| quotient.saturating_to())
}

/// `bps` of `value`, rounded down.
pub fn portion_down(value: U256, bps: u32) -> U256 {
    mul_div_down(value, U256::from(bps), U256::from(BPS))
}

/// `part` as a share of `whole`, to the nearest basis point and at most all of it.
pub fn share_bps(part: U256, whole: U256) -> u32 {
    mul_div_down(part.min(whole), U256::from(2 * BPS), whole).saturating_to::<u32>().div_ceil(2)
}

/// How far `actual` falls short of `expected`, to the nearest basis point.
pub fn shortfall_bps(actual: U256, expected: U256) -> u32 {
    share_bps(expected.saturating_sub(actual), expected)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_units, seeded};

    #[test]
    fn a_shortfall_rounds_to_the_nearest_basis_point() {
        let shortfall = |actual: u64, expected: u64| shortfall_bps(U256::from(actual), U256::from(expected));
        assert_eq!(shortfall(950_001, 1_000_000), 500);
        assert_eq!(shortfall(949_999, 1_000_000), 500);
        assert_eq!(shortfall(0, 7), BPS);
        assert_eq!(shortfall(8, 7), 0);
        assert_eq!(shortfall(0, 0), 0);
    }

    #[test]
    fn a_minimum_is_never_shown_above_itself() {
        let shown = |wei: u128| Amount::ether(U256::from(wei)).at_least();
        assert_eq!(shown(44_394_999_999_999_999_999_999), "44,394.999 ETH");
        assert_eq!(shown(1_000_000_000_000_000_000), "1 ETH");
        assert_eq!(shown(19), "0.000000000000000019 ETH");
        assert_eq!(shown(0), "0 ETH");
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_tax_is_recovered_from_what_it_leaves(units in any_units(), bps in 0..=BPS) {
            prop_assume!(units > U256::from(1_000_000));
            prop_assert_eq!(shortfall_bps(units - portion_down(units, bps), units), bps);
        }

        #[test]
        fn an_exact_amount_is_typed_back_to_the_unit(units in any_units(), decimals in 0..=77u8) {
            let typed: Quantity = Amount { decimals, ..Amount::ether(units) }.exact().parse().unwrap();
            prop_assert_eq!(typed.units(decimals), Ok(units));
        }

        #[test]
        fn json_keeps_every_unit(units in any_units()) {
            let json = serde_json::to_value(Amount::ether(units)).unwrap();
            prop_assert_eq!(json["units"].as_str().unwrap(), units.to_string());
            prop_assert_eq!(serde_json::from_value::<Amount>(json).unwrap().units, units);
        }
    }
}
