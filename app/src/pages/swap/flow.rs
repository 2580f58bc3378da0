//! Drives `core`'s signing machine with the wallet and the chain.

use std::{sync::Arc, time::Duration};

use capo_core::swap::{
    NotReady, Offer, Quote, Sent, Step, prepare,
    signing::{Event, Pause, Plan, Signing, Stage},
};
use gloo_timers::future::sleep;
use leptos::prelude::*;

use super::{Source, check::Check, form::Form, record};
use crate::{
    task::Task,
    wallet::{self, Request, Wallet, WalletError, history},
};

/// How often an approval that seems not to have worked is read again, since an endpoint may lag.
const SECOND_LOOKS: u32 = 2;
const LAG: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(super) struct Flow {
    pub(super) signing: RwSignal<Option<Signing>>,
    /// The quote that was accepted. A swap that was found in storage has none.
    pub(super) quote: RwSignal<Option<Arc<Quote>>>,
    /// Why the chain cannot be read while a transaction is followed.
    pub(super) trouble: RwSignal<Option<String>>,
    /// Wallets differ in how they decline a batch, so after any failure the steps go one by one.
    batch_failed: StoredValue<bool>,
    source: Source,
    form: Form,
    check: Check,
}

impl Flow {
    pub(super) fn new(source: Source, form: Form, check: Check) -> Self {
        form.locked.set(false);
        Self {
            signing: RwSignal::new(None),
            quote: RwSignal::new(None),
            trouble: RwSignal::new(None),
            batch_failed: StoredValue::new(false),
            source,
            form,
            check,
        }
    }

    /// Picks up any swap that is in flight, and from then on does whatever the stage calls for.
    pub(super) fn start(self) {
        self.resume(|offer| offer.chain_id == self.source.chain_id);
        let is_busy = Memo::new(move |_| matches!(self.stage(), Some(Stage::Preparing | Stage::Sending(_))));
        // One driver at most, however often the button is pressed.
        Effect::new(move || {
            if is_busy.get() {
                Task::scoped(self.drive());
            }
        });
    }

    pub(super) fn stage(self) -> Option<Stage> {
        self.signing.read().as_ref().map(|signing| signing.stage.clone())
    }

    pub(super) fn doubt(self) -> Option<String> {
        self.signing.read().as_ref()?.doubt.clone()
    }

    pub(super) fn is_swapped(self) -> bool {
        matches!(self.stage(), Some(Stage::Swapped { .. }))
    }

    /// Whether it only wraps or unwraps ETH, which has no price and no deadline.
    pub(super) fn is_wrap(self, offer: &Offer) -> bool {
        let rpc = self.source.rpc.get_value();
        rpc.network().wrapped(offer.token_in.address) == rpc.network().wrapped(offer.token_out.address)
    }

    pub(super) fn accept(self, quote: Arc<Quote>) {
        if let Some(signing) = Signing::accept(&quote) {
            self.enter(Some(signing), Some(quote));
        }
    }

    pub(super) fn close(self) {
        self.enter(None, None);
    }

    /// If another tab has a swap of this account in flight, that one is shown instead.
    pub(super) fn confirm(self) {
        let Some(Signing { plan: Plan { offer, .. }, stage: Stage::Review(_), .. }) =
            self.signing.get_untracked()
        else {
            return;
        };
        if !self.resume(|other| (other.chain_id, other.trader) == (offer.chain_id, offer.trader)) {
            self.apply(Event::Confirmed);
        }
    }

    pub(super) fn apply(self, event: Event) {
        let Some(mut signing) = self.signing.get_untracked() else { return };
        let before = signing.flight();
        if signing.apply(event) && self.signing.read_untracked().as_ref() != Some(&signing) {
            record::update(before, &signing);
            if matches!(signing.stage, Stage::Swapped { .. }) {
                // So that neither the form nor a reload offers the same swap again.
                self.form.enter(String::new());
            }
            self.signing.set(Some(signing));
        }
    }

    fn enter(self, signing: Option<Signing>, quote: Option<Arc<Quote>>) {
        self.quote.set(quote);
        if self.form.locked.get_untracked() != signing.is_some() {
            self.form.locked.set(signing.is_some());
        }
        self.signing.set(signing);
    }

    fn resume(self, is_wanted: impl Fn(&Offer) -> bool) -> bool {
        let Some(flight) = record::find(is_wanted) else { return false };
        self.form.show_offer(&flight.plan.offer);
        self.enter(Some(Signing::resume(flight)), None);
        true
    }

    async fn drive(self) {
        let rpc = self.source.rpc.get_value();
        while let Some(signing) = self.signing.get_untracked() {
            let event = match signing.stage {
                Stage::Preparing => self.prompt(signing).await.unwrap_or_else(Event::Paused),
                Stage::Sending(sent) => {
                    let outcome = wallet::follow(&rpc, self.source.chain_id, sent, |sent, error| {
                        self.trouble.set(error.map(|error| error.to_string()));
                        self.apply(Event::Sending(sent.clone()));
                    });
                    Event::Ended(outcome.await)
                }
                Stage::Review(_) | Stage::Swapped { .. } | Stage::Failed(_) => return,
            };
            self.trouble.set(None);
            self.apply(event);
        }
    }

    /// Checks the swap afresh, and asks the wallet for what comes next.
    async fn prompt(self, Signing { plan, .. }: Signing) -> Result<Event, Pause> {
        let (rpc, offer) = (self.source.rpc.get_value(), &plan.offer);
        let signer = Wallet::current().signer(offer.trader, offer.chain_id).map_err(wallet_pause)?;
        let steps = self.remaining_steps(&plan).await?;
        let can_batch = steps.len() > 1 && !self.batch_failed.get_value() && signer.can_batch().await;
        let lowered = plan.repeats(&steps);
        self.apply(Event::Prepared { steps, can_batch });
        let plan = self.signing.get_untracked().filter(|_| !lowered).ok_or(Pause::Lowered)?.plan;

        let last = plan.prompt().last().ok_or(NotReady::Expired)?;
        let deadline = (plan.asks_for_swap() && !self.is_wrap(offer)).then_some(offer.deadline);
        let mut sent =
            Sent::begin(&rpc, offer.trader, last.tx.clone(), deadline).await.map_err(NotReady::from)?;
        if !untrack(|| self.check.passage()).is_open() {
            return Err(Pause::Gate);
        }
        for token in [&offer.token_in, &offer.token_out] {
            history::remember_token(offer.chain_id, token);
        }
        self.apply(Event::Sending(sent.clone()));

        let request =
            |step: &Step| Request { tx: step.tx.clone(), gas_limit: step.gas_limit, fees: Some(offer.fees) };
        let submitted = signer.submit(&Vec::from_iter(plan.prompt().iter().map(request)), &mut sent).await;
        if plan.asked > 1 && submitted.is_err() {
            self.batch_failed.set_value(true);
        }
        match submitted {
            Ok(()) => Ok(Event::Sending(sent)),
            Err(WalletError::NoBatch) if plan.asked > 1 => Ok(Event::BatchRefused),
            Err(error @ (WalletError::Other(_) | WalletError::Malformed(_) | WalletError::Disconnected)) => {
                Ok(Event::Doubted(error.to_string()))
            }
            Err(error) => Err(wallet_pause(error)),
        }
    }

    async fn remaining_steps(self, plan: &Plan) -> Result<Vec<Step>, NotReady> {
        let rpc = self.source.rpc.get_value();
        for _ in 0..SECOND_LOOKS {
            let steps = prepare(&rpc, &plan.offer).await?;
            if !plan.repeats(&steps) {
                return Ok(steps);
            }
            sleep(LAG).await;
        }
        prepare(&rpc, &plan.offer).await
    }
}

fn wallet_pause(error: WalletError) -> Pause {
    Pause::Wallet(error.to_string())
}
