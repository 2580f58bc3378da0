#![expect(clippy::float_arithmetic, reason = "floats are the independent check")]

use alloy::{primitives::Address, sol};
use capo_devnet::{Policy, Round, Venue, addresses::*};
use serde_json::{Value, json};

use super::{address, answer, assert_near, number};
use crate::{
    cli::capo,
    support::{Base, units},
};

const HOUR: u64 = 3_600;
const DAY: u64 = 24 * HOUR;

sol! {
    function sync();
}

/// A chain whose clock stands still, and that time.
async fn stopped() -> (Base, u64) {
    let base = Base::start().await;
    base.devnet.stop_heartbeat();
    let now = base.devnet.chain().timestamp().await.unwrap();
    (base, now)
}

/// Each is `(minutes ago, hundredths)`.
fn rounds(now: u64, decimals: u32, rounds: &[(u64, i128)]) -> Vec<Round> {
    let round = |&(age, answer): &(u64, i128)| Round {
        answer: answer * 10_i128.pow(decimals - 2),
        updated_at: now - 60 * age,
    };
    rounds.iter().map(round).collect()
}

/// Up and down between $3,000 and $3,006, a round a minute, until `now`.
fn seesaw(now: u64, count: u64) -> Vec<Round> {
    let steps: Vec<_> = (0..count).rev().map(|age| (age, 300_000 + i128::from(age % 2) * 600)).collect();
    rounds(now, 8, &steps)
}

async fn set(base: &Base, feed: Address, phases: Vec<Vec<Round>>) {
    base.devnet.chain().set_feed_history(feed, phases).await.unwrap();
}

async fn volatility(base: &Base, token: &str, window: &str) -> Value {
    base.proxy.reset_stats();
    answer(base, &["volatility", token, "--window", window]).await
}

fn annualised(prices: &[f64], seconds: u64) -> f64 {
    let squares: f64 = prices.windows(2).map(|pair| (pair[1] / pair[0]).ln().powi(2)).sum();
    100.0 * (squares / seconds as f64 * 31_536_000.0).sqrt()
}

fn covered(report: &Value) -> u64 {
    report["to"].as_u64().unwrap() - report["from"].as_u64().unwrap()
}

#[tokio::test]
async fn uneven_rounds_are_joined_across_overlapping_and_empty_phases() {
    let (base, now) = stopped().await;
    let usd = |list: &[(u64, i128)]| rounds(now, 8, list);
    // The answers of $9,999 are those that must not count: too old, or given after the next phase began.
    let first = usd(&[
        (3_000, 999_900),
        (1_500, 280_000),
        (1_450, 0),
        (1_200, 290_000),
        (1_190, 310_000),
        (700, 999_900),
    ]);
    let mut third =
        usd(&[(900, 305_000), (899, -5), (400, 270_000), (395, 275_000), (100, 999_900), (1, 999_900)]);
    third.splice(2..2, [Round::REVERTS, Round { answer: 999_900_000_000, updated_at: 0 }]);
    set(&base, ETH_USD_FEED, vec![first, Vec::new(), third, usd(&[(100, 295_000), (2, 300_000)])]).await;

    let report = volatility(&base, "eth", "24h").await;
    assert!(base.proxy.stats().round_trips <= 5);
    let prices = [2_800.0, 2_900.0, 3_100.0, 3_050.0, 2_700.0, 2_750.0, 2_950.0, 3_000.0];
    assert_eq!((&report["readings"], covered(&report), &report["cutShort"]), (&json!(8), DAY, &Value::Null));
    assert_near(&report["realised"]["annualisedPercent"], annualised(&prices, DAY), 1e-5);
    assert_near(&report["realised"]["dailyPercent"], annualised(&prices, DAY) / 365_f64.sqrt(), 1e-5);
    let figures = &report["prices"];
    assert_eq!(
        [&figures["low"]["usd"], &figures["high"]["usd"], &figures["changePercent"]],
        ["2700", "3100", "7.14286"]
    );
    assert_eq!([&figures["maxDrawdown"]["percent"], &report["source"]], ["12.9032", "chainlink"]);
    assert_eq!(figures["maxDrawdown"]["peak"]["time"], now - 1_190 * 60);

    let longer = volatility(&base, "eth", "1w").await;
    assert_eq!((&longer["cutShort"], &longer["from"]), (&json!("feed_begins"), &json!(now - 3_000 * 60)));
    assert!(longer["warnings"][0].as_str().unwrap().contains("only 2 days of the 7 days"));
}

#[tokio::test]
async fn a_feed_in_ether_moves_with_both_feeds() {
    let (base, now) = stopped().await;
    let ether = rounds(now, 8, &[(200, 300_000), (100, 310_000), (50, 290_000), (30, 295_000), (5, 300_000)]);
    set(&base, ETH_USD_FEED, vec![ether]).await;
    set(&base, WSTETH_ETH_FEED, vec![rounds(now, 18, &[(900, 110), (70, 120), (30, 130)])]).await;

    let report = volatility(&base, "wsteth", "2h").await;
    let prices = [3_300.0, 3_410.0, 3_720.0, 3_480.0, 3_835.0, 3_900.0];
    assert_near(&report["realised"]["annualisedPercent"], annualised(&prices, 2 * HOUR), 1e-5);
    assert_eq!([&report["prices"]["first"]["usd"], &report["prices"]["last"]["usd"]], ["3300", "3900"]);
}

#[tokio::test]
async fn a_long_history_takes_four_round_trips_and_ends_at_the_limit() {
    let (base, now) = stopped().await;
    set(&base, ETH_USD_FEED, vec![seesaw(now, 31_000)]).await;
    let expected = annualised(&[3_000.0, 3_006.0], 60);

    let week = volatility(&base, "eth", "7d").await;
    assert_eq!((base.proxy.stats().round_trips, &week["cutShort"]), (4, &Value::Null));
    assert_near(&week["realised"]["annualisedPercent"], expected, 1e-3);

    let month = volatility(&base, "eth", "30 days").await;
    assert_eq!((&month["readings"], &month["cutShort"]), (&json!(30_000), &json!("round_limit")));
    assert_near(&month["realised"]["annualisedPercent"], expected, 1e-3);

    let frugal = base.devnet.proxy(Policy { call_gas: 3_000_000, ..Policy::base_public() }).await;
    let day = capo(frugal.url(), &["volatility", "eth", "--window", "1d", "--json"]).await.json();
    assert_eq!(day["realised"], volatility(&base, "eth", "1d").await["realised"]);
}

#[tokio::test]
async fn too_few_rounds_is_unknown_and_a_silent_feed_is_not_calm() {
    let (base, now) = stopped().await;
    let usdc = volatility(&base, "usdc", "24h").await;
    assert!(usdc["realised"].is_null() && usdc["unknown"].as_str().unwrap().contains("needs 6 prices"));

    // The present phase has no round yet, and the last one fell silent ten hours ago.
    set(&base, ETH_USD_FEED, vec![seesaw(now - 10 * HOUR, 1_000), Vec::new()]).await;
    let stale = volatility(&base, "eth", "24h").await;
    assert_eq!(stale["to"], now - 10 * HOUR);
    assert_near(&stale["realised"]["annualisedPercent"], annualised(&[3_000.0, 3_006.0], 60), 1e-2);
    assert!(stale["warnings"][0].as_str().unwrap().contains("silent for 10 hours"));
    assert_eq!(volatility(&base, "eth", "1h").await["source"], "dex");
}

#[tokio::test]
async fn the_demos_feeds_have_a_believable_month() {
    let base = Base::start().await;
    for (token, window, latest, usual) in [
        ("eth", "24h", "3000", 35.0..80.0),
        ("eth", "30d", "3000", 35.0..80.0),
        ("cbbtc", "7d", "90000", 25.0..60.0),
        ("usdc", "30d", "1", 0.01..1.0),
    ] {
        let report = volatility(&base, token, window).await;
        assert_eq!((&report["prices"]["last"]["usd"], &report["warnings"]), (&json!(latest), &json!([])));
        assert!(usual.contains(&number(&report["realised"]["annualisedPercent"])), "{report}");
    }
}

#[tokio::test]
async fn a_token_without_a_feed_is_priced_by_its_pool_and_ether_as_they_were() {
    let (base, _) = stopped().await;
    let (chain, token) = (base.devnet.chain(), base.devnet.token("no-pool"));
    chain.warp(HOUR).await.unwrap();
    let deposits = ((token, units(1_000, 18)), (WETH, units(10, 18)));
    let pair = chain.add_liquidity(Venue::UniswapV2, TOKEN_DEPLOYER, deposits.0, deposits.1).await.unwrap();
    // $30, then $60 as the pool's WETH doubles, then $20 as ETH falls to $1,000.
    for hour in 0..12 {
        chain.warp(HOUR).await.unwrap();
        if hour == 3 {
            chain.fund(WETH, pair, units(10, 18)).await.unwrap();
            chain.write(GOVERNOR, pair, syncCall {}).await.unwrap();
        } else if hour == 7 {
            chain.set_feed(ETH_USD_FEED, 100_000_000_000, 0).await.unwrap();
        }
    }

    let report = volatility(&base, &token.to_string(), "24h").await;
    assert_eq!([&report["source"], &report["cutShort"]], ["dex", "pool_begins"]);
    assert!((12 * HOUR..13 * HOUR).contains(&covered(&report)) && report["verified"] == false);
    assert_near(
        &report["realised"]["annualisedPercent"],
        annualised(&[30.0, 60.0, 20.0], covered(&report)),
        1e-5,
    );
    assert_eq!(report["prices"]["maxDrawdown"]["percent"], "66.6667");
    assert!(report["warnings"][1].as_str().unwrap().contains("coarser, unverified"));

    let recent = volatility(&base, &token.to_string(), "150min").await;
    assert_eq!((&recent["prices"]["high"]["usd"], covered(&recent)), (&json!("20"), 150 * 60));
}

#[tokio::test]
async fn every_kind_of_pool_is_read_as_far_back_as_the_endpoint_remembers() {
    let (base, _) = stopped().await;
    base.devnet.chain().rpc("anvil_mine", json!([300, 1])).await.unwrap();
    for key in ["honest-v3", "honest-v4", "honest-aero", "honest-slipstream", "usdc-paired", "zora-post"] {
        let report = volatility(&base, &address(&base, key), "7d").await;
        assert!(base.proxy.stats().calls <= 110, "{key}: {:?}", base.proxy.stats());
        assert!((200..300).contains(&covered(&report)) && report["realised"].is_null(), "{report}");
        assert_eq!(report["cutShort"], "state_forgotten");
        let price = base.price(key).await.unwrap().price.usd.to_string();
        assert_eq!([&report["prices"]["low"]["usd"], &report["prices"]["high"]["usd"]], [&price; 2], "{key}");
    }
}

#[tokio::test]
async fn a_bad_window_or_a_token_with_no_price_is_refused() {
    let base = Base::start().await;
    let window = capo(base.proxy.url(), &["volatility", "eth", "--window", "7"]).await;
    assert!(window.code == 2 && window.stderr.contains("24h, 7d"), "{}", window.stderr);
    let unpriced = capo(base.proxy.url(), &["volatility", &address(&base, "no-pool")]).await;
    assert!(unpriced.code == 1 && unpriced.stderr.contains("no pool was found"), "{}", unpriced.stderr);
}
