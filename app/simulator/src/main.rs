//! Runs token checks in a Web Worker, so that no token's code can freeze the page.

use capo_browser_host::BrowserHost;
use capo_core::{
    chain::Rpc,
    network::Network,
    safety::{self, Options, Report, Request, Update},
};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, js_sys};

/// Smaller and faster than the default.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    console_error_panic_hook::set_once();
}

/// Answers a [`Request`] with a stream of [`Update`]s, all as JSON. `public/simulator.js` calls it.
#[wasm_bindgen]
pub async fn answer(request: String) -> Result<(), JsError> {
    post(&match vet(serde_json::from_str(&request)?).await {
        Ok(report) => Update::Report(Box::new(report)),
        Err(failure) => failure,
    });
    Ok(())
}

async fn vet(request: Request) -> Result<Report, Update> {
    let Request { rpc_urls, subject, size, block } = request;
    let network = Network { rpc_urls, ..Network::default() };
    let rpc = Rpc::new(BrowserHost, &network).map_err(|error| failed(&error, true))?;
    let progress = |report: &Report| post(&Update::Report(Box::new(report.clone())));
    safety::vet(&rpc, subject, Options { size, block }, progress)
        .await
        .map_err(|error| failed(&error, !error.is_bad_input()))
}

fn failed(error: &dyn std::error::Error, retry: bool) -> Update {
    Update::Failed { message: error.to_string(), retry }
}

fn post(update: &Update) {
    let json = serde_json::to_string(update).expect_throw("an update is plain data");
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    scope.post_message(&json.into()).expect_throw("a string can always be posted");
}
