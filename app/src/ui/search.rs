use capo_core::{network::Network, search::Sought};
use leptos::{ev, html::Input, prelude::*};
use leptos_router::hooks::use_navigate;
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, HtmlTextAreaElement};

use super::{FieldError, Icon, TextInput};
use crate::{links, simulator};

const ID: &str = "token-search";

/// The way in to a token's page or a transaction's. A page has one, and it takes whatever is pasted outside a field.
#[component]
pub(crate) fn TokenSearch() -> impl IntoView {
    let typed = RwSignal::new(String::new());
    let error = RwSignal::new(None);
    let input = NodeRef::<Input>::new();
    let focus = move || input.get_untracked().map(|input| input.focus());
    let parse = move || Sought::parse(&typed.read_untracked(), &Network::default());

    Effect::new(move || {
        if !typed.read().is_empty() && !matches!(parse(), Ok(Sought::Transaction(_))) {
            simulator::prefetch();
        }
    });

    let paste_anywhere = window_event_listener(ev::paste, move |event| {
        let in_a_field = (event.target()).is_some_and(|target| {
            target.has_type::<HtmlInputElement>() || target.has_type::<HtmlTextAreaElement>()
        });
        if !in_a_field
            && let Some(Ok(text)) = event.clipboard_data().map(|data| data.get_data("text"))
            && !is_json(&text)
        {
            event.prevent_default();
            typed.set(text.trim().to_owned());
            error.set(None);
            focus();
        }
    });
    on_cleanup(move || paste_anywhere.remove());

    let navigate = use_navigate();
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        match parse() {
            Ok(sought) => {
                typed.set(String::new());
                let page = match sought {
                    Sought::Token(subject) => links::token_page(subject),
                    Sought::Transaction(hash) => links::tx_page(hash),
                };
                navigate(&page, Default::default());
            }
            Err(cause) => {
                error.set(Some(cause.to_string()));
                focus();
            }
        }
    };

    view! {
        <form class="search" role="search" on:submit=submit>
            <label class="visually-hidden" for=ID>"Token address or link, or transaction hash"</label>
            <div class="search-box">
                <Icon name="search" />
                <TextInput id=ID value=typed error placeholder="Token or transaction" node_ref=input />
                <button class="button primary" type="submit">"Check"</button>
            </div>
            <FieldError id=ID error />
        </form>
    }
    .into_any()
}

/// A paste of this kind is an attestation, and no business of the search.
pub(crate) fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}
