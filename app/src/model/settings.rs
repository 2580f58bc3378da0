//! The part of the settings where the user names a model.

use capo_core::model::{Model, Prompt};
use leptos::{ev, prelude::*};

use super::{OwnModel, endpoint, wire::Format};
use crate::{
    task::Task,
    ui::{FieldError, Notice, TextInput, Tone},
};

const URL: &str = "model-url";
const NAME: &str = "model-name";
const KEY: &str = "model-key";

#[derive(Clone, Copy, Default)]
struct Field {
    typed: RwSignal<String>,
    error: RwSignal<Option<String>>,
}

#[derive(Clone, Copy)]
struct Form {
    saved: RwSignal<Option<OwnModel>>,
    format: RwSignal<Format>,
    url: Field,
    name: Field,
    /// Only ever what was just typed: a saved key is never put back in the page.
    key: Field,
    status: RwSignal<Option<(Tone, String)>>,
    test: Task,
}

impl Form {
    fn show_saved(self) {
        let saved = OwnModel::saved();
        self.format.set(saved.as_ref().map_or(Format::OpenAi, |model| model.format));
        let (url, name) = saved.clone().map(|model| (model.url, model.name)).unwrap_or_default();
        for (field, text) in [(self.url, url), (self.name, name), (self.key, String::new())] {
            field.typed.set(text);
            field.error.set(None);
        }
        self.saved.set(saved);
    }

    /// The saved key, for as long as the endpoint is the one that it was given for.
    fn kept_key(self) -> Option<String> {
        let url = endpoint(&self.url.typed.read()).ok()?;
        self.saved.get().filter(|saved| saved.url == url && !saved.key.is_empty()).map(|saved| saved.key)
    }

    fn model(self) -> Result<OwnModel, (Field, String)> {
        let url = endpoint(&self.url.typed.read()).map_err(|error| (self.url, error.to_string()))?;
        let [name, key] = [self.name, self.key].map(|field| field.typed.read().trim().to_owned());
        if name.is_empty() {
            return Err((self.name, "Give the model's name, as its provider writes it.".into()));
        }
        if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err((self.key, "A key has no spaces or accents in it. Copy it again.".into()));
        }
        let key = if key.is_empty() { self.kept_key().unwrap_or_default() } else { key };
        Ok(OwnModel { format: self.format.get(), url, name, key })
    }

    fn test_and_save(self) {
        self.test.stop();
        self.status.set(None);
        self.saved.set(OwnModel::saved());
        let model = match untrack(|| self.model()) {
            Ok(model) => model,
            Err((field, error)) => return field.error.set(Some(error)),
        };
        self.status.set(Some((Tone::Busy, "Testing the model…".into())));
        self.test.start(async move {
            let prompt =
                Prompt { system: "This is a test of the connection.".into(), user: "Say OK.".into() };
            match model.complete(&prompt).await {
                Ok(_) => self.apply(Some(&model), "Saved. The model answered."),
                Err(error) => self.status.set(Some((Tone::Caution, format!("Not saved. {error}")))),
            }
        });
    }

    fn remove(self) {
        self.test.stop();
        self.apply(None, "Removed. This browser holds no model and no key.");
    }

    fn apply(self, model: Option<&OwnModel>, confirmation: &str) {
        self.status.set(Some(match OwnModel::save(model) {
            Ok(()) => (Tone::Good, confirmation.into()),
            Err(unavailable) => (Tone::Caution, unavailable.to_string()),
        }));
        self.show_saved();
    }
}

#[component]
pub(crate) fn ModelSettings() -> impl IntoView {
    let form = Form {
        saved: RwSignal::new(None),
        format: RwSignal::new(Format::OpenAi),
        url: Field::default(),
        name: Field::default(),
        key: Field::default(),
        status: RwSignal::new(None),
        test: Task::default(),
    };
    form.show_saved();
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        form.test_and_save();
    };
    let choice = move |format: Format| {
        view! {
            <label class="radio">
                <input
                    type="radio"
                    name="model-format"
                    prop:checked=move || form.format.get() == format
                    on:change=move |_| form.format.set(format)
                />
                {format.label()}
            </label>
        }
    };
    let example = move || match form.format.get() {
        Format::OpenAi => "Such as https://api.openai.com/v1, or http://localhost:11434/v1 on this computer.",
        Format::Anthropic => "Such as https://api.anthropic.com.",
    };
    let key_note = move || match form.kept_key() {
        Some(_) => "A key is saved for this endpoint. Leave this empty to keep it.",
        None => "It is kept in this browser, and sent only to this endpoint. Use one with a spending limit.",
    };
    let status = move || form.status.get().map(|(tone, text)| view! { <Notice tone>{text}</Notice> });

    view! {
        <form class="stack" aria-label="Your own model" on:submit=submit>
            <p class="hint">
                "Optional. It reads wording that Capo does not know, and rewrites summaries. "
                "It sees what you type and the answers, and cannot change a figure or make a trade."
            </p>
            <div class="actions" role="radiogroup" aria-label="Wire format">{Format::ALL.map(choice)}</div>
            <div class="field">
                <label for=URL>"Endpoint"</label>
                <TextInput id=URL value=form.url.typed error=form.url.error placeholder="https://" />
                <p class="hint">{example}</p>
                <FieldError id=URL error=form.url.error />
            </div>
            <div class="field">
                <label for=NAME>"Model name"</label>
                <TextInput id=NAME value=form.name.typed error=form.name.error />
                <FieldError id=NAME error=form.name.error />
            </div>
            <div class="field">
                <label for=KEY>"API key"</label>
                <TextInput id=KEY value=form.key.typed error=form.key.error secret=true />
                <p class="hint">{key_note}</p>
                <FieldError id=KEY error=form.key.error />
            </div>
            <div role="status">{status}</div>
            <div class="actions">
                <button type="submit" class="button primary">"Test and save the model"</button>
                <button type="button" class="button" on:click=move |_| form.remove()>"Remove it and its key"</button>
            </div>
        </form>
    }
}
