//! How far below its quote a swap may fill.

use capo_core::swap::Slippage;
use leptos::prelude::*;

use super::form::Form;
use crate::{
    storage,
    ui::{Foreign, Icon, Notice, Tone},
};

const PRESETS: [&str; 3] = ["0.1%", "0.5%", "1%"];
const HIGH_BPS: u32 = 300;

#[component]
pub(super) fn SlippageSetting(form: Form) -> impl IntoView {
    let shown = move || form.slippage.get().map(|slippage| slippage.to_string());
    let typed =
        RwSignal::new(untrack(shown).filter(|text| !PRESETS.contains(&text.as_str())).unwrap_or_default());
    let error = RwSignal::new(None::<String>);
    let set = move |text: &str| {
        let parsed = if text.trim().is_empty() { Ok(Slippage::default()) } else { text.parse() };
        if let Ok(slippage) = &parsed {
            // Without storage it lasts until the page is left.
            _ = storage::SLIPPAGE.set(Some(&slippage.to_string()));
        }
        error.set(parsed.as_ref().err().map(ToString::to_string));
        form.slippage.set(parsed.ok());
    };
    let presets = PRESETS.map(|preset| {
        let press = move |_| {
            typed.set(String::new());
            set(preset);
        };
        let pressed = move || (shown().as_deref() == Some(preset)).to_string();
        view! { <button type="button" class="button" aria-pressed=pressed on:click=press>{preset}</button> }
    });

    view! {
        <details class="slippage">
            <summary>
                <span>"Slippage"</span>
                " "
                <strong>{move || shown().unwrap_or_else(|| "not set".into())}</strong>
                <Icon name="chevron" />
            </summary>
            <div class="slippage-choices">
                {presets}
                <input
                    class="input"
                    type="text"
                    inputmode="decimal"
                    aria-label="Slippage in percent"
                    placeholder="Other %"
                    autocomplete="off"
                    aria-invalid=move || error.read().is_some().then_some("true")
                    prop:value=typed
                    on:input:target=move |event| {
                        typed.set(event.target().value());
                        set(&event.target().value());
                    }
                />
            </div>
            <p class="hint">"The swap reverts if it would give this much less than its quote. Token taxes are already in the quote."</p>
        </details>
        <div role="alert">
            {move || error.get().map(|text| view! { <p class="field-error"><Foreign text /></p> })}
            {move || form.slippage.get().and_then(high_slippage)}
        </div>
    }
    .into_any()
}

pub(super) fn high_slippage(slippage: Slippage) -> Option<AnyView> {
    let text = format!("A slippage of {slippage} is high: you could get that much less than the quote.");
    (slippage.bps() >= HIGH_BPS).then(|| view! { <Notice tone=Tone::Caution>{text}</Notice> }.into_any())
}
