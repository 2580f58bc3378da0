use leptos::prelude::*;

use crate::ui::set_title;

#[component]
pub(crate) fn NotFoundPage() -> impl IntoView {
    view! { <DeadEnd title="Page not found" reason="There is nothing at this address.".into() /> }
}

/// A link that leads nowhere, with the reason and a way on.
#[component]
pub(super) fn DeadEnd(title: &'static str, reason: String) -> impl IntoView {
    set_title(title);
    view! {
        <div class="container dead-end">
            <h1>{title}</h1>
            <p>{reason}</p>
            <a class="button primary" href="/">"Check a token"</a>
        </div>
    }
    .into_any()
}
