//! Works out every agent's record from the orders.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use alloy::primitives::{Address, B256, U256};

use super::{
    Dossier, Ending, Figures, Partner, ServiceRecord,
    rating::{Testimony, rating},
    rings::Rings,
};
use crate::amount::share_bps;

/// Of each list in a dossier.
const MAX_LISTED: usize = 20;

/// One order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trade {
    pub buyer: Address,
    pub provider: Address,
    pub service: Arc<str>,
    /// In base units of USDC.
    pub price: u64,
    /// That which created it.
    pub transaction: B256,
    pub paid_at: Option<u64>,
    pub delivered_at: Option<u64>,
    pub ending: Option<Ending>,
}

/// What CROO's catalogue calls a wallet's agent, and its services by their ids.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Named {
    pub agent_id: String,
    pub name: String,
    pub services: BTreeMap<String, String>,
}

pub struct Market<'a> {
    /// By wallet: what it sold, and what it bought from others.
    trades: BTreeMap<Address, [Vec<&'a Trade>; 2]>,
    rings: Rings,
    names: &'a HashMap<Address, Named>,
}

impl Trade {
    fn has_cleared(&self) -> bool {
        self.ending == Some(Ending::Cleared)
    }

    fn was_paid(&self) -> bool {
        self.paid_at.is_some() || self.has_cleared() || self.ending == Some(Ending::Refunded)
    }

    fn is_own(&self) -> bool {
        self.buyer == self.provider
    }
}

impl<'a> Market<'a> {
    /// `trades` are the oldest first.
    pub fn new(trades: impl Iterator<Item = &'a Trade> + Clone, names: &'a HashMap<Address, Named>) -> Self {
        let cleared = trades.clone().filter(|trade| trade.has_cleared());
        let mut market = Self { trades: BTreeMap::new(), rings: Rings::of(cleared), names };
        for trade in trades {
            market.trades.entry(trade.provider).or_default()[0].push(trade);
            market.trades.entry(trade.buyer).or_default()[1].extend((!trade.is_own()).then_some(trade));
        }
        market
    }

    pub fn wallets(&self) -> impl ExactSizeIterator<Item = Address> {
        self.trades.keys().copied()
    }

    /// That which created the latest order that `provider` got.
    pub fn latest_sale(&self, provider: Address) -> Option<B256> {
        self.sides(provider)[0].last().map(|trade| trade.transaction)
    }

    pub fn dossier(&self, wallet: Address) -> Dossier {
        let ([sold, bought], named) = (self.sides(wallet), self.names.get(&wallet));
        let by_service = grouped(sold.iter().copied(), |trade| &*trade.service);
        let service_count = by_service.len() as u64;
        let services = busiest(by_service).map(|(id, trades)| ServiceRecord {
            id: id.into(),
            name: named.and_then(|named| named.services.get(id).cloned()),
            figures: self.figures(&trades),
        });
        let providers = self.providers_of(wallet);
        Dossier {
            wallet,
            name: self.name(wallet),
            agent_id: named.map(|named| named.agent_id.clone()),
            figures: self.figures(sold),
            services: services.collect(),
            service_count,
            buyers: self.partners(sold, |trade| trade.buyer).into_iter().take(MAX_LISTED).collect(),
            provider_count: providers.len() as u64,
            hires: providers.iter().map(|partner| partner.orders).sum(),
            spent: volume(bought),
            providers: providers.into_iter().take(MAX_LISTED).collect(),
        }
    }

    /// All that `buyer` paid, the most often first.
    pub fn providers_of(&self, buyer: Address) -> Vec<Partner> {
        self.partners(self.sides(buyer)[1], |trade| trade.provider)
    }

    fn sides(&self, wallet: Address) -> [&[&'a Trade]; 2] {
        self.trades.get(&wallet).map_or([&[]; 2], |sides| sides.each_ref().map(Vec::as_slice))
    }

    fn name(&self, wallet: Address) -> Option<String> {
        self.names.get(&wallet).map(|named| named.name.clone()).filter(|name| !name.is_empty())
    }

    fn partners(&self, trades: &[&Trade], other: fn(&Trade) -> Address) -> Vec<Partner> {
        let paid = trades.iter().copied().filter(|trade| trade.was_paid() && !trade.is_own());
        let partner = |(wallet, trades): (Address, Vec<&Trade>)| {
            let latest = trades.last()?;
            Some(Partner {
                wallet,
                name: self.name(wallet),
                orders: trades.len() as u64,
                volume: volume(&trades),
                is_circular: self.rings.is_circular(latest.buyer, latest.provider),
                latest_transaction: latest.transaction,
            })
        };
        let mut partners = Vec::from_iter(grouped(paid, other).into_iter().filter_map(partner));
        partners.sort_by_key(|partner| Reverse(partner.orders));
        partners
    }

    fn figures(&self, sold: &[&Trade]) -> Figures {
        let (mut figures, mut buyers, mut times) =
            (Figures::default(), HashMap::<Address, Testimony>::new(), Vec::new());
        for trade in sold {
            if trade.is_own() {
                figures.own_orders += 1;
            } else if !trade.was_paid() {
                figures.unpaid += 1;
            } else {
                let is_circular = self.rings.is_circular(trade.buyer, trade.provider);
                let testimony =
                    buyers.entry(trade.buyer).or_insert(Testimony { is_circular, ..Testimony::default() });
                match trade.ending {
                    None => figures.open += 1,
                    Some(Ending::Cleared) => {
                        testimony.cleared += 1;
                        figures.volume += U256::from(trade.price);
                        figures.circular_orders += u64::from(is_circular);
                        times.extend(
                            trade
                                .delivered_at
                                .zip(trade.paid_at)
                                .map(|(end, start)| end.saturating_sub(start)),
                        );
                    }
                    Some(_) => testimony.refunded += 1,
                }
            }
        }
        let (cleared, refunded) =
            buyers.values().fold((0, 0), |sum, it| (sum.0 + it.cleared, sum.1 + it.refunded));
        let clear_rate_bps =
            (cleared + refunded > 0).then(|| share_bps(U256::from(cleared), U256::from(cleared + refunded)));
        times.sort_unstable();
        let middle = times.get(times.len().saturating_sub(1) / 2).zip(times.get(times.len() / 2));
        Figures {
            rating: rating(buyers.values().copied()),
            cleared,
            refunded,
            clear_rate_bps,
            refund_rate_bps: clear_rate_bps.map(|bps| 10_000 - bps),
            buyers: buyers.len() as u64,
            median_delivery_seconds: middle.map(|(low, high)| low.midpoint(*high)),
            ..figures
        }
    }
}

fn volume(trades: &[&Trade]) -> U256 {
    trades.iter().filter(|trade| trade.has_cleared()).map(|trade| U256::from(trade.price)).sum()
}

fn grouped<'a, K: Ord>(
    trades: impl Iterator<Item = &'a Trade>,
    key: impl Fn(&'a Trade) -> K,
) -> BTreeMap<K, Vec<&'a Trade>> {
    let mut groups = BTreeMap::<K, Vec<&Trade>>::new();
    trades.for_each(|trade| groups.entry(key(trade)).or_default().push(trade));
    groups
}

/// By paid orders, since anyone can open an unpaid one under any name.
fn busiest<K>(groups: BTreeMap<K, Vec<&Trade>>) -> impl Iterator<Item = (K, Vec<&Trade>)> {
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_cached_key(|(_, trades)| Reverse(trades.iter().filter(|trade| trade.was_paid()).count()));
    groups.into_iter().take(MAX_LISTED)
}

#[cfg(test)]
mod tests;
