//! The answer in one sentence, or the reason that there is none.

use capo_core::{
    safety::{Status, Verdict},
    token::Subject,
};
use leptos::prelude::*;

use super::{
    run::{Halt, Phase, Run},
    tone,
};
use crate::{
    links,
    shell::Settings,
    ui::{Panel, Statement, Tone},
};

#[component]
pub(super) fn VerdictPanel(run: Run) -> impl IntoView {
    let answer = run.select(|report| {
        let (tone, title) = tone::of_verdict(report);
        Statement { tone, title, sentence: report.headline.clone() }
    });
    let statement = Memo::new(move |_| match (run.phase.get(), answer()) {
        (Phase::Complete, Some(answer)) => answer,
        (Phase::Halted(halt), _) => explain(halt),
        _ => Statement {
            tone: Tone::Busy,
            title: "Checking",
            sentence: "Capo is trading this token in a simulation, and trying every function in its code."
                .into(),
        },
    });

    let score = run.select(|report| (report.verdict != Verdict::Unknown).then_some(report.score));
    let progress = run.select(|report| {
        let finished = report.checks.iter().filter(|check| check.status != Status::Pending).count();
        (finished, report.checks.len())
    });
    let settings = Settings::current();
    let aside = move || match run.phase.get() {
        Phase::Running => {
            let (finished, total) = progress().unwrap_or_default();
            view! { <Gauge label="Checks done" value=finished most=total /> }.into_any()
        }
        Phase::Complete => score()
            .flatten()
            .map(|score| view! { <Gauge label="Safety score" value=score.into() most=100 /> })
            .into_any(),
        Phase::Halted(Halt::Endpoint(_)) => settings.button(),
        Phase::Halted(Halt::NotAToken(_)) if let Subject::PoolId(hash) = run.subject => {
            view! { <a class="button" href=links::tx_page(hash)>"Check it as a transaction"</a> }.into_any()
        }
        Phase::Halted(_) => ().into_any(),
    };

    view! { <Panel label="Verdict" statement>{aside}</Panel> }
}

fn explain(halt: Halt) -> Statement {
    let (title, sentence) = match halt {
        Halt::Cancelled => ("Cancelled", "You stopped the check before it reached a verdict.".into()),
        Halt::NotAToken(message) => ("Nothing to check", message),
        Halt::Endpoint(message) => ("Could not read the chain", message),
        Halt::Simulator(error) => ("The check did not finish", error.to_string()),
    };
    // A failure of ours must never look like an accusation.
    Statement { tone: Tone::Note, title, sentence }
}

/// A figure, and the logo's bar clamped that far along its strings. `most` is zero until it is known.
#[component]
fn Gauge(label: &'static str, value: usize, most: usize) -> impl IntoView {
    let position = format!("{}%", (100 * value).checked_div(most).unwrap_or(0));
    view! {
        <div class="gauge">
            <p>
                <span>{label}</span>
                " "
                {(most > 0).then(|| view! { <span><strong>{value}</strong>" / "{most}</span> })}
            </p>
            <div class="gauge-strings" style=("--position", position)></div>
        </div>
    }
    .into_any()
}
