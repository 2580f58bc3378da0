use alloy::primitives::Bytes;
use capo_devnet::addresses::{ETH_USD_FEED, SEQUENCER_FEED};
use serde_json::Value;

use super::{address, answer};
use crate::{cli::capo, support::Base};

const DOLLAR: i128 = 100_000_000;

/// The verdict, and then each reason that is not a pass.
async fn judged(base: &Base, [amount, from, to]: [&str; 3]) -> String {
    let answer = answer(base, &["safety", amount, from, to]).await;
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let reasons = answer["reasons"].as_array().unwrap().iter().filter(|reason| reason["status"] != "pass");
    let reasons = reasons.map(|reason| format!("{}:{}", text(&reason["id"]), text(&reason["status"])));
    [text(&answer["verdict"])].into_iter().chain(reasons).collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn size_decides_between_gas_and_impact() {
    let base = Base::start().await;
    assert_eq!(judged(&base, ["1", "eth", "usdc"]).await, "go");
    assert_eq!(judged(&base, ["1", "eth", "weth"]).await, "go");
    assert_eq!(judged(&base, ["0.02", "usdc", "eth"]).await, "no-go gas:fail");
    // Its impact is no divergence: the pools agreed with the feed before it.
    assert_eq!(judged(&base, ["1000", "eth", "usdc"]).await, "no-go impact:fail route:fail");
    assert_eq!(capo(base.proxy.url(), &["safety", "0", "eth", "usdc"]).await.code, 2);
}

#[tokio::test]
async fn an_outage_a_stale_feed_or_a_diverging_one_is_a_no_go() {
    let (base, trade) = (Base::start().await, ["1", "eth", "usdc"]);
    let chain = base.devnet.chain();
    chain.set_feed(ETH_USD_FEED, 2_900 * DOLLAR, 0).await.unwrap();
    assert_eq!(judged(&base, trade).await, "no-go divergence:fail");
    let divergence = &answer(&base, &["safety", "1", "eth", "usdc"]).await["trade"]["divergenceBps"];
    assert!(divergence.as_i64().unwrap().abs_diff(345) <= 1, "{divergence}");

    chain.set_feed(ETH_USD_FEED, 3_000 * DOLLAR, 7_200).await.unwrap();
    assert_eq!(judged(&base, trade).await, "no-go feed:fail");
    chain.set_feed(ETH_USD_FEED, 3_000 * DOLLAR, 0).await.unwrap();
    for (is_up, seconds) in [(false, 60), (true, 600)] {
        chain.set_sequencer(is_up, seconds).await.unwrap();
        assert_eq!(judged(&base, trade).await, "no-go sequencer:fail feed:unknown feed:unknown");
    }
    chain.set_code(SEQUENCER_FEED, Bytes::new()).await.unwrap();
    assert_eq!(judged(&base, trade).await, "go sequencer:unknown");
}

#[tokio::test]
async fn a_purchase_must_pass_the_token_check_and_a_sale_must_only_work() {
    let base = Base::start().await;
    for (key, amount, buying, selling) in [
        ("honest", "30000", "go feed:unknown token:warn", "go feed:unknown"),
        ("tax5", "150000", "go feed:unknown tax:warn token:warn", "go feed:unknown tax:warn"),
        ("blacklist", "25000", "no-go feed:unknown token:fail", "go feed:unknown"),
        ("honeypot", "1000000", "no-go feed:unknown token:fail", "no-go feed:unknown route:fail"),
        ("sim-aware", "400000", "no-go feed:unknown token:fail", "no-go feed:unknown token:fail"),
        ("no-pool", "1", "no-go feed:unknown route:fail", "no-go feed:unknown route:fail"),
    ] {
        let token = address(&base, key);
        assert_eq!(judged(&base, ["$100", "eth", &token]).await, buying, "{key}");
        assert_eq!(judged(&base, [amount, &token, "usdc"]).await, selling, "{key}");
    }
    assert_eq!(
        judged(&base, ["$100", "eth", &address(&base, "impostor")]).await,
        "no-go feed:unknown token:fail"
    );
}
