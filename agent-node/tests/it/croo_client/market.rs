//! The local CROO, held against the reference.

use std::time::Duration;

use alloy::primitives::{Address, B256, U256, b256};
use capo_devnet::{
    Receipt,
    addresses::{CAP_CORE, CAP_VAULT, CROO_TREASURY},
    croo::{Conduct, GAS, Offer, Quirks, Settings, Timings},
};
use croo::{
    Endpoint, Error,
    wire::{Deliverable, Fund, OrderStatus, Proposal, Search, USDC},
};
use serde_json::json;

use super::{client, online, paid, proposal, reaches};
use crate::{
    node::rig::{DOLLAR, Rig},
    support::real_data,
};

const CREATED: B256 = b256!("0x2602acac8266e8a3d92f00e70737e0d147378e2e0f237c28eece12f176ea46c5");
const PAID: B256 = b256!("0x15e33efda35e5da2fb096ba49585307ba468af144aea691da964aaff1a7f3a57");
const DELIVERED: B256 = b256!("0x1a47629bdbd2ab95822d3624483dd51a45e0f9d9ab2a9959a5d1cc6277c7e989");
const CLEARED: B256 = b256!("0xc6f5cd07dde6c4cdfed6644ebe47d5ef94a6da0bf1ec6df9fd18010c9e2d358f");
const REJECTED: B256 = b256!("0xb1544707a474e6118a9704a2715d102eb87f02b3b079f4bd32f085640173105e");
const EXPIRED: B256 = b256!("0x1ad308dc7017610c82d08084545f7176df5e2f08f078c3c8f8926cd7e5555514");
const LOCKED: B256 = b256!("0x889a2da5bdc8bd852c0c055b1e77d1ca14f6af8703e360dad9a45d05676bb54b");
const RELEASED: B256 = b256!("0x440bc4d8f5b2a041336dc96d32da9ad6afc4318aedf2f72b0756cf312e5239c3");
const REFUNDED: B256 = b256!("0xeac97bc1917fcedc984e3d0671d4e83b359890323d5d1c2de32b28d17c356ced");

async fn events(rig: &Rig, hashes: impl IntoIterator<Item = B256>) -> Vec<B256> {
    let mut topics = Vec::new();
    for hash in hashes {
        let receipt: Receipt =
            rig.devnet.chain().request("eth_getTransactionReceipt", json!([hash])).await.unwrap();
        topics.extend(
            receipt
                .logs
                .iter()
                .filter(|log| [CAP_CORE, CAP_VAULT].contains(&log.address))
                .map(|log| log.topics[0]),
        );
    }
    topics
}

fn reason<T>(outcome: Result<T, Error>) -> String {
    outcome.err().unwrap().refusal().unwrap().reason.clone()
}

#[tokio::test]
async fn money_and_events_are_the_references_for_each_way_that_an_order_ends() {
    let rig = Rig::start(Settings::default()).await;
    let (buyer, shop) = (client(&rig, &rig.buyer), client(&rig, &rig.shop));
    let _socket = online(&shop).await;

    let order = paid(&buyer, &shop, &proposal(&rig.advisor)).await;
    assert_eq!(rig.usdc(CAP_VAULT).await, 100_000);
    shop.deliver(&order.order_id, &Deliverable::Text { text: "yes".into() }).await.unwrap();
    let order = reaches(&buyer, &order, "completed").await;
    assert_eq!(
        events(&rig, order.transactions()).await,
        [CREATED, LOCKED, PAID, DELIVERED, RELEASED, CLEARED]
    );
    assert_eq!(
        [rig.usdc(CROO_TREASURY).await, rig.usdc(rig.shop.wallet).await],
        [10_000, 100 * DOLLAR + 90_000 - GAS]
    );

    let order = paid(&buyer, &shop, &proposal(&rig.advisor)).await;
    assert_eq!(reason(buyer.reject(&order.order_id, "mine").await), "FORBIDDEN");
    shop.reject(&order.order_id, "no").await.unwrap();
    assert_eq!(
        events(&rig, reaches(&buyer, &order, "rejected").await.reject_tx_hash).await,
        [REFUNDED, REJECTED]
    );

    let brief = rig.croo.list(&rig.shop, Offer { sla: Duration::from_secs(1), ..Offer::new("Brief") });
    reaches(&buyer, &paid(&buyer, &shop, &proposal(&brief)).await, "expired").await;
    let discovery = Endpoint::new(rig.croo.url()).unwrap().discovery();
    let expired = discovery.all_activity(&rig.shop.id, OrderStatus::Expired).await.unwrap();
    assert_eq!(events(&rig, expired[0].refund_tx_hash).await, [REFUNDED, EXPIRED]);
    assert_eq!(
        [rig.usdc(CAP_VAULT).await, rig.usdc(rig.buyer.wallet).await],
        [0, 100 * DOLLAR - 100_000 - 6 * GAS]
    );
}

#[tokio::test]
async fn a_principal_goes_straight_to_the_providers_address_and_is_not_refunded() {
    let rig = Rig::start(Settings::default()).await;
    let (buyer, shop, payee) = (client(&rig, &rig.buyer), client(&rig, &rig.shop), Address::repeat_byte(7));
    let (_socket, service) = (
        online(&shop).await,
        rig.croo.list(&rig.shop, Offer { transfers_funds: true, ..Offer::new("Fund") }),
    );
    let fund = Some(Fund { amount: U256::from(5 * DOLLAR), token: USDC });
    assert_eq!(reason(buyer.negotiate(&proposal(&service)).await), "INVALID_PARAMETERS");
    assert_eq!(
        reason(buyer.negotiate(&Proposal { fund, ..proposal(&rig.advisor) }).await),
        "INVALID_PARAMETERS"
    );

    let id = buyer.negotiate(&Proposal { fund, ..proposal(&service) }).await.unwrap().negotiation_id;
    assert_eq!(reason(shop.accept(&id, None).await), "INVALID_PARAMETERS");
    let order = reaches(&buyer, &shop.accept(&id, Some(payee)).await.unwrap().order, "created").await;
    buyer.pay(&order.order_id).await.unwrap();
    shop.reject(&reaches(&buyer, &order, "paid").await.order_id, "no").await.unwrap();
    reaches(&buyer, &order, "rejected").await;
    assert_eq!(
        [rig.usdc(payee).await, rig.usdc(rig.buyer.wallet).await],
        [5 * DOLLAR, 95 * DOLLAR - 2 * GAS]
    );
}

#[tokio::test]
async fn it_refuses_what_croo_is_known_to_refuse() {
    let rig = Rig::start(Settings { timings: Timings::typical(10), ..Settings::default() }).await;
    let (buyer, shop) = (client(&rig, &rig.buyer), client(&rig, &rig.shop));
    assert_eq!(reason(buyer.negotiate(&proposal(&rig.advisor)).await), "PROVIDER_NOT_ACCEPTING_ORDERS");
    let _socket = online(&shop).await;
    assert_eq!(reason(buyer.negotiate(&proposal("svc-new-1")).await), "SERVICE_NOT_FOUND");
    assert_eq!(reason(shop.negotiate(&proposal(&rig.advisor)).await), "INVALID_PARAMETERS");
    let words = Proposal { requirements: Some("words".into()), ..proposal(&rig.advisor) };
    assert_eq!(reason(buyer.negotiate(&words).await), "INVALID_PARAMETERS");

    let (http, url) = (
        reqwest::Client::builder().no_proxy().build().unwrap(),
        format!("{}/backend/v1/orders", rig.croo.url()),
    );
    for request in [
        http.post(format!("{url}/negotiate")).body("{}"),
        http.get(&url),
        http.get(format!("{url}?role=requester")),
    ] {
        assert_eq!(request.header("X-SDK-Key", &rig.buyer.key).send().await.unwrap().status(), 400);
    }

    let schema = vec![json!({ "name": "rows", "type": "array", "required": true })];
    let listed =
        proposal(&rig.croo.list(&rig.shop, Offer { deliverable_schema: schema, ..Offer::new("Rows") }));
    let order = async || {
        shop.accept(&buyer.negotiate(&listed).await.unwrap().negotiation_id, None).await.unwrap().order
    };
    let (first, second) = (order().await, order().await);
    assert_eq!(reason(buyer.pay(&second.order_id).await), "INVALID_STATUS");
    tokio::join!(reaches(&buyer, &first, "created"), reaches(&buyer, &second, "created"));
    assert_eq!(buyer.pay(&first.order_id).await.unwrap().order.status, OrderStatus::Paying);
    assert_eq!(reason(buyer.pay(&second.order_id).await), "NONCE_ERROR");
    let empty = Deliverable::Schema { json: r#"{"rows":[]}"#.into(), text: None };
    assert_eq!(reason(shop.deliver(&first.order_id, &empty).await), "INVALID_STATUS");
    assert_eq!(
        reason(shop.deliver(&reaches(&buyer, &first, "paid").await.order_id, &empty).await),
        "INVALID_DELIVERABLE"
    );
}

#[tokio::test]
async fn a_failed_payment_hides_in_a_transaction_that_succeeded() {
    let rig = Rig::start(Settings::default()).await;
    let (buyer, service) = (client(&rig, &rig.buyer), rig.rival_who(Conduct::Echoes).await);
    let id = buyer.negotiate(&proposal(&service)).await.unwrap().negotiation_id;
    let order = buyer.order(&rig.reaches(&id, "created").await.order.unwrap().id).await.unwrap();
    rig.croo.set_quirks(Quirks {
        failed_operations: 100,
        failure_statuses: true,
        empty_prices: true,
        ..Quirks::default()
    });
    let reply = buyer.pay(&order.order_id).await.unwrap();
    let failed = reaches(&buyer, &order, "pay_failed").await;
    assert_eq!((reply.order.price, failed.pay_tx_hash, failed.was_funded()), (None, reply.tx_hash, false));
    assert_eq!(
        (events(&rig, reply.tx_hash).await, rig.usdc(rig.buyer.wallet).await),
        (vec![], 100 * DOLLAR - 2 * GAS)
    );
}

#[tokio::test]
async fn discovery_lists_searches_and_pages() {
    let rig = Rig::start(Settings::default()).await;
    let schema = vec![json!({ "name": "limit", "type": "number", "required": true })];
    let rival = rig.croo.scripted_agent("Polymind", DOLLAR).await.unwrap();
    let service = rig
        .croo
        .list(&rival, Offer { requirement_schema: schema, price: 250_000, ..Offer::new("hot_events") });
    rig.buy(&service, json!({ "limit": 5 })).await;
    let (discovery, all) = (Endpoint::new(rig.croo.url()).unwrap().discovery(), Search::default());

    let agent = discovery.agent(&rival.id).await.unwrap();
    assert_eq!(
        (agent.wallet_address, agent.completed_orders, &*agent.online_status),
        (Some(rival.wallet), Some(1), "online")
    );
    assert!(agent.services[0].requirement_schema[0].required);
    assert_eq!(discovery.service(&service).await.unwrap().agent_id, rival.id);
    let page = discovery.agents(&Search { page: Some(2), page_size: Some(3), ..all.clone() }).await.unwrap();
    assert_eq!((page.items.len(), page.total), (1, Some(4)));
    assert_eq!(
        discovery.services(&Search { min_price: Some(200_000), ..all.clone() }).await.unwrap().items[0]
            .service_id,
        service
    );
    assert_eq!(discovery.search("POLY", 1).await.unwrap().agents[0].agent_id, rival.id);
    assert_eq!(discovery.trending_agents(1).await.unwrap()[0].agent_id, rival.id);
    assert_eq!(discovery.popular_services(1).await.unwrap()[0].service_id, service);
    assert_eq!(discovery.leaderboard("volume", 1).await.unwrap()[0]["name"], "Polymind");
    assert_eq!(discovery.platform_stats().await.unwrap().total_volume, Some(U256::from(250_000)));
    assert_eq!(discovery.live_feed(&all).await.unwrap().items[0].event_type, "order_completed");
    assert_eq!(discovery.tags().await.unwrap()[0].slug, "defi");
    assert!(discovery.agent("nobody").await.unwrap_err().is(croo::wire::Refusal::is_not_found));
}

#[test]
fn the_real_timings_are_replayed_to_scale() {
    let Some(csv) = real_data("croo/order-timings.csv") else { return };
    let timings = Timings::replay(&csv, 100).unwrap();
    let first = timings.nth(0);
    assert_eq!(
        [first.accept, first.create, first.step].map(|wait| wait.as_micros()),
        [44_770, 305_150, 322_230]
    );
    assert_eq!(timings.nth(32), first);
}
