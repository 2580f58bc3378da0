//! What a route does to a trader's amounts.

use super::*;
use crate::notary::{DifferenceKind::*, Verdict, testing::*};

#[test]
fn an_aggregators_fees_and_surplus_are_each_named() {
    let tx = tx(ALICE, ROUTER)
        .send(USDC, ALICE, EXECUTOR, 10_000)
        .send(USDC, EXECUTOR, TREASURY, 85)
        .swap(POOL, (EXECUTOR, USDC, 5_000), (ROUTER, MEME, 500))
        .swap(OTHER_POOL, (EXECUTOR, USDC, 4_915), (ROUTER, MEME, 490))
        .send(MEME, ROUTER, ALICE, 985);
    let fill = only(&tx, ALICE, (USDC, Some(10_000)), (MEME, Some(985)));
    assert_eq!(differences(&fill), [(Fee, 85), (Kept, 5)]);
}

#[test]
fn a_router_that_keeps_a_fifth_fails() {
    let tx = tx(ALICE, ROUTER)
        .swap(POOL, (ALICE, USDC, 100), (ROUTER, MEME, 1_000))
        .send(MEME, ROUTER, ALICE, 800);
    assert_eq!(differences(&tx.fills()[0]), [(Unexplained, 200)]);
    assert_eq!(tx.attestation().verdict, Verdict::Fail);
}

#[test]
fn a_refund_is_not_part_of_the_price() {
    let tokens = tx(ALICE, ROUTER)
        .send(USDC, ALICE, EXECUTOR, 1_000)
        .swap(POOL, (EXECUTOR, USDC, 300), (ALICE, MEME, 7))
        .send(USDC, EXECUTOR, ROUTER, 700)
        .send(USDC, ROUTER, ALICE, 700);
    assert_eq!(differences(&only(&tokens, ALICE, (USDC, Some(300)), (MEME, Some(7)))), []);

    let bought = |wrapped| {
        tx(ALICE, ROUTER).value(1_000).wrap(ROUTER, wrapped).swap(POOL, (ROUTER, WETH, 800), (ALICE, MEME, 7))
    };
    assert_eq!(
        differences(&only(&bought(1_000).unwrap(ROUTER, 200), ALICE, (ETHER, Some(800)), (MEME, Some(7)))),
        []
    );
    // No log shows this one.
    assert_eq!(
        differences(&only(&bought(800), ALICE, (ETHER, Some(1_000)), (MEME, Some(7)))),
        [(Untraded, 200)]
    );
}

#[test]
fn a_tokens_own_sale_and_liquidity_are_not_the_traders() {
    let swap_back = |tx: Tx| {
        tx.swap(POOL, (MEME, MEME, 9_000), (ROUTER, WETH, 900))
            .unwrap(ROUTER, 900)
            .send(MEME, MEME, POOL, 4_000)
            .wrap(ROUTER, 400)
            .send(WETH, ROUTER, POOL, 400)
            .send(POOL, NOBODY, TREASURY, 20)
            .event(POOL, "Mint(address,uint256,uint256)", &[ROUTER], &[4_000, 400])
    };
    let sale = swap_back(tx(ALICE, ROUTER).send(MEME, ALICE, MEME, 50))
        .swap(POOL, (ALICE, MEME, 950), (ROUTER, WETH, 90))
        .unwrap(ROUTER, 90);
    let fill = only(&sale, ALICE, (MEME, Some(1_000)), (ETHER, None));
    assert_eq!(
        (fill.seen_out, fill.route.len(), differences(&fill)),
        (Some(U256::from(90)), 1, vec![(Tax, 50)])
    );

    assert_eq!(all(&swap_back(tx(ALICE, MEME)).send(MEME, ALICE, MEME, 50).send(MEME, ALICE, BOB, 950)), []);
}

#[test]
fn a_token_may_be_its_own_router() {
    let tx = tx(ALICE, MEME)
        .send(MEME, ALICE, MEME, 900)
        .swap(POOL, (MEME, MEME, 900), (MEME, WETH, 90))
        .unwrap(MEME, 90);
    assert_eq!(only(&tx, ALICE, (MEME, Some(900)), (ETHER, None)).seen_out, Some(U256::from(90)));
}

#[test]
fn a_dividend_paid_during_a_sale_is_not_its_proceeds() {
    let tx = tx(ALICE, ROUTER)
        .send(MEME, ALICE, POOL, 950)
        .send(USDC, TREASURY, ALICE, 3)
        .send(WETH, POOL, ROUTER, 90)
        .swapped(POOL, false, 950, 90)
        .unwrap(ROUTER, 90);
    only(&tx, ALICE, (MEME, Some(950)), (ETHER, None));
}

#[test]
fn a_tax_is_found_however_the_token_logs_it() {
    let bought = || tx(ALICE, ROUTER).send(USDC, ALICE, POOL, 10);
    let split = bought().send(MEME, POOL, TREASURY, 50).send(MEME, POOL, ALICE, 950);
    let clawed = bought().send(MEME, POOL, ALICE, 1_000).send(MEME, ALICE, MEME, 50);
    for tx in [split, clawed] {
        let fill = only(&tx.swapped(POOL, true, 10, 1_000), ALICE, (USDC, Some(10)), (MEME, Some(950)));
        assert_eq!(differences(&fill), [(Tax, 50)]);
    }
    let sold = tx(ALICE, ROUTER)
        .send(MEME, ALICE, POOL, 1_000)
        .send(MEME, POOL, MEME, 50)
        .send(USDC, POOL, ALICE, 9);
    assert_eq!(differences(&sold.swapped(POOL, false, 950, 9).fills()[0]), [(Tax, 50)]);
}

#[test]
fn an_exact_output_route_runs_backwards() {
    let tx = tx(ALICE, ROUTER)
        .send(MEME, OTHER_POOL, ALICE, 7)
        .swap(POOL, (ALICE, USDC, 300), (OTHER_POOL, WETH, 100))
        .swapped(OTHER_POOL, true, 100, 7);
    assert_eq!(only(&tx, ALICE, (USDC, Some(300)), (MEME, Some(7))).route.len(), 2);
}

#[test]
fn a_route_may_pass_where_no_log_follows() {
    // Native ETH goes into a pool whose event Capo does not read.
    let native = tx(ALICE, ROUTER)
        .swap(POOL, (ALICE, USDC, 300), (ROUTER, WETH, 100))
        .unwrap(ROUTER, 100)
        .send(MEME, MAKER, ALICE, 7);
    let vault = tx(ALICE, ROUTER)
        .send(USDC, ALICE, COIN, 300)
        .send(COIN, NOBODY, ROUTER, 290)
        .event(COIN, "Deposit(address,address,uint256,uint256)", &[ROUTER, ROUTER], &[300, 290])
        .swap(POOL, (ROUTER, COIN, 290), (ALICE, MEME, 7));
    for tx in [native, vault] {
        assert_eq!(only(&tx, ALICE, (USDC, Some(300)), (MEME, Some(7))).witnesses.len(), 1);
    }
}

#[test]
fn several_tokens_into_one_are_a_fill_each() {
    let tx = tx(ALICE, ROUTER).swap(POOL, (ALICE, MEME, 10), (ALICE, USDC, 100)).swap(
        OTHER_POOL,
        (ALICE, COIN, 20),
        (ALICE, USDC, 50),
    );
    assert_eq!(
        all(&tx),
        [(ALICE, (MEME, Some(10)), (USDC, Some(100))), (ALICE, (COIN, Some(20)), (USDC, Some(50)))]
    );
}

#[test]
fn v4_settles_a_split_and_its_fee_in_few_transfers() {
    let tx = tx(ALICE, ROUTER)
        .v4(1, ROUTER, 600, 6_100)
        .v4(2, ROUTER, 400, 77)
        .v4(3, ROUTER, 77, 3_900)
        .send(MEME, ALICE, MANAGER, 1_000)
        .send(USDC, MANAGER, TREASURY, 25)
        .send(USDC, MANAGER, ALICE, 9_975);
    let fill = only(&tx, ALICE, (MEME, Some(1_000)), (USDC, Some(9_975)));
    assert_eq!((fill.route.len(), differences(&fill)), (3, vec![(Fee, 25)]));
}

#[test]
fn v4_takes_and_pays_native_ether() {
    let bought = tx(ALICE, ROUTER).value(1_000).v4(1, ROUTER, 990, 70_000).send(MEME, MANAGER, ALICE, 70_000);
    assert_eq!(
        differences(&only(&bought, ALICE, (ETHER, Some(1_000)), (MEME, Some(70_000)))),
        [(Untraded, 10)]
    );
    let sold = tx(ALICE, ROUTER).v4(1, ROUTER, 70_000, 990).send(MEME, ALICE, MANAGER, 70_000);
    assert_eq!(only(&sold, ALICE, (MEME, Some(70_000)), (ETHER, None)).seen_out, Some(U256::from(990)));
}

#[test]
fn a_hooks_own_swap_is_left_out_and_its_take_is_noted() {
    let fees_sold = |tx: Tx| {
        tx.v4(1, HOOK, 5_000, 48)
            .send(MEME, HOOK, MANAGER, 5_000)
            .send(WETH, MANAGER, HOOK, 48)
            .send(WETH, HOOK, TREASURY, 48)
    };
    let sale = fees_sold(tx(ALICE, ROUTER).v4(1, ROUTER, 100_000, 1_000))
        .send(MEME, ALICE, MANAGER, 100_000)
        .send(WETH, MANAGER, ROUTER, 998)
        .unwrap(ROUTER, 998);
    let fill = only(&sale, ALICE, (MEME, Some(100_000)), (ETHER, None));
    assert_eq!(
        (fill.seen_out, fill.route.len(), differences(&fill)),
        (Some(U256::from(998)), 1, vec![(Hook, 2)])
    );
}

#[test]
fn a_hook_that_takes_most_of_a_swap_leaves_the_fill_to_the_transfers() {
    let bought = tx(ALICE, ROUTER)
        .v4(1, ROUTER, 1_000, 900_000)
        .send(USDC, ALICE, MANAGER, 1_000)
        .send(MEME, MANAGER, ALICE, 90_000);
    only(&bought, ALICE, (USDC, Some(1_000)), (MEME, Some(90_000)));
    let sold = tx(ALICE, ROUTER)
        .v4(1, ROUTER, 200, 900_000)
        .send(USDC, ALICE, MANAGER, 1_000)
        .send(MEME, MANAGER, ALICE, 900_000);
    only(&sold, ALICE, (USDC, Some(1_000)), (MEME, Some(900_000)));
}

#[test]
fn a_venue_whose_event_is_not_read_may_pay_in_ether() {
    let paid = || tx(ALICE, ROUTER).send(MEME, ALICE, POOL, 900);
    let from_its_weth = paid().unwrap(POOL, 90);
    assert_eq!(only(&from_its_weth, ALICE, (MEME, Some(900)), (ETHER, None)).seen_out, Some(U256::from(90)));

    let logged = |by| paid().event(by, "TokenExchange(address,int128,uint256,int128,uint256)", &[], &[]);
    only(&logged(POOL), ALICE, (MEME, Some(900)), (ETHER, None));
    assert_eq!(all(&logged(MEME)), []);
}
