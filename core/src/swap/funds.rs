//! What a wallet holds, and how much of it a swap can spend.

use alloy::primitives::{Address, U256};

use super::{Fees, fees};
use crate::{
    amount::{Amount, Share, portion_down},
    chain::{ChainError, Host, Reads, Rpc, Tx},
    token::{Asset, ETHER},
};

/// More than the widest split is allowed, so that the rest of a wallet's ETH can always be swapped.
const RESERVED_GAS: u64 = 2_000_000;
const RESERVED_BYTES: usize = 8_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Funds {
    balances: Vec<(Asset, Amount)>,
    /// Wei that stay behind for gas.
    reserve: U256,
}

impl Funds {
    /// An asset that is no token, or will not tell, is left out.
    pub async fn read<H: Host>(rpc: &Rpc<H>, owner: Address, assets: &[Asset]) -> Result<Self, ChainError> {
        let (chain, fees) = Fees::at_latest(rpc).await?;
        let read = |reads: &Reads<'_>| {
            let held = |&asset: &Asset| {
                // Asked before the token is confirmed, which saves a round trip.
                asset.address().map(|token| balance(reads, token, owner));
                let token = asset.look_up(reads).ok()?.token;
                Some((asset, token.amount(balance(reads, token.address, owner)?)))
            };
            let l1_fee = fees::l1_fee_at_most(reads, RESERVED_BYTES).unwrap_or_default();
            Self {
                balances: assets.iter().filter_map(held).collect(),
                reserve: fees.upfront(RESERVED_GAS).saturating_add(l1_fee),
            }
        };
        chain.settle(read).await
    }

    pub fn balance(&self, asset: Asset) -> Option<&Amount> {
        self.balances.iter().find(|(held, _)| *held == asset).map(|(_, amount)| amount)
    }

    /// All of a token, and all ETH but what gas may take.
    pub fn max(&self, asset: Asset) -> Option<Amount> {
        let all = self.balance(asset)?.clone();
        let reserve = if asset == Asset::Ether { self.reserve } else { U256::ZERO };
        Some(Amount { units: all.units.saturating_sub(reserve), ..all })
    }

    /// A share of the whole balance, but no more than [`Self::max`].
    pub fn share(&self, asset: Asset, share: Share) -> Option<Amount> {
        let (part, most) = (portion_down(self.balance(asset)?.units, share.bps()), self.max(asset)?);
        Some(Amount { units: part.min(most.units), ..most })
    }
}

pub(super) fn balance(reads: &Reads<'_>, token: Address, holder: Address) -> Option<U256> {
    let Tx { to, data, .. } = Tx::balance_of(reads.network.multicall, token, holder);
    let is_trusted = token == ETHER || reads.network.known(token).is_some();
    let output = if is_trusted { reads.raw(to?, data) } else { reads.raw_untrusted(to?, data) };
    output?.get(..32).map(U256::from_be_slice)
}
