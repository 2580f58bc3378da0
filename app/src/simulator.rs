//! The page's end of the simulator. Each check gets a Web Worker of its own, which ends with its [`Job`].

use std::{rc::Rc, sync::Once, time::Duration};

use capo_core::safety::{Request, Update};
use gloo_timers::callback::Timeout;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::{
    MessageEvent, Worker, WorkerOptions, WorkerType,
    js_sys::{self, Reflect},
};

const SCRIPT: &str = "/simulator.js";
const MODULE: &str = "/pkg/capo-simulator_bg.wasm";
/// Far beyond the budgets of a check, so it only catches a worker that stalled without an error.
const TIME_LIMIT: Duration = Duration::from_secs(180);

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum SimulatorError {
    #[error("The simulator could not be loaded, or it crashed. Check your connection and try again.")]
    Crashed,
    #[error("The simulator is from a different release than this page. Reload the page.")]
    Mismatched,
    #[error("The simulator did not finish in time. Try again, or use a faster RPC endpoint.")]
    Stalled,
}

/// Starts the simulator's download, so that it is in the browser's cache when a check needs it.
pub(crate) fn prefetch() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        spawn_local(async {
            if let Ok(response) = gloo_net::http::Request::get(MODULE).send().await {
                _ = response.binary().await;
            }
        });
    });
}

/// The worker that `public/boot.js` started while the app was loading.
fn take_early_worker() -> Option<Worker> {
    let (global, name) = (js_sys::global(), JsValue::from_str("earlySimulator"));
    let worker = Reflect::get(&global, &name).ok()?.dyn_into().ok()?;
    Reflect::delete_property(&global, &name).ok().map(|_| worker)
}

/// A check in progress. Once it is dropped its listener is never called again.
pub(crate) struct Job {
    worker: Worker,
    _on_message: Closure<dyn Fn(MessageEvent)>,
    _on_error: Closure<dyn Fn()>,
    _time_limit: Timeout,
}

impl Job {
    pub(crate) fn start(
        request: &Request,
        listener: impl Fn(Result<Update, SimulatorError>) + 'static,
    ) -> Result<Self, SimulatorError> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = take_early_worker()
            .map_or_else(|| Worker::new_with_options(SCRIPT, &options), Ok)
            .map_err(|_| SimulatorError::Crashed)?;

        let listener = Rc::new(listener);
        let fail_with = |error| {
            let listener = Rc::clone(&listener);
            move || listener(Err(error))
        };
        let on_error = Closure::<dyn Fn()>::new(fail_with(SimulatorError::Crashed));
        let time_limit = Timeout::new(TIME_LIMIT.as_millis() as u32, fail_with(SimulatorError::Stalled));
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            let json = event.data().as_string().unwrap_or_default();
            listener(serde_json::from_str(&json).map_err(|_| SimulatorError::Mismatched));
        });
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        let job = Self { worker, _on_message: on_message, _on_error: on_error, _time_limit: time_limit };

        let json = serde_json::to_string(request).expect_throw("a request is plain data");
        job.worker.post_message(&json.into()).map_err(|_| SimulatorError::Crashed)?;
        Ok(job)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
