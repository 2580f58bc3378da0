use std::time::Duration;

use capo_devnet::croo::{Quirks, Settings};
use croo::{Client, Endpoint, Loss, Notice, Options, Socket, SocketTiming, Tracker, wire::Side};
use serde_json::json;

use super::{client, online, proposal};
use crate::node::rig::{Rig, until};

const BRISK: SocketTiming = SocketTiming { ping: Duration::from_secs(30), retry: Duration::from_millis(20) };

#[tokio::test]
async fn a_socket_comes_back_after_1008_and_hears_old_events_again() {
    let rig = Rig::start(Settings::default()).await;
    let held_socket = Duration::from_millis(200);
    rig.croo.set_quirks(Quirks {
        held_socket,
        replayed_events: true,
        enveloped_events: true,
        ..Quirks::default()
    });
    let first = online(&client(&rig, &rig.shop)).await;
    let id = rig.croo.order(&rig.customer, &rig.advisor, &json!({})).unwrap();

    let mut second = Socket::new(client(&rig, &rig.shop), BRISK);
    assert_eq!(second.next().await, Notice::Lost(Loss::Taken));
    drop(first);
    while second.next().await != Notice::Connected {}
    assert!(matches!(second.next().await, Notice::Event(event) if event.negotiation_id == id));
}

#[tokio::test]
async fn a_bad_key_is_named_and_never_printed() {
    let rig = Rig::start(Settings::default()).await;
    let client = Client::new(&Endpoint::new(rig.croo.url()).unwrap(), "croo_sk_hunter2").unwrap();
    let (mut socket, error) = (Socket::new(client.clone(), BRISK), client.order("any").await.unwrap_err());
    assert_eq!(socket.next().await, Notice::Lost(Loss::BadKey));
    assert!(error.is(croo::wire::Refusal::is_unauthorized));
    assert!(!format!("{client:?} {socket:?} {error:?}").contains("hunter2"));
}

#[tokio::test]
async fn a_socket_that_answers_no_ping_is_given_up() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    // It never reads, and so never answers.
    let deaf = async |upgrade: axum::extract::WebSocketUpgrade| {
        upgrade.on_upgrade(async |_socket| std::future::pending().await)
    };
    tokio::spawn(
        axum::serve(listener, axum::Router::new().route("/ws", axum::routing::get(deaf))).into_future(),
    );
    let client = Client::new(&Endpoint::new(&url).unwrap(), "croo_sk_any").unwrap();
    let mut socket = Socket::new(client, SocketTiming { ping: Duration::from_millis(20), ..BRISK });
    assert_eq!(socket.next().await, Notice::Lost(Loss::Silent));
}

#[tokio::test]
async fn one_poller_serves_any_number_of_deals() {
    let rig = Rig::start(Settings::default()).await;
    let (buyer, _provider) = (client(&rig, &rig.buyer), online(&client(&rig, &rig.shop)).await);
    let tracker = Tracker::new(buyer.clone(), Options { poll: Duration::from_millis(50), socket: BRISK });
    let mut deals = Vec::new();
    for _ in 0..110 {
        let mut deal = tracker.follow(
            Side::Buyer,
            &buyer.negotiate(&proposal(&rig.advisor)).await.unwrap().negotiation_id,
            None,
        );
        deal.look().await.unwrap();
        deals.push(deal);
    }
    rig.croo.set_quirks(Quirks { lost_events: 100, ..Quirks::default() });
    rig.croo.record();
    tokio::spawn(tracker.run(std::future::pending()));

    let mut pages = Vec::new();
    until("it has polled twice", async || {
        pages.extend(rig.croo.record().requests.iter().map(|it| it.query["page"].clone()));
        (pages.len() >= 6).then_some(())
    })
    .await;
    assert_eq!(pages[..6], ["1", "2", "3", "1", "2", "3"]);

    client(&rig, &rig.shop).decline(deals[7].id(), "no").await.unwrap();
    while !deals[7].next().await.unwrap().is_final() {}
}
