use std::time::Duration;

use alloy::primitives::U256;
use capo::{journal::Stage, usdc::Usdc};
use capo_devnet::{
    Fault, Policy, Schedule,
    addresses::USDC,
    croo::{GAS, Offer, Quirks, Settings, Timings},
};
use serde_json::{Value, json};

use super::{
    declined, delivered, rig,
    rig::{BRISK, DOLLAR, Rig, settled, status, until, was_paid},
};

fn request() -> Value {
    json!({ "kind": "asset", "token": "ETH" })
}

fn outage() -> Policy {
    Policy { faults: vec![(Fault::BadGateway, Schedule::Always)], ..Policy::base_public() }
}

/// An order takes 0.6 s to be mined, and as long for each later step.
async fn slow_rig() -> Rig {
    Rig::start(Settings { timings: Timings::typical(50), ..Settings::default() }).await
}

#[tokio::test]
async fn a_sale_earns_its_price_less_the_fee_and_gas_even_if_no_event_arrives() {
    let rig = rig().await;
    rig.croo.set_quirks(Quirks { lost_events: 100, empty_prices: true, ..Quirks::default() });
    let _node = rig.serve().await;
    delivered(&rig.buy(&rig.advisor, request()).await);

    let totals = settled(&rig.journal().await).await;
    assert_eq!([totals.earned, totals.gas, totals.net_profit].map(|it| it.0), [90_000, 5_688, 84_312]);
    assert_eq!(rig.usdc(rig.shop.wallet).await, 100 * DOLLAR + 84_312);
}

#[tokio::test]
async fn every_page_of_orders_that_were_paid_while_it_was_down_is_delivered() {
    let rig = rig().await;
    let mut node = rig.serve().await;
    let second = rig.croo.agent("Manual", 100 * DOLLAR).await.unwrap();
    let ids = Vec::from_iter((0..60).map(|_| rig.croo.order(&second, &rig.advisor, &request()).unwrap()));
    for id in &ids {
        rig.reaches(id, "created").await;
    }
    node.process.kill().await.unwrap();
    // Not even a lost journal loses them.
    for file in ["capo.db", "capo.db-wal", "capo.db-shm"] {
        std::fs::remove_file(rig.folder.path().join(file)).unwrap();
    }
    let client = croo::Client::new(&croo::Endpoint::new(rig.croo.url()).unwrap(), second.key).unwrap();
    for id in &ids {
        client.pay(&rig.croo.deal(id).unwrap().order.unwrap().id).await.unwrap();
        rig.reaches(id, "paid").await;
    }

    let _node = rig.serve().await;
    for id in &ids {
        delivered(&rig.ended(id).await);
    }
    assert_eq!(settled(&rig.journal().await).await.earned, Usdc::cents(9 * 60));
}

#[tokio::test]
async fn an_order_that_cannot_be_served_in_time_is_refunded_before_its_deadline() {
    let mut rig = slow_rig().await;
    rig.advisor = rig.croo.list(&rig.shop, Offer { sla: Duration::from_secs(20), ..Offer::new("Quick") });
    rig.configure(BRISK);
    let _node = rig.serve().await;
    let id = rig.croo.order(&rig.customer, &rig.advisor, &request()).unwrap();
    until("it is accepted", async || rig.croo.deal(&id).unwrap().order).await;
    rig.proxy.set_policy(outage());

    let order = rig.ended(&id).await.order.unwrap();
    assert_eq!(
        (order.status, &*order.reject_reason),
        ("rejected", "It could not be delivered before its deadline.")
    );
    assert_eq!(rig.usdc(rig.customer.wallet).await, 100 * DOLLAR - 2 * GAS);
    let unpaid = rig.buy(&rig.advisor, request()).await;
    assert_eq!(declined(&unpaid), "Base cannot be read just now. Try again in a minute.");
}

#[tokio::test]
async fn a_delivery_that_keeps_failing_on_the_chain_stops_costing_gas() {
    let rig = slow_rig().await;
    let _node = rig.serve().await;
    let id = rig.croo.order(&rig.customer, &rig.advisor, &request()).unwrap();
    rig.reaches(&id, "paying").await;
    rig.croo.set_quirks(Quirks { failed_operations: 100, ..Quirks::default() });

    let journal = rig.journal().await;
    until("it needs a person", async || journal.troubled().await.unwrap().pop()).await;
    assert_eq!(rig.usdc(rig.shop.wallet).await, 100 * DOLLAR - 6 * GAS);
}

#[tokio::test]
async fn an_order_that_would_lose_money_is_refused_before_payment() {
    let rig = slow_rig().await;
    rig.croo.set_price(&rig.scribe, 30_000);
    // The listings are then read once, at the start.
    rig.configure("");
    let (_node, journal) = (rig.serve().await, rig.journal().await);
    until("the wallet is read", async || {
        journal.wallets().await.unwrap().iter().all(|it| it.balance.is_some()).then_some(())
    })
    .await;
    delivered(&rig.buy(&rig.advisor, request()).await);
    assert_eq!(
        declined(&rig.buy(&rig.scribe, json!({})).await),
        "At 0.03 USDC this order could cost more than it pays."
    );

    rig.croo.set_price(&rig.advisor, 10_000);
    let slow = rig.croo.agent("Slow", DOLLAR).await.unwrap();
    let deal = rig.ended(&rig.croo.order(&slow, &rig.advisor, &request()).unwrap()).await;
    assert_eq!((status(&deal), was_paid(&deal)), ("rejected", false));
}

#[tokio::test]
async fn it_takes_no_order_for_a_service_that_it_lacks_or_whose_gas_it_cannot_pay() {
    let mut rig = rig().await;
    rig.shop = rig.croo.agent("Broke", 0).await.unwrap();
    rig.advisor = rig.croo.list(&rig.shop, Offer::new("Advisor"));
    rig.configure(BRISK);
    let (node, journal) = (rig.serve().await, rig.journal().await);
    until("the float is reported", async || node.log().contains("low_float").then_some(())).await;

    let other = rig.croo.list(&rig.shop, Offer::new("Other"));
    assert_eq!(declined(&rig.buy(&other, request()).await), "This agent does not offer this service now.");
    assert!(declined(&rig.buy(&rig.advisor, request()).await).contains("cannot pay the gas"));

    rig.devnet.chain().fund(USDC, rig.shop.wallet, U256::from(DOLLAR)).await.unwrap();
    let is_funded = |wallet: &capo::journal::Wallet| wallet.balance == Some(Usdc::cents(100));
    until("the deposit is seen", async || journal.wallets().await.unwrap().into_iter().find(is_funded)).await;
    delivered(&rig.buy(&rig.advisor, request()).await);
}

#[tokio::test]
async fn sigterm_finishes_the_paid_work_and_frees_the_key() {
    let rig = slow_rig().await;
    rig.croo.set_quirks(Quirks { held_socket: Duration::from_hours(1), ..Quirks::default() });
    let mut node = rig.serve().await;
    let id = rig.croo.order(&rig.customer, &rig.advisor, &request()).unwrap();
    rig.reaches(&id, "paying").await;
    rig.proxy.set_policy(Policy { delay: Duration::from_secs(1), ..Policy::base_public() });
    rig.reaches(&id, "paid").await;
    let journal = rig.journal().await;
    until("the work has begun", async || {
        journal.deal(&id).await.unwrap().filter(|it| it.stage == Stage::Paid)
    })
    .await;

    assert_eq!(node.terminate().await, Some(0));
    assert!(!rig.croo.is_online(&rig.shop));
    delivered(&rig.ended(&id).await);
}

#[tokio::test]
async fn a_stale_read_after_a_delivery_does_not_send_it_again() {
    let rig = rig().await;
    rig.configure("croo.poll = '500ms'");
    let _node = rig.serve().await;
    rig.croo.set_quirks(Quirks { stale_reads: Duration::from_secs(2), ..Quirks::default() });
    rig.croo.record();
    delivered(&rig.buy(&rig.advisor, request()).await);
    settled(&rig.journal().await).await;
    assert_eq!(rig.croo.record().requests.iter().filter(|it| it.path.ends_with("/deliver")).count(), 1);
}

#[tokio::test]
async fn with_a_broken_journal_it_refunds_what_was_paid_and_accepts_nothing() {
    let mut rig = slow_rig().await;
    rig.advisor = rig.croo.list(&rig.shop, Offer { sla: Duration::from_secs(15), ..Offer::new("Quick") });
    rig.configure(BRISK);
    let _node = rig.serve().await;
    let id = rig.croo.order(&rig.customer, &rig.advisor, &request()).unwrap();
    rig.reaches(&id, "paying").await;
    sqlx::any::install_default_drivers();
    let database =
        sqlx::AnyPool::connect(&format!("sqlite://{}/capo.db", rig.folder.path().display())).await.unwrap();
    sqlx::query("ALTER TABLE deals RENAME TO lost").execute(&database).await.unwrap();

    assert_eq!(declined(&rig.buy(&rig.advisor, request()).await), "This agent cannot take orders just now.");
    assert_eq!(status(&rig.ended(&id).await), "rejected");
}
