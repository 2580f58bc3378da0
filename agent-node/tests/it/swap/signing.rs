use alloy::primitives::{Address, U256};
use capo_core::{
    swap::{Funds, NotReady, Offer, Step, StepKind, prepare},
    token::{Asset, ETHER, erc20},
};
use capo_devnet::addresses::*;

use super::wallet::{Wallet, typed};
use crate::support::{Base, units};

alloy::sol! {
    function pause();
}

fn kinds(steps: &[Step]) -> Vec<StepKind> {
    steps.iter().map(|step| step.kind).collect()
}

async fn allowance(wallet: &Wallet<'_>, token: Address, spender: Address) -> U256 {
    let call = erc20::allowanceCall { holder: wallet.address, spender };
    wallet.base.devnet.chain().read(token, call).await.unwrap()
}

#[tokio::test]
async fn approvals_are_exact_and_only_those_that_are_lacking() {
    use StepKind::{Approve, Permit, Reset, Swap};
    let base = Base::start().await;
    let (wallet, token, rpc) =
        (Wallet::with_ether(&base, 1).await, base.devnet.token("honest-v4"), base.rpc());
    wallet.fund(token, units(1_000, 18)).await;
    let offer = wallet.quote("100", token, ETHER).await.offer.unwrap();
    assert_eq!(kinds(&offer.steps), [Approve, Permit, Swap]);

    // The wallet lets its user lower the amount.
    let lowered = erc20::approveCall { spender: PERMIT2, amount: units(99, 18) };
    base.devnet.chain().write(wallet.address, token, lowered).await.unwrap();
    for expected in [&[Reset, Approve, Permit, Swap][..], &[Approve, Permit, Swap], &[Permit, Swap]] {
        let steps = prepare(&rpc, &offer).await.unwrap();
        assert_eq!((&kinds(&steps)[..], &steps.last().unwrap().tx), (expected, &offer.steps[2].tx));
        wallet
            .send_all(&Offer { token_out: offer.token_in.clone(), ..offer.clone() }, &steps[..1])
            .await
            .unwrap();
    }
    assert_eq!(allowance(&wallet, token, PERMIT2).await, units(100, 18));
    wallet.send_all(&offer, &prepare(&rpc, &offer).await.unwrap()).await.unwrap();
    assert_eq!(allowance(&wallet, token, PERMIT2).await, U256::ZERO);

    wallet.fund(USDC, units(100, 6)).await;
    let unlimited = erc20::approveCall { spender: SWAP_ROUTER_02, amount: U256::MAX };
    base.devnet.chain().write(wallet.address, USDC, unlimited).await.unwrap();
    assert_eq!(kinds(&wallet.quote("100", USDC, ETHER).await.offer.unwrap().steps), [Swap]);
}

#[tokio::test]
async fn a_swap_that_would_fail_is_stopped_with_its_cause() {
    let base = Base::start().await;
    let (chain, rpc, wallet) = (base.devnet.chain(), base.rpc(), Wallet::with_ether(&base, 50).await);
    for key in [
        "honest",
        "honest-v3",
        "honest-v4",
        "honest-aero",
        "honest-slipstream",
        "honest-aero-cl",
        "honest-aero-basic",
    ] {
        let offer = wallet.quote("0.1", ETHER, base.devnet.token(key)).await.offer.unwrap();
        wallet.swap("1", ETHER, base.devnet.token(key)).await;
        assert!(matches!(prepare(&rpc, &offer).await, Err(NotReady::PriceMoved(_))), "{key}");
        assert!(wallet.send_all(&offer, &offer.steps).await.is_none(), "{key}");
    }

    let offer = wallet.quote("100", USDC, ETHER).await.offer.unwrap();
    assert!(matches!(prepare(&rpc, &offer).await, Err(NotReady::Balance { .. })));
    wallet.fund(USDC, units(100, 6)).await;
    assert_eq!(prepare(&rpc, &Offer { chain_id: 8453, ..offer.clone() }).await, Err(NotReady::OtherChain));
    chain.set_balance(wallet.address, units(1, 12)).await.unwrap();
    assert!(matches!(prepare(&rpc, &offer).await, Err(NotReady::Gas { .. })));

    chain.set_balance(wallet.address, units(1, 18)).await.unwrap();
    chain.write(USDC_PAUSER, USDC, pauseCall).await.unwrap();
    assert!(matches!(prepare(&rpc, &offer).await, Err(NotReady::Fails(why)) if why.contains("paused")));

    chain.warp(21 * 60).await.unwrap();
    assert_eq!(prepare(&rpc, &offer).await, Err(NotReady::Expired));
    assert!(wallet.send_all(&offer, &offer.steps).await.is_none());
}

#[tokio::test]
async fn all_of_a_wallets_ether_but_its_gas_can_be_swapped() {
    let base = Base::start().await;
    let (rpc, wallet) = (base.rpc(), Wallet::with_ether(&base, 60).await);
    wallet.fund(USDC, units(7, 6)).await;
    let (usdc, stranger) = (Asset::from(USDC), Asset::from(GOVERNOR));
    let funds = Funds::read(&rpc, wallet.address, &[Asset::Ether, usdc, stranger]).await.unwrap();
    assert_eq!((funds.max(usdc).unwrap().units, funds.balance(stranger)), (units(7, 6), None));

    let (all, most) = (funds.balance(Asset::Ether).unwrap().units, funds.max(Asset::Ether).unwrap().units);
    let everything = wallet.quote(&typed(all, 18), ETHER, USDC).await.offer.unwrap();
    assert!(matches!(prepare(&rpc, &everything).await, Err(NotReady::Gas { .. })));
    assert!(wallet.swap(&typed(most, 18), ETHER, USDC).await.route.len() > 1 && all - most < units(3, 15));
}

#[tokio::test]
async fn a_wallet_with_code_is_quoted_as_any_other() {
    let base = Base::start().await;
    let wallet = Wallet::with_ether(&base, 2).await;
    base.devnet.chain().set_code(wallet.address, [0]).await.unwrap();
    wallet.swap("1", ETHER, base.devnet.token("tax5")).await;
    wallet.swap("1000", base.devnet.token("tax5"), ETHER).await;
}
