use std::{
    io::{BufRead, BufReader, Read},
    net::TcpListener,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use crate::{proxy::ask, until_closed};

fn devnet(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_capo-devnet"));
    // Nothing listens on port 1, so a devnet that obeyed this would never start.
    command
        .args(arguments)
        .env("HTTP_PROXY", "http://127.0.0.1:1")
        .env_remove("NO_PROXY")
        .env_remove("no_proxy");
    command
}

#[tokio::test]
async fn it_prints_one_line_and_no_signal_leaves_anvil_behind() {
    for (signal, exit_code) in [("INT", Some(0)), ("TERM", Some(0)), ("KILL", None)] {
        let mut process =
            devnet(&["--port", "0"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let mut line = String::new();
        output.read_line(&mut line).unwrap();
        let ready: Value = serde_json::from_str(&line).unwrap();
        let url = |field: &str| ready[field].as_str().unwrap();
        let filter = json!([{ "address": ready["tokens"]["tax5"] }]);
        let refused = ask(url("rpcUrl"), "eth_getLogs", filter.clone()).await.1;
        let served = ask(url("logsUrl"), "eth_getLogs", filter).await.1;

        Command::new("sh").args(["-c", &format!("kill -{signal} {}", process.id())]).status().unwrap();
        assert_eq!(process.wait().unwrap().code(), exit_code);
        until_closed(url("anvilUrl")).await;

        assert_eq!(output.read_to_string(&mut line).unwrap(), 0);
        assert_eq!(ready["chainId"], 31_337);
        assert_eq!(ready["examples"][0]["label"], "USDC");
        assert_eq!((&refused["error"]["code"], &served["result"]), (&json!(-32011), &json!([])));
    }
}

#[test]
fn a_taken_port_is_one_line_and_exit_code_1() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();

    let output = devnet(&["--port", &port]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        format!("error: port {port} is taken: stop what listens there, or choose another port\n")
    );
}
