//! What the swaps that were made here cost. Each is read from its hash once, and then kept.

use alloy::primitives::{Address, B256};
use capo_core::{
    advisor::portfolio::{Holding, Position},
    notary::{AttestError, Deal},
    text::count,
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::book::Book;
use crate::{
    on_demand::on_demand,
    storage,
    task::Task,
    ui::{Foreign, Notice, Tone},
    wallet::history::{CompletedSwap, MAX_ENTRIES},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Costed {
    chain_id: u64,
    account: Address,
    hash: B256,
    deals: Vec<Deal>,
}

#[derive(Clone, Copy)]
pub(super) struct Costs {
    book: Book,
    swaps: Memo<Vec<CompletedSwap>>,
    read: RwSignal<Vec<Costed>>,
    /// Of all the wallet's swaps, with amounts unknown for those that have not been read.
    deals: Memo<Vec<Deal>>,
}

impl Costed {
    fn is_of(&self, swap: &CompletedSwap) -> bool {
        (self.hash, self.chain_id, self.account) == (swap.hash, swap.chain_id, swap.account)
    }
}

impl Costs {
    pub(super) fn follow(book: Book) -> Self {
        let swaps = Memo::new(move |_| {
            book.reading.track();
            book.swaps()
        });
        let read = RwSignal::new(storage::COSTS.list::<Costed>());
        let deals_of = move |swap: &CompletedSwap| match read.read().iter().find(|costed| costed.is_of(swap))
        {
            Some(costed) if !costed.deals.is_empty() => costed.deals.clone(),
            // A wrap has no fill, and still moves units.
            _ => vec![Deal::unread(swap.block, swap.token_in, swap.token_out)],
        };
        Self {
            book,
            swaps,
            read,
            deals: Memo::new(move |_| swaps.read().iter().flat_map(deals_of).collect()),
        }
    }

    pub(super) fn position(self, holding: &Holding) -> Position {
        Position::of(holding.token.address, &self.deals.read())
    }

    pub(super) fn was_bought_here(self, token: Address) -> bool {
        self.swaps.read().iter().any(|swap| swap.token_out == token)
    }

    fn unread(self) -> Vec<CompletedSwap> {
        let (swaps, read) = (self.swaps.read(), self.read.read());
        swaps.iter().filter(|swap| !read.iter().any(|costed| costed.is_of(swap))).cloned().collect()
    }

    /// Stops when the endpoint fails, and passes over a swap that it does not know. Gives the last error.
    async fn read_all(self) -> Option<String> {
        let rpc = match untrack(|| self.book.connection.rpc())? {
            Ok(rpc) => rpc,
            Err(error) => return Some(error),
        };
        let mut failure = None;
        for CompletedSwap { chain_id, account, hash, .. } in untrack(|| self.unread()) {
            match Deal::read(&rpc, hash, account).await {
                Ok(deals) => self.keep(Costed { chain_id, account, hash, deals }),
                Err(AttestError::Chain(error)) => return Some(error.to_string()),
                Err(error) => failure = Some(error.to_string()),
            }
        }
        failure
    }

    fn keep(self, costed: Costed) {
        let mut stored: Vec<Costed> = storage::COSTS.list();
        stored.retain(|earlier| *earlier != costed);
        stored.insert(0, costed.clone());
        // Swaps are read in any order, so there is room for some that the history has dropped.
        stored.truncate(2 * MAX_ENTRIES);
        // Without storage, it is read again on the next visit.
        _ = storage::COSTS.set_list(&stored);
        self.read.write().push(costed);
    }
}

/// The Notary is downloaded only if there is a swap to read.
#[component]
pub(super) fn CostsLine(costs: Costs) -> impl IntoView {
    let has_work = Memo::new(move |_| costs.book.portfolio().is_some() && !costs.unread().is_empty());
    let reader = on_demand!(entries(costs: Costs), reader(costs));
    move || has_work.get().then(|| untrack(reader))
}

fn reader(costs: Costs) -> AnyView {
    let (failure, again) = (RwSignal::new(None), Trigger::new());
    Effect::new(move || {
        again.track();
        costs.swaps.track();
        failure.set(None);
        Task::scoped(async move { _ = failure.try_set(costs.read_all().await) });
    });
    let words = move || {
        let swaps = count(costs.unread().len() as u64, "swap");
        let (tone, text) = match failure.get() {
            None => (Tone::Busy, format!("Reading the cost of {swaps}…")),
            Some(cause) => (
                Tone::Unknown,
                format!("{swaps} could not be read, so an entry price may be unknown. {cause}"),
            ),
        };
        view! { <Notice tone><Foreign text /></Notice> }
    };
    view! {
        <div class="toolbar">
            {words}
            <button type="button" class="button" hidden=move || failure.read().is_none() on:click=move |_| again.notify()>
                "Read the swaps again"
            </button>
        </div>
    }
    .into_any()
}
