//! What is paid and what is received.

use capo_core::{
    amount::{AmountError, Figure, Unit},
    token::Token,
};
use leptos::prelude::*;

use super::{Desk, form::Side, picker::TokenPicker, wish};
use crate::ui::{Foreign, Icon, Skeleton};

#[component]
pub(super) fn Sides(desk: Desk) -> impl IntoView {
    let Desk { form, feed, .. } = desk;
    let received = move || feed.quote().map(|quote| quote.token_out.amount(quote.amount_out));
    let amount_error = move || form.quantity().err().filter(|error| *error != AmountError::Empty);
    // An amount in dollars shows its tokens, and any other its dollars.
    let paid_worth = move || {
        let quote = feed.quote()?;
        let in_dollars = form.quantity().is_ok_and(|amount| amount.unit == Unit::Dollars);
        let text = if in_dollars {
            quote.token_in.amount(quote.amount_in).to_string()
        } else {
            quote.usd_in?.dollars()
        };
        Some(view! { <Foreign text /> })
    };
    let output = move || match received() {
        Some(amount) => amount.figure().brief().into_any(),
        None if feed.is_quoting() => view! { <Skeleton /> }.into_any(),
        None => view! { <span class="side-nothing">"0"</span> }.into_any(),
    };

    view! {
        <div class="sides">
            <div class="side" role="group" aria-labelledby="pay-label">
                <label id="pay-label" class="side-label" for="swap-amount">"You pay"</label>
                <input
                    id="swap-amount"
                    class="side-amount"
                    type="text"
                    inputmode="decimal"
                    placeholder="0"
                    autocomplete="off"
                    spellcheck="false"
                    aria-describedby="swap-amount-error"
                    aria-invalid=move || amount_error().map(|_| "true")
                    data-long=move || is_long(&form.amount.read())
                    prop:value=form.amount
                    on:input:target=move |event| form.enter(event.target().value())
                />
                <TokenPicker desk side=form.from title="Token to pay with" />
                <span class="side-worth">{paid_worth}</span>
                <Balance desk side=form.from />
                <div id="swap-amount-error" class="side-note" role="alert">
                    {move || amount_error().map(|error| view! { <p class="field-error"><Foreign text=error.to_string() /></p> })}
                </div>
                <div class="side-note" role="status">{move || wish::note(desk)}</div>
                <Provenance side=form.from />
            </div>
            <button type="button" class="icon-button flip" aria-label="Switch the two tokens" on:click=move |_| form.flip(untrack(received))>
                <Icon name="arrow" />
            </button>
            <div class="side" role="group" aria-labelledby="receive-label">
                <span id="receive-label" class="side-label">"You receive"</span>
                <p class="side-amount" data-long=move || received().is_some_and(|amount| is_long(&amount.figure().brief()))>{output}</p>
                <TokenPicker desk side=form.to title="Token to receive" />
                <span class="side-worth">{move || feed.quote().and_then(|quote| quote.usd_out).map(Figure::dollars)}</span>
                <Balance desk side=form.to />
                <Provenance side=form.to />
            </div>
        </div>
    }
    .into_any()
}

/// Whether a number needs smaller type to fit.
fn is_long(number: &str) -> bool {
    number.len() > 11
}

#[component]
fn Balance(desk: Desk, side: RwSignal<Side>) -> impl IntoView {
    let Desk { form, feed, wallet, .. } = desk;
    let figure = move || match (feed.funds(), side.read().token().and_then(|token| feed.balance(&token))) {
        (None, _) => view! { <Skeleton /> }.into_any(),
        (_, Some(held)) => held.figure().brief().into_any(),
        (_, None) => "unknown".into_any(),
    };
    let most = move || {
        let token = side.read().token().filter(|_| side == form.from)?;
        feed.funds()?.ok()?.max(token.address.into()).filter(|most| !most.units.is_zero())
    };
    let fill = move |_| form.enter(untrack(most).map(|most| most.exact()).unwrap_or_default());
    view! {
        <Show when=move || wallet.account().is_some() && side.read().token().is_some()>
            <span class="side-balance">
                "Balance "{figure}
                <Show when=move || most().is_some()>
                    <button type="button" class="text-button" on:click=fill>"Max"</button>
                </Show>
            </span>
        </Show>
    }
    .into_any()
}

#[component]
fn Provenance(side: RwSignal<Side>) -> impl IntoView {
    move || match side.get() {
        Side::Failed(text) => {
            view! { <p class="side-note field-error" role="alert"><Foreign text /></p> }.into_any()
        }
        Side::Found(_, token) if !token.known => {
            view! { <div class="side-note">{unverified(&token)}</div> }.into_any()
        }
        _ => ().into_any(),
    }
}

/// Anyone can copy a name, so the address stands beside it in full.
pub(super) fn unverified(token: &Token) -> AnyView {
    view! {
        <span class="unverified">
            <span class="badge">"Name not verified"</span>
            <code>{token.address.to_string()}</code>
        </span>
    }
    .into_any()
}

/// Stands where a logo would. A logo could be copied as easily as a name.
pub(super) fn monogram(token: &Token) -> AnyView {
    let initial = token.symbol.chars().find(char::is_ascii_alphanumeric).unwrap_or('?').to_string();
    view! { <span class="monogram" class:known=token.known data-initial=initial aria-hidden="true"></span> }
        .into_any()
}
