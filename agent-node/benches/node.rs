//! What the node adds between an event and its response with 200 orders in flight, beside the official SDK.
//!
//! The local CROO takes both times on its own clock: when it sends the event, and when the response arrives.

#![allow(clippy::unwrap_used)]

#[path = "../tests/it/node/rig/mod.rs"]
mod rig;

use std::{collections::HashMap, fs, time::Duration};

use capo_devnet::croo::{Account, Settings, Traffic};
use rig::{DOLLAR, Rig, has_ended, status, until};
use serde_json::{Value, json};
use tokio::{process::Child, time::sleep};

const IN_FLIGHT: usize = 200;
const ORDERS: usize = 1_000;
/// An order then takes about 14 s.
const SPEED: u32 = 10;
/// Each pays for one order at a time.
const CUSTOMERS: usize = 200;
/// Between new orders, at the least.
const PACE: Duration = Duration::from_millis(40);

/// By negotiation and job, the service's own time.
type Work = HashMap<(String, String), Duration>;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let rig = Rig::start(Settings { timings: rig::timings(SPEED), ..Settings::default() }).await;
    rig.configure("");
    rig.proxy.set_policy(capo_devnet::Policy { rate_limit: None, ..capo_devnet::Policy::base_public() });
    let mut customers = Vec::new();
    for _ in 0..CUSTOMERS {
        customers.push(rig.croo.scripted_agent("Customer", 10 * DOLLAR).await.unwrap());
    }

    let mut node = rig.serve().await;
    let traffic = load(&rig, &customers).await;
    let took = |line: &Value| Duration::from_micros(line["micros"].as_u64().unwrap());
    let key =
        |line: &Value| (line["span"]["id"].as_str().unwrap().into(), line["job"].as_str().unwrap().into());
    let work = Work::from_iter(node.logged("worked").iter().map(|line| (key(line), took(line))));
    let capo = figures(&rig, &traffic, &work, &node.process);
    node.terminate().await;

    let sdk = rig.sdk("provide.js", &[&rig.shop.key]).spawn().unwrap();
    until("the SDK is online", async || rig.croo.is_online(&rig.shop).then_some(())).await;
    let traffic = load(&rig, &customers).await;
    let figures = json!({ "capo": capo, "sdk": figures(&rig, &traffic, &Work::new(), &sdk) });
    eprintln!("{figures:#}");
    println!("{figures}");
}

async fn load(rig: &Rig, customers: &[Account]) -> Traffic {
    let (open, mut ids) =
        (|| rig.croo.deals(|deals| deals.iter().filter(|deal| !has_ended(deal)).count()), Vec::new());
    let mut most = 0;
    rig.croo.record();
    for (customer, token) in
        customers.iter().cycle().zip(["ETH", "USDC", "cbBTC"].iter().cycle()).take(ORDERS)
    {
        until("there is room", async || (open() < IN_FLIGHT).then_some(())).await;
        ids.push(
            rig.croo.order(customer, &rig.advisor, &json!({ "kind": "asset", "token": token })).unwrap(),
        );
        most = most.max(open());
        sleep(PACE).await;
    }
    assert_eq!(most, IN_FLIGHT);
    for id in ids {
        assert_eq!(status(&rig.ended(&id).await), "completed");
    }
    rig.croo.record()
}

fn figures(rig: &Rig, traffic: &Traffic, work: &Work, process: &Child) -> Value {
    let mut responses = HashMap::new();
    for request in traffic.requests.iter().filter(|request| request.method == "POST") {
        let [action, id] = [0, 1].map(|place| request.path.rsplit('/').nth(place).unwrap());
        responses.entry((rig.croo.deal(id).unwrap().negotiation_id, action)).or_insert(request.at);
    }
    let added = traffic.events.iter().filter_map(|event| {
        let (action, job) = match event.kind {
            "order_negotiation_created" => ("accept", "check"),
            "order_paid" => ("deliver", "order"),
            _ => return None,
        };
        let own = work.get(&(event.negotiation_id.clone(), job.into())).copied().unwrap_or_default();
        Some((responses[&(event.negotiation_id.clone(), action)] - event.at).saturating_sub(own))
    });
    let (mut added, mut work) = (Vec::from_iter(added), Vec::from_iter(work.values().copied()));
    added.sort();
    work.sort();
    let at = |times: &[Duration], percent: usize| {
        times.get((times.len() * percent).div_ceil(100).max(1) - 1).map(Duration::as_micros)
    };
    json!({
        "responses": added.len(),
        "medianMicros": at(&added, 50),
        "p99Micros": at(&added, 99),
        "worstMicros": at(&added, 100),
        "medianWorkMicros": at(&work, 50),
        "requests": traffic.requests.len(),
        "peakBytes": peak_bytes(process),
    })
}

fn peak_bytes(process: &Child) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id().unwrap())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    1_024 * line.trim_end_matches("kB").trim().parse::<u64>().unwrap()
}
