//! The comparison in words.

use super::{Basis, Comparison, ObstacleKind, Outlook};
use crate::{
    advisor::{Explain, Fact, Section, Sheet, Stance},
    amount::{Amount, Figure},
    safety::Status,
    text::{count, grouped},
};

pub const CAVEAT: &str = "Rates float with every loan and deposit, and exclude reward tokens. \
                          Supplied USDC is at risk if a market is exploited or its loans go bad.";
/// Ten years.
const DISTANT_DAYS: u64 = 3_650;

impl Comparison {
    pub fn stance(&self) -> Stance {
        let (label, status) = match &self.best {
            Some(_) => ("Worth the gas", Status::Pass),
            None if self.markets.is_empty() => ("No market answers", Status::Unknown),
            None if self.markets.iter().all(|it| !it.obstacles.is_empty()) => {
                ("No market to recommend", Status::Warn)
            }
            None => ("Not worth the gas", Status::Warn),
        };
        match self.best.is_some() && self.markets.iter().any(|market| market.cost.usd.is_none()) {
            true => Stance::verdict("Gas cost unknown", Status::Unknown),
            false => Stance::verdict(label, status),
        }
    }

    pub fn summary(&self) -> String {
        let amount = match self.basis {
            Basis::Stated => self.amount.to_string(),
            Basis::Wallet => format!("The wallet's idle {}", self.amount),
            Basis::Example => format!("An example of {}", self.amount),
        };
        let (open, blocked): (Vec<&Outlook>, _) = self.markets.iter().partition(|it| it.obstacles.is_empty());
        let best = open.iter().find(|market| Some(&market.name) == self.best.as_ref());
        let mut sentences = Vec::new();
        if let Some(lead) = best.or_else(|| open.iter().max_by_key(|market| market.apy_percent)) {
            let Outlook { name, apy_percent, earns, cost, .. } = lead;
            let (year, apy) = (earns.year.dollars(), apy_percent.percent());
            sentences.push(format!("{amount} would earn {year} a year in {name}, at {apy} APY."));
            sentences.extend(cost.usd.map(|usd| match best {
                Some(_) => format!("Its gas of {} is earned back in {}.", usd.dollars(), lead.break_even()),
                None => format!("That does not cover its gas of {}.", usd.dollars()),
            }));
            let rivals = open.iter().filter(|market| market.name != *name);
            sentences.extend(rivals.map(|rival| match rival.apy_percent > *apy_percent {
                true => format!("{} pays {}, but costs more gas.", rival.name, rival.apy_percent.percent()),
                false => format!("{} pays {}.", rival.name, rival.apy_percent.percent()),
            }));
        }
        for Outlook { name, obstacles, .. } in blocked {
            sentences
                .extend(obstacles.first().map(|it| format!("{name} is not recommended. {}", it.summary)));
        }
        if self.markets.is_empty() {
            sentences.push("Neither Aave V3 nor Compound III gives a rate for USDC on this chain.".into());
        }
        sentences.join(" ")
    }

    pub(super) fn caveats(&self) -> Vec<String> {
        let wallet = match (&self.idle, self.basis) {
            (None, _) => self.wallet.map(|_| "The wallet's USDC could not be read.".into()),
            (Some(_), Basis::Example) => {
                Some("The wallet holds no idle USDC, so the amount is an example.".into())
            }
            (Some(idle), _) => {
                (idle.units < self.amount.units).then(|| format!("The wallet holds only {idle}."))
            }
        };
        let any = |lacks: fn(&Outlook) -> bool| self.markets.iter().any(lacks);
        let gaps = [
            (
                any(|it| it.cost.l1_fee.is_none()),
                "The chain does not tell the L1 fee, so the cost leaves it out.",
            ),
            (
                any(|it| it.cost.usd.is_none()),
                "ETH has no price, so gas is not weighed against the earnings.",
            ),
            (true, CAVEAT),
        ];
        wallet.into_iter().chain(gaps.into_iter().filter(|gap| gap.0).map(|(_, text)| text.into())).collect()
    }
}

impl Outlook {
    /// `11 days`, rounded up, or why there is no such time.
    pub fn break_even(&self) -> String {
        let Some(days) = self.break_even_days else {
            return if self.cost.usd.is_some() { "never" } else { "unknown" }.into();
        };
        match (1..=DISTANT_DAYS).find(|&whole| days <= whole.into()) {
            Some(1) => "under a day".into(),
            Some(whole) => count(whole, "day"),
            None => "over ten years".into(),
        }
    }

    pub fn gas_source(&self) -> &'static str {
        if self.simulated { "simulated" } else { "an estimate, not simulated" }
    }

    /// In dollars, or else in ETH.
    pub fn gas_cost(&self) -> String {
        self.cost.usd.map_or_else(|| Amount::ether(self.cost.wei).to_string(), Figure::dollars)
    }

    fn section(&self) -> Section {
        let fact = |label, value: String| Fact::new(label, value, &self.source);
        let of_gas = |label, value: String| Fact::new(label, value, self.gas_source());
        let [day, month, year] = [self.earns.day, self.earns.month, self.earns.year].map(Figure::dollars);
        let [approve, supply, withdraw] = self.gas.map(|gas| grouped(&gas.to_string()));
        let mut facts = vec![
            fact("Rate", format!("{} APY, {} APR", self.apy_percent.percent(), self.apr_percent.percent())),
            fact("Earns", format!("{day} a day, {month} a month, {year} a year")),
            of_gas("Gas", format!("{approve} to approve, {supply} to supply, {withdraw} to withdraw")),
            of_gas("Cost", self.gas_cost()),
            of_gas("Earned back in", self.break_even()),
        ];
        facts.extend(self.liquidity.as_ref().map(|free| fact("Free to withdraw", free.to_string())));
        let supplied =
            self.supplied.as_ref().zip(self.supplied_earns).filter(|(held, _)| !held.units.is_zero());
        facts.extend(supplied.map(|(held, earns)| {
            fact("Already supplied", format!("{held}, earning {} a year", earns.dollars()))
        }));
        facts.extend(self.obstacles.iter().map(|obstacle| {
            let status = if obstacle.kind == ObstacleKind::Unknown { Status::Unknown } else { Status::Fail };
            fact("Obstacle", obstacle.summary.clone()).judged(status)
        }));
        Section::new(&self.name, facts)
    }
}

impl Explain for Comparison {
    fn sheet(&self) -> Sheet {
        let skipped = self.skipped.iter().map(|it| format!("{} is skipped. {}", it.name, it.reason));
        let named = |market: &Outlook| {
            market.warnings.iter().map(|it| format!("{}: {it}", market.name)).collect::<Vec<_>>()
        };
        Sheet {
            title: format!("Lending {}", self.amount),
            stance: Some(self.stance()),
            summary: self.summary(),
            sections: self.markets.iter().map(Outlook::section).collect(),
            warnings: skipped
                .chain(self.markets.iter().flat_map(named))
                .chain(self.warnings.clone())
                .collect(),
            hostile: Vec::new(),
            chain_id: self.chain_id,
            block: self.block,
        }
    }
}
