//! Sums of USDC, in which the node earns and spends.

use std::{fmt, iter::Sum, ops, str::FromStr};

use alloy::primitives::U256;
use capo_core::amount::{AmountError, Quantity, Unit};
use serde::{Serialize, Serializer};

const DECIMALS: u8 = 6;
const WHOLE: i64 = 1_000_000;

/// In base units, and negative for a loss. Arithmetic saturates, far above all the USDC that there is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, sqlx::Type)]
#[sqlx(transparent, no_pg_array)]
pub struct Usdc(pub i64);

#[derive(Debug, thiserror::Error)]
pub enum UsdcError {
    #[error(transparent)]
    Amount(#[from] AmountError),
    #[error("Give the amount in USDC, such as 0.25.")]
    OtherToken,
}

impl Usdc {
    pub const ZERO: Self = Self(0);

    pub const fn cents(cents: i64) -> Self {
        Self(cents * (WHOLE / 100))
    }

    pub fn units(self) -> U256 {
        U256::from(self.0.max(0))
    }

    /// Without its unit, with every digit and at least two decimals.
    pub fn number(self) -> String {
        let (sign, whole, fraction) = (if self.0 < 0 { "-" } else { "" }, self.0 / WHOLE, self.0 % WHOLE);
        let fraction = format!("{:06}", fraction.abs());
        format!("{sign}{}.{:0<2}", whole.abs(), fraction.trim_end_matches('0'))
    }
}

impl From<U256> for Usdc {
    fn from(units: U256) -> Self {
        Self(units.saturating_to())
    }
}

impl FromStr for Usdc {
    type Err = UsdcError;

    fn from_str(typed: &str) -> Result<Self, UsdcError> {
        let quantity: Quantity = typed.parse()?;
        if matches!(&quantity.unit, Unit::Symbol(symbol) if symbol != "USDC") {
            return Err(UsdcError::OtherToken);
        }
        Ok(Self(quantity.units(DECIMALS)?.try_into().map_err(|_| AmountError::TooLarge)?))
    }
}

impl fmt::Display for Usdc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} USDC", self.number())
    }
}

impl Serialize for Usdc {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl ops::Add for Usdc {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl ops::Sub for Usdc {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl ops::Mul<i64> for Usdc {
    type Output = Self;

    fn mul(self, times: i64) -> Self {
        Self(self.0.saturating_mul(times))
    }
}

impl Sum for Usdc {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, ops::Add::add)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_sum_is_read_as_it_is_typed_and_shown_whole() {
        for typed in ["0.1", "$0.10", "0,1 usdc", " .1 "] {
            assert_eq!(typed.parse::<Usdc>().unwrap(), Usdc::cents(10), "{typed}");
        }
        for typed in ["0.1 ETH", "-1", "0.0000001", "1e30", ""] {
            assert!(typed.parse::<Usdc>().is_err(), "{typed}");
        }
        assert_eq!([Usdc(-5_688), Usdc(2 * WHOLE)].map(Usdc::number), ["-0.005688", "2.00"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8453), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn what_is_shown_reads_back(digits in 0..999_999_i64, zeros in 0..12_u32) {
            let sum = Usdc(digits * 10_i64.pow(zeros));
            prop_assert_eq!(sum.to_string().parse::<Usdc>().unwrap(), sum);
        }
    }
}
