//! Where a token keeps balances, so that a sale can be run for someone who does not hold it.

use alloy::{
    primitives::{Address, B256, U256, b256, keccak256},
    sol_types::SolValue,
};

use super::{
    Fees,
    rehearsal::{MODEST_GAS, Script, rehearse},
};
use crate::{
    amount::mul_div_down,
    chain::{Chain, ChainError, Host, Slot, Tx},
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

/// A smaller balance is rounded too much to scale from.
const PRECISE_BITS: usize = 20;

#[derive(Clone, Copy, Debug)]
enum Layout {
    Solidity(U256),
    Vyper(u8),
    Solady,
}

/// Writing `stored` to a holder's slot gives them `balance`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ledger {
    token: Address,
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
        match self {
            Self::Solidity(mapping) => keccak256((holder, mapping).abi_encode()),
            Self::Vyper(mapping) => keccak256((U256::from(mapping), holder).abi_encode()),
            Self::Solady => keccak256([&holder[..], &SOLADY_SEED].concat()),
        }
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
        let (mut storage, mut txs) = (Vec::new(), Vec::new());
        for (mark, is_numbered) in MARKS.into_iter().flat_map(|mark| [(mark, false), (mark, true)]) {
            let holder = Address::from_word(keccak256((mark, is_numbered).abi_encode()));
            for (number, layout) in (1u8..).zip(&layouts) {
                storage.push((
                    (token, layout.slot(holder).into()),
                    mark * U256::from(if is_numbered { number } else { 1 }),
                ));
            }
            txs.push((Tx::call(token, &erc20::balanceOfCall { holder }), MODEST_GAS));
        }
        let sender = Address::from_word(keccak256(token));
        let script = Script { sender, txs, payee: None, storage };
        let outcomes = rehearse(chain, fees, &[script]).await?.into_iter().flatten().flatten();
        let balances: Vec<U256> = outcomes.map(|outcome| outcome.word().unwrap_or_default()).collect();

        let mut readings = MARKS.into_iter().zip(balances.as_chunks().0);
        Ok(readings.find_map(|(stored, &[balance, numbered])| {
            let number = numbered
                .saturating_add(balance >> 1)
                .checked_div(balance)
                .filter(|_| balance.bit_len() > PRECISE_BITS)?;
            let layout = *layouts.get(usize::try_from(number).ok()?.checked_sub(1)?)?;
            Some(Self { token, layout, stored, balance })
        }))
    }

    fn credit(self, holder: Address, wanted: U256) -> (Slot, U256) {
        ((self.token, self.layout.slot(holder).into()), mul_div_down(wanted, self.stored, self.balance))
    }
}

/// The slot and value that give `holder` enough to sell `amount`, by the token's ledger if one was found.
pub(super) async fn credit<H: Host>(
    chain: &Chain<'_, H>,
    ledger: Option<Ledger>,
    token: Address,
    holder: Address,
    amount: U256,
) -> Option<(Slot, U256)> {
    // Some tokens charge on top of a transfer.
    let wanted = amount.saturating_add(amount);
    match ledger {
        Some(ledger) => Some(ledger.credit(holder, wanted)),
        None => traced(chain, token, holder, wanted).await,
    }
}

/// For any other layout, by running the token. That takes several round trips.
#[cfg(feature = "simulate")]
async fn traced<H: Host>(
    chain: &Chain<'_, H>,
    token: Address,
    holder: Address,
    wanted: U256,
) -> Option<(Slot, U256)> {
    use crate::sim::{Lab, World};

    Lab::new(chain).settle(&World::default(), |sim| sim.credit(token, holder, wanted)).await.ok()?
}

#[cfg(not(feature = "simulate"))]
async fn traced<H: Host>(_: &Chain<'_, H>, _: Address, _: Address, _: U256) -> Option<(Slot, U256)> {
    None
}
