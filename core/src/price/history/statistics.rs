//! What a series of prices shows: its range, its worst fall and its realised volatility.

use rust_decimal::{Decimal, MathematicalOps};
use schemars::JsonSchema;
use serde::Serialize;

use super::{DAY, Point, YEAR};
use crate::{
    amount::{Change, Figure},
    text::{count, duration},
};

/// With fewer, the estimate's standard error is over a third of it.
const MIN_RETURNS: usize = 5;
/// A shorter calm says nothing about a day.
const MIN_SECONDS: u64 = 1_800;
const DIGITS: u32 = 6;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Statistics {
    pub first: Point,
    pub last: Point,
    pub low: Point,
    pub high: Point,
    /// From `first` to `last`.
    pub change_percent: Change,
    /// `null` if the price never fell.
    pub max_drawdown: Option<Drawdown>,
}

/// The deepest fall from a peak to a later price.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Drawdown {
    pub percent: Figure,
    pub peak: Point,
    pub trough: Point,
}

/// The standard deviation of the log return over a day, and over 365 days.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Realised {
    pub annualised_percent: Figure,
    pub daily_percent: Figure,
}

impl Statistics {
    /// `None` for fewer than two prices.
    pub fn of(points: &[Point]) -> Option<Self> {
        let &[first, .., last] = points else { return None };
        let (mut low, mut high, mut trough, mut max_drawdown) = (first, first, first, None::<Drawdown>);
        for &point in points {
            if point.price < low.price {
                low = point;
            }
            if point.price > high.price {
                (high, trough) = (point, point);
            } else if point.price < trough.price {
                trough = point;
                let percent = percent_of(high.price.abs_diff(trough.price), high.price)?;
                if max_drawdown.is_none_or(|deepest| percent >= deepest.percent) {
                    max_drawdown = Some(Drawdown { percent, peak: high, trough });
                }
            }
        }
        let change = Change::between(first.price, last.price);
        let change_percent = Change { size: percent_of(change.size, first.price)?, ..change };
        Some(Self { first, last, low, high, change_percent, max_drawdown })
    }
}

impl Realised {
    /// Of prices of which the last held until `end`; or why it is unknown.
    ///
    /// The variance is the sum of squared log returns over the time elapsed. A feed reports when the price has
    /// moved by a set share, so its returns are all alike, and only their number in a day tells calm from storm.
    pub fn of(points: &[Point], end: u64) -> Result<Self, String> {
        let elapsed = points.first().map_or(0, |first| end.saturating_sub(first.time));
        if elapsed < MIN_SECONDS {
            return Err(format!(
                "it needs {} of prices, and has {}",
                duration(MIN_SECONDS),
                duration(elapsed)
            ));
        }
        if points.len() <= MIN_RETURNS {
            return Err(format!(
                "it needs {}, and has {}",
                count(MIN_RETURNS as u64 + 1, "price"),
                points.len()
            ));
        }
        let squared_return = |pair: &[Point]| {
            // The sign does not matter, and the logarithm's series is far quicker below one.
            let (lesser, greater) = (pair[0].price.min(pair[1].price), pair[0].price.max(pair[1].price));
            lesser.checked_div(greater)?.ln()?.checked_powu(2)
        };
        let sum: Option<Decimal> = points.windows(2).map(squared_return).sum();
        let over = |period: u64| {
            let variance = sum?.checked_mul(period.into())?.checked_div(elapsed.into())?;
            Some(Figure::magnitude(variance.sqrt()? * Decimal::ONE_HUNDRED).significant(DIGITS))
        };
        let (annualised_percent, daily_percent) =
            over(YEAR).zip(over(DAY)).ok_or("a price is out of range")?;
        Ok(Self { annualised_percent, daily_percent })
    }
}

fn percent_of(part: Figure, whole: Figure) -> Option<Figure> {
    Some((part.checked_div(whole)? * 100.into()).significant(DIGITS))
}

#[cfg(test)]
#[expect(clippy::float_arithmetic, reason = "floats are the independent check")]
mod tests {
    use alloy::primitives::U256;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_units, seeded};

    fn series(rounds: &[(u64, u64)]) -> Vec<Point> {
        let mut time = 0;
        let point = |&(wait, price): &(u64, u64)| {
            time += wait;
            Point { time, price: price.into() }
        };
        rounds.iter().map(point).collect()
    }

    fn float(figure: Figure) -> f64 {
        figure.to_string().parse().unwrap()
    }

    fn any_rounds() -> impl Strategy<Value = Vec<(u64, u64)>> {
        prop::collection::vec((400..90_000u64, 1..1_000_000u64), 6..40)
    }

    #[test]
    fn the_same_moves_in_a_quarter_of_the_time_are_twice_as_volatile() {
        let daily = |wait| {
            let points = series(&[100, 101, 100, 101, 100, 101, 100].map(|price| (wait, price)));
            Realised::of(&points, 7 * wait).unwrap().daily_percent.to_string()
        };
        // ln(1.01) = 0.00995033…, once a day.
        assert_eq!([daily(DAY), daily(DAY / 4)], ["0.995033", "1.99007"]);
    }

    #[test]
    fn too_little_is_unknown_and_a_flat_price_is_zero() {
        let flat = series(&[(600, 7); 6]);
        assert_eq!(Realised::of(&flat, 3_600).unwrap().annualised_percent, Figure::ZERO);
        assert_eq!(Realised::of(&flat[..5], 3_600).unwrap_err(), "it needs 6 prices, and has 5");
        assert!(Realised::of(&series(&[(1, 7); 60]), 61).unwrap_err().ends_with("has 1 minute"));
        assert_eq!(Statistics::of(&flat[..1]), None);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_figures_agree_with_their_definitions(rounds in any_rounds(), quiet in 0..DAY) {
            let points = series(&rounds);
            let prices: Vec<f64> = rounds.iter().map(|&(_, price)| price as f64).collect();
            let end = points.last().unwrap().time + quiet;
            let squares: f64 = prices.windows(2).map(|pair| (pair[1] / pair[0]).ln().powi(2)).sum();
            let annualised = 100.0 * (squares / (end - points[0].time) as f64 * 31_536_000.0).sqrt();
            let found = float(Realised::of(&points, end).unwrap().annualised_percent);
            prop_assert!((found / annualised - 1.0).abs() < 1e-5);

            let falls = prices.iter().enumerate().flat_map(|(index, peak)| {
                prices[index..].iter().map(move |later| 100.0 * (1.0 - later / peak))
            });
            let statistics = Statistics::of(&points).unwrap();
            let drawdown = statistics.max_drawdown.map_or(0.0, |drawdown| float(drawdown.percent));
            prop_assert!((drawdown - falls.fold(0.0, f64::max)).abs() < 1e-4);
            let range = statistics.low.price..=statistics.high.price;
            prop_assert!(points.iter().all(|point| range.contains(&point.price)));
        }

        #[test]
        fn heartbeats_that_repeat_a_price_change_nothing(rounds in any_rounds()) {
            let points = series(&rounds);
            let repeated: Vec<_> = points.iter().flat_map(|&it| [it, Point { time: it.time + 1, ..it }]).collect();
            let end = repeated.last().unwrap().time;
            prop_assert_eq!(Realised::of(&repeated, end), Realised::of(&points, end));
        }

        #[test]
        fn prices_of_any_magnitude_have_figures(prices in prop::collection::vec((any_units(), any::<u8>()), 6..12)) {
            let point = |(time, (units, decimals)): (u64, (U256, u8))| {
                Point { time, price: Figure::from_units(units.max(U256::ONE), decimals) }
            };
            let points: Vec<_> = (0..).zip(prices).map(point).collect();
            prop_assert!(Realised::of(&points, DAY).is_ok() && Statistics::of(&points).is_some());
        }
    }
}
