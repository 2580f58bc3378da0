//! Reading a holder's balance, and finding where a token keeps it.

use alloy::primitives::{Address, U256};

use super::{Persona, Sim};
use crate::{
    amount::mul_div_down,
    chain::{Slot, Tx},
    token::{ETHER, erc20},
};

impl Sim<'_> {
    /// Of a token or of [`ETHER`], as its holder reads it. `None` if the token will not tell.
    pub(crate) fn balance(&self, token: Address, holder: Address) -> Option<U256> {
        match token {
            ETHER => Some(self.ether(holder)),
            _ => self.view(holder, token, &erc20::balanceOfCall { holder }),
        }
    }

    /// The slots that only this holder's `balanceOf` reads, those in use first.
    pub(crate) fn balance_slots(&self, token: Address, holder: Address) -> Vec<Slot> {
        let reads = |holder| self.preview(holder, &Tx::call(token, &erc20::balanceOfCall { holder }));
        let (own, other) = (reads(holder), reads(self.persona(Persona::Saboteur)));
        let own = own.slots_read().filter(|slot| other.slots_read().all(|shared| shared != *slot));
        let (unused, used): (Vec<Slot>, Vec<Slot>) = own.partition(|&slot| self.slot(slot).is_zero());
        [used, unused].concat()
    }

    /// A slot and a value for it that give `holder` what is `wanted`, to within half of that.
    pub(crate) fn credit(&self, token: Address, holder: Address, wanted: U256) -> Option<(Slot, U256)> {
        self.balance_slots(token, holder).into_iter().find_map(|slot| {
            let balance_with = |value| {
                let mut fork = self.clone();
                fork.store(slot, value);
                fork.balance(token, holder).unwrap_or_default()
            };
            // A reflecting or rebasing token stores shares, which may be far larger than the balance.
            let scaled =
                [wanted, U256::MAX >> 8].map(|value| mul_div_down(value, wanted, balance_with(value)));
            let is_near = |&value: &U256| balance_with(value).abs_diff(wanted) <= wanted / U256::from(2);
            Some((slot, scaled.into_iter().find(is_near)?))
        })
    }
}
