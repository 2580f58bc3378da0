//! Real transactions, from an endpoint that serves nothing else.

use alloy::{
    primitives::{Address, B256, U256, keccak256},
    sol_types::SolValue,
};
use capo_core::{
    notary::{self, Attestation, DifferenceKind::*, Fill, Verdict},
    safety::Status::Unknown,
    venue::SwapEvent,
};
use capo_devnet::{Policy, Proxy};
use serde_json::{Value, json, value::RawValue};

use super::{archive::Archive, attest, statuses};
use crate::{
    cli::capo,
    support::{real_data, rpc},
};

fn record(name: &str) -> Option<(Archive, B256)> {
    let file: Value = serde_json::from_str(&real_data(&format!("chain/base-{name}.json"))?).unwrap();
    let (transactions, receipts) = (vec![file["transaction"].clone()], vec![file["receipt"].clone()]);
    Some((
        Archive { chain_id: 8453, transactions, receipts, ..Archive::default() },
        hash_of(&file["receipt"]),
    ))
}

fn hash_of(receipt: &Value) -> B256 {
    serde_json::from_value(receipt["transactionHash"].clone()).unwrap()
}

async fn attested(name: &str) -> Option<Attestation> {
    let (archive, hash) = record(name)?;
    Some(attest(&archive.serve().await, hash).await)
}

fn reading(fill: &Fill) -> String {
    let short = |address: Address| format!("{address:x}")[..8].to_owned();
    let amount = |shown: Option<U256>, seen: Option<U256>| {
        shown.map_or_else(|| format!("~{}", seen.unwrap()), |shown| shown.to_string())
    };
    let (paid, got) = (amount(fill.amount_in, fill.seen_in), amount(fill.amount_out, fill.seen_out));
    format!("{}: {paid} {} for {got} {}", short(fill.trader), short(fill.token_in), short(fill.token_out))
}

#[tokio::test]
async fn each_base_record_gives_its_reading() {
    let expected: [(&str, &[&str]); 8] = [
        (
            "aerodrome-taxed-sell",
            &["7264a62a: 4719017300893053647294 74ccbe53 for 70849955500013335 42000000"],
        ),
        (
            "uniswap-v3-eth-buy",
            &["3a4e1e52: 5000000000000000 00000000 for 10083924460996717903453391 7299cd73"],
        ),
        (
            "uniswap-v3-sell-for-eth",
            &["c37b40ab: 311804000000000000000000 ad1c24de for ~2362174980374604 00000000"],
        ),
        ("uniswap-v3-v2-output-fees", &["602cb34c: 5988170000000000000000 2d57c47b for 87637 833589fc"]),
        ("split-v3-v4-pancake", &["2b888954: 46750000000000000000 18b6f604 for 10631562 833589fc"]),
        ("relayed-v3-aerodrome", &["f68d2bfc: 692560007 833589fc for 1726466788221334197340 940181a9"]),
        (
            "erc4337-bundle",
            &[
                "1440d247: ~111000000000000 00000000 for 6625756350975654777790004 f369b640",
                "7127214c: 11005168000000000000000 f433808c for 201362052721279187451210 cf159d1d",
                "093b4ef7: ~111000000000000 00000000 for 206532699186434173409590 b2ee5ab1",
            ],
        ),
        ("deposit", &[]),
    ];
    for (name, fills) in expected {
        let Some(attestation) = attested(name).await else { return };
        assert_eq!(attestation.fills.iter().map(reading).collect::<Vec<_>>(), fills, "{name}");
        assert!(attestation.fills.iter().all(|fill| fill.witnesses.len() == 2), "{name}");
        assert!(statuses(&attestation).iter().skip(1).all(|&status| status == Unknown), "{name}");
        assert_eq!(attestation.verdict, Verdict::Inconclusive, "{name}");
    }
}

#[tokio::test]
async fn taxes_fees_and_costs_are_told_apart() {
    for (name, expected, total) in [
        (
            "aerodrome-taxed-sell",
            &[(Tax, 47190173008930536473u128), (PoolFee, 46718271278841231108)][..],
            false,
        ),
        ("uniswap-v3-v2-output-fees", &[(Fee, 574), (Fee, 131)], true),
        ("relayed-v3-aerodrome", &[(Fee, 4288419), (PoolFee, 6881636)], true),
        ("split-v3-v4-pancake", &[], false),
    ] {
        let Some(attestation) = attested(name).await else { return };
        let found: Vec<_> =
            attestation.fills[0].differences.iter().map(|found| (found.kind, found.amount.to())).collect();
        assert_eq!((&found[..], attestation.cost.total.is_some()), (expected, total), "{name}");
    }
    let Some(sale) = attested("uniswap-v3-sell-for-eth").await else { return };
    assert_eq!(sale.cost.total, Some(U256::from(19908608867869u64)));
}

#[tokio::test]
async fn however_an_endpoint_declines_the_answer_is_the_same_and_takes_few_requests() {
    let Some((archive, hash)) = record("relayed-v3-aerodrome") else { return };
    let expected = attest(&archive.clone().serve().await, hash).await;
    for (code, message) in [
        (-32601, "method not found"),
        (-32603, "internal error"),
        (-32000, "header not found"),
        (3, "execution reverted"),
    ] {
        let error = Some(json!({ "code": code, "message": message }));
        let proxy =
            Proxy::start(&Archive { error, ..archive.clone() }.serve().await, 0, Policy::public_node())
                .unwrap();
        assert_eq!(attest(proxy.url(), hash).await, expected, "{message}");
        assert!(proxy.stats().requests <= 36, "{message}: {:?}", proxy.stats());
    }
}

#[tokio::test]
async fn pending_reverted_and_unknown_each_have_their_own_message() {
    let Some((archive, hash)) = record("uniswap-v3-eth-buy") else { return };
    let (mut pending, mut reverted) = (Archive { receipts: Vec::new(), ..archive.clone() }, archive.clone());
    pending.transactions[0]["blockNumber"] = Value::Null;
    reverted.receipts[0]["status"] = json!("0x0");
    for (archive, hash, word) in
        [(pending, hash, "pending"), (reverted, hash, "reverted"), (archive, B256::ZERO, "unknown")]
    {
        let output = capo(&archive.serve().await, &["attest", &hash.to_string(), "--json"]).await;
        assert_eq!((output.code, &output.json()["error"]["transaction"]), (1, &json!(word)));
        assert!(output.stderr.contains(word), "{}", output.stderr);
    }
}

#[tokio::test]
async fn a_transaction_names_its_chain_if_the_endpoint_does_not() {
    let Some((archive, hash)) = record("uniswap-v3-eth-buy") else { return };
    let named = attest(&archive.clone().serve().await, hash).await;
    for error in [None, Some(json!({ "code": -32601, "message": "method not found" }))] {
        let url = Archive { chain_id: 0, error, ..archive.clone() }.serve().await;
        assert_eq!(attest(&url, hash).await, named);
    }
}

fn ethereum() -> Option<Archive> {
    let receipts = serde_json::from_str(&real_data("chain/ethereum-17173049-receipts.json")?).unwrap();
    Some(Archive { chain_id: 1, receipts, has_block_receipts: true, ..Archive::default() })
}

#[tokio::test]
async fn the_real_sandwich_is_found_with_or_without_block_receipts() {
    let Some(archive) = ethereum() else { return };
    let [front, victim, back] = [0, 1, 2].map(|index| hash_of(&archive.receipts[index]).to_string());
    let singly = Archive { chain_id: 8453, has_block_receipts: false, has_headers: true, ..archive.clone() };
    for archive in [archive, singly] {
        let proxy = Proxy::start(&archive.serve().await, 0, Policy::base_public()).unwrap();
        let answer = capo(proxy.url(), &["attest", &victim, "--json"]).await.json();
        let sandwich = &answer["sandwich"];
        assert_eq!(
            [&sandwich["frontRun"]["transaction"], &sandwich["backRun"]["transaction"]],
            [&json!(front), &json!(back)]
        );
        assert_eq!(
            [&sandwich["gain"], &sandwich["lossBps"], &sandwich["verified"]],
            [&json!("235382152194162688"), &json!(369), &json!(false)]
        );
        assert_eq!([&answer["verdict"], &answer["scan"]["blocks"]], [&json!("fail"), &json!([17173049])]);
        assert_eq!(answer["fills"][0]["amountOut"], "151553041876899159101915312117");
    }
}

#[tokio::test]
async fn a_block_too_large_to_read_singly_is_searched_in_part() {
    let Some(mut archive) = ethereum() else { return };
    for index in 116..200u8 {
        let mut filler = archive.receipts[115].clone();
        filler["transactionHash"] = json!(B256::repeat_byte(index));
        filler["transactionIndex"] = json!(format!("{index:#x}"));
        archive.receipts.push(filler);
    }
    let [victim, other] = [1, 111].map(|index| hash_of(&archive.receipts[index]));
    let url = Archive { has_block_receipts: false, has_headers: true, ..archive }.serve().await;
    let (victim, other) = (attest(&url, victim).await, attest(&url, other).await);
    assert_eq!((victim.scan.partial, victim.sandwich.is_some()), (Some((0, 119)), true));
    assert_eq!((other.scan.partial, statuses(&other)[3]), (Some((51, 170)), Unknown));
}

#[tokio::test]
async fn nobody_else_in_that_block_is_a_victim_or_fails() {
    let Some(archive) = ethereum() else { return };
    let hashes: Vec<B256> =
        archive.receipts.iter().filter(|receipt| receipt["status"] == "0x1").map(hash_of).collect();
    let (rpc, mut fills, mut victims) = (rpc(&[&archive.serve().await]), 0, Vec::new());
    for hash in hashes {
        let attestation = notary::attest(&rpc, hash).await.unwrap();
        // Transactions 3 and 4 buy a token whose tax is in no log.
        let verdict = if attestation.sandwich.is_some() { Verdict::Fail } else { Verdict::Inconclusive };
        assert_eq!(attestation.verdict, verdict, "{hash}");
        fills += attestation.fills.len();
        victims.extend(attestation.sandwich.map(|_| attestation.transaction.index));
    }
    assert_eq!((fills, victims), (29, vec![1]));
}

/// The labels hold decoded swaps, so their logs are written here as a V2 pool emits them.
#[tokio::test]
async fn a_labelled_sandwich_has_four_victims() {
    type Fields<'a> = std::collections::HashMap<&'a str, &'a RawValue>;
    let Some(text) = real_data("chain/ethereum-12775690-sandwich-labels.json") else { return };
    let label = serde_json::from_str::<Vec<Fields<'_>>>(&text).unwrap().remove(0);
    let mut swaps: Vec<Fields<'_>> = serde_json::from_str(label["sandwiched_swaps"].get()).unwrap();
    swaps.insert(0, serde_json::from_str(label["frontrun_swap"].get()).unwrap());
    swaps.push(serde_json::from_str(label["backrun_swap"].get()).unwrap());
    let receipt = |swap: &Fields<'_>| {
        let address = |field: &str| serde_json::from_str::<Address>(swap[field].get()).unwrap();
        let [paid, got] =
            ["token_in_amount", "token_out_amount"].map(|field| swap[field].get().parse::<U256>().unwrap());
        let [pool, trader, sold, bought] =
            ["contract_address", "to_address", "token_in_address", "token_out_address"].map(address);
        let log = |emitter: Address, topic: B256, from: Address, to: Address, data: Vec<u8>| json!({ "address": emitter, "topics": [topic, from.into_word(), to.into_word()], "data": alloy::hex::encode_prefixed(data) });
        let (transfer, zero) = (keccak256("Transfer(address,address,uint256)"), U256::ZERO);
        let amounts = if sold < bought { [paid, zero, zero, got] } else { [zero, paid, got, zero] };
        json!({
            "transactionHash": swap["transaction_hash"], "transactionIndex": swap["transaction_position"],
            "blockNumber": "0xc2f10a", "blockHash": B256::ZERO, "from": trader, "to": swap["from_address"],
            "logs": [
                log(sold, transfer, trader, pool, paid.abi_encode()),
                log(bought, transfer, pool, trader, got.abi_encode()),
                log(pool, SwapEvent::TOPICS[0], address("from_address"), trader, amounts.abi_encode()),
            ],
        })
    };
    let receipts: Vec<Value> = swaps.iter().map(receipt).collect();
    let url =
        Archive { chain_id: 1, receipts: receipts.clone(), has_block_receipts: true, ..Archive::default() }
            .serve()
            .await;
    for (receipt, position) in receipts.iter().zip(2..) {
        let found = attest(&url, hash_of(receipt))
            .await
            .sandwich
            .map(|found| (found.victims, found.gain.unwrap().to::<u64>()));
        assert_eq!(found, (3..=6).contains(&position).then_some((4, 49991481915322274)));
    }
}
