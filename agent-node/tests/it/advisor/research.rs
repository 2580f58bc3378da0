use alloy::primitives::U256;
use axum::{
    Router,
    http::{HeaderMap, StatusCode, Uri},
    routing::get,
};
use capo_devnet::addresses::{CBBTC, USDC, WETH};
use serde_json::{Value, json};

use super::{address, answer, provider};
use crate::{
    cli::{capo, capo_with},
    support::Base,
};

fn units(amount: &Value) -> U256 {
    amount["units"].as_str().unwrap().parse().unwrap()
}

#[tokio::test]
async fn an_asset_says_what_it_is_and_how_its_price_is_known() {
    let base = Base::start().await;
    let ether = answer(&base, &["asset", "eth"]).await;
    assert_eq!(
        [&ether["kind"], &ether["price"]["usd"], &ether["price"]["source"]],
        ["asset", "3000", "chainlink"]
    );
    assert!(ether["block"]["hash"].is_string() && ether["price"]["oracle"]["feed"].is_string());

    let unpriced = answer(&base, &["asset", &address(&base, "no-pool")]).await;
    assert_eq!((&unpriced["price"], &unpriced["token"]["symbol"]), (&Value::Null, &json!("DRYDUCK")));
    assert!(unpriced["summary"].as_str().unwrap().contains("no pool was found"));

    assert_eq!(answer(&base, &["asset", &address(&base, "impostor")]).await["imitates"]["symbol"], "USDC");

    let refused = capo(base.proxy.url(), &["asset", "pepe"]).await;
    assert!(refused.code == 2 && refused.stderr.contains("address"), "{}", refused.stderr);
}

#[tokio::test]
async fn impact_at_each_size_is_that_of_the_pool_s_curve() {
    let base = Base::start().await;
    let research = answer(&base, &["research", &address(&base, "usdc-paired")]).await;
    let depth: u128 = research["depthUsd"].as_str().unwrap().parse().unwrap();
    let sizes = research["sizes"].as_array().unwrap();
    assert_eq!(sizes.len(), 5);
    for sizing in sizes {
        // One constant-product pool against USDC, with a fee of 0.3%.
        let usd: u128 = sizing["usd"].as_str().unwrap().parse().unwrap();
        let (taken, reserve) = (usd * 997_000, depth * 1_000_000);
        let expected = (10_000 * taken / (reserve + taken)) as u64;
        for side in ["buy", "sell"] {
            assert!(sizing[side]["priceImpactBps"].as_u64().unwrap().abs_diff(expected) <= 1, "{sizing}");
        }
        assert_eq!(units(&sizing["sell"]["received"]), U256::from(reserve * taken / (reserve + taken)));
    }
}

#[tokio::test]
async fn research_reaches_every_kind_of_pool_and_says_when_there_is_none() {
    let base = Base::start().await;
    for key in ["weth", "usdc", "cbbtc", "honest-v4", "honest-aero-cl", "clanker", "zora-post"] {
        let research = answer(&base, &["research", &address(&base, key)]).await;
        let impacts = |side| [0, 1].map(|size| research["sizes"][size][side]["priceImpactBps"].as_u64());
        assert!(
            [impacts("buy"), impacts("sell")].iter().all(|[small, large]| small.is_some() && small <= large),
            "{key}: {research}"
        );
    }
    let dry = answer(&base, &["research", &address(&base, "no-pool")]).await;
    assert_eq!(
        [&dry["sizes"], &dry["depthUsd"], &dry["crossCheck"]],
        [&json!([]), &Value::Null, &Value::Null]
    );
}

#[tokio::test]
async fn coingecko_is_a_cross_check_and_never_the_price() {
    let prices = async |uri: Uri, headers: HeaderMap| {
        let token = uri
            .query()
            .unwrap()
            .split('&')
            .find_map(|pair| pair.strip_prefix("contract_addresses="))
            .unwrap();
        let listing = |usd| format!(r#"{{"{token}":{{"usd":{usd},"last_updated_at":1}}}}"#);
        match token.parse().unwrap() {
            _ if headers["x-cg-demo-api-key"] != provider::KEY => Err(StatusCode::UNAUTHORIZED),
            WETH => Ok(listing("3300.000000000000000001")),
            USDC => Ok(listing("9.99e-1")),
            CBBTC => Ok(listing("\"soon\"")),
            _ => Ok("{}".into()),
        }
    };
    let url = provider::serve(Router::new().route("/simple/token_price/base", get(prices))).await;
    let base = Base::start().await;
    let ask = async |key: &str, token| {
        let variables = [("COINGECKO_API_KEY", key), ("COINGECKO_BASE_URL", &url)];
        capo_with(&variables, base.proxy.url(), &["research", token, "--json"]).await.json()
    };

    let (checked, alone) = (ask(provider::KEY, "eth").await, answer(&base, &["research", "eth"]).await);
    assert_eq!(
        [&checked["crossCheck"]["usd"], &checked["crossCheck"]["deviationBps"]],
        [&json!("3300.000000000000000001"), &json!(1_000)]
    );
    assert_eq!([&checked["price"]["usd"], &checked["sizes"]], [&alone["price"]["usd"], &alone["sizes"]]);
    assert_eq!(ask(provider::KEY, "usdc").await["crossCheck"]["usd"], "0.999");
    for (key, token, problem) in [
        ("wrong", "eth", "HTTP 401"),
        (provider::KEY, "cbbtc", "not be read"),
        (provider::KEY, "dai", "not list"),
    ] {
        let research = ask(key, token).await;
        assert!(research["crossCheck"]["problem"].as_str().unwrap().contains(problem), "{research}");
        assert_eq!(research["price"]["verified"], true);
    }
}
