//! Whether a sale is worth making, which is settled before anyone pays.

use std::{rc::Rc, time::Duration};

use croo::wire::{Negotiation, Order, USDC};
use tokio::time::timeout;

use crate::{
    node::{task::Context, workshop::Job},
    services::{MAX_DELIVERIES, Offering, check_size},
    usdc::Usdc,
};

/// For a request's turn and its check together.
const CHECK_PATIENCE: Duration = Duration::from_secs(60);
/// Of paid orders that wait for their work.
const MAX_BACKLOG: usize = 1_000;

const NOT_OFFERED: &str = "This agent does not offer this service now.";
const BUSY: &str = "This agent is too busy just now. Try again in a few minutes.";

/// An error is the reason that the buyer is given.
impl Context {
    /// Serves the request once and throws the answer away, so that nobody pays for one that cannot be served.
    pub(super) async fn vet(&self, negotiation: &Negotiation) -> Result<(), String> {
        let offering = self.offering(&negotiation.service_id)?;
        if negotiation.fund_amount.is_some_and(|amount| !amount.is_zero()) {
            return Err("This service takes no funds.".into());
        }
        check_size(&negotiation.requirements).map_err(|why| why.to_string())?;
        let listed = self.agent.listings.borrow().get(&negotiation.service_id).copied();
        if let Some((price, _)) = listed {
            self.require_margin(offering, price)?;
        }
        if self.agent.float.get().is_some_and(|float| float < self.node.settings.spend.gas * MAX_DELIVERIES) {
            return Err("This agent cannot pay the gas of a delivery just now.".into());
        }
        // Deliveries that take turns on the chain must all fit in half of the SLA.
        let promised = u32::try_from(Rc::strong_count(&self.agent.promises)).unwrap_or(u32::MAX);
        let queue = self.agent.turn_time.get().unwrap_or_default().saturating_mul(promised);
        if self.node.workshop.backlog() >= MAX_BACKLOG || listed.is_some_and(|(_, sla)| queue > sla / 2) {
            return Err(BUSY.into());
        }
        let check = self.node.workshop.run(Job::Check, offering, negotiation.requirements.as_str().into());
        timeout(CHECK_PATIENCE, check).await.map_err(|_| BUSY)?.map(drop).map_err(|why| why.to_string())
    }

    /// The order's price is the first that binds, and the listing may have changed since it was read.
    pub(super) fn weigh(&self, order: &Order) -> Result<(), String> {
        if order.payment_token.is_some_and(|token| token != USDC) {
            return Err("This service is paid in USDC.".into());
        }
        let offering = self.offering(&order.service_id)?;
        order.price.map_or(Ok(()), |price| self.require_margin(offering, price.into()))
    }

    pub(super) fn offering(&self, service_id: &str) -> Result<Offering, String> {
        self.agent.offerings.get(service_id).copied().ok_or_else(|| NOT_OFFERED.into())
    }

    fn require_margin(&self, offering: Offering, price: Usdc) -> Result<(), String> {
        match offering.listing().margin(price, self.node.settings.spend.gas).net < Usdc::ZERO {
            true => Err(format!("At {price} this order could cost more than it pays.")),
            false => Ok(()),
        }
    }
}
