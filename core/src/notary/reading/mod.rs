//! Reads the fills out of one receipt, without asking the chain anything.
//!
//! Transfer logs say who paid and who was paid. Swap events say where one token became another, and are then
//! held against those transfers. No router is known by its address or its calldata.

mod account;
mod cast;
mod exchange;
mod flow;
mod ledger;
mod proceeds;
mod relayed;
mod scene;
mod signs;
mod singleton;
#[cfg(test)]
mod tests;
mod trades;

use std::{cell::Cell, collections::BTreeMap};

use alloy::primitives::{Address, U256, address};

pub(super) use account::Reading;
pub(super) use signs::word;

use super::AttestError;
use crate::{chain::Receipt, network::Network};
use account::{Account, Sharing};
use cast::Cast;
use flow::Flow;
use ledger::Ledger;
use trades::Search;

/// More than the gas of one transaction can emit.
const MAX_LOGS: usize = 20_000;
const MAX_FILLS: usize = 200;
/// Steps along trails, of which a real transaction takes a few for each log.
const MAX_STEPS: usize = 500_000;
/// So that Ethereum's records read as well. On Base it has no code, and so no logs.
const ETHEREUM_WETH: Address = address!("0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2");

/// `value` is the transaction's, if that is known.
pub(super) fn read(
    network: &Network,
    receipt: &Receipt,
    value: Option<U256>,
) -> Result<Vec<Reading>, AttestError> {
    if receipt.logs.len() > MAX_LOGS {
        return Err(AttestError::TooLarge);
    }
    let on_ethereum = receipt.logs.iter().any(|log| log.address == ETHEREUM_WETH);
    let weth = if on_ethereum { ETHEREUM_WETH } else { network.weth };
    let (mut readings, steps) = (Vec::new(), Cell::new(MAX_STEPS));
    for scene in scene::scenes(receipt, value) {
        let mut ledger = Ledger::of(&scene, network, weth);
        let cast = Cast::of(&scene, &ledger);
        let exchanges = exchange::exchanges(&scene, &cast, &mut ledger);
        let flow = Flow::new(ledger, exchanges, &cast, &steps);
        let search = Search { scene: &scene, cast: &cast, flow: &flow };
        let trades = search.trades();
        if readings.len() + trades.len().max(cast.owners.len()) > MAX_FILLS {
            return Err(AttestError::TooLarge);
        }
        let mut uses: BTreeMap<(Address, Address), usize> = BTreeMap::new();
        for side in
            trades.iter().flat_map(|trade| [(trade.trader, trade.sold), (trade.recipient, trade.bought)])
        {
            *uses.entry(side).or_default() += 1;
        }
        for trade in &trades {
            let sharing = Sharing {
                payment: uses[&(trade.trader, trade.sold)] > 1,
                receipt: uses[&(trade.recipient, trade.bought)] > 1,
                route: cast.placed_an_order(&scene, trade.trader)
                    || trades.iter().any(|other| {
                        other.trader != trade.trader && !other.reach.moves.is_disjoint(&trade.reach.moves)
                    }),
            };
            readings.push(Account::read(&search, trade, sharing));
        }
    }
    if steps.get() == 0 { Err(AttestError::TooLarge) } else { Ok(readings) }
}

pub(super) fn has_transfers(receipt: &Receipt) -> bool {
    receipt.logs.iter().any(signs::is::<crate::token::erc20::Transfer>)
}
