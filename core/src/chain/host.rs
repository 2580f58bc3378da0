//! What the core needs from the platform that runs it.

use std::time::Duration;

/// How long a host waits for a whole reply.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// The largest reply that a host reads.
pub const MAX_REPLY_BYTES: usize = 12 << 20;

/// HTTP and time. The futures need not be `Send`, so one body serves wasm and tokio.
pub trait Host {
    /// Posts JSON, within [`REQUEST_TIMEOUT`] and [`MAX_REPLY_BYTES`]. Any status counts as a reply, since
    /// endpoints explain their refusals in the body.
    fn post(&self, url: &str, body: String) -> impl Future<Output = Result<HttpReply, TransportError>>;

    fn sleep(&self, duration: Duration) -> impl Future<Output = ()>;

    /// The time since the Unix epoch.
    fn now(&self) -> Duration;
}

#[derive(Clone, Debug)]
pub struct HttpReply {
    pub status: u16,
    pub body: Vec<u8>,
}

/// Carries no URL, because endpoints keep API keys in theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TransportError {
    #[error("could not be reached")]
    Unreachable,
    #[error("did not answer in time")]
    TimedOut,
    #[error("sent a reply that is too large")]
    TooLarge,
}
