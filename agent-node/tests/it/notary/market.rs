//! Trades on the devnet's Uniswap V2, in blocks of the test's choosing.

use alloy::{
    primitives::{Address, B256, U64, U256},
    sol,
    sol_types::SolCall,
};
use capo_core::token::erc20;
use capo_devnet::addresses::*;
use serde_json::json;

use crate::support::{Base, units};

sol! {
    function swapExactTokensForTokensSupportingFeeOnTransferTokens(uint256 amountIn, uint256 minOut, address[] path, address to, uint256 deadline);
    function getAmountsOut(uint256 amountIn, address[] path) returns (uint256[]);
}

pub(super) const ALICE: Address = Address::repeat_byte(0xa1);
pub(super) const BOB: Address = Address::repeat_byte(0xb0);
pub(super) const MALLORY: Address = Address::repeat_byte(0x3a);

/// Who sells how much of which token, for which.
pub(super) type Order = (Address, U256, Address, Address);

pub(super) struct Market(pub(super) Base);

impl Market {
    /// Everyone holds WETH and USDC, and lets the router take them.
    pub(super) async fn open() -> Self {
        let base = Base::start().await;
        base.devnet.stop_heartbeat();
        let chain = base.devnet.chain();
        for trader in [ALICE, BOB, MALLORY] {
            for (token, amount) in [(WETH, units(500, 18)), (USDC, units(1_000_000, 6))] {
                chain.fund(token, trader, amount).await.unwrap();
                chain
                    .write(trader, token, erc20::approveCall { spender: V2_ROUTER, amount: U256::MAX })
                    .await
                    .unwrap();
            }
        }
        Self(base)
    }

    pub(super) fn url(&self) -> &str {
        self.0.proxy.url()
    }

    /// Mines one block of these swaps, in this order.
    pub(super) async fn block(&self, orders: &[Order]) -> Vec<B256> {
        let chain = self.0.devnet.chain();
        chain.rpc("evm_setAutomine", json!([false])).await.unwrap();
        let mut hashes = Vec::new();
        for (&(trader, amount, sold, bought), place) in orders.iter().zip(0..) {
            let call = swapExactTokensForTokensSupportingFeeOnTransferTokensCall {
                amountIn: amount,
                minOut: U256::ZERO,
                path: vec![sold, bought],
                to: trader,
                deadline: U256::MAX,
            };
            let tx = json!({
                "from": trader, "to": V2_ROUTER, "data": alloy::hex::encode_prefixed(call.abi_encode()),
                "gas": U64::from(500_000), "gasPrice": U64::from(1_000_000_000 - place),
            });
            hashes.push(chain.request("eth_sendTransaction", json!([tx])).await.unwrap());
        }
        chain.mine().await.unwrap();
        chain.rpc("evm_setAutomine", json!([true])).await.unwrap();
        hashes
    }

    /// A front-run of 20 WETH, a victim's sale of 30, and the back-run.
    pub(super) async fn sandwich(&self) -> [Order; 3] {
        let call = getAmountsOutCall { amountIn: units(20, 18), path: vec![WETH, USDC] };
        let bought = self.0.devnet.chain().read(V2_ROUTER, call).await.unwrap()[1];
        [
            (MALLORY, units(20, 18), WETH, USDC),
            (ALICE, units(30, 18), WETH, USDC),
            (MALLORY, bought, USDC, WETH),
        ]
    }

    /// So that later blocks are nobody's neighbours.
    pub(super) async fn pause(&self) {
        for _ in 0..2 {
            self.0.devnet.chain().mine().await.unwrap();
        }
    }
}
