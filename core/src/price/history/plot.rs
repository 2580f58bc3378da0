//! What it takes to draw a history: fewer points, and round prices to mark.

use super::Point;
use crate::amount::Figure;

/// The least step between marks, as a divisor of the price. A steady price must look steady.
const FINEST_STEP: u64 = 1_000;
const LEAST_STEPS: u64 = 4;

/// Keeps the first and last point, and the lowest and highest of each of `slices` equal spans of time.
pub fn thin(points: &[Point], slices: u64) -> Vec<Point> {
    let (&[first, .., last], true) = (points, points.len() as u64 > 2 * slices) else {
        return points.to_vec();
    };
    let width = (last.time - first.time) / slices + 1;
    let slice = |point: &Point| (point.time - first.time) / width;
    let mut kept = vec![first];
    for slice in points.chunk_by(|a, b| slice(a) == slice(b)) {
        let price = |&index: &usize| slice[index].price;
        if let (Some(low), Some(high)) =
            ((0..slice.len()).min_by_key(price), (0..slice.len()).max_by_key(price))
        {
            kept.extend([slice[low.min(high)], slice[low.max(high)]]);
        }
    }
    kept.push(last);
    kept.dedup();
    kept
}

/// Evenly spaced round prices, from one at or under the lowest price to one at or over the highest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    pub marks: Vec<Figure>,
}

impl Axis {
    /// `None` if there is no positive price.
    pub fn around(points: &[Point]) -> Option<Self> {
        let prices = || points.iter().map(|point| point.price);
        let (low, high) = (prices().min()?, prices().max()?);
        let least =
            high.abs_diff(low).checked_div(LEAST_STEPS.into())?.max(high.checked_div(FINEST_STEP.into())?);
        let step =
            [1, 2, 5, 10].map(|times| least.decade() * times.into()).into_iter().find(|&it| it >= least)?;
        let steps_to = |price: Figure| u64::try_from(price.checked_div(step)?.to_units_down(0)?).ok();
        let (mut lowest, highest) = (steps_to(low)?, steps_to(high)? + 1);
        if highest - lowest < 2 {
            lowest = lowest.saturating_sub(1);
        }
        Some(Self { marks: (lowest..=highest).map(|steps| step * steps.into()).collect() })
    }

    /// How far under the highest mark `price` lies, where the lowest mark is `height`.
    pub fn depth(&self, price: Figure, height: u64) -> u64 {
        let depth = || {
            let (&bottom, &top) = (self.marks.first()?, self.marks.last()?);
            (top.abs_diff(price) * height.into()).checked_div(top.abs_diff(bottom))?.to_units_down(0)
        };
        depth().unwrap_or_default().saturating_to()
    }
}

#[cfg(test)]
mod tests {
    use alloy::primitives::U256;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn marks(low: &str, high: &str) -> Vec<String> {
        let points = [low, high].map(|price| Point { time: 0, price: price.parse().unwrap() });
        Axis::around(&points).unwrap().marks.into_iter().map(Figure::dollars).collect()
    }

    #[test]
    fn marks_are_round_and_a_steady_price_is_not_magnified() {
        assert_eq!(marks("2871.5", "3140"), ["$2,800", "$2,900", "$3,000", "$3,100", "$3,200"]);
        assert_eq!(marks("0.9999", "1.0001"), ["$0.998", "$1.00", "$1.002"]);
        assert_eq!(marks("0.015", "0.015"), ["$0.01498", "$0.015", "$0.01502"]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn thinning_keeps_every_peak_and_the_axis_holds_them(
            prices in prop::collection::vec(1..u64::MAX, 1..400),
            decimals in 0..60u8,
        ) {
            let point = |(index, units): (u64, u64)| {
                Point { time: index * index, price: Figure::from_units(U256::from(units), decimals) }
            };
            let points: Vec<_> = (0..).zip(prices).map(point).collect();
            let kept = thin(&points, 20);
            prop_assert!(kept.len() <= 42 && kept.is_sorted_by_key(|point| point.time));
            let outline = |points: &[Point]| {
                let prices = || points.iter().map(|point| point.price);
                (points[0], points[points.len() - 1], prices().min(), prices().max())
            };
            prop_assert_eq!(outline(&kept), outline(&points));

            let axis = Axis::around(&points).unwrap();
            prop_assert!((2..=6).contains(&axis.marks.len()));
            prop_assert!(points.iter().all(|point| axis.depth(point.price, 1_000) <= 1_000));
        }
    }
}
