//! Buys and sells as a wallet would, through each venue's own router.

use alloy::{
    primitives::{
        Address, Bytes, U160, U256,
        aliases::{I24, U24, U48},
    },
    sol,
    sol_types::{SolCall, SolEvent, SolValue},
};
use capo_devnet::{
    Chain, Error, Receipt, Result,
    addresses::*,
    corpus::{Market, PAYEE},
};
use serde_json::json;

use crate::{
    NEVER,
    abi::{Erc20, Permit2, V2, V3, V4},
    units,
};

sol! {
    function swapExactETHForTokensSupportingFeeOnTransferTokens(
        uint256 amountOutMin, address[] path, address to, uint256 deadline
    );
    event Swap(address indexed sender, uint256 in0, uint256 in1, uint256 out0, uint256 out1, address indexed to);
    event Transfer(address indexed from, address indexed to, uint256 amount);
}

/// What an ordinary buyer spends: 0.05 ETH, or $150.
pub(super) const STAKE: U256 = U256::from_limbs([5 * 10_u64.pow(16), 0, 0, 0]);

/// A token in one market. With no market, its first holder stands in for the pool: a buy is a gift from
/// that holder, and a sale is a transfer whose proceeds are what arrives.
#[derive(Clone, Copy)]
pub(super) struct Desk<'a> {
    pub chain: &'a Chain,
    pub token: Address,
    pub market: Option<Market>,
}

pub(super) struct Trade {
    pub received: U256,
    pub receipt: Receipt,
}

pub(super) fn unless_reverted<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Reverted { .. }) => Ok(None),
        other => other.map(Some),
    }
}

pub(super) fn v2_buy(path: Vec<Address>, to: Address) -> Vec<u8> {
    swapExactETHForTokensSupportingFeeOnTransferTokensCall::new((U256::ZERO, path, to, NEVER)).abi_encode()
}

pub(super) fn v2_sale(path: Vec<Address>, amount: U256, to: Address) -> Vec<u8> {
    V2::swapExactTokensForTokensSupportingFeeOnTransferTokensCall::new((amount, U256::ZERO, path, to, NEVER))
        .abi_encode()
}

impl Desk<'_> {
    pub(super) async fn balance(&self, holder: Address) -> Result<U256> {
        self.chain.balance_of(self.token, holder).await
    }

    /// Buys, and approves the sale.
    pub(super) async fn buy(&self, buyer: Address, eth: U256) -> Result<Trade> {
        let receipt = match self.market {
            Some(market) => {
                let (router, data) = self.swap(market, buyer, true, eth);
                self.chain.send(buyer, router, eth, data).await?
            }
            None => {
                let gift = Erc20::transferCall { to: buyer, amount: units(2_500_000, 18) };
                self.chain.write(self.first_holder().await?, self.token, gift).await?
            }
        };
        self.approve(buyer).await?;
        Ok(Trade { received: self.balance(buyer).await?, receipt })
    }

    pub(super) async fn approve(&self, seller: Address) -> Result<()> {
        let spender = match self.market {
            None => return Ok(()),
            Some(Market::V2 { .. }) => V2_ROUTER,
            Some(Market::V3) => SWAP_ROUTER_02,
            Some(Market::V4 { .. }) => {
                let permit = Permit2::approveCall::new((self.token, UNIVERSAL_ROUTER, U160::MAX, U48::MAX));
                self.chain.write(seller, PERMIT2, permit).await?;
                PERMIT2
            }
        };
        self.chain
            .write(seller, self.token, Erc20::approveCall { spender, amount: U256::MAX })
            .await
            .map(drop)
    }

    pub(super) async fn sell(&self, seller: Address, amount: U256) -> Result<Trade> {
        let (to, data) = match self.market {
            Some(market) => self.swap(market, seller, false, amount),
            None => (self.token, Erc20::transferCall { to: PAYEE, amount }.abi_encode()),
        };
        let before = self.takings(seller).await?;
        let receipt = self.chain.send(seller, to, U256::ZERO, data).await?;
        Ok(Trade { received: self.takings(seller).await?.saturating_sub(before), receipt })
    }

    /// What a sale brings: nothing, if it reverts.
    pub(super) async fn proceeds(&self, seller: Address, amount: U256) -> Result<U256> {
        Ok(unless_reverted(self.sell(seller, amount).await)?.map(|sale| sale.received).unwrap_or_default())
    }

    /// The V2 pair or V3 pool.
    pub(super) async fn pool(&self) -> Result<Option<Address>> {
        Ok(match self.market {
            Some(Market::V2 { quote }) => Some(Market::v2_pair(self.token, quote)),
            Some(Market::V3) => {
                let find = V3::getPoolCall::new((self.token, WETH, U24::from(Market::V3_FEE)));
                Some(self.chain.read(V3_FACTORY, find).await?)
            }
            _ => None,
        })
    }

    /// What a V2 pair took in and paid out in a trade's last swap, which follows any swap of fees.
    pub(super) fn v2_swap(&self, trade: &Trade) -> Option<(U256, U256)> {
        let Some(Market::V2 { quote }) = self.market else { return None };
        let pair = Market::v2_pair(self.token, quote);
        let mut logs = trade.receipt.logs.iter().rev().filter(|log| log.address == pair);
        let swap = logs.find_map(|log| Swap::decode_raw_log(&log.topics, &log.data).ok())?;
        Some((swap.in0 + swap.in1, swap.out0 + swap.out1))
    }

    async fn takings(&self, seller: Address) -> Result<U256> {
        match self.market {
            None => self.balance(PAYEE).await,
            Some(Market::V4 { .. }) => self.chain.request("eth_getBalance", json!([seller, "latest"])).await,
            Some(_) => self.chain.balance_of(WETH, seller).await,
        }
    }

    async fn first_holder(&self) -> Result<Address> {
        let filter =
            json!([{ "address": self.token, "topics": [Transfer::SIGNATURE_HASH], "fromBlock": "0x0" }]);
        let logs: Vec<capo_devnet::Log> = self.chain.request("eth_getLogs", filter).await?;
        Ok(Address::from_word(logs[0].topics[2]))
    }

    fn swap(&self, market: Market, trader: Address, buying: bool, amount: U256) -> (Address, Vec<u8>) {
        let ordered = |eth| if buying { (eth, self.token) } else { (self.token, eth) };
        match market {
            Market::V2 { quote } => {
                let mut path = vec![WETH, quote, self.token];
                path.dedup();
                if buying {
                    return (V2_ROUTER, v2_buy(path, trader));
                }
                path.reverse();
                (V2_ROUTER, v2_sale(path, amount, trader))
            }
            Market::V3 => {
                let (from, to) = ordered(WETH);
                let swap =
                    (from, to, U24::from(Market::V3_FEE), trader, amount, U256::ZERO, U160::ZERO).into();
                (SWAP_ROUTER_02, V3::exactInputSingleCall { swap }.abi_encode())
            }
            Market::V4 { fee, hooks } => {
                const V4_SWAP: u8 = 0x10;
                const SWAP_SETTLE_TAKE: [u8; 3] = [0x06, 0x0c, 0x0f];
                let (from, to) = ordered(Address::ZERO);
                let spacing = I24::unchecked_from(Market::V4_TICK_SPACING);
                let key = V4::PoolKey::from((Address::ZERO, self.token, U24::from(fee), spacing, hooks));
                let swap = V4::Swap::from((key, buying, amount.to(), 0, Bytes::new()));
                let steps =
                    [swap.abi_encode(), (from, amount).abi_encode(), (to, 0).abi_encode()].map(Bytes::from);
                let input = (Bytes::from(SWAP_SETTLE_TAKE), steps.to_vec()).abi_encode_params();
                (
                    UNIVERSAL_ROUTER,
                    V4::executeCall::new(([V4_SWAP].into(), vec![input.into()], NEVER)).abi_encode(),
                )
            }
        }
    }
}
