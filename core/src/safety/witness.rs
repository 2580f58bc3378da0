//! The proof behind a finding: transactions that anyone can send again, and who can send them.

use alloy::primitives::{Address, B256, Bytes, U256};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    amount::Units,
    chain::Tx,
    text::{duration, short_address},
};

/// "This account makes this call, and this is what happens."
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Witness {
    /// The decisive call: the last use of the power or, if no power is needed, the trade that goes wrong.
    pub caller: Address,
    pub to: Address,
    #[schemars(with = "String")]
    pub calldata: Bytes,
    /// What follows from it, in a sentence.
    pub effect: String,
    /// Everything from the report's block on. Replaying these ends with `balances`.
    pub steps: Vec<Step>,
    pub balances: Vec<Balance>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    /// Seconds after the report's block. Base makes five blocks in each.
    pub after_seconds: u64,
    pub purpose: Purpose,
    #[serde(flatten)]
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// Gives ordinary wallets a position.
    Setup,
    /// A controller acts.
    Power,
    /// A holder feels the effect.
    Test,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Action {
    Send {
        from: Address,
        #[serde(flatten)]
        tx: Tx,
        gas_limit: u64,
        succeeds: bool,
    },
    /// Sets a new wallet's ETH.
    Fund {
        account: Address,
        #[serde(with = "Units")]
        wei: U256,
    },
    /// Writes a balance directly, where no pool or holder can supply one.
    Store { account: Address, slot: B256, value: B256 },
    /// A wallet's key holder points it at a contract's code (EIP-7702).
    Delegate { account: Address, to: Address },
}

/// What `holder` has of `token`, where the zero address is ETH.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Balance {
    pub token: Address,
    pub holder: Address,
    #[serde(with = "Units")]
    pub units: U256,
}

/// Who holds a power, followed to the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Controller {
    /// For `anyone`, a new wallet that stands for them.
    pub address: Address,
    #[serde(flatten)]
    pub kind: ControllerKind,
    /// The contracts through which it acts, nearest the token first.
    pub via: Vec<Address>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ControllerKind {
    Anyone,
    Wallet,
    Multisig {
        threshold: u64,
        signers: u64,
    },
    Timelock {
        delay_seconds: u64,
    },
    Bridge,
    /// None of the above.
    Contract,
}

impl Controller {
    /// To begin a sentence: `A 2-of-3 multisig (0x1234…abcd)`.
    pub fn name(&self) -> String {
        let what = match self.kind {
            ControllerKind::Anyone => return "Anyone".into(),
            ControllerKind::Wallet => "One wallet".into(),
            ControllerKind::Multisig { threshold, signers } => format!("A {threshold}-of-{signers} multisig"),
            ControllerKind::Timelock { delay_seconds } => {
                format!("A timelock with a delay of {}", duration(delay_seconds))
            }
            ControllerKind::Bridge => "Base's bridge".into(),
            ControllerKind::Contract => "A contract".into(),
        };
        format!("{what} ({})", short_address(self.address))
    }
}
