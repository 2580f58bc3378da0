use alloy::primitives::{Address, Bytes};
use capo_core::safety::Verdict;
use serde::Deserialize;

use crate::support::{Base, real_data, vet};

#[derive(Deserialize)]
struct Record {
    address: Address,
    runtime_bytecode: Bytes,
}

#[tokio::test]
async fn every_real_contract_gets_an_answer() {
    let Some(lines) = real_data("tokens/labelled-tokens.jsonl") else { return };
    let records: Vec<Record> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(records.len(), 150);
    let base = Base::start().await;
    let rpc = base.rpc();
    let mut unanswered = Vec::new();
    for Record { address, runtime_bytecode } in records {
        base.devnet.chain().set_code(address, runtime_bytecode).await.unwrap();
        match vet(&rpc, address).await {
            Ok(report) => assert_eq!(report.verdict, Verdict::Unknown, "{address} has no pool"),
            Err(error) => unanswered.push(error.to_string()),
        }
    }
    assert_eq!(unanswered, [""; 0]);
}
