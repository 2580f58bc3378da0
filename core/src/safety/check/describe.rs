//! Puts the market survey and the main trial into words.

use super::{
    FindingKind::{BadPool, CannotSell, Limit, PoolFee, Tax, ThinLiquidity},
    RoundTrip,
    Severity::{Caution, Scam},
    Status,
    exit::Exit,
    section::{Section, Topic},
    trade::Refusal,
    trial::{RUINOUS_TAX_BPS, Transfer, Trial},
};
use crate::{
    amount::{BPS, portion_down, shortfall_bps},
    price::{Market, PoolSummary, Price, Survey, Unpriced},
    text::{count, duration, grouped, percent},
    token::Token,
};

/// Reflection and rebasing round by this much.
const ROUNDING_BPS: u32 = 2;
/// Several times what a token takes that sells its fees and pays dividends.
const HEAVY_GAS: u64 = 1_500_000;
const HIGH_IMPACT_BPS: u32 = 1_000;
/// No ordinary pool charges more.
const HIGH_POOL_FEE_BPS: u32 = 300;

pub(super) fn price(price: &Result<Price, Unpriced>) -> Section {
    let price = match price {
        Ok(price) => price,
        Err(unpriced) => return Section::unknown(Topic::Price, unpriced),
    };
    let status = if price.verified && price.warnings.is_empty() { Status::Pass } else { Status::Warn };
    let trust = if price.verified { "verified" } else { "unverified" };
    let mut section =
        Section::new(Topic::Price, status, &format!("{}, {trust}. {}", price.usd.dollars(), price.basis));
    if let Some(oracle) = &price.oracle {
        let reading = format!("{}, {} old", oracle.usd.dollars(), duration(oracle.age_seconds));
        section = section.fact_about("Chainlink", reading, oracle.feed);
    }
    if let Some(dex) = &price.dex {
        section = section.fact_about(&dex.pool.venue, dex.usd.dollars(), dex.pool.address);
    }
    price.warnings.iter().fold(section, |section, warning| section.fact("Warning", warning))
}

pub(super) fn pools(survey: &Survey) -> Section {
    let section = found_pools(&survey.markets);
    let reach = match &survey.hooks_sought {
        None | Some(Ok(0)) => return section,
        Some(Ok(block)) => {
            format!("Sought only among pools created since block {}", grouped(&block.to_string()))
        }
        Some(Err(error)) => format!("Not sought. {error}"),
    };
    section.fact("Uniswap V4 pools with unknown hooks", reach)
}

fn found_pools(markets: &[Market]) -> Section {
    let Some(deepest) = markets.first() else {
        return Section::unknown(Topic::Pools, &"No pool was found on the exchanges that Capo reads.");
    };
    let depth = deepest.base.amount(deepest.pool.depth());
    let holds = deepest.depth_usd().map_or_else(|| depth.to_string(), |usd| usd.dollars());
    let found = count(markets.len() as u64, "pool");
    let summary = format!("{found} found. Sellers can take up to {holds} out of the deepest.");
    let section = Section::new(Topic::Pools, Status::Pass, &summary)
        .fact_about("Deepest", pool_name(deepest), deepest.pool.address)
        .fact("It holds", depth);
    if deepest.depth_usd().is_none() || deepest.is_meaningful() {
        return section;
    }
    section.finding(
        ThinLiquidity,
        Caution,
        &format!("Its deepest pool holds only {holds}, so one sale can empty it."),
    )
}

pub(super) fn pool_name(market: &Market) -> String {
    format!("{} pool against {}", market.pool.venue.name(), market.base.symbol)
}

impl Trial {
    /// Where the buyer sells, and how that goes.
    fn sale(&self) -> (&Market, &Exit) {
        self.other_exit.as_ref().map_or((&self.position.market, &self.exit), |(market, exit)| (market, exit))
    }

    pub(super) fn buy_tax_bps(&self) -> u32 {
        without_rounding(self.position.purchase.tax_bps)
    }

    pub(super) fn sell_tax_bps(&self) -> Option<u32> {
        self.sale().1.tax_bps().map(without_rounding)
    }

    fn sell_fee_bps(&self) -> u32 {
        let (market, exit) = self.sale();
        exit.fee_bps().unwrap_or(market.pool.fee_bps())
    }

    pub(super) fn transfer_tax_bps(&self) -> Option<u32> {
        let Transfer::Moved { tax_bps, .. } = self.transfer else { return None };
        Some(without_rounding(tax_bps))
    }

    pub(super) fn round_trip(&self, token: &Token) -> RoundTrip {
        let (bought_in, purchase) = (&self.position.market, &self.position.purchase);
        let (sold_in, exit) = self.sale();
        let (spent_usd, returned_usd) =
            (bought_in.base_value(purchase.paid), sold_in.base_value(exit.returned()));
        let loss_bps = match returned_usd.zip(spent_usd).filter(|_| sold_in.base != bought_in.base) {
            Some((returned, spent)) => {
                returned.deviation_bps(spent).map_or(0, |gain| u32::try_from(-gain).unwrap_or(0))
            }
            None => self.position.loss_bps(exit),
        };
        RoundTrip {
            pool: PoolSummary { fee_bps: purchase.fee_bps, ..bought_in.summary() },
            spent: bought_in.base.amount(purchase.paid),
            spent_usd: spent_usd.map(|usd| usd.significant(8)),
            bought: token.amount(purchase.received),
            returned: sold_in.base.amount(exit.returned()),
            returned_usd: returned_usd.map(|usd| usd.significant(8)),
            loss_bps,
            price_impact_bps: self.price_impact_bps(token),
        }
    }

    fn price_impact_bps(&self, token: &Token) -> u32 {
        let (market, purchase) = (&self.position.market, &self.position.purchase);
        let charged = [purchase.fee_bps, purchase.tax_bps]
            .into_iter()
            .fold(purchase.paid, |left, bps| portion_down(left, BPS.saturating_sub(bps)));
        let worth = market
            .pool
            .spot_price(token.decimals, market.base.decimals)
            .map(|price| price * token.amount(purchase.received).figure());
        worth
            .and_then(|worth| worth.to_units_down(market.base.decimals))
            .map_or(0, |worth| shortfall_bps(worth, charged))
    }

    pub(super) fn buying(&self, token: &Token) -> Section {
        let position = &self.position;
        let RoundTrip { spent, bought, price_impact_bps, .. } = self.round_trip(token);
        let mut section =
            Section::new(Topic::Buy, Status::Pass, &format!("A new wallet bought {bought} for {spent}."))
                .fact_about("Pool", pool_name(&position.market), position.market.pool.address)
                .fact("Token's tax", percent(self.buy_tax_bps()))
                .fact("Pool's fee", percent(position.purchase.fee_bps))
                .fact("Price impact", percent(price_impact_bps))
                .fact("Gas", grouped(&position.purchase.receipt.gas_used.to_string()))
                .account("Simulated buyer", position.trader.wallet);
        if let Some(Refusal(why)) = &position.refusal {
            let summary = match position.waited {
                0 => format!("The purchase had to be smaller or in another pool: {why}."),
                waited => format!("Buying opens in about {}; until then {why}.", duration(waited)),
            };
            section = section.finding(Limit, Caution, &summary);
        }
        if price_impact_bps >= HIGH_IMPACT_BPS && position.market.is_meaningful() {
            let summary = format!(
                "Its pool is too thin for this size: price impact costs {}.",
                percent(price_impact_bps)
            );
            section = section.finding(ThinLiquidity, Caution, &summary);
        }
        let section = self.charged(section, position.purchase.fee_bps, "purchase");
        self.taxed(section, self.buy_tax_bps(), "purchase")
    }

    pub(super) fn sending(&self) -> Section {
        match &self.transfer {
            Transfer::Moved { waited, .. } => {
                let tax = self.transfer_tax_bps().unwrap_or(0);
                let summary =
                    format!("A second wallet received {} of what was sent to it.", percent(BPS - tax));
                let mut section =
                    Section::new(Topic::Transfer, Status::Pass, &summary).fact("Token's tax", percent(tax));
                if *waited > 0 {
                    let summary = format!(
                        "A buyer must wait up to {} to send it to another wallet.",
                        duration(*waited)
                    );
                    section = section.finding(Limit, Caution, &summary);
                }
                // However high, it takes nothing from a buyer who only sells.
                let keeps = format!("The token keeps {} of every transfer between wallets.", percent(tax));
                if tax == 0 { section } else { section.finding(Tax, Caution, &keeps) }
            }
            Transfer::Refused(Refusal(why)) => {
                let summary = format!("It cannot be sent to another wallet: {why}.");
                Section::new(Topic::Transfer, Status::Warn, &summary).finding(Limit, Caution, &summary)
            }
            Transfer::Faked => {
                let summary = "Its transfers report success and move nothing.";
                Section::new(Topic::Transfer, Status::Fail, summary).finding(CannotSell, Scam, summary)
            }
        }
    }

    pub(super) fn selling(&self, token: &Token) -> Section {
        let (market, exit) = self.sale();
        let RoundTrip { returned, loss_bps, .. } = self.round_trip(token);
        if !exit.is_out() {
            let summary = format!("It can be bought but not {}.", exit.stuck());
            return Section::new(Topic::Sell, Status::Fail, &summary)
                .finding(CannotSell, Scam, &summary)
                .proved(exit.witness(), None)
                .fact_about("Pool", pool_name(market), market.pool.address)
                .fact("Tried", "From all of the balance down to 1%, at once and for a month after");
        }
        let tax = self.sell_tax_bps().unwrap_or(0);
        let gas = exit.sales.iter().map(|sale| sale.receipt.gas_used).max().unwrap_or(0);
        let summary = format!("The buyer sold again, in a later block, for {returned}.");
        let mut section = Section::new(Topic::Sell, Status::Pass, &summary)
            .fact_about("Pool", pool_name(market), market.pool.address)
            .fact("Token's tax", percent(tax))
            .fact("Pool's fee", percent(self.sell_fee_bps()))
            .fact("Lost on the round trip", percent(loss_bps))
            .fact("Gas", grouped(&gas.to_string()));
        if self.other_exit.is_some() {
            let first = &self.position.market;
            let fault = match self.exit.is_out() {
                true => format!("a round trip loses {}", percent(self.position.loss_bps(&self.exit))),
                false => format!("it cannot be {}", self.exit.stuck()),
            };
            let summary =
                format!("In its {}, {fault}. Sell it in its {}.", pool_name(first), pool_name(market));
            section = section.finding(BadPool, Caution, &summary).proved(self.exit.witness(), None);
        }
        if let Some(Refusal(why)) = &exit.refusal {
            let (sold, effort) = (percent(exit.sold_bps), exit.effort());
            let summary = format!("Selling {sold} of it took {effort}. Selling all at once fails: {why}.");
            section = section.finding(Limit, Caution, &summary).proved(exit.witness(), None);
        }
        if gas > HEAVY_GAS {
            let summary =
                format!("A sale takes {} gas, far more than a wallet expects.", grouped(&gas.to_string()));
            section = section.finding(Limit, Caution, &summary);
        }
        if tax > 0 {
            section = self.taxed(section, tax, "sale").proved(exit.witness(), None);
        }
        self.unexplained(self.charged(section, self.sell_fee_bps(), "sale"), loss_bps)
    }

    /// A launch fee is left to the finding that says when it eases.
    fn charged(&self, section: Section, bps: u32, trade: &str) -> Section {
        if bps <= HIGH_POOL_FEE_BPS || self.eases_after.is_some() {
            return section;
        }
        section.finding(PoolFee, Caution, &format!("Its pool charges {} on a {trade}.", percent(bps)))
    }

    fn taxed(&self, section: Section, bps: u32, trade: &str) -> Section {
        let keeps = format!("The token keeps {} of every {trade}", percent(bps));
        match self.eases_after {
            _ if bps == 0 => section,
            _ if bps < RUINOUS_TAX_BPS => section.finding(Tax, Caution, &format!("{keeps}.")),
            Some(wait) => {
                section.finding(Tax, Caution, &format!("{keeps} now, and less in about {}.", duration(wait)))
            }
            None => section.finding(Tax, Scam, &format!("{keeps}.")),
        }
    }

    /// A loss that neither the token's tax nor the fees of the pool and its hook account for.
    fn unexplained(&self, section: Section, loss_bps: u32) -> Section {
        let fees = [self.position.purchase.fee_bps, self.sell_fee_bps()];
        let taxes = [self.buy_tax_bps(), self.sell_tax_bps().unwrap_or(0)];
        let kept = fees.into_iter().chain(taxes).fold(BPS, |kept, bps| kept * BPS.saturating_sub(bps) / BPS);
        let ruined = self.other_exit.is_none() && self.position.is_ruined_by(&self.exit);
        let loses = format!("Buying and selling straight back loses {}", percent(loss_bps));
        match self.eases_after {
            _ if taxes.iter().any(|&bps| bps >= RUINOUS_TAX_BPS) => section,
            Some(wait) => section.finding(
                PoolFee,
                Caution,
                &format!("{loses} now, and less in about {}.", duration(wait)),
            ),
            None if ruined => section.finding(CannotSell, Scam, &format!("{loses}.")),
            None if self.other_exit.is_none() && loss_bps > BPS - kept + HIGH_POOL_FEE_BPS => section
                .finding(
                    PoolFee,
                    Caution,
                    &format!("{loses}, more than the tax and the pool's fee explain."),
                ),
            None => section,
        }
    }
}

fn without_rounding(bps: u32) -> u32 {
    if bps <= ROUNDING_BPS { 0 } else { bps }
}
