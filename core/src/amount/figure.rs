//! A `Decimal` with a power of ten beside it, so that no price or value is out of range.

use std::{
    cmp::Ordering,
    fmt,
    iter::Sum,
    ops::{Add, Mul},
    str::FromStr,
};

use alloy::primitives::U256;
use rust_decimal::{Decimal, MathematicalOps, RoundingStrategy, prelude::ToPrimitive};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{AmountError, BPS};
use crate::text::{grouped, printable};

/// The digits that a `Decimal` always holds.
const PRECISION: usize = 28;

/// A non-negative price or value, exact to 28 significant digits at any magnitude.
///
/// A token with 60 decimals, or a supply of 2^255, overflows a bare `Decimal` or rounds to zero in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figure {
    /// Zero, or at least 1 and under 10.
    mantissa: Decimal,
    exponent: i32,
}

impl Figure {
    pub const ZERO: Self = Self { mantissa: Decimal::ZERO, exponent: 0 };
    pub const ONE: Self = Self { mantissa: Decimal::ONE, exponent: 0 };

    pub fn from_units(units: U256, decimals: u8) -> Self {
        Self::from_digits(&units.to_string(), -i32::from(decimals))
    }

    /// `digits × 10^power`, where `digits` holds only ASCII digits.
    pub(super) fn from_digits(digits: &str, power: i32) -> Self {
        let digits = digits.trim_start_matches('0');
        let kept = &digits[..digits.len().min(PRECISION)];
        let Ok(integer) = kept.parse::<i128>() else { return Self::ZERO };
        Self {
            mantissa: Decimal::from_i128_with_scale(integer, kept.len() as u32 - 1).normalize(),
            exponent: power.saturating_add(digits.len() as i32 - 1),
        }
    }

    /// `value` without its sign.
    pub fn magnitude(value: Decimal) -> Self {
        Self::scaled(value, 0)
    }

    fn scaled(value: Decimal, power: i32) -> Self {
        Self::from_digits(&value.mantissa().unsigned_abs().to_string(), power - value.scale() as i32)
    }

    /// The significant digits, and the power of ten of the last one.
    fn digits(self) -> (String, i32) {
        (self.mantissa.mantissa().to_string(), self.exponent - self.mantissa.scale() as i32)
    }

    pub fn is_zero(self) -> bool {
        self.mantissa.is_zero()
    }

    /// `None` when dividing by zero.
    pub fn checked_div(self, divisor: Self) -> Option<Self> {
        Some(Self::scaled(self.mantissa.checked_div(divisor.mantissa)?, self.exponent - divisor.exponent))
    }

    pub fn abs_diff(self, other: Self) -> Self {
        let (larger, smaller) = (self.max(other), self.min(other));
        Self::scaled(larger.mantissa - smaller.beside(larger), larger.exponent)
    }

    /// The natural logarithm; `None` of zero.
    pub fn ln(self) -> Option<Decimal> {
        const LN_10: Decimal = Decimal::from_parts(2_678_495_027, 336_900_640, 1_248_233_880, false, 28);
        if self == Self::ONE {
            return Some(Decimal::ZERO);
        }
        Some((self.mantissa / Decimal::TEN).checked_ln()? + Decimal::from(self.exponent + 1) * LN_10)
    }

    /// The greatest power of ten that is not above it.
    pub fn decade(self) -> Self {
        Self { mantissa: Decimal::ONE, ..self }
    }

    /// Its mantissa, if it had the exponent of a `larger` figure.
    fn beside(self, larger: Self) -> Decimal {
        let shift = larger.exponent.abs_diff(self.exponent);
        Decimal::try_new(1, shift).map_or(Decimal::ZERO, |factor| self.mantissa * factor)
    }

    /// In base units, rounded down; `None` if they do not fit.
    pub fn to_units_down(self, decimals: u8) -> Option<U256> {
        let (digits, power) = self.digits();
        let (integer, power) = (U256::from_str_radix(&digits, 10).ok()?, power + i32::from(decimals));
        let factor = U256::from(10).checked_pow(U256::from(power.unsigned_abs()));
        if power < 0 {
            Some(factor.map_or(U256::ZERO, |factor| integer / factor))
        } else {
            integer.checked_mul(factor?)
        }
    }

    /// How far this lies above (positive) or below `reference`, in basis points, saturating.
    pub fn deviation_bps(self, reference: Self) -> Option<i64> {
        let ratio = self.checked_div(reference)? * Self::from(u64::from(BPS));
        let bps = Decimal::from_str(&ratio.to_places(0).to_string()).ok().and_then(|bps| bps.to_i64());
        Some(bps.map_or(i64::MAX, |bps| bps - i64::from(BPS)))
    }

    /// What share of `whole` this is, in basis points, saturating. `None` if `whole` is zero.
    pub fn share_bps(self, whole: Self) -> Option<u32> {
        Some(u32::try_from(self.deviation_bps(whole)?.saturating_add(BPS.into())).unwrap_or(u32::MAX))
    }

    /// Rounded to `digits` significant digits.
    pub fn significant(self, digits: u32) -> Self {
        let places = digits.saturating_sub(1);
        let mantissa = self.mantissa.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero);
        Self::scaled(mantissa, self.exponent)
    }

    fn to_places(self, places: i32) -> Self {
        match u32::try_from(self.exponent + places + 1) {
            Ok(0) | Err(_) => Self::ZERO,
            Ok(digits) => self.significant(digits),
        }
    }

    /// For reading: `1,234.57`, `0.001235`, `1.235e-12`.
    pub fn brief(self) -> String {
        self.worded(0)
    }

    /// For reading, as dollars: `$1,234.50`, `$0.001235`. Large or round sums drop their cents.
    pub fn dollars(self) -> String {
        if self.exponent >= 5 || self.exponent >= 3 && self.to_places(0) == self.to_places(2) {
            format!("${}", self.to_places(0).worded(0))
        } else if self.exponent >= 1 {
            format!("${}", self.to_places(2).worded(2))
        } else {
            format!("${}", self.worded(2))
        }
    }

    /// For reading, of a number of percent: `56.2%`, `4.51%`, `0.0123%`.
    pub fn percent(self) -> String {
        format!("{}%", self.significant(3).brief())
    }

    fn worded(self, least_places: usize) -> String {
        if !(-8..15).contains(&self.exponent) {
            let rounded = self.significant(4);
            return format!("{}e{}", rounded.mantissa, rounded.exponent);
        }
        let plain = if self.exponent >= 1 { self.to_places(2) } else { self.significant(4) }.to_string();
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let point = if fraction.is_empty() && least_places == 0 { "" } else { "." };
        format!("{}{point}{fraction:0<least_places$}", grouped(whole))
    }
}

impl From<u64> for Figure {
    fn from(value: u64) -> Self {
        Self::scaled(value.into(), 0)
    }
}

impl Add for Figure {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (larger, smaller) = (self.max(other), self.min(other));
        Self::scaled(larger.mantissa + smaller.beside(larger), larger.exponent)
    }
}

impl Sum for Figure {
    fn sum<I: Iterator<Item = Self>>(figures: I) -> Self {
        figures.fold(Self::ZERO, Add::add)
    }
}

impl Mul for Figure {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::scaled(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}

impl Ord for Figure {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |figure: &Self| (!figure.is_zero(), figure.exponent, figure.mantissa);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Figure {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Every digit, with no exponent.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (digits, power) = self.digits();
        let shift = power.unsigned_abs() as usize;
        if power >= 0 {
            return write!(f, "{digits}{}", "0".repeat(shift));
        }
        let padded = format!("{digits:0>width$}", width = shift + 1);
        let (whole, fraction) = padded.split_at(padded.len() - shift);
        write!(f, "{whole}.{fraction}")
    }
}

/// Reads what `Display` writes. [`super::Quantity`] reads what people type.
impl FromStr for Figure {
    type Err = AmountError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits = format!("{whole}{fraction}");
        if !(1..2_000).contains(&digits.len()) || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(AmountError::NotANumber(printable(text, 40)));
        }
        Ok(Self::from_digits(&digits, -(fraction.len() as i32)))
    }
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Figure {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_units, seeded};

    fn figure(text: &str) -> Figure {
        text.parse().unwrap()
    }

    #[test]
    fn values_beyond_decimal_keep_their_digits() {
        let tiny = Figure::from_units(U256::from(15), 60) * figure("3000");
        assert_eq!(tiny.to_string(), format!("0.{}45", "0".repeat(55)));
        assert_eq!(tiny.dollars(), "$4.5e-56");
        assert_eq!((Figure::from_units(U256::MAX, 0) * figure("2")).brief(), "2.316e77");
    }

    #[test]
    fn figures_are_worded_for_reading() {
        let dollars = ["0", "1", "0.9971", "2999.996", "1234.5", "6000000.4", "0.00012345"];
        assert_eq!(
            dollars.map(|text| figure(text).dollars()),
            ["$0.00", "$1.00", "$0.9971", "$3,000", "$1,234.50", "$6,000,000", "$0.0001235"]
        );
        assert_eq!(
            ["1000", "0.0333333", "12.345"].map(|text| figure(text).brief()),
            ["1,000", "0.03333", "12.35"]
        );
    }

    #[test]
    fn deviation_is_signed_and_saturates() {
        assert_eq!(figure("2970").deviation_bps(figure("3000")), Some(-100));
        assert_eq!(figure("1.005").deviation_bps(Figure::ONE), Some(50));
        assert_eq!(Figure::from_units(U256::MAX, 0).deviation_bps(Figure::ONE), Some(i64::MAX));
        assert_eq!(Figure::ONE.deviation_bps(Figure::ZERO), None);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn units_survive_to_28_digits(units in any_units(), decimals: u8) {
            let figure = Figure::from_units(units, decimals);
            let back = figure.to_units_down(decimals).unwrap();
            prop_assert!(back <= units && units - back <= units / U256::from(10).pow(U256::from(27)));
            prop_assert_eq!(figure.to_string().parse::<Figure>().unwrap(), figure);
        }

        #[test]
        fn order_and_arithmetic_agree_with_integers(a: u32, b in 1..=u32::MAX, decimals: u8) {
            let (x, y) = (Figure::from_units(U256::from(a), decimals), Figure::from_units(U256::from(b), decimals));
            prop_assert_eq!(x.cmp(&y), a.cmp(&b));
            let product = x * Figure::from(u64::from(b));
            prop_assert_eq!(product, Figure::from_units(U256::from(a) * U256::from(b), decimals));
            prop_assert_eq!(product.checked_div(y), Some(Figure::from(u64::from(a))));
        }
    }
}
