//! The quote and the balances, read again every few seconds while the page is in view.

use std::{sync::Arc, time::Duration};

use alloy::primitives::Address;
use capo_core::{
    amount::Amount,
    chain::ChainError,
    swap::{Funds, Order, Quote, QuoteError, Quoter},
    token::{Asset, Token},
};
use gloo_timers::future::sleep;
use leptos::prelude::*;

use super::{Source, form::Form};
use crate::{task::Task, wallet::Wallet};

const TYPING_PAUSE: Duration = Duration::from_millis(250);
const REFRESH_INTERVAL: Duration = Duration::from_secs(4);

/// Whose balances, and of what.
type Holdings = (Address, Vec<Asset>);
/// Each answer is kept with its question, and shown only while that is still the question.
type Answer<Q, A, E> = RwSignal<Option<(Q, Result<Arc<A>, E>)>>;

#[derive(Clone, Copy)]
pub(super) struct Feed {
    pub(super) order: Memo<Option<Order>>,
    quote: Answer<Order, Quote, QuoteError>,
    holdings: Memo<Option<Holdings>>,
    funds: Answer<Holdings, Funds, ChainError>,
    again: Trigger,
}

impl Feed {
    pub(super) fn start(source: Source, form: Form, wallet: Wallet) -> Self {
        let holdings = Memo::new(move |_| {
            let tokens = [form.from, form.to].into_iter().filter_map(|side| side.read().token());
            Some((
                wallet.account()?,
                tokens.map(|token| token.address.into()).chain([Asset::Ether]).collect(),
            ))
        });
        let feed = Self {
            order: Memo::new(move |_| form.order(wallet.account())),
            quote: RwSignal::new(None),
            holdings,
            funds: RwSignal::new(None),
            again: Trigger::new(),
        };
        Effect::new(move || {
            feed.again.track();
            if let Some(holdings) = feed.holdings.get() {
                Task::scoped(feed.keep_reading(source, holdings));
            }
        });
        feed
    }

    pub(super) fn start_quoting(self, source: Source) {
        let quoter = StoredValue::new(Quoter::default());
        Effect::new(move || {
            self.again.track();
            self.quote.set(None);
            if let Some(order) = self.order.get() {
                Task::scoped(self.keep_quoting(source, quoter, order));
            }
        });
    }

    /// `None` while there is no order, or its first quote is on its way.
    pub(super) fn answer(self) -> Option<Result<Arc<Quote>, QuoteError>> {
        let order = self.order.get()?;
        self.quote.get().filter(|(asked, _)| *asked == order).map(|(_, answer)| answer)
    }

    pub(super) fn quote(self) -> Option<Arc<Quote>> {
        self.answer()?.ok()
    }

    pub(super) fn is_quoting(self) -> bool {
        self.order.read().is_some() && self.answer().is_none()
    }

    /// `None` with no account, and while they load.
    pub(super) fn funds(self) -> Option<Result<Arc<Funds>, ChainError>> {
        let holdings = self.holdings.get()?;
        self.funds.get().filter(|(asked, _)| *asked == holdings).map(|(_, answer)| answer)
    }

    pub(super) fn balance(self, token: &Token) -> Option<Amount> {
        self.funds()?.ok()?.balance(token.address.into()).cloned()
    }

    /// Forgets what a transaction may have made untrue.
    pub(super) fn start_over(self) {
        self.quote.set(None);
        self.funds.set(None);
        self.again.notify();
    }

    async fn keep_quoting(self, source: Source, remembered: StoredValue<Quoter>, order: Order) {
        let (rpc, mut quoter) = (source.rpc.get_value(), remembered.get_value());
        sleep(TYPING_PAUSE).await;
        loop {
            let answer = quoter.quote(&rpc, &order).await;
            remembered.set_value(quoter.clone());
            self.quote.set(Some((order.clone(), answer.map(Arc::new))));
            rest().await;
        }
    }

    async fn keep_reading(self, source: Source, holdings: Holdings) {
        let rpc = source.rpc.get_value();
        loop {
            let answer = Funds::read(&rpc, holdings.0, &holdings.1).await;
            self.funds.set(Some((holdings.clone(), answer.map(Arc::new))));
            rest().await;
        }
    }
}

/// A hidden tab would spend the endpoint's rate limit on nobody.
async fn rest() {
    sleep(REFRESH_INTERVAL).await;
    while document().hidden() {
        sleep(TYPING_PAUSE).await;
    }
}
