//! The head of the page: which token this is, and what can be done with its report.

use capo_core::{
    safety::Verdict,
    token::{Subject, Token},
};
use leptos::prelude::*;

use super::{run::Run, tone};
use crate::{
    links::{self, SwapQuery},
    ui::{CopyButton, ExplorerLink, Foreign, Icon, Tone, set_title},
};

const UNNAMED: &str = "Token check";

#[component]
pub(super) fn Identity(run: Run) -> impl IntoView {
    // A pool gives way to its token once that is known.
    let subject =
        Memo::new(move |_| run.token.get().map_or(run.subject, |token| Subject::Address(token.address)));
    let address = Signal::derive(move || subject.get().to_string());
    let link = Signal::derive(move || links::absolute(&run.query.read().page(subject.get())));

    let verdict = run.select(|report| report.complete.then(|| tone::of_verdict(report).1));
    Effect::new(move || match (run.token.get(), verdict().flatten()) {
        // The verdict leads, so that a symbol cannot pose as one.
        (Some(token), Some(verdict)) => set_title(&format!("{verdict}: {}", token.symbol)),
        _ => set_title(UNNAMED),
    });

    let chain_id = run.select(|report| report.chain_id);
    let address_line = move || {
        let href = chain_id().and_then(|chain_id| links::explorer(chain_id, "token", subject.get()));
        let address = address.get();
        view! { <ExplorerLink href><code>{address}</code></ExplorerLink> }
    };

    view! {
        <div class="identity">
            <div class="identity-name">
                {move || run.token.get().map_or_else(|| view! { <h1>{UNNAMED}</h1> }.into_any(), name)}
            </div>
            <div class="identity-address">
                <span>{address_line}</span>
                <CopyButton label="Copy address" icon="copy" text=address compact=true />
            </div>
            <div class="actions">
                <CopyButton label="Copy link" icon="link" text=link />
                <RunButton run />
                <TradeLinks run />
            </div>
        </div>
    }
}

fn name(token: Token) -> AnyView {
    let provenance = if token.known { "Address known to Capo" } else { "Name not verified" };
    let name = (token.name != token.symbol).then(|| view! { " " <span><Foreign text=token.name /></span> });
    view! {
        <h1><Foreign text=token.symbol />{name}</h1>
        <span class="badge" data-tone=token.known.then_some(Tone::Note.name())>{provenance}</span>
    }
    .into_any()
}

/// They name the token as this page's link did, since a pool's id helps to find a route.
#[component]
fn TradeLinks(run: Run) -> impl IntoView {
    let is_scam = run.select(|report| report.complete && report.verdict == Verdict::Scam);
    let token = Some(run.subject.to_string());
    let buy = SwapQuery { to: token.clone(), ..SwapQuery::default() }.page();
    let sell = SwapQuery { from: token, ..SwapQuery::default() }.page();
    view! {
        <a class="button" href=buy hidden=move || is_scam() == Some(true)>"Buy"</a>
        <a class="button" href=sell>"Sell"</a>
    }
}

/// One button for both, so that the focus stays put when the check ends.
#[component]
fn RunButton(run: Run) -> impl IntoView {
    let face = move || {
        let (icon, label) = if run.is_running() { ("close", "Cancel") } else { ("again", "Check again") };
        view! { <Icon name=icon /> {label} }
    };
    let press = move |_| if run.is_running() { run.cancel() } else { run.check_again() };
    view! { <button type="button" class="button run-button" on:click=press>{face}</button> }
}
