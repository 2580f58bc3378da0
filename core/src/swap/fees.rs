//! What a transaction costs on Base: gas, and the fee for posting it to Ethereum.

use alloy::{
    primitives::{Address, U256},
    sol,
};
use futures::join;
use serde_json::{Value, json};

use super::Fees;
use crate::chain::{Chain, ChainError, GAS_CAP, Host, Reads, Rpc, Tx};

const SUGGESTED_TIP: &str = "eth_maxPriorityFeePerGas";
/// What wallets offer on Base, for an endpoint that suggests nothing: 0.001 gwei.
const USUAL_TIP: u64 = 1_000_000;
/// The base fee may double before a transaction lands.
const BASE_FEE_MARGIN: u64 = 2;
/// The encoded nonce, fees, gas limit and chain id.
const ENVELOPE: [u8; 24] = alloy::hex!("02f902 822105 8201a7 830f4240 83a7d8c0 83092f4e 9488c0");

sol! {
    function getL1Fee(bytes unsignedTransaction) returns (uint256);
    function getL1FeeUpperBound(uint256 unsignedSize) returns (uint256);
}

impl Fees {
    /// Pins the latest block, and reads the fees with it.
    pub(super) async fn at_latest<H: Host>(rpc: &Rpc<H>) -> Result<(Chain<'_, H>, Self), ChainError> {
        Self::pin(rpc, None).await
    }

    /// The same, unless a block is `pinned` already.
    pub(super) async fn pin<'a, H: Host>(
        rpc: &'a Rpc<H>,
        pinned: Option<&Chain<'a, H>>,
    ) -> Result<(Chain<'a, H>, Self), ChainError> {
        let pinning =
            async { if let Some(chain) = pinned { Ok(chain.clone()) } else { rpc.pin(None).await } };
        let (chain, tip) = join!(pinning, rpc.request::<U256>(SUGGESTED_TIP, json!([])));
        let (chain, tip) = (chain?, tip.unwrap_or(U256::from(USUAL_TIP)));
        let fees = Self::tipping(&chain, tip);
        Ok((chain, fees))
    }

    pub(super) async fn at<H: Host>(chain: &Chain<'_, H>) -> Self {
        let tip = chain.request(SUGGESTED_TIP, json!([])).await;
        tip.map_or_else(|_| Self::usual(chain), |tip| Self::tipping(chain, tip))
    }

    /// Without asking the endpoint.
    pub(super) fn usual<H: Host>(chain: &Chain<'_, H>) -> Self {
        Self::tipping(chain, U256::from(USUAL_TIP))
    }

    fn tipping<H: Host>(chain: &Chain<'_, H>, tip: U256) -> Self {
        let margin = U256::from(chain.header().base_fee_per_gas) * U256::from(BASE_FEE_MARGIN);
        Self { max_fee_per_gas: margin.saturating_add(tip), max_priority_fee_per_gas: tip }
    }

    /// What a unit of gas costs if the base fee stays as it was.
    pub(super) fn gas_price(self) -> U256 {
        let margin = self.max_fee_per_gas.saturating_sub(self.max_priority_fee_per_gas);
        (margin / U256::from(BASE_FEE_MARGIN)).saturating_add(self.max_priority_fee_per_gas)
    }

    /// In wei, with the L1 fee if that is known.
    pub(super) fn bill(self, gas: u64, l1_fee: Option<U256>) -> U256 {
        self.gas_price().saturating_mul(U256::from(gas)).saturating_add(l1_fee.unwrap_or_default())
    }

    /// What a wallet must hold to send a transaction with this gas limit, apart from the L1 fee.
    pub(super) fn upfront(self, gas_limit: u64) -> U256 {
        self.max_fee_per_gas.saturating_mul(U256::from(gas_limit))
    }

    /// As fields of a JSON-RPC transaction.
    pub(super) fn paid_by(self, from: Address) -> Value {
        json!({ "from": from, "maxFeePerGas": self.max_fee_per_gas, "maxPriorityFeePerGas": self.max_priority_fee_per_gas })
    }
}

/// The fee follows the transaction's compressed size, so its envelope need only be a likely one.
pub(super) fn l1_fee(reads: &Reads<'_>, tx: &Tx) -> Option<U256> {
    let unsigned = [&ENVELOPE, &tx.to?[..], &tx.value.to_be_bytes_trimmed_vec(), &tx.data].concat();
    reads.call(reads.network.gas_price_oracle, &getL1FeeCall { unsignedTransaction: unsigned.into() })
}

pub(super) fn l1_fee_at_most(reads: &Reads<'_>, bytes: usize) -> Option<U256> {
    reads.call(reads.network.gas_price_oracle, &getL1FeeUpperBoundCall { unsignedSize: U256::from(bytes) })
}

/// A limit for a transaction that used `gas`. Refunds, a crossed tick, a taxed token selling its own fees and
/// Aero's spare gas all need more, and gas that is not used costs nothing.
pub(super) fn swap_gas_limit(gas: u64) -> u64 {
    approval_gas_limit(gas).saturating_add(320_000).min(GAS_CAP)
}

pub(super) fn approval_gas_limit(gas: u64) -> u64 {
    gas.saturating_add(gas / 2).saturating_add(50_000)
}
