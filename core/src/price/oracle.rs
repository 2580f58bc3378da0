//! Chainlink feeds, and whether to believe them.

use alloy::{
    primitives::{Address, I256, U256},
    sol,
};

use super::OracleReading;
use crate::{amount::Figure, chain::Reads, network::Feed, text::duration, token::erc20};

/// After an outage, feeds and pools need this long to catch up with the world.
const SEQUENCER_GRACE_SECONDS: u64 = 3_600;
/// Base makes five blocks a second. This allows for a lagging endpoint and a wrong clock.
const MAX_HEAD_AGE_SECONDS: u64 = 600;

sol! {
    function latestRoundData() returns (uint256 round, int256 answer, uint256 startedAt, uint256 updatedAt);
}

/// Why a feed's answer is not used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    #[error("No Chainlink feed answers for it on this chain.")]
    NoFeed,
    #[error("Its Chainlink feed gives no valid price.")]
    Invalid,
    #[error("Its Chainlink feed has been silent for {}, and should update every {}.", duration(*.age), duration(*.heartbeat))]
    Stale { age: u64, heartbeat: u64 },
    #[error("Base's sequencer is reported down, so Chainlink prices cannot be trusted.")]
    SequencerDown,
    #[error("Base's sequencer came back {} ago, and Chainlink prices are trusted only after an hour.", duration(*.0))]
    SequencerRecovering(u64),
    #[error("The latest block is {} old, so the chain or the endpoint has stalled.", duration(*.0))]
    Stalled(u64),
}

/// The dollar price of a known token, from its feed.
pub(crate) fn read(reads: &Reads<'_>, token: Address) -> Result<OracleReading, Doubt> {
    let feed = reads.network.feed(token).ok_or(Doubt::NoFeed)?;
    let gate = uptime(reads);
    let ether = (feed.in_eth && token != reads.network.weth).then(|| read(reads, reads.network.weth));
    let mut reading = latest(reads, feed)?;
    gate?;
    if let Some(ether) = ether {
        reading.usd = reading.usd * ether?.usd;
    }
    Ok(reading)
}

fn latest(reads: &Reads<'_>, feed: Feed) -> Result<OracleReading, Doubt> {
    let round = reads.call(feed.address, &latestRoundDataCall {});
    let decimals = reads.call(feed.address, &erc20::decimalsCall {});
    let (round, decimals) = round.zip(decimals).ok_or(Doubt::NoFeed)?;
    let decimals = u8::try_from(decimals).map_err(|_| Doubt::Invalid)?;
    if !is_valid(round.answer, round.updatedAt, reads.block.timestamp) {
        return Err(Doubt::Invalid);
    }
    let (age, heartbeat) = (age(reads, round.updatedAt), feed.heartbeat_seconds);
    if is_overdue(feed, age) {
        return Err(Doubt::Stale { age, heartbeat });
    }
    Ok(OracleReading {
        usd: Figure::from_units(round.answer.into_raw(), decimals),
        feed: feed.address,
        age_seconds: age,
    })
}

/// Whether a round exists and gives a price.
pub(super) fn is_valid(answer: I256, updated_at: U256, now: u64) -> bool {
    answer > I256::ZERO && !updated_at.is_zero() && updated_at <= U256::from(now.saturating_add(60))
}

/// An update starts when the heartbeat ends, and takes a while to land.
pub(super) fn is_overdue(feed: Feed, silence: u64) -> bool {
    silence > feed.heartbeat_seconds.saturating_add((feed.heartbeat_seconds / 10).clamp(300, 3_600))
}

/// How long the sequencer has been up, or `None` on a chain without its feed.
///
/// That feed has no heartbeat. A halted chain cannot update it, so the head's age counts too.
pub(crate) fn uptime(reads: &Reads<'_>) -> Result<Option<u64>, Doubt> {
    if let Some(age) = reads.head_age.filter(|&age| age > MAX_HEAD_AGE_SECONDS) {
        return Err(Doubt::Stalled(age));
    }
    let Some(status) = reads.call(reads.network.sequencer_feed, &latestRoundDataCall {}) else {
        return Ok(None);
    };
    match age(reads, status.startedAt) {
        _ if !status.answer.is_zero() => Err(Doubt::SequencerDown),
        up_for @ ..SEQUENCER_GRACE_SECONDS => Err(Doubt::SequencerRecovering(up_for)),
        up_for => Ok(Some(up_for)),
    }
}

fn age(reads: &Reads<'_>, timestamp: U256) -> u64 {
    reads.block.timestamp.saturating_sub(timestamp.saturating_to())
}
