//! A Chainlink feed's answers over a span of time, across the aggregators that it has had.
//!
//! One round in several hundred is read first. Their times show which pages lie in the span, and those are then
//! read together.

use alloy::{
    primitives::{Address, U256, aliases::U80},
    sol,
};

use super::{
    Point, Shortfall,
    walker::{self, Page, Round},
};
use crate::{
    amount::Figure,
    chain::{Chain, ChainError, Host, Reads},
    price::oracle::{is_valid, latestRoundDataCall},
    token::erc20,
};

/// For each feed: about three months of ETH/USD, and one wave of requests on Base's public endpoint.
pub const MAX_ROUNDS: u64 = 30_000;
/// Of one phase. It exceeds [`MAX_ROUNDS`], since what a replaced aggregator went on reporting is passed over.
const MAX_PAGES: usize = 100;
const MAX_PHASES: usize = 16;
/// Feeds have had few phases, so asking for these before the present one is known saves a round trip.
const LIKELY_PHASES: u16 = 4;
/// A feed that reports once a day needs only the first.
const FIRST_PAGES: [u64; 3] = [40, 160, 400];

sol! {
    function getRoundData(uint80 id) returns (uint256 round, int256 answer, uint256 startedAt, uint256 updatedAt);
    function phaseId() returns (uint16);
    function phaseAggregators(uint16 phase) returns (address);
}

/// Oldest first, from the answer that was in force at the span's start if there was one.
pub(super) struct Answers {
    pub(super) points: Vec<Point>,
    /// Why there would be no earlier point.
    pub(super) shortfall: Shortfall,
}

/// Empty if the feed does not answer.
pub(super) async fn read(
    chain: &Chain<'_, impl Host>,
    feed: Address,
    since: u64,
) -> Result<Answers, ChainError> {
    read_oldest(chain, feed, since, usize::MAX).await
}

/// The answer that was in force at `time`, if the feed's rounds reach back to it.
pub(super) async fn in_force(
    chain: &Chain<'_, impl Host>,
    feed: Address,
    time: u64,
) -> Result<Option<Point>, ChainError> {
    Ok(read_oldest(chain, feed, time, 1).await?.points.into_iter().next().filter(|point| point.time <= time))
}

/// Leaves out all but the oldest `most_pages`.
async fn read_oldest(
    chain: &Chain<'_, impl Host>,
    feed: Address,
    since: u64,
    most_pages: usize,
) -> Result<Answers, ChainError> {
    let planned = chain.settle(|reads| {
        let decimals = reads.call(feed, &erc20::decimalsCall {}).and_then(|it| u8::try_from(it).ok());
        decimals.zip(plan(reads, feed, since))
    });
    let Some((decimals, (pages, shortfall))) = planned.await? else {
        return Ok(Answers { points: Vec::new(), shortfall: Shortfall::FeedBegins });
    };
    let (now, pages) = (chain.block().timestamp, &pages[pages.len().saturating_sub(most_pages)..]);
    let rounds = pages.iter().zip(walker::walk(chain, pages).await?);
    let rounds = rounds.flat_map(|(page, rounds)| rounds.into_iter().map(|round| (page.phase, round)));
    let point = |round: Round| Point {
        time: round.updated_at.min(now),
        price: Figure::from_units(round.answer.into_raw(), decimals),
    };
    Ok(Answers { points: splice(rounds, since, now).into_iter().rev().map(point).collect(), shortfall })
}

/// The pages that reach back to `since`, newest first.
fn plan(reads: &Reads<'_>, feed: Address, since: u64) -> Option<(Vec<Page>, Shortfall)> {
    let aggregator = |phase| reads.call(feed, &phaseAggregatorsCall { phase }).filter(|it| !it.is_zero());
    (1..=LIKELY_PHASES).for_each(|phase| _ = aggregator(phase));
    // An aggregator with no round yet may revert.
    let empty = reads.call(feed, &phaseIdCall {}).map(|phase| (phase, 0));
    let latest = reads.call(feed, &latestRoundDataCall {}).map(|latest| latest.round);
    let (present, newest) = latest.map(|id| ((id >> 64usize).wrapping_to(), id.wrapping_to())).or(empty)?;
    // Aggregators refuse contracts other than their proxy, and a lone untrusted call does not go through Multicall3.
    let last_round = |phase| reads.call_untrusted(aggregator(phase)?, &latestRoundDataCall {});
    let time_of = |phase, round| {
        let round = reads.call(feed, &getRoundDataCall { id: U80::from(walker::round_id(phase, round)) })?;
        is_valid(round.answer, round.updatedAt, reads.block.timestamp).then(|| round.updatedAt.to::<u64>())
    };

    let (mut pages, mut planned, mut oldest) = (Vec::new(), 0, u64::MAX);
    for phase in (0..=present).rev().take(MAX_PHASES) {
        let mut top = match phase == present {
            true => newest,
            false => last_round(phase).map_or(0, |last| last.round.wrapping_to()),
        };
        let replaced_at = oldest;
        for size in FIRST_PAGES.into_iter().chain(std::iter::repeat(walker::MOST_ROUNDS)).take(MAX_PAGES) {
            let count = size.min(top).min(MAX_ROUNDS - planned);
            if count == 0 {
                break;
            }
            let time = time_of(phase, top - count + 1);
            if time.is_none_or(|time| time < replaced_at) {
                pages.push(Page { feed, phase, top, count });
                planned += count;
            }
            (top, oldest) = (top - count, oldest.min(time.unwrap_or(oldest)));
            if oldest <= since {
                return Some((pages, Shortfall::FeedBegins));
            }
        }
        if top > 0 {
            return Some((pages, Shortfall::RoundLimit));
        }
    }
    let is_whole = usize::from(present) <= MAX_PHASES;
    Some((pages, if is_whole { Shortfall::FeedBegins } else { Shortfall::RoundLimit }))
}

/// Takes rounds with their phases, newest first, and keeps the valid ones back to the one in force at `since`.
///
/// The chain does not record when a proxy switched, and both aggregators may have reported around then. The newer
/// counts from its first round on. Interleaving the two would turn their disagreement into volatility.
fn splice(rounds: impl Iterator<Item = (u16, Round)>, since: u64, now: u64) -> Vec<Round> {
    let (mut kept, mut later) = (Vec::new(), None);
    for (phase, round) in rounds.filter(|(_, it)| is_valid(it.answer, U256::from(it.updated_at), now)) {
        let time = round.updated_at;
        if later.is_none_or(|later| (phase, time) == later || time < later.1) {
            kept.push(round);
            later = Some((phase, time));
            if time <= since {
                break;
            }
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use alloy::primitives::I256;

    use super::*;

    #[test]
    fn the_newer_phase_wins_an_overlap_and_invalid_rounds_count_for_nothing() {
        let rounds = [
            (3, 9, 5_000), // from the future
            (3, 8, 900),
            (3, 7, 900),
            (3, 6, 700),
            (3, -1, 500),
            (1, 5, 950),
            (1, 5, 700),
            (1, 4, 600),
            (1, 3, 0),
            (1, 0, 90),
            (1, 2, 80),
            (1, 1, 70),
        ];
        let round = |(phase, answer, updated_at): (u16, i8, u64)| {
            (phase, Round { answer: I256::unchecked_from(answer), updated_at })
        };
        let kept = splice(rounds.into_iter().map(round), 100, 1_000);
        assert_eq!(kept.iter().map(|round| round.answer.as_i8()).collect::<Vec<_>>(), [8, 7, 6, 4, 2]);
    }
}
