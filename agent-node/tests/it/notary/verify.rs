use std::io::Write;

use alloy::primitives::{B256, keccak256};
use capo::host::NativeHost;
use capo_core::notary::{
    self, Attestation, FileError, Key,
    Outcome::{self, Match, Mismatch, Unknown},
    Verdict, Verification,
};
use capo_core::{chain::Rpc, network::Network};
use capo_devnet::addresses::*;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::{archive::Archive, attest, market::*};
use crate::{
    cli::capo,
    support::{dead_url, rpc, units},
};

const KEY: &str = "0x0000000000000000000000000000000000000000000000000000000000000001";
const SIGNER: &str = "0x7e5f4552091a69125d5dfcb7b8c2659029395bdf";

async fn sandwiched() -> (Market, B256) {
    let market = Market::open().await;
    let hash = market.block(&market.sandwich().await).await[1];
    market.pause().await;
    (market, hash)
}

async fn verify(url: &str, file: &impl serde::Serialize) -> Verification {
    notary::verify(&rpc(&[url]), &serde_json::to_vec(file).unwrap()).await.unwrap()
}

fn parts(verification: &Verification, outcome: Outcome) -> Vec<&str> {
    verification.parts.iter().filter(|part| part.outcome == outcome).map(|part| part.id).collect()
}

fn saved(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// As a forger would, by the manual.
fn rehashed(mut file: Value) -> Value {
    let fields = file.as_object_mut().unwrap();
    let signature = fields.remove("signature");
    fields.remove("hash");
    file.sort_all_objects();
    file["hash"] = json!(keccak256(file.to_string()));
    file["signature"] = signature.unwrap_or_default();
    file
}

/// An endpoint with only the transaction and its receipt.
async fn poor(market: &Market, hash: B256) -> String {
    let fetch = async |method| vec![market.0.devnet.chain().rpc(method, json!([hash])).await.unwrap()];
    let (transactions, receipts) =
        (fetch("eth_getTransactionByHash").await, fetch("eth_getTransactionReceipt").await);
    Archive { chain_id: 31337, transactions, receipts, ..Archive::default() }.serve().await
}

/// Each way of changing one value, adding one field or repeating one item.
fn edits(value: &Value) -> Vec<Value> {
    let replaced = |key: &dyn Fn(&mut Value) -> &mut Value, inner: &Value| -> Vec<Value> {
        let with = |edit| {
            let mut copy = value.clone();
            *key(&mut copy) = edit;
            copy
        };
        edits(inner).into_iter().map(with).collect()
    };
    match value {
        Value::Object(fields) => {
            let added = fields.clone().into_iter().chain([("note".into(), json!("audited"))]).collect();
            fields
                .iter()
                .flat_map(|(name, inner)| replaced(&|copy| &mut copy[name], inner))
                .chain([added])
                .collect()
        }
        Value::Array(items) => {
            let repeated = items.last().map(|last| items.iter().chain([last]).cloned().collect());
            items
                .iter()
                .enumerate()
                .flat_map(|(index, inner)| replaced(&|copy| &mut copy[index], inner))
                .chain(repeated)
                .collect()
        }
        Value::String(text) => {
            vec![json!(format!("{}{}", &text[..text.len() - 1], if text.ends_with('1') { 2 } else { 1 }))]
        }
        Value::Number(number) => vec![json!(number.as_u64().unwrap() + 1)],
        Value::Bool(truth) => vec![json!(!truth)],
        Value::Null => vec![json!("1")],
    }
}

#[tokio::test]
async fn a_signed_attestation_names_its_signer_however_it_was_saved() {
    let (market, hash) = sandwiched().await;
    let key = saved(format!("\u{feff}{KEY}\r\n").as_bytes());
    let text = capo(
        market.url(),
        &["attest", &hash.to_string(), "--json", "--key-file", key.path().to_str().unwrap()],
    )
    .await
    .stdout;
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [
        text.clone().into_bytes(),
        serde_json::from_str::<Value>(&text).unwrap().to_string().replace('…', "\\u2026").into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into_bytes(),
    ] {
        let file = saved(&bytes);
        let output = capo(market.url(), &["verify", file.path().to_str().unwrap(), "--json"]).await;
        assert_eq!(
            (output.code, &output.json()["outcome"], &output.json()["signer"]),
            (0, &json!("match"), &json!(SIGNER))
        );
    }
    assert!(text.is_ascii(), "a shell that recodes text would change it");
}

#[tokio::test]
async fn a_key_is_never_printed() {
    let (hash, short) = (B256::ZERO.to_string(), saved(&KEY.as_bytes()[..60]));
    for path in [KEY, short.path().to_str().unwrap()] {
        let output = capo(&dead_url(), &["attest", &hash, "--json", "--key-file", path]).await;
        assert_eq!(output.code, 2);
        assert!(!format!("{}{}", output.stdout, output.stderr).contains("00000000"), "{}", output.stderr);
    }
}

#[tokio::test]
async fn no_edit_verifies_even_with_a_fresh_hash() {
    let (market, hash) = sandwiched().await;
    let (rpc, mut attestation) = (market.0.rpc(), attest(market.url(), hash).await);
    let unsigned = json!(attestation);
    attestation.signature = Key::parse(KEY.as_bytes()).unwrap().sign(&attestation);
    assert_eq!(rehashed(unsigned.clone()), unsigned);

    let forged: Vec<Value> =
        edits(&unsigned).into_iter().map(rehashed).filter(|edit| *edit != unsigned).collect();
    assert!(forged.len() > 100);
    for edit in forged {
        let verification = notary::verify(&rpc, edit.to_string().as_bytes()).await;
        assert!(verification.is_err() || verification.is_ok_and(|found| found.outcome != Match), "{edit:#}");
    }

    let mut improved = json!(attestation);
    improved["fills"][0]["amountOut"] = json!("90000000000");
    let stale = verify(market.url(), &improved).await;
    assert_eq!((parts(&stale, Mismatch), stale.signer), (vec!["hash", "signature", "fills"], None));
    let offline = verify(&dead_url(), &rehashed(improved)).await;
    assert_eq!((offline.outcome, parts(&offline, Mismatch)), (Mismatch, vec!["signature"]));

    let mut hidden = unsigned;
    hidden["sandwich"] = Value::Null;
    assert_eq!(parts(&verify(market.url(), &rehashed(hidden)).await, Mismatch), ["sandwich"]);
    for edit in edits(&json!(attestation.signature)) {
        let mut file = json!(attestation);
        file["signature"] = edit;
        assert_eq!(verify(market.url(), &file).await.outcome, Mismatch);
    }
}

#[tokio::test]
async fn what_one_endpoint_cannot_serve_is_no_mismatch_on_another() {
    let (market, hash) = sandwiched().await;
    let poor = poor(&market, hash).await;
    let (full, partial) = (attest(market.url(), hash).await, attest(&poor, hash).await);
    assert_eq!([full.verdict, partial.verdict], [Verdict::Fail, Verdict::Inconclusive]);

    let on_richer = verify(market.url(), &partial).await;
    assert!(on_richer.outcome == Match && on_richer.headline.contains("\"Fail\""), "{on_richer:#?}");
    let on_poorer = verify(&poor, &full).await;
    assert_eq!((on_poorer.outcome, parts(&on_poorer, Match)), (Unknown, vec!["hash", "fills"]));
    let elsewhere = Archive { chain_id: 8453, ..Archive::default() }.serve().await;
    assert_eq!(verify(&elsewhere, &full).await.outcome, Unknown);
}

#[tokio::test]
async fn other_listings_are_unknown_and_hide_no_forgery() {
    let (market, hash) = sandwiched().await;
    let usual = market.0.rpc();
    let full = notary::attest(&usual, hash).await.unwrap();
    let changes: [fn(&mut Network); 5] = [
        |network| network.tokens.retain(|token| token.address != USDC),
        |network| network.tokens.iter_mut().for_each(|token| token.name.push('!')),
        |network| network.tokens.iter_mut().for_each(|token| token.feed = None),
        |network| {
            let other = network.known(USDC).unwrap().feed;
            network.tokens.iter_mut().for_each(|token| token.feed = other);
        },
        |network| network.venues.clear(),
    ];
    for change in changes {
        let mut network = usual.network().clone();
        change(&mut network);
        let other = Rpc::new(NativeHost::new().unwrap(), &network).unwrap();
        let theirs = notary::attest(&other, hash).await.unwrap();
        for (file, verifier) in [(&full, &other), (&theirs, &usual)] {
            let outcome =
                async |file: Value| notary::verify(verifier, file.to_string().as_bytes()).await.unwrap();
            let honest = outcome(json!(file)).await;
            assert_eq!(honest.outcome, Unknown, "{:#?}", honest.parts);
            for (field, value) in [("/fills/0/amountOut", json!("9")), ("/verdict", json!("pass"))] {
                let mut forged = json!(file);
                *forged.pointer_mut(field).unwrap() = value;
                assert_eq!(outcome(rehashed(forged)).await.outcome, Mismatch, "{field}");
            }
        }
    }
}

#[tokio::test]
async fn an_attestation_made_at_the_head_matches_once_more_blocks_exist() {
    let market = Market::open().await;
    let hash = market.block(&[(ALICE, units(1, 18), WETH, market.0.devnet.token("tax5"))]).await[0];
    let early: Attestation = attest(market.url(), hash).await;
    market.pause().await;
    assert_eq!((early.verdict, early.scan.blocks.len()), (Verdict::Pass, 3));
    assert_eq!(verify(market.url(), &early).await.outcome, Match);
}

#[tokio::test]
async fn a_file_that_is_no_attestation_is_told_why() {
    let rpc = rpc(&[&dead_url()]);
    let error = async |bytes: &[u8]| notary::verify(&rpc, bytes).await.unwrap_err();
    assert_eq!(error(b"\xef\xbb\xbf \r\n").await, FileError::Empty);
    assert_eq!(error(b"{\"a\":\"\xe9\"}").await, FileError::Encoding);
    assert_eq!(error(&vec![b' '; 5 << 20]).await, FileError::TooLarge);
    assert_eq!(error(br#"{"version":2}"#).await, FileError::Version(2));
    assert!(matches!(error(b"PASS\nThe pools").await, FileError::NotJson(_)));
    assert!(matches!(error(&[b'['; 100_000]).await, FileError::NotJson(_)));
    assert!(error(br#"{"verdict":"pass","verdict":"fail"}"#).await.to_string().contains("twice"));
    assert_eq!(capo(&dead_url(), &["verify", "no-such-file.json"]).await.code, 2);
}
