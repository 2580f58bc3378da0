//! `/ask`: a request in plain English. It leads to another page, is answered here, or gets a question back.

mod answer;
mod desk;
mod destination;
mod sheet;

use capo_core::{
    intent::{self, Intent, Mode, Order, Reading, Unclear},
    network::Network,
};
use leptos::{html::Input, prelude::*};
use leptos_router::{
    NavigateOptions,
    hooks::{use_location, use_navigate},
};

use crate::{
    links,
    model::OwnModel,
    on_demand::on_demand,
    task::Task,
    ui::{AnalyzeSwitch, Asking, Foreign, Icon, Notice, Phrasings, TokenSearch, Tone, set_title},
};
use destination::Destination;

#[derive(Clone, PartialEq)]
struct Request {
    text: String,
    mode: Mode,
    /// Whether it was typed in this tab. Nothing else may spend the user's key.
    is_own: bool,
}

#[derive(Clone)]
enum Stage {
    Empty,
    WithModel,
    Unclear(Unclear),
    Read { reading: Box<Reading>, is_own: bool },
}

#[component]
pub(crate) fn AskPage() -> impl IntoView {
    set_title("Ask");
    let (asking, location, navigate) = (Asking::current(), use_location(), use_navigate());
    let (draft, input) = (RwSignal::new(String::new()), NodeRef::<Input>::new());
    let (stage, reading) = (RwSignal::new(Stage::Empty), Task::default());

    Effect::new(move |earlier: Option<Request>| {
        let text = location.query.read().get(links::QUESTION).unwrap_or_default();
        let mode = if asking.analyze_only.get() { Mode::AnalyzeOnly } else { Mode::MayTrade };
        let was_typed = asking.claim(&text);
        let repeated = earlier.filter(|earlier| earlier.text == text && !was_typed);
        let request =
            Request { text, mode, is_own: was_typed || repeated.as_ref().is_some_and(|it| it.is_own) };
        if repeated.as_ref() == Some(&request) || location.pathname.get_untracked() != links::ASK {
            return request;
        }
        // Flipping the switch changes the answer, and never the page or the focus.
        let is_new = repeated.is_none();
        if is_new {
            draft.set(request.text.clone());
        }
        let (asked, navigate) = (request.clone(), navigate.clone());
        reading.start(async move {
            let read = read(&asked, stage).await;
            match &read {
                // What a model read is shown before it is followed.
                Stage::Read { reading, .. }
                    if is_new
                        && reading.restated.is_none()
                        && let Some(Destination { path, .. }) = Destination::of(&reading.intent) =>
                {
                    return navigate(&path, NavigateOptions { replace: true, ..Default::default() });
                }
                Stage::Empty | Stage::Unclear(_) if is_new => {
                    request_animation_frame(move || {
                        _ = input.try_get_untracked().flatten().map(|it| it.focus())
                    });
                }
                _ => {}
            }
            stage.set(read);
        });
        request
    });

    view! {
        <div class="container report ask">
            <div class="page-head"><h1>"Ask Capo"</h1><AnalyzeSwitch /></div>
            <TokenSearch typed=draft input />
            <div class="stack" role="status">{move || remarks(&stage.read())}</div>
            {move || outcome(stage.get())}
        </div>
    }
}

async fn read(Request { text, mode, is_own }: &Request, stage: RwSignal<Stage>) -> Stage {
    let network = Network::default();
    let read = match (intent::read(text, *mode, &network), OwnModel::saved().filter(|_| *is_own)) {
        _ if text.trim().is_empty() => return Stage::Empty,
        (Err(unclear), Some(model)) if unclear.is_wording() => {
            stage.set(Stage::WithModel);
            intent::read_with(&model, text, *mode, &network).await
        }
        (read, _) => read,
    };
    read.map_or_else(Stage::Unclear, |reading| Stage::Read { reading: Box::new(reading), is_own: *is_own })
}

/// What Capo says of the request itself.
fn remarks(stage: &Stage) -> Vec<AnyView> {
    let note = |text| view! { <Notice tone=Tone::Note><Foreign text /></Notice> }.into_any();
    match stage {
        Stage::Empty => Vec::new(),
        Stage::WithModel => {
            vec![view! { <Notice tone=Tone::Busy>"Asking your model to read that…"</Notice> }.into_any()]
        }
        Stage::Unclear(unclear) => {
            vec![reply(Tone::Unknown, "Capo has a question", unclear.to_string(), None)]
        }
        Stage::Read { reading, .. } => {
            let onward = match &reading.intent {
                Intent::Order(order) => Some(unsupported(order)),
                intent => Destination::of(intent).map(|Destination { path, title, action }| {
                    let link =
                        view! { <a class="button primary" href=path>{action}<Icon name="arrow" /></a> };
                    reply(Tone::Note, "Capo understood", title, Some(link.into_any()))
                }),
            };
            reading.notes().into_iter().map(note).chain(onward).collect()
        }
    }
}

fn unsupported(order: &Order) -> AnyView {
    let notice = view! { <Notice tone=Tone::Caution>{Order::NOT_RUN}</Notice> }.into_any();
    reply(Tone::Note, order.strategy.label(), format!("{order}."), Some(notice))
}

fn reply(tone: Tone, title: &'static str, text: String, more: Option<AnyView>) -> AnyView {
    view! {
        <section class="card reply" aria-label="Reply">
            <h2><Icon name=tone.name() />{title}</h2>
            <p class="reply-words"><Foreign text /></p>
            {more}
        </section>
    }
    .into_any()
}

fn outcome(stage: Stage) -> AnyView {
    match stage {
        Stage::Read { reading, is_own }
            if !reading.intent.is_trade() && Destination::of(&reading.intent).is_none() =>
        {
            let intent = StoredValue::new(reading.intent);
            on_demand!(answers(intent: StoredValue<Intent>, is_own: bool), answer::show(intent, is_own))()
        }
        Stage::Read { .. } | Stage::WithModel => ().into_any(),
        Stage::Empty | Stage::Unclear(_) => view! { <Phrasings /> }.into_any(),
    }
}
