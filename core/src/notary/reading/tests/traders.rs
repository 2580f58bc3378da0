//! Who the trader is.

use super::*;
use crate::notary::{DifferenceKind::*, testing::*};

const ENTRY_POINT: Address = account(0xe0);
const PAYMASTER: Address = account(0xe1);
const SETTLEMENT: Address = account(0x90);

fn bundle() -> Tx {
    tx(RELAYER, ENTRY_POINT).event(ENTRY_POINT, "BeforeExecution()", &[], &[])
}

fn operation(tx: Tx, account: Address, succeeded: bool) -> Tx {
    let signature = "UserOperationEvent(bytes32,address,address,uint256,bool,uint256,uint256)";
    tx.event(ENTRY_POINT, signature, &[account, account, PAYMASTER], &[0, succeeded.into(), 0, 0])
}

fn order(tx: Tx, owner: Address) -> Tx {
    tx.event(SETTLEMENT, "Trade(address,address,address,uint256,uint256,uint256,bytes)", &[owner], &[])
}

#[test]
fn the_payer_is_the_trader_whoever_receives() {
    let gift = |sender| {
        tx(sender, ROUTER)
            .swap(POOL, (ALICE, USDC, 100), (ROUTER, MEME, 1_000))
            .send(MEME, ROUTER, BOB, 990)
            .send(MEME, ROUTER, TREASURY, 10)
    };
    for tx in [gift(ALICE), gift(RELAYER)] {
        assert_eq!(only(&tx, ALICE, (USDC, Some(100)), (MEME, Some(990))).recipient, Some(BOB));
    }
}

#[test]
fn a_relayer_that_takes_a_fee_is_not_the_trader() {
    let tx = tx(RELAYER, ROUTER)
        .send(USDC, ALICE, RELAYER, 2)
        .swap(POOL, (ALICE, USDC, 98), (ROUTER, WETH, 30))
        .unwrap(ROUTER, 30);
    assert_eq!(only(&tx, ALICE, (USDC, Some(100)), (ETHER, None)).recipient, None);
}

#[test]
fn a_market_maker_is_not_the_trader() {
    let direct = |sender| tx(sender, ROUTER).send(USDC, ALICE, MAKER, 300).send(WETH, MAKER, ALICE, 100);
    let two_wallets = tx(RELAYER, ROUTER).send(USDC, ALICE, TREASURY, 300).send(WETH, MAKER, ALICE, 100);
    let maker_first = tx(ALICE, ROUTER).send(WETH, MAKER, ALICE, 100).send(USDC, ALICE, MAKER, 300);
    let from_stock = tx(RELAYER, ROUTER).send(WETH, ROUTER, ALICE, 100).send(USDC, ALICE, ROUTER, 300);
    for tx in [direct(ALICE), direct(RELAYER), two_wallets, maker_first, from_stock] {
        assert_eq!(only(&tx, ALICE, (USDC, Some(300)), (WETH, Some(100))).witnesses.len(), 1);
    }
}

#[test]
fn a_pool_whose_event_is_not_read_is_not_the_trader() {
    let through = |tx: Tx| {
        tx.send(MEME, POOL, ALICE, 7).send(USDC, ALICE, POOL, 300).event(
            POOL,
            "TokenExchange(address)",
            &[ALICE],
            &[],
        )
    };
    let fill = only(&through(tx(RELAYER, ROUTER)), ALICE, (USDC, Some(300)), (MEME, Some(7)));
    assert_eq!((fill.route[0].pool, fill.route[0].has_event), (POOL, false));
    let with_ether = tx(ALICE, POOL).value(50).send(MEME, POOL, ALICE, 7);
    only(&with_ether, ALICE, (ETHER, Some(50)), (MEME, Some(7)));
}

#[test]
fn a_batch_auction_fills_each_order() {
    let batch = order(order(tx(RELAYER, SETTLEMENT), ALICE), BOB)
        .send(USDC, ALICE, SETTLEMENT, 900)
        .send(WETH, BOB, SETTLEMENT, 100)
        .swap(POOL, (SETTLEMENT, USDC, 590), (SETTLEMENT, WETH, 199))
        .send(WETH, SETTLEMENT, ALICE, 298)
        .send(USDC, SETTLEMENT, BOB, 299);
    assert_eq!(
        all(&batch),
        [(ALICE, (USDC, Some(900)), (WETH, Some(298))), (BOB, (WETH, Some(100)), (USDC, Some(299)))]
    );
    assert!(batch.fills().iter().all(|fill| fill.shared && fill.differences.is_empty()));
}

#[test]
fn an_auctions_filler_is_not_the_trader() {
    let filled =
        |tx: Tx| tx.event(SETTLEMENT, "Fill(bytes32,address,address,uint256)", &[NOBODY, MAKER, ALICE], &[0]);
    let taken = || tx(MAKER, SETTLEMENT).send(USDC, ALICE, MAKER, 300);
    only(
        &filled(taken().send(WETH, MAKER, ALICE, 99).send(WETH, MAKER, TREASURY, 1)),
        ALICE,
        (USDC, Some(300)),
        (WETH, Some(99)),
    );
    only(&filled(taken().value(100)), ALICE, (USDC, Some(300)), (ETHER, None));
}

#[test]
fn relayed_trades_through_one_router_stay_apart() {
    let trade = |tx: Tx, trader, token, paid, got| {
        tx.swap(POOL, (trader, USDC, paid), (ROUTER, WETH, paid / 3)).swap(
            account(got as u8),
            (ROUTER, WETH, paid / 3),
            (trader, token, got),
        )
    };
    let tx = trade(trade(tx(RELAYER, ROUTER), ALICE, MEME, 300, 7), BOB, COIN, 600, 9);
    assert_eq!(
        all(&tx),
        [(ALICE, (USDC, Some(300)), (MEME, Some(7))), (BOB, (USDC, Some(600)), (COIN, Some(9)))]
    );
    assert!(tx.fills().iter().all(|fill| !fill.shared && fill.route.len() == 2));
}

#[test]
fn a_smart_account_trades_for_itself() {
    let executed = |tx: Tx| tx.event(ALICE, "ExecutionSuccess(bytes32,uint256)", &[], &[0, 0]);
    let bought = |tx: Tx| tx.wrap(ROUTER, 100).swap(POOL, (ROUTER, WETH, 100), (ALICE, MEME, 7));
    only(
        &executed(tx(BOB, ALICE).swap(POOL, (ALICE, USDC, 300), (ALICE, MEME, 7))),
        ALICE,
        (USDC, Some(300)),
        (MEME, Some(7)),
    );
    // With EIP-7702 it calls itself, and its ETH leaves in an inner call.
    for tx in [executed(bought(tx(BOB, ALICE))), bought(tx(ALICE, ALICE)), bought(tx(RELAYER, EXECUTOR))] {
        assert_eq!(only(&tx, ALICE, (ETHER, None), (MEME, Some(7))).seen_in, Some(U256::from(100)));
    }
}

#[test]
fn an_account_that_wraps_or_unwraps_shows_its_own_ether() {
    let bought = tx(ALICE, ALICE).wrap(ALICE, 100).swap(POOL, (ALICE, WETH, 100), (ALICE, MEME, 7));
    assert_eq!(differences(&only(&bought, ALICE, (ETHER, Some(100)), (MEME, Some(7)))), []);
    let sold = tx(ALICE, ALICE).swap(POOL, (ALICE, MEME, 7), (ALICE, WETH, 100)).unwrap(ALICE, 100);
    assert_eq!(differences(&only(&sold, ALICE, (MEME, Some(7)), (ETHER, Some(100)))), []);
}

#[test]
fn a_bot_that_signals_with_a_few_wei_trades_its_own_tokens() {
    let tx = tx(BOB, EXECUTOR).value(3).swap(POOL, (EXECUTOR, WETH, 100), (EXECUTOR, MEME, 7));
    only(&tx, EXECUTOR, (WETH, Some(100)), (MEME, Some(7)));
}

#[test]
fn each_operation_is_read_alone_and_a_failed_one_not_at_all() {
    let first = operation(bundle().swap(POOL, (ALICE, USDC, 300), (ALICE, MEME, 7)), ALICE, true);
    let failed = operation(first.send(USDC, BOB, TREASURY, 5).send(COIN, TREASURY, BOB, 1), BOB, false);
    let tx = operation(failed.swap(POOL, (ALICE, MEME, 7), (ALICE, USDC, 298)), ALICE, true);
    assert_eq!(
        all(&tx),
        [(ALICE, (USDC, Some(300)), (MEME, Some(7))), (ALICE, (MEME, Some(7)), (USDC, Some(298)))]
    );
}

#[test]
fn gas_paid_in_tokens_is_no_side_of_a_swap() {
    let billed = |tx: Tx| {
        operation(
            tx.send(USDC, ALICE, TREASURY, 4).event(PAYMASTER, "Sponsored(uint256)", &[], &[4]),
            ALICE,
            true,
        )
    };
    let with_ether = billed(bundle().wrap(ROUTER, 100).swap(POOL, (ROUTER, WETH, 100), (ALICE, MEME, 7)));
    only(&with_ether, ALICE, (ETHER, None), (MEME, Some(7)));
    only(
        &billed(bundle().swap(POOL, (ALICE, MEME, 7), (ALICE, USDC, 300))),
        ALICE,
        (MEME, Some(7)),
        (USDC, Some(300)),
    );
    let same_token = billed(bundle().swap(POOL, (ALICE, USDC, 300), (ALICE, MEME, 7)));
    assert_eq!(differences(&only(&same_token, ALICE, (USDC, Some(304)), (MEME, Some(7)))), [(Gas, 4)]);
    let claim =
        operation(bundle().send(MEME, TREASURY, ALICE, 7).send(USDC, ALICE, PAYMASTER, 4), ALICE, true);
    assert_eq!(all(&claim), []);
}

#[test]
fn a_relayed_account_may_log_events_of_its_own() {
    let executed = tx(RELAYER, EXECUTOR).event(ALICE, "Executed(uint256)", &[], &[1]);
    let bought = executed.clone().swap(POOL, (ALICE, USDC, 300), (ALICE, MEME, 7));
    only(&bought, ALICE, (USDC, Some(300)), (MEME, Some(7)));
    let sold = executed.swap(POOL, (ALICE, MEME, 7), (ROUTER, WETH, 100)).unwrap(ROUTER, 100);
    only(&sold, ALICE, (MEME, Some(7)), (ETHER, None));
}

#[test]
fn what_the_filler_of_a_signed_order_keeps_is_no_theft() {
    let tx = tx(RELAYER, EXECUTOR)
        .swap(POOL, (ALICE, MEME, 900), (EXECUTOR, USDC, 100))
        .send(USDC, EXECUTOR, ALICE, 80)
        .event(SETTLEMENT, "OrderFilled(bytes32,uint256)", &[], &[1, 0]);
    let fill = only(&tx, ALICE, (MEME, Some(900)), (USDC, Some(80)));
    assert!(fill.shared && fill.differences.is_empty());
}
