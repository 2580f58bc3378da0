//! Which tokens the portfolio stands for, and the way to add and remove them.

use alloy::primitives::Address;
use capo_core::text::count;
use leptos::{ev, html::Div, prelude::*};

use super::book::Book;
use crate::{
    storage::Unavailable,
    ui::{Account, BlockLink, Card, Fact, FieldError, Foreign, Icon, TextInput},
};

const FIELD: &str = "add-tokens";
/// A longer list of added tokens starts folded.
const SHOWN: usize = 5;

#[component]
pub(super) fn AddedCard(book: Book) -> impl IntoView {
    let (typed, error, news) = (RwSignal::new(String::new()), RwSignal::new(None), RwSignal::new(None));
    let status = NodeRef::<Div>::new();
    let tell = move |done: String, stored: Result<(), Unavailable>| {
        news.set(Some(stored.map_or_else(|error| format!("{done} {error}"), |()| done.clone())));
    };
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        news.set(None);
        match book.add(&typed.get_untracked()) {
            Ok((0, _)) => tell("Capo already looks at that.".into(), Ok(())),
            Ok((new, stored)) => tell(format!("Added {}.", count(new as u64, "token")), stored),
            Err(cause) => return error.set(Some(cause)),
        }
        typed.set(String::new());
    };
    let entry = move |address: Address| {
        let remove = move |_| {
            // The button goes away, so the focus moves to what will say why.
            status.get_untracked().map(|status| status.focus());
            tell("Removed it.".into(), book.remove(address));
        };
        view! {
            <li>
                <span>{move || view! { <Foreign text=standing(book, address) /> }}<br /><code>{address.to_string()}</code></span>
                <button type="button" class="icon-button" aria-label=format!("Remove {address}") on:click=remove>
                    <Icon name="close" />
                </button>
            </li>
        }
        .into_any()
    };
    let added = Memo::new(move |_| book.added());
    let is_short = Memo::new(move |_| added.read().len() <= SHOWN);
    view! {
        <Card title="Add tokens">
            <form class="add-token" on:submit=submit>
                <label class="hint" for=FIELD>"One token’s address, or many with commas or spaces between"</label>
                <TextInput id=FIELD value=typed error placeholder="0x…" />
                <button type="submit" class="button">"Add"</button>
            </form>
            <FieldError id=FIELD error />
            <div class="hint revoking" role="status" tabindex="-1" node_ref=status>
                {move || news.get().map(|text| view! { <p>{text}</p> })}
            </div>
            <details class="fold added" hidden=move || added.read().is_empty() open=is_short>
                <summary>{move || count(added.read().len() as u64, "added token")}<Icon name="chevron" /></summary>
                <ul>{move || added.get().into_iter().map(entry).collect_view()}</ul>
            </details>
        </Card>
    }
    .into_any()
}

/// What became of an added token.
fn standing(book: Book, token: Address) -> String {
    let Some(portfolio) = book.portfolio() else { return "Not read".into() };
    let skipped = portfolio.skipped.iter().find(|skipped| skipped.token == token);
    match (portfolio.holding(token), skipped) {
        (Some(holding), _) => holding.token.title(),
        (_, Some(skipped)) => skipped.reason.clone(),
        _ if book.is_reading.get() => "Reading…".into(),
        _ => "This wallet holds none.".into(),
    }
}

#[component]
pub(super) fn ScopeCard(book: Book) -> impl IntoView {
    move || {
        let portfolio = book.portfolio()?;
        let (chain_id, number, note) =
            (portfolio.chain_id, portfolio.block.number, portfolio.scope.note.clone());
        let fold = |title: String, entries: Vec<(String, Address)>| {
            let entry =
                |(text, address)| view! { <li><Foreign text /><br /><Account address chain_id /></li> };
            let entries: Vec<_> = entries.into_iter().map(entry).collect();
            (!entries.is_empty())
                .then(|| view! { <details class="fold"><summary>{title}<Icon name="chevron" /></summary><ul>{entries}</ul></details> })
        };
        let skipped = portfolio.skipped.iter().map(|skipped| (skipped.reason.clone(), skipped.token));
        let skipped = fold(count(skipped.len() as u64, "token") + " not read", skipped.collect());
        let sources = portfolio.holdings.iter().map(|holding| {
            let price = holding.price_source().map(|source| format!("Priced by {source}."));
            let price = price.or_else(|| holding.unpriced.clone()).unwrap_or_default();
            (format!("{}: {price} {}", holding.token.symbol, holding.sale.basis), holding.token.address)
        });
        let sources = fold("The source of each price and sale".into(), sources.collect());
        Some(view! {
            <Card title="What Capo looked at">
                <p class="hint">{note} " Tokens that it bought in this browser count as added."</p>
                <p class="hint">
                    "Each sale is of the whole holding for USDC, on its own, after pool fees and price impact and before gas. "
                    "A profit covers only what was bought in this browser, at its average cost."
                </p>
                <div>{sources}{skipped}</div>
                <dl class="ledger"><Fact label="Block"><BlockLink number chain_id /></Fact></dl>
            </Card>
        })
    }
}
