//! What a holding cost, by the average-cost rule, and what it has gained.
//!
//! Only some of a wallet's swaps are known, and only some of those have a dollar value. So a position has a part
//! whose cost is known and a part whose cost is not, and a profit speaks of the first part alone.

use alloy::primitives::{Address, U256};

use super::Holding;
use crate::{
    amount::{Change, Figure, mul_div_down},
    lean::OrderBy,
    notary::Deal,
    swap::SaleStatus,
};

/// More would be the noise of division.
const DIGITS: u32 = 12;

/// What a wallet's known swaps leave of one token, in base units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    costed: U256,
    uncosted: U256,
    /// Dollars for one base unit of the costed part.
    unit_cost: Figure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Dollars for one whole token, with pool fees and taxes but not gas.
    pub price: Figure,
    /// How much of the balance has this cost. The rest came from elsewhere, or at an unknown cost.
    pub covered: U256,
    pub cost: Figure,
    /// On the covered part, by [`Holding::worth`]. `None` if that is unknown.
    pub profit: Option<Change>,
    pub profit_bps: Option<i64>,
}

fn figure(units: U256) -> Figure {
    Figure::from_units(units, 0)
}

impl Position {
    /// `deals` are one wallet's, in any order.
    pub fn of(token: Address, deals: &[Deal]) -> Self {
        let mut deals: Vec<&Deal> =
            deals.iter().filter(|it| [it.token_in, it.token_out].contains(&token)).collect();
        deals.order_by(|deal| (deal.block, deal.index));
        deals.into_iter().fold(Self::default(), |position, deal| {
            match (deal.token_in == token, deal.token_out == token) {
                (true, true) => position,
                (true, _) => deal.amount_in.map_or_else(|| position.forget(), |units| position.sell(units)),
                _ => deal.amount_out.map_or_else(|| position.forget(), |units| position.buy(units, deal.usd)),
            }
        })
    }

    /// `None` if no part of the balance has a known cost, and for USDC itself.
    ///
    /// A balance above the position came from elsewhere. One below it was sold or sent elsewhere, which counts
    /// as any sale does.
    pub fn entry(self, holding: &Holding) -> Option<Entry> {
        let covered = (holding.sale.status != SaleStatus::Cash).then(|| self.covered(holding.balance))?;
        let cost = self.unit_cost * figure(covered);
        let price = cost.checked_div(Figure::from_units(covered, holding.token.decimals))?;
        let worth =
            holding.worth().and_then(|worth| (worth * figure(covered)).checked_div(figure(holding.balance)));
        Some(Entry {
            price: price.significant(DIGITS),
            covered,
            cost: cost.significant(DIGITS),
            profit: worth.map(|worth| Change::between(cost.significant(DIGITS), worth.significant(DIGITS))),
            profit_bps: worth.and_then(|worth| worth.deviation_bps(cost)),
        })
    }

    fn covered(self, balance: U256) -> U256 {
        self.sell(self.units().saturating_sub(balance)).costed
    }

    fn units(self) -> U256 {
        self.costed.saturating_add(self.uncosted)
    }

    fn buy(self, units: U256, usd: Option<Figure>) -> Self {
        // Only a token that lies about its transfers could overflow.
        let units = units.min(U256::MAX - self.units());
        let Some(usd) = usd.filter(|_| !units.is_zero()) else {
            return Self { uncosted: self.uncosted + units, ..self };
        };
        let costed = self.costed + units;
        let unit_cost = (self.unit_cost * figure(self.costed) + usd).checked_div(figure(costed));
        Self { costed, unit_cost: unit_cost.unwrap_or_default(), ..self }
    }

    /// Takes from both parts alike, and leaves the average as it was.
    fn sell(self, units: U256) -> Self {
        let left = self.units().saturating_sub(units);
        let costed = mul_div_down(self.costed, left, self.units());
        Self { costed, uncosted: left - costed, ..self }
    }

    /// After a swap of an unknown amount, no average can be right.
    fn forget(self) -> Self {
        Self { uncosted: self.units(), ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        advisor::portfolio::testing::holding,
        network::base::USDC,
        testing::{any_units, seeded},
    };

    const TOKEN: Address = Address::repeat_byte(7);

    /// A positive amount buys, and a negative one sells.
    fn deals(steps: &[(i64, Option<u64>)]) -> Vec<Deal> {
        let deal = |(&(amount, usd), block): (&(i64, Option<u64>), u64)| {
            let units = Some(U256::from(amount.unsigned_abs()));
            let (token_in, token_out) = if amount < 0 { (TOKEN, USDC) } else { (USDC, TOKEN) };
            Deal {
                block,
                index: 0,
                token_in,
                amount_in: units,
                token_out,
                amount_out: units,
                usd: usd.map(Figure::from),
            }
        };
        steps.iter().zip(0..).map(deal).collect()
    }

    /// The entry price, the units that it covers and the profit, for a balance that sells at $5 each.
    fn entry(deals: &[Deal], balance: u64) -> Option<(String, u64, String)> {
        let entry = Position::of(TOKEN, deals).entry(&holding("T", balance, Some(5 * balance)))?;
        Some((entry.price.to_string(), entry.covered.to(), entry.profit?.to_string()))
    }

    #[test]
    fn purchases_average_and_sales_leave_the_average() {
        let deals = deals(&[(10, Some(10)), (10, Some(30)), (-10, Some(99)), (10, Some(120))]);
        assert_eq!(entry(&deals[..3], 10), Some(("2".into(), 10, "30".into())));
        assert_eq!(entry(&deals, 20), Some(("7".into(), 20, "-40".into())));
    }

    #[test]
    fn only_what_was_bought_here_and_is_still_held_has_a_profit() {
        let deals = deals(&[(10, Some(20))]);
        assert_eq!(entry(&deals, 1_000), Some(("2".into(), 10, "30".into())));
        assert_eq!(entry(&deals, 4), Some(("2".into(), 4, "12".into())));
    }

    #[test]
    fn a_position_that_was_sold_out_starts_afresh() {
        let deals = deals(&[(10, Some(90)), (-25, None), (10, Some(10))]);
        assert_eq!(entry(&deals[..2], 10), None);
        assert_eq!(entry(&deals, 10), Some(("1".into(), 10, "40".into())));
    }

    #[test]
    fn an_unknown_cost_is_not_a_cost_of_zero() {
        let mut deals = deals(&[(30, None), (10, Some(20)), (-20, None)]);
        assert_eq!(entry(&deals[..1], 30), None);
        assert_eq!(entry(&deals, 20), Some(("2".into(), 5, "15".into())));
        deals[2].amount_in = None;
        assert_eq!(entry(&deals, 20), None);
    }

    #[test]
    fn a_holding_that_cannot_be_sold_has_a_cost_and_no_profit() {
        let entry = Position::of(TOKEN, &deals(&[(10, Some(20))])).entry(&holding("T", 10, None)).unwrap();
        assert_eq!((entry.cost, entry.profit), (Figure::from(20), None));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_entry_lies_among_the_prices_paid(
            steps in prop::collection::vec((-1_000..1_000i64, prop::option::of(1..500u64)), 1..12),
            balance in 1..5_000u64,
        ) {
            let costs: Vec<_> = steps.iter().map(|&(units, price)| (units, price.map(|it| it * units.unsigned_abs()))).collect();
            let mut deals = deals(&costs);
            let position = Position::of(TOKEN, &deals);
            let left = steps.iter().fold(0, |held, (units, _)| (held + units).max(0));
            prop_assert_eq!(position.units(), U256::from(left));
            deals.reverse();
            prop_assert_eq!(Position::of(TOKEN, &deals), position);

            let paid = || steps.iter().filter(|(units, _)| *units > 0).filter_map(|(_, price)| price.map(Figure::from));
            if let Some(entry) = position.entry(&holding("T", balance, Some(1))) {
                prop_assert!(paid().min() <= Some(entry.price) && Some(entry.price) <= paid().max());
                prop_assert!(entry.covered <= U256::from(balance).min(U256::from(left)));
            }
        }

        #[test]
        fn no_amount_overflows(steps in prop::collection::vec((any_units(), any::<bool>()), 0..8), balance in any_units()) {
            let step = |position: Position, &(units, buys): &(U256, bool)| {
                if buys { position.buy(units | U256::MAX << 254, Some(Figure::ONE)) } else { position.sell(units) }
            };
            prop_assert!(steps.iter().fold(Position::default(), step).covered(balance) <= balance);
        }
    }
}
