//! The panel where the user chooses an RPC endpoint and a model.

use capo_core::{chain, text};
use leptos::{ev, html::Dialog, prelude::*, task::spawn_local};

use crate::{
    connection::{self, Connection, Head},
    model::ModelSettings,
    on_demand::on_demand,
    ui::{FieldError, Icon, Notice, TextInput, Tone},
};

const FIELD: &str = "rpc-url";

/// A handle for opening the panel from any page.
#[derive(Clone, Copy, Default)]
pub(crate) struct Settings(NodeRef<Dialog>);

impl Settings {
    pub(crate) fn current() -> Self {
        expect_context()
    }

    pub(crate) fn open(self) {
        self.0.get_untracked().map(|dialog| dialog.show_modal());
    }

    /// For beside a failure of the endpoint.
    pub(crate) fn button(self) -> AnyView {
        view! { <button type="button" class="button" on:click=move |_| self.open()>"Change the RPC URL"</button> }
            .into_any()
    }
}

#[derive(Clone, Copy)]
struct Form {
    connection: Connection,
    typed: RwSignal<String>,
    error: RwSignal<Option<String>>,
    status: RwSignal<Option<(Tone, String)>>,
    /// Counts the user's actions, so that a slow test cannot save a URL that they have moved on from.
    action: StoredValue<u32>,
}

impl Form {
    fn new(connection: Connection) -> Self {
        Self {
            connection,
            typed: RwSignal::new(connection.custom_url.get_untracked().unwrap_or_default()),
            error: RwSignal::new(None),
            status: RwSignal::new(None),
            action: StoredValue::new(0),
        }
    }

    fn begin_action(self) -> u32 {
        self.error.set(None);
        self.status.set(None);
        self.action.update_value(|action| *action += 1);
        self.action.get_value()
    }

    fn test_and_save(self) {
        let action = self.begin_action();
        let url = match chain::check_url(&self.typed.get_untracked()) {
            Ok(url) => url,
            Err(cause) => return self.error.set(Some(cause.to_string())),
        };
        self.status.set(Some((Tone::Busy, "Testing the endpoint…".into())));
        spawn_local(async move {
            let head = connection::probe(vec![url.clone()]).await;
            if self.action.get_value() != action {
                return;
            }
            match head {
                Ok(Head { chain, block }) => {
                    let block = text::grouped(&block.to_string());
                    self.apply(Some(url), format!("Saved. {} answered at block {block}.", chain.label()));
                }
                Err(cause) => {
                    self.status.set(None);
                    self.error.set(Some(format!("Not saved. {cause}")));
                }
            }
        });
    }

    fn reset(self) {
        self.begin_action();
        self.apply(None, "Capo uses its default endpoints.".into());
    }

    fn apply(self, url: Option<String>, confirmation: String) {
        self.typed.set(url.clone().unwrap_or_default());
        self.status.set(Some(match self.connection.set_custom_url(url) {
            Ok(()) => (Tone::Good, confirmation),
            Err(unavailable) => (Tone::Caution, unavailable.to_string()),
        }));
    }

    fn discard(self) {
        self.begin_action();
        self.typed.set(self.connection.custom_url.get_untracked().unwrap_or_default());
    }
}

#[component]
pub(super) fn SettingsDialog(settings: Settings) -> impl IntoView {
    let connection = Connection::current();
    let form = Form::new(connection);
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        form.test_and_save();
    };
    let defaults = move || match connection.config.get() {
        Some(Ok(config)) => format!("Default: {}", text::list(&config.rpc_urls)),
        Some(Err(_)) => "The default endpoints could not be loaded.".into(),
        None => String::new(),
    };
    let status = move || form.status.get().map(|(tone, text)| view! { <Notice tone>{text}</Notice> });
    // Folding it away forgets a key that was typed and not saved.
    let (shows_model, model) = (RwSignal::new(false), on_demand!(model_settings, ModelSettings()));
    let close = move |_| {
        form.discard();
        shows_model.set(false);
    };

    view! {
        <dialog class="dialog" aria-labelledby="settings-title" node_ref=settings.0 on:close=close>
            <h2 id="settings-title">"Settings"</h2>
            <form class="stack" on:submit=submit>
                <div class="field">
                    <label for=FIELD>"RPC URL"</label>
                    <p class="hint">
                        "An HTTPS endpoint, or a node on this computer. "
                        "It replaces the defaults and is kept in this browser. "
                        "Use one that you trust: every report rests on what it says."
                    </p>
                    <TextInput id=FIELD value=form.typed error=form.error placeholder="https://" />
                    <p class="hint">{defaults}</p>
                    <FieldError id=FIELD error=form.error />
                    <div role="status">{status}</div>
                </div>
                <div class="actions">
                    <button type="submit" class="button primary">"Test and save"</button>
                    <button type="button" class="button" on:click=move |_| form.reset()>"Use the defaults"</button>
                </div>
            </form>
            <div class="fold">
                <button
                    type="button"
                    class="fold-button"
                    aria-expanded=move || Some(if shows_model.get() { "true" } else { "false" })
                    on:click=move |_| shows_model.set(!shows_model.get_untracked())
                >
                    "Your own model"<Icon name="chevron" />
                </button>
                {move || if shows_model.get() { model() } else { ().into_any() }}
            </div>
            <form method="dialog" class="dialog-close">
                <button class="icon-button" aria-label="Close"><Icon name="close" /></button>
            </form>
        </dialog>
    }
}
