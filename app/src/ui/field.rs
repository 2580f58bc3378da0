//! A text input and the message that says what is wrong with it, tied together by `id`.

use leptos::{html::Input, prelude::*};

/// For addresses, amounts and URLs, which no keyboard should correct. Typing clears `error`.
#[component]
pub(crate) fn TextInput(
    id: &'static str,
    value: RwSignal<String>,
    error: RwSignal<Option<String>>,
    #[prop(optional)] placeholder: &'static str,
    #[prop(optional)] secret: bool,
    #[prop(optional)] node_ref: NodeRef<Input>,
) -> impl IntoView {
    view! {
        <input
            id=id
            class="input"
            type=if secret { "password" } else { "text" }
            placeholder=placeholder
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            enterkeyhint="go"
            aria-describedby=error_id(id)
            aria-invalid=move || error.read().is_some().then_some("true")
            node_ref=node_ref
            prop:value=value
            on:input:target=move |event| {
                value.set(event.target().value());
                error.set(None);
            }
        />
    }
    .into_any()
}

/// Present even when empty, since screen readers announce only changes to a region that they know.
#[component]
pub(crate) fn FieldError(id: &'static str, error: RwSignal<Option<String>>) -> impl IntoView {
    view! {
        <div id=error_id(id) role="alert">
            {move || error.get().map(|error| view! { <p class="field-error">{error}</p> })}
        </div>
    }
    .into_any()
}

fn error_id(id: &str) -> String {
    format!("{id}-error")
}
