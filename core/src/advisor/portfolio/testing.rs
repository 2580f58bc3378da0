//! Shared by the portfolio's unit tests.

use alloy::primitives::{Address, U256};

use super::{Holding, Portfolio, Scope};
use crate::{
    amount::Figure,
    chain::BlockRef,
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

/// At block 9 of Base.
pub(super) fn portfolio(holdings: Vec<Holding>) -> Portfolio {
    let block = BlockRef { number: 9, hash: Default::default(), timestamp: 0 };
    Portfolio::new(Address::ZERO, holdings, Vec::new(), Scope::new(0, 1), 8453, block)
}
