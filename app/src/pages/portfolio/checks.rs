//! The token check of each holding, a few at a time and the largest first.

use alloy::primitives::Address;
use capo_core::{
    advisor::portfolio::Holding,
    safety::{Request, Size, Update, Verdict},
    text::count,
    token::{ETHER, Subject},
};
use leptos::prelude::*;

use super::book::Book;
use crate::{
    pages::token::verdict_tone,
    simulator::{Job, SimulatorError},
    ui::Tone,
};

const AT_ONCE: usize = 2;
/// Each check takes some thirty calls, and public endpoints throttle.
const UNASKED: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Waiting,
    Running,
    Done(Verdict, (Tone, &'static str)),
    Failed,
}

#[derive(Clone, Copy)]
pub(super) struct Checks {
    book: Book,
    /// In the order in which they run.
    stages: RwSignal<Vec<(Address, Stage)>>,
    jobs: StoredValue<Vec<(Address, Job)>, LocalStorage>,
}

impl Checks {
    pub(super) fn follow(book: Book) -> Self {
        let checks = Self { book, stages: RwSignal::default(), jobs: StoredValue::new_local(Vec::new()) };
        Effect::new(move || {
            if book.reading.read().is_none() {
                checks.forget();
            }
            let tokens = checks.tokens();
            untrack(|| {
                checks
                    .stages
                    .write()
                    .retain(|(token, stage)| *stage != Stage::Waiting || tokens.contains(token));
                checks.start(
                    tokens.into_iter().take(UNASKED).filter(|&token| checks.stage(token).is_none()).collect(),
                );
            });
        });
        checks
    }

    /// The next reading is checked afresh.
    pub(super) fn forget(self) {
        self.jobs.write_value().clear();
        self.stages.write().clear();
    }

    pub(super) fn verdict(self, holding: &Holding) -> Option<Verdict> {
        if let Stage::Done(verdict, _) = self.stage(holding.token.address)? { Some(verdict) } else { None }
    }

    /// For a badge.
    pub(super) fn standing(self, token: Address) -> (Option<Tone>, &'static str) {
        match self.stage(token) {
            None if token == ETHER => (None, "Native coin"),
            None => (None, "Not checked"),
            Some(Stage::Waiting) => (None, "Waiting"),
            Some(Stage::Running) => (Some(Tone::Busy), "Checking"),
            Some(Stage::Done(_, (Tone::Issued, _))) => (Some(Tone::Issued), "Issuer-controlled"),
            Some(Stage::Done(_, (tone, label))) => (Some(tone), label),
            Some(Stage::Failed) => (Some(Tone::Unknown), "Check failed"),
        }
    }

    fn stage(self, token: Address) -> Option<Stage> {
        self.stages.read().iter().find(|(own, _)| *own == token).map(|&(_, stage)| stage)
    }

    /// Those that are held, the largest first.
    fn tokens(self) -> Vec<Address> {
        let tokens = self.book.portfolio().map(|portfolio| portfolio.largest_first()).unwrap_or_default();
        tokens.into_iter().filter(|&token| token != ETHER).collect()
    }

    fn unchecked(self) -> Vec<Address> {
        self.tokens()
            .into_iter()
            .filter(|&token| matches!(self.stage(token), None | Some(Stage::Failed)))
            .collect()
    }

    fn start(self, tokens: Vec<Address>) {
        self.stages.write().retain(|(token, _)| !tokens.contains(token));
        self.stages.write().extend(tokens.iter().map(|&token| (token, Stage::Waiting)));
        self.advance();
    }

    fn advance(self) {
        let Some(Ok(rpc_urls)) = self.book.connection.rpc_urls.get_untracked() else { return };
        while self.jobs.read_value().len() < AT_ONCE {
            let waiting =
                self.stages.with_untracked(|all| all.iter().find(|(_, it)| *it == Stage::Waiting).copied());
            let Some((token, _)) = waiting else { return };
            let request = Request {
                rpc_urls: rpc_urls.clone(),
                subject: Subject::Address(token),
                size: Size::default(),
                block: None,
            };
            match Job::start(&request, move |update| self.receive(token, update)) {
                Ok(job) => {
                    self.jobs.write_value().push((token, job));
                    self.set(token, Stage::Running);
                }
                Err(_) => self.set(token, Stage::Failed),
            }
        }
    }

    fn receive(self, token: Address, update: Result<Update, SimulatorError>) {
        let stage = match update {
            // The check of a pool's own share token is about the token that trades in it.
            Ok(Update::Report(report)) if report.token.address != token => Stage::Failed,
            Ok(Update::Report(report)) if !report.complete => return,
            Ok(Update::Report(report)) => Stage::Done(report.verdict, verdict_tone(&report)),
            Ok(Update::Failed { .. }) | Err(_) => Stage::Failed,
        };
        self.set(token, stage);
        self.jobs.write_value().retain(|(own, _)| *own != token);
        self.advance();
    }

    fn set(self, token: Address, stage: Stage) {
        self.stages.write().iter_mut().filter(|(own, _)| *own == token).for_each(|entry| entry.1 = stage);
    }
}

/// How far the checks have come, and the way to run the rest or to stop.
#[component]
pub(super) fn ChecksLine(checks: Checks) -> impl IntoView {
    let is_waiting = move || checks.stages.read().iter().any(|(_, stage)| *stage == Stage::Waiting);
    let unchecked = Memo::new(move |_| checks.unchecked().len());
    let words = move || {
        let tokens = checks.tokens();
        let done =
            tokens.iter().filter(|&&token| matches!(checks.stage(token), Some(Stage::Done(..)))).count();
        format!(
            "{done} of {} checked, the largest first. A check tries a new {} purchase, and not this holding.",
            count(tokens.len() as u64, "token"),
            Size::default(),
        )
    };
    // One button, so that the focus stays on it.
    let stops = move || is_waiting() && unchecked.get() == 0;
    let label =
        move || if stops() { "Stop checking".into() } else { format!("Check the other {}", unchecked.get()) };
    let press = move |_| match stops() {
        true => checks.stages.write().retain(|(_, stage)| *stage != Stage::Waiting),
        false => checks.start(checks.unchecked()),
    };
    view! {
        <div class="toolbar" hidden=move || checks.tokens().is_empty()>
            <p class="hint">{words}</p>
            <button type="button" class="button" hidden=move || !is_waiting() && unchecked.get() == 0 on:click=press>{label}</button>
        </div>
    }
    .into_any()
}
