//! Why the index could not be updated.

use capo_core::{chain::ChainError, network::chain_name};

use crate::journal::JournalError;

#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error(
        "The RPC endpoint {endpoint} refuses the logs that the index is made of: {cause}. Give an endpoint that \
         serves eth_getLogs for old blocks, with --rpc-url or as `index.rpc_urls` in the config."
    )]
    NoLogs { endpoint: String, cause: String },
    #[error(
        "The index is of {}, and the endpoint serves {}. Use another endpoint, or another journal.",
        chain_name(*.indexed), chain_name(*.served)
    )]
    OtherChain { indexed: u64, served: u64 },
    #[error("CROO's contracts are not on {}. Use an endpoint for Base.", chain_name(*.0))]
    NotDeployed(u64),
    #[error(transparent)]
    Chain(#[from] ChainError),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(transparent)]
    Croo(#[from] croo::Error),
    #[error("`croo.url`: {0}.")]
    Url(croo::Error),
    #[error("Cannot set up HTTPS: {0}. Check that the system's root certificates are installed.")]
    Client(reqwest::Error),
}

impl IndexError {
    /// Whether only the operator can mend it.
    pub(super) fn is_lasting(&self) -> bool {
        matches!(self, Self::NoLogs { .. } | Self::OtherChain { .. } | Self::NotDeployed(_))
    }

    /// For anyone to read, and so without the endpoint's name.
    pub(super) fn public(&self) -> &'static str {
        match self {
            Self::NoLogs { .. } => {
                "The node's endpoint refuses logs. Its operator must set `index.rpc_urls` to one that serves them."
            }
            Self::OtherChain { .. } | Self::NotDeployed(_) => "The node's endpoint serves another chain.",
            _ => "The node could not read the chain at its last try.",
        }
    }
}
