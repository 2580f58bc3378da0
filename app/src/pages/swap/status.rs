//! How far the signing has come, and how it ended.

use alloy::primitives::B256;
use capo_core::swap::{
    Sent, Step,
    signing::{Event, Failure, Pause, Signing, Stage},
};
use leptos::prelude::*;

use super::Desk;
use crate::{
    links,
    pages::tx::FillCheck,
    ui::{ExplorerLink, Foreign, Icon, Notice, Tone},
};

#[component]
pub(super) fn Steps(desk: Desk) -> impl IntoView {
    let steps = move || {
        let Signing { plan, stage, .. } = desk.flow.signing.get()?;
        let asked = if matches!(stage, Stage::Sending(_)) { plan.asked } else { 0 };
        let done = plan.done.iter().map(|done| step(done, Some((Tone::Good, "Done: "))));
        let todo = plan
            .todo
            .iter()
            .enumerate()
            .map(|(at, todo)| step(todo, (at < asked).then_some((Tone::Busy, "Now: "))));
        Some(done.chain(todo).collect_view())
    };
    view! { <ol class="swap-steps" aria-label="Transactions">{steps}</ol> }.into_any()
}

fn step(step: &Step, state: Option<(Tone, &'static str)>) -> AnyView {
    view! {
        <li data-tone=state.map(|(tone, _)| tone.name())>
            {state.map(|(tone, word)| view! { <Icon name=tone.name() /><span class="visually-hidden">{word}</span> })}
            <Foreign text=step.summary.clone() />
        </li>
    }
    .into_any()
}

#[derive(Clone, PartialEq)]
struct Statement {
    tone: Tone,
    text: String,
    hash: Option<B256>,
}

#[component]
pub(super) fn Status(desk: Desk) -> impl IntoView {
    let flow = desk.flow;
    let statement = Memo::new(move |_| {
        let (tone, text, hash) = match flow.stage()? {
            Stage::Review(None) | Stage::Preparing => return None,
            Stage::Review(Some(pause @ Pause::Wallet(_))) => (Tone::Note, pause.to_string(), None),
            Stage::Review(Some(pause)) => (Tone::Caution, pause.to_string(), None),
            Stage::Sending(_) if let Some(doubt) = flow.doubt() => (
                Tone::Caution,
                format!("{doubt} Capo is watching for the swap. If your wallet shows none, stop waiting."),
                None,
            ),
            Stage::Sending(sent) => (Tone::Busy, waiting(&sent, flow.trouble.get()), sent.hash),
            Stage::Swapped { hash, .. } => (Tone::Good, "Your swap was mined.".into(), Some(hash)),
            Stage::Failed(failure @ Failure::Reverted(hash)) => {
                (Tone::Caution, failure.to_string(), Some(hash))
            }
            Stage::Failed(failure) => (Tone::Note, failure.to_string(), None),
        };
        Some(Statement { tone, text, hash })
    });
    let words = move || {
        statement.get().map(|Statement { tone, text, hash }| {
            let link = hash.map(|hash| {
                let href = links::explorer(desk.source.chain_id, "tx", hash);
                view! { <span class="swap-hash"><ExplorerLink href><code>{hash.to_string()}</code></ExplorerLink></span> }
            });
            view! { <Notice tone><Foreign text />{link}</Notice> }
        })
    };
    let start_over = move |_| {
        desk.feed.start_over();
        flow.close();
    };

    view! {
        <div class="swap-status" role="status">{words}</div>
        <Show when=move || matches!(flow.stage(), Some(Stage::Sending(_)))>
            <button type="button" class="button" on:click=move |_| flow.apply(Event::Abandoned)>"Stop waiting"</button>
        </Show>
        <Show when=move || matches!(flow.stage(), Some(Stage::Swapped { .. } | Stage::Failed(_)))>
            <button type="button" class="button primary swap-button" on:click=start_over>
                {move || if flow.is_swapped() { "Make another swap" } else { "Get a new quote" }}
            </button>
        </Show>
    }
    .into_any()
}

fn waiting(sent: &Sent, trouble: Option<String>) -> String {
    match trouble {
        Some(trouble) => format!("Capo cannot see how it stands, and keeps trying. {trouble}"),
        None if sent.overtaken => {
            "Another transaction from your account has been mined. If that one cancelled or \
                                   replaced this, stop waiting."
                .into()
        }
        None if sent.is_known_only_to_wallet() => {
            "Sent. Only your wallet can tell how a batch stands, so keep it connected, or connect it when you come back.".into()
        }
        None if sent.is_acknowledged() => {
            "Sent. You can leave this page: Capo picks it up when you come back.".into()
        }
        None => {
            "Your wallet has been asked. Confirm or reject the request there. If it shows none, stop waiting."
                .into()
        }
    }
}

/// The notary's check of what was really received.
#[component]
pub(super) fn Fill(desk: Desk) -> impl IntoView {
    let signing = desk.flow.signing.get_untracked().filter(|signing| !desk.flow.is_wrap(&signing.plan.offer));
    let Some(Stage::Swapped { hash, .. }) = signing.map(|signing| signing.stage) else {
        return ().into_any();
    };
    view! { <FillCheck hash /> }.into_any()
}
