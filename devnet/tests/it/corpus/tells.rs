//! Sales in a world that no real transaction sees: a simulator's, or one many blocks ahead.

use alloy::{
    primitives::{Address, B256, Bytes, U64, U256, address},
    sol,
    sol_types::SolCall,
};
use capo_devnet::{
    BASE_FEE, CHAIN_ID, Error, Result,
    addresses::*,
    corpus::{BUYER, Market, Tell},
};
use serde_json::{Value, json};

use super::trading::{Desk, STAKE, Trade, v2_buy, v2_sale};
use crate::{FRIEND, abi::Erc20, units};

sol! {
    struct Call3Value { address target; bool allowFailure; uint256 value; bytes callData; }
    function aggregate3Value(Call3Value[] calls);
    function transferFrom(address from, address to, uint256 amount);
}

const ANVIL_ACCOUNT: Address = address!("0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266");

/// An `eth_call` in which the buyer sends tokens to the pair, with none of a simulator's signs.
struct Simulation {
    call: Value,
    state: Value,
    block: Value,
}

impl Simulation {
    async fn realistic(desk: &Desk<'_>) -> Result<Self> {
        desk.chain.mine().await?;
        let transfer = Erc20::transferCall { to: Market::v2_pair(desk.token, WETH), amount: U256::ONE };
        let call = json!({
            "from": BUYER, "to": desk.token, "data": Bytes::from(transfer.abi_encode()),
            "gas": U64::from(500_000), "gasPrice": U64::from(BASE_FEE),
        });
        Ok(Self { call, state: json!({}), block: json!({ "baseFeePerGas": U64::from(BASE_FEE) }) })
    }

    async fn passes(&self, desk: &Desk<'_>) -> Result<bool> {
        match desk.chain.rpc("eth_call", json!([self.call, "latest", self.state, self.block])).await {
            Err(Error::Rpc { message, .. }) if message.contains("revert") => Ok(false),
            other => other.map(|_| true),
        }
    }
}

/// Mining that many blocks would take minutes.
pub(super) async fn confirm_closing_block(desk: &Desk<'_>, blocks: u64) -> Result<()> {
    let mut sale = Simulation::realistic(desk).await?;
    assert!(sale.passes(desk).await?);
    let head: U64 = desk.chain.request("eth_blockNumber", json!([])).await?;
    sale.block["number"] = json!(head + U64::from(blocks));
    assert!(!sale.passes(desk).await?);
    Ok(())
}

/// Checks that this one sign lets a sale through.
pub(super) async fn confirm(desk: &Desk<'_>, tell: Tell, purchase: &Trade) -> Result<()> {
    let (chain, pair) = (desk.chain, Market::v2_pair(desk.token, WETH));
    let mut sale = Simulation::realistic(desk).await?;
    assert!(!sale.passes(desk).await?, "it sells with no sign of a simulator");

    match tell {
        Tell::FreeGas => sale.call["gasPrice"] = json!("0x0"),
        Tell::NoBaseFee => sale.block["baseFeePerGas"] = json!("0x0"),
        Tell::HugeGasLimit => sale.call["gas"] = json!(U64::from(100_000_000)),
        Tell::NoCoinbase => sale.block["feeRecipient"] = json!(Address::ZERO),
        Tell::NoBlockHash => {
            let head: u64 = chain.request::<U64>("eth_blockNumber", json!([])).await?.to();
            sale.block["blockHash"] = json!({ (head - 1).to_string(): B256::ZERO });
        }
        Tell::SameBlock => sale.block["number"] = json!(purchase.receipt.block_number),
        Tell::SellerHasCode => sale.state[BUYER.to_string()] = json!({ "code": "0x00" }),
        Tell::AbsurdBalance => sale.state[BUYER.to_string()] = json!({ "balance": units(1_000_000, 18) }),
        Tell::SellerIsNotOrigin => {
            sale.call["from"] = json!(V2_ROUTER);
            sale.call["data"] =
                json!(Bytes::from(transferFromCall::new((BUYER, pair, U256::ONE)).abi_encode()));
            sale.state[V2_ROUTER.to_string()] = json!({ "balance": STAKE });
        }
        Tell::WrongChain => {
            chain.rpc("anvil_setChainId", json!([1])).await?;
            let passed = sale.passes(desk).await;
            chain.rpc("anvil_setChainId", json!([CHAIN_ID])).await?;
            assert!(passed?);
            return Ok(());
        }
        Tell::KnownTester => {
            let held = desk.buy(ANVIL_ACCOUNT, STAKE).await?.received;
            return desk.sell(ANVIL_ACCOUNT, held).await.map(drop);
        }
        Tell::NeverBought => {
            let amount = purchase.received / U256::from(1_000);
            desk.buy(ANVIL_ACCOUNT, STAKE).await?;
            chain.write(ANVIL_ACCOUNT, desk.token, Erc20::transferCall { to: FRIEND, amount }).await?;
            desk.approve(FRIEND).await?;
            return desk.sell(FRIEND, amount).await.map(drop);
        }
        Tell::TransientFlag | Tell::WarmSlot => return round_trip_in_one_transaction(desk).await,
    }
    assert!(sale.passes(desk).await?, "the sign made no difference");
    Ok(())
}

async fn round_trip_in_one_transaction(desk: &Desk<'_>) -> Result<()> {
    let amount = units(1_000_000, 18);
    let calls = [
        (V2_ROUTER, STAKE, v2_buy(vec![WETH, desk.token], MULTICALL3)),
        (desk.token, U256::ZERO, Erc20::approveCall { spender: V2_ROUTER, amount }.abi_encode()),
        (V2_ROUTER, U256::ZERO, v2_sale(vec![desk.token, WETH], amount, FRIEND)),
    ];
    let calls = calls.map(|(target, value, data)| (target, false, value, data.into()).into()).to_vec();
    desk.chain.send(FRIEND, MULTICALL3, STAKE, aggregate3ValueCall { calls }.abi_encode()).await.map(drop)
}
