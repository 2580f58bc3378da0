//! Keeps an answer of the Worker's API fresh, and says how fresh it is.

use std::{sync::Arc, time::Duration};

use capo_browser_host::{BrowserHost, request_deadline};
use capo_core::{
    chain::Host,
    reputation::Freshness,
    text::{duration, grouped},
};
use gloo_net::http::Request;
use leptos::prelude::*;
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    task::Task,
    ui::{Notice, Tone},
};

const REFRESH_SECONDS: u32 = 10;
const UNREACHABLE: &str = "The market could not be loaded. Check your connection.";

pub(super) struct Feed<T> {
    /// The last that came.
    pub(super) answer: RwSignal<Option<Arc<T>>>,
    error: RwSignal<Option<String>>,
    /// Unix seconds.
    now: RwSignal<u64>,
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
}

impl<T: DeserializeOwned + Send + Sync + 'static> Feed<T> {
    /// Asks again for as long as its view is shown, and its tab too.
    pub(super) fn of(path: String) -> Self {
        let (answer, error, now) = (RwSignal::new(None), RwSignal::new(None), RwSignal::new(0));
        Task::scoped(async move {
            let mut wait = 0;
            loop {
                now.set(BrowserHost.now().as_secs());
                if wait == 0 && (!document().hidden() || answer.read_untracked().is_none()) {
                    let fetched = fetch(&path).await;
                    error.set(fetched.as_ref().err().cloned());
                    fetched.into_iter().for_each(|it| answer.set(Some(Arc::new(it))));
                    wait = REFRESH_SECONDS;
                }
                BrowserHost.sleep(Duration::from_secs(1)).await;
                wait = wait.saturating_sub(1);
            }
        });
        Self { answer, error, now }
    }

    /// Its age, and all that a reader must know before trusting it.
    pub(super) fn status(&self, freshness: fn(&T) -> &Freshness) -> AnyView {
        let Self { answer, error, now } = *self;
        status(Memo::new(move |_| answer.read().as_deref().map(freshness).cloned()), error, now)
    }
}

fn status(
    freshness: Memo<Option<Freshness>>,
    error: RwSignal<Option<String>>,
    now: RwSignal<u64>,
) -> AnyView {
    let age = move || match freshness.get() {
        Some(Freshness { block: Some(block), .. }) => {
            let age = duration(now.get().saturating_sub(block.timestamp));
            format!("Up to block {}, from {age} ago.", grouped(&block.number.to_string()))
        }
        None if error.read().is_none() => "Loading…".into(),
        _ => String::new(),
    };
    let notes = Memo::new(move |_| {
        let retry = error.get().map(|error| format!("{error} This page keeps trying."));
        Vec::from_iter(retry.into_iter().chain(freshness.get().into_iter().flat_map(|it| it.warnings)))
    });
    let notice = |text: String| view! { <Notice tone=Tone::Caution>{text}</Notice> }.into_any();
    view! {
        <p class="hint freshness">{age}</p>
        <div class="stack" role="status">{move || Vec::from_iter(notes.get().into_iter().map(notice))}</div>
    }
    .into_any()
}

pub(super) async fn fetch<T: DeserializeOwned>(path: &str) -> Result<T, String> {
    let response =
        Request::get(path).abort_signal(Some(&request_deadline())).send().await.map_err(|_| UNREACHABLE)?;
    match response.ok() {
        true => response.json().await.map_err(|_| UNREACHABLE.into()),
        false => Err(response.json().await.map_or(UNREACHABLE.into(), |it: Refusal| it.error)),
    }
}
