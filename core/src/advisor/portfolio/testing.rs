//! Shared by the portfolio's unit tests.

use alloy::primitives::{Address, U256};

use super::Holding;
use crate::{
    amount::Figure,
    price::Unpriced,
    swap::{Sale, SaleStatus},
    token::Token,
};

/// Of an unlisted token with no decimals and no price.
pub(super) fn holding(symbol: &str, balance: u64, sells_for: Option<u64>) -> Holding {
    let address = Address::repeat_byte(7);
    let token = Token { address, symbol: symbol.into(), name: symbol.into(), decimals: 0, known: false };
    let sale = Sale {
        status: if sells_for.is_some() { SaleStatus::Simulated } else { SaleStatus::Refused },
        usdc: None,
        usd: sells_for.map(Figure::from),
        tax_bps: None,
        route: Vec::new(),
        basis: symbol.into(),
        refusal: None,
    };
    Holding::new(token, U256::from(balance), Err(Unpriced::NoPool), sale)
}
