//! Sends transactions through the wallet, and follows them to their end.

use std::time::Duration;

use alloy::primitives::{Address, B256, U64};
use capo_browser_host::BrowserHost;
use capo_core::{
    chain::{ChainError, Rpc, Tx},
    swap::{Fees, Outcome, Sent},
};
use futures::{FutureExt, future::select};
use gloo_timers::future::sleep;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Wallet, WalletError, provider::Provider};

const POLL_INTERVAL: Duration = Duration::from_millis(750);
/// For a question that needs no prompt. Some wallets never answer a method that they lack.
const PATIENCE: Duration = Duration::from_secs(3);

/// One transaction to ask for. What is `None` is left to the wallet.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) tx: Tx,
    pub(crate) gas_limit: Option<u64>,
    pub(crate) fees: Option<Fees>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum SendError {
    #[error(transparent)]
    Wallet(#[from] WalletError),
    #[error(transparent)]
    Chain(#[from] ChainError),
}

/// Where [`Signer::send_all`] stands. The number is how many requests have been mined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Progress {
    Prompting(usize),
    Waiting(usize),
}

/// A wallet that is held to one account and one chain.
#[derive(Clone)]
pub(crate) struct Signer {
    pub(super) provider: Provider,
    pub(super) account: Address,
    pub(super) chain_id: u64,
}

#[derive(Deserialize)]
struct BatchStatus {
    status: u16,
    receipts: Option<Vec<BatchReceipt>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BatchReceipt {
    transaction_hash: B256,
}

impl Signer {
    /// Sends one atomic batch if the wallet can, and otherwise each request once the one before is mined.
    /// Gives the outcome of the last that it sent. To stop waiting, drop the future.
    pub(crate) async fn send_all(
        &self,
        rpc: &Rpc<BrowserHost>,
        requests: &[Request],
        report: impl Fn(Progress),
    ) -> Result<Option<Outcome>, SendError> {
        let mut size = if requests.len() > 1 && self.can_batch().await { requests.len() } else { 1 };
        let (mut mined, mut outcome) = (0, None);
        while let Some(part @ [.., last]) = requests.get(mined..mined + size) {
            let mut sent = Sent::begin(rpc, self.account, last.tx.clone(), None).await?;
            report(Progress::Prompting(mined));
            match self.submit(part, &mut sent).await {
                Err(WalletError::NoBatch) if size > 1 => {
                    size = 1;
                    continue;
                }
                submitted => submitted?,
            }
            report(Progress::Waiting(mined));
            outcome = Some(follow(rpc, self.chain_id, sent, |_, _| {}).await);
            if !matches!(outcome, Some(Outcome::Mined { .. })) {
                break;
            }
            mined += size;
        }
        Ok(outcome)
    }

    /// `ready` means that the wallet will first offer to upgrade the account, which the user may decline.
    pub(crate) async fn can_batch(&self) -> bool {
        let chain = format!("{:#x}", self.chain_id);
        let able: Value =
            self.ask("wallet_getCapabilities", json!([self.account, [chain]])).await.unwrap_or_default();
        // Chain 0 stands for every chain.
        let status =
            [chain.as_str(), "0x0"].into_iter().find_map(|chain| able[chain]["atomic"]["status"].as_str());
        matches!(status, Some("supported" | "ready"))
    }

    /// Prompts for one transaction or, given several, an atomic batch, and notes the wallet's answer in `sent`.
    pub(crate) async fn submit(&self, requests: &[Request], sent: &mut Sent) -> Result<(), WalletError> {
        // An event may not have arrived yet, and not every wallet checks `from` and `chainId` itself.
        Wallet::current().refresh().await;
        if self.provider.account().await?.ok_or(WalletError::Unauthorised)? != self.account {
            return Err(WalletError::OtherAccount);
        }
        if self.provider.chain_id().await? != self.chain_id {
            return Err(WalletError::OtherChain);
        }
        match requests {
            [only] => sent.hash = Some(self.send_one(only).await?),
            several => sent.batch = Some(self.send_batch(several).await?),
        }
        Ok(())
    }

    async fn send_one(&self, Request { tx, gas_limit, fees }: &Request) -> Result<B256, WalletError> {
        let mut params = call(tx);
        params["from"] = json!(self.account);
        params["chainId"] = json!(U64::from(self.chain_id));
        if let Some(gas) = gas_limit {
            params["gas"] = json!(U64::from(*gas));
        }
        if let Some(fees) = fees {
            params["maxFeePerGas"] = json!(fees.max_fee_per_gas);
            params["maxPriorityFeePerGas"] = json!(fees.max_priority_fee_per_gas);
        }
        self.provider.request("eth_sendTransaction", json!([params])).await
    }

    /// EIP-5792 has no place for gas or fees.
    async fn send_batch(&self, requests: &[Request]) -> Result<String, WalletError> {
        const METHOD: &str = "wallet_sendCalls";
        let batch = json!([{
            "version": "2.0.0",
            "from": self.account,
            "chainId": U64::from(self.chain_id),
            "atomicRequired": true,
            "calls": Vec::from_iter(requests.iter().map(|request| call(&request.tx))),
        }]);
        match self.provider.request::<Value>(METHOD, batch).await {
            // The first version of the standard gave the id bare.
            Ok(reply) => reply["id"]
                .as_str()
                .or(reply.as_str())
                .map(String::from)
                .ok_or(WalletError::Malformed(METHOD)),
            Err(WalletError::Unsupported) => Err(WalletError::NoBatch),
            Err(error) => Err(error),
        }
    }

    /// Adds what only the wallet knows: a waiting transaction's nonce, and a batch's hash or failure.
    async fn inform(&self, sent: &mut Sent) -> Option<Outcome> {
        if let Some(hash) = sent.unseen_hash() {
            sent.learn_nonce(self.ask("eth_getTransactionByHash", json!([hash])).await.unwrap_or_default());
        }
        let reply = self.ask("wallet_getCallsStatus", json!([sent.batch.as_ref()?])).await?;
        let BatchStatus { status, receipts } = serde_json::from_value(reply).ok()?;
        let hash = receipts.unwrap_or_default().last().map(|receipt| receipt.transaction_hash);
        match status {
            // The chain has the last word on a success.
            200..300 => sent.hash = hash,
            400..700 => return Some(hash.map_or(Outcome::Dropped, Outcome::Reverted)),
            _ => {}
        }
        None
    }

    async fn ask(&self, method: &'static str, params: Value) -> Option<Value> {
        let reply = std::pin::pin!(self.provider.request(method, params).map(Result::ok));
        select(reply, sleep(PATIENCE).map(|()| None)).await.factor_first().0
    }
}

/// Waits for the end of `sent`, with or without a wallet. Each look that finds none is reported, with the
/// endpoint's error if it failed. To stop waiting, drop the future.
pub(crate) async fn follow(
    rpc: &Rpc<BrowserHost>,
    chain_id: u64,
    mut sent: Sent,
    report: impl Fn(&Sent, Option<ChainError>),
) -> Outcome {
    loop {
        if let Ok(signer) = Wallet::current().signer(sent.from, chain_id)
            && let Some(outcome) = signer.inform(&mut sent).await
        {
            return outcome;
        }
        match sent.poll(rpc).await {
            Ok(Some(outcome)) => return outcome,
            unfinished => report(&sent, unfinished.err()),
        }
        sleep(POLL_INTERVAL).await;
    }
}

fn call(tx: &Tx) -> Value {
    json!({ "to": tx.to, "value": tx.value, "data": tx.data })
}
