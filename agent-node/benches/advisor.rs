//! Times the Advisor's tools through the command line and through MCP, at 50 ms a request.
//!
//! `cargo xtask bench advisor` runs it, and reads the line of JSON that it prints last.

#![allow(clippy::unwrap_used)]

mod cost;

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
    time::Instant,
};

use capo_devnet::{Devnet, Policy, Proxy};
use cost::{Cost, DELAY, summary};
use serde_json::{Map, Value, json};

/// With a feed and without, direct and through three pools, plain, taxed and behind a hook.
const TOKENS: [&str; 7] = ["weth", "cbbtc", "honest", "honest-aero-cl", "tax5", "clanker", "zora-post"];

fn capo(proxies: &[Proxy; 2]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_capo"));
    command.env_clear().args(proxies.iter().flat_map(|proxy| ["--rpc-url", proxy.url()]));
    command
}

fn timed(proxy: &Proxy, work: impl FnOnce()) -> Cost {
    proxy.reset_stats();
    let start = Instant::now();
    work();
    Cost::since(start, proxy.stats())
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let devnet = Devnet::start().await.unwrap();
    devnet.stop_heartbeat();
    let public = devnet.proxy(Policy { delay: DELAY, ..Policy::base_public() }).await;
    let logs = public.beside(Policy { delay: DELAY, ..Policy::public_node() }).unwrap();
    let proxies = [public, logs];

    let mut server = capo(&proxies).arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut request = move |method: &str, params: Value| {
        writeln!(input, "{}", json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }))
            .unwrap();
        serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap()
    };
    let client = json!({ "name": "bench", "version": "1" });
    request(
        "initialize",
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
    );

    let mut figures = Map::new();
    for tool in ["asset", "research", "safety", "advice"] {
        let (mut commands, mut calls) = (Vec::new(), Vec::new());
        for token in TOKENS.map(|key| devnet.token(key).to_string()) {
            let arguments = match tool {
                "safety" => vec![("amount", "$250"), ("from", "eth"), ("to", &token)],
                _ => vec![("token", &*token)],
            };
            commands.push(timed(&proxies[0], || {
                let values = arguments.iter().map(|(_, value)| value);
                assert!(capo(&proxies).arg(tool).args(values).output().unwrap().status.success());
            }));
            calls.push(timed(&proxies[0], || {
                let arguments: Value = arguments.iter().copied().collect();
                let reply = request("tools/call", json!({ "name": tool, "arguments": arguments }));
                assert_eq!(reply["result"]["structuredContent"]["kind"], tool, "{reply}");
            }));
        }
        figures.insert(tool.into(), summary(&format!("capo {tool}"), &commands));
        summary("  over MCP", &calls);
    }
    drop(request);
    server.wait().unwrap();
    println!("{}", Value::from(figures));
}
