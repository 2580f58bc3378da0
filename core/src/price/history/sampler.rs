//! Chooses the blocks at which to read a pool, so that they spread evenly over a span of time.
//!
//! Block time has changed and may again, so a block's number is only ever a guess at its time. Each wave of
//! guesses is made between blocks whose timestamps are known, and corrects the wave before.

use super::{Point, Shortfall};
use crate::{amount::Figure, lean::OrderBy};

/// The span is cut into this many steps.
const STEPS: u64 = 48;
const MAX_SAMPLES: usize = 128;
/// Into how many parts a wave cuts the blocks among which the readable past ends.
const EDGE_PARTS: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sample {
    Priced(Point),
    /// The pool did not exist, held too little, or its other side had no price.
    Unpriced,
    Unread,
}

pub(super) struct Sampler {
    head: u64,
    since: u64,
    /// By block, oldest first.
    samples: Vec<(u64, Sample)>,
}

impl Sample {
    pub(super) fn of(read: Option<(u64, Option<Figure>)>) -> Self {
        match read {
            Some((time, Some(price))) => Self::Priced(Point { time, price }),
            Some((_, None)) => Self::Unpriced,
            None => Self::Unread,
        }
    }
}

impl Sampler {
    pub(super) fn new(head: u64, since: u64) -> Self {
        Self { head, since, samples: Vec::new() }
    }

    /// The next blocks to read; none when it is done.
    pub(super) fn wanted(&self) -> Vec<u64> {
        let mut blocks = match self.samples.is_empty() {
            true => self.ladder(),
            false => self.edge().or_else(|| self.bends()).unwrap_or_else(|| self.gaps()),
        };
        blocks.dedup();
        blocks.retain(|block| self.samples.iter().all(|(read, _)| read != block));
        blocks.truncate(MAX_SAMPLES.saturating_sub(self.samples.len()));
        blocks
    }

    pub(super) fn record(&mut self, samples: impl IntoIterator<Item = (u64, Sample)>) {
        self.samples.extend(samples);
        self.samples.order_by(|&(block, _)| block);
    }

    /// The prices in the span, oldest first, and why they start late if they do.
    pub(super) fn finish(&self) -> (Vec<Point>, Option<Shortfall>) {
        let priced = self.priced();
        let (before, within) = priced.split_at(priced.partition_point(|(_, it)| it.time < self.since));
        let (Some(&(block, first)), Some((_, last))) = (within.first(), within.last()) else {
            return (Vec::new(), None);
        };
        // With no block in between, the earlier price is known to have held at the start.
        let in_force = before.last().filter(|(earlier, _)| earlier + 1 == block && first.time > self.since);
        let is_late = in_force.is_none() && first.time - self.since > (last.time - self.since) / STEPS;
        let shortfall = match self.samples.iter().rfind(|(earlier, _)| *earlier < block) {
            Some((_, Sample::Unread)) => Shortfall::StateForgotten,
            Some((_, Sample::Priced(_))) => Shortfall::NoEarlierBlock,
            Some((_, Sample::Unpriced)) | None => Shortfall::PoolBegins,
        };
        let mut points: Vec<Point> = in_force.into_iter().chain(within).rev().map(|&(_, it)| it).collect();
        // Of the blocks that share a second, the last one stands.
        points.dedup_by_key(|point| point.time);
        points.reverse();
        (points, is_late.then_some(shortfall))
    }

    /// How many samples after the first price in the span have none.
    pub(super) fn holes(&self) -> usize {
        let is_before =
            |(_, sample): &&(u64, Sample)| !matches!(sample, Sample::Priced(it) if it.time >= self.since);
        self.samples
            .iter()
            .skip_while(is_before)
            .filter(|(_, sample)| !matches!(sample, Sample::Priced(_)))
            .count()
    }

    fn priced(&self) -> Vec<(u64, Point)> {
        let priced =
            |&(block, sample)| if let Sample::Priced(point) = sample { Some((block, point)) } else { None };
        self.samples.iter().filter_map(priced).collect()
    }

    /// The head, and blocks ever further back to the first.
    fn ladder(&self) -> Vec<u64> {
        let distances = std::iter::successors(Some(16u64), |distance| distance.checked_mul(4));
        [0].into_iter().chain(distances).map(|distance| self.head.saturating_sub(distance)).collect()
    }

    /// If prices end inside the span, blocks that narrow down where.
    fn edge(&self) -> Option<Vec<u64>> {
        let &(priced, _) = self.priced().first().filter(|(_, oldest)| oldest.time > self.since)?;
        let &(unpriced, _) = self.samples.iter().rfind(|(block, _)| *block < priced)?;
        let (width, known) = (priced - unpriced, self.head - priced);
        let cut = |part| priced - between(0, width, part, EDGE_PARTS);
        (width > 1.max(2 * known / STEPS)).then(|| (1..EDGE_PARTS).map(cut).collect())
    }

    /// Blocks that narrow down a change of block time, across which guesses would be wasted. A long stretch hides
    /// one if its pace is that of neither neighbour.
    fn bends(&self) -> Option<Vec<u64>> {
        let priced = self.priced();
        let step = priced.last()?.1.time.saturating_sub(self.since) / STEPS;
        let stretch = |index: usize| {
            let (&(low, before), &(high, after)) = (priced.get(index)?, priced.get(index.checked_add(1)?)?);
            Some((u128::from(high - low), u128::from(after.time.saturating_sub(before.time))))
        };
        let is_bent = |&index: &usize| {
            let Some((blocks, seconds)) = stretch(index) else { return false };
            let is_alike = |(other_blocks, other_seconds): (u128, u128)| {
                20 * (seconds * other_blocks).abs_diff(other_seconds * blocks) <= seconds * other_blocks
            };
            let is_long = blocks > EDGE_PARTS.into() && seconds > (2 * step).into();
            let mut neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(stretch);
            is_long && priced[index + 1].1.time > self.since && !neighbours.any(is_alike)
        };
        let index = (0..priced.len()).rfind(is_bent)?;
        Some(
            (1..EDGE_PARTS)
                .map(|part| between(priced[index].0, priced[index + 1].0, part, EDGE_PARTS))
                .collect(),
        )
    }

    /// A guess for each step that has no price near it.
    fn gaps(&self) -> Vec<u64> {
        let priced = self.priced();
        let (Some((_, oldest)), Some((_, newest))) = (priced.first(), priced.last()) else {
            return Vec::new();
        };
        let start = oldest.time.max(self.since);
        let span = newest.time.saturating_sub(start);
        let guess = |step| {
            let time = between(start, start + span, step, STEPS);
            let is_near = |it: &Point| it.time >= start && it.time.abs_diff(time) <= span / STEPS / 2;
            if priced.iter().any(|(_, point)| is_near(point)) {
                return None;
            }
            let pair = priced.windows(2).find(|pair| pair[0].1.time < time && time <= pair[1].1.time)?;
            let ((low, before), (high, after)) = (pair[0], pair[1]);
            Some(between(low, high, time - before.time, after.time - before.time).min(high - 1))
        };
        (0..STEPS).filter_map(guess).collect()
    }
}

/// `part / whole` of the way from `low` to `high`, rounded up.
fn between(low: u64, high: u64, part: u64, whole: u64) -> u64 {
    low + (u128::from(high - low) * u128::from(part)).div_ceil(whole.into()) as u64
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        price::history::{DAY, pool::MAX_WAVES},
        testing::seeded,
    };

    const SLOW_BLOCKS: u64 = 50_000_000;

    /// Two seconds a block, and then five blocks a second.
    fn time_of(block: u64) -> u64 {
        2 * block.min(SLOW_BLOCKS) + block.saturating_sub(SLOW_BLOCKS) / 5
    }

    /// Gives the points, the shortfall and the number of blocks read.
    fn run(head: u64, window: u64, oldest: u64, older: Sample) -> (Vec<Point>, Option<Shortfall>, usize) {
        let mut sampler = Sampler::new(head, time_of(head) - window);
        let sample = |block| match block < oldest {
            true => (block, older),
            false => (block, Sample::Priced(Point { time: time_of(block), price: Figure::ONE })),
        };
        for _ in 0..MAX_WAVES {
            sampler.record(sampler.wanted().into_iter().map(sample));
        }
        let (points, shortfall) = sampler.finish();
        (points, shortfall, sampler.samples.len())
    }

    fn widest_gap(points: &[Point]) -> u64 {
        points.windows(2).map(|pair| pair[1].time - pair[0].time).max().unwrap()
    }

    #[test]
    fn with_a_steady_block_time_a_week_takes_about_sixty_blocks() {
        let (points, shortfall, read) = run(SLOW_BLOCKS + 60 * 5 * DAY, 7 * DAY, 0, Sample::Unread);
        assert_eq!((shortfall, points.last().unwrap().time - points[0].time), (None, 7 * DAY));
        assert!(read <= 62, "{read}");
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn samples_spread_over_the_window_across_a_change_of_block_time(
            fast_for in 0..90 * DAY,
            window in 3_600..90 * DAY,
        ) {
            let head = SLOW_BLOCKS + 5 * fast_for;
            let (points, shortfall, _) = run(head, window, 0, Sample::Unread);
            prop_assert_eq!(shortfall, None);
            prop_assert!(points[0].time >= time_of(head) - window);
            prop_assert!(widest_gap(&points) <= 3 * window / STEPS);
        }

        #[test]
        fn a_past_that_ends_early_is_found_and_explained(kept in 500..1_000_000u64, forgotten: bool) {
            let head = SLOW_BLOCKS + 60 * 5 * DAY;
            let (older, cause) = match forgotten {
                true => (Sample::Unread, Shortfall::StateForgotten),
                false => (Sample::Unpriced, Shortfall::PoolBegins),
            };
            let (points, shortfall, _) = run(head, 7 * DAY, head - kept, older);
            prop_assert_eq!(shortfall, Some(cause));
            prop_assert!(time_of(head) - points[0].time >= kept / 5 * 94 / 100);
            prop_assert!(widest_gap(&points) <= 3 * kept / 5 / STEPS);
        }
    }
}
