//! The three ways to hand over an attestation: choose its file, drop it, or paste its text.

use capo_core::{
    notary::{FileError, MAX_FILE_BYTES},
    text::printable,
};
use leptos::{ev, prelude::*};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList, js_sys::Uint8Array};

use crate::{
    task::Task,
    ui::{Foreign, Icon, is_json},
};

/// A file's bytes, or why they were not read.
pub(super) type Offered = Result<Vec<u8>, String>;

#[component]
pub(super) fn Intake(offered: RwSignal<Option<Offered>>) -> impl IntoView {
    let (typed, name, hovering) = (RwSignal::new(String::new()), RwSignal::new(None), RwSignal::new(false));
    let reading = Task::default();
    let take_text = move |text: String| {
        reading.stop();
        name.set(None);
        offered.set(Some(Ok(text.into_bytes())));
    };
    let take_file = move |files: Option<FileList>| {
        let file = files?.get(0)?;
        typed.set(String::new());
        name.set(Some(printable(&file.name(), 100)));
        reading.start(async move { offered.set(Some(read(&file).await)) });
        Some(())
    };

    // The whole window takes a drop, since a near miss would make the browser leave the page for the file.
    let listeners = [
        window_event_listener(ev::dragover, move |event| {
            event.prevent_default();
            hovering.set(true);
        }),
        window_event_listener(ev::dragleave, move |_| hovering.set(false)),
        window_event_listener(ev::drop, move |event| {
            hovering.set(false);
            if take_file(event.data_transfer().and_then(|data| data.files())).is_some() {
                event.prevent_default();
            }
        }),
        window_event_listener(ev::paste, move |event| {
            let Some(data) = event.clipboard_data() else { return };
            let text = data.get_data("text").unwrap_or_default();
            if is_json(&text) {
                event.prevent_default();
                // A field that holds megabytes freezes the page.
                typed.set(if text.len() > MAX_FILE_BYTES { String::new() } else { text.clone() });
                take_text(text);
            } else {
                take_file(data.files());
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));

    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        take_text(typed.get_untracked());
    };
    view! {
        <div class="card intake">
            <div class="drop" class:hovering=hovering>
                <label class="button primary">
                    <Icon name="download" />"Choose a file"
                    <input
                        class="visually-hidden"
                        type="file"
                        on:change:target=move |event| {
                            take_file(event.target().files());
                            // Or the same file, once corrected, could not be chosen again.
                            event.target().set_value("");
                        }
                    />
                </label>
                <p class="hint">{move || view! { <Foreign text=name.get().unwrap_or_else(|| "or drop it on this page".into()) /> }}</p>
            </div>
            <form on:submit=submit>
                <label class="hint" for="attestation">"Or paste its JSON"</label>
                <textarea
                    id="attestation"
                    class="input code"
                    spellcheck="false"
                    autocapitalize="off"
                    prop:value=typed
                    on:input:target=move |event| typed.set(event.target().value())
                ></textarea>
                <button type="submit" class="button">"Verify"</button>
            </form>
        </div>
    }
}

async fn read(file: &File) -> Offered {
    if file.size() > MAX_FILE_BYTES as f64 {
        return Err(FileError::TooLarge.to_string());
    }
    let buffer = JsFuture::from(file.array_buffer()).await;
    Ok(Uint8Array::new(&buffer.map_err(|_| "The file could not be read. Choose it again.")?).to_vec())
}
