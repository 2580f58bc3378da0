use std::{
    fs,
    sync::{Arc, Mutex},
    time::Duration,
};

use alloy::primitives::U256;
use axum::{Json, Router, routing::post};
use capo::{journal::MovementKind, usdc::Usdc};
use capo_devnet::{
    Policy,
    addresses::USDC,
    croo::{Offer, Quirks},
};
use serde_json::{Value, json};

use super::{
    delivered, rig,
    rig::{BRISK, NOTARY_KEY, SECRET, settled, until},
    run,
};
use crate::{cli::capo, support::dead_url};

#[tokio::test]
async fn init_writes_a_config_that_works_and_never_overwrites_one() {
    let folder = tempfile::TempDir::new().unwrap();
    let (path, nowhere) = (folder.path().join("capo.toml"), dead_url());
    let with_config =
        async |command: &str| capo(&nowhere, &[command, "--json", "--config", path.to_str().unwrap()]).await;
    assert_eq!(with_config("init").await.code, 0);
    let services = with_config("services").await.json();
    assert_eq!(
        [&services[1]["name"], &services[1]["price"], &services[1]["worstMargin"]["net"]],
        ["Capo Notary", "100000", "60000"]
    );
    assert_eq!(services[0]["requirementSchema"][1]["name"], "kind");
    assert!(with_config("doctor").await.stdout.contains("The config has no agents"));

    fs::write(&path, "spend.gas = 0.04").unwrap();
    assert_eq!(with_config("init").await.code, 2);
    assert_eq!(with_config("services").await.json()[0]["worstMargin"]["net"], "-30000");
}

#[tokio::test]
async fn it_will_not_start_without_what_it_needs_and_quotes_no_secret() {
    let rig = rig().await;
    let cases = [
        ("CAPO_NODE_SECRET", "", "will not start without its secret"),
        ("CAPO_NODE_SECRET", "hunter2", "at least 16 characters"),
        ("CAPO_NOTARY_KEY", "", "The Notary needs a key"),
        ("CROO_SHOP_KEY", "", "CROO_SHOP_KEY is not set"),
        ("CROO_SHOP_KEY", "croo_sk_hunter2", "CROO refuses the key in CROO_SHOP_KEY"),
        ("CROO_SHOP_KEY", &rig.buyer.key, "hold the same key"),
        ("CAPO_DATABASE_URL", "host=db password=hunter2", "must start with postgres://"),
        ("CAPO_WEBHOOK_URL", "hunter2", "CAPO_WEBHOOK_URL is not a URL"),
        (
            "CAPO_DATABASE_URL",
            &dead_url().replace("http://", "postgres://capo:hunter2@"),
            "Cannot open the journal, on PostgreSQL",
        ),
    ];
    rig.configure("");
    for (name, value, expected) in cases {
        let output = run(rig.capo(&["serve"]).env(name, value)).await;
        assert!(
            output.code != 0 && output.stderr.contains(expected) && !output.stderr.contains("hunter2"),
            "{}",
            output.stderr
        );
    }
}

#[tokio::test]
async fn the_doctor_passes_a_sound_node_and_names_each_fault() {
    let mut rig = rig().await;
    let examine = async |command: &mut tokio::process::Command| {
        let output = run(command).await;
        let checks = output.json()["checks"].as_array().unwrap().clone();
        let named = |status: &str| {
            Vec::from_iter(
                checks.iter().filter(|it| it["status"] == status).map(|it| it["subject"].to_string()),
            )
            .join(" ")
        };
        (output.code, named("fail"), named("warn"))
    };
    let sound = examine(&mut rig.capo(&["doctor", "--json"])).await;
    // The devnet lacks two of Base's venues and one of its tokens.
    assert_eq!(sound, (0, String::new(), r#""Webhook" "RPC: logs" "Venues" "Tokens""#.into()));

    rig.croo.order(&rig.shop, &rig.rival(Offer::new("Rival")).await, &json!({})).unwrap();
    until("the shop has an order", async || rig.croo.deals(|deals| deals[0].order.clone())).await;
    rig.croo.withdraw(&rig.notary);
    rig.croo.set_price(&rig.scribe, 10_000);
    rig.buyer = rig.croo.agent("Broke", 0).await.unwrap();
    rig.configure("aave_pool = '0x00000000000000000000000000000000000000aa'");
    let mut swapped = rig.capo(&["doctor", "--json"]);
    let (code, failed, warned) =
        examine(swapped.env("CROO_BUYER_KEY", &rig.shop.key).env("CROO_SHOP_KEY", "croo_sk_x")).await;
    assert_eq!(
        (code, &*failed),
        (1, r#""buyer: key" "buyer: float" "shop: key" "shop: notary" "shop: scribe""#)
    );
    assert!(warned.contains("Oracles and lenders"), "{warned}");
}

#[tokio::test]
async fn the_api_is_guarded_and_the_logs_are_json_with_no_secret() {
    let rig = rig().await;
    let mut node = rig.launch(&mut rig.capo(&["serve", "--only=SHOP", "--log=trace"]));
    let address =
        until("it listens", async || node.logged("the API is listening").pop()).await["address"].clone();
    let get = async |path: &str, secret: &str| {
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let reply = client
            .get(format!("http://{}/{path}", address.as_str().unwrap()))
            .bearer_auth(secret)
            .send()
            .await
            .unwrap();
        (reply.status().as_u16(), reply.text().await.unwrap())
    };
    until("it is healthy", async || (get("health", "").await.0 == 200).then_some(())).await;
    assert!(!rig.croo.is_online(&rig.buyer));
    delivered(&rig.buy(&rig.advisor, json!("price of eth")).await);
    settled(&rig.journal().await).await;

    assert_eq!([get("metrics", "wrong").await.0, get("orders", "").await.0], [401, 401]);
    let metrics = get("metrics", SECRET).await.1;
    for line in [
        r#"capo_books_usdc_units{sum="net_profit"} 84312"#,
        r#"capo_socket_up{agent="shop"} 1"#,
        "capo_work_seconds_bucket",
    ] {
        assert!(metrics.contains(line), "{metrics}");
    }
    assert_eq!(
        serde_json::from_str::<Value>(&get("orders", SECRET).await.1).unwrap()["orders"][0]["net"],
        "84312"
    );
    rig.croo.set_quirks(Quirks { server_errors: 100, ..Quirks::default() });
    until("it is unhealthy", async || (get("health", "").await.0 == 503).then_some(())).await;

    assert_eq!(node.terminate().await, Some(0));
    for line in node.log().lines() {
        assert!(serde_json::from_str::<Value>(line).unwrap()["level"].is_string());
        assert!(["croo_sk_", SECRET, &NOTARY_KEY[2..]].iter().all(|secret| !line.contains(secret)), "{line}");
    }
}

#[tokio::test]
async fn the_webhook_hears_once_of_a_low_float_and_a_dead_socket() {
    let (rig, heard) = (rig().await, Arc::new(Mutex::new(Vec::new())));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (url, ear) = (format!("http://{}/", listener.local_addr().unwrap()), heard.clone());
    let hook = post(async move |Json(alert): Json<Value>| ear.lock().unwrap().push(alert));
    tokio::spawn(axum::serve(listener, Router::new().route("/", hook)).into_future());

    rig.configure(&format!("{BRISK}alerts = {{ low_float = 101, dead_socket = '3s' }}"));
    rig.croo.set_quirks(Quirks {
        dropped_sockets: 100,
        held_socket: Duration::from_hours(1),
        ..Quirks::default()
    });
    let _node = rig.launch(rig.capo(&["serve", "--only=shop"]).env("CAPO_WEBHOOK_URL", url));
    until("an event breaks the socket", async || {
        rig.croo.order(&rig.customer, &rig.advisor, &json!({})).ok()
    })
    .await;

    let alerts =
        until("both are heard", async || Some(heard.lock().unwrap().clone()).filter(|all| all.len() > 1))
            .await;
    assert_eq!(Vec::from_iter(alerts.iter().map(|alert| &alert["kind"])), ["low_float", "dead_socket"]);
    assert!(alerts[0]["text"].as_str().unwrap().contains(&rig.shop.wallet.to_string()));
}

#[tokio::test]
async fn a_deposit_is_no_profit_and_is_found_as_soon_as_logs_are_served() {
    let rig = rig().await;
    let (_node, journal) = (rig.serve().await, rig.journal().await);
    let shows = async |gap: i64| {
        let fits = |wallet: &capo::journal::Wallet| {
            wallet.agent == rig.shop.id && wallet.unexplained == Some(Usdc(gap))
        };
        until("the books show the gap", async || journal.wallets().await.unwrap().into_iter().find(fits))
            .await
    };
    shows(0).await;
    rig.proxy.set_policy(Policy::public_node());
    rig.devnet.chain().fund(USDC, rig.shop.wallet, U256::from(7)).await.unwrap();
    shows(7).await;
    shows(0).await;
    let deposit = journal.movements().await.unwrap().pop().unwrap();
    assert_eq!(
        (deposit.kind, deposit.amount, settled(&journal).await.net_profit),
        (MovementKind::Transfer, Usdc(7), Usdc::ZERO)
    );
}
