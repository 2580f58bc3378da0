use capo_core::{network::Network, token::Subject};
use leptos::{ev, html::Input, prelude::*};
use leptos_router::hooks::use_navigate;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use super::{FieldError, Icon, TextInput};
use crate::{links, simulator};

const ID: &str = "token-search";

/// The way in to a token's page. A page has one, and it takes whatever is pasted outside a field.
#[component]
pub(crate) fn TokenSearch() -> impl IntoView {
    let typed = RwSignal::new(String::new());
    let error = RwSignal::new(None);
    let input = NodeRef::<Input>::new();
    let focus = move || input.get_untracked().map(|input| input.focus());

    Effect::new(move || {
        if !typed.read().is_empty() {
            simulator::prefetch();
        }
    });

    let paste_anywhere = window_event_listener(ev::paste, move |event| {
        let in_a_field = event.target().is_some_and(|target| target.has_type::<HtmlInputElement>());
        if !in_a_field && let Some(Ok(text)) = event.clipboard_data().map(|data| data.get_data("text")) {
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
        match Subject::parse(&typed.get_untracked(), &Network::default()) {
            Ok(subject) => {
                typed.set(String::new());
                navigate(&links::token_page(subject), Default::default());
            }
            Err(cause) => {
                error.set(Some(cause.to_string()));
                focus();
            }
        }
    };

    view! {
        <form class="search" role="search" on:submit=submit>
            <label class="visually-hidden" for=ID>"Token address or link"</label>
            <div class="search-box">
                <Icon name="search" />
                <TextInput id=ID value=typed error placeholder="Token address or link" node_ref=input />
                <button class="button primary" type="submit">"Check"</button>
            </div>
            <FieldError id=ID error />
        </form>
    }
    .into_any()
}
