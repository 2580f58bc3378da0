//! The block that the report was read at, and the ways to get the same report again.

use capo_core::{chain::BlockRef, network::base, safety::Report, text::grouped};
use leptos::prelude::*;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::js_sys::Date;

use super::run::{Phase, Run};
use crate::{
    connection::{ChainStatus, Connection},
    download,
    links::{self, TokenQuery},
    ui::{Card, CopyButton, ExplorerLink, Fact, Icon, Skeleton},
};

#[component]
pub(super) fn BlockCard(run: Run) -> impl IntoView {
    let block = run.select(|report| (report.block, report.chain_id));
    let body = move || {
        let Some((BlockRef { number, hash, timestamp }, chain_id)) = block() else {
            return view! { <p><Skeleton /></p> }.into_any();
        };
        let href = links::explorer(chain_id, "block", number);
        view! {
            <dl class="ledger">
                <Fact label="Chain">{ChainStatus::of(chain_id).label()}</Fact>
                <Fact label="Block"><ExplorerLink href>{grouped(&number.to_string())}</ExplorerLink></Fact>
                <Fact label="Time">{local_time(timestamp)}</Fact>
                <Fact label="Hash"><code class="hash">{hash.to_string()}</code></Fact>
            </dl>
        }
        .into_any()
    };
    view! { <Card title="Read at">{body}</Card> }
}

fn local_time(unix_seconds: u64) -> String {
    let date = Date::new(&(unix_seconds.saturating_mul(1_000) as f64).into());
    date.to_locale_string("default", &wasm_bindgen::JsValue::UNDEFINED).into()
}

#[component]
pub(super) fn ReproduceCard(run: Run) -> impl IntoView {
    let connection = Connection::current();
    move || {
        let report = (run.phase.get() == Phase::Complete).then(|| run.report.read())?;
        let Report { block, size, .. } = report.as_ref()?;
        let pinned = TokenQuery { size: Some(size.to_string()), block: Some(block.number.to_string()) };
        let link = links::absolute(&pinned.page(run.subject));

        let mut parts =
            vec![format!("capo vet {}", run.subject), format!(" --block {} --size '{size}'", block.number)];
        // The user's own URL may hold a key. The site's are public.
        let is_private = connection.custom_url.read().is_some();
        if !is_private && let Some(Ok(urls)) = connection.rpc_urls.get().filter(|urls| !are_defaults(urls)) {
            parts.extend(urls.iter().map(|url| format!(" --rpc-url '{url}'")));
        }
        let command = parts.concat();
        let lines = parts.into_iter().map(|part| view! { <span>{part}</span> }).collect_view();
        Some(view! {
            <Card title="Check it yourself">
                <p class="hint">
                    "This command gives the same report."
                    {is_private.then_some(" Add your own endpoint with --rpc-url: its URL may hold a key, so it is left out.")}
                </p>
                <div class="snippet">
                    <code>{lines}</code>
                    <CopyButton label="Copy command" icon="copy" text=command compact=true />
                </div>
                <div class="actions even">
                    <button type="button" class="button" on:click=move |_| save(run)>
                        <Icon name="download" />"Download JSON"
                    </button>
                    <CopyButton label="Copy link to this block" icon="link" text=link />
                </div>
            </Card>
        })
    }
}

fn are_defaults<E>(urls: &Result<Vec<String>, E>) -> bool {
    urls.as_ref().is_ok_and(|urls| *urls == base::RPC_URLS)
}

/// The bytes that `capo vet --json` prints. The name avoids the symbol, which the token wrote.
fn save(run: Run) {
    let Some(report) = &*run.report.read_untracked() else { return };
    let json = serde_json::to_string_pretty(report).expect_throw("a report is plain data") + "\n";
    _ = download::save(&format!("capo-{}-{}.json", report.token.address, report.block.number), &json);
}
