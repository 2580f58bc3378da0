//! What each power does, and that a stranger does not have it.

use alloy::{
    primitives::{Address, U256},
    sol,
};
use capo_devnet::{
    Result,
    addresses::*,
    corpus::{BUYER, Case, Market, PAYEE, Power, Step, kind::*, verdict::CAUTION},
};

use super::{
    behaviour::percent,
    rehearse,
    trading::{Desk, STAKE, unless_reverted},
};
use crate::{FRIEND, NEVER, TRADER, abi::Erc20};

sol! {
    function burn(address to);
    function positions(uint256 id) returns (uint256[7] before, uint128 liquidity);
    function decreaseLiquidity((uint256, uint128, uint256, uint256, uint256) parameters);
    function collect((uint256, address, uint128, uint128) parameters);
}

/// Two buyers' positions, and what the first one's would fetch if nobody interfered.
struct Holdings {
    buyer: U256,
    friend: U256,
    worth: U256,
}

pub(super) async fn confirm(desk: &Desk<'_>, case: &Case) -> Result<()> {
    let buyer = desk.buy(BUYER, STAKE).await?.received;
    let friend = desk.buy(FRIEND, STAKE).await?.received;
    let worth = rehearse(desk.chain, desk.sell(BUYER, buyer)).await??.received;
    let holdings = Holdings { buyer, friend, worth };

    if case.kinds.contains(&HIDDEN_OWNER) {
        assert_ne!(desk.chain.read(case.token, Erc20::ownerCall).await?, case.controller.unwrap().0);
    } else if case.absent.contains(&HIDDEN_OWNER) {
        assert_eq!(desk.chain.read(case.token, Erc20::ownerCall).await?, case.controller.unwrap().0);
    }
    for power in &case.powers {
        rehearse(desk.chain, confirm_effect(desk, case, power, &holdings)).await??;
    }
    Ok(())
}

async fn confirm_effect(desk: &Desk<'_>, case: &Case, power: &Power, held: &Holdings) -> Result<()> {
    let controller = case.controller.map_or(PAYEE, |(address, _)| address);
    let pool = desk.pool().await?.unwrap_or_default();
    let balances = async || -> Result<_> {
        let mut balances = [U256::ZERO; 4];
        for (balance, holder) in balances.iter_mut().zip([BUYER, pool, PAYEE, controller]) {
            *balance = desk.balance(holder).await?;
        }
        Ok(balances)
    };
    let [buyer, pooled, payee, own] = balances().await?;
    exercise(desk, case, power).await?;

    let kept = async || Result::<_>::Ok(percent(desk.proceeds(BUYER, held.buyer).await?, held.worth));
    let friend_sells = async || Result::<_>::Ok(!desk.proceeds(FRIEND, held.friend).await?.is_zero());
    match power.kind {
        FREEZE => assert_eq!((kept().await?, friend_sells().await?), (0, true)),
        PAUSE | UPGRADE => assert_eq!((kept().await?, friend_sells().await?), (0, false)),
        FEE_CHANGE if case.verdicts == [CAUTION] => assert!((90..99).contains(&kept().await?)),
        FEE_CHANGE => assert!((0..20).contains(&kept().await?)),
        SEIZE => {
            let [buyer_now, pooled_now, ..] = balances().await?;
            assert!(buyer_now < buyer / U256::from(2) || pooled_now < pooled / U256::from(2));
        }
        MINT => {
            let [buyer_now, pooled_now, payee_now, own_now] = balances().await?;
            assert_eq!((buyer_now, pooled_now), (buyer, pooled));
            assert!(payee_now + own_now > payee + own + pooled);
        }
        LIQUIDITY_PULL => {
            let depth = desk.chain.balance_of(WETH, pool).await?;
            withdraw(desk, controller).await?;
            assert!(percent(desk.chain.balance_of(WETH, controller).await?, depth) >= 99);
        }
        other => panic!("`{other}` is not a power"),
    }
    Ok(())
}

async fn exercise(desk: &Desk<'_>, case: &Case, power: &Power) -> Result<()> {
    for (index, step) in power.steps.iter().enumerate() {
        let decisive = index + 1 == power.steps.len() && case.controller.is_some();
        if decisive && let Step::Send { to, value, data, .. } = step {
            let attempt = unless_reverted(desk.chain.send(TRADER, *to, *value, data.clone()).await)?;
            assert!(attempt.is_none(), "a stranger can {} too", power.kind);
        }
        step.run(desk.chain).await?;
    }
    Ok(())
}

/// Takes out all the liquidity that `provider` holds.
async fn withdraw(desk: &Desk<'_>, provider: Address) -> Result<()> {
    let (chain, market) = (desk.chain, desk.market.unwrap());
    let asset = market.liquidity_token(desk.token);
    let holding = market.holding(chain, provider, desk.token).await?;
    if market == Market::V3 {
        let liquidity = chain.read(asset, positionsCall { id: holding }).await?.liquidity;
        let parameters = (holding, liquidity, U256::ZERO, U256::ZERO, NEVER);
        chain.write(provider, asset, decreaseLiquidityCall { parameters }).await?;
        chain
            .write(provider, asset, collectCall { parameters: (holding, provider, u128::MAX, u128::MAX) })
            .await?;
    } else {
        chain.write(provider, asset, Erc20::transferCall { to: asset, amount: holding }).await?;
        chain.write(provider, asset, burnCall { to: provider }).await?;
    }
    Ok(())
}
