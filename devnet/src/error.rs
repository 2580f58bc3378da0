use std::{io, path::PathBuf};

use alloy::primitives::B256;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} is missing: run `npm ci && npm run build` in contracts/", .0.display())]
    NotInstalled(PathBuf),
    #[error("{} holds no usable bytecode: run `npm ci && npm run build` in contracts/", .0.display())]
    BadArtifact(PathBuf),
    #[error("cannot use {}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("anvil did not start: {0}")]
    AnvilStart(io::Error),
    #[error("port {0} is taken: stop what listens there, or choose another port")]
    PortTaken(u16),
    #[error("cannot listen on 127.0.0.1: {0}")]
    Listen(io::Error),
    #[error("the node gave no answer: {0}")]
    Unreachable(#[from] reqwest::Error),
    #[error("{method} failed with code {code}: {message}")]
    Rpc { method: String, code: i64, message: String },
    #[error("the node's reply has an unexpected shape: {0}")]
    Reply(#[from] serde_json::Error),
    #[error("the contract's reply has an unexpected shape: {0}")]
    ReturnData(#[from] alloy::sol_types::Error),
    #[error("transaction {hash} reverted: {reason}")]
    Reverted { hash: B256, reason: String },
    #[error("the deposit's amounts give no price that a pool can hold: make both above zero, and closer")]
    PriceOutOfRange,
    #[error("the corpus case `{key}` did not launch: {source}")]
    Launch { key: &'static str, source: Box<Error> },
}

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { path: path.into(), source }
    }
}
