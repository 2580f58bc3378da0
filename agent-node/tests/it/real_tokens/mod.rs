//! Powers found in real contracts, scored against their published labels.

mod seed;

use std::collections::BTreeMap;

use alloy::primitives::{Address, Bytes};
use capo_core::safety::{
    FindingKind::{self, CannotSell, FeeChange, Freeze, Limit, Mint, Pause, Seize},
    Verdict,
};
use capo_devnet::Devnet;
use serde::Deserialize;

use crate::support::{Base, kinds, real_data, vet};

#[derive(Deserialize)]
struct Record {
    address: Address,
    labels: BTreeMap<String, BTreeMap<String, bool>>,
    runtime_bytecode: Bytes,
}

/// The findings that count as a label.
fn meaning(label: &str) -> &'static [FindingKind] {
    match label {
        "hidden_mint" | "generate_token" => &[Mint],
        "sell_limit" => &[Freeze, Pause, Limit, FeeChange, CannotSell],
        "leak" => &[Seize, FeeChange],
        "freeze_account" => &[Freeze],
        "destroy_token" => &[Seize],
        "disable_transfer" => &[Pause],
        _ => &[],
    }
}

fn records() -> Option<Vec<Record>> {
    let lines = real_data("tokens/labelled-tokens.jsonl")?;
    let records: Vec<Record> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(records.len(), 150);
    let only = std::env::var("CAPO_CASE").unwrap_or_default();
    Some(records.into_iter().filter(|r| format!("{:#x}", r.address).starts_with(&only)).collect())
}

#[tokio::test]
async fn every_real_contract_gets_an_answer_on_empty_storage() {
    let Some(records) = records() else { return };
    let base = Base::behind_proxy(Devnet::bare().await.unwrap()).await;
    let rpc = base.rpc();
    for Record { address, runtime_bytecode, .. } in records {
        base.devnet.chain().set_code(address, runtime_bytecode).await.unwrap();
        assert_eq!(vet(&rpc, address).await.unwrap().verdict, Verdict::Unknown, "{address} has no pool");
    }
}

#[tokio::test]
async fn powers_agree_with_the_published_labels() {
    let Some(records) = records() else { return };
    let base = Base::behind_proxy(Devnet::bare().await.unwrap()).await;
    let rpc = base.rpc();
    // For each label: true positives, false positives, misses.
    let mut scores: BTreeMap<String, [u32; 3]> = BTreeMap::new();
    for record in records {
        let contract = seed::Contract { chain: base.devnet.chain(), address: record.address };
        contract.chain.set_code(record.address, record.runtime_bytecode.clone()).await.unwrap();
        contract.seed_getters().await;
        if std::env::var_os("CAPO_GETTERS_ONLY").is_none() {
            contract.seed_private_owner(&record.runtime_bytecode).await;
        }
        let report = vet(&rpc, record.address).await.unwrap();
        for (label, &labelled) in record
            .labels
            .values()
            .flatten()
            .collect::<BTreeMap<_, _>>()
            .into_iter()
            .filter(|(label, _)| !meaning(label).is_empty())
        {
            let found = kinds(&report).iter().any(|kind| meaning(label).contains(kind));
            let score = scores.entry(label.clone()).or_default();
            match (labelled, found) {
                (true, true) => score[0] += 1,
                (false, true) => score[1] += 1,
                (true, false) => score[2] += 1,
                (false, false) => {}
            }
            if labelled != found {
                println!("{:#x} {label}: labelled {labelled}, found {:?}", record.address, kinds(&report));
            }
        }
    }
    let [right, wrong, missed] =
        [0, 1, 2].map(|column| scores.values().map(|score| score[column]).sum::<u32>());
    println!("{scores:?}\n{right} right, {wrong} wrong, {missed} missed");
    // Today's figures. `docs/accuracy.md` gives the cause of each disagreement.
    assert!(100 * right >= 95 * (right + wrong) && 100 * right >= 75 * (right + missed));
}
