//! Judgements in words: a page's verdict, and the rows of its checks.

use capo_core::safety::Status;
use leptos::prelude::*;

use super::{Foreign, Icon, Tone};

/// What a verdict panel says.
#[derive(Clone, PartialEq)]
pub(crate) struct Statement {
    pub(crate) tone: Tone,
    pub(crate) title: &'static str,
    pub(crate) sentence: String,
}

/// It stays in the page while its words change, so that a screen reader announces them. Children go beside them.
#[component]
pub(crate) fn Panel(
    label: &'static str,
    statement: Memo<Statement>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let words = move || {
        let Statement { tone, title, sentence } = statement.get();
        view! {
            <h2><Icon name=tone.name() />{title}</h2>
            <p><Foreign text=sentence /></p>
        }
    };
    view! {
        <section class="verdict" aria-label=label data-tone=move || statement.read().tone.name()>
            <div class="verdict-words" role="status">{words}</div>
            {children.map(|children| children())}
        </section>
    }
    .into_any()
}

pub(crate) fn standing(status: Status) -> (Tone, &'static str) {
    match status {
        Status::Pending => (Tone::Busy, "Running"),
        Status::Pass => (Tone::Good, "Passed"),
        Status::Warn => (Tone::Caution, "Warning"),
        Status::Fail => (Tone::Bad, "Failed"),
        Status::Unknown => (Tone::Unknown, "Unknown"),
    }
}

/// A question with its answer, as an item of a list. With `evidence`, which is rows of a `<dl>`, it opens.
#[component]
pub(crate) fn CheckRow(
    #[prop(into)] id: String,
    #[prop(into)] title: String,
    standing: (Tone, &'static str),
    #[prop(optional)] evidence: Vec<AnyView>,
    children: Children,
) -> impl IntoView {
    let (tone, status) = standing;
    let answer = view! {
        <Icon name=tone.name() />
        <h3>{title}</h3>
        <span class="status">{status}</span>
        <span class="check-summary">{children()}</span>
    };
    let body = if evidence.is_empty() {
        view! { <div class="check-answer">{answer}</div> }.into_any()
    } else {
        view! {
            <details>
                <summary class="check-answer">{answer}<Icon name="chevron" /></summary>
                <dl class="evidence">{evidence}</dl>
            </details>
        }
        .into_any()
    };
    view! { <li class="check" data-check=id data-tone=tone.name()>{body}</li> }.into_any()
}
