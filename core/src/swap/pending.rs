//! Follows a transaction to its end, with no logs and no view of the mempool.
//!
//! A wallet can replace a transaction without telling the page, so its hash may never be mined. Its nonce is
//! used all the same, and the block that used it shows what became of it.

use alloy::{
    primitives::{Address, B256, Bytes, U64, U256},
    sol_types::SolEvent,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::chain::{Call, ChainError, EntryPoint::UserOperationEvent, Host, Receipt, Rpc, Tx};

/// For a receipt from just before the deadline to reach an endpoint that lags.
const GRACE_SECONDS: u64 = 30;

/// A transaction that a wallet has been asked for. It can be stored, and followed later.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sent {
    pub from: Address,
    /// Of a batch, its last call.
    pub tx: Tx,
    /// `None` until the wallet tells it.
    pub hash: Option<B256>,
    /// The wallet's id for an EIP-5792 batch, which is no hash.
    pub batch: Option<String>,
    /// Unix seconds, after which it can only revert.
    pub deadline: Option<u64>,
    /// Another transaction of the account has been mined, and may or may not have replaced this one.
    pub overtaken: bool,
    /// Its nonce if `nonce_known`, and until then the lowest that it can have.
    nonce: u64,
    nonce_known: bool,
    /// The latest block known to leave `nonce` unused.
    block: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// If it was sped up, `hash` is not the one that the wallet gave.
    Mined {
        hash: B256,
        block: u64,
    },
    Reverted(B256),
    /// Its nonce went to a transaction that does nothing.
    Cancelled,
    /// Its nonce went to something else.
    Replaced,
    /// The wallet gave up on a batch before it reached the chain.
    Dropped,
    Expired,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Transaction {
    hash: B256,
    from: Address,
    /// A deposit may have none.
    nonce: Option<U64>,
    to: Option<Address>,
    #[serde(default)]
    value: U256,
    #[serde(default)]
    input: Bytes,
    /// EIP-7702's.
    authorization_list: Option<Value>,
}

#[derive(Deserialize)]
struct Block {
    transactions: Vec<Transaction>,
}

impl Sent {
    /// Notes where the account stands. This comes before the wallet's prompt, whose answer may be lost.
    pub async fn begin<H: Host>(
        rpc: &Rpc<H>,
        from: Address,
        tx: Tx,
        deadline: Option<u64>,
    ) -> Result<Self, ChainError> {
        let block = rpc.head().await?.number;
        let nonce = nonces_used(rpc, from, block).await?;
        Ok(Self {
            from,
            tx,
            hash: None,
            batch: None,
            deadline,
            overtaken: false,
            nonce,
            nonce_known: false,
            block,
        })
    }

    /// Whether the wallet has said that it sent it.
    pub fn is_acknowledged(&self) -> bool {
        self.hash.is_some() || self.batch.is_some()
    }

    /// A smart account's batch uses none of its nonces, so it may have been mined long ago without a trace here.
    pub fn is_known_only_to_wallet(&self) -> bool {
        self.batch.is_some() && self.hash.is_none()
    }

    /// The hash to look up for [`Self::learn_nonce`], while there is a need to.
    pub fn unseen_hash(&self) -> Option<B256> {
        self.hash.filter(|_| !self.nonce_known)
    }

    /// Takes an answer to `eth_getTransactionByHash`. A wallet often has one when no endpoint does.
    pub fn learn_nonce(&mut self, reply: Value) {
        // A relayer's or a bundler's nonce says nothing about the account's.
        if let Ok(Transaction { hash, from, nonce: Some(nonce), .. }) = serde_json::from_value(reply)
            && (Some(hash), from) == (self.hash, self.from)
        {
            (self.nonce, self.nonce_known, self.overtaken) = (nonce.to(), true, false);
        }
    }

    /// `None` while it may still be mined. That no endpoint has seen it means nothing on Base.
    pub async fn poll<H: Host>(&mut self, rpc: &Rpc<H>) -> Result<Option<Outcome>, ChainError> {
        if let Some(hash) = self.hash
            && let Some(outcome) = self.outcome_of(rpc, hash).await?
        {
            return Ok(Some(outcome));
        }
        if let Some(hash) = self.unseen_hash() {
            self.learn_nonce(
                find(rpc, "eth_getTransactionByHash", hash).await.ok().flatten().unwrap_or_default(),
            );
        }
        let head = rpc.head().await?;
        let used = nonces_used(rpc, self.from, head.number).await?;
        while self.nonce < used {
            let block = self.block_that_used_nonce(rpc, head.number).await?;
            let wanted = (self.from, Some(U64::from(self.nonce)));
            match block.iter().find(|mined| (mined.from, mined.nonce) == wanted) {
                // Only an authorisation uses a nonce with no transaction, so the count was of another block.
                None if block.iter().all(|mined| mined.authorization_list.is_none()) => break,
                Some(mined) if self.is_done_by(mined) => return self.outcome_of(rpc, mined.hash).await,
                Some(mined) if self.nonce_known && mined.input.is_empty() && mined.value.is_zero() => {
                    return Ok(Some(Outcome::Cancelled));
                }
                _ if self.nonce_known => return Ok(Some(Outcome::Replaced)),
                // It may have been ahead of this one in the wallet's queue.
                _ => (self.nonce, self.overtaken) = (self.nonce + 1, true),
            }
        }
        if self.nonce >= used {
            self.block = self.block.max(head.number);
        }
        let expired = self.deadline.is_some_and(|last| head.timestamp > last.saturating_add(GRACE_SECONDS));
        Ok((expired && !self.is_known_only_to_wallet()).then_some(Outcome::Expired))
    }

    async fn outcome_of<H: Host>(&self, rpc: &Rpc<H>, hash: B256) -> Result<Option<Outcome>, ChainError> {
        let receipt: Option<Receipt> = find(rpc, "eth_getTransactionReceipt", hash).await?;
        let Some(receipt) = receipt.filter(|receipt| receipt.block_hash.is_some()) else { return Ok(None) };
        // An ERC-4337 bundle succeeds even if the account's operation in it does not.
        let mut operations =
            receipt.logs.iter().filter_map(|log| UserOperationEvent::decode_log_data(log).ok());
        let failed = receipt.reverted() || operations.any(|done| done.sender == self.from && !done.success);
        Ok(Some(if failed {
            Outcome::Reverted(hash)
        } else {
            Outcome::Mined { hash, block: receipt.block_number }
        }))
    }

    /// Finds it by bisection, and gives its transactions.
    async fn block_that_used_nonce<H: Host>(
        &mut self,
        rpc: &Rpc<H>,
        mut used_by: u64,
    ) -> Result<Vec<Transaction>, ChainError> {
        while used_by.saturating_sub(self.block) > 1 {
            let middle = self.block.midpoint(used_by);
            if nonces_used(rpc, self.from, middle).await? > self.nonce {
                used_by = middle;
            } else {
                self.block = middle;
            }
        }
        let block: Block = rpc.request("eth_getBlockByNumber", json!([U64::from(used_by), true])).await?;
        Ok(block.transactions)
    }

    fn is_done_by(&self, mined: &Transaction) -> bool {
        let Tx { to, value, data } = &self.tx;
        let same_call = (mined.to, mined.value, &mined.input) == (*to, *value, data);
        // A delegated account runs a batch by calling itself.
        let in_batch = mined.to == Some(self.from)
            && !data.is_empty()
            && mined.input.windows(data.len()).any(|part| part == data.as_ref());
        Some(mined.hash) == self.hash || same_call || in_batch
    }
}

/// Looks up what may not exist yet.
async fn find<H: Host, T: DeserializeOwned>(
    rpc: &Rpc<H>,
    method: &'static str,
    hash: B256,
) -> Result<Option<T>, ChainError> {
    rpc.send(&[Call::new(method, json!([hash])).brief()]).await.pop().map_or(Ok(None), |reply| reply.decode())
}

async fn nonces_used<H: Host>(rpc: &Rpc<H>, account: Address, block: u64) -> Result<u64, ChainError> {
    let count: U64 = rpc.request("eth_getTransactionCount", json!([account, U64::from(block)])).await?;
    Ok(count.to())
}
