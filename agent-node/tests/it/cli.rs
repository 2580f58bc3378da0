use std::io::Write;

use serde_json::{Value, json};
use tokio::process::Command;

use crate::support::{Base, dead_url};

pub(crate) struct Output {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Output {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

pub(crate) async fn capo(rpc_url: &str, arguments: &[&str]) -> Output {
    capo_with(&[], rpc_url, arguments).await
}

/// It sees no other variables, so no key of the developer's is ever used.
pub(crate) async fn capo_with(variables: &[(&str, &str)], rpc_url: &str, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_capo"));
    command.env_clear().envs(variables.iter().copied());
    command.args(arguments).args(["--rpc-url", rpc_url]).output().await.unwrap().into()
}

#[tokio::test]
async fn vet_prints_the_fixed_fields_and_exits_0_whatever_the_verdict() {
    let base = Base::start().await;
    let vet = async |key| {
        let output =
            capo(base.proxy.url(), &["vet", &format!("{:#x}", base.devnet.token(key)), "--json"]).await;
        assert_eq!(output.code, 0, "{}", output.stderr);
        output.json()
    };
    let taxed = vet("tax5").await;
    assert_eq!(
        [&taxed["verdict"], &taxed["buyTaxBps"], &taxed["sellTaxBps"]],
        [&json!("caution"), &json!(500), &json!(500)]
    );
    assert_eq!(taxed["findings"][0]["kind"], "tax");
    assert_eq!(taxed["roundTrip"]["spent"]["units"], "33333333333333333");

    let honeypot = vet("honeypot").await;
    assert_eq!([&honeypot["verdict"], &honeypot["score"]], [&json!("scam"), &json!(0)]);
    assert_eq!(honeypot["findings"][0]["kind"], "cannot_sell");
    assert_eq!(vet("usdc").await["sellTaxBps"], 0);
}

#[tokio::test]
async fn answers_are_readable_by_default() {
    let base = Base::start().await;
    let link = format!("https://basescan.org/token/{}", base.devnet.token("honeypot"));
    let vetted = capo(base.proxy.url(), &["vet", &link, "--size", "$1,000"]).await.stdout;
    assert!(vetted.contains("SCAM") && vetted.contains("($1,000)") && !vetted.contains('\u{1b}'), "{vetted}");
    let priced = capo(base.proxy.url(), &["price", "eth"]).await.stdout;
    assert!(priced.contains("$3,000  verified") && priced.contains("the demo chain"), "{priced}");
}

#[tokio::test]
async fn a_power_is_printed_with_its_proof_and_the_block_reproduces_the_report() {
    let base = Base::start().await;
    let (url, token) = (base.proxy.url(), base.devnet.token("blacklist").to_string());
    let report = capo(url, &["vet", &token, "--json"]).await.json();
    let freeze = &report["findings"][0];
    assert_eq!([&freeze["kind"], &freeze["controller"]["kind"]], ["freeze", "wallet"]);
    assert_eq!(freeze["witness"]["caller"], freeze["controller"]["address"]);

    base.devnet.chain().mine().await.unwrap();
    let block = report["block"]["number"].to_string();
    assert_eq!(capo(url, &["vet", &token, "--json", "--block", &block]).await.json(), report);
    let text = capo(url, &["vet", &token, "--block", &block]).await.stdout;
    assert!(text.contains(freeze["witness"]["calldata"].as_str().unwrap()), "{text}");
}

#[tokio::test]
async fn price_prints_the_fixed_fields() {
    let base = Base::start().await;
    let price = capo(base.proxy.url(), &["--json", "price", "usdc"]).await.json();
    assert_eq!(
        [&price["usd"], &price["source"], &price["verified"]],
        [&json!("1"), &json!("stablecoin"), &json!(true)]
    );
    let unpriced =
        capo(base.proxy.url(), &["--json", "price", &base.devnet.token("no-pool").to_string()]).await;
    assert_eq!((unpriced.code, &unpriced.json()["error"]["kind"]), (1, &json!("noAnswer")));
}

#[tokio::test]
async fn bad_input_exits_2_and_names_the_cause() {
    let base = Base::start().await;
    for (arguments, cause) in [
        (&["vet", "0x833589fcD6eDb6E08f4c7C32D4f71b54bdA02913"][..], "checksum"),
        (&["price", "aero"], "more than one token"),
        (&["vet", "0x1111111111111111111111111111111111111111"], "is a wallet"),
        (&["vet", "usdc", "--size", "1,000"], "could mean 1000 or 1"),
        (&["vet", "usdc", "--size", "0.0000000000000000001 eth"], "18 decimals"),
        (&["vet", "usdc", "--block", "99999999"], "does not exist yet"),
        (&["vet", "usdc", "--config", "missing.toml"], "missing.toml"),
    ] {
        let output = capo(base.proxy.url(), arguments).await;
        assert_eq!((output.code, &*output.stdout), (2, ""), "{arguments:?}");
        assert!(output.stderr.contains(cause), "{arguments:?}: {}", output.stderr);
    }
}

#[tokio::test]
async fn a_dead_endpoint_exits_1_without_showing_its_key() {
    let output = capo(&format!("{}/v2/SECRET", dead_url()), &["vet", "usdc", "--json"]).await;
    assert_eq!(output.code, 1);
    assert!(output.stderr.contains("could not be reached"), "{}", output.stderr);
    assert!(!output.stderr.contains("SECRET") && !output.stdout.contains("SECRET"));
}

#[tokio::test]
async fn a_config_file_adds_tokens_however_it_was_saved() {
    let base = Base::start().await;
    let price_with = async |config: &str| {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(config.as_bytes()).unwrap();
        capo(base.proxy.url(), &["price", "mine", "--json", "--config", file.path().to_str().unwrap()]).await
    };
    let address = base.devnet.token("honest");
    let config =
        format!("[[tokens]]\naddress = \"{address}\"\nsymbol = \"MINE\"\nname = \"Mine\"\ndecimals = 18\n");
    for saved in [config.clone(), format!("\u{feff}{}", config.replace('\n', "  \r\n"))] {
        assert_eq!(price_with(&saved).await.json()["usd"], "0.015");
    }
    let misspelt = price_with("\nrpc_url = \"https://node.example/SECRET\"").await;
    assert_eq!(misspelt.code, 2);
    assert!(
        misspelt.stderr.contains("line 2: unknown field `rpc_url`") && !misspelt.stderr.contains("SECRET")
    );
}
