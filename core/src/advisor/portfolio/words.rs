//! A portfolio in words.

use super::{Holding, Portfolio, Total};
use crate::{
    advisor::{Explain, Fact, Section, Sheet},
    price::{Doubt, Source},
    swap::SaleStatus,
    text::{count, percent},
};

impl Portfolio {
    /// What a reader of the totals should know.
    pub fn cautions(&self) -> Vec<String> {
        let tally = |status| {
            let found = self.holdings.iter().filter(|holding| holding.sale.status == status).count();
            (found > 0).then(|| count(found as u64, "holding"))
        };
        let refused = tally(SaleStatus::Refused).map(|some| format!("The simulated sale of {some} fails."));
        let quoted = tally(SaleStatus::Quoted).map(|some| {
            format!("For {some}, only quoters could be asked, and they see neither a tax nor a refusal.")
        });
        let mut cautions: Vec<String> = refused.into_iter().chain(quoted).collect();
        for Holding { token, price, .. } in self.holdings.iter().filter(|holding| holding.token.known) {
            // A token that never had a feed is marked unverified, which says all there is to say.
            let warnings = price.iter().flat_map(|price| &price.warnings);
            let news = warnings.filter(|&warning| *warning != Doubt::NoFeed.to_string());
            cautions.extend(news.map(|warning| format!("{}: {warning}", token.symbol)));
        }
        cautions
    }

    fn summary(&self) -> String {
        let Self { verified, unverified, .. } = self;
        let first = match verified.holdings {
            0 => "This wallet holds nothing with a verified price, among what Capo looked at.".into(),
            _ => format!("This wallet holds {} at verified prices.", verified.value_usd.dollars()),
        };
        let others = count(unverified.holdings as u64, "unverified holding");
        match unverified.holdings - unverified.unsold {
            _ if unverified.holdings == 0 => first,
            0 => format!("{first} It also has {others}, with no working sale."),
            _ => format!(
                "{first} Apart from that, selling its {others} would bring {}.",
                unverified.sale_usd.dollars()
            ),
        }
    }

    fn section(&self, title: &str, verified: bool) -> Section {
        Section::new(title, self.holdings.iter().filter(|holding| holding.verified == verified).map(fact))
    }
}

impl Total {
    /// `$1,200, leaving out 2 holdings with no sale`
    pub fn proceeds(&self) -> String {
        match self.unsold {
            0 => self.sale_usd.dollars(),
            unsold if unsold == self.holdings => "unknown: no sale works".into(),
            unsold => format!(
                "{}, leaving out {} with no sale",
                self.sale_usd.dollars(),
                count(unsold as u64, "holding")
            ),
        }
    }

    fn facts(&self, kind: &str, prices: &str) -> Vec<Fact> {
        let value = Fact::new(format!("{kind} value"), self.value_usd.dollars(), prices);
        let sale = Fact::new(format!("{kind}, if sold"), self.proceeds(), "each holding's sale, before gas");
        let has_value = !self.value_usd.is_zero();
        has_value.then_some(value).into_iter().chain((self.holdings > 0).then_some(sale)).collect()
    }
}

impl Holding {
    /// Where its price was read.
    pub fn price_source(&self) -> Option<String> {
        let price = self.price.as_ref()?;
        Some(match (&price.oracle, &price.dex) {
            (Some(feed), _) => feed.source(),
            (None, Some(dex)) if price.source == Source::Dex => dex.pool.source(),
            (None, _) => "its peg to the dollar".into(),
        })
    }
}

fn fact(holding: &Holding) -> Fact {
    let Holding { token, sale, .. } = holding;
    // An impostor can copy a symbol, and both ends of an address.
    let label = match token.known {
        true => token.symbol.clone(),
        false => format!("{} {}", token.symbol, token.address),
    };
    let value = match holding.price.as_ref().zip(holding.value_usd) {
        Some((price, value)) => format!("at {} is {}", price.usd.dollars(), value.dollars()),
        None => "with no price".into(),
    };
    let weight = holding.weight_bps.map(|bps| format!(", weight {}", percent(bps))).unwrap_or_default();
    let tax = sale.tax_bps.filter(|&bps| bps > 0).map(|bps| format!(", with {} lost to a tax", percent(bps)));
    let (sold, sale_source) = match (sale.status, sale.usd) {
        (SaleStatus::Cash, _) => (String::new(), None),
        (SaleStatus::Quoted, Some(usd)) => {
            (format!(" Sells for {} by quote alone.", usd.dollars()), Some("quoters"))
        }
        (_, Some(usd)) => {
            (format!(" Sells for {}{}.", usd.dollars(), tax.unwrap_or_default()), Some("a simulated sale"))
        }
        (_, None) => (format!(" {}", sale.basis), None),
    };
    let sources: Vec<String> =
        holding.price_source().into_iter().chain(sale_source.map(String::from)).collect();
    let source = if sources.is_empty() { "the token".into() } else { sources.join(" and ") };
    Fact::new(label, format!("{} {value}{weight}.{sold}", holding.amount().figure().brief()), source)
}

impl Explain for Portfolio {
    fn sheet(&self) -> Sheet {
        let totals = [
            self.verified.facts("Verified", "Chainlink feeds"),
            self.unverified.facts("Unverified", "pools' prices"),
        ];
        let skipped =
            self.skipped.iter().map(|it| Fact::new(it.token.to_string(), &it.reason, "the address"));
        let mut sections = vec![
            Section::new("Totals", totals.concat()),
            self.section("Verified holdings", true),
            self.section("Unverified holdings", false),
            Section::new("Skipped", skipped),
        ];
        sections.retain(|section| !section.facts.is_empty());
        let own_words =
            |holding: &Holding| holding.token.own_words().into_iter().chain(holding.sale.refusal.clone());
        Sheet {
            title: format!("Portfolio of {}", self.wallet),
            stance: None,
            summary: self.summary(),
            sections,
            warnings: [self.cautions(), vec![self.scope.note.clone()]].concat(),
            hostile: self.holdings.iter().flat_map(own_words).collect(),
            chain_id: self.chain_id,
            block: self.block,
        }
    }
}
