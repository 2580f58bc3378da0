//! The node's own index, of the local CROO's contracts on anvil.

use capo_devnet::{
    Policy,
    croo::{Conduct, Settings},
};
use serde_json::{Value, json};

use crate::{
    cli::Output,
    node::rig::{BRISK, Rig, status, until},
};

async fn run(rig: &Rig, arguments: &[&str]) -> Output {
    rig.capo(arguments).output().await.unwrap().into()
}

async fn cleared(rig: &Rig, orders: u64) {
    let has_them = async || {
        (run(rig, &["agents", "--json"]).await.json()["totals"]["cleared"].as_u64() >= Some(orders))
            .then_some(())
    };
    until("the index has them", has_them).await;
}

#[tokio::test]
async fn the_node_follows_the_chain_and_sells_what_it_finds() {
    let rig = Rig::start(Settings::default()).await;
    rig.proxy.set_policy(Policy::public_node());
    let (service, _node) = (rig.rival_who(Conduct::Echoes).await, rig.serve().await);
    let pay_hash = rig.buy(&service, json!({})).await.order.unwrap().pay_hash;
    cleared(&rig, 1).await;

    let bought = async |requirements: Value| {
        let deal = rig.buy(&rig.lookup, requirements).await;
        assert_eq!(status(&deal), "completed", "{}", deal.reject_reason);
        serde_json::from_str::<Value>(&deal.order.unwrap().delivery.unwrap().text).unwrap()
    };
    let record = bought(json!({ "agent": "rival", "kind": "", "limit": 1 })).await;
    assert_eq!(
        [&record["agent"]["services"][0]["name"], &record["orders"][0]["buyerName"]],
        ["Rival", "Customer"]
    );
    assert_eq!(record["orders"][0]["steps"][1]["transaction"], json!(pay_hash));
    assert_eq!(
        bought(json!({ "text": "top 1 providers by volume" })).await["providers"].as_array().unwrap().len(),
        1
    );
    assert_eq!(bought(json!(format!("who has {} hired?", rig.customer.wallet))).await["providerCount"], 2);
}

#[tokio::test]
async fn a_node_with_no_logs_says_how_to_fix_that_and_sells_no_lookup() {
    let rig = Rig::start(Settings::default()).await;
    let node = rig.serve().await;
    let warning = until("it says so", async || node.logged("the index is not being updated").pop()).await;
    assert!(warning["cause"].as_str().unwrap().contains("`index.rpc_urls`"), "{warning}");
    assert!(rig.buy(&rig.lookup, json!({})).await.reject_reason.contains("not up to date"));
}

#[tokio::test]
async fn a_role_is_hired_by_rating_and_only_among_its_own_services() {
    let rig = Rig::start(Settings::default()).await;
    rig.proxy.set_policy(Policy::public_node());
    let mut services = Vec::new();
    for (conduct, orders) in [
        (Conduct::RejectsAfterPayment, 2),
        (Conduct::Echoes, 0),
        (Conduct::Echoes, 1),
        (Conduct::Echoes, 2),
        (Conduct::Echoes, 4),
    ] {
        services.push(rig.rival_who(conduct).await);
        for _ in 0..orders {
            rig.buy(services.last().unwrap(), json!({})).await;
        }
    }
    let [bad, new, fair, good, _best] = &services[..] else { unreachable!() };
    rig.configure(&format!("{BRISK}roles.research = ['{bad}', '{new}', '{fair}', '{good}']"));
    cleared(&rig, 7).await;
    rig.croo.set_price(good, 600_000);

    let report = run(&rig, &["hire", "research", "--as=buyer", "--max-price=0.5", "--json"]).await.json();
    assert_eq!(report["services"], json!([good, fair, new, bad]));
    assert_eq!(
        [&report["attempts"][0]["stage"], &report["attempts"][1]["serviceId"], &report["outcome"]],
        ["unpaid", fair, "delivered"]
    );
}
