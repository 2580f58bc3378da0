//! Receipts written log by log, in the shapes that real contracts emit.

use alloy::{
    primitives::{Address, B256, I256, Log, U256, keccak256, ruint::UintTryFrom},
    sol_types::SolValue,
};

use super::{Attestation, Fill, attest::draft};
use crate::{
    chain::Receipt,
    network::{BASE_CHAIN_ID, Network},
    venue::SwapEvent,
};

pub(super) use crate::{
    network::base::{USDC, WETH},
    token::ETHER,
};

pub(super) const fn account(byte: u8) -> Address {
    Address::repeat_byte(byte)
}

pub(super) const ALICE: Address = account(0xa1);
pub(super) const BOB: Address = account(0xb0);
pub(super) const RELAYER: Address = account(0x5e);
pub(super) const ROUTER: Address = account(0x70);
pub(super) const EXECUTOR: Address = account(0x71);
pub(super) const TREASURY: Address = account(0x7f);
pub(super) const MAKER: Address = account(0x33);
pub(super) const POOL: Address = account(0x01);
pub(super) const OTHER_POOL: Address = account(0x02);
pub(super) const HOOK: Address = account(0x44);
pub(super) const MEME: Address = account(0xc1);
pub(super) const COIN: Address = account(0xc2);
pub(super) const NOBODY: Address = Address::ZERO;
pub(super) const MANAGER: Address = alloy::primitives::address!("0x498581fF718922c3f8e6A244956aF099B2652b2b");

#[derive(Clone, Debug)]
pub(super) struct Tx {
    pub receipt: Receipt,
    value: U256,
}

pub(super) fn tx(from: Address, to: Address) -> Tx {
    Tx { receipt: Receipt { from, to: Some(to), ..Receipt::default() }, value: U256::ZERO }
}

impl Tx {
    pub(super) fn value(self, wei: u64) -> Self {
        Self { value: U256::from(wei), ..self }
    }

    pub(super) fn at(mut self, block: u64, index: u64) -> Self {
        (self.receipt.block_number, self.receipt.transaction_index) = (block, index);
        self.receipt.transaction_hash = keccak256((block, index).abi_encode());
        self
    }

    pub(super) fn log(mut self, emitter: Address, topics: Vec<B256>, data: Vec<u8>) -> Self {
        self.receipt.logs.push(Log::new_unchecked(emitter, topics, data.into()));
        self
    }

    pub(super) fn event(self, emitter: Address, signature: &str, indexed: &[Address], data: &[u64]) -> Self {
        let topics =
            [keccak256(signature)].into_iter().chain(indexed.iter().map(|account| account.into_word()));
        self.log(emitter, topics.collect(), data.iter().flat_map(SolValue::abi_encode).collect())
    }

    pub(super) fn send<T>(self, token: Address, from: Address, to: Address, amount: T) -> Self
    where
        U256: UintTryFrom<T>,
    {
        let topics = vec![keccak256("Transfer(address,address,uint256)"), from.into_word(), to.into_word()];
        self.log(token, topics, U256::from(amount).abi_encode())
    }

    pub(super) fn wrap(self, by: Address, wei: u64) -> Self {
        self.event(WETH, "Deposit(address,uint256)", &[by], &[wei])
    }

    pub(super) fn unwrap(self, by: Address, wei: u64) -> Self {
        self.event(WETH, "Withdrawal(address,uint256)", &[by], &[wei])
    }

    /// A V2 pool's event, for a sale of its first token or of its second.
    pub(super) fn swapped(self, pool: Address, sells_first: bool, paid: u64, got: u64) -> Self {
        let amounts = if sells_first { (paid, 0u64, 0u64, got) } else { (0, paid, got, 0) };
        self.log(
            pool,
            vec![SwapEvent::TOPICS[0], ROUTER.into_word(), ROUTER.into_word()],
            amounts.abi_encode(),
        )
    }

    /// A whole swap, with the payer, the token and the amount of each side.
    pub(super) fn swap(
        self,
        pool: Address,
        paid: (Address, Address, u64),
        got: (Address, Address, u64),
    ) -> Self {
        let transfers = self.send(paid.1, paid.0, pool, paid.2).send(got.1, pool, got.0, got.2);
        transfers.swapped(pool, paid.1 < got.1, paid.2, got.2)
    }

    pub(super) fn v4(self, id: u8, sender: Address, paid: u64, got: u64) -> Self {
        let amounts = (-I256::unchecked_from(paid), got, 0u64, 0u64, 0u64, 0u64).abi_encode();
        self.log(MANAGER, vec![SwapEvent::TOPICS[4], B256::repeat_byte(id), sender.into_word()], amounts)
    }

    pub(super) fn attestation(&self) -> Attestation {
        let (mut attestation, _) =
            draft(&Network::default(), BASE_CHAIN_ID, &self.receipt, Some(self.value)).unwrap();
        attestation.conclude();
        attestation
    }

    pub(super) fn fills(&self) -> Vec<Fill> {
        self.attestation().fills
    }
}
