//! `capo ask`

use alloy::primitives::U256;
use serde_json::{Value, json};

use crate::{
    advisor::provider::{Conduct, KEY, Provider},
    cli::{capo, capo_with},
    support::{Base, dead_url, units},
};

async fn ask(base: &Base, words: &str) -> Value {
    let arguments: Vec<&str> = ["ask", "--json"].into_iter().chain(words.split(' ')).collect();
    let output = capo(base.proxy.url(), &arguments).await;
    assert_eq!(output.code, 0, "{words}: {}", output.stderr);
    output.json()
}

#[tokio::test]
async fn each_tool_takes_what_the_parser_gives_it() {
    let base = Base::start().await;
    let honeypot = base.devnet.token("honeypot");
    for (words, tool) in [
        ("what's ETH worth?", "asset"),
        ("how deep is cbBTC", "research"),
        ("is it safe to sell $1,000 of eth", "safety"),
        (&format!("vet {honeypot} for $50"), "token-safety"),
        ("how volatile was eth this week", "volatility"),
        ("what does 0x2222222222222222222222222222222222222222 hold", "portfolio"),
        ("what would $5k earn", "yield"),
        ("I bought 2 eth at 1,800, should I sell?", "advice"),
        ("should I buy $250 of cbbtc", "advice"),
        ("swap 50 usdc to eth --analyze", "safety"),
    ] {
        let reply = ask(&base, words).await;
        assert_eq!([&reply["intent"]["tool"], &reply["answer"]["kind"]], [tool, tool], "{words}");
        assert_eq!(reply["ruledOut"].is_string(), words.ends_with("--analyze"));
    }
}

#[tokio::test]
async fn a_quote_for_an_exact_output_gives_that_output() {
    let base = Base::start().await;
    let taxed = base.devnet.token("tax5");
    for (wanted, token) in [(2, "eth".to_owned()), (5_000, taxed.to_string())] {
        let quote = &ask(&base, &format!("how much to buy {wanted} {token}")).await["answer"];
        let (received, wanted): (U256, _) =
            (quote["amountOut"].as_str().unwrap().parse().unwrap(), units(wanted, 18));
        assert_eq!(quote["tokenIn"]["symbol"], "USDC");
        assert!(received.abs_diff(wanted) <= wanted / U256::from(10_000), "{received} for {wanted}");
    }
}

#[tokio::test]
async fn a_trade_is_described_and_a_doubt_is_asked_about_with_no_chain() {
    let run = async |words: &[&str]| {
        capo_with(&[("CAPO_APP_URL", "http://127.0.0.1:9/")], &dead_url(), &[&["ask"], words].concat()).await
    };
    let swap = run(&["sell", "half my", "eth"]).await;
    let link = "http://127.0.0.1:9/swap?from=ETH&to=0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913&amount=50%25";
    assert!(swap.code == 0 && swap.stdout.starts_with("Swap 50% of your ETH for USDC."), "{}", swap.stdout);
    assert_eq!(swap.stdout.lines().last(), Some(link));

    let order = run(&["sell half my ETH if it drops under 2,000", "--json"]).await.json();
    assert_eq!([&order["intent"]["strategy"], &order["answer"]["link"]], [&json!("stop"), &Value::Null]);
    assert!(order["answer"]["note"].as_str().unwrap().contains("does not run"));

    for (words, question) in [
        ("sell my eth", "How much ETH?"),
        ("don't sell 1 eth", "Nothing will"),
        ("my portfolio", "Which wallet?"),
    ] {
        let output = run(&[words, "--json"]).await;
        assert!(output.code == 2 && output.stderr.contains(question), "{}", output.stderr);
        assert!(output.json()["error"]["question"].as_str().unwrap().starts_with(question));
    }
}

#[tokio::test]
async fn a_model_reads_what_the_parser_cannot_and_its_failure_leaves_the_question() {
    let provider = Provider::start(Conduct::Say("sell 2 ETH".into())).await;
    let variables = [("ANTHROPIC_API_KEY", KEY), ("ANTHROPIC_BASE_URL", &provider.url)];
    let run = async |words| capo_with(&variables, &dead_url(), &["ask", words]).await;

    let read = run("vende 2 eth").await.stdout;
    assert!(read.starts_with("A model read your words as \"sell 2 ETH\".\n\nSwap 2 ETH for USDC."), "{read}");
    assert_eq!(run("vende 3 eth").await.code, 2);
    provider.behave(Conduct::Garble);
    assert!(run("vende 2 eth").await.stderr.contains("What do you want"));
    assert_eq!(provider.requests().len(), 3);
    assert_eq!((run("sell 2 eth").await.code, provider.requests().len()), (0, 0));
}
