//! Why a call gave no answer.

use crate::wire::Refusal;

/// No variant holds a key or a URL.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// CROO answered with an error.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// Nothing was sent.
    #[error("CROO cannot be reached. Check the network and CROO's URL")]
    Unreachable(#[source] reqwest::Error),
    /// The request may have arrived.
    #[error("CROO's reply did not arrive")]
    NoReply(#[source] reqwest::Error),
    /// The reply is not what this call returns.
    #[error("CROO's reply cannot be read. Check CROO's URL")]
    Malformed,
    /// The reply is over 16 MB, or a list has more than 50,000 items.
    #[error("CROO's reply is larger than any that is expected")]
    TooLarge,
    /// The endpoint's URL cannot be used.
    #[error(
        "CROO's URL must start with https://, or with http:// on this machine, since keys are sent to it"
    )]
    BadUrl,
    /// The key cannot go in a header.
    #[error("an SDK key is one word of plain ASCII, which starts with croo_sk_")]
    BadKey,
}

impl Error {
    /// CROO's own answer, if it gave one.
    pub fn refusal(&self) -> Option<&Refusal> {
        if let Self::Refused(refusal) = self { Some(refusal) } else { None }
    }

    /// Whether CROO answered, and its answer passes `test`.
    pub fn is(&self, test: impl FnOnce(&Refusal) -> bool) -> bool {
        self.refusal().is_some_and(test)
    }

    /// Whether the same call may succeed soon.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::NoReply(_))
            || self.is(|refusal| matches!(refusal.status, 408 | 429 | 500..) || refusal.is_nonce_clash())
    }

    /// Whether CROO may have done what was asked. If so, fetch the state before asking again.
    pub fn may_have_acted(&self) -> bool {
        match self {
            Self::Refused(refusal) if refusal.is_nonce_clash() || refusal.is_underfunded() => false,
            Self::Refused(refusal) => matches!(refusal.status, 408 | 500..),
            Self::NoReply(_) | Self::Malformed | Self::TooLarge => true,
            Self::Unreachable(_) | Self::BadUrl | Self::BadKey => false,
        }
    }
}

/// The socket's URL holds the key, and a signed URL is a secret too.
impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        if error.is_connect() || error.is_builder() { Self::Unreachable(error) } else { Self::NoReply(error) }
    }
}
