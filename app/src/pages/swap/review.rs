//! What was accepted. These figures stay as they are, whatever the live quote does.

use capo_core::{
    amount::Amount,
    swap::{
        Offer,
        signing::{Drift, Pause, Stage},
    },
    token::Token,
};
use leptos::{html::H2, prelude::*};
use wasm_bindgen::JsValue;
use web_sys::js_sys::Date;

use super::{
    Desk, accept_quote,
    action::MainButton,
    check::CheckNotice,
    details::{self, Warnings},
    sides::{monogram, unverified},
    slippage::high_slippage,
    status::{Status, Steps},
};
use crate::ui::{Account, Fact, Foreign, Notice, Tone};

pub(super) fn start(desk: Desk) -> impl IntoView {
    desk.flow.start();
    move || desk.form.locked.get().then(|| view! { <Review desk /> })
}

#[component]
fn Review(desk: Desk) -> impl IntoView {
    let flow = desk.flow;
    let title = Memo::new(move |_| match flow.stage() {
        Some(Stage::Sending(sent)) if sent.is_acknowledged() || flow.doubt().is_some() => {
            "Waiting for the chain"
        }
        Some(Stage::Sending(_)) => "Confirm in your wallet",
        Some(Stage::Swapped { .. }) => "Swap complete",
        Some(Stage::Failed(_)) => "Swap not completed",
        _ => "Review your swap",
    });
    let is_paused = Memo::new(move |_| matches!(flow.stage(), Some(Stage::Review(Some(_)))));
    let heading = NodeRef::<H2>::new();
    // Each stage takes away the button that led to it.
    Effect::new(move || {
        title.track();
        is_paused.track();
        heading.get().map(|heading| heading.focus());
    });

    let accepted = Memo::new(move |_| {
        flow.signing.read().as_ref().map(|signing| (signing.plan.offer.clone(), signing.plan.expected_out))
    });
    let terms =
        move || accepted.get().map(|(offer, expected)| terms(desk, offer.token_out.amount(expected), offer));
    let in_review = move || matches!(flow.stage(), Some(Stage::Review(_)));
    let undecided = move || in_review() || flow.stage() == Some(Stage::Preparing);
    // The user has just seen the check, so it comes back only if it stands in the way.
    let check_matters = Memo::new(move |mattered| !desk.check.passage().is_open() || mattered == Some(&true));
    let back = move |_| {
        desk.feed.start_over();
        flow.close();
    };

    view! {
        <section class="card swap-card" aria-label="Review">
            <h2 tabindex="-1" node_ref=heading>{title}</h2>
            <div class="swap-terms" hidden=move || matches!(flow.stage(), Some(Stage::Failed(_)))>{terms}</div>
            <Steps desk />
            <Status desk />
            <Show when=undecided>
                <Warnings desk />
                {move || desk.form.slippage.get().and_then(high_slippage)}
                <Show when=move || check_matters.get()><CheckNotice check=desk.check /></Show>
                <div role="status">{move || in_review().then(|| view! { <Moved desk /> })}</div>
                <MainButton desk proceed=|desk| desk.flow.confirm() />
                <button type="button" class="button" on:click=back>"Back"</button>
            </Show>
        </section>
    }
    .into_any()
}

fn terms(desk: Desk, expected: Amount, offer: Offer) -> AnyView {
    let is_wrap = desk.flow.is_wrap(&offer);
    let (paid, least) = (offer.token_in.amount(offer.amount_in), offer.token_out.amount(offer.min_out));
    let (exact, minimum) = (least.exact(), least.at_least());
    let cost = desk.flow.quote.get_untracked().map(|quote| details::cost(&quote.cost));
    view! {
        <ul class="changes" aria-label="Balance changes">
            {change(desk, &offer.token_in, paid, false)}
            {change(desk, &offer.token_out, expected, true)}
        </ul>
        <dl class="ledger" hidden=move || desk.flow.is_swapped()>
            <Fact label="Minimum received"><span title=exact><Foreign text=minimum /></span></Fact>
            {cost.map(|cost| view! { <Fact label="Network cost">{cost}</Fact> })}
            {(!is_wrap).then(|| view! { <Fact label="Deadline">{clock_time(offer.deadline)}</Fact> })}
            <Fact label="Recipient (you)"><Account address=offer.trader chain_id=offer.chain_id /></Fact>
        </dl>
    }
    .into_any()
}

fn change(desk: Desk, token: &Token, amount: Amount, is_gain: bool) -> AnyView {
    let balances = untrack(|| desk.feed.balance(token)).map(|held| {
        let after = if is_gain {
            held.units.saturating_add(amount.units)
        } else {
            held.units.saturating_sub(amount.units)
        };
        format!("Balance {} → {}", held.figure().brief(), token.amount(after).figure().brief())
    });
    let sign = if is_gain { '+' } else { '−' };
    let label = move || match (is_gain, desk.flow.is_swapped()) {
        (false, false) => "You pay",
        (false, true) => "You paid",
        (true, false) => "You receive about",
        (true, true) => "You were quoted",
    };
    view! {
        <li>
            <span class="side-label">{label}</span>
            " "
            <strong><Foreign text=format!("{sign}{amount}") /></strong>
            {monogram(token)}
            " "
            <span class="hint" hidden=move || desk.flow.is_swapped()>{balances}</span>
            {(!token.known).then(|| unverified(token))}
        </li>
    }
    .into_any()
}

#[component]
fn Moved(desk: Desk) -> impl IntoView {
    let drift = Memo::new(move |_| desk.flow.signing.read().as_ref()?.plan.drift(&*desk.feed.quote()?));
    let words = move || {
        drift.get().map(|Drift { amount_out, bps, below_minimum }| {
            let (tone, effect) = match below_minimum {
                true => (Tone::Caution, "That is below your minimum, so this swap would not go through."),
                false => (Tone::Note, "Your minimum stays as you accepted it."),
            };
            let text = format!(
                "The quote has moved to {amount_out}, which is {}. {effect}",
                details::difference(bps)
            );
            view! { <Notice tone><Foreign text /></Notice> }
        })
    };
    let is_outdated = move || {
        drift.read().is_some() || matches!(desk.flow.stage(), Some(Stage::Review(Some(Pause::NotReady(_)))))
    };
    let can_accept = move || is_outdated() && desk.feed.quote().is_some_and(|quote| quote.offer.is_some());
    view! {
        {words}
        <Show when=can_accept>
            <button type="button" class="text-button swap-requote" on:click=move |_| accept_quote(desk)>"Review the new quote"</button>
        </Show>
    }
    .into_any()
}

/// In the user's own time zone and format.
fn clock_time(unix_seconds: u64) -> String {
    let date = Date::new(&JsValue::from_f64(unix_seconds.saturating_mul(1_000) as f64));
    date.to_locale_time_string(&window().navigator().language().unwrap_or_else(|| "en".into())).into()
}
