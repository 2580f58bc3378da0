//! What a trader should know about a quote before they take it.

use alloy::primitives::I256;

use super::{Quote, Warning, WarningKind, candidate::Worth, fill::Fill, present::Facts};
use crate::{
    amount::{share_bps, shortfall_bps},
    price::Doubt,
    text::percent,
};

pub(crate) const HIGH_IMPACT_BPS: u32 = 300;

pub(super) fn warnings(quote: &Quote, facts: &Facts, fill: &Fill, worth: Worth) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let mut warn = |kind, message: String| warnings.push(Warning { kind, message });
    let sold = |units| quote.token_in.amount(units);
    if let Some(oracle) = quote.oracle.as_ref().filter(|_| quote.min_out > quote.amount_out) {
        let gap = percent(shortfall_bps(quote.amount_out, oracle.fair_out));
        warn(
            WarningKind::BelowOracle,
            format!(
                "The pools pay {gap} less than Chainlink's rate, which is more than fees and the slippage allow, so this swap \
             would revert. Swap less, wait, or raise the slippage if you accept the loss."
            ),
        );
    }
    if let Some(bps) = quote.price_impact_bps.filter(|&bps| bps >= HIGH_IMPACT_BPS) {
        warn(
            WarningKind::HighImpact,
            format!("This swap loses {} by moving the price. A smaller one would lose less.", percent(bps)),
        );
    }
    if let Some(bps @ 1..) = quote.tax_bps {
        warn(
            WarningKind::Taxed,
            format!("A token's tax takes {} of this swap. The quote is what is left.", percent(bps)),
        );
    }
    if let Some(extra) = fill
        .spent
        .map(|spent| spent.saturating_sub(quote.amount_in))
        .filter(|it| share_bps(*it, quote.amount_in) > 0)
    {
        warn(
            WarningKind::Taxed,
            format!("The token takes another {} from the wallet, on top of the amount.", sold(extra)),
        );
    }
    if let Some(doubt) =
        facts.parity.as_ref().err().filter(|&doubt| *doubt != Doubt::NoFeed && !quote.route.is_empty())
    {
        warn(WarningKind::NoOracle, format!("The minimum could not be held against an oracle. {doubt}"));
    }
    if !quote.simulated {
        warn(
            WarningKind::NotSimulated,
            "This swap could not be run in advance, so the quote leaves out any tax that a token takes."
                .into(),
        );
    }
    if let Some(held) = facts.held[0].filter(|&held| held < quote.amount_in) {
        warn(WarningKind::ShortBalance, format!("The wallet holds only {}.", sold(held)));
    }
    if fill.net(worth) < I256::ZERO {
        warn(WarningKind::CostExceedsOutput, "Gas costs more than this swap gives.".into());
    }
    warnings
}
