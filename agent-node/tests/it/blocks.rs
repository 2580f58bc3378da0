use capo_core::chain::{Block, Transaction};
use serde_json::Value;

use crate::support::real_data;

#[test]
fn a_real_base_block_decodes_with_every_transaction_type() {
    let Some(json) = real_data("chain/base-block-45248867.json") else { return };
    let block: Block = serde_json::from_str(&json).unwrap();
    assert_eq!((block.header.number, block.header.base_fee_per_gas), (45_248_867, 5_000_000));
    let of_type = |kind| block.transactions.iter().filter(|tx| tx.kind == kind).count();
    assert_eq!([0, 1, 2, 4, 0x7e].map(of_type), [24, 1, 172, 1, 1]);
}

#[test]
fn a_deposit_and_a_type_yet_to_come_decode() {
    let Some(json) = real_data("chain/base-deposit.json") else { return };
    let mut record = serde_json::from_str::<Value>(&json).unwrap()["transaction"].take();
    assert_eq!(serde_json::from_value::<Transaction>(record.clone()).unwrap().kind, 0x7e);

    record["type"] = "0x79".into();
    record.as_object_mut().unwrap().retain(|key, _| ["type", "hash", "from"].contains(&key.as_str()));
    assert_eq!(serde_json::from_value::<Transaction>(record).unwrap().kind, 0x79);
}
