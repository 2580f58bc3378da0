//! What each service takes, declines and delivers.

use alloy::{
    primitives::{Address, B256, U256},
    sol,
    sol_types::SolCall,
};
use capo_core::advisor::Kind;
use capo_devnet::addresses::{USDC, V2_ROUTER, WETH};
use serde_json::{Value, json};

use super::{declined, delivered, rig, rig::Rig, run};

sol! {
    function swapExactETHForTokens(uint256 minOut, address[] path, address to, uint256 deadline);
}

const TRADER: Address = Address::repeat_byte(0xa1);

async fn swap(rig: &Rig, to: Address) -> B256 {
    let call =
        swapExactETHForTokensCall { minOut: U256::ZERO, path: vec![WETH, USDC], to, deadline: U256::MAX };
    rig.devnet
        .chain()
        .send(TRADER, V2_ROUTER, U256::from(10_u64.pow(16)), call.abi_encode())
        .await
        .unwrap()
        .transaction_hash
}

async fn advice(rig: &Rig, requirements: Value) -> Value {
    serde_json::from_str(delivered(&rig.buy(&rig.advisor, requirements).await)).unwrap()
}

#[tokio::test]
async fn the_advisor_serves_each_of_its_kinds() {
    let rig = rig().await;
    let _node = rig.serve().await;
    for kind in Kind::ALL {
        let mut request = match kind {
            Kind::Safety => json!({ "amount": 0.5, "from": "ETH", "to": "USDC" }),
            Kind::Portfolio => {
                json!({ "wallet": rig.buyer.wallet, "tokens": format!("{}, {WETH}", rig.devnet.token("tax5")) })
            }
            Kind::TokenSafety => json!({ "token": rig.devnet.token("honeypot") }),
            Kind::Yield => json!({ "amount": 2500 }),
            _ => json!({ "token": "cbBTC" }),
        };
        request["kind"] = kind.name().replace('-', "_").into();
        let answer = advice(&rig, request).await;
        assert_eq!(answer["kind"], kind.name());
        assert!(!answer.to_string().contains("127.0.0.1"), "{answer}");
        assert!(*kind != Kind::TokenSafety || answer["verdict"] == "scam", "{answer}");
    }
}

#[tokio::test]
async fn a_request_reads_the_same_in_each_form_that_buyers_send() {
    let rig = rig().await;
    let _node = rig.serve().await;
    let object = json!({ "kind": "asset", "token": "USDC" });
    let forms = [
        json!({ "kind": " Asset ", "token": "USDC", "question": "", "wallet": null, "tokens": [] }),
        json!({ "text": object.to_string() }),
        json!(object.to_string()),
        json!({ "input": "price of USDC?" }),
        json!({ "question": "price of USDC?", "kind": "" }),
        json!("\u{feff}price of USDC?\r\n"),
    ];
    for form in forms {
        let answer = advice(&rig, form).await;
        assert_eq!([&answer["kind"], &answer["token"]["symbol"]], ["asset", "USDC"]);
    }
}

#[tokio::test]
async fn what_cannot_be_served_is_declined_with_its_cause_and_costs_nothing() {
    let rig = rig().await;
    let (_node, before) = (rig.serve().await, rig.usdc(rig.customer.wallet).await);
    let deposit = rig
        .devnet
        .chain()
        .send(TRADER, Address::repeat_byte(2), U256::ONE, [])
        .await
        .unwrap()
        .transaction_hash;
    let cases = [
        (&rig.advisor, json!({}), "The kinds are asset, research"),
        (&rig.advisor, json!({ "kind": "horoscope" }), "There is no kind \"horoscope\""),
        (&rig.advisor, json!({ "kind": "asset" }), "missing field `token`"),
        (&rig.advisor, json!({ "kind": "asset", "token": "ETH", "chain": "bsc" }), "unknown field `chain`"),
        (&rig.advisor, json!({ "kind": "asset", "token": "0x12" }), "`token`: "),
        (&rig.advisor, json!({ "kind": "asset", "token": TRADER }), "wallet"),
        (&rig.advisor, json!({ "text": "x".repeat(300_000) }), "over 256 kB"),
        (&rig.notary, json!("hello there"), "Paste a transaction's hash"),
        (&rig.notary, json!({ "transaction": B256::repeat_byte(1) }), "unknown to the endpoint"),
        (&rig.notary, json!({ "txHash": deposit }), "holds no swap"),
        (&rig.scribe, json!({ "attestation": "{}" }), "not an attestation"),
    ];
    for (service, request, expected) in cases {
        let deal = rig.buy(service, request).await;
        assert!(declined(&deal).contains(expected), "{}", deal.reject_reason);
    }
    assert_eq!(rig.usdc(rig.customer.wallet).await, before);
}

#[tokio::test]
async fn the_notary_signs_what_anyone_can_verify_and_the_scribe_reports_only_what_is_true() {
    let rig = rig().await;
    let (_node, hash) = (rig.serve().await, swap(&rig, TRADER).await);
    let text =
        delivered(&rig.buy(&rig.notary, json!({ "text": format!("was {hash} fair?") })).await).to_owned();
    std::fs::write(rig.folder.path().join("saved.json"), &text).unwrap();
    let verified =
        run(&mut rig.capo(&["verify", "saved.json", "--json", "--rpc-url", rig.proxy.url()])).await.json();
    assert_eq!(
        [&verified["outcome"], &verified["signer"]],
        ["match", "0x1a642f0e3c3af545e7acbd38b07251b3990914f1"]
    );

    let mut attestation: Value = serde_json::from_str(&text).unwrap();
    for request in [
        json!({ "transaction": hash, "attestation": "" }),
        json!({ "attestation": text }),
        attestation.clone(),
    ] {
        let (is_signed, deal) = (request["attestation"] != "", rig.buy(&rig.scribe, request).await);
        let report = delivered(&deal).to_lowercase();
        assert!(report.contains(&hash.to_string()) && report.contains("0x1a64") == is_signed, "{report}");
    }
    attestation["fills"][0]["amountOut"] = "1".into();
    assert!(!declined(&rig.buy(&rig.scribe, json!({ "attestation": attestation })).await).is_empty());
}

#[tokio::test]
async fn nobody_grades_a_swap_of_the_operators_own_agents() {
    let rig = rig().await;
    let _node = rig.launch(&mut rig.capo(&["serve", "--only=shop"]));
    super::rig::until("it is online", async || rig.croo.is_online(&rig.shop).then_some(())).await;
    for (service, wallet) in [(&rig.notary, rig.shop.wallet), (&rig.scribe, rig.buyer.wallet)] {
        let deal = rig.buy(service, json!(swap(&rig, wallet).await)).await;
        assert!(declined(&deal).contains("this operator's own agent"), "{}", deal.reject_reason);
    }
}
