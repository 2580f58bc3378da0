//! An attestation in a few lines, with a link to the rest.

use alloy::primitives::B256;
use capo_core::notary::Attestation;
use leptos::prelude::*;

use super::{
    checks,
    inquiry::{self, Inquiry, Origin, Stage},
};
use crate::{
    links,
    ui::{Foreign, Icon, Panel},
};

pub(super) fn follow(hash: B256) -> impl IntoView {
    let inquiry = Inquiry::start(hash, Origin::Mined);
    let rest = move || match &*inquiry.stage.read() {
        Stage::Attested(attestation) => Some(body(attestation)),
        Stage::Ended(_) | Stage::NoEndpoint(_) => Some(
            view! {
                <button type="button" class="button" on:click=move |_| inquiry.check_again()>
                    <Icon name="again" />"Check again"
                </button>
            }
            .into_any(),
        ),
        Stage::Reading | Stage::Waiting(_) | Stage::Pool => None,
    };
    view! {
        <div class="brief">
            <Panel label="Check of this swap" statement=inquiry.statement() />
            {rest}
        </div>
    }
}

#[component]
pub(in crate::pages) fn Brief(attestation: Attestation) -> impl IntoView {
    let verdict = inquiry::verdict(&attestation);
    view! {
        <div class="brief">
            <Panel label="Verdict" statement=Memo::new(move |_| verdict.clone()) />
            {body(&attestation)}
        </div>
    }
}

fn body(attestation: &Attestation) -> AnyView {
    let fills = attestation.fills.iter().map(|fill| {
        let (moved, rate) = (attestation.describe_fill(fill), attestation.describe_rate(fill));
        let support =
            rate.map(|rate| rate + ". ").unwrap_or_default() + &attestation.describe_witnesses(fill) + ".";
        view! { <li><p><Foreign text=moved /></p><p class="hint"><Foreign text=support /></p></li> }
    });
    let (fills, checks) = (fills.collect_view(), attestation.checks.iter().map(checks::row).collect_view());
    let href = links::tx_page(attestation.transaction.hash);
    view! {
        <ul class="stack">{fills}</ul>
        <ul>{checks}</ul>
        <a class="button" href=href>"Open the full check"<Icon name="arrow" /></a>
    }
    .into_any()
}
