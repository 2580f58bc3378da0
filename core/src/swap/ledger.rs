//! Where a token keeps balances, so that a sale can be run for someone who does not hold it.

use alloy::{
    primitives::{Address, B256, U256, b256, keccak256},
    sol_types::SolValue,
};

use super::{
    Fees,
    rehearsal::{Script, rehearse},
};
use crate::{
    amount::mul_div_down,
    chain::{Chain, ChainError, Host, Tx},
    token::erc20,
};

/// Upgradeable contracts leave gaps of fifty slots.
const LATER_SLOTS: [u8; 7] = [51, 52, 101, 102, 151, 201, 251];
const OPENZEPPELIN_NAMESPACE: B256 =
    b256!("0x52c63247e1f47db19d5ce0460030c497f067ca4cebf71ba98eeadabe20bace00");
const SOLADY_SEED: [u8; 12] = alloy::hex!("0000000000000000 87a211a2");
/// What is written: one amount fits a packed balance, and the other is felt as a reflection token's share. Their
/// low bytes are zero, so they set no flag.
const MARKS: [U256; 2] = [U256::from_limbs([0, 1, 0, 0]), U256::from_limbs([0, 0, 0, 1 << 48])];

#[derive(Clone, Copy, Debug)]
enum Layout {
    Solidity(U256),
    Vyper(u8),
    Solady,
}

/// Writing `stored` to a holder's slot gives them `balance`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ledger {
    layout: Layout,
    stored: U256,
    balance: U256,
}

impl Layout {
    fn usual() -> Vec<Self> {
        let slots = (0..24).chain(LATER_SLOTS).map(U256::from).chain([OPENZEPPELIN_NAMESPACE.into()]);
        slots.map(Self::Solidity).chain((0..10).map(Self::Vyper)).chain([Self::Solady]).collect()
    }

    fn slot(self, holder: Address) -> B256 {
        keccak256(match self {
            Self::Solidity(mapping) => (holder, mapping).abi_encode(),
            Self::Vyper(mapping) => (U256::from(mapping), holder).abi_encode(),
            Self::Solady => [&holder[..], &SOLADY_SEED].concat(),
        })
    }
}

impl Ledger {
    /// One holder gets a mark in every usual place, and another gets the mark times the place's number. The ratio
    /// of their balances names the place, even if the token scales what it stores.
    pub(super) async fn find<H: Host>(
        chain: &Chain<'_, H>,
        fees: Fees,
        token: Address,
    ) -> Result<Option<Self>, ChainError> {
        let layouts = Layout::usual();
        let (mut slots, mut txs) = (Vec::new(), Vec::new());
        for (mark, is_numbered) in MARKS.into_iter().flat_map(|mark| [(mark, false), (mark, true)]) {
            let holder = Address::from_word(keccak256((mark, is_numbered).abi_encode()));
            for (number, layout) in (1u8..).zip(&layouts) {
                slots.push((layout.slot(holder), mark * U256::from(if is_numbered { number } else { 1 })));
            }
            txs.push(Tx::call(token, &erc20::balanceOfCall { holder }));
        }
        let sender = Address::from_word(keccak256(token));
        let script = Script { sender, txs, gas: 1_000_000, payee: None, storage: Some((token, slots)) };
        let outcomes = rehearse(chain, fees, &[script]).await?.into_iter().flatten().flatten();
        let balances: Vec<U256> = outcomes.map(|outcome| outcome.word().unwrap_or_default()).collect();

        let mut readings = MARKS.into_iter().zip(balances.as_chunks().0);
        Ok(readings.find_map(|(stored, &[balance, numbered])| {
            // A small balance is rounded too much to scale from.
            let number = numbered
                .saturating_add(balance >> 1)
                .checked_div(balance)
                .filter(|_| balance.bit_len() > 20)?;
            let layout = *layouts.get(usize::try_from(number).ok()?.checked_sub(1)?)?;
            Some(Self { layout, stored, balance })
        }))
    }

    /// The slot and value that give `holder` twice `amount`, since some tokens charge on top of a transfer.
    pub(super) fn credit(self, holder: Address, amount: U256) -> (B256, U256) {
        (self.layout.slot(holder), mul_div_down(amount.saturating_add(amount), self.stored, self.balance))
    }
}
