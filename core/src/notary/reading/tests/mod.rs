mod hostile;
mod others;
mod routes;
mod traders;

use alloy::primitives::{Address, U256};

use crate::notary::{DifferenceKind, Fill, testing::Tx};

type Side = (Address, Option<u64>);

fn sides(fill: &Fill) -> (Address, Side, Side) {
    let units = |amount: Option<U256>| amount.map(|amount| amount.to());
    (fill.trader, (fill.token_in, units(fill.amount_in)), (fill.token_out, units(fill.amount_out)))
}

fn all(tx: &Tx) -> Vec<(Address, Side, Side)> {
    tx.fills().iter().map(sides).collect()
}

/// The transaction's one fill, which must be this.
#[track_caller]
fn only(tx: &Tx, trader: Address, paid: Side, got: Side) -> Fill {
    assert_eq!(all(tx), [(trader, paid, got)]);
    tx.fills().remove(0)
}

fn differences(fill: &Fill) -> Vec<(DifferenceKind, u64)> {
    fill.differences.iter().map(|difference| (difference.kind, difference.amount.to())).collect()
}
