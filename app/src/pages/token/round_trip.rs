//! What a buyer of the chosen size gets back.

use capo_core::{
    amount::{Amount, Figure},
    safety::{Report, RoundTrip, Size},
    text::percent,
};
use leptos::{ev, prelude::*};
use leptos_router::{
    NavigateOptions,
    hooks::{use_location, use_navigate},
};

use super::run::Run;
use crate::{
    links::TokenQuery,
    ui::{Card, Fact, FieldError, Foreign, Skeleton, TextInput},
};

const FIELD: &str = "trade-size";
const STEPS: [&str; 3] = ["You pay", "You receive", "You get back"];
const COSTS: [&str; 6] =
    ["Buy tax", "Sell tax", "Transfer tax", "Pool fee, each way", "Total loss", "Price impact"];

#[component]
pub(super) fn RoundTripCard(run: Run) -> impl IntoView {
    let trip = run.select(|report| report.round_trip.clone());
    let costs = run.select(costs_bps);
    let body = move || match (trip().flatten(), costs()) {
        (Some(trip), Some(costs)) => measured(trip, costs),
        _ if run.is_running() => {
            let skeleton = || view! { <Skeleton /> }.into_any();
            let step = |_| view! { <strong><Skeleton /></strong><span><Skeleton /></span> }.into_any();
            layout(STEPS.map(step), COSTS.map(|_| skeleton()), skeleton())
        }
        _ => {
            view! { <p class="empty">"No trade could be measured. The report below says why."</p> }.into_any()
        }
    };
    view! {
        <Card title="If you buy, then sell">
            <SizeForm run />
            {body}
        </Card>
    }
}

/// In the order of [`COSTS`].
fn costs_bps(report: &Report) -> [Option<u32>; 6] {
    let trip = report.round_trip.as_ref();
    [
        report.buy_tax_bps,
        report.sell_tax_bps,
        report.transfer_tax_bps,
        trip.map(|trip| trip.pool.fee_bps),
        trip.map(|trip| trip.loss_bps),
        trip.map(|trip| trip.price_impact_bps),
    ]
}

fn measured(trip: RoundTrip, costs: [Option<u32>; 6]) -> AnyView {
    let steps = [
        step(&trip.spent, trip.spent_usd),
        step(&trip.bought, None),
        step(&trip.returned, trip.returned_usd),
    ];
    let costs = costs.map(|bps| match bps {
        Some(bps) => percent(bps).into_any(),
        None => view! { <span class="hint">"Not measured"</span> }.into_any(),
    });
    let route = format!(
        "Through the {} pool against {}. The loss counts taxes and pool fees, but not gas. \
         Selling straight back undoes the price impact; selling after others have sold does not.",
        trip.pool.venue, trip.pool.paired_with
    );
    layout(steps, costs, view! { <Foreign text=route /> }.into_any())
}

/// Dollars lead where there are any, since they can be compared at a glance.
fn step(amount: &Amount, usd: Option<Figure>) -> AnyView {
    let (lead, detail) = match usd {
        Some(usd) => (usd.dollars(), amount.to_string()),
        None => (amount.figure().brief(), amount.symbol.clone()),
    };
    view! { <strong>{lead}</strong>" "<span><Foreign text=detail /></span> }.into_any()
}

/// Shared by the skeleton and the figures, so that their arrival moves nothing.
fn layout(steps: [AnyView; 3], costs: [AnyView; 6], footnote: AnyView) -> AnyView {
    let fact = |(label, value): (&str, AnyView)| view! { <Fact label>{value}</Fact> };
    view! {
        <dl class="trip">{STEPS.into_iter().zip(steps).map(fact).collect_view()}</dl>
        <dl class="costs">{COSTS.into_iter().zip(costs).map(fact).collect_view()}</dl>
        <p class="hint">{footnote}</p>
    }
    .into_any()
}

/// The size lives in the page's address, so a shared link and the back button both keep it.
#[component]
fn SizeForm(run: Run) -> impl IntoView {
    let typed = RwSignal::new(String::new());
    let error = RwSignal::new(None);
    Effect::new(move || {
        let default = Size::default().to_string();
        let text = run.query.get().size.unwrap_or_else(|| default.clone());
        let cause = text.parse::<Size>().err();
        error.set(cause.map(|cause| format!("{cause} This report is for {default}.")));
        typed.set(text);
    });

    // The path stays as it was written, since a new one would move the focus.
    let (navigate, path) = (use_navigate(), use_location().pathname);
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let text = typed.get_untracked();
        if let Err(cause) = text.parse::<Size>() {
            return error.set(Some(cause.to_string()));
        }
        let page = TokenQuery { size: Some(text.trim().into()), ..run.query.get_untracked() }
            .after(path.get_untracked());
        navigate(&page, NavigateOptions { scroll: false, ..Default::default() });
        // An unchanged size would start nothing.
        run.check_again();
    };

    view! {
        <form class="size-form" on:submit=submit>
            <label for=FIELD>"Size in $ or ETH"</label>
            <TextInput id=FIELD value=typed error />
            <button type="submit" class="button">"Simulate"</button>
        </form>
        <FieldError id=FIELD error />
    }
}
