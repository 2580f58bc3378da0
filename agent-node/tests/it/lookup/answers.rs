use capo_devnet::{
    Devnet,
    archive::{Archive, Fate, Story},
    croo::{Croo, Settings},
};
use serde_json::{Value, json};

use super::{CLEARED, Desk, agent, archive, story};

/// Agent 1 clears 99 of 100 for 20 buyers, 2 has one success, 3 hires itself, and 4, 5 and 6 hire each other.
fn market() -> Archive {
    archive(|history| {
        (0..99).for_each(|order| history.tell(&story(100 + order % 20, 1, CLEARED)));
        [Fate::Expired, Fate::Open, Fate::Unpaid]
            .into_iter()
            .for_each(|fate| history.tell(&story(119, 1, fate)));
        history.tell(&Story { price: 90_000_000, ..story(1, 2, Fate::Cleared { delivery_seconds: 3 }) });
        for _ in 0..150 {
            [(3, 3), (4, 5), (5, 6), (6, 4)]
                .into_iter()
                .for_each(|(buyer, provider)| history.tell(&story(buyer, provider, CLEARED)));
        }
    })
}

fn ranked(answer: &Value) -> Vec<(u8, Option<u64>)> {
    let entry = |it: &Value| {
        (
            u8::from_str_radix(&it["wallet"].as_str().unwrap()[2..4], 16).unwrap(),
            it["figures"]["rating"].as_u64(),
        )
    };
    answer["providers"].as_array().unwrap().iter().map(entry).collect()
}

#[tokio::test]
async fn neither_one_success_nor_self_orders_nor_a_ring_takes_the_top_place() {
    let archive = market();
    let desk = Desk::new(&archive);
    assert_eq!(
        ranked(&desk.ask(&[]).await),
        [(1, Some(90)), (2, Some(20)), (4, Some(0)), (5, Some(0)), (6, Some(0)), (3, None)]
    );
    assert_eq!(ranked(&desk.ask(&["--sort", " Volume", "--limit=1"]).await), [(2, Some(20))]);
    assert_eq!(ranked(&desk.ask(&["--sort=speed"]).await).last(), Some(&(3, None)));
}

#[tokio::test]
async fn a_record_has_its_figures_and_pages_through_every_order_with_its_transactions() {
    let archive = market();
    let (desk, wallet) = (Desk::new(&archive), agent(1).to_string());
    let record = desk.ask(&[&wallet, "--limit=100"]).await;
    let figures = json!({
        "rating": 90, "cleared": 99, "refunded": 1, "open": 1, "unpaid": 1, "clearRateBps": 9_900, "refundRateBps": 100,
        "volume": "24750000", "buyers": 20, "medianDeliverySeconds": 42, "ownOrders": 0, "circularOrders": 0,
    });
    assert_eq!([&record["agent"]["figures"], &record["agent"]["services"][0]["figures"]], [&figures; 2]);
    let steps = |order: usize| {
        Vec::from_iter(
            record["orders"][order]["steps"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["name"].as_str().unwrap()),
        )
        .join(" ")
    };
    assert_eq!(
        [0, 1, 2, 3].map(steps),
        ["created paid delivered cleared", "created expired", "created paid", "created paid expired"]
    );

    let rest = desk.ask(&[&wallet, "--before", &record["older"].to_string()]).await;
    assert_eq!(
        (rest["orders"].as_array().unwrap().len(), &rest["orders"][2]["id"], &rest["older"]),
        (3, &json!(1), &Value::Null)
    );

    let graph = desk.ask(&[&agent(5).to_string(), "--kind=graph"]).await;
    assert_eq!(
        [&graph["buyers"][0]["wallet"], &graph["providers"][0]["wallet"]],
        [&json!(agent(4)), &json!(agent(6))]
    );
    assert_eq!(
        (&graph["buyers"][0]["orders"], &graph["buyers"][0]["isCircular"]),
        (&json!(150), &json!(true))
    );
}

#[tokio::test]
async fn agents_are_named_through_the_catalogue_and_a_copied_name_is_never_guessed() {
    let (archive, devnet) = (market(), Devnet::bare().await.unwrap());
    let croo = Croo::start(devnet.chain(), Settings::default()).await.unwrap();
    let first = croo.name_wallet("Alpha\u{1b}[2J", agent(1));
    [2, 3].into_iter().for_each(|number| drop(croo.name_wallet("Twin", agent(number))));
    croo.name_wallet("Ring Leader", agent(4));
    let desk = Desk::new(&archive);
    desk.configure(croo.url(), "");

    assert_eq!(desk.ask(&[&first.id]).await["agent"]["name"], "Alpha\u{fffd}[2J");
    assert!(desk.run(&[" ring leader "]).await.stdout.contains("150 from wallets that its money reaches"));
    let cases =
        [("twin", "Several agents are called"), ("nobody", "No agent with the name"), ("0x1234", "40")];
    for (typed, expected) in cases {
        let output = desk.run(&[typed]).await;
        assert!(output.code == 2 && output.stderr.contains(expected), "{}", output.stderr);
    }
    assert_eq!(desk.ask(&[&agent(77).to_string()]).await["agent"]["figures"]["rating"], Value::Null);
}
