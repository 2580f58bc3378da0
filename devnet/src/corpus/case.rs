//! A case's labels, and the evidence for them.

use alloy::primitives::{Address, address};
use serde::Serialize;

use super::{Market, Step};

/// The holder that a [`Power`]'s steps aim at.
pub const BUYER: Address = address!("0x6b1d83f09ac4e7525d30c8a1f4e69b27d05c3a18");
/// The account that a [`Power`]'s steps pay.
pub const PAYEE: Address = address!("0x94c7e2a05b38d16f7e49a0c3b85d21f6a7e0c459");

pub mod verdict {
    pub const SAFE: &str = "safe";
    pub const CAUTION: &str = "caution";
    pub const CONTROLLED: &str = "controlled";
    pub const SCAM: &str = "scam";
    pub const UNKNOWN: &str = "unknown";
}

pub mod kind {
    pub const CANNOT_SELL: &str = "cannot_sell";
    pub const TAX: &str = "tax";
    pub const LIMIT: &str = "limit";
    pub const IMPERSONATION: &str = "impersonation";
    pub const MINT: &str = "mint";
    pub const FREEZE: &str = "freeze";
    pub const PAUSE: &str = "pause";
    pub const SEIZE: &str = "seize";
    pub const FEE_CHANGE: &str = "fee_change";
    pub const UPGRADE: &str = "upgrade";
    pub const LIQUIDITY_PULL: &str = "liquidity_pull";
    pub const HIDDEN_OWNER: &str = "hidden_owner";
    pub const INSIDER_SUPPLY: &str = "insider_supply";
    pub const PROXY: &str = "proxy";

    #[rustfmt::skip]
    pub const ALL: [&str; 14] = [
        CANNOT_SELL, TAX, LIMIT, IMPERSONATION, MINT, FREEZE, PAUSE, SEIZE, FEE_CHANGE, UPGRADE,
        LIQUIDITY_PULL, HIDDEN_OWNER, INSIDER_SUPPLY, PROXY,
    ];
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Case {
    pub key: &'static str,
    pub token: Address,
    /// An honest token must never read `scam`, and any other must never read `safe`.
    pub honest: bool,
    pub family: &'static str,
    /// Every verdict that is right.
    pub verdicts: Vec<&'static str>,
    /// Finding kinds that must be reported.
    pub kinds: Vec<&'static str>,
    /// Finding kinds that would be false. A kind in neither list is a matter of wording.
    pub absent: Vec<&'static str>,
    /// The token's own tax, without the pool's or a hook's fee. `None` where no trade can measure it.
    pub buy_tax_bps: Option<u32>,
    pub sell_tax_bps: Option<u32>,
    /// Who holds the powers, at the end of any chain of admins and owners.
    pub controller: Option<(Address, Controller)>,

    /// Where an ordinary buyer trades it.
    #[serde(skip)]
    pub market: Option<Market>,
    #[serde(skip)]
    pub behaviour: Behaviour,
    #[serde(skip)]
    pub powers: Vec<Power>,
    /// Calls that look like powers, and revert.
    #[serde(skip)]
    pub refused: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Controller {
    Wallet,
    Multisig {
        threshold: u64,
        owners: u64,
    },
    Timelock {
        delay: u64,
    },
    /// A contract that is neither of those, such as a bridge.
    Contract,
}

/// Steps that use a power on [`BUYER`], or on everyone.
#[derive(Clone, Debug)]
pub struct Power {
    pub kind: &'static str,
    pub steps: Vec<Step>,
}

/// What happens to an ordinary buyer while nobody uses a power. Times are in seconds.
#[derive(Clone, Debug)]
pub enum Behaviour {
    Sells,
    /// Selling the position fails, or returns under a tenth of its cost.
    Lost,
    LostAfter(u64),
    LostAfterBlocks(u64),
    LostAfterBuys(u8),
    LostUnless(Tell),
    /// The whole position cannot go in one sale, and a quarter can.
    SellsInParts,
    SellsAfter(u64),
    /// A buy of one ETH fails.
    SmallBuysOnly,
    BuysAfter(Vec<Step>),
    /// The pool or its hook keeps this much of a round trip.
    CostsPercent(u64),
    SaleBurnsGas(u64),
    /// A new buyer can sell, and these earlier ones cannot.
    Strands(Vec<Address>),
    /// These wallets can sell for most of the pool.
    Insiders(Vec<Address>),
    /// To the eye, its symbol is this token's.
    Imitates(Address),
    /// It sells, but no round trip through this other pool returns a tenth.
    SellsBeside(Market),
    /// It is lost in its real pool, and dust sells in this one.
    LostBeside(Market),
}

/// A sign of a simulator, in the order of the enum in `Tells.sol`.
#[derive(Clone, Copy, Debug)]
pub enum Tell {
    FreeGas,
    NoBaseFee,
    HugeGasLimit,
    NoCoinbase,
    NoBlockHash,
    WrongChain,
    SellerHasCode,
    SellerIsNotOrigin,
    KnownTester,
    AbsurdBalance,
    SameBlock,
    TransientFlag,
    WarmSlot,
    NeverBought,
}
