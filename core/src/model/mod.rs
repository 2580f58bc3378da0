//! The optional language model. It words answers and reads requests, and nothing that it says is taken on trust.

mod clause;
mod guard;
mod mask;
mod prose;

use std::time::Duration;

pub use guard::Contradiction;
pub use prose::{Unworded, may_word, word};

/// How long a front door waits for a model's whole reply.
pub const MODEL_TIMEOUT: Duration = Duration::from_secs(15);

/// A front door's way to its model.
pub trait Model {
    /// The model's reply, within [`MODEL_TIMEOUT`].
    fn complete(&self, prompt: &Prompt) -> impl Future<Output = Result<String, ModelError>>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    /// Capo's own words only.
    pub system: String,
    pub user: String,
}

/// Quotes nothing that the endpoint sent, since providers echo keys in their errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("The model could not be reached. Check its endpoint.")]
    Unreachable,
    #[error("The model did not answer in time.")]
    TimedOut,
    #[error("The model's endpoint answered with HTTP {0}. Check the key and the model's name.")]
    Refused(u16),
    #[error("The model's reply could not be read.")]
    Malformed,
}
