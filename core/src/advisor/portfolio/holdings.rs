//! A wallet's holdings, with their totals and weights.

use std::cmp::Reverse;

use alloy::primitives::{Address, U256};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    amount::{Amount, BPS, Figure, Units},
    chain::BlockRef,
    lean::OrderBy,
    price::{Price, Unpriced},
    swap::Sale,
    text::count,
    token::Token,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Portfolio {
    pub wallet: Address,
    /// The holdings whose price a healthy Chainlink feed gives.
    pub verified: Total,
    /// All others. Never add the two: anyone can send a token and open a pool that prices it at a fortune.
    pub unverified: Total,
    /// The verified first, and in each kind the largest first.
    pub holdings: Vec<Holding>,
    /// Tokens whose balance is unknown.
    pub skipped: Vec<Skipped>,
    pub scope: Scope,
    pub chain_id: u64,
    pub block: BlockRef,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Holding {
    pub token: Token,
    /// In base units, as the token gives it.
    #[serde(with = "Units")]
    pub balance: U256,
    pub verified: bool,
    pub price: Option<Price>,
    /// Why there is no price.
    pub unpriced: Option<String>,
    /// The balance at that price.
    pub value_usd: Option<Figure>,
    /// Its share of the verified value or, if it is unverified, of what selling the unverified would bring.
    pub weight_bps: Option<u32>,
    pub sale: Sale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Total {
    pub holdings: usize,
    /// At their prices. An unlisted token with no sale is left out, since its price is no more than a claim.
    pub value_usd: Figure,
    /// What selling them would bring, each on its own.
    pub sale_usd: Figure,
    /// How many have no sale, and so add nothing to that.
    pub unsold: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Skipped {
    pub token: Address,
    pub reason: String,
}

/// A part of a chart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    pub name: String,
    pub weight_bps: u32,
}

/// What was looked at, besides ETH.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Scope {
    pub listed: usize,
    pub added: usize,
    pub note: String,
}

impl Scope {
    pub(super) fn new(listed: usize, added: usize) -> Self {
        let note = format!(
            "Capo looked at ETH, {} and {}. It searches no logs, so any other token that this wallet holds is missing until you add it.",
            count(listed as u64, "listed token"),
            count(added as u64, "added token"),
        );
        Self { listed, added, note }
    }
}

impl Holding {
    pub(super) fn new(token: Token, balance: U256, price: Result<Price, Unpriced>, sale: Sale) -> Self {
        let (unpriced, price) = (price.as_ref().err().map(ToString::to_string), price.ok());
        Self {
            verified: price.as_ref().is_some_and(|price| price.verified),
            value_usd: price.as_ref().map(|price| Figure::from_units(balance, token.decimals) * price.usd),
            weight_bps: None,
            token,
            balance,
            price,
            unpriced,
            sale,
        }
    }

    pub fn amount(&self) -> Amount {
        self.token.amount(self.balance)
    }

    /// What weights and profits go by: a verified value, or else what selling would bring. A pool's price
    /// alone can be anything.
    pub fn worth(&self) -> Option<Figure> {
        if self.verified { self.value_usd } else { self.sale.usd }
    }
}

impl Total {
    fn of(holdings: &[Holding], verified: bool) -> Self {
        let own = || holdings.iter().filter(|holding| holding.verified == verified);
        let credible = own().filter(|holding| holding.token.known || holding.sale.usd.is_some());
        Self {
            holdings: own().count(),
            value_usd: credible.filter_map(|holding| holding.value_usd).sum(),
            sale_usd: own().filter_map(|holding| holding.sale.usd).sum(),
            unsold: own().filter(|holding| holding.sale.usd.is_none()).count(),
        }
    }
}

impl Portfolio {
    pub(super) fn new(
        wallet: Address,
        mut holdings: Vec<Holding>,
        skipped: Vec<Skipped>,
        scope: Scope,
        chain_id: u64,
        block: BlockRef,
    ) -> Self {
        let [verified, unverified] = [true, false].map(|verified| Total::of(&holdings, verified));
        for holding in &mut holdings {
            let whole = if holding.verified { verified.value_usd } else { unverified.sale_usd };
            holding.weight_bps = holding.worth().and_then(|worth| worth.share_bps(whole));
        }
        holdings.order_by(|it| {
            Reverse((it.verified, it.worth(), it.token.known, it.value_usd, it.token.address))
        });
        Self { wallet, verified, unverified, holdings, skipped, scope, chain_id, block }
    }

    /// `None` if the wallet has none of it, or it was not looked at. ETH is the zero address.
    pub fn holding(&self, token: Address) -> Option<&Holding> {
        self.holdings.iter().find(|holding| holding.token.address == token)
    }

    /// The tokens of both kinds, by worth. Those with none come last.
    pub fn largest_first(&self) -> Vec<Address> {
        let mut holdings: Vec<&Holding> = self.holdings.iter().collect();
        holdings.order_by(|holding| Reverse(holding.worth()));
        holdings.into_iter().map(|holding| holding.token.address).collect()
    }

    /// The weights of one kind in at most `most` slices, of which the last gathers any that are left.
    pub fn allocation(&self, verified: bool, most: usize) -> Vec<Slice> {
        let own = self.holdings.iter().filter(|holding| holding.verified == verified);
        let slice = |it: &Holding| Some(Slice { name: it.token.symbol.clone(), weight_bps: it.weight_bps? });
        let mut slices: Vec<Slice> = own.filter_map(slice).collect();
        if slices.len() > most {
            let name = count(slices.drain(most.saturating_sub(1)..).len() as u64, "other");
            let weight_bps = BPS.saturating_sub(slices.iter().map(|slice| slice.weight_bps).sum());
            slices.push(Slice { name, weight_bps });
        }
        slices
    }
}

#[cfg(test)]
mod tests {
    use crate::advisor::portfolio::testing::{holding, portfolio};

    #[test]
    fn a_chart_gathers_the_smallest_and_leaves_out_what_has_no_sale() {
        let sales = [("D", Some(5)), ("A", Some(50)), ("X", None), ("C", Some(15)), ("B", Some(30))];
        let portfolio = portfolio(sales.map(|(symbol, usd)| holding(symbol, 1, usd)).into());
        let slices = portfolio.allocation(false, 3);
        let slices: Vec<_> = slices.iter().map(|slice| (&*slice.name, slice.weight_bps)).collect();
        assert_eq!(slices, [("A", 5_000), ("B", 3_000), ("2 others", 2_000)]);
        assert_eq!((portfolio.allocation(false, 4).len(), portfolio.allocation(true, 4).len()), (4, 0));
    }
}
