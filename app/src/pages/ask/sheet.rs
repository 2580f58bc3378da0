//! The one view of an answer of the Advisor: its warnings, its facts with their sources, and its block.

use capo_core::advisor::{self, Section, Sheet};
use leptos::prelude::*;

use crate::ui::{BlockFacts, Card, Foreign, Icon, Notice, Tone, standing};

pub(super) fn details(sheet: &Sheet, onward: Vec<(&'static str, String)>) -> AnyView {
    let warning = |text| view! { <Notice tone=Tone::Caution><Foreign text /></Notice> };
    let warnings = sheet.warnings.iter().cloned().map(warning).collect_view();
    let sections = sheet.sections.iter().filter(|it| !it.facts.is_empty()).map(section).collect_view();
    let link = |(words, path)| view! { <a class="button" href=path>{words}</a> };
    let (title, block, chain_id) = (sheet.title.clone(), sheet.block, sheet.chain_id);
    view! {
        <div class="columns">
            <div class="stack">{warnings}{sections}</div>
            <div class="stack">
                <section class="card" aria-label="Subject">
                    <h2><Foreign text=title /></h2>
                    <div class="actions even">{onward.into_iter().map(link).collect_view()}</div>
                </section>
                <Card title="Read at"><BlockFacts block chain_id /></Card>
            </div>
        </div>
    }
    .into_any()
}

fn section(section: &Section) -> AnyView {
    let shared = section.shared_source();
    let facts = section.facts.iter().map(|it| fact(it, shared.is_none())).collect_view();
    view! {
        <section class="card" aria-label=section.title.clone()>
            <h2><Foreign text=section.title.clone() /></h2>
            <dl class="ledger facts">{facts}</dl>
            {shared.map(source)}
        </section>
    }
    .into_any()
}

fn fact(fact: &advisor::Fact, is_cited: bool) -> AnyView {
    let mark = fact.status.map(standing).map(|(tone, status)| {
        view! { <span class="status" data-tone=tone.name()><Icon name=tone.name() />" "{status}</span> }
    });
    view! {
        <div>
            <dt><Foreign text=fact.label.clone() />{mark}</dt>
            <dd><Foreign text=fact.value.clone() />{is_cited.then(|| source(&fact.source))}</dd>
        </div>
    }
    .into_any()
}

fn source(source: &str) -> AnyView {
    view! { <small class="source"><Foreign text=format!("Source: {source}") /></small> }.into_any()
}
