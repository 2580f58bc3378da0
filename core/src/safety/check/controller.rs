//! What kind of account holds a power.

use alloy::{
    primitives::{Address, U256, address},
    sol,
};
use revm::bytecode::opcode::{CALL, DELEGATECALL};

use super::{Controller, ControllerKind, search::is_dead};
use crate::{
    sim::{Persona, Sim, runs_in_node},
    token::delegate_of,
};

/// Mints and burns tokens that are bridged from Ethereum.
const STANDARD_BRIDGE: Address = address!("0x4200000000000000000000000000000000000010");
/// Moves tokens between Superchain networks at their holder's request, so it controls nothing.
pub(super) const SUPERCHAIN_BRIDGE: Address = address!("0x4200000000000000000000000000000000000028");
const MAX_LINKS: usize = 4;

sol! {
    function owner() returns (address);
    function getOwner() returns (address);
    /// A Safe's, and the older Gnosis wallet's.
    function getOwners() returns (address[]);
    function getThreshold() returns (uint256);
    function required() returns (uint256);
    /// OpenZeppelin's timelock, and Compound's.
    function getMinDelay() returns (uint256);
    function delay() returns (uint256);
}

impl Controller {
    /// Whether the account itself makes any call that its keepers like.
    pub(super) fn acts_freely(&self) -> bool {
        self.via.is_empty() && self.kind != ControllerKind::Contract
    }
}

/// What a contract says, which may be a decoy. `None` if it does not say.
pub(super) fn owner_of(sim: &Sim<'_>, contract: Address) -> Option<Address> {
    // The B20 standard has no owner, and asking would end the run.
    if runs_in_node(contract) {
        return None;
    }
    let asker = sim.persona(Persona::Stranger);
    sim.view(asker, contract, &ownerCall {}).or_else(|| sim.view(asker, contract, &getOwnerCall {}))
}

/// Follows `account` through the contracts that it belongs to. `None` if it can never make a call.
pub(super) fn identify(sim: &Sim<'_>, mut account: Address) -> Option<Controller> {
    let mut via = Vec::new();
    loop {
        let kind = kind_of(sim, account)?;
        let owner = (kind == ControllerKind::Contract).then(|| owner_of(sim, account)).flatten();
        match owner.filter(|&owner| !is_dead(owner) && owner != account && via.len() < MAX_LINKS) {
            Some(owner) => via.push(std::mem::replace(&mut account, owner)),
            None => return Some(Controller { address: account, kind, via }),
        }
    }
}

fn kind_of(sim: &Sim<'_>, account: Address) -> Option<ControllerKind> {
    if sim.is_persona(account) {
        return Some(ControllerKind::Anyone);
    } else if account == STANDARD_BRIDGE {
        return Some(ControllerKind::Bridge);
    }
    let code = sim.code(account);
    if code.is_empty() || delegate_of(&code).is_some() {
        return Some(ControllerKind::Wallet);
    } else if !code.contains(&CALL) && !code.contains(&DELEGATECALL) {
        return None;
    }
    let asker = sim.persona(Persona::Stranger);
    let small = |number: Option<U256>| number.and_then(|number| u64::try_from(number).ok());
    let threshold = small(
        sim.view(asker, account, &getThresholdCall {}).or_else(|| sim.view(asker, account, &requiredCall {})),
    );
    let delay = small(
        sim.view(asker, account, &getMinDelayCall {}).or_else(|| sim.view(asker, account, &delayCall {})),
    );
    Some(match (threshold.zip(sim.view(asker, account, &getOwnersCall {})), delay) {
        (Some((threshold, owners)), _) => {
            ControllerKind::Multisig { threshold, signers: owners.len() as u64 }
        }
        (None, Some(delay_seconds)) => ControllerKind::Timelock { delay_seconds },
        (None, None) => ControllerKind::Contract,
    })
}
