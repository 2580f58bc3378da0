//! One runtime and one HTTP client for all devnets in the process.
//!
//! A test may block its own runtime on a child process that calls the proxy, and its runtime ends with it.
//! Neither may stall the proxy, the blocks or a pooled connection, so these run here.

use std::{
    net::{self, SocketAddr},
    panic,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};

use axum::serve::{Listener, ListenerExt};
use reqwest::StatusCode;
use serde_json::Value;
use tokio::{
    net::TcpListener,
    runtime::{Builder, Runtime},
    task::JoinHandle,
};

use crate::{Error, Result};

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread().thread_name("devnet").enable_all().build().expect("the system grants threads")
});

static CLIENT: LazyLock<reqwest::Client> = LazyLock::new(|| {
    reqwest::Client::builder().no_proxy().build().expect("a client with default settings is valid")
});

pub(crate) fn spawn<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
    RUNTIME.spawn(work)
}

/// Runs `work` on a thread where it may block.
pub(crate) async fn unblock<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    join(RUNTIME.spawn_blocking(work)).await
}

/// Hands a listening socket to this runtime, and gives its URL.
pub(crate) fn adopt(listener: net::TcpListener) -> Result<(String, impl Listener<Addr = SocketAddr>)> {
    let url = format!("http://{}", listener.local_addr().map_err(Error::Listen)?);
    let _entered = RUNTIME.enter();
    listener.set_nonblocking(true).map_err(Error::Listen)?;
    let listener = TcpListener::from_std(listener).map_err(Error::Listen)?.tap_io(|connection| {
        // Only an optimisation: Nagle's algorithm would add to the delay under test.
        let _ = connection.set_nodelay(true);
    });
    Ok((url, listener))
}

/// The servers here leave nothing half-updated by a panic, so a poisoned lock is still good.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Posts JSON and reads JSON back, whatever the status.
pub(crate) async fn post(url: &str, body: &Value) -> reqwest::Result<(StatusCode, Value)> {
    let request = CLIENT.post(url).json(body);
    join(spawn(async {
        let response = request.send().await?;
        Ok((response.status(), response.json().await?))
    }))
    .await
}

async fn join<T>(task: JoinHandle<T>) -> T {
    task.await.unwrap_or_else(|error| panic::resume_unwind(error.into_panic()))
}
