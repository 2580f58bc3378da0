use alloy::primitives::{Address, I256, U256, aliases::U80};
use capo_devnet::{Chain, Devnet, Error, Result, addresses::*};

use crate::abi::Feed;

const DAY: u64 = 86_400;

/// The latest answer, and its age in seconds.
async fn latest(chain: &Chain, feed: Address) -> Result<(I256, u64)> {
    let round = chain.read(feed, Feed::latestRoundDataCall).await?;
    Ok((round.answer, chain.timestamp().await? - round.updatedAt.to::<u64>()))
}

fn answer(value: i128) -> I256 {
    I256::unchecked_from(value)
}

#[tokio::test]
async fn feeds_start_fresh_and_the_sequencer_has_long_been_up() -> Result<()> {
    let devnet = Devnet::start().await?;
    let chain = devnet.chain();

    for (feed, decimals, expected) in [
        (ETH_USD_FEED, 8, 300_000_000_000),
        (USDC_USD_FEED, 8, 100_000_000),
        (WSTETH_ETH_FEED, 18, 1_200_000_000_000_000_000),
    ] {
        let (value, age) = latest(chain, feed).await?;
        assert_eq!((value, chain.read(feed, Feed::decimalsCall).await?), (answer(expected), decimals));
        assert!(age < 1_200, "{feed} is {age} s old");
    }

    let (status, up_for) = latest(chain, SEQUENCER_FEED).await?;
    assert!(status.is_zero() && up_for > DAY);
    chain.set_sequencer(false, 60).await?;
    let (status, down_for) = latest(chain, SEQUENCER_FEED).await?;
    assert!(status == I256::ONE && (60..DAY).contains(&down_for));
    Ok(())
}

#[tokio::test]
async fn history_can_be_walked_back_across_a_phase() -> Result<()> {
    let devnet = Devnet::start().await?;
    let chain = devnet.chain();
    let round = |phase: u128, round: u128| {
        chain.read(ETH_USD_FEED, Feed::getRoundDataCall { id: U80::from(phase << 64 | round) })
    };

    let newest = chain.read(ETH_USD_FEED, Feed::latestRoundDataCall).await?;
    assert_eq!(newest.id >> 64, U80::from(2));
    let old_aggregator = chain.read(ETH_USD_FEED, Feed::phaseAggregatorsCall { phase: 1 }).await?;
    let last_of_phase_1 = chain.read(old_aggregator, Feed::latestRoundDataCall).await?.id.to();

    // The old aggregator went on for a while after the new one began.
    let times = [round(1, 1).await?, round(2, 1).await?, round(1, last_of_phase_1).await?, newest];
    let times = times.map(|round| round.updatedAt.to::<u64>());
    assert!(times.is_sorted() && (31 * DAY..33 * DAY).contains(&(times[3] - times[0])), "{times:?}");

    assert_eq!(round(2, 0).await?.updatedAt, U256::ZERO);
    assert!(matches!(round(3, 1).await, Err(Error::Rpc { .. })));
    Ok(())
}

#[tokio::test]
async fn live_feeds_keep_up_with_time_and_a_stale_one_stays_stale() -> Result<()> {
    let devnet = Devnet::start().await?;
    let chain = devnet.chain();
    chain.set_feed(ETH_USD_FEED, 250_000_000_000, 7_200).await?;
    chain.set_feed(USDC_USD_FEED, 93_000_000, 0).await?;
    chain.warp(DAY).await?;

    let (eth, eth_age) = latest(chain, ETH_USD_FEED).await?;
    assert!(eth == answer(250_000_000_000) && eth_age >= DAY + 7_200);
    let (usdc, usdc_age) = latest(chain, USDC_USD_FEED).await?;
    assert!(usdc == answer(93_000_000) && usdc_age < 1_200);
    Ok(())
}

#[tokio::test]
async fn feeds_catch_up_unasked_when_the_clock_jumps() -> Result<()> {
    let devnet = Devnet::start().await?;
    let chain = devnet.chain();
    chain.rpc("evm_increaseTime", serde_json::json!([DAY])).await?;
    chain.mine().await?;

    crate::eventually(async || latest(chain, ETH_USD_FEED).await.unwrap().1 < 1_200).await;
    Ok(())
}
