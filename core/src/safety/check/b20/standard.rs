//! The parts of the B20 standard that bear on a holder, as of Base's Denim upgrade.

use alloy::{
    primitives::{Address, B256, address, keccak256},
    sol,
};

pub(super) const FACTORY: Address = address!("0xB20f000000000000000000000000000000000000");
pub(super) const REGISTRY: Address = address!("0x8453000000000000000000000000000000000002");

/// The feature that, once paused, stops every transfer.
pub(super) const TRANSFERS: u8 = 0;

/// A policy's id holds this flag, which negates it, then its kind, then a serial number.
pub(super) const INVERTED: u64 = 1 << 63;
pub(super) const KIND_SHIFT: u32 = 56;
pub(super) const BLOCKLIST: u8 = 0;
pub(super) const ALLOWLIST: u8 = 1;
/// The last kind, after the union. Both combine lists.
pub(super) const INTERSECTION: u8 = 3;
/// Stands in a scope that was never given a policy.
pub(super) const ALWAYS_ALLOW: u64 = 0;

sol! {
    function isB20Initialized(address token) returns (bool);

    function isPaused(uint8 feature) returns (bool);
    function policyId(bytes32 scope) returns (uint64);
    function supplyCap() returns (uint256);
    function hasRole(bytes32 role, address account) returns (bool);
    function getRoleAdmin(bytes32 role) returns (uint256);
    function grantRole(bytes32 role, address account);
    function updatePolicy(bytes32 scope, uint64 id);
    function updateSupplyCap(uint256 cap);
    function pause(uint8[] features);
    function mint(address to, uint256 amount);
    function burnBlocked(address from, uint256 amount);
    function seizeWithMemo(address from, address to, uint256 amount, bytes32 memo);

    function isAuthorized(uint64 id, address account) returns (bool);
    function policyAdmin(uint64 id) returns (address);
    function compositePolicyChildIds(uint64 id) returns (uint64[]);
    function createPolicyWithAccounts(address admin, uint8 kind, address[] accounts) returns (uint64);
    function updateBlocklist(uint64 id, bool listed, address[] accounts);
    function updateAllowlist(uint64 id, bool listed, address[] accounts);
    function updateComposite(uint64 id, uint64[] children);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Admin,
    Mint,
    Pause,
    BurnBlocked,
    Seize,
}

/// Whom a policy is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Sender,
    Receiver,
    /// The caller of a transfer: a router, in a sale.
    Executor,
    /// Whoever this policy rejects can be seized.
    SeizeExempt,
}

impl Role {
    pub(super) const ALL: [Self; 5] = [Self::Admin, Self::Mint, Self::Pause, Self::BurnBlocked, Self::Seize];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Admin => "DEFAULT_ADMIN_ROLE",
            Self::Mint => "MINT_ROLE",
            Self::Pause => "PAUSE_ROLE",
            Self::BurnBlocked => "BURN_BLOCKED_ROLE",
            Self::Seize => "SEIZE_ROLE",
        }
    }

    pub(super) fn id(self) -> B256 {
        if self == Self::Admin { B256::ZERO } else { keccak256(self.name()) }
    }
}

impl Scope {
    pub(super) const ALL: [Self; 4] = [Self::Sender, Self::Receiver, Self::Executor, Self::SeizeExempt];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Sender => "TRANSFER_SENDER_POLICY",
            Self::Receiver => "TRANSFER_RECEIVER_POLICY",
            Self::Executor => "TRANSFER_EXECUTOR_POLICY",
            Self::SeizeExempt => "SEIZE_EXEMPT_POLICY",
        }
    }

    pub(super) fn id(self) -> B256 {
        keccak256(self.name())
    }
}
