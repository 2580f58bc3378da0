use alloy::primitives::{Address, U64, U256};
use capo_core::{
    amount::Figure,
    swap::{Fees, Offer, Order, Quote, QuoteError, Quoter, Step, WarningKind, prepare},
    token::ETHER,
};
use capo_devnet::{Venue, addresses::TOKEN_DEPLOYER};
use serde_json::{Value, json};

use crate::support::{Base, units};

/// A trader who signs whatever they are handed.
pub(crate) struct Wallet<'a> {
    pub(crate) base: &'a Base,
    pub(crate) address: Address,
}

pub(super) struct Executed {
    pub(super) received: U256,
    pub(super) gas: u64,
}

impl<'a> Wallet<'a> {
    pub(crate) async fn with_ether(base: &'a Base, ether: u64) -> Self {
        let address = Address::repeat_byte(0x7d);
        base.devnet.chain().set_balance(address, units(ether, 18)).await.unwrap();
        Self { base, address }
    }

    pub(crate) async fn fund(&self, token: Address, amount: U256) {
        self.base.devnet.chain().fund(token, self.address, amount).await.unwrap();
    }

    pub(super) async fn balance(&self, token: Address) -> U256 {
        let chain = self.base.devnet.chain();
        match token {
            ETHER => chain.request("eth_getBalance", json!([self.address, "latest"])).await.unwrap(),
            _ => chain.balance_of(token, self.address).await.unwrap(),
        }
    }

    pub(crate) fn order(&self, amount: &str, from: Address, to: Address) -> Order {
        let (amount, trader) = (amount.parse().unwrap(), Some(self.address));
        Order { from: from.into(), to: to.into(), amount, trader, slippage: Default::default() }
    }

    pub(crate) async fn ask(&self, order: &Order) -> Result<Quote, QuoteError> {
        Quoter::default().quote(&self.base.rpc(), order).await
    }

    pub(super) async fn quote(&self, amount: &str, from: Address, to: Address) -> Quote {
        self.ask(&self.order(amount, from, to)).await.unwrap()
    }

    /// Gives the receipt, whether or not the step worked.
    pub(super) async fn send(&self, step: &Step, fees: Fees) -> Value {
        let tx = json!({
            "from": self.address, "to": step.tx.to, "value": step.tx.value, "data": step.tx.data,
            "gas": U64::from(step.gas_limit.unwrap_or(3_000_000)),
            "maxFeePerGas": fees.max_fee_per_gas, "maxPriorityFeePerGas": fees.max_priority_fee_per_gas,
        });
        self.base.devnet.chain().rpc("eth_sendTransactionSync", json!([tx])).await.unwrap()
    }

    /// `None` if a step reverts.
    pub(super) async fn send_all(&self, offer: &Offer, steps: &[Step]) -> Option<Executed> {
        let token = offer.token_out.address;
        let (before, mut gas, mut wei) = (self.balance(token).await, 0, U256::ZERO);
        for step in steps {
            let receipt = self.send(step, offer.fees).await;
            let number = |field: &str| serde_json::from_value::<U256>(receipt[field].clone()).unwrap();
            if number("status").is_zero() {
                return None;
            }
            gas += number("gasUsed").to::<u64>();
            wei += number("gasUsed") * number("effectiveGasPrice");
        }
        let after = self.balance(token).await + if token == ETHER { wei } else { U256::ZERO };
        Some(Executed { received: after - before, gas })
    }

    /// Sends a quote as the app would, and checks that it gives what it said.
    pub(super) async fn fill(&self, quote: &Quote) -> Executed {
        let offer = quote.offer.as_ref().unwrap_or_else(|| panic!("{quote:#?}"));
        let steps =
            prepare(&self.base.rpc(), offer).await.unwrap_or_else(|error| panic!("{error} {quote:#?}"));
        let executed = self.send_all(offer, &steps).await.unwrap_or_else(|| panic!("{quote:#?}"));
        assert_eq!(executed.received, quote.amount_out, "{quote:#?}");
        executed
    }

    pub(crate) async fn swap(&self, amount: &str, from: Address, to: Address) -> Quote {
        let quote = self.quote(amount, from, to).await;
        self.fill(&quote).await;
        quote
    }
}

/// Base units, as an amount to type.
pub(super) fn typed(amount: U256, decimals: u8) -> String {
    format!("{amount}e-{decimals}")
}

pub(super) fn whole(amount: U256, decimals: u8) -> String {
    Figure::from_units(amount, decimals).significant(4).to_string()
}

pub(super) fn venues(quote: &Quote) -> Vec<&str> {
    quote.route.iter().flat_map(|leg| &leg.hops).map(|hop| &*hop.venue).collect()
}

pub(super) fn warnings(quote: &Quote) -> Vec<WarningKind> {
    quote.warnings.iter().map(|warning| warning.kind).collect()
}

/// A thousand of `token` for each of `depth` ETH.
pub(super) async fn pool(base: &Base, venue: Venue, token: Address, ether: Address, depth: u64) -> Address {
    let deposits = ((token, units(depth * 1_000, 18)), (ether, units(depth, 18)));
    base.devnet.chain().add_liquidity(venue, TOKEN_DEPLOYER, deposits.0, deposits.1).await.unwrap()
}
