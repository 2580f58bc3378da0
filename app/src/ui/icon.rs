use leptos::prelude::*;

/// A symbol from the sprite in `public/index.html`. It is decoration: the text beside it carries the meaning.
#[component]
pub(crate) fn Icon(name: &'static str) -> impl IntoView {
    view! {
        <svg class=format!("icon icon-{name}") aria-hidden="true">
            <use href=format!("#icon-{name}") />
        </svg>
    }
    .into_any()
}
