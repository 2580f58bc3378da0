//! What the user has asked for, and the link that asks for the same.

use alloy::primitives::Address;
use capo_core::{
    amount::{Amount, AmountError, Quantity},
    network::Network,
    swap::{Offer, Order, Slippage},
    token::{Asset, Subject, Token},
};
use leptos::prelude::*;
use leptos_router::hooks::use_location;
use wasm_bindgen::JsValue;

use super::{Source, wish::Wish};
use crate::{
    links::{self, SwapQuery},
    storage,
    task::Task,
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Side {
    Finding(Asset),
    /// The asset as it was named: a pool's id leads the router to a pool that it might not find.
    Found(Asset, Token),
    Failed(String),
}

#[derive(Clone, Copy)]
pub(super) struct Form {
    pub(super) from: RwSignal<Side>,
    pub(super) to: RwSignal<Side>,
    pub(super) amount: RwSignal<String>,
    /// What the link asked for in place of an amount, until the user changes the swap.
    pub(super) wish: RwSignal<Option<Wish>>,
    /// `None` while what is typed is no slippage, so that an earlier one is not used in its place.
    pub(super) slippage: RwSignal<Option<Slippage>>,
    /// While a quote is accepted.
    pub(super) locked: RwSignal<bool>,
}

impl Side {
    /// Known tokens need no reading.
    pub(super) fn of(asset: Asset) -> Self {
        let known = match asset {
            Asset::Ether => Some(Token::ether()),
            Asset::Token(Subject::Address(address)) => Network::default().known(address).map(Token::from),
            Asset::Token(Subject::PoolId(_)) => None,
        };
        known.map_or(Self::Finding(asset), |token| Self::Found(asset, token))
    }

    pub(super) fn parse(typed: &str) -> Self {
        Asset::parse(typed, &Network::default())
            .map_or_else(|error| Self::Failed(error.to_string()), Self::of)
    }

    pub(super) fn asset(&self) -> Option<Asset> {
        match self {
            Self::Finding(asset) | Self::Found(asset, _) => Some(*asset),
            Self::Failed(_) => None,
        }
    }

    pub(super) fn token(&self) -> Option<Token> {
        if let Self::Found(_, token) = self { Some(token.clone()) } else { None }
    }

    /// Reads the token whenever `side` names one that has not been read.
    pub(super) fn keep_found(side: RwSignal<Self>, source: Source) {
        Effect::new(move || {
            let (Self::Finding(asset), rpc) = (side.get(), source.rpc.get_value()) else { return };
            Task::scoped(async move {
                let found = async { rpc.pin(None).await?.settle(|reads| asset.look_up(reads)).await };
                side.set(match found.await {
                    Ok(Ok(found)) => Self::Found(asset, found.token),
                    Ok(Err(error)) => Self::Failed(error.to_string()),
                    Err(error) => Self::Failed(error.to_string()),
                });
            });
        });
    }
}

impl Form {
    pub(super) fn from_link() -> Self {
        let form = Self {
            from: RwSignal::new(Side::of(Asset::Ether)),
            to: RwSignal::new(Side::of(Asset::Ether)),
            amount: RwSignal::default(),
            wish: RwSignal::default(),
            slippage: RwSignal::new(Some(
                storage::SLIPPAGE.get().and_then(|text| text.parse().ok()).unwrap_or_default(),
            )),
            locked: RwSignal::new(false),
        };
        let location = use_location();
        let is_here = move || location.pathname.get_untracked() == links::SWAP;
        form.fill(SwapQuery::read(|name| location.query.read_untracked().get(name)));
        Effect::watch(
            move || SwapQuery::read(|name| location.query.read().get(name)),
            move |query, _, _| {
                if is_here() && !form.locked.get_untracked() {
                    form.fill(query.clone());
                }
            },
            false,
        );
        // The address bar follows the form, for a reload, a shared link or a phone's wallet.
        let show = move |link: &String, _: Option<&String>, _| {
            if let (true, Ok(history)) = (is_here(), window().history()) {
                _ = history.replace_state_with_url(&history.state().unwrap_or(JsValue::NULL), "", Some(link));
            }
        };
        Effect::watch(move || form.link(), show, false);
        form
    }

    /// What another endpoint said of a token may not hold on this one.
    pub(super) fn look_up_tokens(self, source: Source) {
        for side in [self.from, self.to] {
            if let Some(asset) = side.with_untracked(Side::asset) {
                side.set(Side::of(asset));
            }
            Side::keep_found(side, source);
        }
    }

    pub(super) fn enter(self, amount: String) {
        self.wish.set(None);
        self.amount.set(amount);
    }

    pub(super) fn quantity(self) -> Result<Quantity, AmountError> {
        self.amount.read().parse()
    }

    pub(super) fn order(self, trader: Option<Address>) -> Option<Order> {
        let (Side::Found(from, _), Side::Found(to, _)) = (self.from.get(), self.to.get()) else {
            return None;
        };
        let amount = self.quantity().ok().filter(|amount| !amount.figure().is_zero())?;
        Some(Order { from, to, amount, trader, slippage: self.slippage.get()? })
    }

    /// Choosing the token of the other side turns the swap round.
    pub(super) fn choose(self, side: RwSignal<Side>, chosen: Side) {
        let other = if side == self.from { self.to } else { self.from };
        if chosen.token().is_some() && chosen.token() == other.with_untracked(Side::token) {
            other.set(side.get_untracked());
        }
        side.set(chosen);
        // What was worked out for one token could be a fortune in another.
        if self.wish.read_untracked().is_some() {
            self.amount.set(String::new());
            self.wish.notify();
        }
    }

    /// The amount becomes what was to be received: the same number of the other token could be a fortune.
    pub(super) fn flip(self, received: Option<Amount>) {
        let from = self.from.get_untracked();
        self.from.set(self.to.get_untracked());
        self.to.set(from);
        self.enter(received.map(|amount| amount.figure().significant(6).to_string()).unwrap_or_default());
    }

    pub(super) fn show_offer(self, offer: &Offer) {
        for (side, token) in [(self.from, &offer.token_in), (self.to, &offer.token_out)] {
            side.set(Side::of(token.address.into()));
        }
        self.enter(offer.token_in.amount(offer.amount_in).exact());
    }

    fn fill(self, query: SwapQuery) {
        let wish = Wish::of(&query);
        let SwapQuery { from, to, amount, .. } = query;
        let [from, to] = [from, to].map(|named| named.as_deref().map(Side::parse));
        let opposite = |side: &Side| match side.asset() {
            Some(Asset::Ether) => Side::of(Network::default().usdc.into()),
            _ => Side::of(Asset::Ether),
        };
        let from = from.unwrap_or_else(|| to.as_ref().map_or(Side::of(Asset::Ether), opposite));
        self.to.set(to.unwrap_or_else(|| opposite(&from)));
        self.from.set(from);
        self.amount.set(amount.filter(|_| wish.is_none()).unwrap_or_default());
        self.wish.set(wish);
    }

    fn link(self) -> String {
        let [from, to] = [self.from, self.to].map(|side| side.read().asset().map(|asset| asset.to_string()));
        let mut query =
            SwapQuery { from, to, amount: self.quantity().is_ok().then(|| self.amount.get()), receive: None };
        if let (None, Some(wish)) = (&query.amount, self.wish.get()) {
            wish.add_to(&mut query);
        }
        query.page()
    }
}
