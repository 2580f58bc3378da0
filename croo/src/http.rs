//! Where CROO is, and how its replies are read.

use std::{net::IpAddr, time::Duration};

use backon::{ExponentialBuilder, Retryable};
use reqwest::{Method, RequestBuilder, Url, redirect::Policy};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Discovery, Error, wire::Refusal};

/// CROO itself. It has no testnet.
pub const API_URL: &str = "https://api.croo.network";

pub(crate) const TIMEOUT: Duration = Duration::from_secs(30);
pub(crate) const MAX_REPLY_BYTES: usize = 16 << 20;
const READ_RETRIES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_times(3).with_jitter();

/// A CROO server, and a pool of connections that its clients share.
#[derive(Clone, Debug)]
pub struct Endpoint {
    pub(crate) url: Url,
    pub(crate) http: reqwest::Client,
}

impl Endpoint {
    /// `url` is [`API_URL`], or that of a stand-in. Plain HTTP is refused unless it is on this machine.
    pub fn new(url: &str) -> Result<Self, Error> {
        let url = Url::parse(url.trim()).map_err(|_| Error::BadUrl)?;
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        if url.scheme() != "https" && !(url.scheme() == "http" && is_local) {
            return Err(Error::BadUrl);
        }
        // A redirect would take the key's header to another host, and only HTTP/1 upgrades to a socket.
        let http =
            reqwest::Client::builder().redirect(Policy::none()).http1_only().connect_timeout(TIMEOUT / 3);
        let http = if is_local { http.no_proxy() } else { http };
        Ok(Self { url, http: http.user_agent(concat!("croo-rs/", env!("CARGO_PKG_VERSION"))).build()? })
    }

    /// The public catalogue, which needs no key.
    pub fn discovery(&self) -> Discovery {
        Discovery::new(self.clone())
    }

    /// Each part of `path` is escaped, so an id stays an id.
    pub(crate) fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.url.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(["backend", "v1"]).extend(path);
        }
        self.http.request(method, url).timeout(TIMEOUT)
    }
}

/// Sends a request once, and gives the body of its reply.
pub(crate) async fn send(request: RequestBuilder) -> Result<Vec<u8>, Error> {
    let mut response = request.send().await?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend(chunk);
        if body.len() > MAX_REPLY_BYTES {
            return Err(Error::TooLarge);
        }
    }
    match response.status() {
        status if status.is_success() => Ok(body),
        status => Err(Refusal::read(status.as_u16(), &body).into()),
    }
}

/// Sends a request that changes nothing, and again if it fails in passing.
pub(crate) async fn read(request: impl Fn() -> RequestBuilder) -> Result<Vec<u8>, Error> {
    (|| send(request())).retry(READ_RETRIES).when(Error::is_transient).await
}

pub(crate) fn whole<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(|_| Error::Malformed)
}

/// One field of a reply. If it is absent it reads as `null`, which only an `Option` accepts.
pub(crate) fn part<T: DeserializeOwned>(body: &[u8], name: &str) -> Result<T, Error> {
    let mut reply: serde_json::Map<String, Value> = whole(body)?;
    serde_json::from_value(reply.remove(name).unwrap_or_default()).map_err(|_| Error::Malformed)
}

/// A list in a reply, which is left out when it is empty.
pub(crate) fn list<T: DeserializeOwned>(body: &[u8], name: &str) -> Result<Vec<T>, Error> {
    part(body, name).map(Option::unwrap_or_default)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_never_sent_in_the_clear_and_an_id_never_leaves_its_place() {
        for url in ["http://croo.example", "ftp://127.0.0.1", "api.croo.network", "http://localhost.example"]
        {
            assert!(matches!(Endpoint::new(url), Err(Error::BadUrl)), "{url}");
        }
        let request = Endpoint::new("http://[::1]:9/").unwrap().request(Method::GET, &["orders", "a/pay?x#"]);
        assert_eq!(
            request.build().unwrap().url().as_str(),
            "http://[::1]:9/backend/v1/orders/a%2Fpay%3Fx%23"
        );
    }
}
