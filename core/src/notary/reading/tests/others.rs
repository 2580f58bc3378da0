//! Transactions that move tokens both ways, and are no swap.

use super::*;
use crate::notary::testing::*;

const VAULT: Address = account(0x88);

#[test]
fn transfers_wraps_and_nfts_are_no_fills() {
    let nft = |tx: Tx| tx.event(COIN, "Transfer(address,address,uint256)", &[BOB, ALICE, account(1)], &[]);
    for tx in [
        tx(ALICE, USDC).send(USDC, ALICE, BOB, 5),
        tx(ALICE, BOB).value(5),
        tx(ALICE, WETH).value(5).wrap(ALICE, 5),
        tx(ALICE, WETH).unwrap(ALICE, 5),
        tx(ALICE, ROUTER).value(5).wrap(ROUTER, 5).send(WETH, ROUTER, ALICE, 5),
        tx(ALICE, ROUTER).send(WETH, ALICE, ROUTER, 5).unwrap(ROUTER, 5),
        nft(tx(ALICE, ROUTER).send(USDC, ALICE, BOB, 5)),
        tx(ALICE, ROUTER).send(MEME, TREASURY, ALICE, 5),
    ] {
        assert_eq!(all(&tx), [], "{:?}", tx.receipt.logs);
    }
}

#[test]
fn liquidity_is_no_fill() {
    let minted = |tx: Tx| {
        tx.send(POOL, NOBODY, ALICE, 9).event(POOL, "Mint(address,uint256,uint256)", &[ROUTER], &[1, 1])
    };
    let added = minted(
        tx(ALICE, ROUTER).value(5).send(MEME, ALICE, POOL, 90).wrap(ROUTER, 5).send(WETH, ROUTER, POOL, 5),
    );
    let removed = tx(ALICE, ROUTER)
        .send(POOL, ALICE, POOL, 9)
        .send(POOL, POOL, NOBODY, 9)
        .send(MEME, POOL, ALICE, 90)
        .send(USDC, POOL, ALICE, 5)
        .event(POOL, "Burn(address,uint256,uint256,address)", &[ROUTER, ALICE], &[1, 1]);
    let zapped =
        tx(ALICE, ROUTER).send(USDC, ALICE, ROUTER, 100).swap(POOL, (ROUTER, USDC, 50), (ROUTER, MEME, 90));
    let zapped =
        minted(zapped.send(USDC, ROUTER, POOL, 50).send(MEME, ROUTER, POOL, 89)).send(MEME, ROUTER, ALICE, 1);
    let moved = tx(ALICE, ROUTER)
        .event(
            MANAGER,
            "ModifyLiquidity(bytes32,address,int24,int24,int256,bytes32)",
            &[NOBODY, ROUTER],
            &[0; 4],
        )
        .send(USDC, ALICE, MANAGER, 5)
        .send(MEME, MANAGER, ALICE, 90);
    for tx in [added, removed, zapped, moved] {
        assert_eq!(all(&tx), [], "{:?}", tx.receipt.logs);
    }
}

#[test]
fn deposits_and_loans_are_no_fills() {
    let deposit = || tx(ALICE, VAULT).send(USDC, ALICE, VAULT, 100);
    for tx in [
        deposit().send(VAULT, NOBODY, ALICE, 98),
        deposit().send(VAULT, VAULT, ALICE, 98),
        deposit().send(VAULT, NOBODY, ROUTER, 98).send(VAULT, ROUTER, ALICE, 98),
        tx(ALICE, VAULT).send(VAULT, ALICE, NOBODY, 98).send(USDC, VAULT, ALICE, 100),
        tx(ALICE, VAULT).send(COIN, ALICE, NOBODY, 98).send(USDC, TREASURY, ALICE, 100),
        tx(ALICE, ROUTER).value(5).wrap(ROUTER, 5).send(WETH, ROUTER, VAULT, 5).send(VAULT, NOBODY, ALICE, 5),
        deposit()
            .event(VAULT, "Borrow(bytes32,address,address,address,uint256,uint256)", &[], &[])
            .send(WETH, VAULT, ALICE, 1),
        deposit().send(MEME, VAULT, ALICE, 3).event(
            VAULT,
            "Deposit(address,uint256,uint256)",
            &[ALICE],
            &[0, 100],
        ),
        deposit().send(MEME, VAULT, ALICE, 3).event(VAULT, "Deposit(address,uint256)", &[ALICE], &[100]),
    ] {
        assert_eq!(all(&tx), [], "{:?}", tx.receipt.logs);
    }
}

#[test]
fn an_arbitrage_is_no_fill() {
    let cycle = |tx: Tx, holder, resold| {
        tx.swap(POOL, (holder, WETH, 100), (holder, MEME, 900)).swap(
            OTHER_POOL,
            (holder, MEME, resold),
            (holder, WETH, 103),
        )
    };
    let borrowed = cycle(tx(BOB, EXECUTOR).send(WETH, VAULT, EXECUTOR, 100), EXECUTOR, 900)
        .send(WETH, EXECUTOR, VAULT, 101);
    let in_ether = cycle(tx(BOB, ROUTER).value(100).wrap(ROUTER, 100), ROUTER, 900).unwrap(ROUTER, 103);
    let through_v4 = tx(BOB, EXECUTOR)
        .v4(1, EXECUTOR, 3_000, 100)
        .send(USDC, EXECUTOR, MANAGER, 3_000)
        .wrap(EXECUTOR, 100)
        .swap(POOL, (EXECUTOR, WETH, 100), (EXECUTOR, USDC, 3_010));
    let losing = tx(BOB, EXECUTOR).swap(POOL, (EXECUTOR, WETH, 100), (EXECUTOR, MEME, 900)).swap(
        OTHER_POOL,
        (EXECUTOR, MEME, 899),
        (EXECUTOR, WETH, 99),
    );
    let through_an_unread_pool = tx(BOB, EXECUTOR)
        .send(MEME, VAULT, EXECUTOR, 900)
        .swap(POOL, (EXECUTOR, MEME, 900), (EXECUTOR, WETH, 103))
        .send(WETH, EXECUTOR, VAULT, 100)
        .event(VAULT, "Traded()", &[], &[]);
    for tx in [
        through_an_unread_pool,
        cycle(tx(BOB, EXECUTOR), EXECUTOR, 900),
        cycle(tx(BOB, EXECUTOR), EXECUTOR, 901),
        cycle(tx(BOB, ROUTER), BOB, 899),
        borrowed,
        in_ether,
        through_v4,
        losing,
    ] {
        assert_eq!(all(&tx), [], "{:?}", tx.receipt.logs);
    }
}

#[test]
fn a_claim_with_a_fee_is_no_purchase() {
    let claim = tx(ALICE, VAULT).value(5).send(MEME, VAULT, ALICE, 900);
    assert_eq!(all(&claim.event(VAULT, "Claimed(address,uint256)", &[ALICE], &[900])), []);
}
