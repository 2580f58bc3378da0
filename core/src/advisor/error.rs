//! Why the Advisor gave no answer.

use std::fmt::Display;

use crate::{chain::ChainError, price::PriceError, swap::QuoteError, token::LookupError};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AdvisorError {
    /// `name` is a field of the tool's input.
    #[error("{cause}")]
    Argument { name: &'static str, cause: String },
    #[error(transparent)]
    Chain(#[from] ChainError),
    #[error(transparent)]
    Lookup(#[from] LookupError),
    #[error(transparent)]
    Quote(#[from] QuoteError),
    /// The question is sound, and the chain does not hold its answer. The text says why.
    #[error("{0}")]
    Unanswerable(String),
}

impl AdvisorError {
    /// Whether what was asked is at fault, so that asking again cannot help.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Argument { .. } | Self::Lookup(_) => true,
            Self::Chain(error) => error.is_bad_input(),
            Self::Quote(error) => error.is_bad_input(),
            Self::Unanswerable(_) => false,
        }
    }
}

impl From<PriceError> for AdvisorError {
    fn from(error: PriceError) -> Self {
        match error {
            PriceError::Chain(error) => error.into(),
            PriceError::Lookup(error) => error.into(),
            PriceError::Unpriced(cause) => Self::Unanswerable(cause.to_string()),
        }
    }
}

#[cfg(feature = "simulate")]
impl From<crate::safety::VetError> for AdvisorError {
    fn from(error: crate::safety::VetError) -> Self {
        match error {
            crate::safety::VetError::Chain(error) => error.into(),
            crate::safety::VetError::Lookup(error) => error.into(),
        }
    }
}

/// Blames the input's field `name` if it could not be read.
pub(crate) fn argument<T>(name: &'static str, read: Result<T, impl Display>) -> Result<T, AdvisorError> {
    read.map_err(|cause| AdvisorError::Argument { name, cause: cause.to_string() })
}
