use std::{io::Write, time::Duration};

use alloy::{
    primitives::{Address, Bytes, U256},
    sol,
};
use capo_devnet::{AaveReserve, Lender, Overrides, Policy, addresses::*};
use serde_json::{Value, json};

use super::{answer, assert_near, number};
use crate::{
    cli::capo,
    support::{Base, units},
};

const SAVER: Address = Address::repeat_byte(0x5a);
const YEAR: u64 = 31_536_000;

sol! {
    function approve(address spender, uint256 amount);
    function supply(address asset, uint256 amount, address onBehalfOf, uint16 referral);
    function withdraw(address asset, uint256 amount, address to);
    function pause();
}

/// The recommendation, and the kinds of each market's obstacles.
async fn standing(base: &Base, amount: &str) -> Value {
    let report = answer(base, &["yield", amount]).await;
    let kinds = |market: &Value| {
        market["obstacles"].as_array().unwrap().iter().map(|it| it["kind"].clone()).collect::<Value>()
    };
    json!([report["best"], kinds(&report["markets"][0]), kinds(&report["markets"][1])])
}

#[tokio::test]
async fn the_rates_are_what_the_markets_pay_over_a_year() {
    let base = Base::start().await;
    let chain = base.devnet.chain();
    for lender in [Lender::Aave, Lender::Compound] {
        chain.lend(lender, SAVER, units(10_000, 6)).await.unwrap();
    }
    chain.fund(USDC, SAVER, units(2_500, 6)).await.unwrap();
    let report = answer(&base, &["yield", "--wallet", &SAVER.to_string()]).await;
    assert_eq!(
        [&report["basis"], &report["amount"]["units"], &report["best"]],
        ["wallet", "2500000000", "Aave V3"]
    );

    chain.warp(YEAR).await.unwrap();
    for (market, receipt) in report["markets"].as_array().unwrap().iter().zip([AAVE_USDC, COMPOUND_USDC]) {
        // Interest compounds only when someone uses the market, so an idle year pays the APR.
        let paid = chain.balance_of(receipt, SAVER).await.unwrap().to::<u64>() as f64 / 1e10 - 1.0;
        assert_near(&market["aprPercent"], 100.0 * paid, 1e-4);
        assert_near(&market["apyPercent"], 100.0 * paid.exp_m1(), 1e-4);
        assert_near(&market["earns"]["year"], 2_500.0 * paid.exp_m1(), 1e-4);
        assert_near(&market["supplied"]["units"], 1e10, 1e-6);
        assert_near(&market["suppliedEarns"], 10_000.0 * paid.exp_m1(), 1e-4);
        assert_near(
            &market["breakEvenDays"],
            number(&market["cost"]["usd"]) / (2_500.0 * paid / 365.0),
            2e-3,
        );
    }
}

#[tokio::test]
async fn gas_is_what_real_transactions_use_or_else_a_stated_estimate() {
    let base = Base::start().await;
    let chain = base.devnet.chain();
    // With no delay, requests that were sent together may not overlap, and so count as two round trips.
    base.proxy.set_policy(Policy { delay: Duration::from_millis(200), ..Policy::base_public() });
    let report = answer(&base, &["yield"]).await;
    assert!(base.proxy.stats().round_trips <= 4);
    let aave = &report["markets"][0];
    assert_eq!((&report["basis"], &aave["simulated"]), (&json!("example"), &json!(true)));

    let amount = units(1_000, 6);
    chain.fund(USDC, SAVER, amount + amount).await.unwrap();
    let receipts = [
        chain.write(SAVER, USDC, approveCall { spender: AAVE_POOL, amount }).await,
        chain.write(SAVER, AAVE_POOL, supplyCall::from((USDC, amount, SAVER, 0))).await,
        chain.write(SAVER, AAVE_POOL, withdrawCall::from((USDC, U256::MAX, SAVER))).await,
    ];
    let used: u64 = receipts.map(|receipt| receipt.unwrap().gas_used.to::<u64>()).iter().sum();
    let cost = &aave["cost"];
    let gas = cost["gas"].as_u64().unwrap();
    assert!(gas.abs_diff(used) < used / 10, "{gas} against {used}");
    // The devnet suggests a tip of 1 gwei, and ETH costs $3,000.
    assert!(number(&cost["l1Fee"]) > 0.0);
    assert_near(&cost["usd"], (gas as f64 * 1.005e9 + number(&cost["l1Fee"])) * 3e-15, 2e-3);

    let policy = Policy { simulate: false, overrides: Overrides::Refused, ..Policy::base_public() };
    let plain = base.devnet.proxy(policy).await;
    assert_eq!(capo(plain.url(), &["yield", "--json"]).await.json()["best"], "Aave V3");
}

#[tokio::test]
async fn a_market_that_could_trap_or_refuse_a_deposit_is_never_recommended() {
    let base = Base::start().await;
    let chain = base.devnet.chain();
    let set = async |reserve| chain.set_aave_reserve(reserve).await.unwrap();
    let open = AaveReserve::default();
    assert_eq!(standing(&base, "$10k").await, json!(["Aave V3", [], []]));
    assert_eq!(standing(&base, "5 usdc").await, json!([null, [], []]));

    set(AaveReserve { frozen: true, ..open }).await;
    assert_eq!(standing(&base, "10000").await, json!(["Compound III", ["frozen"], []]));
    set(AaveReserve { paused: true, ..open }).await;
    chain.pause_compound(false, true).await.unwrap();
    assert_eq!(standing(&base, "10000").await, json!([null, ["paused"], ["paused"]]));
    chain.pause_compound(false, false).await.unwrap();
    set(open).await;

    // The cap counts the treasury's share too, which is far more than the 50,000 that seem to be left.
    chain.lend(Lender::Aave, SAVER, units(1, 6)).await.unwrap();
    let report = answer(&base, &["yield"]).await;
    let supplied = number(&report["markets"][0]["totalSupplied"]["units"]) as u64 / 1_000_000;
    set(AaveReserve { supply_cap: supplied + 50_000, ..open }).await;
    assert_eq!(standing(&base, "10000").await, json!(["Compound III", ["supply_cap"], []]));

    set(open).await;
    chain.borrow(Lender::Compound, units(1_995_000, 6)).await.unwrap();
    assert_eq!(standing(&base, "1000").await, json!(["Compound III", [], []]));
    assert_eq!(standing(&base, "10000").await, json!(["Aave V3", [], ["illiquid"]]));

    chain.write(USDC_PAUSER, USDC, pauseCall {}).await.unwrap();
    assert_eq!(standing(&base, "1000").await, json!([null, ["reverts"], ["reverts"]]));
}

#[tokio::test]
async fn a_market_that_is_absent_or_misconfigured_is_skipped_with_the_reason() {
    let base = Base::start().await;
    base.devnet.chain().set_code(AAVE_POOL, Bytes::new()).await.unwrap();
    let text = capo(base.proxy.url(), &["yield", "2500"]).await.stdout;
    for part in
        ["Aave V3 is skipped. There is no contract at", "a year in Compound III", "exclude reward tokens"]
    {
        assert!(text.contains(part), "{text}");
    }

    let mut config = tempfile::NamedTempFile::new().unwrap();
    writeln!(config, "compound_usdc = \"{WETH}\"\naave_pool = \"{MULTICALL3}\"").unwrap();
    let report = answer(&base, &["yield", "--config", config.path().to_str().unwrap()]).await;
    assert_eq!((&report["markets"], &report["best"]), (&json!([]), &Value::Null));
    assert!(report["skipped"][1]["reason"].as_str().unwrap().contains("gives no rate"));

    for arguments in
        [&["yield", "0"][..], &["yield", "1 ETH"], &["yield", "1e40"], &["yield", "--wallet", "me"]]
    {
        assert_eq!(capo(base.proxy.url(), arguments).await.code, 2, "{arguments:?}");
    }
}
