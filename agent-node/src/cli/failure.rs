//! Why a command gave no answer, and the exit code for that.

use std::{io, path::PathBuf, process::ExitCode};

use capo_core::{
    advisor::AdvisorError,
    chain::ChainError,
    intent::Unclear,
    notary::{AttestError, FileError, HashError},
    price::PriceError,
    safety::{SizeError, VetError},
    swap::{QuoteError, SlippageError},
    token::{InputError, LookupError, NotAWallet},
};
use serde_json::{Value, json};

use super::{mcp::ServeError, node::UsageError};
use crate::{
    attestation::KeyError, config::ConfigError, index::IndexError, journal::JournalError, lookup,
    node::NodeError,
};

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error(transparent)]
    Lookup(#[from] LookupError),
    #[error(transparent)]
    Chain(#[from] ChainError),
    #[error(transparent)]
    Unpriced(capo_core::price::Unpriced),
    #[error(transparent)]
    Slippage(#[from] SlippageError),
    #[error(transparent)]
    Wallet(#[from] NotAWallet),
    #[error(transparent)]
    Quote(#[from] QuoteError),
    #[error(transparent)]
    Advisor(#[from] AdvisorError),
    #[error(transparent)]
    Serve(#[from] ServeError),
    #[error(transparent)]
    Unclear(#[from] Unclear),
    #[error(transparent)]
    Hash(#[from] HashError),
    #[error(transparent)]
    Key(#[from] KeyError),
    #[error(transparent)]
    Attest(#[from] AttestError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Node(#[from] NodeError),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(transparent)]
    Index(#[from] IndexError),
    #[error(transparent)]
    Agents(#[from] lookup::LookupError),
    #[error(transparent)]
    Usage(#[from] UsageError),
    /// There is something to print all the same.
    #[error("{why}")]
    Reported { answer: String, why: String },
    #[error("Cannot read {}: {source}. Give the path of a saved attestation.", .path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("--json and --markdown are two forms of one answer. Give only one.")]
    TwoFormats,
    #[error("Cannot set up HTTPS: {0}. Check that the system's root certificates are installed.")]
    Client(#[from] reqwest::Error),
    #[error("Cannot write the answer as JSON: {0}.")]
    Json(#[from] serde_json::Error),
}

impl Failure {
    pub(super) fn is_bad_input(&self) -> bool {
        match self {
            Self::Config(_) | Self::Input(_) | Self::Size(_) | Self::Lookup(_) => true,
            Self::Slippage(_) | Self::Wallet(_) | Self::Unclear(_) => true,
            Self::Hash(_) | Self::Key(_) | Self::File(_) | Self::Unreadable { .. } | Self::TwoFormats => true,
            Self::Usage(_) => true,
            Self::Index(IndexError::Chain(error)) => error.is_bad_input(),
            Self::Index(error) => matches!(error, IndexError::Url(_)),
            Self::Agents(error) => !matches!(error, lookup::LookupError::Journal(_)),
            Self::Attest(_) | Self::Serve(_) | Self::Journal(_) | Self::Reported { .. } => false,
            Self::Node(error) => error.is_bad_input(),
            Self::Advisor(error) => error.is_bad_input(),
            Self::Quote(error) => error.is_bad_input(),
            Self::Chain(error) => error.is_bad_input(),
            Self::Unpriced(_) | Self::Client(_) | Self::Json(_) => false,
        }
    }

    pub(super) fn exit_code(&self) -> ExitCode {
        ExitCode::from(if self.is_bad_input() { 2 } else { 1 })
    }

    pub(super) fn to_json(&self) -> Value {
        let kind = if self.is_bad_input() { "badInput" } else { "noAnswer" };
        let mut error = json!({ "kind": kind, "message": self.to_string() });
        match self {
            Self::Unclear(question) => error["question"] = question.to_string().into(),
            Self::Attest(AttestError::Pending) => error["transaction"] = "pending".into(),
            Self::Attest(AttestError::Reverted { .. }) => error["transaction"] = "reverted".into(),
            Self::Attest(AttestError::Unknown) => error["transaction"] = "unknown".into(),
            _ => {}
        }
        json!({ "error": error })
    }
}

impl From<VetError> for Failure {
    fn from(error: VetError) -> Self {
        match error {
            VetError::Chain(error) => error.into(),
            VetError::Lookup(error) => error.into(),
        }
    }
}

impl From<PriceError> for Failure {
    fn from(error: PriceError) -> Self {
        match error {
            PriceError::Chain(error) => error.into(),
            PriceError::Lookup(error) => error.into(),
            PriceError::Unpriced(error) => Self::Unpriced(error),
        }
    }
}
