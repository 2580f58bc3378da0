//! HTTP and time for `capo-core`, in a page or a Web Worker.

use std::time::Duration;

use capo_core::chain::{Host, HttpReply, MAX_REPLY_BYTES, REQUEST_TIMEOUT, TransportError};
use gloo_net::http::Request;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, ReadableStream, ReadableStreamDefaultReader, ReadableStreamReadResult,
    js_sys::{Date, Uint8Array},
};

#[derive(Clone, Copy, Debug)]
pub struct BrowserHost;

impl Host for BrowserHost {
    async fn post(&self, url: &str, body: String) -> Result<HttpReply, TransportError> {
        let deadline = request_deadline();
        let reply = exchange(url, body, &deadline).await;
        reply.map_err(|error| if deadline.aborted() { TransportError::TimedOut } else { error })
    }

    async fn sleep(&self, duration: Duration) {
        gloo_timers::future::sleep(duration).await;
    }

    fn now(&self) -> Duration {
        Duration::from_millis(Date::now() as u64)
    }
}

/// Aborts a fetch, body included, after [`REQUEST_TIMEOUT`].
pub fn request_deadline() -> AbortSignal {
    AbortSignal::timeout_with_u32(REQUEST_TIMEOUT.as_millis() as u32)
}

async fn exchange(url: &str, body: String, deadline: &AbortSignal) -> Result<HttpReply, TransportError> {
    let request =
        Request::post(url).header("content-type", "application/json").abort_signal(Some(deadline)).body(body);
    let response = request.map_err(unreachable)?.send().await.map_err(unreachable)?;
    let body = match response.body() {
        Some(stream) => read_capped(&stream).await?,
        None => Vec::new(),
    };
    Ok(HttpReply { status: response.status(), body })
}

/// Counts as it reads, because `Content-Length` may be absent or describe compressed bytes.
pub async fn read_capped(stream: &ReadableStream) -> Result<Vec<u8>, TransportError> {
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    let mut body = Vec::new();
    loop {
        let read: ReadableStreamReadResult =
            JsFuture::from(reader.read()).await.map_err(unreachable)?.unchecked_into();
        let Ok(chunk) = read.get_value().dyn_into::<Uint8Array>() else { return Ok(body) };
        if body.len() + chunk.length() as usize > MAX_REPLY_BYTES {
            _ = JsFuture::from(reader.cancel()).await;
            return Err(TransportError::TooLarge);
        }
        body.extend(chunk.to_vec());
    }
}

/// Browsers give the same error for DNS, TLS, CORS and a closed port.
fn unreachable<E>(_: E) -> TransportError {
    TransportError::Unreachable
}
