use capo_core::{
    network::Network,
    search::{Sought, is_sentence},
};
use leptos::{ev, html::Input, prelude::*};
use leptos_router::hooks::use_navigate;
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, HtmlTextAreaElement};

use super::{Asking, FieldError, Icon, TextInput};
use crate::{links, simulator};

const ID: &str = "token-search";

/// The way in to a token's page, a transaction's or `/ask`. A page has one, and it takes whatever is pasted outside a
/// field.
#[component]
pub(crate) fn TokenSearch(
    #[prop(optional)] typed: RwSignal<String>,
    #[prop(optional)] input: NodeRef<Input>,
) -> impl IntoView {
    let error = RwSignal::new(None);
    let focus = move || input.get_untracked().map(|input| input.focus());
    let parse = move || Sought::parse(&typed.read_untracked(), &Network::default());

    Effect::new(move || {
        let is_a_token = !is_sentence(&typed.read()) && !matches!(parse(), Ok(Sought::Transaction(_)));
        if !typed.read().is_empty() && is_a_token {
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

    let (navigate, asking) = (use_navigate(), Asking::current());
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let text = typed.get_untracked();
        if is_sentence(&text) {
            asking.submit(text.trim());
            return navigate(&links::ask_page(text.trim()), Default::default());
        }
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
            <label class="visually-hidden" for=ID>"Token address or link, transaction hash, or a request in plain English"</label>
            <div class="search-box">
                <Icon name="search" />
                <TextInput id=ID value=typed error placeholder="Token, hash or question" node_ref=input />
                <button class="button primary" type="submit">"Ask"</button>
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
