//! The node against the unmodified official SDK.

use alloy::primitives::keccak256;
use serde_json::{Value, json};

use super::{rig, rig::until, run};

#[tokio::test]
async fn the_official_sdk_hires_the_node() {
    let rig = rig().await;
    let (_node, stranger) = (rig.serve().await, rig.croo.agent("Stranger", 1_000_000).await.unwrap());

    let output =
        run(&mut rig.sdk("hire.js", &[&stranger.key, &rig.advisor, r#"{"kind":"asset","token":"USDC"}"#]))
            .await;
    assert_eq!(output.code, 0, "{}", output.stderr);
    let delivery = output.json();
    let text = delivery["deliverableText"].as_str().unwrap();
    assert_eq!(delivery["contentHash"], json!(keccak256(text)));
    assert_eq!(serde_json::from_str::<Value>(text).unwrap()["token"]["symbol"], "USDC");
    // What one real hire at this price cost.
    assert_eq!(rig.usdc(stranger.wallet).await, 1_000_000 - 111_376);
}

#[tokio::test]
async fn the_node_hires_the_official_sdk() {
    let rig = rig().await;
    let stranger = rig.croo.agent("Stranger", 1_000_000).await.unwrap();
    let service = rig.croo.list(&stranger, capo_devnet::croo::Offer::new("Mirror"));
    let _provider = rig.sdk("provide.js", &[&stranger.key]).spawn().unwrap();
    until("the SDK is online", async || rig.croo.is_online(&stranger).then_some(())).await;

    let output = run(&mut rig.capo(&["hire", &service, "plain", "words", "--as", "buyer", "--json"])).await;
    assert_eq!(output.code, 0, "{}", output.stderr);
    let rewritten = r#"{"by": "sdk", "asked": {"text": "plain words"}}"#;
    assert_eq!(output.json()["delivery"], json!({ "text": rewritten, "integrity": "verified" }));
}
