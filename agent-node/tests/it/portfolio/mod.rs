//! Portfolios, checked against `capo price` and against sales that are really sent.

mod cost;
mod crowd;
mod hostile;
mod values;

use alloy::{
    primitives::{Address, U256, keccak256},
    sol_types::SolValue,
};
use capo_core::{
    advisor::portfolio::{Holding, Portfolio},
    amount::shortfall_bps,
    swap::SaleStatus,
};
use capo_devnet::addresses::{USDC, WETH};
use serde_json::json;

use crate::swap::wallet::Wallet;

async fn portfolio(wallet: &Wallet<'_>, added: &[Address]) -> Portfolio {
    Portfolio::latest(&wallet.base.rpc(), wallet.address, added).await.unwrap()
}

/// Writes the balance of a plain token, whose whole supply may be in its pool.
async fn grant(wallet: &Wallet<'_>, token: Address, units: U256) {
    let slot = keccak256((wallet.address, U256::ZERO).abi_encode());
    wallet.base.devnet.chain().set_storage(token, slot.into(), units).await.unwrap();
}

/// Really sells the whole holding by the swap form's best routes, in one swap and in two, and takes that back.
async fn assert_sells_as_told(wallet: &Wallet<'_>, holding: &Holding) {
    assert_eq!(holding.sale.status, SaleStatus::Simulated, "{holding:#?}");
    let (chain, mut real) = (wallet.base.devnet.chain(), U256::ZERO);
    for stops in [&[USDC][..], &[WETH, USDC]] {
        if wallet
            .ask(&wallet.order(&holding.amount().exact(), holding.token.address, stops[0]))
            .await
            .is_err()
        {
            continue;
        }
        let snapshot = chain.rpc("evm_snapshot", json!([])).await.unwrap();
        let (mut amount, mut from, mut received) =
            (holding.amount().exact(), holding.token.address, U256::ZERO);
        for &to in stops {
            // This checks that the quoted amount arrives.
            received = wallet.swap(&amount, from, to).await.amount_out;
            (amount, from) = (format!("{received}e-18"), to);
        }
        real = real.max(received);
        chain.rpc("evm_revert", json!([snapshot])).await.unwrap();
    }
    let told = holding.sale.usdc.unwrap();
    assert!(shortfall_bps(told.min(real), told.max(real)) <= 5, "it really brings {real}: {holding:#?}");
}
