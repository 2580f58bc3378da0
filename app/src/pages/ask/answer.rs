//! Works out an answer in the browser, and then lets the user's model word its summary.

use std::sync::Arc;

use capo_core::{
    advisor::{AdvisorError, Explain, Question, Sheet},
    intent::Intent,
    links::SwapQuery,
    model,
    network::Network,
    safety::Status,
    token::Subject,
};
use leptos::prelude::*;

use super::{desk::BrowserDesk, sheet};
use crate::{
    connection::Connection,
    links,
    model::OwnModel,
    shell::Settings,
    task::Task,
    ui::{Asking, Foreign, Icon, Panel, Statement, Tone, set_title, standing},
};

#[derive(Clone)]
enum Progress {
    Working,
    Answered(Arc<Sheet>),
    Failed { message: String, is_bad_input: bool },
}

#[derive(Clone)]
enum Wording {
    /// `may_ask` offers the model to someone who came by a link.
    Template {
        may_ask: bool,
    },
    Writing,
    Written(String),
    Refused(String),
}

#[derive(Clone, Copy)]
struct Inquiry {
    progress: RwSignal<Progress>,
    wording: RwSignal<Wording>,
    writing: Task,
}

impl Inquiry {
    fn word(self, sheet: Arc<Sheet>) {
        let Some(model) = OwnModel::saved().filter(|_| model::may_word(&sheet)) else { return };
        self.wording.set(Wording::Writing);
        self.writing.start(async move {
            let prose = model::word(&model, &sheet).await;
            self.wording
                .set(prose.map_or_else(|error| Wording::Refused(error.to_string()), Wording::Written));
        });
    }

    fn statement(self) -> Statement {
        let (tone, title, sentence) = match self.progress.get() {
            Progress::Working => {
                (Tone::Busy, "Working it out", "Capo is reading the chain, in your browser.".into())
            }
            Progress::Failed { message, .. } => (Tone::Note, "No answer", message),
            Progress::Answered(sheet) => {
                let (tone, title) =
                    sheet.stance.map_or((Tone::Note, "Answer"), |it| (standing(it.status).0, it.label));
                match self.wording.get() {
                    Wording::Written(prose) => (tone, title, prose),
                    _ => (tone, title, sheet.summary.clone()),
                }
            }
        };
        Statement { tone, title, sentence }
    }

    fn authorship(self, sheet: Arc<Sheet>) -> Option<AnyView> {
        let line = match self.wording.get() {
            Wording::Template { may_ask } if !may_ask || !model::may_word(&sheet) => return None,
            Wording::Template { .. } => {
                let ask = move |_| self.word(sheet.clone());
                view! { <button type="button" class="text-button" on:click=ask>"Have your model word this"</button> }
                    .into_any()
            }
            Wording::Writing => view! { <Icon name="busy" />" Your model is wording this…" }.into_any(),
            Wording::Written(_) => view! {
                <span class="badge">"Written by your model"</span>
                " In Capo’s own words: "<Foreign text=sheet.summary.clone() />
            }
            .into_any(),
            Wording::Refused(why) => format!("{why} These are Capo’s own words.").into_any(),
        };
        Some(view! { <p class="hint authorship">{line}</p> }.into_any())
    }
}

pub(super) fn show(intent: StoredValue<Intent>, is_own: bool) -> AnyView {
    let (connection, settings, again) = (Connection::current(), Settings::current(), Trigger::new());
    let inquiry = Inquiry {
        progress: RwSignal::new(Progress::Working),
        wording: RwSignal::new(Wording::Template { may_ask: false }),
        writing: Task::default(),
    };
    Effect::new(move || {
        again.track();
        inquiry.writing.stop();
        inquiry.wording.set(Wording::Template { may_ask: !is_own && OwnModel::saved().is_some() });
        inquiry.progress.set(Progress::Working);
        let Some(rpc) = connection.rpc() else { return };
        let intent = intent.get_value();
        Task::scoped(async move {
            let answer =
                async { answer(&intent, &BrowserDesk(rpc.map_err(AdvisorError::Unanswerable)?)).await };
            inquiry.progress.set(match answer.await.map(Arc::new) {
                Ok(sheet) => {
                    set_title(&sheet.title);
                    is_own.then(|| inquiry.word(sheet.clone()));
                    Progress::Answered(sheet)
                }
                Err(error) => {
                    Progress::Failed { message: error.to_string(), is_bad_input: error.is_bad_input() }
                }
            });
        });
    });
    let retry = move |_| {
        connection.reconnect();
        again.notify();
    };
    let beside = move || match inquiry.progress.get() {
        Progress::Answered(sheet) => inquiry.authorship(sheet),
        Progress::Failed { is_bad_input: false, .. } => Some(
            view! {
                <div class="actions">
                    <button type="button" class="button primary" on:click=retry>"Try again"</button>
                    {settings.button()}
                </div>
            }
            .into_any(),
        ),
        _ => None,
    };
    let analyze_only = Asking::current().analyze_only;
    let details = move || {
        let Progress::Answered(sheet) = inquiry.progress.get() else { return None };
        let is_go = sheet.stance.is_none_or(|stance| stance.status != Status::Fail);
        Some(sheet::details(&sheet, onward(&intent.read_value(), is_go && !analyze_only.get())))
    };
    let statement = Memo::new(move |_| inquiry.statement());
    view! { <Panel label="Answer" statement>{beside}</Panel>{details} }.into_any()
}

async fn answer(intent: &Intent, desk: &BrowserDesk) -> Result<Sheet, AdvisorError> {
    match intent {
        Intent::Analysis(question) => Ok(question.answer(desk).await?.sheet()),
        Intent::Quote(swap) => Ok(swap.quote(&desk.0).await?.sheet()),
        _ => Err(AdvisorError::Unanswerable("This is no question.".into())),
    }
}

/// Links to where the user may go next, each with its words.
fn onward(intent: &Intent, may_trade: bool) -> Vec<(&'static str, String)> {
    let (token, form) = match intent {
        Intent::Quote(swap) => (swap.to.to_string(), Some(swap.page())),
        Intent::Analysis(Question::Safety(input)) => {
            let [from, to, amount] = [&input.from, &input.to, &input.amount].map(|text| Some(text.clone()));
            (input.to.clone(), Some(SwapQuery { from, to, amount, receive: None }.page()))
        }
        Intent::Analysis(Question::Asset(input)) => (input.token.clone(), None),
        Intent::Analysis(Question::Research(input)) => (input.token.clone(), None),
        Intent::Analysis(Question::Volatility(input)) => (input.token.clone(), None),
        Intent::Analysis(Question::Advice(input)) => (input.token.clone(), None),
        _ => return Vec::new(),
    };
    let report = Subject::parse(&token, &Network::default()).map(links::token_page).ok();
    let links = [("Open the swap form", form.filter(|_| may_trade)), ("See the token’s report", report)];
    links.into_iter().filter_map(|(words, path)| Some((words, path?))).collect()
}
