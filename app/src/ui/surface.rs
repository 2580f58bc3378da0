//! Containers, and the tones that colour them.

use leptos::prelude::*;

use super::Icon;

/// Each tone has a shape as well as a colour, so that no meaning rests on colour alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tone {
    Good,
    Caution,
    Controlled,
    /// Controlled, by the issuer of a known token.
    Issued,
    Bad,
    Unknown,
    Note,
    Busy,
}

impl Tone {
    /// Both the `data-tone` that the stylesheet colours and the name of the icon.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Caution => "caution",
            Self::Controlled => "controlled",
            Self::Issued => "issued",
            Self::Bad => "bad",
            Self::Unknown => "unknown",
            Self::Note => "note",
            Self::Busy => "busy",
        }
    }
}

#[component]
pub(crate) fn Card(title: &'static str, children: Children) -> impl IntoView {
    view! {
        <section class="card" aria-label=title>
            <h2>{title}</h2>
            {children()}
        </section>
    }
    .into_any()
}

/// A short remark beside its tone's icon.
#[component]
pub(crate) fn Notice(tone: Tone, children: Children) -> impl IntoView {
    view! {
        <p class="notice" data-tone=tone.name()>
            <Icon name=tone.name() />
            <span>{children()}</span>
        </p>
    }
    .into_any()
}

/// Holds the place of one line of text, in the size of its parent, until the text arrives.
#[component]
pub(crate) fn Skeleton() -> impl IntoView {
    view! { <span class="skeleton" aria-hidden="true"></span> }.into_any()
}
