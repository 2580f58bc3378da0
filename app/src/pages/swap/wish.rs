//! An amount that a link leaves to be worked out: a share of a balance, or the cost of what is to be received.

use capo_core::{
    amount::{Quantity, Share},
    links::SwapQuery,
    swap::{Order, Slippage, quote_to_receive},
};
use leptos::prelude::*;

use super::{Desk, form::Side};
use crate::{task::Task, ui::Foreign};

#[derive(Clone, PartialEq)]
pub(super) enum Wish {
    Share(Share),
    Receive(Quantity),
    /// Why the amount could not be worked out.
    Failed(String),
}

impl Wish {
    pub(super) fn of(query: &SwapQuery) -> Option<Self> {
        match (&query.amount, &query.receive) {
            (Some(amount), _) => amount.parse().ok().map(Self::Share),
            (None, Some(receive)) => Some(receive.parse().map_or_else(Self::failed, Self::Receive)),
            (None, None) => None,
        }
    }

    fn failed(error: impl ToString) -> Self {
        Self::Failed(error.to_string())
    }

    /// Puts it back in a link.
    pub(super) fn add_to(&self, query: &mut SwapQuery) {
        match self {
            Self::Share(share) => query.amount = Some(share.to_string()),
            Self::Receive(tokens) => query.receive = Some(tokens.figure().to_string()),
            Self::Failed(_) => {}
        }
    }
}

/// Fills in the amount once, as the Max button does. From then on it is an amount like any other.
pub(super) fn grant(Desk { form, feed, source, wallet, .. }: Desk) {
    let forget_share = move |_: &_, _: Option<&_>, _| {
        if matches!(form.wish.get_untracked(), Some(Wish::Share(_))) && !form.locked.get_untracked() {
            form.amount.set(String::new());
        }
    };
    let account = Memo::new(move |_| wallet.account());
    Effect::watch(move || account.get(), forget_share, false);
    let is_open = move || form.amount.read_untracked().is_empty();
    Effect::new(move || {
        let Some(Wish::Share(share)) = form.wish.get() else { return };
        let part = || feed.funds()?.ok()?.share(form.from.read().token()?.address.into(), share);
        if let Some(part) = part().filter(|part| !part.units.is_zero() && is_open()) {
            form.amount.set(part.exact());
        }
    });
    Effect::new(move || {
        let Some(Wish::Receive(amount)) = form.wish.get().filter(|_| is_open()) else { return };
        let [Some(from), Some(to)] = [form.from, form.to].map(|side| side.read().asset()) else { return };
        let order = Order { from, to, amount, trader: None, slippage: Slippage::default() };
        let rpc = source.rpc.get_value();
        Task::scoped(async move {
            match quote_to_receive(&rpc, &order).await {
                Ok(quote) => form.amount.set(quote.token_in.amount(quote.amount_in).exact()),
                Err(error) => form.wish.set(Some(Wish::failed(error))),
            }
        });
    });
}

pub(super) fn note(Desk { form, feed, wallet, .. }: Desk) -> Option<AnyView> {
    let symbol = |side: RwSignal<Side>| Some(side.read().token()?.symbol);
    let is_granted = !form.amount.read().is_empty();
    let text = match form.wish.get()? {
        Wish::Share(share) => {
            let sold = symbol(form.from)?;
            match feed.funds() {
                _ if is_granted && sold == "ETH" => format!("{share} of your ETH, with enough left for gas."),
                _ if is_granted => format!("{share} of your {sold}."),
                _ if wallet.account().is_none() => {
                    format!("Connect a wallet to fill in {share} of your {sold}.")
                }
                None => format!("Working out {share} of your {sold}…"),
                Some(Ok(_)) => format!("Capo finds no {sold} to swap in this wallet."),
                Some(Err(_)) => format!("Your balance could not be read, so {share} of it is unknown."),
            }
        }
        Wish::Receive(tokens) => {
            let wanted = format!("{} {}", tokens.figure(), symbol(form.to)?);
            match is_granted {
                true => format!(
                    "About what {wanted} costs. A swap fixes what you pay, so check what you receive."
                ),
                false => format!("Working out what {wanted} costs…"),
            }
        }
        Wish::Failed(why) => format!("The amount could not be worked out. {why}"),
    };
    Some(view! { <p class="hint"><Foreign text /></p> }.into_any())
}
