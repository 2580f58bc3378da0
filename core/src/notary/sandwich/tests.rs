use super::*;
use crate::notary::testing::*;

const BOT: Address = account(0xbb);

fn buy(sender: Address, callee: Address, holder: Address, got: u64) -> Tx {
    tx(sender, callee).swap(POOL, (holder, WETH, 1_000), (holder, MEME, got))
}

fn sell(sender: Address, callee: Address, holder: Address, paid: u64, got: u64) -> Tx {
    tx(sender, callee).swap(POOL, (holder, MEME, paid), (holder, WETH, got))
}

fn front() -> Tx {
    buy(BOB, BOT, BOT, 9_000)
}

fn victim() -> Tx {
    buy(ALICE, ROUTER, ALICE, 8_000)
}

fn back() -> Tx {
    sell(BOB, BOT, BOT, 9_000, 1_100)
}

/// The sandwich around each transaction of one block, or of a block each.
fn found(txs: &[Tx], in_one_block: bool) -> Vec<Option<Sandwich>> {
    let place = |(tx, index): (&Tx, u64)| if in_one_block { tx.clone().at(1, index) } else { tx.clone().at(index, 0) }.receipt;
    let (receipts, network): (Vec<Receipt>, _) =
        (txs.iter().zip(0..).map(place).collect(), Network::default());
    let around: Vec<&Receipt> = receipts.iter().collect();
    receipts
        .iter()
        .map(|own| find(&network, own, &reading::read(&network, own, None).unwrap(), &around))
        .collect()
}

fn victims(txs: &[Tx], in_one_block: bool) -> Vec<usize> {
    found(txs, in_one_block)
        .iter()
        .enumerate()
        .filter_map(|(index, found)| found.as_ref().map(|_| index))
        .collect()
}

#[test]
fn only_those_who_traded_the_same_way_between_are_victims() {
    let txs = [
        front(),
        victim(),
        sell(MAKER, ROUTER, MAKER, 50, 5),
        buy(RELAYER, ROUTER, RELAYER, 7_000),
        back(),
        victim(),
    ];
    for in_one_block in [true, false] {
        assert_eq!(victims(&txs, in_one_block), [1, 3]);
    }
    let sandwich = found(&txs, true).remove(1).unwrap();
    assert_eq!((sandwich.attacker, sandwich.victims, sandwich.gain), (BOB, 2, Some(U256::from(100))));
}

#[test]
fn an_actor_is_a_sender_or_the_contract_that_holds_the_position() {
    let other_sender = sell(MAKER, BOT, BOT, 8_999, 1_100);
    let other_contract = sell(BOB, EXECUTOR, EXECUTOR, 9_000, 1_100);
    for back in [other_sender, other_contract] {
        assert_eq!(victims(&[front(), victim(), back], true), [1]);
    }
    assert_eq!(
        victims(&[buy(BOB, ROUTER, BOB, 9_000), victim(), sell(BOB, ROUTER, BOB, 9_000, 1_100)], true),
        [1]
    );
}

#[test]
fn look_alikes_are_not_accused() {
    let arbitrage = |sells| match sells {
        false => front().swap(OTHER_POOL, (BOT, MEME, 9_000), (BOT, WETH, 1_010)),
        true => tx(BOB, BOT).swap(OTHER_POOL, (BOT, WETH, 1_090), (BOT, MEME, 9_000)).swap(
            POOL,
            (BOT, MEME, 9_000),
            (BOT, WETH, 1_100),
        ),
    };
    let elsewhere = tx(BOB, BOT).swap(OTHER_POOL, (BOT, MEME, 9_000), (BOT, WETH, 1_100));
    for (name, txs) in [
        ("a back-run", vec![victim(), back()]),
        ("arbitrage", vec![arbitrage(false), victim(), arbitrage(true)]),
        (
            "one router",
            vec![buy(BOB, ROUTER, BOB, 9_000), victim(), sell(MAKER, ROUTER, MAKER, 9_000, 1_100)],
        ),
        (
            "one relayer",
            vec![buy(RELAYER, ROUTER, BOB, 9_000), victim(), sell(RELAYER, ROUTER, MAKER, 9_000, 1_100)],
        ),
        ("other amounts", vec![front(), victim(), sell(BOB, BOT, BOT, 4_000, 500)]),
        ("another pool", vec![front(), victim(), elsewhere]),
        ("two purchases", vec![front(), victim(), front()]),
        ("round trips on each side", vec![front(), back(), victim(), front(), back()]),
        (
            "one's own trades",
            vec![buy(ALICE, ROUTER, ALICE, 9_000), victim(), sell(ALICE, ROUTER, ALICE, 9_000, 1_100)],
        ),
    ] {
        assert_eq!(victims(&txs, true), [0; 0], "{name}");
    }
}

#[test]
fn a_round_trip_at_a_loss_counts_only_within_a_block() {
    let txs = [front(), victim(), sell(BOB, BOT, BOT, 9_000, 995)];
    assert_eq!((victims(&txs, true), victims(&txs, false)), (vec![1], vec![]));
}

#[test]
fn thousands_of_swaps_on_every_side_are_searched() {
    let repeated = |sender: Address, paid: (Address, u64), got: (Address, u64)| {
        (0..3_000)
            .fold(tx(sender, ROUTER), |tx, _| tx.swap(POOL, (sender, paid.0, paid.1), (sender, got.0, got.1)))
    };
    let txs = [
        repeated(BOB, (WETH, 10), (MEME, 90)),
        repeated(ALICE, (WETH, 10), (MEME, 80)),
        repeated(BOB, (MEME, 90), (WETH, 11)),
    ];
    assert_eq!(victims(&txs, true), [1]);
}
