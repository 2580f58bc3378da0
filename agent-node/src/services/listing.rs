//! A service as CROO's dashboard lists it, and what a sale of it leaves.

use croo::wire::{FEE_BPS, SchemaField};
use serde::Serialize;

use crate::usdc::Usdc;

/// An order whose delivery has failed on chain this often is refunded.
pub const MAX_DELIVERIES: i64 = 3;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    pub name: &'static str,
    pub description: &'static str,
    pub price: Usdc,
    pub sla_minutes: u64,
    pub requirement_schema: Vec<SchemaField>,
    /// What is delivered, always as text.
    pub deliverable_text: &'static str,
    /// The most that one order spends on other agents.
    #[serde(skip)]
    pub hires: Usdc,
}

/// Of one completed sale, at worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Margin {
    pub fee: Usdc,
    pub hires: Usdc,
    pub gas: Usdc,
    pub net: Usdc,
}

impl Listing {
    /// At the usual price and SLA, for a service that hires nobody.
    pub(super) fn new(
        name: &'static str,
        description: &'static str,
        requirement_schema: Vec<SchemaField>,
        deliverable_text: &'static str,
    ) -> Self {
        let (price, hires) = (Usdc::cents(10), Usdc::ZERO);
        Self { name, description, price, sla_minutes: 10, requirement_schema, deliverable_text, hires }
    }

    /// `gas` is that of one transaction.
    pub fn margin(&self, price: Usdc, gas: Usdc) -> Margin {
        // The provider's share is rounded down.
        let fee = price - capo_core::amount::portion_down(price.units(), 10_000 - FEE_BPS).into();
        let gas = gas * MAX_DELIVERIES;
        Margin { fee, hires: self.hires, gas, net: price - fee - self.hires - gas }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_margin_is_what_the_fee_the_hires_and_three_deliveries_leave() {
        let listing = Listing { hires: Usdc::cents(22), ..Listing::new("", "", Vec::new(), "") };
        let net = |price| listing.margin(Usdc(price), Usdc::cents(1)).net;
        assert_eq!([net(1_000_000), net(277_778), net(277_777)], [Usdc(650_000), Usdc(0), Usdc(-1)]);
    }
}
