//! Following a transaction that a wallet may replace.

use alloy::{
    primitives::{Address, B256, U64, U256, bytes},
    sol_types::SolEvent,
};
use capo::host::NativeHost;
use capo_core::{
    chain::{Rpc, Tx},
    swap::{Outcome, Sent},
};
use capo_devnet::Devnet;
use serde_json::{Value, json};

use crate::support::Base;

const TRADER: Address = Address::repeat_byte(0x71);
const TARGET: Address = Address::repeat_byte(0x72);

struct Bench {
    base: Base,
    rpc: Rpc<NativeHost>,
}

fn swap() -> Tx {
    Tx::raw(TARGET, bytes!("5ae401dc01"))
}

fn other() -> Tx {
    Tx::raw(TARGET, bytes!("a9059cbb02"))
}

impl Bench {
    async fn start() -> Self {
        let base = Base::behind_proxy(Devnet::bare().await.unwrap()).await;
        let bench = Self { rpc: base.rpc(), base };
        bench.anvil("anvil_setBalance", json!([TRADER, U256::from(u64::MAX)])).await;
        bench
    }

    async fn anvil(&self, method: &str, params: Value) -> Value {
        self.base.devnet.chain().rpc(method, params).await.unwrap()
    }

    async fn begin(&self, deadline: Option<u64>) -> Sent {
        Sent::begin(&self.rpc, TRADER, swap(), deadline).await.unwrap()
    }

    /// A swap that sits in a private mempool. Only its wallet can tell its nonce.
    async fn unseen(&self, nonce: Option<u64>) -> Sent {
        let (mut sent, hash) = (self.begin(None).await, B256::repeat_byte(1));
        sent.hash = Some(hash);
        sent.learn_nonce(json!({ "hash": hash, "from": TRADER, "nonce": nonce.map(U64::from) }));
        sent
    }

    /// Mines `tx` among empty blocks, and gives the outcome that names it.
    async fn mine(&self, from: Address, tx: Tx) -> (B256, Outcome) {
        self.anvil("anvil_mine", json!([7])).await;
        let tx = json!([{ "from": from, "to": tx.to, "data": tx.data, "gas": "0x186a0" }]);
        let receipt = self.anvil("eth_sendTransactionSync", tx).await;
        self.anvil("anvil_mine", json!([12])).await;
        let hash = serde_json::from_value(receipt["transactionHash"].clone()).unwrap();
        let block: U64 = serde_json::from_value(receipt["blockNumber"].clone()).unwrap();
        (hash, Outcome::Mined { hash, block: block.to() })
    }

    async fn poll(&self, sent: &mut Sent) -> Option<Outcome> {
        sent.poll(&self.rpc).await.unwrap()
    }
}

#[tokio::test]
async fn a_receipt_says_mined_or_reverted() {
    let bench = Bench::start().await;
    let mut sent = bench.begin(None).await;
    let (hash, mined) = bench.mine(TRADER, swap()).await;
    sent.hash = Some(hash);
    assert_eq!(bench.poll(&mut sent).await, Some(mined));

    bench.anvil("anvil_setCode", json!([TARGET, "0x5f5ffd"])).await;
    let mut sent = bench.begin(None).await;
    let (hash, _) = bench.mine(TRADER, swap()).await;
    assert_eq!(bench.poll(&mut sent).await, Some(Outcome::Reverted(hash)));
}

#[tokio::test]
async fn a_swap_is_found_under_another_hash_or_with_none() {
    let bench = Bench::start().await;
    let followed = [bench.unseen(Some(0)).await, bench.unseen(None).await, bench.begin(None).await];
    let (_, mined) = bench.mine(TRADER, swap()).await;
    bench.mine(TRADER, other()).await;
    for mut sent in followed {
        assert_eq!(bench.poll(&mut sent).await, Some(mined));
    }
}

#[tokio::test]
async fn what_took_its_nonce_says_cancelled_or_replaced() {
    let bench = Bench::start().await;
    let (mut first, mut second) = (bench.unseen(Some(0)).await, bench.unseen(Some(1)).await);
    bench.mine(TRADER, Tx::raw(TRADER, bytes!(""))).await;
    assert_eq!(bench.poll(&mut first).await, Some(Outcome::Cancelled));
    assert_eq!(bench.poll(&mut second).await, None);
    bench.mine(TRADER, other()).await;
    assert_eq!(bench.poll(&mut second).await, Some(Outcome::Replaced));
}

#[tokio::test]
async fn with_its_nonce_unknown_a_swap_outlives_a_transaction_that_was_ahead_of_it() {
    let bench = Bench::start().await;
    let mut sent = bench.unseen(None).await;
    bench.mine(TRADER, Tx::raw(TRADER, bytes!(""))).await;
    assert_eq!((bench.poll(&mut sent).await, sent.overtaken), (None, true));
    let (_, mined) = bench.mine(TRADER, swap()).await;
    assert_eq!(bench.poll(&mut sent).await, Some(mined));
}

#[tokio::test]
async fn a_nonce_that_no_block_accounts_for_is_no_replacement() {
    let bench = Bench::start().await;
    let mut sent = bench.unseen(Some(0)).await;
    bench.anvil("anvil_mine", json!([3])).await;
    bench.anvil("anvil_setNonce", json!([TRADER, "0x1"])).await;
    assert_eq!((bench.poll(&mut sent).await, sent.overtaken), (None, false));
}

#[tokio::test]
async fn an_unseen_swap_is_pending_until_its_deadline_has_passed() {
    let bench = Bench::start().await;
    let now = bench.base.devnet.chain().timestamp().await.unwrap();
    let mut sent = bench.unseen(Some(0)).await;
    sent.deadline = Some(now + 600);
    bench.anvil("anvil_mine", json!([50])).await;
    assert_eq!(bench.poll(&mut sent).await, None);
    bench.anvil("evm_mine", json!([now + 700])).await;
    assert_eq!(bench.poll(&mut sent).await, Some(Outcome::Expired));
}

#[tokio::test]
async fn a_failed_operation_in_a_successful_bundle_has_reverted() {
    alloy::sol! {
        event UserOperationEvent(bytes32 indexed, address indexed, address indexed, uint256, bool, uint256, uint256);
    }
    let bench = Bench::start().await;
    // Logs the event for the trader, with four words of zeros as its data.
    let code = format!("0x5f73{TRADER:x}5f7f{:x}60805fa4", UserOperationEvent::SIGNATURE_HASH);
    bench.anvil("anvil_setCode", json!([TARGET, code])).await;
    let bundler = Address::repeat_byte(0x73);
    bench.anvil("anvil_setBalance", json!([bundler, U256::from(u64::MAX)])).await;

    let mut sent = bench.begin(None).await;
    let (hash, _) = bench.mine(bundler, other()).await;
    sent.hash = Some(hash);
    assert_eq!(bench.poll(&mut sent).await, Some(Outcome::Reverted(hash)));
}
