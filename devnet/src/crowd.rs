//! A wallet full of tokens.

use alloy::{
    primitives::{Address, U256},
    sol_types::SolValue,
};

use crate::{
    Chain, Result, Venue,
    addresses::{TOKEN_DEPLOYER, USDC, WETH},
};

/// Each with the other side of its pools, and that side's base units: $30,000.
const MARKETS: [(Venue, Address, u64); 8] = [
    (Venue::UniswapV2, WETH, TEN_ETHER),
    (Venue::UniswapV3 { fee: 3_000 }, WETH, TEN_ETHER),
    (Venue::UniswapV4 { fee: 3_000, tick_spacing: 60 }, Address::ZERO, TEN_ETHER),
    (Venue::Aerodrome { stable: false }, WETH, TEN_ETHER),
    (Venue::UniswapV2, USDC, 30_000_000_000),
    (Venue::Slipstream { tick_spacing: 200 }, WETH, TEN_ETHER),
    (Venue::Aero { stable: false }, WETH, TEN_ETHER),
    (Venue::AeroCl { tick_spacing: 50 }, WETH, TEN_ETHER),
];
const TEN_ETHER: u64 = 10_u64.pow(19);
const POOLED: u64 = 100_000;

impl Chain {
    /// Deploys `count` plain tokens worth $0.30 each, with pools on every venue in turn. `holder` gets 100 of the
    /// first, 200 of the second, and so on.
    pub async fn crowd(&self, holder: Address, count: u64) -> Result<Vec<Address>> {
        let whole = |tokens: u64| U256::from(tokens) * U256::from(10_u64.pow(18));
        let mut tokens = Vec::new();
        for (number, (venue, base, depth)) in (1..=count).zip(MARKETS.into_iter().cycle()) {
            let held = whole(100 * number);
            let arguments = (format!("Crowd {number}"), format!("C{number}"), 18_u16, whole(POOLED) + held);
            let token = self.deploy("PlainToken", TOKEN_DEPLOYER, &arguments.abi_encode_params()).await?;
            self.add_liquidity(venue, TOKEN_DEPLOYER, (token, whole(POOLED)), (base, U256::from(depth)))
                .await?;
            self.fund(token, holder, held).await?;
            tokens.push(token);
        }
        Ok(tokens)
    }
}
