//! The life of a token check: starting it, following it and stopping it.

use capo_core::{
    safety::{Report, Request, Update},
    token::{Subject, Token},
};
use leptos::prelude::*;

use crate::{
    connection::{ChainStatus, Connection},
    links::TokenQuery,
    simulator::{Job, SimulatorError},
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Phase {
    Running,
    Complete,
    Halted(Halt),
}

/// Why there is no verdict.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Halt {
    Cancelled,
    NotAToken(String),
    Endpoint(String),
    Simulator(SimulatorError),
}

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) subject: Subject,
    pub(super) query: Memo<TokenQuery>,
    pub(super) phase: RwSignal<Phase>,
    /// Outlives its report, so that the heading stays while the check runs again.
    pub(super) token: RwSignal<Option<Token>>,
    pub(super) report: RwSignal<Option<Report>>,
    /// By their findings' sentences, so that they stay open while the report grows.
    pub(super) open_proofs: RwSignal<Vec<String>>,
    /// Replacing it, or leaving the page, ends the worker: an old check cannot paint over a new one.
    job: StoredValue<Option<Job>, LocalStorage>,
    again: Trigger,
    connection: Connection,
}

impl Run {
    /// Checks `subject` now, and again whenever the query or the endpoints change.
    pub(super) fn start(subject: Subject, query: Memo<TokenQuery>) -> Self {
        let run = Self {
            subject,
            query,
            phase: RwSignal::new(Phase::Running),
            token: RwSignal::new(None),
            report: RwSignal::new(None),
            open_proofs: RwSignal::new(Vec::new()),
            job: StoredValue::new_local(None),
            again: Trigger::new(),
            connection: Connection::current(),
        };
        Effect::new(move |lacked_endpoints: Option<bool>| {
            run.again.track();
            let (query, lacks_endpoints) = (query.get(), run.connection.rpc_urls.get().is_none());
            // Their first arrival must not restart a check that was cancelled while it waited for them.
            let arrived = lacked_endpoints == Some(true) && !lacks_endpoints;
            if !(arrived && run.phase.get_untracked() == Phase::Halted(Halt::Cancelled)) {
                run.launch(&query);
            }
            lacks_endpoints
        });
        run
    }

    /// A reactive reader of one part of the report so far. Not a `Memo`: each type of those adds to the download.
    pub(super) fn select<T>(self, part: fn(&Report) -> T) -> impl Fn() -> Option<T> + Copy {
        move || self.report.read().as_ref().map(part)
    }

    pub(super) fn is_running(self) -> bool {
        self.phase.get() == Phase::Running
    }

    pub(super) fn check_again(self) {
        self.connection.reconnect();
        self.again.notify();
    }

    pub(super) fn cancel(self) {
        self.enter(Phase::Halted(Halt::Cancelled));
    }

    fn launch(self, query: &TokenQuery) {
        self.enter(Phase::Running);
        self.report.set(None);
        match self.connection.rpc_urls.get() {
            None => {}
            Some(Err(error)) => self.enter(Phase::Halted(Halt::Endpoint(error.to_string()))),
            Some(Ok(rpc_urls)) => {
                // The page says what is wrong with a size or a block that does not parse.
                let size = query.size.as_ref().and_then(|text| text.parse().ok()).unwrap_or_default();
                let request = Request { rpc_urls, subject: self.subject, size, block: query.block_number() };
                match Job::start(&request, move |update| self.receive(update)) {
                    Ok(job) => self.job.set_value(Some(job)),
                    Err(error) => self.receive(Err(error)),
                }
            }
        }
    }

    fn receive(self, update: Result<Update, SimulatorError>) {
        let halt = match update {
            Ok(Update::Report(report)) => return self.show(*report),
            Ok(Update::Failed { message, retry: true }) => Halt::Endpoint(message),
            Ok(Update::Failed { message, retry: false }) => Halt::NotAToken(message),
            Err(error) => Halt::Simulator(error),
        };
        self.enter(Phase::Halted(halt));
    }

    fn show(self, report: Report) {
        self.connection.chain.set(ChainStatus::of(report.chain_id));
        if self.token.get_untracked().as_ref() != Some(&report.token) {
            self.token.set(Some(report.token.clone()));
        }
        if report.complete {
            self.enter(Phase::Complete);
        }
        self.report.set(Some(report));
    }

    fn enter(self, phase: Phase) {
        self.job.set_value(None);
        self.phase.set(phase);
    }
}
