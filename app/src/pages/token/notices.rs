//! What a reader must know before the verdict.

use alloy::primitives::Address;
use capo_core::{
    safety::{FindingKind, Report},
    text::grouped,
    token::Subject,
};
use leptos::prelude::*;

use super::run::Run;
use crate::{
    links::{self, TokenQuery},
    ui::{Fact, Foreign, Icon, Notice, Tone},
};

#[component]
pub(super) fn Notices(run: Run) -> impl IntoView {
    let impersonation = run.select(impersonation);
    let via_pool = run.select(|report| report.via_pool.clone());
    let pool = move || {
        via_pool().flatten().map(|text| {
            view! {
                <Notice tone=Tone::Note>
                    "You named a pool, " <Foreign text /> ". This report is about the token that trades in it."
                </Notice>
            }
        })
    };
    view! {
        <div role="alert">{move || impersonation()}</div>
        {move || block(run.query.get(), run.subject)}
        {pool}
    }
}

/// Shows both addresses in full, since an impostor can match the ends of the real one.
fn impersonation(report: &Report) -> Option<AnyView> {
    report.findings.iter().find(|finding| finding.kind == FindingKind::Impersonation)?;
    let identity = report.checks.iter().find(|check| check.id == "identity");
    let real = identity
        .and_then(|check| check.evidence.iter().find_map(|fact| Some((fact.label.clone(), fact.address?))));
    let line =
        |label: String, address: Address| view! { <Fact label><code>{address.to_string()}</code></Fact> };
    let way_out = real.as_ref().map(|&(_, real)| {
        view! { <a class="button" href=links::token_page(Subject::Address(real))>"Check the real one"</a> }
    });
    let real = real.map(|(label, address)| line(label, address));
    let this = line("This token".into(), report.token.address);
    Some(
        view! {
            <div class="impostor">
                <div>
                    <h2><Icon name=Tone::Caution.name() />"This is not the token that it is named after"</h2>
                    <dl class="evidence">{this}{real}</dl>
                </div>
                {way_out}
            </div>
        }
        .into_any(),
    )
}

/// A link to a block from before a trap was set must not pass for today's answer.
fn block(query: TokenQuery, subject: Subject) -> Option<AnyView> {
    query.block.as_ref()?;
    let text = match query.block_number() {
        Some(number) => {
            format!(
                "This report is for block {}. The token may have changed since. ",
                grouped(&number.to_string())
            )
        }
        None => "This link’s block is not a number, so it was ignored. ".into(),
    };
    let latest = TokenQuery { block: None, ..query }.page(subject);
    Some(
        view! { <Notice tone=Tone::Caution>{text}<a href=latest>"Check the latest block"</a></Notice> }
            .into_any(),
    )
}
