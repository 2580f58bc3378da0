//! The block that the report was read at, and the ways to get the same report again.

use capo_core::safety::Report;
use leptos::prelude::*;
use wasm_bindgen::UnwrapThrowExt;

use super::run::{Phase, Run};
use crate::{
    download,
    links::{self, TokenQuery},
    ui::{BlockFacts, Card, Command, CopyButton, Icon, Skeleton},
};

#[component]
pub(super) fn BlockCard(run: Run) -> impl IntoView {
    let block = run.select(|report| (report.block, report.chain_id));
    let body = move || match block() {
        Some((block, chain_id)) => view! { <BlockFacts block chain_id /> }.into_any(),
        None => view! { <p><Skeleton /></p> }.into_any(),
    };
    view! { <Card title="Read at">{body}</Card> }
}

#[component]
pub(super) fn ReproduceCard(run: Run) -> impl IntoView {
    move || {
        let report = (run.phase.get() == Phase::Complete).then(|| run.report.read())?;
        let Report { block, size, .. } = report.as_ref()?;
        let pinned = TokenQuery { size: Some(size.to_string()), block: Some(block.number.to_string()) };
        let link = links::absolute(&pinned.page(run.subject));

        let parts =
            vec![format!("capo vet {}", run.subject), format!(" --block {} --size '{size}'", block.number)];
        Some(view! {
            <Card title="Check it yourself">
                <Command gives="the same report" parts />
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

/// The bytes that `capo vet --json` prints. The name avoids the symbol, which the token wrote.
fn save(run: Run) {
    let Some(report) = &*run.report.read_untracked() else { return };
    let json = serde_json::to_string_pretty(report).expect_throw("a report is plain data") + "\n";
    _ = download::save(&format!("capo-{}-{}.json", report.token.address, report.block.number), &json);
}
