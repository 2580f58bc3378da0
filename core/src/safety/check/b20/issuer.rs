//! Who governs a B20 token, and the calls by which they would use their roles and policies.

use alloy::primitives::{Address, B256, U256};

use super::{
    super::search::is_dead,
    rules::{Policy, Rules},
    standard::*,
};
use crate::{
    chain::{Reads, Tx},
    token::erc20,
};

/// Accounts that are asked about, since the standard cannot list a role's holders.
pub(super) const MAX_LEADS: usize = 48;
/// Holders of one role who are made to use it.
const ACTORS_PER_ROLE: usize = 2;

/// Calls in order, each with its sender.
pub(super) type Move = Vec<(Address, Tx)>;

pub(super) struct Issuer<'a> {
    pub(super) rules: &'a Rules,
    pub(super) roles: Vec<(Role, Address)>,
    /// The lead with the largest balance, and that balance.
    pub(super) richest: (Address, U256),
    /// Some role is granted by another than the admin role, whose holders are not sought.
    pub(super) has_deputies: bool,
    /// The serial number of the next policy that anyone creates.
    next_serial: u64,
}

impl<'a> Issuer<'a> {
    /// `None` if a view fails.
    pub(super) fn read(reads: &Reads<'_>, rules: &'a Rules, leads: &[Address]) -> Option<Self> {
        let token = rules.token;
        let next = reads.call(REGISTRY, &new_list(token, BLOCKLIST, token));
        let granters = Role::ALL.map(|role| reads.call(token, &getRoleAdminCall { role: role.id() }));
        let has_deputies = granters != [Some(U256::ZERO); 5];
        let (mut roles, mut richest, mut answered) = (Vec::new(), (Address::ZERO, U256::ZERO), true);
        for &account in leads.iter().take(MAX_LEADS).filter(|&&account| !is_dead(account)) {
            for role in Role::ALL {
                let held = reads.call(token, &hasRoleCall { role: role.id(), account });
                answered &= held.is_some();
                roles.extend((held == Some(true)).then_some((role, account)));
            }
            let balance = reads.call(token, &erc20::balanceOfCall { holder: account }).unwrap_or_default();
            if balance > richest.1 {
                richest = (account, balance);
            }
        }
        answered.then_some(Self { rules, roles, richest, has_deputies, next_serial: next? })
    }

    /// Whether anyone found has a say over transfers or the supply.
    pub(super) fn is_present(&self) -> bool {
        let governs = |policy: &Policy| policy.scope != Scope::SeizeExempt && policy.admin.is_some();
        !self.roles.is_empty() || self.rules.policies.iter().any(governs)
    }

    pub(super) fn pauses(&self) -> Vec<Move> {
        self.uses(Role::Pause, &|_| Tx::call(self.rules.token, &pauseCall { features: vec![TRANSFERS] }))
    }

    /// Doubles the supply, or comes as near to that as the cap allows. An admin lifts the cap first.
    pub(super) fn mints(&self) -> Vec<Move> {
        let Rules { token, supply, cap, .. } = *self.rules;
        let mint = |to, cap: U256| {
            Tx::call(token, &mintCall { to, amount: supply.max(U256::ONE).min(cap.saturating_sub(supply)) })
        };
        let is_capped = cap.saturating_sub(supply) < supply;
        let lifts = |minter| is_capped && self.roles.contains(&(Role::Admin, minter));
        let no_cap = U256::from(u128::MAX);
        let mut mints = self.uses(Role::Mint, &|to| mint(to, if lifts(to) { no_cap } else { cap }));
        for calls in &mut mints {
            if let Some(&(minter, _)) = calls.first().filter(|(minter, _)| lifts(*minter)) {
                calls.insert(0, (minter, Tx::call(token, &updateSupplyCapCall { cap: no_cap })));
            }
        }
        mints
    }

    /// Only a holder whom a policy rejects can lose a balance, so each way is also tried after a rejection.
    pub(super) fn seizures(&self, from: Address, amount: U256) -> Vec<Move> {
        let token = self.rules.token;
        let burns = self.uses(Role::BurnBlocked, &|_| Tx::call(token, &burnBlockedCall { from, amount }));
        let seize = |to| Tx::call(token, &seizeWithMemoCall { from, to, amount, memo: B256::ZERO });
        let mut seizures = Vec::new();
        for (scope, takings) in [(Scope::Sender, burns), (Scope::SeizeExempt, self.uses(Role::Seize, &seize))]
        {
            let rejections = self.rejections(scope, from);
            for taking in takings {
                let alone = rejections.iter().find(|rejection| leader(rejection) == leader(&taking));
                seizures.extend(alone.or(rejections.first()).map(|first| [&first[..], &taking].concat()));
                seizures.push(taking);
            }
        }
        seizures
    }

    /// The ways to make `scope` reject `account`: change one of its policies, or give it a new one.
    pub(super) fn rejections(&self, scope: Scope, account: Address) -> Vec<Move> {
        let policies = self.rules.policies.iter().filter(|policy| policy.scope == scope);
        let mut moves: Vec<Move> = policies.filter_map(|&policy| self.amendment(policy, account)).collect();
        for admin in self.holders(Role::Admin) {
            let create = Tx::call(REGISTRY, &new_list(admin, BLOCKLIST, account));
            let adopt = updatePolicyCall { scope: scope.id(), id: self.next_id(BLOCKLIST) };
            moves.push(vec![(admin, create), (admin, Tx::call(self.rules.token, &adopt))]);
        }
        moves
    }

    fn amendment(&self, policy: Policy, account: Address) -> Option<Move> {
        let (admin, id, inverted) = (policy.admin?, policy.id & !INVERTED, policy.id >= INVERTED);
        let accounts = vec![account];
        let call = |tx| (admin, tx);
        Some(match policy.kind() {
            BLOCKLIST => {
                vec![call(Tx::call(REGISTRY, &updateBlocklistCall { id, listed: !inverted, accounts }))]
            }
            ALLOWLIST => {
                vec![call(Tx::call(REGISTRY, &updateAllowlistCall { id, listed: inverted, accounts }))]
            }
            _ => {
                let kind = if inverted { ALLOWLIST } else { BLOCKLIST };
                // It must combine two lists, and may name one twice.
                let combine = updateCompositeCall { id, children: vec![self.next_id(kind); 2] };
                vec![
                    call(Tx::call(REGISTRY, &new_list(admin, kind, account))),
                    call(Tx::call(REGISTRY, &combine)),
                ]
            }
        })
    }

    /// `tx` from holders of `role`, and from admins once they have given it to themselves.
    fn uses(&self, role: Role, tx: &dyn Fn(Address) -> Tx) -> Vec<Move> {
        let mut moves: Vec<Move> = self.holders(role).map(|holder| vec![(holder, tx(holder))]).collect();
        for admin in self.holders(Role::Admin).filter(|&admin| !self.roles.contains(&(role, admin))) {
            let grant = Tx::call(self.rules.token, &grantRoleCall { role: role.id(), account: admin });
            moves.push(vec![(admin, grant), (admin, tx(admin))]);
        }
        moves
    }

    fn holders(&self, role: Role) -> impl Iterator<Item = Address> + '_ {
        let holders = self.roles.iter().filter(move |(held, _)| *held == role);
        holders.map(|&(_, holder)| holder).take(ACTORS_PER_ROLE)
    }

    fn next_id(&self, kind: u8) -> u64 {
        u64::from(kind) << KIND_SHIFT | self.next_serial
    }
}

/// Who makes the first call.
pub(super) fn leader(calls: &Move) -> Address {
    calls.first().map_or(Address::ZERO, |&(sender, _)| sender)
}

fn new_list(admin: Address, kind: u8, account: Address) -> createPolicyWithAccountsCall {
    createPolicyWithAccountsCall { admin, kind, accounts: vec![account] }
}
