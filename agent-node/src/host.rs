//! HTTP and time for the core, on tokio.

use std::time::{Duration, SystemTime};

use capo_core::chain::{Host, HttpReply, MAX_REPLY_BYTES, REQUEST_TIMEOUT, TransportError};
use reqwest::{Client, header::CONTENT_TYPE, redirect::Policy};

const USER_AGENT: &str = concat!("capo/", env!("CARGO_PKG_VERSION"));

#[derive(Clone, Debug)]
pub struct NativeHost {
    client: Client,
}

impl NativeHost {
    pub fn new() -> reqwest::Result<Self> {
        Ok(Self { client: Client::builder().timeout(REQUEST_TIMEOUT).user_agent(USER_AGENT).build()? })
    }
}

/// For requests with a key in a header, which a redirect would take to another host.
pub(crate) fn keyed_client() -> reqwest::Result<Client> {
    Client::builder().redirect(Policy::none()).user_agent(USER_AGENT).build()
}

impl Host for NativeHost {
    async fn post(&self, url: &str, body: String) -> Result<HttpReply, TransportError> {
        let failed = |error: reqwest::Error| match error.is_timeout() {
            true => TransportError::TimedOut,
            false => TransportError::Unreachable,
        };
        let request = self.client.post(url).header(CONTENT_TYPE, "application/json").body(body);
        let mut response = request.send().await.map_err(failed)?;
        let mut reply = HttpReply { status: response.status().as_u16(), body: Vec::new() };
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            reply.body.extend(chunk);
            if reply.body.len() > MAX_REPLY_BYTES {
                return Err(TransportError::TooLarge);
            }
        }
        Ok(reply)
    }

    async fn sleep(&self, duration: Duration) {
        tokio::time::sleep(duration).await;
    }

    fn now(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }
}
