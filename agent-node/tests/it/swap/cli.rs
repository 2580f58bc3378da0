use capo_devnet::addresses::*;
use serde_json::json;

use crate::{cli::capo, support::Base};

#[tokio::test]
async fn quote_prints_the_fixed_fields() {
    let base = Base::start().await;
    let quote = capo(base.proxy.url(), &["quote", "1", "eth", "usdc", "--json"]).await.json();
    assert_eq!(
        [&quote["amountIn"], &quote["amountOut"], &quote["minOut"]],
        [&json!("1000000000000000000"), &json!("2998200329"), &json!("2983209327")]
    );
    assert_eq!((&quote["route"][0]["hops"][0]["venue"], quote.get("offer")), (&json!("Uniswap V3"), None));

    let trader = format!("https://basescan.org/address/{GOVERNOR}");
    let text = capo(
        base.proxy.url(),
        &["quote", "1 000,5", "USDC", "cbBTC", "--slippage", "1%", "--trader", &trader],
    )
    .await
    .stdout;
    for words in [
        "1,000.5 USDC",
        "at 1% slippage",
        "USDC → WETH (Uniswap V3 0.05%) → cbBTC",
        "Routes that lost",
        "holds only",
    ] {
        assert!(text.contains(words), "{words}: {text}");
    }
}

#[tokio::test]
async fn an_amount_may_be_in_dollars_or_name_its_token() {
    let base = Base::start().await;
    for (amount, from, units) in [
        ("$1,500", "eth", "500000000000000000"),
        ("$20", "usdc", "20000000"),
        ("0.5 ETH", "eth", "500000000000000000"),
    ] {
        assert_eq!(
            capo(base.proxy.url(), &["quote", amount, from, "cbbtc", "--json"]).await.json()["amountIn"],
            units
        );
    }
}

#[tokio::test]
async fn a_quote_that_cannot_be_given_names_the_cause() {
    let base = Base::start().await;
    let [honest, no_pool] = ["honest", "no-pool"].map(|key| base.devnet.token(key).to_string());
    for (arguments, code, words) in [
        (&["0", "eth", "usdc"][..], 2, "above zero"),
        (&["-1", "eth", "usdc"], 2, "negative"),
        (&["1,000", "eth", "usdc"], 2, "could mean"),
        (&["0.0000001", "usdc", "eth"], 2, "6 decimals"),
        (&["1e30", "eth", "usdc"], 2, "more than any pool"),
        (&["1", "usdc", "USDC"], 2, "two different tokens"),
        (&["1 ETH", "usdc", "eth"], 2, "Give the amount in USDC"),
        (&["$5", &honest, "eth"], 2, "no verified dollar price"),
        (&["1", "eth", &GOVERNOR.to_string()], 2, "wallet"),
        (&["1", "eth", "usdc", "--slippage", "51"], 2, "from 0 to 50"),
        (&["1", "eth", "usdc", "--trader", "usdc"], 2, "not a wallet's address"),
        (&["1", "eth", &no_pool], 1, "No pool was found for DRYDUCK"),
        (&["1e-18", "eth", "usdc"], 1, "too little"),
    ] {
        let output = capo(base.proxy.url(), &[&["quote"], arguments].concat()).await;
        assert!(
            output.code == code && output.stderr.contains(words),
            "{arguments:?}: {} {}",
            output.code,
            output.stderr
        );
    }
}
