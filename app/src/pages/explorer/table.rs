//! Providers, in the order of any of their figures.

use std::sync::Arc;

use alloy::{hex, primitives::Address};
use capo_core::{
    reputation::{Figures, Measure, Overview},
    text::{count, grouped},
    token::parse_wallet,
};
use leptos::prelude::*;

use super::{agent_link, agent_page};

/// Rows that are drawn at first, and for each press of the button.
const PAGE: usize = 25;

pub(super) fn card(overview: RwSignal<Option<Arc<Overview>>>, words: Memo<String>) -> AnyView {
    // The measure, and whether the worst come first.
    let (order, pages) = (RwSignal::new((Measure::Rating, false)), RwSignal::new(1));
    let found = Memo::new(move |_| {
        let (overview, words, (measure, is_reversed)) =
            (overview.get().unwrap_or_default(), words.read(), order.get());
        let mut found =
            Vec::from_iter(overview.providers.iter().filter(|it| matches(it.wallet, &it.name, &words)));
        found.sort_by_cached_key(|provider| measure.key(provider, is_reversed));
        (found.len(), Vec::from_iter(found.into_iter().take(PAGE * pages.get()).cloned()))
    });
    let heading = move |measure: Measure| {
        let sorted = move || match order.get() {
            (chosen, _) if chosen != measure => None,
            (_, is_reversed) => {
                Some(if is_reversed == (measure == Measure::Speed) { "descending" } else { "ascending" })
            }
        };
        let sort = move |_| order.update(|order| *order = (measure, *order == (measure, false)));
        view! { <th scope="col" aria-sort=sorted><button type="button" on:click=sort>{measure.names().1}</button></th> }.into_any()
    };
    // Keyed, so that the focus stays with its provider when a refresh reorders them.
    let rows = view! {
        <For each=move || found.read().1.clone() key=|it| (it.wallet, it.name.clone(), it.figures.clone()) let:provider>
            {row(agent_link(provider.wallet, provider.name), &provider.figures)}
        </For>
    };
    let footer = move || {
        match (found.read().0, found.read().1.len(), parse_wallet(&words.read())) {
        (0, _, Ok(wallet)) => view! { <p class="empty"><a href=agent_page(wallet)>"It has sold nothing. See what it bought."</a></p> }.into_any(),
        (0, ..) => view! { <p class="empty">"No provider has that name or wallet."</p> }.into_any(),
        (all, shown, _) => {
            view! { <p class="hint">{format!("{} of {}", grouped(&shown.to_string()), count(all as u64, "provider"))}</p> }.into_any()
        }
    }
    };
    view! {
        <section class="card" aria-label="Providers">
            <h2>"Providers"</h2>
            <p class="hint">
                "A rating is the least clear rate that a provider’s buyers bear out. It rises with more buyers, and orders "
                "with oneself or within a ring earn nothing."
            </p>
            {frame("Provider", Measure::ALL.map(heading).into(), rows.into_any())}
            {footer}
            <button type="button" class="button" hidden=move || found.read().0 == found.read().1.len() on:click=move |_| *pages.write() += 1>
                "Show more"
            </button>
        </section>
    }
    .into_any()
}

/// `words` are in lower case. A wallet is found by its start.
pub(super) fn matches(wallet: Address, name: &Option<String>, words: &str) -> bool {
    let is_named = || name.as_ref().is_some_and(|name| name.to_lowercase().contains(words));
    words.is_empty()
        || is_named()
        || words.len() > 3 && hex::encode(wallet).starts_with(words.trim_start_matches("0x"))
}

/// On a narrow screen it scrolls within its card.
pub(super) fn frame(subject: &'static str, headings: Vec<AnyView>, rows: AnyView) -> AnyView {
    view! {
        <div class="scroller" tabindex="0" role="group" aria-label=format!("{subject} table")>
            <table>
                <thead><tr><th scope="col">{subject}</th>{headings}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}

pub(super) fn row(subject: AnyView, figures: &Figures) -> AnyView {
    let ring = (figures.circular_orders * 2 > figures.cleared)
        .then(|| view! { " "<span class="badge" data-tone="caution">"Ring"</span> });
    let cells = Measure::ALL.map(|measure| view! { <td>{measure.describe(figures)}</td> }.into_any());
    view! { <tr><th scope="row">{subject}{ring}</th>{Vec::from(cells)}</tr> }.into_any()
}
