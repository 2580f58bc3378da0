use std::time::Duration;

use alloy::primitives::U256;
use capo_core::notary::Verdict;
use capo_devnet::{Policy, addresses::*};

use super::{attest, market::*};
use crate::support::units;

#[tokio::test]
async fn every_kind_of_endpoint_finds_the_same_sandwich_in_few_round_trips() {
    let market = Market::open().await;
    let hashes = market.block(&market.sandwich().await).await;
    market.pause().await;
    let expected = attest(market.url(), hashes[1]).await;
    let sandwich = expected.sandwich.as_ref().unwrap();
    assert_eq!(
        (expected.verdict, sandwich.attacker, sandwich.victim, sandwich.verified),
        (Verdict::Fail, MALLORY, ALICE, true)
    );
    assert_eq!((sandwich.token, sandwich.loss_bps, expected.scan.blocks.len()), (Some(WETH), Some(382), 5));
    assert!(sandwich.gain > Some(units(1, 18) / U256::from(2)), "{sandwich:?}");
    for attacker in [hashes[0], hashes[2]] {
        assert_eq!(attest(market.url(), attacker).await.sandwich, None);
    }

    // Without a delay, one of two requests sent together can end before the other begins.
    let delay = Duration::from_millis(300);
    for (policy, round_trips) in [
        (Policy { delay, ..Policy::base_public() }, 3),
        (Policy { delay, block_receipts: false, ..Policy::public_node() }, 4),
        (Policy { delay, block_receipts: false, ..Policy::base_public() }, 4),
    ] {
        let proxy = market.0.devnet.proxy(policy).await;
        assert_eq!(attest(proxy.url(), hashes[1]).await, expected);
        assert!(proxy.stats().round_trips <= round_trips, "{:?}", proxy.stats());
    }
}

#[tokio::test]
async fn a_sandwich_may_span_blocks() {
    let market = Market::open().await;
    let mut hashes = Vec::new();
    for order in market.sandwich().await {
        hashes.extend(market.block(&[order]).await);
    }
    let sandwich = attest(market.url(), hashes[1]).await.sandwich.unwrap();
    assert_eq!([sandwich.front_run.transaction, sandwich.back_run.transaction], [hashes[0], hashes[2]]);
}

#[tokio::test]
async fn strangers_on_one_router_and_back_runs_are_no_sandwich() {
    let market = Market::open().await;
    let [front, victim, back] = market.sandwich().await;
    let (stranger, less) = ((BOB, back.1, USDC, WETH), (MALLORY, back.1 / U256::from(3), USDC, WETH));
    for (orders, place) in
        [(&[front, victim, stranger][..], 1), (&[front, victim, less], 1), (&[victim, back], 0)]
    {
        let hashes = market.block(orders).await;
        market.pause().await;
        assert_eq!(attest(market.url(), hashes[place]).await.sandwich, None, "{orders:?}");
    }
}
