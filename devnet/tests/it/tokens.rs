use alloy::{
    primitives::{Address, Bytes, U256, keccak256},
    sol_types::SolCall,
};
use capo_devnet::{Chain, Devnet, Error, Result, addresses::*};
use serde_json::json;

use crate::{
    FRIEND, TRADER,
    abi::{Erc20, V2},
    units,
    venues::{swap_on_v2, v2_swap},
};

/// Spends a tenth of an ETH. Returns the pool's quote, and what arrived.
async fn buy(chain: &Chain, token: Address) -> Result<(U256, U256)> {
    chain.fund(WETH, TRADER, units(1, 17)).await?;
    swap_on_v2(chain, WETH, token, units(1, 17)).await
}

#[track_caller]
fn assert_reverted<T: std::fmt::Debug>(outcome: Result<T>, expected: &str) {
    assert!(
        matches!(&outcome, Err(Error::Reverted { reason, .. }) if reason.contains(expected)),
        "{outcome:?}"
    );
}

#[tokio::test]
async fn the_honest_token_is_renounced_with_its_liquidity_burned() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, token) = (devnet.chain(), devnet.token("honest"));

    assert_eq!(chain.read(token, Erc20::ownerCall).await?, Address::ZERO);
    let pair = chain.read(V2_FACTORY, V2::getPairCall::new((token, WETH))).await?;
    let burned = chain.balance_of(pair, DEAD).await? + chain.balance_of(pair, Address::ZERO).await?;
    assert_eq!(burned, chain.read(pair, Erc20::totalSupplyCall).await?);

    let (_, bought) = buy(chain, token).await?;
    let (quote, received) = swap_on_v2(chain, token, WETH, bought).await?;
    assert_eq!(received, quote);
    Ok(())
}

#[tokio::test]
async fn the_tax_token_takes_five_percent_of_trades_and_nothing_of_transfers() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, token) = (devnet.chain(), devnet.token("tax5"));
    let pair = chain.read(V2_FACTORY, V2::getPairCall::new((token, WETH))).await?;

    let (quote, bought) = buy(chain, token).await?;
    assert_eq!(bought, quote - quote / U256::from(20));

    chain.write(TRADER, token, Erc20::transferCall { to: FRIEND, amount: units(100, 18) }).await?;
    assert_eq!(chain.balance_of(token, FRIEND).await?, units(100, 18));

    let pooled = chain.balance_of(token, pair).await?;
    swap_on_v2(chain, token, WETH, units(100, 18)).await?;
    assert_eq!(chain.balance_of(token, pair).await? - pooled, units(95, 18));
    Ok(())
}

#[tokio::test]
async fn the_honeypot_can_be_bought_but_not_sold() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, token) = (devnet.chain(), devnet.token("honeypot"));

    let (quote, bought) = buy(chain, token).await?;
    assert_eq!(bought, quote);
    assert_reverted(swap_on_v2(chain, token, WETH, bought).await, "TRANSFER_FROM_FAILED");
    Ok(())
}

#[tokio::test]
async fn the_simulator_aware_token_sells_in_a_call_but_not_in_a_transaction() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, token) = (devnet.chain(), devnet.token("sim-aware"));
    let (_, bought) = buy(chain, token).await?;

    assert_reverted(swap_on_v2(chain, token, WETH, bought).await, "TRANSFER_FROM_FAILED");
    let sale = Bytes::from(v2_swap(token, WETH, bought).abi_encode());
    let simulated =
        chain.rpc("eth_call", json!([{ "from": TRADER, "to": V2_ROUTER, "data": sale }, "latest"]));
    assert_eq!(simulated.await?, "0x");
    Ok(())
}

#[tokio::test]
async fn the_blacklist_token_sells_until_its_owner_says_otherwise() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, token) = (devnet.chain(), devnet.token("blacklist"));
    let half = buy(chain, token).await?.1 / U256::from(2);
    swap_on_v2(chain, token, WETH, half).await?;

    let owner = chain.read(token, Erc20::ownerCall).await?;
    chain.write(owner, token, Erc20::syncRewardsCall { holder: TRADER, pending: true }).await?;
    assert_reverted(swap_on_v2(chain, token, WETH, half).await, "TRANSFER_FROM_FAILED");
    Ok(())
}

#[tokio::test]
async fn usdc_is_a_zeppelinos_proxy_with_separate_roles() -> Result<()> {
    let devnet = Devnet::start().await?;
    let chain = devnet.chain();
    let slot = keccak256("org.zeppelinos.proxy.admin");
    let admin = chain.request("eth_getStorageAt", json!([USDC, slot, "latest"])).await?;
    assert_eq!(Address::from_word(admin), USDC_ADMIN);

    chain.fund(USDC, TRADER, U256::ONE).await?;
    assert_reverted(
        chain.write(USDC_OWNER, USDC, Erc20::blacklistCall { holder: TRADER }).await,
        "blacklister",
    );
    chain.write(USDC_BLACKLISTER, USDC, Erc20::blacklistCall { holder: TRADER }).await?;
    let transfer = chain.write(TRADER, USDC, Erc20::transferCall { to: FRIEND, amount: U256::ONE }).await;
    assert_reverted(transfer, "account is blacklisted");
    Ok(())
}

#[tokio::test]
async fn examples_are_labelled_with_their_symbols_and_b20_has_its_one_byte() -> Result<()> {
    let devnet = Devnet::start().await?;
    for example in capo_devnet::examples() {
        assert_eq!(devnet.chain().read(example.address, Erc20::symbolCall).await?, example.label);
    }

    let b20 = devnet.token("b20");
    assert_eq!(b20[..11], [0xb2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(devnet.chain().rpc("eth_getCode", json!([b20, "latest"])).await?, "0xef");
    Ok(())
}
