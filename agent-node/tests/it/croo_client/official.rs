use std::collections::BTreeSet;

use alloy::primitives::U256;
use capo_devnet::croo::{Offer, Request, Settings};
use croo::wire::{Deliverable, Filter, Fund, Proposal, Side, USDC};
use serde_json::Value;

use super::{client, online, paid, proposal};
use crate::node::rig::{Rig, until};

/// What `e2e/croo/every-call.js` does.
async fn every_call(rig: &Rig, fund_service: &str) {
    let (buyer, provider, agent_id) =
        (client(rig, &rig.buyer), client(rig, &rig.shop), Some(rig.buyer.id.clone()));
    let (_socket, bare) = (online(&provider).await, proposal(&rig.advisor));
    let (requirements, metadata) = (Some(r#"{"q":1}"#.into()), Some(r#"{"m":2}"#.into()));
    let full = Proposal { requirements, metadata, requester_agent_id: agent_id.clone(), ..bare.clone() };
    for delivery in [
        Deliverable::Text { text: "你好".into() },
        Deliverable::Schema { json: r#"{"a":1}"#.into(), text: None },
    ] {
        let order = paid(&buyer, &provider, &full).await;
        provider.deliver(&order.order_id, &delivery).await.unwrap();
        buyer.delivery(&order.order_id).await.unwrap();
    }
    provider.reject(&paid(&buyer, &provider, &bare).await.order_id, "no").await.unwrap();
    provider.decline(&buyer.negotiate(&bare).await.unwrap().negotiation_id, "no").await.unwrap();

    let fund = Proposal {
        fund: Some(Fund { amount: U256::from(1_000_000), token: USDC }),
        ..proposal(fund_service)
    };
    provider.accept(&buyer.negotiate(&fund).await.unwrap().negotiation_id, Some(USDC)).await.unwrap();

    let narrow =
        |status: &str| Filter { agent_id: agent_id.clone(), ..Filter::new(Side::Provider).status(status) };
    buyer.orders(&Filter::new(Side::Buyer), 1, 20).await.unwrap();
    provider.orders(&narrow("paid"), 2, 50).await.unwrap();
    buyer.negotiations(&Filter::new(Side::Buyer), 1, 20).await.unwrap();
    provider.negotiations(&narrow("pending"), 2, 50).await.unwrap();
    let key = provider.upload("report.txt", "text/plain", b"hello".into()).await.unwrap();
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let stored = http.get(buyer.download_url(&key).await.unwrap()).send().await.unwrap();
    assert_eq!(stored.text().await.unwrap(), "hello");
}

/// Each distinct request, without the ids that differ from run to run.
fn shapes(requests: Vec<Request>) -> BTreeSet<String> {
    let shape = |Request { method, path, query, key, content_type, body, .. }| {
        let path =
            Vec::from_iter(path.split('/').map(|part| if part.len() == 36 { "ID" } else { part })).join("/");
        let mut body: Value = serde_json::from_str(&body).unwrap_or_default();
        body.get_mut("object_key").map(Value::take);
        body.sort_all_objects();
        format!("{method} {path} {query:?} {key:?} {content_type:?} {body}")
    };
    requests.into_iter().map(shape).collect()
}

#[tokio::test]
async fn each_request_is_the_one_that_the_official_sdk_sends() {
    let rig = Rig::start(Settings::default()).await;
    let fund_service = rig.croo.list(&rig.shop, Offer { transfers_funds: true, ..Offer::new("Fund") });
    rig.croo.record();
    let arguments =
        [&rig.buyer.key, &rig.shop.key, &rig.advisor, &fund_service, &rig.buyer.id, &USDC.to_string()];
    assert!(rig.sdk("every-call.js", &arguments.map(String::as_str)).status().await.unwrap().success());
    let theirs = shapes(rig.croo.record().requests);

    until("the SDK has left", async || (!rig.croo.is_online(&rig.shop)).then_some(())).await;
    every_call(&rig, &fund_service).await;
    assert_eq!(shapes(rig.croo.record().requests), theirs);
    assert_eq!(theirs.len(), 19);
}
