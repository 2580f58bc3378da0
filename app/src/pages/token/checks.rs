//! Every question that was asked, with its evidence. Which checks exist is for the report to say.

use capo_core::safety::{Check, Evidence, Report, Status};
use leptos::prelude::*;

use super::run::Run;
use crate::{
    links,
    ui::{Card, CheckRow, ExplorerLink, Fact, Foreign, Skeleton, standing},
};

#[component]
pub(super) fn ChecksCard(run: Run) -> impl IntoView {
    let rows = run.select(|report| {
        let answered = report.checks.iter().filter(|check| check.status != Status::Unknown);
        let row = |check: &Check| row(check.id.clone(), check.title.clone(), &[check], report.chain_id);
        view! { <ul>{answered.map(row).collect_view()}</ul> }.into_any()
    });
    let body = move || rows().unwrap_or_else(|| view! { <p><Skeleton /></p> }.into_any());
    view! { <Card title="Checks">{body}</Card> }
}

#[component]
pub(super) fn GapsCard(run: Run) -> impl IntoView {
    let rows = run.select(gaps);
    move || {
        let rows = rows().filter(|rows| !rows.is_empty())?;
        Some(view! { <Card title="Not checked"><ul>{rows}</ul></Card> })
    }
}

/// One row for each reason, however many checks it stopped.
fn gaps(report: &Report) -> Vec<AnyView> {
    let mut left: Vec<&Check> =
        report.checks.iter().filter(|check| check.status == Status::Unknown).collect();
    let mut rows = Vec::new();
    while let Some(&first) = left.first() {
        let stopped: Vec<&Check>;
        (stopped, left) = left.into_iter().partition(|check| check.summary == first.summary);
        let (ids, titles): (Vec<&str>, Vec<&str>) =
            stopped.iter().map(|check| (&*check.id, &*check.title)).unzip();
        rows.push(row(ids.join(" "), titles.join(" · "), &stopped, report.chain_id));
    }
    rows
}

/// `checks` share one status and one summary.
fn row(id: String, title: String, checks: &[&Check], chain_id: u64) -> AnyView {
    let Some(check) = checks.first() else { return ().into_any() };
    let summary = match check.status {
        Status::Pending => view! { <Skeleton /> }.into_any(),
        _ => view! { <Foreign text=check.summary.clone() /> }.into_any(),
    };
    let evidence = checks.iter().flat_map(|check| check.evidence.clone());
    let evidence = evidence.map(|evidence| fact(evidence, chain_id).into_any()).collect();
    view! { <CheckRow id title standing=standing(check.status) evidence>{summary}</CheckRow> }.into_any()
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
