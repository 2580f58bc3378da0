//! One account's allowances: reading them, revoking them, and reading them again.

use std::{error::Error, time::Duration};

use alloy::primitives::Address;
use capo_browser_host::BrowserHost;
use capo_core::{
    chain::{ChainError, Rpc},
    swap::{
        Outcome,
        allowances::{Allowance, Survey, revocations},
    },
    text::count,
    token::Token,
};
use gloo_timers::future::sleep;
use leptos::prelude::*;

use crate::{
    connection::Connection,
    task::Task,
    ui::Tone,
    wallet::{Progress, Request, Wallet, history},
};

/// An endpoint may serve a receipt a little before the state of its block.
const CATCH_UP: (u32, Duration) = (20, Duration::from_millis(500));

#[derive(Clone, Copy)]
pub(super) struct Ledger {
    /// With the id of its chain, or why there is none. `None` while it is first read.
    pub(super) survey: RwSignal<Option<Result<(u64, Survey), String>>>,
    /// What is happening to a revocation, or what became of it.
    pub(super) news: RwSignal<Option<(Tone, String)>>,
    pub(super) connection: Connection,
    account: Address,
    /// They are in the history too, if the browser keeps one.
    added: StoredValue<Vec<Address>>,
    again: Trigger,
    reading: Task,
    revoking: Task,
}

impl Ledger {
    pub(super) fn open(account: Address) -> Self {
        let ledger = Self {
            survey: RwSignal::new(None),
            news: RwSignal::new(None),
            connection: Connection::current(),
            account,
            added: StoredValue::default(),
            again: Trigger::new(),
            reading: Task::default(),
            revoking: Task::default(),
        };
        Effect::new(move || {
            ledger.connection.rpc_urls.track();
            ledger.revoking.stop();
            ledger.news.set(None);
            ledger.survey.set(None);
        });
        Effect::new(move || {
            ledger.again.track();
            let rpc = ledger.connection.rpc();
            ledger.reading.start(async move {
                let Some(rpc) = rpc else { return };
                let read = async { ledger.read(&rpc?, 0).await.map_err(|error| error.to_string()) };
                ledger.survey.set(Some(read.await));
            });
        });
        ledger
    }

    pub(super) fn read_again(self) {
        self.connection.reconnect();
        self.survey.set(None);
        self.again.notify();
    }

    pub(super) fn add(self, chain_id: u64, token: &Token) {
        history::remember_token(chain_id, token);
        self.added.write_value().insert(0, token.address);
        self.again.notify();
    }

    pub(super) fn is_revoking(self) -> bool {
        matches!(*self.news.read(), Some((Tone::Busy, _)))
    }

    pub(super) fn revoke(self, chain_id: u64, allowances: Vec<Allowance>) {
        let Some(Ok(rpc)) = untrack(|| self.connection.rpc().filter(|_| !self.is_revoking())) else { return };
        self.say(Tone::Busy, "Opening your wallet.".into());
        self.revoking.start(async move {
            let sent = self.send(&rpc, chain_id, &allowances).await;
            // Some may have gone through before one failed, and a wallet lets its user edit an approval. So it is
            // the chain that says what was revoked.
            self.reading.stop();
            let read = self.read(&rpc, *sent.as_ref().unwrap_or(&0)).await;
            let (tone, text) = match (sent, &read) {
                (Err(error), _) => (Tone::Note, error.to_string()),
                (Ok(_), Ok((_, survey))) => result(&allowances, survey),
                (Ok(_), Err(_)) => (Tone::Note, "It was mined, but its effect could not be read.".into()),
            };
            self.survey.set(Some(read.map_err(|error| error.to_string())));
            self.say(tone, text);
        });
    }

    pub(super) fn stop_waiting(self) {
        self.revoking.stop();
        self.say(
            Tone::Note,
            "Capo stopped waiting. What you confirm in your wallet still takes effect.".into(),
        );
        self.again.notify();
    }

    /// Gives the block of the last transaction.
    async fn send(
        self,
        rpc: &Rpc<BrowserHost>,
        chain_id: u64,
        all: &[Allowance],
    ) -> Result<u64, Box<dyn Error>> {
        let wallet = Wallet::current();
        if untrack(|| wallet.chain_id()) != Some(chain_id) {
            self.say(Tone::Busy, "Switch the network in your wallet.".into());
            wallet.switch_to(chain_id).await?;
        }
        let requests: Vec<_> =
            revocations(all).into_iter().map(|tx| Request { tx, gas_limit: None, fees: None }).collect();
        let signer = wallet.signer(self.account, chain_id)?;
        let report = |progress| {
            let (Progress::Prompting(done) | Progress::Waiting(done)) = progress;
            let tally = if done > 0 { format!(" {done} of {} done.", requests.len()) } else { String::new() };
            let what = match progress {
                Progress::Prompting(_) => "Confirm in your wallet.",
                Progress::Waiting(_) => "Waiting for a block.",
            };
            self.say(Tone::Busy, format!("{what}{tally}"));
        };
        match signer.send_all(rpc, &requests, report).await? {
            Some(Outcome::Mined { block, .. }) => Ok(block),
            Some(Outcome::Reverted(_)) => {
                Err("The transaction reverted. A token that is paused may refuse to change an allowance."
                    .into())
            }
            Some(Outcome::Cancelled) => Err("The transaction was cancelled in your wallet.".into()),
            Some(Outcome::Replaced) => Err("Another transaction from your wallet took its place.".into()),
            Some(Outcome::Dropped | Outcome::Expired) | None => {
                Err("The wallet sent nothing. Try again.".into())
            }
        }
    }

    async fn read(self, rpc: &Rpc<BrowserHost>, earliest_block: u64) -> Result<(u64, Survey), ChainError> {
        let (attempts, pause) = CATCH_UP;
        let mut chain = rpc.pin(None).await?;
        for attempt in 0.. {
            match chain.block().number {
                latest if latest >= earliest_block => break,
                latest if attempt == attempts => {
                    return Err(ChainError::FutureBlock { wanted: earliest_block, latest });
                }
                _ => sleep(pause).await,
            }
            chain = rpc.pin(None).await?;
        }
        let mut tokens = self.added.get_value();
        tokens.extend(history::tokens(chain.id()).iter().map(|used| used.address));
        Ok((chain.id(), chain.settle(|reads| Survey::take(reads, self.account, &tokens)).await?))
    }

    fn say(self, tone: Tone, text: String) {
        self.news.set(Some((tone, text)));
    }
}

fn result(asked: &[Allowance], after: &Survey) -> (Tone, String) {
    let is_gone = |asked: &&Allowance| {
        after.tokens.iter().any(|token| token.address == asked.token.address)
            && !after.allowances.iter().any(|left| left.is_same_as(asked))
    };
    match asked.len() - asked.iter().filter(is_gone).count() {
        0 => (Tone::Good, format!("Revoked {}.", count(asked.len() as u64, "allowance"))),
        left => {
            let left = count(left as u64, "allowance");
            (Tone::Caution, format!("It was mined, but the chain does not show {left} as revoked."))
        }
    }
}
