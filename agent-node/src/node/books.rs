//! Keeps the journal's money equal to the chain's, and the agents' floats and prices fresh.

use std::{collections::HashMap, time::Duration};

use alloy::{
    primitives::{Address, B256},
    sol_types::SolEvent,
};
use capo_core::{
    chain::{Call, ChainError, LogFilter, Receipt, Reply, Rpc},
    token::erc20::{Transfer, balanceOfCall},
};
use croo::wire::{Listing, USDC};
use serde_json::json;
use tokio::time::sleep;

use super::{Node, agent::Agent, error::Setback, receipt};
use crate::{host::NativeHost, usdc::Usdc};

/// One wave of requests on Base's public endpoint.
const RECEIPTS_AT_ONCE: i64 = 40;
/// Polls between looks at each wallet and listing.
const REVIEW_POLLS: u32 = 15;

/// What a wallet's books did not explain at the last review, and the last such sum that was searched for.
#[derive(Clone, Copy, Default)]
struct Gap {
    last: Usdc,
    searched: Usdc,
}

pub(super) async fn keep(node: &Node) {
    let booking = async {
        loop {
            report(book_receipts(node).await, "receipts could not be booked");
            sleep(node.poll()).await;
        }
    };
    let reviewing = async {
        let mut gaps = HashMap::<Address, Gap>::new();
        loop {
            for agent in &node.agents {
                let (prices, books) = tokio::join!(
                    read_listings(node, agent),
                    reconcile(node, agent, gaps.entry(agent.wallet).or_default())
                );
                report(prices, "a listing could not be read");
                report(books, "a wallet could not be read");
            }
            sleep(REVIEW_POLLS * node.poll()).await;
            report(learn_wallets(node).await, "the wallets could not be listed");
        }
    };
    tokio::join!(booking, reviewing);
}

pub(super) async fn book_receipts(node: &Node) -> Result<(), Setback> {
    loop {
        let hashes = node.journal.unbooked(RECEIPTS_AT_ONCE).await?;
        if hashes.is_empty() {
            return Ok(());
        }
        let wallets = Vec::from_iter(node.journal.wallets().await?.into_iter().map(|wallet| wallet.address));
        let calls = Vec::from_iter(
            hashes.iter().map(|hash| Call::new("eth_getTransactionReceipt", json!([hash])).brief()),
        );
        let read = |(hash, reply): (B256, Reply)| {
            // One with no block is a node's preview.
            let receipt = reply
                .decode::<Receipt>()
                .ok()
                .filter(|it| it.transaction_hash == hash && it.block_hash.is_some());
            (hash, receipt.map(|receipt| receipt::movements(&receipt, &wallets)))
        };
        let read = Vec::from_iter(hashes.into_iter().zip(node.workshop.rpc().send(&calls).await).map(read));
        node.journal.book(&read, node.poll()).await?;
        if read.iter().all(|(_, movements)| movements.is_none()) {
            return Ok(());
        }
    }
}

/// The latest block's number, and a wallet's USDC there.
pub(super) async fn float(rpc: &Rpc<NativeHost>, holder: Address) -> Result<(u64, Usdc), ChainError> {
    let chain = rpc.pin(None).await?;
    let balance = chain.settle(|reads| reads.call(USDC, &balanceOfCall { holder })).await?;
    Ok((chain.header().number, balance.ok_or(ChainError::Malformed { method: "eth_call" })?.into()))
}

/// A gap that stays is no order in flight. It is a deposit, or a transaction that CROO never named.
async fn reconcile(node: &Node, agent: &Agent, gap: &mut Gap) -> Result<(), Setback> {
    let (block, balance) = float(node.workshop.rpc(), agent.wallet).await?;
    agent.float.set(Some(balance));
    let unexplained = node.journal.reconcile(agent.wallet, block, balance).await?;
    let has_stayed = std::mem::replace(&mut gap.last, unexplained) == unexplained;
    if has_stayed && ![Usdc::ZERO, gap.searched].contains(&unexplained) {
        match search(node.workshop.rpc(), agent.wallet).await {
            Ok(hashes) => node.journal.add_transactions(hashes).await?,
            Err(ChainError::Refused { .. }) => {}
            Err(error) => return Err(error.into()),
        }
        gap.searched = unexplained;
    }
    Ok(())
}

/// The transactions that moved a wallet's USDC, as far back as an endpoint serves logs.
async fn search(rpc: &Rpc<NativeHost>, wallet: Address) -> Result<Vec<B256>, ChainError> {
    let (chain, event, wallet) =
        (rpc.pin(None).await?, vec![Transfer::SIGNATURE_HASH], vec![wallet.into_word()]);
    let [sent, received] = [vec![event.clone(), wallet.clone()], vec![event, Vec::new(), wallet]]
        .map(|topics| LogFilter { address: USDC, topics });
    let (sent, received) = tokio::try_join!(chain.logs(&sent), chain.logs(&received))?;
    Ok(sent.logs.into_iter().chain(received.logs).map(|log| log.transaction_hash).collect())
}

async fn read_listings(node: &Node, agent: &Agent) -> Result<(), Setback> {
    if !agent.offerings.is_empty() {
        let terms = |it: Listing| {
            let sla = Duration::from_secs(it.sla_minutes.filter(|minutes| *minutes > 0)?.saturating_mul(60));
            Some((it.service_id, (it.price?.into(), sla)))
        };
        agent
            .listings
            .replace(node.discovery.agent(&agent.id).await?.services.into_iter().filter_map(terms).collect());
    }
    Ok(())
}

/// Finds the wallets of the operator's agents that other processes run, whose swaps the Notary must not grade.
pub(super) async fn learn_wallets(node: &Node) -> Result<(), Setback> {
    let known = node.journal.wallets().await?;
    let mut wallets = Vec::from_iter(known.iter().map(|wallet| wallet.address));
    for agent in node.settings.agents.0.values().filter(|agent| known.iter().all(|it| it.agent != agent.id.0))
    {
        if let Some(wallet) = node.discovery.agent(&agent.id.0).await.ok().and_then(|it| it.wallet_address) {
            node.journal.add_wallet(&agent.id.0, wallet).await?;
            wallets.push(wallet);
        }
    }
    node.workshop.tools().own_wallets.send_replace(wallets);
    Ok(())
}

fn report(outcome: Result<(), Setback>, what: &str) {
    if let Err(cause) = outcome {
        tracing::warn!(%cause, "{what}");
    }
}
