//! What the logs tell of each account in a scene, so that no pool, router or hook is taken for a trader.

use std::collections::BTreeSet;

use alloy::primitives::Address;

use super::{
    MAX_FILLS,
    ledger::{Ledger, UNSEEN},
    scene::Scene,
    signs::{self, Cow, UniswapX, V4},
};
use crate::{lean::add_new, venue::SwapEvent};

#[derive(Default)]
pub(super) struct Cast {
    /// Emitters of Swap events.
    pub pools: BTreeSet<Address>,
    pub tokens: BTreeSet<Address>,
    /// Contracts that took a deposit, lent, or changed liquidity.
    pub custodians: BTreeSet<Address>,
    /// The pools among them.
    pub funded: BTreeSet<Address>,
    /// Those that moved V4 liquidity themselves, as launchpads' hooks do in every swap.
    pub hooks: BTreeSet<Address>,
    /// Smart accounts that logged their own execution.
    pub wallets: BTreeSet<Address>,
    /// Whose orders an auction settled, and who filled them.
    pub owners: Vec<Address>,
    pub fillers: BTreeSet<Address>,
    /// Whether a venue or a router logged a swap whose amounts Capo does not read.
    pub has_other_swap: bool,
    pub has_limit_order: bool,
    /// Emitters of any log, and callers of V4 pools.
    contracts: BTreeSet<Address>,
}

impl Cast {
    pub(super) fn of(scene: &Scene<'_>, ledger: &Ledger<'_>) -> Self {
        let mut cast = Self::default();
        cast.tokens.extend(ledger.moves.iter().map(|moved| moved.asset));
        let mut managers = Vec::new();
        for log in scene.logs {
            cast.contracts.insert(log.address);
            if let Some(event) = SwapEvent::decode(log).filter(|event| event.pool != scene.principal) {
                cast.pools.insert(event.pool);
                cast.contracts.extend(event.id().map(|_| event.sender));
            } else if let Some(provider) = signs::named::<V4::ModifyLiquidity>(log, 2) {
                cast.hooks.insert(provider);
                managers.push(log.address);
            } else if signs::is_custody(log) && log.address != ledger.weth {
                cast.custodians.insert(log.address);
                cast.funded.extend(signs::is_liquidity(log).then_some(log.address));
            } else if signs::is_of_a_wallet(log) {
                cast.wallets.insert(log.address);
            } else if !cast.tokens.contains(&log.address) {
                cast.has_other_swap |= signs::is_other_swap(log);
                cast.has_limit_order |= signs::is_limit_order(log);
                cast.fillers.extend(signs::named::<UniswapX::Fill>(log, 2));
                let owner = signs::named::<Cow::Trade>(log, 1).or(signs::named::<UniswapX::Fill>(log, 3));
                if let Some(owner) = owner.filter(|_| cast.owners.len() <= MAX_FILLS) {
                    add_new(&mut cast.owners, &owner);
                }
            }
        }
        managers.retain(|manager| !cast.pools.contains(manager));
        cast.custodians.extend(&managers);
        cast.funded.extend(managers);
        cast
    }

    /// Whether it is a part of a market, whatever its tokens did.
    pub(super) fn is_machinery(&self, account: Address) -> bool {
        [Address::ZERO, UNSEEN].contains(&account)
            || [&self.pools, &self.tokens, &self.custodians, &self.hooks]
                .iter()
                .any(|set| set.contains(&account))
    }

    /// A contract that logs events of its own is one, unless it is a wallet or the very contract that was called.
    pub(super) fn is_venue(&self, scene: &Scene<'_>, account: Address) -> bool {
        self.contracts.contains(&account) && !self.wallets.contains(&account) && scene.callee != Some(account)
    }

    /// Whether a filler gave it the price that it signed, and kept whatever the route made beyond that.
    pub(super) fn placed_an_order(&self, scene: &Scene<'_>, trader: Address) -> bool {
        self.owners.contains(&trader) || self.has_limit_order && trader != scene.principal
    }

    /// Whether someone else may have traded on its behalf.
    pub(super) fn could_trade(&self, scene: &Scene<'_>, account: Address) -> bool {
        !self.is_machinery(account) && !self.is_venue(scene, account) && !self.fillers.contains(&account)
    }
}
