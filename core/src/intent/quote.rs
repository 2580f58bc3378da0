//! The answer to a question about a swap.

use super::{Sum, Swap};
use crate::{
    advisor::{Explain, Fact, Section, Sheet},
    amount::{Amount, Figure},
    chain::{Host, Rpc},
    swap::{Order, Quote, QuoteError, Quoter, Slippage, quote_to_receive},
    text::{percent, signed_percent},
};

impl Swap {
    /// For no trader in particular, so a share has none.
    pub async fn quote(&self, rpc: &Rpc<impl Host>) -> Result<Quote, QuoteError> {
        let order = |amount: String| {
            let (from, to, amount) = (self.from.asset, self.to.asset, amount.parse()?);
            Ok::<_, QuoteError>(Order { from, to, amount, trader: None, slippage: Slippage::default() })
        };
        match self.amount {
            Sum::Receive(tokens) => quote_to_receive(rpc, &order(tokens.to_string())?).await,
            sum => Quoter::default().quote(rpc, &order(sum.payment().unwrap_or_default())?).await,
        }
    }
}

impl Explain for Quote {
    fn sheet(&self) -> Sheet {
        let (sold, bought) = (&self.token_in, &self.token_out);
        let valued = |amount: Amount, usd: Option<Figure>| {
            usd.map_or_else(|| amount.to_string(), |usd| format!("{amount} ({})", usd.dollars()))
        };
        let paid = valued(sold.amount(self.amount_in), self.usd_in);
        let received = valued(bought.amount(self.amount_out), self.usd_out);
        let source = if self.simulated { "a simulation of the swap" } else { "the pools' quoters" };
        let minimum = format!("{}, at {} slippage", bought.amount(self.min_out).at_least(), self.slippage);
        let figures = [
            ("Rate", Some(format!("1 {} = {} {}", sold.symbol, self.rate.brief(), bought.symbol))),
            ("Minimum", Some(minimum)),
            ("Price impact", self.price_impact_bps.map(percent)),
            ("Token tax", self.tax_bps.map(percent)),
            ("Network cost", Some(valued(Amount::ether(self.cost.wei), self.cost.usd))),
        ];
        let figures =
            figures.map(|(label, value)| Fact::new(label, value.unwrap_or("unknown".into()), source));
        let oracle = (self.oracle.iter())
            .map(|oracle| Fact::new("Against the oracle", signed_percent(oracle.deviation_bps), "Chainlink"));
        let legs =
            self.route.iter().map(|leg| Fact::new(percent(leg.share_bps), leg.to_string(), "Capo's router"));
        let unlisted = [sold, bought].into_iter().filter(|token| !token.known).map(|token| {
            format!("{} is the unlisted token {}. A quote does not check it.", token.symbol, token.address)
        });
        let passed =
            self.route.iter().flat_map(|leg| leg.hops.iter().skip(1)).map(|hop| hop.symbol_in.clone());
        Sheet {
            title: format!("Quote: {} to {}", sold.symbol, bought.symbol),
            stance: None,
            summary: format!("{paid} gives {received}."),
            sections: vec![
                Section::new("Quote", figures.into_iter().chain(oracle)),
                Section::new("Route", legs),
            ],
            warnings: self.warnings.iter().map(|warning| warning.message.clone()).chain(unlisted).collect(),
            hostile: [sold.own_words(), bought.own_words(), passed.collect()].concat(),
            chain_id: self.chain_id,
            block: self.block,
        }
    }
}
