use std::{sync::LazyLock, time::Duration};

use alloy::primitives::{U64, U256};
use capo_devnet::{Devnet, Fault, Lag, Logs, Overrides, Policy, Proxy, RateLimit, Result, Schedule, Stats};
use futures::future::join_all;
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};

use crate::{FRIEND, TRADER, eventually, until_closed};

/// Keeps no connections, because each test has a runtime of its own.
static CLIENT: LazyLock<Client> =
    LazyLock::new(|| Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap());

fn call(id: u64, method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
}

fn batch(size: u64) -> Value {
    (0..size).map(|id| call(id, "eth_chainId", json!([]))).collect()
}

fn request(url: &str, body: &Value) -> RequestBuilder {
    CLIENT.post(url).json(body)
}

async fn post(url: &str, body: Value) -> (u16, Value) {
    let response = request(url, &body).send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

pub(crate) async fn ask(url: &str, method: &str, params: Value) -> (u16, Value) {
    post(url, call(1, method, params)).await
}

async fn result(proxy: &Proxy, method: &str, params: Value) -> Value {
    let (_, reply) = ask(proxy.url(), method, params).await;
    reply.get("result").unwrap_or_else(|| panic!("{method}: {reply}")).clone()
}

/// The HTTP status and the error's code.
fn refusal((status, reply): (u16, Value)) -> (u16, Option<i64>) {
    (status, reply["error"]["code"].as_i64())
}

async fn behind(policy: Policy) -> Result<(Devnet, Proxy)> {
    let devnet = Devnet::bare().await?;
    let proxy = devnet.proxy(policy).await;
    Ok((devnet, proxy))
}

#[tokio::test]
async fn base_refuses_logs_closed_methods_and_long_batches() -> Result<()> {
    let (_devnet, proxy) = behind(Policy::base_public()).await?;
    let url = proxy.url();

    assert_eq!(refusal(ask(url, "eth_getLogs", json!([{ "address": FRIEND }])).await), (200, Some(-32011)));
    for method in ["debug_traceCall", "trace_block", "anvil_mine", "evm_mine", "eth_sendTransaction"] {
        assert_eq!(refusal(ask(url, method, json!([])).await), (403, Some(-32601)), "{method}");
    }
    assert_eq!(refusal(post(url, batch(11)).await), (200, Some(-32014)));
    assert_eq!(post(url, batch(10)).await.1[9], json!({ "jsonrpc": "2.0", "id": 9, "result": "0x7a69" }));

    let (status, mixed) =
        post(url, json!([call(1, "evm_mine", json!([])), call(2, "eth_chainId", json!([]))])).await;
    assert_eq!(
        (status, &mixed[0]["error"]["code"], &mixed[1]["result"]),
        (200, &json!(-32601), &json!("0x7a69"))
    );
    assert_eq!(refusal(post(url, json!("nonsense")).await), (400, Some(-32700)));
    assert_eq!(refusal(post(url, batch(0)).await), (200, Some(-32600)));
    Ok(())
}

#[tokio::test]
async fn a_revert_keeps_its_data() -> Result<()> {
    let (devnet, proxy) = behind(Policy::base_public()).await?;
    // Reverts with one zero byte.
    devnet.chain().set_code(FRIEND, [0x60, 0x01, 0x5f, 0xfd]).await?;
    let (_, reply) = ask(proxy.url(), "eth_call", json!([{ "to": FRIEND }, "latest"])).await;
    assert_eq!((&reply["error"]["code"], &reply["error"]["data"]), (&json!(3), &json!("0x00")));
    Ok(())
}

#[tokio::test]
async fn throttling_counts_calls_inside_batches() -> Result<()> {
    let rate_limit = Some(RateLimit { calls: 12, window: Duration::from_secs(3_600) });
    let (_devnet, proxy) = behind(Policy { rate_limit, ..Policy::base_public() }).await?;

    assert_eq!(post(proxy.url(), batch(10)).await.0, 200);
    assert_eq!(refusal(post(proxy.url(), batch(3)).await), (429, Some(-32016)));
    assert_eq!(post(proxy.url(), batch(2)).await.0, 200);
    Ok(())
}

#[tokio::test]
async fn a_log_node_wants_an_address_and_a_short_range() -> Result<()> {
    let (_devnet, proxy) =
        behind(Policy { logs: Logs::Served { max_range: 10 }, ..Policy::public_node() }).await?;

    let ten_blocks = json!([{ "address": FRIEND, "fromBlock": "0x1", "toBlock": "0xa" }]);
    assert_eq!(result(&proxy, "eth_getLogs", ten_blocks).await, json!([]));
    for filter in [
        json!({ "address": FRIEND, "fromBlock": "0x1", "toBlock": "0xb" }),
        json!({ "address": FRIEND, "fromBlock": "earliest" }),
        json!({ "fromBlock": "0x1", "toBlock": "0x1" }),
    ] {
        assert_eq!(refusal(ask(proxy.url(), "eth_getLogs", json!([filter])).await), (200, Some(-32701)));
    }
    Ok(())
}

#[tokio::test]
async fn optional_methods_can_be_closed() -> Result<()> {
    let open = Policy::base_public;
    let (_devnet, proxy) = behind(open()).await?;

    for (method, params, closed) in [
        (
            "eth_createAccessList",
            json!([{ "to": FRIEND }, "latest"]),
            Policy { access_lists: false, ..open() },
        ),
        ("eth_getProof", json!([FRIEND, [], "latest"]), Policy { proofs: false, ..open() }),
        (
            "eth_simulateV1",
            json!([{ "blockStateCalls": [{}] }, "latest"]),
            Policy { simulate: false, ..open() },
        ),
        ("eth_getBlockReceipts", json!(["latest"]), Policy { block_receipts: false, ..open() }),
    ] {
        assert!(!result(&proxy, method, params.clone()).await.is_null(), "{method}");
        proxy.set_policy(closed);
        assert_eq!(refusal(ask(proxy.url(), method, params).await), (403, Some(-32601)), "{method}");
    }
    Ok(())
}

#[tokio::test]
async fn overrides_are_honoured_refused_or_silently_ignored() -> Result<()> {
    let (_devnet, proxy) = behind(Policy::base_public()).await?;
    // The overriding code returns one zero byte.
    let params = json!([{ "to": FRIEND }, "latest", { FRIEND.to_string(): { "code": "0x60015ff3" } }]);

    assert_eq!(result(&proxy, "eth_call", params.clone()).await, "0x00");
    proxy.set_policy(Policy { overrides: Overrides::Ignored, ..Policy::base_public() });
    assert_eq!(result(&proxy, "eth_call", params.clone()).await, "0x");
    proxy.set_policy(Policy { overrides: Overrides::Refused, ..Policy::base_public() });
    assert_eq!(refusal(ask(proxy.url(), "eth_call", params).await), (200, Some(-32602)));
    Ok(())
}

#[tokio::test]
async fn a_lagging_node_lacks_the_newest_blocks() -> Result<()> {
    // So far behind that it stays at block 0, however slowly this test runs.
    let lag = |when| Policy { lag: Some(Lag { blocks: 10_000, when }), ..Policy::public_node() };
    let (devnet, proxy) = behind(lag(Schedule::Always)).await?;
    let receipt = devnet.chain().send(TRADER, FRIEND, U256::ONE, []).await?;
    let number = receipt.block_number;
    let hash = &devnet.chain().rpc("eth_getBlockByNumber", json!([number, false])).await?["hash"];

    assert_eq!(result(&proxy, "eth_getBlockByNumber", json!(["latest", false])).await["number"], "0x0");
    assert_eq!(result(&proxy, "eth_getBalance", json!([FRIEND, "latest"])).await, "0x0");
    assert_eq!(result(&proxy, "eth_getBlockByNumber", json!([number, false])).await, Value::Null);
    assert_eq!(
        result(&proxy, "eth_getTransactionReceipt", json!([receipt.transaction_hash])).await,
        Value::Null
    );
    for (method, params) in [
        ("eth_getBalance", json!([FRIEND, number])),
        ("eth_call", json!([{ "to": FRIEND }, { "blockHash": hash }])),
        ("eth_getLogs", json!([{ "address": FRIEND, "fromBlock": number }])),
    ] {
        assert_eq!(refusal(ask(proxy.url(), method, params).await), (200, Some(-32001)), "{method}");
    }

    proxy.set_policy(lag(Schedule::EveryNth(2)));
    assert!(serde_json::from_value::<U64>(result(&proxy, "eth_blockNumber", json!([])).await)? >= number);
    assert_eq!(result(&proxy, "eth_blockNumber", json!([])).await, "0x0");
    Ok(())
}

#[tokio::test]
async fn each_fault_strikes_and_then_passes() -> Result<()> {
    let (_devnet, proxy) = behind(Policy::base_public()).await?;
    let strike = async |fault| {
        proxy.set_policy(Policy { faults: vec![(fault, Schedule::First(1))], ..Policy::base_public() });
        let struck = async {
            let response = request(proxy.url(), &batch(3)).send().await?;
            reqwest::Result::Ok((response.status().as_u16(), response.text().await?))
        };
        let struck = struck.await;
        assert_eq!(post(proxy.url(), batch(3)).await.1[0]["id"], 0);
        struck
    };

    assert!(matches!(strike(Fault::ServerError).await?, (500, body) if body.starts_with("<html>")));
    assert!(matches!(strike(Fault::BadGateway).await?, (502, body) if body.starts_with("<html>")));
    assert!(matches!(strike(Fault::Throttle).await?, (429, body) if body.contains("-32016")));
    assert!(matches!(strike(Fault::Garbage).await?, (200, body) if body.parse::<Value>().is_err()));
    assert_eq!(strike(Fault::ShuffledBatch).await?.1.parse::<Value>()?[0]["id"], 2);
    assert!(strike(Fault::Disconnect).await.is_err());

    proxy.set_policy(Policy { faults: vec![(Fault::Hang, Schedule::Always)], ..Policy::base_public() });
    let hung = request(proxy.url(), &batch(1)).timeout(Duration::from_millis(300)).send().await;
    assert!(hung.unwrap_err().is_timeout());
    Ok(())
}

#[tokio::test]
async fn a_seed_repeats_its_faults() -> Result<()> {
    let (_devnet, proxy) = behind(Policy::base_public()).await?;
    let statuses = async |seed| {
        let faults = vec![(Fault::Throttle, Schedule::Random { percent: 50, seed })];
        proxy.set_policy(Policy { faults, ..Policy::base_public() });
        let mut statuses = Vec::new();
        for _ in 0..20 {
            statuses.push(post(proxy.url(), batch(1)).await.0);
        }
        statuses
    };

    let first = statuses(7).await;
    assert!(first.contains(&200) && first.contains(&429));
    assert_eq!(statuses(7).await, first);
    assert_ne!(statuses(8).await, first);
    Ok(())
}

#[tokio::test]
async fn overlapping_requests_are_one_round_trip() -> Result<()> {
    let hang = vec![(Fault::Hang, Schedule::First(3))];
    let (_devnet, proxy) = behind(Policy { faults: hang, ..Policy::base_public() }).await?;

    // Three requests are held open until all have arrived, so they overlap however busy the machine is.
    tokio::select! {
        _ = join_all((0..3).map(|_| post(proxy.url(), batch(4)))) => unreachable!("they hang"),
        () = eventually(async || proxy.stats().requests == 3) => {}
    }
    eventually(async || proxy.stats().round_trips == 1).await;
    result(&proxy, "eth_blockNumber", json!([])).await;

    let stats_url = format!("{}/stats", proxy.url());
    let expected = json!({
        "requests": 4, "calls": 13, "roundTrips": 2, "methods": { "eth_chainId": 12, "eth_blockNumber": 1 },
    });
    assert_eq!(CLIENT.get(&stats_url).send().await?.json::<Value>().await?, expected);
    CLIENT.delete(&stats_url).send().await?;
    assert_eq!(proxy.stats(), Stats::default());
    Ok(())
}

#[tokio::test]
async fn browsers_may_call_it_and_cache_the_preflight() -> Result<()> {
    let (_devnet, proxy) = behind(Policy::base_public()).await?;
    let preflight = CLIENT.request(Method::OPTIONS, proxy.url()).header("origin", "http://127.0.0.1:1");
    let preflight = preflight.header("access-control-request-method", "POST").send().await?;
    assert_eq!(preflight.headers()["access-control-max-age"], "86400");
    assert_eq!(proxy.stats().requests, 0);

    let refused = request(proxy.url(), &call(1, "evm_mine", json!([]))).send().await?;
    assert_eq!(refused.headers()["access-control-allow-origin"], "*");
    Ok(())
}

#[tokio::test]
async fn it_stands_in_front_of_any_node_and_reports_a_dead_one() -> Result<()> {
    let (_devnet, inner) = behind(Policy::public_node()).await?;
    let outer = Proxy::start(inner.url(), 0, Policy::base_public())?;
    assert_eq!(result(&outer, "eth_chainId", json!([])).await, "0x7a69");

    let inner_url = inner.url().to_owned();
    drop(inner);
    until_closed(&inner_url).await;
    assert_eq!(refusal(ask(outer.url(), "eth_chainId", json!([])).await), (502, Some(-32603)));
    Ok(())
}
