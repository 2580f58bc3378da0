use alloy::primitives::Address;
use capo_devnet::addresses::{ETH_USD_FEED, USDC_USD_FEED};
use serde_json::Value;

use super::{address, answer};
use crate::{
    cli::capo,
    support::{Base, units},
};

/// The action, and then the topic of each reason that bears on it.
async fn advised(base: &Base, arguments: &[&str]) -> String {
    let advice = answer(base, &[&["advice"], arguments].concat()).await;
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let weighed =
        advice["reasons"].as_array().unwrap().iter().filter(|reason| reason["bearing"] != "context");
    let weighed = weighed.map(|reason| format!("{}:{}", text(&reason["topic"]), text(&reason["bearing"])));
    [text(&advice["action"])].into_iter().chain(weighed).collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn a_sound_position_is_held_and_its_figures_are_the_other_tools() {
    let base = Base::start().await;
    base.devnet.stop_heartbeat();
    let advice = answer(&base, &["advice", "eth", "--held", "2", "--entry", "2,000"]).await;
    let quote = answer(&base, &["quote", "2", "eth", "usdc"]).await;
    assert_eq!([&advice["action"], &advice["valueUsd"]], ["hold", "6000"]);
    assert_eq!([&advice["proceedsUsd"], &advice["block"]], [&quote["usdOut"], &quote["block"]]);
    let proceeds = quote["usdOut"].as_str().unwrap();
    assert_eq!(advice["profitUsd"], proceeds.replacen('5', "1", 1));

    assert_eq!(advised(&base, &["eth"]).await, "buy");
    assert_eq!(advised(&base, &["eth", "--held", "1e-18", "--spend", "100"]).await, "buy");
    assert_eq!(advised(&base, &["cbbtc", "--held", "0", "--spend", "1 eth"]).await, "buy");
    assert_eq!(advised(&base, &["eth", "--spend", "$5,000,000"]).await, "hold Buying:againstBuying");
    let idle = answer(&base, &["advice", "usdc", "--held", "$5000"]).await;
    assert!(idle["reasons"].as_array().unwrap().iter().any(|reason| reason["source"] == "yield"));
    for bad in [["--held", "2 usdc"], ["--entry", "1 eth"], ["--spend", "-5"], ["--wallet", "me"]] {
        assert_eq!(capo(base.proxy.url(), &[&["advice", "eth"], &bad[..]].concat()).await.code, 2, "{bad:?}");
    }
}

#[tokio::test]
async fn a_token_s_check_and_name_count_against_it() {
    let base = Base::start().await;
    for (key, unheld, held) in [
        ("blacklist", "hold Token:againstOwning", "sell Token:againstOwning"),
        ("honeypot", "hold Token:againstOwning", "hold Token:againstOwning Selling:againstSelling"),
        ("sim-aware", "hold Token:againstOwning", "hold Token:againstOwning"),
        ("tax5", "hold Token:againstBuying", "hold"),
        ("impostor", "hold Token:againstBuying Name:againstOwning", "sell Name:againstOwning"),
    ] {
        let token = address(&base, key);
        assert_eq!(advised(&base, &[&token]).await, unheld, "{key}");
        assert_eq!(advised(&base, &[&token, "--held", "$200"]).await, held, "{key}");
    }
    let unsized_sale = answer(&base, &["ask", "should I sell my", &address(&base, "blacklist")]).await;
    assert_eq!(unsized_sale["answer"]["action"], "sell");
    assert_eq!(unsized_sale["answer"]["heldIsExample"], true);
    assert!(advised(&base, &[&address(&base, "no-pool")]).await.starts_with("hold Token:againstBuying"));
}

#[tokio::test]
async fn a_stale_feed_stops_a_purchase_and_a_lost_peg_calls_for_a_sale() {
    let base = Base::start().await;
    base.devnet.chain().set_feed(USDC_USD_FEED, 90_000_000, 0).await.unwrap();
    assert!(advised(&base, &["usdc", "--held", "1000"]).await.starts_with("sell Price:againstOwning"));
    base.devnet.chain().set_feed(USDC_USD_FEED, 100_000_000, 0).await.unwrap();
    base.devnet.chain().set_feed(ETH_USD_FEED, 300_000_000_000, 7_200).await.unwrap();
    assert_eq!(advised(&base, &["eth"]).await, "hold Buying:againstBuying");
}

#[tokio::test]
async fn a_wallet_gives_the_amount_and_its_weight() {
    let (base, wallet) = (Base::start().await, Address::repeat_byte(0x7e));
    let (chain, token) = (base.devnet.chain(), base.devnet.token("honest-v3"));
    let trader = crate::swap::wallet::Wallet { base: &base, address: wallet };
    chain.set_balance(wallet, units(1, 18)).await.unwrap();
    let bought = trader.swap("0.9", Address::ZERO, base.devnet.token("honest")).await;
    let arguments = [&bought.token_out.address.to_string(), "--wallet", &wallet.to_string()];
    let advice = answer(&base, &[&["advice"], &arguments[..]].concat()).await;
    assert_eq!(advice["held"]["units"], bought.amount_out.to_string());
    assert_eq!(advised(&base, &arguments).await, "sell Weight:againstOwning");

    chain.set_balance(wallet, units(10, 18)).await.unwrap();
    assert_eq!(advised(&base, &arguments).await, "hold");
    let unheld = answer(&base, &["advice", &token.to_string(), "--wallet", &wallet.to_string()]).await;
    assert_eq!([&unheld["held"], &unheld["spendUsd"]], [&Value::Null, &"100".into()]);
}
