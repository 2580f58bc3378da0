//! A share of a balance.

use std::{fmt, str::FromStr};

use super::{BPS, Quantity, Unit};
use crate::text::percent;

/// From 0.01% to 100%.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Share(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("A share is a percentage from 0.01% to 100%.")]
pub struct NotAShare;

impl Share {
    pub const ALL: Self = Self(BPS);

    pub fn from_bps(bps: u32) -> Result<Self, NotAShare> {
        (1..=BPS).contains(&bps).then_some(Self(bps)).ok_or(NotAShare)
    }

    pub fn bps(self) -> u32 {
        self.0
    }
}

impl FromStr for Share {
    type Err = NotAShare;

    fn from_str(typed: &str) -> Result<Self, NotAShare> {
        let number = typed.trim().strip_suffix('%').and_then(|number| number.parse::<Quantity>().ok());
        let bps =
            number.filter(|it| it.unit == Unit::Unstated).and_then(|it| it.units(2).ok()?.try_into().ok());
        Self::from_bps(bps.ok_or(NotAShare)?)
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&percent(self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_share_reads_back_and_nothing_else_is_one() {
        for share in (1..=BPS).map(Share) {
            assert_eq!(share.to_string().parse(), Ok(share));
        }
        for typed in ["50", "0%", "100.01%", "-5%", "$5%", "0.001%", "%"] {
            assert_eq!(typed.parse::<Share>(), Err(NotAShare), "{typed}");
        }
    }
}
