use alloy::primitives::{Address, B256, U64};
use capo_core::{advisor::portfolio::Position, amount::Figure, notary::Deal, token::ETHER};
use capo_devnet::addresses::{ETH_USD_FEED, USDC};
use serde_json::json;

use super::portfolio;
use crate::{
    support::{Base, units},
    swap::wallet::Wallet,
};

async fn swap(wallet: &Wallet<'_>, amount: &str, from: Address, to: Address) -> B256 {
    wallet.swap(amount, from, to).await;
    let block =
        wallet.base.devnet.chain().rpc("eth_getBlockByNumber", json!(["latest", false])).await.unwrap();
    serde_json::from_value(block["transactions"][0].clone()).unwrap()
}

#[tokio::test]
async fn a_swaps_hash_gives_its_cost_at_the_prices_of_its_time_even_when_that_state_is_gone() {
    let base = Base::start().await;
    base.devnet.stop_heartbeat();
    let (wallet, token) = (Wallet::with_ether(&base, 1).await, base.devnet.token("tax5"));
    wallet.fund(USDC, units(60, 6)).await;
    let hashes = [
        swap(&wallet, "0.01", ETHER, token).await,
        swap(&wallet, "60", USDC, token).await,
        swap(&wallet, "1000", token, base.devnet.token("honest")).await,
    ];
    let chain = base.devnet.chain();
    chain.warp(60).await.unwrap();
    chain.set_feed(ETH_USD_FEED, 400_000_000_000, 0).await.unwrap();

    let read = async || {
        let mut deals = Vec::new();
        for hash in hashes {
            deals.extend(Deal::read(&base.rpc(), hash, wallet.address).await.unwrap());
        }
        deals
    };
    let deals = read().await;
    let values: Vec<_> = deals.iter().map(|deal| deal.usd).collect();
    assert_eq!(values, [Some(Figure::from(30)), Some(Figure::from(60)), None]);
    assert_eq!(Deal::read(&base.rpc(), hashes[0], Address::repeat_byte(1)).await, Ok(Vec::new()));

    chain.rpc("anvil_mine", json!([400, 0])).await.unwrap();
    let old_state = chain.rpc("eth_getBalance", json!([wallet.address, U64::from(deals[2].block)])).await;
    assert!(old_state.is_err(), "{old_state:?}");
    assert_eq!(read().await, deals);

    let portfolio = portfolio(&wallet, &[token]).await;
    let holding = portfolio.holding(token).unwrap();
    let entry = Position::of(token, &deals).entry(holding).unwrap();
    let bought = Figure::from_units(holding.balance + units(1_000, 18), 18);
    assert_eq!((entry.covered, (entry.price * bought).significant(9)), (holding.balance, Figure::from(90)));
    // It was taxed on the way in, and would be on the way out.
    assert!((-1_100..-1_000).contains(&entry.profit_bps.unwrap()), "{entry:?}");
}
