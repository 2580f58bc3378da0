//! Logs that lie, and logs of any size.

use proptest::prelude::*;

use super::*;
use crate::{
    network::Network,
    notary::{AttestError, DifferenceKind::*, Verdict, reading::read, testing::*},
    testing::{any_units, seeded},
};

fn honest() -> Tx {
    tx(ALICE, ROUTER).swap(POOL, (ALICE, USDC, 300), (ALICE, MEME, 7_000))
}

#[test]
fn an_event_that_the_transfers_contradict_fails() {
    let paid = || tx(ALICE, ROUTER).send(USDC, ALICE, POOL, 300).send(MEME, POOL, ALICE, 7_000);
    for (recorded, gap) in [((300, 7_700), 700), ((300, 6_000), 1_000), ((301, 7_000), 1)] {
        let tx = paid().swapped(POOL, true, recorded.0, recorded.1);
        assert_eq!(
            differences(&only(&tx, ALICE, (USDC, Some(300)), (MEME, Some(7_000)))),
            [(Unexplained, gap)]
        );
        assert_eq!(tx.attestation().verdict, Verdict::Fail);
    }
    assert_eq!(differences(&paid().swapped(POOL, true, 300, 7_001).fills()[0]), [(Rounding, 1)]);
}

#[test]
fn a_tax_that_no_log_shows_is_accused_only_in_a_listed_token_or_a_disowned_pool() {
    const WHOLE: u64 = 402_346_504_245_662;
    let bought = |token, got| {
        tx(ALICE, ROUTER)
            .send(COIN, ALICE, POOL, 300)
            .send(token, POOL, ALICE, got)
            .swapped(POOL, true, 300, WHOLE)
    };
    let sold = |logged| {
        tx(ALICE, ROUTER)
            .send(MEME, ALICE, POOL, logged)
            .send(USDC, POOL, ALICE, 9)
            .swapped(POOL, true, WHOLE, 9)
    };
    let verdict = |tx: &Tx, verified| {
        let mut attestation = tx.attestation();
        attestation.pools[0].verified = verified;
        attestation.conclude();
        attestation.verdict
    };
    let taxed = WHOLE - WHOLE / 20;
    for tx in [bought(MEME, taxed), sold(WHOLE + WHOLE / 19), sold(WHOLE - WHOLE / 333)] {
        assert_eq!(differences(&tx.fills()[0])[0].0, Unlogged);
        assert_eq!(
            [Some(true), None, Some(false)].map(|verified| verdict(&tx, verified)),
            [Verdict::Inconclusive, Verdict::Inconclusive, Verdict::Fail]
        );
    }
    for tx in [bought(USDC, taxed), bought(MEME, taxed - 1_000), bought(MEME, WHOLE / 2), sold(WHOLE / 2)] {
        assert_eq!(verdict(&tx, Some(true)), Verdict::Fail, "{:?}", tx.receipt.logs);
    }
}

#[test]
fn an_event_with_no_transfers_is_no_swap() {
    assert_eq!(all(&tx(ALICE, POOL).swapped(POOL, true, 300, 7)), []);
    assert_eq!(all(&tx(ALICE, POOL).value(300).v4(1, ALICE, 300, 7)), []);
    assert_eq!(all(&tx(ALICE, POOL).send(USDC, ALICE, POOL, 300).swapped(POOL, true, 300, 7)), []);
}

#[test]
fn forged_logs_beside_a_swap_change_nothing() {
    let operation = "UserOperationEvent(bytes32,address,address,uint256,bool,uint256,uint256)";
    for tx in [
        honest().send(COIN, ALICE, BOB, 1_000_000),
        honest().send(COIN, POOL, ALICE, 1_000_000),
        honest().swapped(OTHER_POOL, true, 1, 1_000_000),
        honest().event(COIN, "Withdrawal(address,uint256)", &[ALICE], &[5]),
        honest().event(COIN, operation, &[BOB, BOB, BOB], &[0; 4]),
    ] {
        assert_eq!(tx.fills(), honest().fills(), "{:?}", tx.receipt.logs);
    }
}

#[test]
fn an_amount_that_no_token_could_hold_is_not_shown() {
    let once = tx(ALICE, ROUTER).send(MEME, ALICE, MAKER, U256::MAX).send(USDC, MAKER, ALICE, 1);
    assert_eq!(once.fills()[0].amount_in, Some(U256::MAX));
    assert_eq!(once.send(MEME, ALICE, MAKER, U256::MAX).fills()[0].amount_in, None);
}

#[test]
fn a_route_of_thousands_of_logs_is_read_and_a_tangle_is_refused() {
    let split = (0..5_000).fold(tx(ALICE, ROUTER).send(USDC, ALICE, ROUTER, 15_000), |tx, _| {
        tx.swap(POOL, (ROUTER, USDC, 3), (ROUTER, MEME, 7))
    });
    only(&split.send(MEME, ROUTER, ALICE, 35_000), ALICE, (USDC, Some(15_000)), (MEME, Some(35_000)));

    let payer = |index: u64| Address::from_word(U256::from(index + 1).into());
    let paid = (0..5_000).fold(tx(RELAYER, ROUTER), |tx, index| tx.send(USDC, payer(index), ROUTER, 1));
    let tangle = (0..5_000).fold(paid, |tx, index| tx.send(USDC, ROUTER, payer(5_000 + index), 1));
    assert_eq!(
        read(&Network::default(), &tangle.swapped(POOL, true, 1, 1).send(MEME, POOL, BOB, 1).receipt, None)
            .err(),
        Some(AttestError::TooLarge)
    );
}

fn any_tx() -> impl Strategy<Value = Tx> {
    let account = || prop::sample::select(&[ALICE, BOB, ROUTER, MAKER, POOL, MANAGER, MEME, NOBODY][..]);
    let token = prop::sample::select(&[WETH, USDC, MEME][..]);
    let step = (0..8, token, account(), account(), 0..5u64, 0..5u64, any_units());
    (account(), 0..3u64, prop::collection::vec(step, 0..14)).prop_map(|(to, value, steps)| {
        steps.into_iter().fold(tx(ALICE, to).value(value), |tx, (kind, token, from, to, a, b, units)| {
            match kind {
                0 => tx.wrap(to, a),
                1 => tx.unwrap(from, a),
                2 => tx.swapped(POOL, true, a, b),
                3 => tx.v4(a as u8, ROUTER, a, b),
                4 => tx.send(token, from, to, units),
                _ => tx.send(token, from, to, a),
            }
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5_000, ..seeded() })]

    #[test]
    fn any_logs_are_read_and_no_pool_is_a_trader(tx in any_tx()) {
        let attestation = tx.attestation();
        for fill in &attestation.fills {
            prop_assert_ne!(fill.token_in, fill.token_out);
            prop_assert!(!fill.trader.is_zero() && attestation.pools.iter().all(|pool| pool.pool != fill.trader));
        }
    }

    #[test]
    fn the_differences_add_up(paid in 100..1_000_000u64, got in 100..1_000_000u64, cuts in [0..9u64, 0..9, 0..9, 0..9]) {
        let traded = paid - cuts[0] - cuts[1];
        let tx = tx(ALICE, ROUTER)
            .send(MEME, ALICE, MEME, cuts[0])
            .send(MEME, ALICE, ROUTER, paid - cuts[0])
            .swap(POOL, (ROUTER, MEME, traded), (EXECUTOR, USDC, got))
            .send(USDC, EXECUTOR, TREASURY, cuts[2])
            .send(USDC, EXECUTOR, ALICE, got - cuts[2] - cuts[3]);
        let fill = only(&tx, ALICE, (MEME, Some(paid)), (USDC, Some(got - cuts[2] - cuts[3])));
        prop_assert_eq!(differences(&fill).iter().map(|(_, amount)| amount).sum::<u64>(), cuts.iter().sum::<u64>());
    }
}
