//! The choice of a window, and what was read for it.

use capo_browser_host::BrowserHost;
use capo_core::{
    advisor::volatility::Volatility,
    chain::Rpc,
    price::{
        PriceError,
        history::{History, Statistics, Window},
    },
};
use leptos::prelude::*;

use super::chart::chart;
use crate::{
    connection::Connection,
    pages::token::run::Run,
    task::Task,
    ui::{BlockLink, Fact, Foreign, Icon, Tone},
};

const WINDOWS: [(&str, Window); 3] = [("24h", Window::DAY), ("7d", Window::WEEK), ("30d", Window::MONTH)];
pub(super) const FIRST_CHOICE: usize = 1;

type Reading = Result<(History, Volatility), String>;

pub(super) fn open(run: Run, choice: RwSignal<usize>) -> AnyView {
    // What has been read is kept, so that going back to a window costs nothing.
    let readings: [RwSignal<Option<Reading>>; 3] = WINDOWS.map(|_| RwSignal::new(None));
    let (connection, task) = (Connection::current(), Task::default());
    Effect::new(move || {
        let (reading, (_, window)) = (readings[choice.get()], WINDOWS[choice.get()]);
        let Some(rpc) = connection.rpc().filter(|_| reading.read().is_none()) else { return };
        task.start(async move {
            reading
                .set(Some(async { read(&rpc?, run, window).await.map_err(|error| error.to_string()) }.await));
        });
    });
    // The card is not there when the browser looks for it, and findings push it down until the check ends.
    Effect::new(move || {
        if !run.is_running() && location().hash().is_ok_and(|hash| hash == "#history") {
            document().get_element_by_id("history").inspect(|card| card.scroll_into_view());
        }
    });

    let button = |(index, (label, _)): (usize, (&'static str, Window))| {
        let pressed = move || (choice.get() == index).to_string();
        view! { <button type="button" class="button" aria-pressed=pressed on:click=move |_| choice.set(index)>{label}</button> }
    };
    let body = move || {
        let reading = readings[choice.get()];
        match &*reading.read() {
            None => view! { <p class="empty"><span><Icon name="busy" />" Reading past prices…"</span></p> }
                .into_any(),
            Some(Ok((history, figures))) => drawn(history, figures),
            Some(Err(cause)) => view! {
                <div class="empty stack" role="alert">
                    <p>"The history could not be read. "<Foreign text=cause.clone() /></p>
                    <button type="button" class="button" on:click=move |_| reading.set(None)>
                        <Icon name="again" />"Read again"
                    </button>
                </div>
            }
            .into_any(),
        }
    };
    view! {
        <div class="windows" role="group" aria-label="Window">{WINDOWS.into_iter().enumerate().map(button).collect_view()}</div>
        {body}
    }
    .into_any()
}

/// At the latest block unless the page is pinned: an endpoint may forget the report's block within a minute.
async fn read(rpc: &Rpc<BrowserHost>, run: Run, window: Window) -> Result<(History, Volatility), PriceError> {
    let block = run.query.read_untracked().block_number();
    let chain = rpc.pin(block).await?;
    let history = History::read(&chain, run.subject, window).await?;
    let figures = Volatility::of_history(&chain, &history);
    Ok((history, figures))
}

fn drawn(history: &History, figures: &Volatility) -> AnyView {
    let known = |part: fn(&Statistics) -> String| figures.prices.as_ref().map(part);
    let facts = [
        ("Change", known(|it| it.change_percent.percent())),
        ("Range", known(|it| format!("{} – {}", it.low.price.dollars(), it.high.price.dollars()))),
        ("Deepest fall", known(|it| it.max_drawdown.map_or("None".into(), |fall| fall.percent.percent()))),
        ("Volatility", figures.realised.map(|it| format!("{} a year", it.annualised_percent.percent()))),
    ];
    let fact = |(label, value): (&'static str, Option<String>)| {
        view! { <Fact label>{value.unwrap_or_else(|| "Unknown".into())}</Fact> }
    };
    let notes = figures.warnings.iter().chain(&figures.unknown).cloned().collect::<Vec<_>>().join(" ");
    let (tone, trust) =
        if figures.verified { (Tone::Good, "Verified") } else { (Tone::Caution, "Unverified") };
    let source = format!(" {} over {}, from {}, at block ", history.readings(), figures.span, figures.origin);
    let (number, chain_id) = (figures.block.number, figures.chain_id);
    view! {
        {chart(history, figures.summary())}
        <dl class="figures">{facts.into_iter().map(fact).collect_view()}</dl>
        <p class="hint">
            <span class="badge" data-tone=tone.name()><Icon name=tone.name() />{trust}</span>
            {source}<BlockLink number chain_id />". "{notes}
        </p>
    }
    .into_any()
}
