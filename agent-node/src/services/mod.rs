//! What the node sells. A service reads a request and answers it, and knows nothing of orders.

mod advisor;
mod listing;
mod lookup;
mod notary;
mod scribe;

use alloy::primitives::Address;
use capo_core::{chain::ChainError, notary::Key, text::list};
use croo::wire::Requirements;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

pub use self::listing::{Listing, MAX_DELIVERIES, Margin};
use self::{advisor::Advisor, lookup::Lookup, notary::Notary, scribe::Scribe};
use crate::{desk::NativeDesk, journal::Journal};

/// Room for an attestation, or a portfolio of 1,000 tokens, several times over.
pub const MAX_REQUIREMENTS_BYTES: usize = 256 << 10;

trait Service {
    type Request;

    fn listing() -> Listing;

    fn read(requirements: Requirements, tools: &Tools) -> Result<Self::Request, Unserved>;

    /// Gives the text to deliver. It runs once before the order is accepted and again when it is paid, so it must
    /// change nothing.
    async fn serve(request: Self::Request, tools: &Tools) -> Result<String, Unserved>;
}

pub(crate) struct Tools {
    pub(crate) desk: NativeDesk,
    pub(crate) journal: Journal,
    pub(crate) notary_key: Option<Key>,
    /// Of every agent that this operator runs, as they become known.
    pub(crate) own_wallets: watch::Sender<Vec<Address>>,
}

/// Why a request gets no answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unserved {
    #[error("{0}")]
    Never(String),
    #[error("{0}")]
    NotNow(String),
    /// The cause names the operator's endpoint, and so is not for the buyer.
    #[error("Base cannot be read just now. Try again in a minute.")]
    Chain(#[from] ChainError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Offering {
    Advisor,
    Notary,
    Scribe,
    Lookup,
}

impl Offering {
    pub const ALL: [Self; 4] = [Self::Advisor, Self::Notary, Self::Scribe, Self::Lookup];

    /// Its key in the config.
    pub fn key(self) -> &'static str {
        match self {
            Self::Advisor => "advisor",
            Self::Notary => "notary",
            Self::Scribe => "scribe",
            Self::Lookup => "lookup",
        }
    }

    pub fn listing(self) -> Listing {
        match self {
            Self::Advisor => Advisor::listing(),
            Self::Notary => Notary::listing(),
            Self::Scribe => Scribe::listing(),
            Self::Lookup => Lookup::listing(),
        }
    }

    pub(crate) async fn serve(self, requirements: &str, tools: &Tools) -> Result<String, Unserved> {
        match self {
            Self::Advisor => answer::<Advisor>(requirements, tools).await,
            Self::Notary => answer::<Notary>(requirements, tools).await,
            Self::Scribe => answer::<Scribe>(requirements, tools).await,
            Self::Lookup => answer::<Lookup>(requirements, tools).await,
        }
    }
}

impl TryFrom<String> for Offering {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        let unknown =
            || format!("there is no service `{key}`. There are {}", list(&Self::ALL.map(Self::key)));
        Self::ALL.into_iter().find(|offering| offering.key() == key).ok_or_else(unknown)
    }
}

pub(crate) fn check_size(requirements: &str) -> Result<(), Unserved> {
    let too_large =
        || Unserved::never(format!("The requirements are over {} kB.", MAX_REQUIREMENTS_BYTES >> 10));
    if requirements.len() > MAX_REQUIREMENTS_BYTES { Err(too_large()) } else { Ok(()) }
}

async fn answer<S: Service>(requirements: &str, tools: &Tools) -> Result<String, Unserved> {
    check_size(requirements)?;
    let schema = S::listing().requirement_schema;
    let fields = Vec::from_iter(schema.iter().map(|field| field.name.as_str()));
    S::serve(S::read(Requirements::read(requirements, &fields), tools)?, tools).await
}

impl Unserved {
    fn never(why: impl ToString) -> Self {
        Self::Never(why.to_string())
    }
}

/// A store's form sends every field, filled in or not.
fn is_blank(value: &serde_json::Value) -> bool {
    value.is_null()
        || value.as_str().is_some_and(|text| text.trim().is_empty())
        || value.as_array().is_some_and(Vec::is_empty)
}
