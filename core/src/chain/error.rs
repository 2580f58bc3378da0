//! Why the chain could not be read.

use alloy::primitives::Bytes;

/// `endpoint` is a host name only: the rest of a URL may hold an API key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChainError {
    #[error("An RPC URL starts with https:// or http:// and names a host, such as https://mainnet.base.org.")]
    BadUrl,
    #[error("No RPC endpoint is set. Give the URL of one.")]
    NoEndpoint,
    #[error("The RPC endpoint {endpoint} {cause}. Try again, or use another endpoint.")]
    Unavailable { endpoint: String, cause: String },
    #[error("The RPC endpoint {endpoint} refuses {method}: {message}. Use another endpoint.")]
    Refused { endpoint: String, method: &'static str, message: String },
    #[error(
        "The RPC endpoint {endpoint} serves chain {found}, not chain {expected}. Use an endpoint for Base."
    )]
    WrongChain { endpoint: String, found: u64, expected: u64 },
    #[error("The RPC endpoint's reply to {method} could not be read. Use another endpoint.")]
    Malformed { method: &'static str },
    #[error("Block {wanted} does not exist yet; the latest is {latest}.")]
    FutureBlock { wanted: u64, latest: u64 },
    #[error("The call reverted.")]
    Reverted(Bytes),
    #[error("The answer needs more reads than Capo allows itself.")]
    TooManyReads,
}

impl ChainError {
    /// Whether what was asked is at fault, so that asking again cannot help.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::BadUrl | Self::NoEndpoint | Self::FutureBlock { .. })
    }
}
