//! Swaps that are asked for by what they give. A swap fixes what is paid, so that is worked out.

use alloy::primitives::U256;

use super::{Order, Quote, QuoteError, Quoter};
use crate::{
    amount::mul_div_down,
    chain::{Host, Rpc},
    token::Token,
};

/// Each one closes most of the gap that fees and price impact leave.
const CORRECTIONS: usize = 4;
/// One part in this many is near enough.
const TOLERANCE: u64 = 10_000;
const DIGITS: u32 = 6;

/// The quote that gives about `order.amount` of `order.to`.
pub async fn quote_to_receive<H: Host>(rpc: &Rpc<H>, order: &Order) -> Result<Quote, QuoteError> {
    let reverse = Order { from: order.to, to: order.from, trader: None, ..order.clone() };
    let Quote { amount_in: wanted, amount_out: guess, token_out: paid, .. } =
        Quoter::default().quote(rpc, &reverse).await?;
    let mut quoter = Quoter::default();
    let mut quote = quoter.quote(rpc, &paying(order, &paid, guess)?).await?;
    for _ in 0..CORRECTIONS {
        if quote.amount_out.abs_diff(wanted) <= wanted / U256::from(TOLERANCE) {
            break;
        }
        let corrected = mul_div_down(quote.amount_in, wanted, quote.amount_out);
        quote = quoter.quote(rpc, &paying(order, &paid, corrected)?).await?;
    }
    Ok(quote)
}

fn paying(order: &Order, token: &Token, units: U256) -> Result<Order, QuoteError> {
    let amount = token.amount(units).figure().significant(DIGITS).to_string().parse()?;
    Ok(Order { amount, ..order.clone() })
}
