//! `capo quote`: its arguments, and its answer as text.

use capo_core::{
    amount::Amount,
    chain::{Host, Rpc},
    swap::{Alternative, Leg, Order, Quote, QuoteError, Quoter, Slippage},
    text::percent,
    token::{self, Asset},
};
use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    failure::Failure,
    render::{BOLD, DIM, YELLOW, paint, provenance, titled, valued},
};

pub(super) const ABOUT: &str = "Find the best way to swap, and what it would really give";

#[derive(Debug, Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    /// How much to sell, in whole tokens or in dollars, such as 0.5 or '$50'
    #[arg(allow_hyphen_values = true)]
    amount: String,
    /// The token to sell: ETH, a known symbol, an address or a link
    from: String,
    /// The token to buy
    to: String,
    /// Run the swap from this wallet, with its balance and its approvals
    #[arg(long, value_name = "ADDRESS")]
    trader: Option<String>,
    /// How far below the quote the swap may fill, in percent [default: 0.5]
    #[arg(long, value_name = "PERCENT", allow_hyphen_values = true)]
    slippage: Option<String>,
}

impl Arguments {
    pub(super) async fn answer(&self, rpc: &Rpc<impl Host>) -> Result<Quote, Failure> {
        let order = Order {
            from: Asset::parse(&self.from, rpc.network())?,
            to: Asset::parse(&self.to, rpc.network())?,
            amount: self.amount.parse().map_err(QuoteError::from)?,
            trader: self.trader.as_deref().map(token::parse_wallet).transpose()?,
            slippage: self.slippage.as_deref().map_or_else(|| Ok(Slippage::default()), str::parse)?,
        };
        Ok(Quoter::default().quote(rpc, &order).await?)
    }
}

pub(super) fn render(quote: &Quote) -> String {
    let bought = |units| quote.token_out.amount(units);
    let paid = valued(&quote.token_in.amount(quote.amount_in), quote.usd_in);
    let mut lines =
        vec![format!("{paid} gives {}", paint(BOLD, &valued(&bought(quote.amount_out), quote.usd_out)))];
    let mut row = |label: &str, value: String| lines.push(format!("  {label:<14}{value}"));
    row("Minimum", format!("{}, at {} slippage", bought(quote.min_out).at_least(), quote.slippage));
    row("Rate", format!("1 {} = {} {}", quote.token_in.symbol, quote.rate.brief(), quote.token_out.symbol));
    row("Price impact", quote.price_impact_bps.map_or_else(|| "unknown".into(), percent));
    if let Some(oracle) = &quote.oracle {
        row(
            "Chainlink",
            format!("{}; the quote is {:+} bps from that", bought(oracle.fair_out), oracle.deviation_bps),
        );
    }
    let l1 = if quote.cost.l1_fee.is_some() { "the L1 fee" } else { "an unknown L1 fee" };
    let cost = valued(&Amount::ether(quote.cost.wei), quote.cost.usd);
    row("Cost", format!("{cost} for {} gas and {l1}, approvals included", quote.cost.gas));
    for token in [&quote.token_in, &quote.token_out].into_iter().filter(|token| !token.known) {
        row("Unlisted", format!("{} is {}. Check it with `capo vet`", token.symbol, token.address));
    }
    lines.extend(
        quote.warnings.iter().map(|warning| format!("{} {}", paint(YELLOW, "Warning:"), warning.message)),
    );

    let mut paragraphs = vec![lines.join("\n")];
    if !quote.route.is_empty() {
        paragraphs.push(titled(
            "Route",
            quote.route.iter().map(|leg| format!("  {:>4}  {leg}", percent(leg.share_bps))),
        ));
    }
    if !quote.alternatives.is_empty() {
        paragraphs.push(titled("Routes that lost", quote.alternatives.iter().map(loser)));
    }
    paragraphs.push(provenance(quote.chain_id, quote.block));
    paragraphs.join("\n\n")
}

fn loser(Alternative { route, reason, .. }: &Alternative) -> String {
    let leg = |leg: &Leg| {
        if route.len() == 1 { leg.to_string() } else { format!("{} {leg}", percent(leg.share_bps)) }
    };
    format!("  {}  {}", route.iter().map(leg).collect::<Vec<_>>().join(" + "), paint(DIM, reason))
}
