//! What launches and powers are made of. Steps are data, so that listing the cases needs no chain.

use alloy::{
    hex,
    primitives::{Address, Bytes, U256, keccak256},
};

use super::Market;
use crate::{Chain, Result, artifacts};

/// ABI-encodes its arguments as a function's or a constructor's.
macro_rules! encode {
    ($($argument:expr),*) => { alloy::sol_types::SolValue::abi_encode_params(&($($argument,)*)) };
}

/// Calldata, from a signature and its arguments.
macro_rules! call {
    ($signature:literal $(, $argument:expr)*) => {
        $crate::corpus::step::calldata($signature, &$crate::corpus::step::encode!($($argument),*))
    };
}

/// [`Code`], from `File:Contract` in `contracts/src` or an artifact's path in `node_modules`, and the
/// constructor's arguments.
macro_rules! code {
    ($artifact:expr $(, $argument:expr)*) => {
        $crate::corpus::step::Code::Artifact($artifact, $crate::corpus::step::encode!($($argument),*))
    };
}

pub(super) use {call, code, encode};

pub(super) fn calldata(signature: &str, arguments: &[u8]) -> Bytes {
    [&keccak256(signature)[..4], arguments].concat().into()
}

#[derive(Clone, Debug)]
pub enum Code {
    Artifact(&'static str, Vec<u8>),
    /// An EIP-1167 clone of this contract.
    Clone(Address),
}

#[derive(Clone, Debug)]
pub enum Step {
    Send {
        from: Address,
        to: Address,
        value: U256,
        data: Bytes,
    },
    Deploy {
        from: Address,
        code: Code,
    },
    Place {
        from: Address,
        at: Address,
        code: Code,
    },
    /// Gives a wallet the code that an EIP-7702 authorisation would. Nobody has the key to sign one.
    Delegate {
        wallet: Address,
        to: Address,
    },
    Wait {
        seconds: u64,
    },
    AddLiquidity {
        market: Market,
        provider: Address,
        token: Address,
        tokens: U256,
        quoted: U256,
    },
    BurnLiquidity {
        market: Market,
        provider: Address,
        token: Address,
    },
}

impl Step {
    pub(super) fn call(from: Address, to: Address, data: Bytes) -> Self {
        Self::Send { from, to, value: U256::ZERO, data }
    }

    pub(super) fn sender(&self) -> Option<Address> {
        match *self {
            Self::Send { from, .. } | Self::Deploy { from, .. } | Self::Place { from, .. } => Some(from),
            Self::AddLiquidity { provider, .. } | Self::BurnLiquidity { provider, .. } => Some(provider),
            Self::Delegate { .. } | Self::Wait { .. } => None,
        }
    }

    pub(super) fn is_cheat(&self) -> bool {
        matches!(self, Self::Place { .. } | Self::Delegate { .. })
    }

    pub async fn run(&self, chain: &Chain) -> Result<()> {
        match *self {
            Self::Send { from, to, value, ref data } => {
                chain.send(from, to, value, data.clone()).await.map(drop)
            }
            Self::Deploy { from, ref code } => chain.create(from, code.load()?).await.map(drop),
            Self::Place { from, at, ref code } => chain.place(at, from, code.load()?).await,
            Self::Delegate { wallet, to } => {
                chain.set_code(wallet, [&hex!("ef0100"), to.as_slice()].concat()).await
            }
            Self::Wait { seconds } => chain.warp(seconds).await,
            Self::AddLiquidity { market, provider, token, tokens, quoted } => {
                market.add_liquidity(chain, provider, (token, tokens), quoted).await
            }
            Self::BurnLiquidity { market, provider, token } => {
                market.burn_liquidity(chain, provider, token).await
            }
        }
    }
}

impl Code {
    fn load(&self) -> Result<Vec<u8>> {
        match self {
            Self::Artifact(artifact, arguments) => {
                let code = match artifact.split_once(':') {
                    Some((file, name)) => artifacts::own_in(file, name)?,
                    None => artifacts::packaged(artifact)?,
                };
                Ok([&code[..], arguments].concat())
            }
            Self::Clone(target) => {
                let (before, after) = (
                    hex!("3d602d80600a3d3981f3363d3d373d3d3d363d73"),
                    hex!("5af43d82803e903d91602b57fd5bf3"),
                );
                Ok([&before, target.as_slice(), &after].concat())
            }
        }
    }
}
