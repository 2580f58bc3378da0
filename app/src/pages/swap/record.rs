//! Keeps swaps that are in flight in storage, which every tab shares.

use capo_core::swap::{
    Offer,
    signing::{Flight, Signing, Stage},
};

use crate::{
    storage,
    wallet::history::{self, CompletedSwap},
};

pub(super) fn find(is_wanted: impl Fn(&Offer) -> bool) -> Option<Flight> {
    storage::PENDING.list::<Flight>().into_iter().find(|flight| is_wanted(&flight.plan.offer))
}

/// `before` is what was in flight until the latest event.
pub(super) fn update(before: Option<Flight>, signing: &Signing) {
    let (offer, after) = (&signing.plan.offer, signing.flight());
    // Only the tab that opened a prompt hears its answer, so no other may write over that.
    if before.is_some() && after.as_ref().is_some_and(|flight| !flight.sent.is_acknowledged()) {
        return;
    }
    let mut flights: Vec<Flight> = storage::PENDING.list();
    if let Some(before) = before {
        flights.retain(|flight| (&flight.plan.offer, &flight.sent.tx) != (offer, &before.sent.tx));
    }
    flights.extend(after);
    // Without storage the swap goes ahead, and is followed until the page is closed.
    _ = storage::PENDING.set_list(&flights);

    if let Stage::Swapped { hash, block } = signing.stage {
        history::remember_swap(CompletedSwap {
            chain_id: offer.chain_id,
            account: offer.trader,
            hash,
            block,
            token_in: offer.token_in.address,
            token_out: offer.token_out.address,
        });
    }
}
