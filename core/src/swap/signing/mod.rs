//! From an accepted quote to a mined swap, as a state machine. No event changes the accepted amounts.
//!
//! ```text
//! Review → Preparing → Sending → Swapped
//!    ↑________|__↑________|____→ Failed
//! ```

#[cfg(test)]
mod tests;

use alloy::primitives::{B256, U256};
use serde::{Deserialize, Serialize};

use super::{NotReady, Offer, Outcome, Quote, Sent, Step, StepKind};
use crate::amount::{Amount, Units, mul_div_down};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signing {
    pub plan: Plan,
    pub stage: Stage,
    /// The error that the swap's prompt ended in. It may have been sent all the same, so it is still followed.
    pub doubt: Option<String>,
    /// A swap that was found in storage is followed, and never prompts: another tab may be doing that.
    resumed: bool,
}

/// What was accepted, and how far it has come.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub offer: Offer,
    #[serde(with = "Units")]
    pub expected_out: U256,
    pub done: Vec<Step>,
    pub todo: Vec<Step>,
    /// How many of `todo` the latest prompt asked for.
    pub asked: usize,
}

/// What is stored from before a prompt until its outcome, so that a reload loses nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flight {
    pub plan: Plan,
    pub sent: Sent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Nothing is on its way. It says why an attempt stopped, if one did.
    Review(Option<Pause>),
    Preparing,
    /// In the wallet until it is acknowledged, then on its way to a block.
    Sending(Sent),
    Swapped {
        hash: B256,
        block: u64,
    },
    /// The offer is spent: trying again takes a new quote.
    Failed(Failure),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Pause {
    #[error(transparent)]
    NotReady(#[from] NotReady),
    #[error("{0}")]
    Wallet(String),
    #[error(
        "The approval was mined, but allows less than this swap takes, as happens when it is lowered in the \
         wallet. Approve the whole amount, or go back and swap less."
    )]
    Lowered,
    #[error("The token check no longer allows this purchase.")]
    Gate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error(
        "The transaction reverted, so nothing was swapped and only gas was spent. \
         The price may have moved past your minimum."
    )]
    Reverted(B256),
    #[error("You cancelled the transaction in your wallet. Nothing was swapped.")]
    Cancelled,
    #[error(
        "Another transaction from your account took its place. Look at your wallet's activity to see what it did."
    )]
    Replaced,
    #[error("Your wallet did not get the batch onto the chain. Nothing was swapped.")]
    Dropped,
    #[error(
        "Capo did not see the swap mined by its deadline, and it cannot fill after that. \
         Look at your wallet's activity before you swap again, and cancel it there if it is still pending."
    )]
    Expired,
    #[error(
        "The approval was mined, and this page has not sent the swap. Unless another tab did, get a new quote to go on."
    )]
    Interrupted,
    #[error(
        "Capo has stopped waiting, which cancels nothing: a transaction that was sent may still be mined. \
         Look at your wallet's activity before you swap again."
    )]
    Abandoned,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Confirmed,
    /// The steps that remain, by [`prepare`](super::prepare()).
    Prepared {
        steps: Vec<Step>,
        can_batch: bool,
    },
    /// The prompt is about to open, or more is known of what it sent.
    Sending(Sent),
    BatchRefused,
    Paused(Pause),
    /// The wallet failed in a way that does not say whether it sent.
    Doubted(String),
    Ended(Outcome),
    Abandoned,
}

/// Where the market is now, against what was accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drift {
    pub amount_out: Amount,
    /// Above (positive) or below what was expected.
    pub bps: i64,
    pub below_minimum: bool,
}

impl Signing {
    pub fn accept(quote: &Quote) -> Option<Self> {
        Some(Self::review(quote.offer.clone()?, quote.amount_out))
    }

    pub fn resume(Flight { plan, sent }: Flight) -> Self {
        Self { plan, stage: Stage::Sending(sent), doubt: None, resumed: true }
    }

    pub fn flight(&self) -> Option<Flight> {
        let Stage::Sending(sent) = &self.stage else { return None };
        Some(Flight { plan: self.plan.clone(), sent: sent.clone() })
    }

    /// Whether the event was one that this stage takes. Any other changes nothing.
    pub fn apply(&mut self, event: Event) -> bool {
        let prompting = !self.resumed
            && self.doubt.is_none()
            && matches!(&self.stage, Stage::Sending(sent) if !sent.is_acknowledged());
        self.stage = match (&self.stage, event) {
            (Stage::Review(_), Event::Confirmed) => Stage::Preparing,
            (Stage::Preparing, Event::Prepared { steps, can_batch }) => self.replan(steps, can_batch),
            (Stage::Preparing | Stage::Sending(_), Event::Sending(sent)) => Stage::Sending(sent),
            (Stage::Preparing, Event::Paused(pause)) => Stage::Review(Some(pause)),
            (Stage::Sending(_), Event::Paused(pause)) if prompting => Stage::Review(Some(pause)),
            (Stage::Sending(_), Event::BatchRefused) if prompting => Stage::Preparing,
            (Stage::Sending(sent), Event::Doubted(message)) if prompting && self.plan.asks_for_swap() => {
                self.doubt = Some(message);
                Stage::Sending(sent.clone())
            }
            // An approval that is sent twice does no harm.
            (Stage::Sending(_), Event::Doubted(message)) if prompting => {
                Stage::Review(Some(Pause::Wallet(message)))
            }
            (Stage::Sending(_), Event::Ended(outcome)) => self.end(outcome),
            (Stage::Sending(_), Event::Abandoned) => Stage::Failed(Failure::Abandoned),
            _ => return false,
        };
        true
    }

    fn review(offer: Offer, expected_out: U256) -> Self {
        let plan = Plan { todo: offer.steps.clone(), offer, expected_out, done: Vec::new(), asked: 0 };
        Self { plan, stage: Stage::Review(None), doubt: None, resumed: false }
    }

    fn replan(&mut self, steps: Vec<Step>, can_batch: bool) -> Stage {
        let plan = &mut self.plan;
        let repeats = plan.repeats(&steps);
        plan.done.retain(|done| steps.iter().all(|step| step.kind != done.kind));
        plan.asked = if can_batch { steps.len() } else { 1 };
        plan.todo = steps;
        if repeats { Stage::Review(Some(Pause::Lowered)) } else { Stage::Preparing }
    }

    fn end(&mut self, outcome: Outcome) -> Stage {
        Stage::Failed(match outcome {
            Outcome::Mined { hash, block } => {
                let (swapped, asked) = (self.plan.asks_for_swap(), self.plan.prompt().len());
                self.plan.done.extend(self.plan.todo.drain(..asked));
                return match (swapped, self.resumed) {
                    (true, _) => Stage::Swapped { hash, block },
                    (false, true) => Stage::Failed(Failure::Interrupted),
                    (false, false) => Stage::Preparing,
                };
            }
            Outcome::Reverted(hash) => Failure::Reverted(hash),
            Outcome::Cancelled => Failure::Cancelled,
            Outcome::Replaced => Failure::Replaced,
            Outcome::Dropped => Failure::Dropped,
            Outcome::Expired => Failure::Expired,
        })
    }
}

impl Plan {
    /// The steps of the latest prompt.
    pub fn prompt(&self) -> &[Step] {
        self.todo.get(..self.asked).unwrap_or_default()
    }

    pub fn asks_for_swap(&self) -> bool {
        self.prompt().iter().any(|step| step.kind == StepKind::Swap)
    }

    /// Whether `steps` ask again for an approval that has been mined.
    pub fn repeats(&self, steps: &[Step]) -> bool {
        steps.iter().any(|step| self.done.iter().any(|done| done.kind == step.kind))
    }

    /// `None` if `quote` is for other tokens, or within a basis point of what was accepted.
    pub fn drift(&self, quote: &Quote) -> Option<Drift> {
        let Offer { token_in, token_out, amount_in, min_out, .. } = &self.offer;
        // An order in dollars sells a little more or less with each quote.
        let amount_out = token_out.amount(mul_div_down(quote.amount_out, *amount_in, quote.amount_in));
        let bps = amount_out.figure().deviation_bps(token_out.amount(self.expected_out).figure())?;
        let below_minimum = amount_out.units < *min_out;
        let same_pair = (token_in, token_out) == (&quote.token_in, &quote.token_out);
        (same_pair && (bps != 0 || below_minimum)).then_some(Drift { amount_out, bps, below_minimum })
    }
}
