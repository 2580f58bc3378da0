//! The backfill beside Ponder, from one endpoint in one run, and at a million events.
//!
//! Capo's time runs from its first request, and Ponder's from its first for logs, so no start-up counts.

#![allow(clippy::unwrap_used)]

use std::{
    fs,
    net::TcpListener,
    path::Path,
    process::Stdio,
    time::{Duration, Instant},
};

use capo::{
    journal::{Journal, Location},
    lookup::Input,
};
use capo_devnet::{
    addresses::{CAP_CORE, CAP_VAULT},
    archive::{self, Archive},
};
use serde_json::{Map, Value, json};
use sqlx::{Column, Row};
use tempfile::TempDir;
use tokio::{process::Command, time::sleep};

const AGENTS: usize = 2_000;
const DEPLOYED_AT: u64 = 40_000_000;
const SMALL: usize = 100_000;
const QUERIES: usize = 21;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let (archive, folder) = (market(SMALL), TempDir::new().unwrap());
    let small = capo(&archive, folder.path()).await;
    let large = capo(&market(10 * SMALL), TempDir::new().unwrap().path()).await;
    eprintln!("{:#}\nNow Ponder, which takes minutes", json!({ "small": small, "large": large }));

    let (ponder, theirs) = ponder(&archive).await;
    let ours = orders(folder.path()).await;
    let different = ours.len().abs_diff(theirs.len())
        + ours.iter().zip(&theirs).filter(|(ours, theirs)| ours != theirs).count();
    assert!(ours.len() > SMALL / 7);
    let figures = json!({ "small": small, "ponder": ponder, "differentOrders": different, "large": large });
    eprintln!("{:#}", figures["ponder"]);
    println!("{figures}");
}

fn market(logs: usize) -> Archive {
    Archive::start(DEPLOYED_AT, |history| {
        history.trade(AGENTS, logs, 7);
        // Ponder reads the last blocks one by one, as a follower.
        history.head += 1_000;
    })
    .unwrap()
}

async fn first_request(archive: &Archive) -> Instant {
    while archive.take_requests() == 0 {
        sleep(Duration::from_millis(1)).await;
    }
    Instant::now()
}

fn closed_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// The whole of `capo agents`: finding the deployment, the backfill, every reputation and the answer.
async fn capo(archive: &Archive, folder: &Path) -> Value {
    let download = download(archive).await;
    // The archive has no catalogue, and says so at once.
    fs::write(folder.join("capo.toml"), format!("rpc_urls = ['{0}']\ncroo.url = '{0}'", archive.url()))
        .unwrap();
    archive.take_requests();
    let mut command = Command::new(env!("CARGO_BIN_EXE_capo"));
    let mut process =
        command.env_clear().current_dir(folder).arg("agents").stdout(Stdio::null()).spawn().unwrap();
    let (started, status, mut peak) =
        (first_request(archive).await, format!("/proc/{}/status", process.id().unwrap()), 0);
    while process.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(&status).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = line.map_or(peak, |line| 1_024 * line.trim_end_matches("kB").trim().parse::<u64>().unwrap());
        sleep(Duration::from_millis(2)).await;
    }
    let (took, requests) = (started.elapsed(), archive.take_requests());
    assert!(process.wait().await.unwrap().success());

    let (disk, queries) = (fs::metadata(folder.join("capo.db")).unwrap().len(), queries(folder).await);
    json!({
        "logs": archive.history(|history| history.logs),
        "milliseconds": took.as_millis(),
        "requests": requests,
        "endpointMilliseconds": download.as_millis(),
        "peakBytes": peak,
        "diskBytes": disk,
        "slowestQueryMicros": queries.values().filter_map(Value::as_u64).max(),
        "queryMicros": queries,
    })
}

/// What the endpoint itself takes to serve every log to a client that throws them away.
async fn download(archive: &Archive) -> Duration {
    let (client, started) = (reqwest::Client::builder().no_proxy().build().unwrap(), Instant::now());
    for from in (DEPLOYED_AT..=archive.history(|history| history.head)).step_by(20_000) {
        let filter = json!({ "address": [CAP_CORE, CAP_VAULT], "fromBlock": format!("{from:#x}"), "toBlock": format!("{:#x}", from + 19_999) });
        let request =
            client.post(archive.url()).json(&json!({ "id": 1, "method": "eth_getLogs", "params": [filter] }));
        request.send().await.unwrap().bytes().await.unwrap();
    }
    started.elapsed()
}

/// Medians, for the busiest agent.
async fn queries(folder: &Path) -> Map<String, Value> {
    let (journal, agent) =
        (Journal::open(&Location::new("capo.db", folder)).await.unwrap(), archive::wallet(0));
    let inputs = [
        ("record", json!({ "agent": agent })),
        ("graph", json!({ "agent": agent, "kind": "graph" })),
        ("ranking", json!({})),
        ("rankingByVolume", json!({ "sort": "volume" })),
    ];
    let mut medians = Map::new();
    for (name, input) in inputs {
        let (question, mut times) =
            (serde_json::from_value::<Input>(input).unwrap().question().unwrap(), Vec::new());
        for _ in 0..QUERIES {
            let started = Instant::now();
            assert!(question.answer(&journal).await.unwrap().freshness().is_current);
            times.push(started.elapsed());
        }
        times.sort();
        medians.insert(name.into(), json!(times[QUERIES / 2].as_micros()));
    }
    medians
}

async fn orders(folder: &Path) -> Vec<Value> {
    let database = sqlx::AnyPool::connect(&format!("sqlite://{}/capo.db", folder.display())).await.unwrap();
    let rows = sqlx::query("SELECT * FROM chain_orders ORDER BY id").fetch_all(&database).await.unwrap();
    let object = |row: &sqlx::any::AnyRow| {
        let cell = |name: &str| {
            row.try_get::<Option<i64>, _>(name)
                .map_or_else(|_| json!(row.get::<Option<String>, _>(name)), |it| json!(it))
        };
        Value::from_iter(row.columns().iter().map(|column| (column.name(), cell(column.name()))))
    };
    rows.iter().map(object).collect()
}

/// It is told the first block, and is done when it calls itself ready.
async fn ponder(archive: &Archive) -> (Value, Vec<Value>) {
    let (project, database, port) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../e2e/ponder"), TempDir::new().unwrap(), closed_port());
    let mut command = Command::new(project.join("node_modules/.bin/ponder"));
    command
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
        .env("HOME", database.path());
    command.envs([
        ("RPC_URL", archive.url()),
        ("START_BLOCK", &DEPLOYED_AT.to_string()),
        ("PONDER_TELEMETRY_DISABLED", "1"),
    ]);
    command.args([
        "start",
        "--config=ponder.config.js",
        "--schema=bench",
        "--hostname=127.0.0.1",
        "--log-level=error",
    ]);
    command.arg(format!("--port={port}")).env("DATABASE_FOLDER", database.path().join("pglite"));
    archive.take_requests();
    let mut process =
        command.current_dir(project).stdout(std::io::stderr()).kill_on_drop(true).spawn().unwrap();

    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let get = |path: &str| client.get(format!("http://127.0.0.1:{port}/{path}")).send();
    let running = async {
        // It asks for the chain's id before it sets up its database, so its time starts when it asks for more.
        while !archive.was_asked_for_logs() {
            sleep(Duration::from_millis(1)).await;
        }
        let started = Instant::now();
        while !get("ready").await.is_ok_and(|reply| reply.status().is_success()) {
            sleep(Duration::from_millis(100)).await;
        }
        json!({ "milliseconds": started.elapsed().as_millis(), "requests": archive.take_requests() })
    };
    let figures = tokio::select! {
        figures = running => figures,
        status = process.wait() => panic!("Ponder ended with {status:?}"),
    };
    (figures, get("orders").await.unwrap().json().await.unwrap())
}
