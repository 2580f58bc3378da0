//! What the search field needs for plain English. The parser itself loads with `/ask`.

use leptos::prelude::*;

use crate::{links, storage};

const PHRASINGS: [&str; 5] = [
    "swap 50 USDC to ETH",
    "what would I get for 2 ETH?",
    "should I buy cbBTC?",
    "how volatile was ETH this week?",
    "what does my idle USDC earn?",
];

#[derive(Clone, Copy)]
pub(crate) struct Asking {
    /// What was last typed here, which a link cannot set.
    typed: RwSignal<Option<String>>,
    pub(crate) analyze_only: RwSignal<bool>,
}

impl Asking {
    pub(crate) fn restore() -> Self {
        let analyze_only = storage::ANALYZE_ONLY.get().as_deref() == Some("on");
        Self { typed: RwSignal::new(None), analyze_only: RwSignal::new(analyze_only) }
    }

    pub(crate) fn current() -> Self {
        expect_context()
    }

    pub(super) fn submit(self, text: &str) {
        self.typed.set(Some(text.to_owned()));
    }

    /// Whether `text` was just typed. It is true once for each time that it was.
    pub(crate) fn claim(self, text: &str) -> bool {
        self.typed.track();
        self.typed.write_untracked().take_if(|typed| typed == text).is_some()
    }
}

#[component]
pub(crate) fn AnalyzeSwitch() -> impl IntoView {
    let analyze_only = Asking::current().analyze_only;
    let flip = move |_| {
        let is_on = !analyze_only.get_untracked();
        _ = storage::ANALYZE_ONLY.set(is_on.then_some("on"));
        analyze_only.set(is_on);
    };
    let state = move || Some(if analyze_only.get() { "true" } else { "false" });
    view! { <button type="button" class="switch" role="switch" aria-checked=state on:click=flip>"Analyze, no trade"</button> }
        .into_any()
}

#[component]
pub(crate) fn Phrasings() -> impl IntoView {
    let link =
        |text: &'static str| view! { <a class="button" href=links::ask_page(text)>{text}</a> }.into_any();
    let links: Vec<AnyView> = PHRASINGS.into_iter().map(link).collect();
    view! { <nav class="actions phrasings" aria-label="Things to ask">{links}</nav> }.into_any()
}
