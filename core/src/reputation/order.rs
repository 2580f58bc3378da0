//! The orders in which providers can be ranked.

use std::cmp::Reverse;

use alloy::primitives::U256;

use super::{Figures, Provider};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    #[default]
    Rating,
    Cleared,
    ClearRate,
    Buyers,
    Volume,
    Speed,
}

impl Measure {
    pub const ALL: [Self; 6] =
        [Self::Rating, Self::Cleared, Self::ClearRate, Self::Buyers, Self::Volume, Self::Speed];

    /// As it is typed, and as a column's heading.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Rating => ("rating", "Rating"),
            Self::Cleared => ("cleared", "Cleared"),
            Self::ClearRate => ("clear-rate", "Clear rate"),
            Self::Buyers => ("buyers", "Buyers"),
            Self::Volume => ("volume", "Volume"),
            Self::Speed => ("speed", "Delivers in"),
        }
    }

    pub fn describe(self, figures: &Figures) -> String {
        match self {
            Self::Rating => figures.describe_rating(),
            Self::Cleared => crate::text::grouped(&figures.cleared.to_string()),
            Self::ClearRate => figures.describe_clear_rate(),
            Self::Buyers => crate::text::grouped(&figures.buyers.to_string()),
            Self::Volume => super::dollars(figures.volume),
            Self::Speed => figures.describe_delivery(),
        }
    }

    /// Sorts first if it is the best, or if `worst_first` the worst. One with no such figure is last either way.
    pub fn key(self, Provider { wallet, figures, .. }: &Provider, worst_first: bool) -> impl Ord + use<> {
        let merit = match self {
            Self::Rating => figures.rating.map(U256::from),
            Self::Cleared => Some(U256::from(figures.cleared)),
            Self::ClearRate => figures.clear_rate_bps.map(U256::from),
            Self::Buyers => Some(U256::from(figures.buyers)),
            Self::Volume => Some(figures.volume),
            Self::Speed => figures.median_delivery_seconds.map(|seconds| !U256::from(seconds)),
        };
        let merit = merit.map(|merit| if worst_first { !merit } else { merit });
        (Reverse((merit, figures.cleared.saturating_sub(figures.circular_orders))), *wallet)
    }
}
