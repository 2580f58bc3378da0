//! The pool that a case trades in, and its liquidity.

use alloy::{
    primitives::{Address, U256, keccak256},
    sol_types::SolValue,
};
use serde_json::json;

use super::step::call;
use crate::{Chain, Deposit, Log, Result, Venue, addresses::*, genesis::V2_PAIR_CODE_HASH};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Market {
    V2 {
        quote: Address,
    },
    /// Against WETH, at [`Self::V3_FEE`].
    V3,
    /// Against native ETH, at [`Self::V4_TICK_SPACING`]. The fee is in millionths.
    V4 {
        fee: u32,
        hooks: Address,
    },
}

impl Market {
    pub const V3_FEE: u16 = 3_000;
    pub const V4_TICK_SPACING: i16 = 60;
    pub(super) const V2_WETH: Self = Self::V2 { quote: WETH };

    /// The Uniswap V2 pair of two tokens, whether or not it exists yet.
    pub fn v2_pair(a: Address, b: Address) -> Address {
        V2_FACTORY.create2(keccak256((a.min(b), a.max(b)).abi_encode_packed()), V2_PAIR_CODE_HASH)
    }

    /// The contract whose tokens stand for liquidity: the pair's shares, or a position manager's NFTs.
    pub fn liquidity_token(self, token: Address) -> Address {
        match self {
            Self::V2 { quote } => Self::v2_pair(token, quote),
            Self::V3 => V3_POSITION_MANAGER,
            Self::V4 { .. } => V4_POSITION_MANAGER,
        }
    }

    /// The shares that `provider` holds, or the id of the position that it last received.
    pub async fn holding(self, chain: &Chain, provider: Address, token: Address) -> Result<U256> {
        let asset = self.liquidity_token(token);
        if matches!(self, Self::V2 { .. }) {
            return chain.balance_of(asset, provider).await;
        }
        let topics = json!([keccak256("Transfer(address,address,uint256)"), null, provider.into_word()]);
        let filter = json!([{ "address": asset, "fromBlock": "earliest", "topics": topics }]);
        let received: Vec<Log> = chain.request("eth_getLogs", filter).await?;
        Ok(received.last().and_then(|log| log.topics.last()).map(|id| (*id).into()).unwrap_or_default())
    }

    pub(super) async fn add_liquidity(
        self,
        chain: &Chain,
        provider: Address,
        tokens: Deposit,
        quoted: U256,
    ) -> Result<()> {
        let (venue, quote) = match self {
            Self::V2 { quote } => (Venue::UniswapV2, quote),
            Self::V3 => (Venue::UniswapV3 { fee: Self::V3_FEE }, WETH),
            Self::V4 { fee, hooks } => (
                Venue::UniswapV4Hooked { fee, tick_spacing: Self::V4_TICK_SPACING, hook: hooks },
                Address::ZERO,
            ),
        };
        chain.add_liquidity(venue, provider, tokens, (quote, quoted)).await.map(drop)
    }

    pub(super) async fn burn_liquidity(self, chain: &Chain, provider: Address, token: Address) -> Result<()> {
        let holding = self.holding(chain, provider, token).await?;
        let data = match self {
            Self::V2 { .. } => call!("transfer(address,uint256)", DEAD, holding),
            _ => call!("transferFrom(address,address,uint256)", provider, DEAD, holding),
        };
        chain.send(provider, self.liquidity_token(token), U256::ZERO, data).await.map(drop)
    }
}
