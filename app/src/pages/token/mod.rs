//! `/token/:address`: one token's report, filled in as the checks finish.

mod checks;
mod findings;
mod identity;
mod price;
mod round_trip;
mod run;
mod sources;
mod verdict;

use capo_core::{network::Network, safety::Size, token::Subject};
use leptos::prelude::*;
use leptos_router::hooks::{use_location, use_params_map};

use super::not_found::DeadEnd;
use crate::links;
use checks::Checks;
use findings::FindingsCard;
use identity::Identity;
use price::PriceCard;
use round_trip::RoundTripCard;
use run::{Phase, Run};
use sources::{BlockCard, PoolsCard};
use verdict::VerdictPanel;

#[component]
pub(crate) fn TokenPage() -> impl IntoView {
    let params = use_params_map();
    let subject = Memo::new(move |_| {
        Subject::parse(params.read().get_str("address").unwrap_or_default(), &Network::default())
    });
    move || match subject.get() {
        Ok(subject) => view! { <TokenReport subject /> }.into_any(),
        Err(error) => {
            view! { <DeadEnd title="This link names no token" reason=error.to_string() /> }.into_any()
        }
    }
}

#[component]
fn TokenReport(subject: Subject) -> impl IntoView {
    // Under `FlatRoutes`, `use_query_map` keeps the old query when one token's page leads to another's.
    let query = use_location().query;
    let linked_size = Memo::new(move |_| query.read().get(links::SIZE_PARAMETER));
    // The size field says what is wrong with a size that does not parse.
    let size =
        Memo::new(move |_| linked_size.get().and_then(|text| text.parse::<Size>().ok()).unwrap_or_default());
    let run = Run::start(subject, size);

    view! {
        <div class="container report">
            <Identity run linked_size />
            <VerdictPanel run />
            <Show when=move || !matches!(run.phase.get(), Phase::Halted(_))>
                <div class="columns">
                    <RoundTripCard run linked_size />
                    <PriceCard run />
                    <div class="stack">
                        <FindingsCard run />
                        <Checks run />
                    </div>
                    <div class="stack">
                        <PoolsCard run />
                        <BlockCard run />
                    </div>
                </div>
            </Show>
        </div>
    }
}
