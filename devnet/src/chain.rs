//! Reads and changes the chain directly, past any proxy.

use std::time::{SystemTime, UNIX_EPOCH};

use alloy::{
    primitives::{Address, B256, Bytes, U64, U256},
    sol_types::SolCall,
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{Error, Result, artifacts, background};

/// Not Base's, so that nothing signed here is valid there.
pub const CHAIN_ID: u64 = 31_337;
/// Base's floor, 0.005 gwei, in wei.
pub const BASE_FEE: u64 = 5_000_000;
/// Osaka's cap on one transaction.
const GAS_CAP: u64 = 1 << 24;
/// 0.01 ETH: enough for thousands of transactions, and too little to look like a simulator's wallet.
const GAS_MONEY: u64 = 10_u64.pow(16);

/// A handle on anvil. Every change is mined before it returns, and leaves earlier blocks as they were.
#[derive(Clone, Debug)]
pub struct Chain {
    url: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub transaction_hash: B256,
    pub block_number: U64,
    pub gas_used: U64,
    pub contract_address: Option<Address>,
    pub logs: Vec<Log>,
    status: U64,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Log {
    pub address: Address,
    pub topics: Vec<B256>,
    pub data: Bytes,
}

impl Chain {
    pub(crate) fn new(url: String) -> Self {
        Self { url }
    }

    pub(crate) fn url(&self) -> &str {
        &self.url
    }

    /// Any JSON-RPC call, anvil's own included.
    pub async fn rpc(&self, method: &str, params: Value) -> Result<Value> {
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let (_, mut reply) = background::post(&self.url, &call).await?;
        match reply.get("error") {
            None => Ok(reply.get_mut("result").map(Value::take).unwrap_or_default()),
            Some(error) => Err(Error::Rpc {
                method: method.to_owned(),
                code: error["code"].as_i64().unwrap_or_default(),
                message: error["message"].as_str().unwrap_or_default().to_owned(),
            }),
        }
    }

    /// [`Self::rpc`] with a typed result.
    pub async fn request<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T> {
        Ok(serde_json::from_value(self.rpc(method, params).await?)?)
    }

    /// `eth_call` at the latest block.
    pub async fn call(&self, to: Address, data: impl Into<Bytes>) -> Result<Bytes> {
        self.request("eth_call", json!([{ "to": to, "data": data.into() }, "latest"])).await
    }

    /// [`Self::call`] for a function declared with `sol!`.
    pub async fn read<C: SolCall>(&self, to: Address, call: C) -> Result<C::Return> {
        Ok(C::abi_decode_returns(&self.call(to, call.abi_encode()).await?)?)
    }

    /// Mines a transaction from any account, which is topped up if it cannot pay. A revert is an error.
    pub async fn send(
        &self,
        from: Address,
        to: Address,
        value: U256,
        data: impl Into<Bytes>,
    ) -> Result<Receipt> {
        self.transact(from, Some(to), value, data.into()).await
    }

    /// [`Self::send`] for a function declared with `sol!`, with no ETH.
    pub async fn write(&self, from: Address, to: Address, call: impl SolCall) -> Result<Receipt> {
        self.send(from, to, U256::ZERO, call.abi_encode()).await
    }

    /// Deploys a contract from `contracts/src` by name, with ABI-encoded constructor arguments.
    pub async fn deploy(&self, name: &str, from: Address, arguments: &[u8]) -> Result<Address> {
        self.create(from, [&artifacts::own(name)?, arguments].concat()).await
    }

    /// [`Self::deploy`] at a chosen address, as a V4 hook needs.
    pub async fn deploy_at(&self, at: Address, name: &str, from: Address, arguments: &[u8]) -> Result<()> {
        self.place(at, from, [&artifacts::own(name)?, arguments].concat()).await
    }

    /// Deploys creation code, constructor arguments included.
    pub async fn create(&self, from: Address, code: impl Into<Bytes>) -> Result<Address> {
        let receipt = self.transact(from, None, U256::ZERO, code.into()).await?;
        Ok(receipt.contract_address.unwrap_or_default())
    }

    /// Deploys creation code at a chosen address. The constructor runs there, because some contracts
    /// embed their own address and would break if built elsewhere and copied.
    pub async fn place(&self, at: Address, from: Address, code: impl Into<Bytes>) -> Result<()> {
        self.set_code(at, code).await?;
        self.rpc("anvil_setNonce", json!([at, U64::ONE])).await?;
        let runtime: Bytes = self.request("eth_call", json!([{ "from": from, "to": at }, "latest"])).await?;
        self.send(from, at, U256::ZERO, Bytes::new()).await?;
        self.set_code(at, runtime).await
    }

    pub async fn set_code(&self, at: Address, code: impl Into<Bytes>) -> Result<()> {
        self.cheat("anvil_setCode", json!([at, code.into()])).await
    }

    pub async fn set_storage(&self, at: Address, slot: U256, value: U256) -> Result<()> {
        self.cheat("anvil_setStorageAt", json!([at, slot, B256::from(value)])).await
    }

    pub async fn set_balance(&self, account: Address, wei: U256) -> Result<()> {
        self.cheat("anvil_setBalance", json!([account, wei])).await
    }

    /// Moves the chain's clock ahead of the wall clock for good. Live feeds keep up.
    pub async fn warp(&self, seconds: u64) -> Result<()> {
        self.rpc("evm_increaseTime", json!([seconds])).await?;
        self.refresh_feeds().await
    }

    pub async fn mine(&self) -> Result<()> {
        self.pin_base_fee().await?;
        self.rpc("evm_mine", json!([])).await.map(drop)
    }

    /// The latest block's timestamp.
    pub async fn timestamp(&self) -> Result<u64> {
        let block = self.rpc("eth_getBlockByNumber", json!(["latest", false])).await?;
        Ok(U64::deserialize(&block["timestamp"])?.to())
    }

    pub(crate) async fn follow_wall_clock(&self) -> Result<()> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        self.cheat("evm_setTime", json!([now])).await
    }

    /// anvil's cheats edit the head block's state in place. So one block is mined to take the edit, in place
    /// of any that a client has pinned, and another to become the head.
    async fn cheat(&self, method: &str, params: Value) -> Result<()> {
        self.mine().await?;
        self.rpc(method, params).await?;
        self.mine().await
    }

    /// anvil lowers the base fee by an eighth after each quiet block, where Base has a floor.
    async fn pin_base_fee(&self) -> Result<()> {
        self.rpc("anvil_setNextBlockBaseFeePerGas", json!([U64::from(BASE_FEE)])).await.map(drop)
    }

    async fn transact(
        &self,
        from: Address,
        to: Option<Address>,
        value: U256,
        data: Bytes,
    ) -> Result<Receipt> {
        let needed = value.saturating_add(U256::from(GAS_CAP * BASE_FEE));
        if self.request::<U256>("eth_getBalance", json!([from, "latest"])).await? < needed {
            self.set_balance(from, value.saturating_add(U256::from(GAS_MONEY))).await?;
        }
        self.pin_base_fee().await?;

        let transaction = json!({
            "from": from, "to": to, "value": value, "data": data,
            "gas": U64::from(GAS_CAP), "maxFeePerGas": U64::from(BASE_FEE), "maxPriorityFeePerGas": U64::ZERO,
        });
        let receipt: Receipt = self.request("eth_sendTransactionSync", json!([transaction])).await?;
        if receipt.status.is_zero() {
            return Err(self.explain_revert(receipt.transaction_hash).await?);
        }
        Ok(receipt)
    }

    async fn explain_revert(&self, hash: B256) -> Result<Error> {
        let trace = self.rpc("debug_traceTransaction", json!([hash, { "tracer": "callTracer" }])).await?;
        let reason = ["revertReason", "output", "error"].iter().find_map(|field| trace[field].as_str());
        Ok(Error::Reverted { hash, reason: reason.unwrap_or("no reason given").to_owned() })
    }
}
