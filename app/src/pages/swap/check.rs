//! The check of the token that is being bought.

use capo_core::{
    safety::{FindingKind, Report, Request, Update, Verdict},
    swap::{Gate, Passage, Purchase},
    token::{Asset, Subject},
};
use leptos::prelude::*;

use super::{
    Source,
    feed::Feed,
    form::{Form, Side},
};
use crate::{
    links::TokenQuery,
    pages::token::verdict_tone,
    simulator::{Job, SimulatorError},
    ui::{Foreign, Icon, Tone},
};

#[derive(Clone, Copy)]
pub(super) struct Check {
    source: Source,
    purchase: Memo<Option<(Subject, Purchase)>>,
    gate: RwSignal<Gate>,
    /// `None` until a check has begun.
    finding: RwSignal<Option<Finding>>,
    /// Replacing it ends the worker, so an old check cannot speak for a new token.
    job: StoredValue<Option<Job>, LocalStorage>,
}

#[derive(Clone, PartialEq)]
struct Finding {
    token: alloy::primitives::Address,
    tone: Tone,
    title: &'static str,
    sentences: Vec<String>,
    link: String,
    failed: bool,
}

impl Check {
    pub(super) fn start(source: Source, form: Form, feed: Feed) -> Self {
        let purchase = Memo::new(move |_| {
            let Side::Found(Asset::Token(subject), token) = form.to.get() else { return None };
            let usd = feed.quote().and_then(|quote| quote.usd_in);
            Some((subject, Purchase::of(&token, usd, source.rpc.get_value().network())?))
        });
        let (gate, finding) = (RwSignal::default(), RwSignal::new(None));
        let check = Self { source, purchase, gate, finding, job: StoredValue::new_local(None) };
        Effect::new(move || {
            // A known token is on the page from the start, and not worth the simulator's download until it is wanted.
            let is_known = form.to.read().token().is_some_and(|token| token.known);
            let too_early = if is_known { feed.quote().is_none() } else { feed.is_quoting() };
            if !too_early && purchase.get().is_some_and(|(_, wanted)| !gate.read_untracked().covers(wanted)) {
                check.run();
            }
        });
        check
    }

    pub(super) fn passage(self) -> Passage {
        self.gate.read().passage(self.purchase.get().map(|(_, purchase)| purchase))
    }

    fn run(self) {
        let Some((subject, purchase)) = self.purchase.get_untracked() else { return };
        let size = purchase.size();
        self.gate.write().begin(purchase);
        self.finding.set(Some(Finding {
            token: purchase.token,
            tone: Tone::Busy,
            title: "Checking the token",
            sentences: vec![format!("Capo is buying {size} of it and selling it again, in a simulation.")],
            link: TokenQuery { size: Some(size.to_string()), block: None }.page(subject),
            failed: false,
        }));
        let rpc_urls = self.source.rpc.get_value().network().rpc_urls.clone();
        let request = Request { rpc_urls, subject, size, block: None };
        match Job::start(&request, move |update| self.receive(update)) {
            Ok(job) => self.job.set_value(Some(job)),
            Err(error) => self.receive(Err(error)),
        }
    }

    fn receive(self, update: Result<Update, SimulatorError>) {
        let outcome = match update {
            Ok(Update::Report(report)) if !report.complete => return,
            Ok(Update::Report(report)) => Ok(report),
            Ok(Update::Failed { message, .. }) => Err(message),
            Err(error) => Err(error.to_string()),
        };
        self.job.set_value(None);
        self.gate.write().finish(outcome.as_ref().map_or(Verdict::Unknown, |report| report.verdict));
        if let Some(finding) = self.finding.write().as_mut() {
            finding.failed = outcome.is_err();
            ((finding.tone, finding.title), finding.sentences) = match outcome {
                Ok(report) => (verdict_tone(&report), sentences(&report)),
                Err(message) => ((Tone::Note, "The token could not be checked"), vec![message]),
            };
        }
    }
}

/// The main reason and, whatever that is, any borrowed name.
fn sentences(report: &Report) -> Vec<String> {
    let borrowed = report.findings.iter().filter(|finding| finding.kind == FindingKind::Impersonation);
    let unsaid =
        borrowed.map(|finding| finding.summary.clone()).filter(|said| !report.headline.contains(said));
    [report.headline.clone()].into_iter().chain(unsaid).collect()
}

#[component]
pub(super) fn CheckNotice(check: Check) -> impl IntoView {
    let finding = Memo::new(move |_| {
        let (_, purchase) = check.purchase.get()?;
        check.finding.get().filter(|finding| finding.token == purchase.token)
    });
    let words = move || {
        finding.get().map(|Finding { tone, title, sentences, link, failed, .. }| {
            let sentences = sentences.into_iter().map(|text| view! { <p><Foreign text /></p> }).collect_view();
            let again = move |_| check.run();
            view! {
                <div class="swap-check-head">
                    <strong><Icon name=tone.name() />{title}</strong>
                    {failed.then(|| view! { <button type="button" class="text-button" on:click=again>"Check again"</button> })}
                    {(!failed).then(|| view! { <a href=link target="_blank">"Full report"<Icon name="external" /></a> })}
                </div>
                {sentences}
            }
        })
    };
    view! {
        <section
            class="swap-check"
            aria-label="Token check"
            hidden=move || finding.read().is_none()
            data-tone=move || finding.read().as_ref().map(|finding| finding.tone.name())
        >
            <div role="status">{words}</div>
            <Show when=move || check.passage() == Passage::Blocked>
                <p><strong>"Capo will not buy a token that it has found to be a scam. You can still try to sell it."</strong></p>
            </Show>
            <Show when=move || matches!(check.passage(), Passage::Risky { .. })>
                <label class="acknowledge">
                    <input
                        type="checkbox"
                        prop:checked=move || check.passage().is_open()
                        on:change:target=move |event| check.gate.write().acknowledge(event.target().checked())
                    />
                    "I understand that I may not be able to sell this token, and could lose all that I pay."
                </label>
            </Show>
        </section>
    }
    .into_any()
}
