//! `/token/:address`: one token's report, filled in as the checks finish.

mod checks;
mod findings;
mod history;
mod identity;
mod notices;
mod pools;
mod powers;
mod price;
mod proof;
mod reproduce;
mod round_trip;
mod run;
mod tone;
mod verdict;

use capo_core::{network::Network, token::Subject};
use leptos::prelude::*;
use leptos_router::hooks::{use_location, use_params_map};

use super::not_found::DeadEnd;
use crate::links::TokenQuery;
use checks::{ChecksCard, GapsCard};
use findings::FindingsCard;
use history::HistoryCard;
use identity::Identity;
use notices::Notices;
use pools::PoolsCard;
use powers::PowersCard;
use price::PriceCard;
use reproduce::{BlockCard, ReproduceCard};
use round_trip::RoundTripCard;
use run::{Phase, Run};
pub(super) use tone::of_verdict as verdict_tone;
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
    let run = Run::start(subject, Memo::new(move |_| TokenQuery::read(&query.read())));

    view! {
        <div class="container report">
            <Identity run />
            <Notices run />
            <VerdictPanel run />
            <Show when=move || !matches!(run.phase.get(), Phase::Halted(_))>
                <div class="columns">
                    <RoundTripCard run />
                    <PriceCard run />
                    <div class="stack">
                        <FindingsCard run traps=true />
                        <PowersCard run />
                        <FindingsCard run traps=false />
                        <GapsCard run />
                        <HistoryCard run />
                        <ChecksCard run />
                    </div>
                    <div class="stack">
                        <PoolsCard run />
                        <BlockCard run />
                        <ReproduceCard run />
                    </div>
                </div>
            </Show>
        </div>
    }
}
