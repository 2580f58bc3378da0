//! Every question that was asked, with its evidence. Which checks exist is for the report to say.

use capo_core::safety::{Check, Evidence, Status};
use leptos::prelude::*;

use super::run::Run;
use crate::{
    links,
    ui::{Card, ExplorerLink, Fact, Foreign, Icon, Skeleton, Tone},
};

#[component]
pub(super) fn Checks(run: Run) -> impl IntoView {
    let checks = run.select(|report| report.checks.clone());
    let chain_id = run.select(|report| report.chain_id);
    let those = move |unknown: bool| {
        let all = checks().unwrap_or_default();
        all.into_iter().filter(|check| (check.status == Status::Unknown) == unknown).collect::<Vec<_>>()
    };
    let list = move |unknown: bool| {
        let rows = move || {
            let chain_id = chain_id().unwrap_or_default();
            those(unknown).into_iter().map(|check| row(check, chain_id)).collect_view()
        };
        view! { <ul class="checks">{rows}</ul> }
    };
    view! {
        <Show when=move || run.is_running() || !those(false).is_empty()>
            <Card title="Checks">
                {move || checks().is_none().then(|| view! { <p><Skeleton /></p> })}
                {list(false)}
            </Card>
        </Show>
        <Show when=move || !those(true).is_empty()>
            <Card title="Not checked">{list(true)}</Card>
        </Show>
    }
}

fn row(check: Check, chain_id: u64) -> impl IntoView {
    let (tone, status) = match check.status {
        Status::Pending => (Tone::Busy, "Running"),
        Status::Pass => (Tone::Good, "Passed"),
        Status::Warn => (Tone::Caution, "Warning"),
        Status::Fail => (Tone::Bad, "Failed"),
        Status::Unknown => (Tone::Unknown, "Unknown"),
    };
    let summary = match check.status {
        Status::Pending => view! { <Skeleton /> }.into_any(),
        _ => view! { <Foreign text=check.summary /> }.into_any(),
    };
    let facts = check.evidence.into_iter().map(|evidence| fact(evidence, chain_id)).collect_view();
    view! {
        <li class="check" data-check=check.id data-tone=tone.name()>
            <Icon name=tone.name() />
            <h3>{check.title}</h3>
            <span class="check-status">{status}</span>
            <p>{summary}</p>
            <dl class="evidence">{facts}</dl>
        </li>
    }
}

fn fact(Evidence { label, value, address }: Evidence, chain_id: u64) -> impl IntoView {
    let href = address.and_then(|address| links::explorer(chain_id, "address", address));
    let is_hex = value.starts_with("0x") && !value.contains(' ');
    view! {
        <Fact label>
            <ExplorerLink href><span class:code=is_hex><Foreign text=value /></span></ExplorerLink>
        </Fact>
    }
}
