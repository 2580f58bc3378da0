//! The token's price over time. Only its frame is in the first load.

mod calendar;
mod chart;
mod panel;

use leptos::prelude::*;

use super::run::Run;
use crate::on_demand::on_demand;

/// The frame has the chart's height from the start. The chart's code and its reads wait for the check to end,
/// so as not to compete with it.
#[component]
pub(super) fn HistoryCard(run: Run) -> impl IntoView {
    let choice = RwSignal::new(panel::FIRST_CHOICE);
    let holds = |test: fn(&capo_core::safety::Report) -> bool| {
        Memo::new(move |_| run.report.read().as_ref().is_some_and(test))
    };
    let is_due = holds(|report| report.complete && report.price.is_some());
    let is_unpriced = holds(|report| report.complete && report.price.is_none());
    let panel = on_demand!(history(run: Run, choice: RwSignal<usize>), panel::open(run, choice));
    let waiting = || view! { <p class="empty">"Follows the check."</p> }.into_any();
    view! {
        <section id="history" class="card history" aria-label="Price history" hidden=move || is_unpriced.get()>
            <h2>"Price history"</h2>
            {move || if is_due.get() { panel() } else { waiting() }}
        </section>
    }
    .into_any()
}
