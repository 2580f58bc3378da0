//! What selling a whole holding would bring, or why that cannot be said.

use alloy::primitives::{Address, B256, U256};
use schemars::JsonSchema;
use serde::Serialize;

use super::{run::Run, way::Way};
use crate::{
    amount::{Figure, OptionalUnits, shortfall_bps},
    network::Network,
    text::{percent, revert},
    venue::Hop,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sale {
    pub status: SaleStatus,
    /// What arrives, before gas, in base units of USDC. `None` if there is no sale.
    #[serde(with = "OptionalUnits")]
    pub usdc: Option<U256>,
    /// The same in dollars.
    pub usd: Option<Figure>,
    /// How much less arrived than the pools quote. `None` unless the sale was simulated.
    pub tax_bps: Option<u32>,
    /// The pools, in order.
    pub route: Vec<Stop>,
    /// How this is known, in a sentence.
    pub basis: String,
    /// How a refused sale fails. The token may have written this.
    pub refusal: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum SaleStatus {
    /// Run from the wallet's address, so a tax is counted.
    Simulated,
    /// Only the pools' quoters were asked, which see neither a tax nor a refusal.
    Quoted,
    /// It is USDC already.
    Cash,
    /// Run from the wallet's address, and it failed.
    Refused,
    /// It has pools, and none pays anything for the whole amount.
    Unfilled,
    /// No pool that was found leads to USDC.
    NoRoute,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Stop {
    pub venue: String,
    pub pool: Address,
    /// A V4 pool's id.
    pub id: Option<B256>,
}

impl SaleStatus {
    pub fn label(self) -> &'static str {
        match self {
            Self::Simulated => "Simulated",
            Self::Quoted => "Quoted only",
            Self::Cash => "Already cash",
            Self::Refused => "Sale fails",
            Self::Unfilled => "No pool takes it",
            Self::NoRoute => "No route",
        }
    }
}

impl Sale {
    pub(super) fn cash(network: &Network, units: U256, usdc_usd: Figure) -> Self {
        Self::new(SaleStatus::Cash, "This is what the other holdings are sold for.")
            .paying(network, units, usdc_usd)
    }

    pub(super) fn of(network: &Network, best: Option<&Way>, usdc_usd: Figure) -> Self {
        let Some(way) = best else {
            return Self::new(SaleStatus::NoRoute, "No pool was found that leads from it to USDC.");
        };
        let Some(quote) = way.quote else {
            return Self::new(SaleStatus::Unfilled, "None of its pools quotes a sale of the whole amount.");
        };
        let stop = |hop: &Hop| Stop {
            venue: hop.venue.name().to_owned(),
            pool: hop.pool,
            id: hop.tier.key().map(|key| key.id()),
        };
        let route: Vec<Stop> = way.route().map(stop).collect();
        let mut venues: Vec<&str> = route.iter().map(|stop| &*stop.venue).collect();
        venues.dedup();
        let venues = venues.join(", then ");
        let sale = match (&way.run, way.proved()) {
            (Some(Run::Paid(listed)), Some(usdc)) => {
                let tax = shortfall_bps(*listed, quote.listed);
                let taxed = match tax {
                    0 => String::new(),
                    _ => format!(" {} less arrives than the pools quote.", percent(tax)),
                };
                let basis = format!("Simulated from this wallet, through {venues}.{taxed}");
                Self {
                    tax_bps: Some(tax),
                    ..Self::new(SaleStatus::Simulated, basis).paying(network, usdc, usdc_usd)
                }
            }
            (Some(Run::Refused(output)), _) => {
                let refusal =
                    output.as_ref().map_or_else(|| "delivers nothing".into(), |output| revert(output));
                let basis = format!("Simulated from this wallet through {venues}, the sale {refusal}.");
                Self { refusal: Some(refusal), ..Self::new(SaleStatus::Refused, basis) }
            }
            (run, _) => {
                let why = if let Some(Run::Skipped(why)) = run { why } else { "it was not run" };
                let basis =
                    format!("Quoted through {venues}. A tax or a refusal would not show, because {why}.");
                Self::new(SaleStatus::Quoted, basis).paying(network, quote.usdc, usdc_usd)
            }
        };
        Self { route, ..sale }
    }

    fn new(status: SaleStatus, basis: impl Into<String>) -> Self {
        let basis = basis.into();
        Self { status, usdc: None, usd: None, tax_bps: None, route: Vec::new(), basis, refusal: None }
    }

    fn paying(self, network: &Network, usdc: U256, usdc_usd: Figure) -> Self {
        let decimals = network.known(network.usdc).map_or(6, |usdc| usdc.decimals);
        Self { usdc: Some(usdc), usd: Some(Figure::from_units(usdc, decimals) * usdc_usd), ..self }
    }
}
