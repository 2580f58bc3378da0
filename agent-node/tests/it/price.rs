use alloy::primitives::Bytes;
use capo_core::price::{Price, PriceError, Source, Unpriced};
use capo_devnet::addresses::{ETH_USD_FEED, SEQUENCER_FEED, USDC_USD_FEED};

use crate::support::Base;

const DOLLAR: i128 = 100_000_000;

async fn price(base: &Base, key: &str) -> Price {
    base.price(key).await.unwrap().price
}

fn reading(price: &Price) -> (String, Source, bool) {
    (price.usd.significant(3).to_string(), price.source, price.verified)
}

#[tokio::test]
async fn the_most_trustworthy_source_answers() {
    let base = Base::start().await;
    assert_eq!(reading(&price(&base, "usdc").await), ("1".into(), Source::Stablecoin, true));
    assert_eq!(reading(&price(&base, "weth").await), ("3000".into(), Source::Chainlink, true));
    assert_eq!(reading(&price(&base, "honest").await), ("0.015".into(), Source::Dex, false));
    assert_eq!(reading(&price(&base, "honest-v3").await), ("0.45".into(), Source::Dex, false));
    assert_eq!(reading(&price(&base, "usdc-paired").await), ("2.5".into(), Source::Dex, false));
    // A euro is not a dollar, and wstETH's feed is in ETH.
    assert_eq!(price(&base, "eurc").await.source, Source::Chainlink);
    assert!(price(&base, "wsteth").await.usd > 3_000.into());
}

#[tokio::test]
async fn a_shallow_pool_or_none_gives_no_price() {
    let base = Base::start().await;
    assert_eq!(base.price("no-pool").await, Err(Unpriced::NoPool.into()));
    assert!(matches!(base.price("dust-pool").await, Err(PriceError::Unpriced(Unpriced::TooShallow(_)))));
}

#[tokio::test]
async fn a_stablecoin_off_its_peg_takes_its_feeds_price() {
    let base = Base::start().await;
    base.devnet.chain().set_feed(USDC_USD_FEED, DOLLAR * 9_985 / 10_000, 20 * 3_600).await.unwrap();
    assert_eq!(reading(&price(&base, "usdc").await), ("1".into(), Source::Stablecoin, true));

    base.devnet.chain().set_feed(USDC_USD_FEED, DOLLAR * 87 / 100, 0).await.unwrap();
    let depegged = price(&base, "usdc").await;
    assert_eq!(reading(&depegged), ("0.87".into(), Source::Chainlink, true));
    assert!(depegged.warnings[0].contains("off its peg"));
}

#[tokio::test]
async fn a_pool_that_strays_from_the_oracle_is_pointed_out() {
    let base = Base::start().await;
    base.devnet.chain().set_feed(ETH_USD_FEED, 2_400 * DOLLAR, 0).await.unwrap();
    let ether = price(&base, "weth").await;
    assert_eq!(reading(&ether), ("2400".into(), Source::Chainlink, true));
    assert!((2_490..=2_510).contains(&ether.divergence_bps.unwrap()));
    assert!(ether.warnings[0].contains("above Chainlink"));
}

#[tokio::test]
async fn a_doubtful_feed_gives_way_to_a_pool() {
    let base = Base::start().await;
    let chain = base.devnet.chain();
    let falls_back = async |why: &str| {
        let ether = price(&base, "weth").await;
        assert_eq!(reading(&ether), ("3000".into(), Source::Dex, false));
        assert!(ether.warnings[0].contains(why), "{:?}", ether.warnings);
    };
    chain.set_feed(ETH_USD_FEED, 2_000 * DOLLAR, 2 * 3_600).await.unwrap();
    falls_back("silent for 2 hours").await;
    chain.set_feed(ETH_USD_FEED, -1, 0).await.unwrap();
    falls_back("no valid price").await;

    chain.set_feed(ETH_USD_FEED, 2_000 * DOLLAR, 0).await.unwrap();
    chain.set_sequencer(false, 10).await.unwrap();
    falls_back("reported down").await;
    assert!(!price(&base, "usdc").await.verified);
    chain.set_sequencer(true, 600).await.unwrap();
    falls_back("came back 10 minutes ago").await;
    chain.set_sequencer(true, 3_700).await.unwrap();
    assert!(price(&base, "weth").await.verified);

    for feed in [SEQUENCER_FEED, ETH_USD_FEED, USDC_USD_FEED] {
        chain.set_code(feed, Bytes::new()).await.unwrap();
    }
    falls_back("No Chainlink feed").await;
    assert_eq!(reading(&price(&base, "honest").await), ("0.015".into(), Source::Dex, false));
}
