//! A finding, and the transactions that prove it.

mod cast;
mod steps;

use alloy::primitives::Bytes;
use capo_core::{
    safety::{Balance, Controller, ControllerKind, Finding, Report, Witness},
    text::duration,
};
use leptos::prelude::*;

use super::run::Run;
use crate::ui::{Account, CopyButton, Fact, Foreign, Icon};
use cast::Cast;

/// The finding's sentence and, if it has a proof, a button that opens it. A proof can run to hundreds of
/// steps, so it is drawn only while it is open.
#[component]
pub(super) fn Claim(run: Run, finding: Finding) -> impl IntoView {
    let Finding { summary, controller, witness, .. } = finding;
    let sentence = view! { <p><Foreign text=summary.clone() /></p> };
    let Some(witness) = witness else { return view! { <div class="claim">{sentence}</div> }.into_any() };

    let key = StoredValue::new(summary);
    let is_open = move || run.open_proofs.read().contains(&key.read_value());
    let toggle = move |_| {
        let (mut open, key) = (run.open_proofs.write(), key.get_value());
        match open.iter().position(|other| *other == key) {
            Some(index) => _ = open.remove(index),
            None => open.push(key),
        }
    };
    let body = move || {
        let report = is_open().then(|| run.report.read_untracked())?;
        Some(proof(report.as_ref()?, controller.as_ref(), &witness))
    };
    view! {
        <div class="claim">
            {sentence}
            <button type="button" class="button small" aria-expanded=move || is_open().to_string() on:click=toggle>
                "Proof"
                <span class="visually-hidden">": "<Foreign text=key.get_value() /></span>
                <Icon name="chevron" />
            </button>
            {body}
        </div>
    }
    .into_any()
}

fn proof(report: &Report, controller: Option<&Controller>, witness: &Witness) -> AnyView {
    let cast = Cast::new(report, controller, witness);
    let chain_id = report.chain_id;
    let Witness { caller, to, calldata, effect, .. } = witness.clone();
    let holder = controller.map(|controller| holder(controller.clone(), chain_id));
    let balances = witness.balances.iter().map(|balance| closing_balance(balance, &cast)).collect_view();
    view! {
        <div class="proof">
            <dl class="evidence">
                <Fact label="Effect"><strong><Foreign text=effect /></strong></Fact>
                {holder}
                <Fact label="Caller"><Account address=caller chain_id /></Fact>
                <Fact label="Contract"><Account address=to chain_id /></Fact>
                <Fact label="Calldata"><Calldata data=calldata /></Fact>
            </dl>
            {steps::by_purpose(&witness.steps, &cast)}
            {(!witness.balances.is_empty()).then(|| view! {
                <div class="act">
                    <h4>"Balances at the end"</h4>
                    <dl class="evidence">{balances}</dl>
                </div>
            })}
        </div>
    }
    .into_any()
}

fn holder(Controller { address, kind, via }: Controller, chain_id: u64) -> AnyView {
    let nature = match kind {
        ControllerKind::Anyone => "Anyone. This new wallet stands for them.".into(),
        ControllerKind::Wallet => "One wallet, which needs nobody’s consent.".into(),
        ControllerKind::Multisig { threshold, signers } => {
            format!("A multisig: {threshold} of its {signers} signers must agree.")
        }
        ControllerKind::Timelock { delay_seconds } => {
            format!("A timelock, which gives {} of notice.", duration(delay_seconds))
        }
        ControllerKind::Bridge => "Base’s bridge.".into(),
        ControllerKind::Contract => "A contract whose rules Capo could not read.".into(),
    };
    // From the holder to the token, as a call travels.
    let relays = via
        .into_iter()
        .rev()
        .map(|address| view! { <Fact label="Through"><Account address chain_id /></Fact> });
    view! {
        <Fact label="Held by"><p>{nature}</p><Account address chain_id /></Fact>
        {relays.collect_view()}
    }
    .into_any()
}

fn closing_balance(balance: &Balance, cast: &Cast<'_>) -> AnyView {
    let text = cast.amount(balance.token, balance.units);
    view! { <Fact label=cast.subject(balance.holder)><Foreign text /></Fact> }.into_any()
}

/// The selector, then a word on each line.
#[component]
fn Calldata(data: Bytes) -> impl IntoView {
    if data.is_empty() {
        return "None".into_any();
    }
    let hex = data.to_string();
    let (selector, arguments) = hex.split_at(hex.len().min("0x12345678".len()));
    let word = |start| view! { <span>{arguments[start..arguments.len().min(start + 64)].to_owned()}</span> };
    let words = (0..arguments.len()).step_by(64).map(word).collect_view();
    view! {
        <div class="snippet">
            <code><strong>{selector.to_owned()}</strong>{words}</code>
            <CopyButton label="Copy calldata" icon="copy" text=hex.clone() compact=true />
        </div>
    }
    .into_any()
}
