//! How a B20 token is set up, read through its views: the standard promises no storage layout.

use alloy::primitives::{Address, U256};

use super::{super::search::is_dead, standard::*};
use crate::{chain::Reads, token::erc20};

/// The most lists that one policy combines.
const MAX_CHILDREN: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Rules {
    pub(super) token: Address,
    pub(super) paused: bool,
    pub(super) supply: U256,
    pub(super) cap: U256,
    /// Each scope's own policy, followed by the lists that it combines.
    pub(super) policies: Vec<Policy>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Policy {
    pub(super) scope: Scope,
    /// Inverted if the scope takes the opposite of its answer.
    pub(super) id: u64,
    pub(super) admin: Option<Address>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Unread {
    #[error("this is a B20 token, which only Base's node can run, and the RPC endpoint does not run it")]
    NotRun,
    #[error("it has a B20 token's address and code, but the B20 factory does not confirm it")]
    Unconfirmed,
}

/// An account, and what to call it.
pub(super) type Party = (Address, &'static str);

impl Policy {
    pub(super) fn kind(self) -> u8 {
        ((self.id & !INVERTED) >> KIND_SHIFT) as u8
    }
}

impl Rules {
    pub(super) fn read(reads: &Reads<'_>, token: Address) -> Result<Self, Unread> {
        let confirmed = reads.call(FACTORY, &isB20InitializedCall { token });
        let paused = reads.call_untrusted(token, &isPausedCall { feature: TRANSFERS });
        let supply = reads.call_untrusted(token, &erc20::totalSupplyCall {});
        let cap = reads.call_untrusted(token, &supplyCapCall {});
        let ids = Scope::ALL.map(|scope| reads.call_untrusted(token, &policyIdCall { scope: scope.id() }));
        if confirmed == Some(false) {
            return Err(Unread::Unconfirmed);
        }
        let scoped = Scope::ALL.into_iter().zip(ids).map(|(scope, id)| match (scope, id) {
            // Before the Cobalt upgrade, nothing could be seized.
            (_, Some(ALWAYS_ALLOW)) | (Scope::SeizeExempt, None) => Some(Vec::new()),
            (_, id) => policies(reads, scope, id?),
        });
        // Every scope is asked before any answer is missed, so that they share round trips.
        let policies = scoped.collect::<Vec<_>>().into_iter().collect::<Option<Vec<_>>>();
        let rules = || {
            Some(Self { token, paused: paused?, supply: supply?, cap: cap?, policies: policies?.concat() })
        };
        confirmed.and_then(|_| rules()).ok_or(Unread::NotRun)
    }

    /// The rule that forbids a transfer, as a clause. The parties are its sender, receiver and executor.
    pub(super) fn obstacle(&self, reads: &Reads<'_>, parties: [Party; 3]) -> Option<String> {
        let mut obstacle = self.paused.then(|| "its transfers are paused".into());
        let scopes =
            [(Scope::Sender, "sender"), (Scope::Receiver, "receiver"), (Scope::Executor, "executor")];
        for ((scope, noun), (account, who)) in scopes.into_iter().zip(parties) {
            let Some(policy) = self.policies.iter().find(|policy| policy.scope == scope) else { continue };
            if reads.call(REGISTRY, &isAuthorizedCall { id: policy.id, account }) == Some(false) {
                obstacle.get_or_insert(format!("its {noun} policy rejects {who}"));
            }
        }
        obstacle
    }
}

fn policies(reads: &Reads<'_>, scope: Scope, id: u64) -> Option<Vec<Policy>> {
    let mut ids = vec![id];
    let admin_of = |id| reads.call(REGISTRY, &policyAdminCall { id: id & !INVERTED });
    if (Policy { scope, id, admin: None }).kind() > ALLOWLIST {
        let children = reads.call(REGISTRY, &compositePolicyChildIdsCall { id: id & !INVERTED })?;
        ids.extend(children.iter().take(MAX_CHILDREN).map(|child| child ^ (id & INVERTED)));
    }
    let admins: Vec<_> = ids.iter().map(|&id| admin_of(id)).collect();
    let policy = |(id, admin): (u64, Option<Address>)| {
        Some(Policy { scope, id, admin: Some(admin?).filter(|&admin| !is_dead(admin)) })
    };
    ids.into_iter().zip(admins).map(policy).collect()
}
