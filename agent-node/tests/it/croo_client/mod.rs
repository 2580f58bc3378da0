//! The `croo` crate, and the local CROO that it is tested on.

mod market;
mod official;
mod socket;

use capo_devnet::croo::Account;
use croo::{
    Client, Endpoint, Notice, Socket, SocketTiming,
    wire::{Delivery, Integrity, Order, Proposal},
};
use serde_json::{Value, json};

use crate::{
    node::rig::{Rig, until},
    support::real_data,
};

fn client(rig: &Rig, agent: &Account) -> Client {
    Client::new(&Endpoint::new(rig.croo.url()).unwrap(), agent.key.clone()).unwrap()
}

async fn online(client: &Client) -> Socket {
    let mut socket = Socket::new(client.clone(), SocketTiming::default());
    while socket.next().await != Notice::Connected {}
    socket
}

fn proposal(service_id: &str) -> Proposal {
    Proposal { service_id: service_id.into(), ..Proposal::default() }
}

async fn reaches(client: &Client, order: &Order, status: &str) -> Order {
    until(status, async || {
        Some(client.order(&order.order_id).await.unwrap()).filter(|it| it.status.as_str() == status)
    })
    .await
}

async fn paid(buyer: &Client, provider: &Client, proposal: &Proposal) -> Order {
    let id = buyer.negotiate(proposal).await.unwrap().negotiation_id;
    provider.negotiation(&id).await.unwrap();
    let order = reaches(buyer, &provider.accept(&id, None).await.unwrap().order, "created").await;
    buyer.pay(&order.order_id).await.unwrap();
    reaches(buyer, &order, "paid").await
}

#[test]
fn real_content_hashes_verify_wherever_their_bytes_can_be_rebuilt() {
    let Some(vectors) = real_data("croo/content-hash-vectors.json") else { return };
    let integrity = |vector: &Value| {
        let field = if vector["deliverableType"] == "text" { "deliverableText" } else { "deliverableSchema" };
        let delivery = json!({ "deliverableType": vector["deliverableType"], field: vector["returned"], "contentHash": vector["contentHash"] });
        serde_json::from_value::<Delivery>(delivery).unwrap().integrity()
    };
    let found = Vec::from_iter(serde_json::from_str::<Vec<Value>>(&vectors).unwrap().iter().map(integrity));
    // The last was sent with its keys in an order of its own.
    assert_eq!(
        found,
        [Integrity::Verified, Integrity::Verified, Integrity::Verified, Integrity::Unverifiable]
    );
}
