//! What a buyer agreed to, held against the order that came of it.

use alloy_primitives::{Address, U256};

use super::{Fund, Order};

/// The most that a payment may do. A negotiation names no price, so the order's is the first that binds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    /// The service that was asked for.
    pub service_id: String,
    /// In base units. A lower price is accepted.
    pub price: U256,
    /// Usually [`USDC`](super::USDC).
    pub token: Address,
    /// The principal of a fund transfer, and the address that may receive it.
    pub fund: Option<(Fund, Address)>,
}

/// How an order departs from its [`Terms`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe them")]
pub enum Mismatch {
    #[error("the order is for another service")]
    Service,
    #[error("the order does not state its price and token")]
    Unpriced,
    #[error("the order costs {asked} base units, and {agreed} were agreed")]
    Price { asked: U256, agreed: U256 },
    #[error("the order is priced in {asked}, and {agreed} was agreed")]
    Token { asked: Address, agreed: Address },
    #[error("the order would transfer funds that were not agreed")]
    Fund,
}

impl Terms {
    /// Gives what the order puts in escrow, if paying it does no more than was agreed.
    pub fn check(&self, order: &Order) -> Result<U256, Mismatch> {
        let (price, token) = order.price.zip(order.payment_token).ok_or(Mismatch::Unpriced)?;
        // With percentage pricing the escrowed fee is a figure of its own.
        let asked = price.max(order.fee_amount.unwrap_or_default());
        let amount = order.fund_amount.filter(|amount| !amount.is_zero());
        let payee = order.provider_fund_address.filter(|payee| !payee.is_zero());
        let is_fund_agreed = match self.fund {
            Some((fund, to)) => {
                (amount, order.fund_token, payee) == (Some(fund.amount), Some(fund.token), Some(to))
            }
            None => amount.is_none() && payee.is_none(),
        };
        if order.service_id != self.service_id {
            Err(Mismatch::Service)
        } else if token != self.token {
            Err(Mismatch::Token { asked: token, agreed: self.token })
        } else if asked > self.price {
            Err(Mismatch::Price { asked, agreed: self.price })
        } else if !is_fund_agreed {
            Err(Mismatch::Fund)
        } else {
            Ok(asked)
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::wire::USDC;

    #[test]
    fn any_departure_is_named() {
        let terms = Terms { service_id: "s".into(), price: U256::from(100), token: USDC, fund: None };
        let check = |name: &str, value: Value| {
            let mut order =
                json!({ "serviceId": "s", "price": "100", "paymentToken": USDC, "fundAmount": "0" });
            order[name] = value;
            terms.check(&serde_json::from_value(order).unwrap())
        };
        assert_eq!(check("price", json!("99")), Ok(U256::from(99)));
        assert_eq!(check("feeAmount", json!("10")), Ok(U256::from(100)));
        assert!(matches!(check("price", json!("101")), Err(Mismatch::Price { .. })));
        assert!(matches!(check("feeAmount", json!("101")), Err(Mismatch::Price { .. })));
        assert_eq!(check("price", json!("")), Err(Mismatch::Unpriced));
        assert!(matches!(check("paymentToken", json!(Address::ZERO)), Err(Mismatch::Token { .. })));
        assert_eq!(check("serviceId", json!("t")), Err(Mismatch::Service));
        assert_eq!(check("fundAmount", json!("1")), Err(Mismatch::Fund));
        assert_eq!(check("providerFundAddress", json!(USDC)), Err(Mismatch::Fund));
    }
}
