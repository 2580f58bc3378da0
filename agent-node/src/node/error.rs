//! Why the node cannot start, and why one step of it failed.

use std::{io, net::SocketAddr};

use capo_core::chain::ChainError;

use super::api::{LEAST_SECRET_LENGTH, SECRET_VARIABLE};
use crate::{
    attestation::{KEY_VARIABLE, KeyError},
    config::key_variable,
    journal::JournalError,
};

#[derive(Debug, thiserror::Error)]
pub(crate) enum NodeError {
    #[error(
        "The config has no agents. Add an [agents.NAME] section, as the file that `capo init` writes shows."
    )]
    NoAgents,
    #[error("The config has no agent of that name. It has {0}.")]
    NoSuchAgent(String),
    #[error("The config has several agents: {0}. Say with --as which one pays.")]
    WhichAgent(String),
    #[error("{} is not set. Set it to that agent's SDK key, from CROO's dashboard.", key_variable(.0))]
    NoKey(String),
    #[error("{} does not hold an SDK key, which is one word that starts with croo_sk_.", key_variable(.0))]
    BadKey(String),
    #[error("{} and {} hold the same key. Each agent has its own.", key_variable(.0), key_variable(.1))]
    SharedKey(String, String),
    #[error("CROO refuses the key in {}. Copy it again from the dashboard.", key_variable(.0))]
    RefusedKey(String),
    #[error(
        "CROO shows no agent with the id of `agents.{0}.id`, or no wallet for it. Copy the id from the dashboard."
    )]
    UnknownAgent(String),
    #[error("CROO does not answer. Check `croo.url` and the network, and try again.")]
    NoCroo,
    #[error("`croo.url`: {0}.")]
    Url(croo::Error),
    #[error(
        "The Notary needs a key to sign with. Set {KEY_VARIABLE} to 64 hexadecimal digits, as `openssl rand -hex 32` gives."
    )]
    NoNotaryKey,
    #[error(transparent)]
    NotaryKey(#[from] KeyError),
    #[error(
        "The HTTP API will not start without its secret. Set {SECRET_VARIABLE} to at least {LEAST_SECRET_LENGTH} \
         characters, or pass --no-api."
    )]
    NoSecret,
    #[error("CAPO_WEBHOOK_URL is not a URL that starts with https:// or http://.")]
    Webhook,
    #[error("Cannot listen on {address}: {source}. Change `api.listen`.")]
    Listen { address: SocketAddr, source: io::Error },
    #[error(
        "Another `capo serve` runs the agent `{0}` on this journal. Stop it, or choose other agents with --only."
    )]
    Taken(String),
    #[error("The node lost its lock on the journal, and stopped so that no two act at once. Start it again.")]
    LockLost,
    #[error(transparent)]
    Journal(#[from] JournalError),
}

impl NodeError {
    pub(crate) fn is_bad_input(&self) -> bool {
        !matches!(
            self,
            Self::Listen { .. } | Self::Taken(_) | Self::LockLost | Self::NoCroo | Self::Journal(_)
        )
    }
}

/// It is logged, and the step is tried again.
#[derive(Debug, thiserror::Error)]
pub(super) enum Setback {
    #[error(transparent)]
    Croo(#[from] croo::Error),
    #[error(transparent)]
    Chain(#[from] ChainError),
    #[error(transparent)]
    Journal(#[from] JournalError),
}
