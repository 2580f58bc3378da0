use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;

use super::Icon;

const FEEDBACK_TIME: Duration = Duration::from_secs(2);

#[component]
pub(crate) fn CopyButton(
    label: &'static str,
    icon: &'static str,
    #[prop(into)] text: Signal<String>,
    /// Shows the icon alone.
    #[prop(optional)]
    compact: bool,
) -> impl IntoView {
    let feedback = RwSignal::new("");
    let copy = move |_| {
        let text = text.get_untracked();
        spawn_local(async move {
            feedback.try_set(if write_clipboard(&text).await { "Copied" } else { "Could not copy" });
            gloo_timers::future::sleep(FEEDBACK_TIME).await;
            feedback.try_set("");
        });
    };
    view! {
        <span class="copy">
            <button type="button" class=if compact { "icon-button" } else { "button" } on:click=copy>
                <Icon name=icon />
                <span class:visually-hidden=compact>{label}</span>
            </button>
            <span class="copy-feedback" role="status" class:shown=move || !feedback.get().is_empty()>
                {feedback}
            </span>
        </span>
    }
    .into_any()
}

async fn write_clipboard(text: &str) -> bool {
    // A page served over plain HTTP has no clipboard at all.
    window().is_secure_context()
        && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}
