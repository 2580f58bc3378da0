//! One payment at a time from each wallet.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use alloy_primitives::{Address, U256};
use tokio::{
    sync::OwnedMutexGuard,
    time::{Instant, timeout, timeout_at},
};

use crate::{
    Deal, Error, State,
    wire::{Mismatch, Order, OrderStatus, Terms},
};

/// How many polls a payment that is not mined may hold up the others: three minutes, at the default pace.
const MAX_HOLD_POLLS: u32 = 90;
/// For how many an order may look untouched by a write that is still on its way.
const MAX_STALE_POLLS: u32 = 10;

/// Payments from one wallet collide on its nonce, and CROO answers before a payment is mined. So each waits here
/// until the one before it has settled. Wallets do not wait for each other. It is cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct PaymentQueue {
    wallets: Arc<Mutex<HashMap<Address, Arc<tokio::sync::Mutex<()>>>>>,
}

/// The sole use of a wallet, until it is dropped.
#[derive(Debug)]
pub struct Turn {
    _guard: OwnedMutexGuard<()>,
}

/// A payment that has its turn and has been checked. Record it, and then [`send`](Self::send) it.
#[derive(Debug)]
#[must_use = "nothing is paid until it is sent"]
pub struct Ready<'a> {
    deal: &'a mut Deal,
    turn: Turn,
    /// As it was fetched after the turn came.
    pub order: Order,
    /// What will be paid into escrow.
    pub price: U256,
}

/// Why a payment is not ready. Nothing was sent.
#[derive(Debug, thiserror::Error)]
pub enum PayError {
    /// The order could not be fetched.
    #[error(transparent)]
    Croo(#[from] Error),
    /// It is not there yet, is already paid, or has ended.
    #[error("the order is not waiting for a payment")]
    NotPayable,
    /// It is not what was agreed.
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
}

impl PaymentQueue {
    /// Waits for a wallet, first come first served. It is cancel safe.
    pub async fn turn(&self, wallet: Address) -> Turn {
        let queue =
            self.wallets.lock().unwrap_or_else(PoisonError::into_inner).entry(wallet).or_default().clone();
        Turn { _guard: queue.lock_owned().await }
    }

    /// Waits for the turn of the wallet that pays `order`, and then holds the order as it stands against `terms`.
    pub async fn prepare<'a>(
        &self,
        deal: &'a mut Deal,
        order: &Order,
        terms: &Terms,
    ) -> Result<Ready<'a>, PayError> {
        let turn = self.turn(order.requester_wallet_address.unwrap_or_default()).await;
        match deal.look().await? {
            State::Ordered(order) if order.status.is_payable() => {
                Ok(Ready { price: terms.check(&order)?, order: *order, deal, turn })
            }
            _ => Err(PayError::NotPayable),
        }
    }
}

impl Ready<'_> {
    /// Sends the payment once, and keeps the turn until it has been mined or has failed.
    ///
    /// Neither result says whether the order is paid: fetch it to find out.
    pub async fn send(self) -> Result<(), Error> {
        let sent = self.deal.pay(&self.order).await;
        if sent.as_ref().err().is_none_or(Error::may_have_acted) {
            self.turn.hold(self.deal, &self.order, OrderStatus::Paying).await;
        }
        sent
    }
}

impl Turn {
    /// Keeps the turn while the deal's order is in `status`, such as `paying`, and for a while if it still looks as it
    /// did `before` the write.
    pub async fn hold(self, deal: &mut Deal, before: &Order, status: OrderStatus) {
        let [stale_until, until] =
            [MAX_STALE_POLLS, MAX_HOLD_POLLS].map(|polls| Instant::now() + deal.pace() * polls);
        let has_settled = |order: &Order| {
            order.status != status && !(order.is_untouched_since(before) && Instant::now() < stale_until)
        };
        let settled = async {
            // A buyer gets no event for a payment, and all of the wallet's others wait for this one.
            while !deal.look().await.is_ok_and(|state| state.order().is_some_and(has_settled)) {
                let _ = timeout(deal.pace() / 4, deal.changed()).await;
            }
        };
        let _ = timeout_at(until, settled).await;
    }
}
