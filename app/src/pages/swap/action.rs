//! The one button that leads on, or says what stands in the way.

use alloy::primitives::U256;
use capo_core::{
    amount::AmountError,
    swap::{Passage, Quote, signing::Stage},
    token::{ETHER, Token},
};
use leptos::{prelude::*, task::spawn_local};

use super::{Desk, form::Side};
use crate::{
    connection::ChainStatus,
    ui::{Foreign, Icon, Notice, Tone},
};

#[derive(Clone, PartialEq)]
enum Action {
    Connect,
    Switch,
    Review,
    Confirm,
    Wait(&'static str),
    Off(String),
}

fn off(reason: &str) -> Action {
    Action::Off(reason.into())
}

impl Desk {
    /// `Err` holds the first thing that must happen before the next step can.
    fn action(self) -> Result<Action, Action> {
        let trader = self.flow.signing.read().as_ref().map(|signing| signing.plan.offer.trader);
        if self.check.passage() == Passage::Blocked {
            return Err(off("Buying is blocked"));
        }
        let account = self.wallet.account().ok_or(Action::Connect)?;
        if self.wallet.chain_id() != Some(self.source.chain_id) {
            return Err(Action::Switch);
        }
        match trader {
            Some(trader) if trader != account => return Err(off("The wallet is on another account")),
            Some(_) if self.flow.stage() == Some(Stage::Preparing) => {
                return Err(Action::Wait("Simulating the swap"));
            }
            Some(_) => {}
            None => self.check_form()?,
        }
        match self.check.passage() {
            Passage::Checking => Err(Action::Wait("Checking the token")),
            passage if !passage.is_open() => Err(off("Accept the risk to continue")),
            _ => Ok(if trader.is_some() { Action::Confirm } else { Action::Review }),
        }
    }

    fn check_form(self) -> Result<(), Action> {
        for side in [self.form.from, self.form.to] {
            match *side.read() {
                Side::Finding(_) => return Err(Action::Wait("Finding the token")),
                Side::Failed(_) => return Err(off("Choose a token")),
                Side::Found(..) => {}
            }
        }
        self.form.slippage.get().ok_or_else(|| off("Correct the slippage"))?;
        if self.form.quantity().is_err_and(|error| error != AmountError::Empty) {
            return Err(off("Correct the amount"));
        }
        self.feed.order.get().ok_or_else(|| off("Enter an amount"))?;
        self.feed
            .funds()
            .ok_or(Action::Wait("Loading balances"))?
            .map_err(|_| off("Balances could not be read"))?;
        let quote =
            self.feed.answer().ok_or(Action::Wait("Finding the best route"))?.map_err(|_| off("No quote"))?;
        self.check_funds(&quote)?;
        quote.offer.as_ref().map(drop).ok_or_else(|| off("The price is too far from the oracle’s"))
    }

    fn check_funds(self, quote: &Quote) -> Result<(), Action> {
        let lacks =
            |token: &Token, needed: U256| self.feed.balance(token).is_some_and(|held| held.units < needed);
        let paid = if quote.token_in.address == ETHER { quote.amount_in } else { U256::ZERO };
        if lacks(&quote.token_in, quote.amount_in) {
            Err(Action::Off(format!("Not enough {}", quote.token_in.symbol)))
        } else if lacks(&Token::ether(), paid.saturating_add(quote.cost.wei)) {
            Err(off("Not enough ETH for gas"))
        } else {
            Ok(())
        }
    }
}

/// `proceed` is what it does once nothing stands in the way.
#[component]
pub(super) fn MainButton(desk: Desk, proceed: fn(Desk)) -> impl IntoView {
    let current = move || desk.action().unwrap_or_else(|obstacle| obstacle);
    let action = Memo::new(move |_| current());
    let switch_error = RwSignal::new(None::<String>);
    // Asked again here, since the button is drawn a moment after what it depends on has changed.
    let press = move |_| match untrack(current) {
        Action::Connect => desk.wallet.open_dialog(),
        Action::Switch => spawn_local(async move {
            let switched = desk.wallet.switch_to(desk.source.chain_id).await;
            switch_error.try_set(switched.err().map(|error| error.to_string()));
        }),
        Action::Review | Action::Confirm => proceed(desk),
        Action::Wait(_) | Action::Off(_) => {}
    };
    let face = move || match action.get() {
        Action::Connect => "Connect a wallet".into_any(),
        Action::Switch => format!("Switch to {}", ChainStatus::of(desk.source.chain_id).label()).into_any(),
        Action::Review => "Review swap".into_any(),
        Action::Confirm => "Confirm in wallet".into_any(),
        Action::Wait(task) => view! { <Icon name="busy" />{task} }.into_any(),
        Action::Off(text) => view! { <Foreign text /> }.into_any(),
    };
    let error = move || {
        let text = switch_error.get().filter(|_| action.get() == Action::Switch)?;
        Some(view! { <Notice tone=Tone::Note><Foreign text /></Notice> })
    };
    view! {
        <div role="alert">{error}</div>
        <button
            type="button"
            class="button primary swap-button"
            disabled=move || matches!(*action.read(), Action::Wait(_) | Action::Off(_))
            on:click=press
        >
            {face}
        </button>
    }
    .into_any()
}
