use leptos::prelude::*;

use crate::{storage, ui::Icon};

const ATTRIBUTE: &str = "data-theme";

/// The stylesheet shows the half that applies, so the button stays right when the system's theme changes.
#[component]
pub(super) fn ThemeSwitch() -> impl IntoView {
    view! {
        <button type="button" class="icon-button" on:click=|_| switch()>
            <span class="when-light">
                <Icon name="moon" />
                <span class="visually-hidden">"Use the dark theme"</span>
            </span>
            <span class="when-dark">
                <Icon name="sun" />
                <span class="visually-hidden">"Use the light theme"</span>
            </span>
        </button>
    }
}

/// Switching back to the system's theme forgets the choice, so that the app follows the system again.
fn switch() {
    let Some(root) = document().document_element() else { return };
    let prefers_dark = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let opposite = if prefers_dark.is_some_and(|query| query.matches()) { "light" } else { "dark" };
    let choice = (root.get_attribute(ATTRIBUTE).as_deref() != Some(opposite)).then_some(opposite);
    _ = match choice {
        Some(theme) => root.set_attribute(ATTRIBUTE, theme),
        None => root.remove_attribute(ATTRIBUTE),
    };
    // Without storage the theme still holds for this visit.
    _ = storage::THEME.set(choice);
}
