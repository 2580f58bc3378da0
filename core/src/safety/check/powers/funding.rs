//! Gives the personas tokens: by buying if possible, else from a holder, else by writing storage.

use alloy::primitives::{Address, U256};

use super::super::{controller::owner_of, exit::MINUTE, search::as_account, trade::Trader, trial::Position};
use crate::{
    chain::Tx,
    sim::{Persona, Sim},
    token::{Token, erc20},
};

pub(super) const HOLDERS: [Persona; 3] = [Persona::Buyer, Persona::Bystander, Persona::Stranger];

/// The world after `position`'s purchase, and two more like it.
pub(super) fn buy<'a>(sim: &Sim<'a>, position: &Position) -> Sim<'a> {
    let mut sim = position.resume(sim);
    for persona in &HOLDERS[1..] {
        sim.wait(MINUTE);
        let trader = Trader { wallet: sim.persona(*persona), ..position.trader };
        // A second holder who cannot buy is simply absent from the scene.
        let _ = trader.buy(&mut sim, &position.market, position.wei);
    }
    sim
}

/// For a token that cannot be bought. Each persona gets a hundredth of the supply, where that can be done.
pub(super) fn endow<'a>(sim: &Sim<'a>, token: &Token, known_holders: &[Address]) -> Sim<'a> {
    let address = token.address;
    let balance = |sim: &Sim<'_>, wallet| sim.balance(address, wallet).unwrap_or_default();
    let stored = sim.first_slots(address).into_iter().filter_map(as_account);
    let candidates =
        owner_of(sim, address).into_iter().chain(known_holders.iter().copied().take(8)).chain(stored.take(8));
    let richest =
        candidates.filter(|&holder| sim.code(holder).is_empty()).max_by_key(|&holder| balance(sim, holder));

    let mut sim = sim.clone();
    for wallet in HOLDERS.map(|persona| sim.persona(persona)) {
        let mut fork = sim.clone();
        if let Some(donor) = richest {
            let amount = balance(&sim, donor) / U256::from(100);
            fork.send(donor, &Tx::call(address, &erc20::transferCall { to: wallet, amount }));
        }
        if balance(&fork, wallet).is_zero() {
            write_balance(&mut sim, token, wallet);
        } else {
            sim = fork;
        }
    }
    sim
}

fn write_balance(sim: &mut Sim<'_>, token: &Token, wallet: Address) {
    let supply = sim.view(wallet, token.address, &erc20::totalSupplyCall {}).unwrap_or_default();
    let wanted = match supply / U256::from(100) {
        U256::ZERO => U256::from(10).pow(U256::from(token.decimals.min(24) + 4)),
        share => share,
    };
    if let Some((slot, value)) = sim.credit(token.address, wallet, wanted) {
        sim.store(slot, value);
    }
}
