//! Native ETH moves without a log, but a trader's balance before and after the block can show it.

use alloy::primitives::{Address, U64, U256};
use serde_json::json;

use super::{Attestation, Difference, DifferenceKind, Fill, Witness};
use crate::{
    amount::{share_bps, shortfall_bps},
    chain::{Call, Host, Rpc},
    lean::join_all,
    token::ETHER,
};

/// How many fills' balances are read.
const MAX_TRADERS: usize = 8;
/// A balance that rose by less than this may have had nothing to do with the sale.
const MAX_FEE_BPS: u32 = 2_500;

/// For each fill, the ETH that its logs do not show and its trader's balance does.
pub(super) async fn amounts<H: Host>(rpc: &Rpc<H>, draft: &Attestation) -> Vec<Option<U256>> {
    let mut asked = 0;
    let wanted = draft.fills.iter().map(|fill| {
        let seen = fill.unshown_ether().filter(|_| !fill.shared && asked < MAX_TRADERS);
        asked += usize::from(seen.is_some());
        async move { amount(rpc, draft, fill, seen?).await }
    });
    join_all(wanted).await
}

async fn amount<H: Host>(rpc: &Rpc<H>, draft: &Attestation, fill: &Fill, seen: U256) -> Option<U256> {
    let [before, after, first_nonce, next_nonce] =
        account(rpc, fill.trader, draft.transaction.block_number).await;
    let (cost, is_sender) = (&draft.cost, fill.trader == draft.transaction.sender);
    let spent = match is_sender {
        // If the L1 fee is missing and was not zero, the amounts below will not agree.
        true => cost.total.or(cost.execution)?.checked_add(draft.transaction.value.unwrap_or_default())?,
        false => U256::ZERO,
    };
    let (before, after) = (before?, after?.checked_add(spent)?);
    if fill.token_in == ETHER {
        return (before.checked_sub(after)? == seen).then_some(seen);
    }
    let gain = after.checked_sub(before)?;
    // Less can have arrived if a fee was taken. That is sure only if the trader sent nothing else in the block.
    let is_isolated = is_sender
        && cost.total.is_some()
        && next_nonce.zip(first_nonce).is_some_and(|(next, first)| next.wrapping_sub(first) == U256::ONE);
    (gain == seen || is_isolated && gain < seen && shortfall_bps(gain, seen) <= MAX_FEE_BPS).then_some(gain)
}

/// The balance before and after `block`, and then the nonce.
async fn account<H: Host>(rpc: &Rpc<H>, owner: Address, block: u64) -> [Option<U256>; 4] {
    let blocks = [block.saturating_sub(1), block];
    let calls = ["eth_getBalance", "eth_getTransactionCount"]
        .map(|method| blocks.map(|block| Call::new(method, json!([owner, U64::from(block)])).brief()));
    let mut replies = rpc.send(calls.as_flattened()).await.into_iter();
    std::array::from_fn(|_| replies.next()?.decode().ok())
}

impl Fill {
    /// The ETH that the logs come nearest to showing, if they leave its side open.
    fn unshown_ether(&self) -> Option<U256> {
        match (self.token_in, self.token_out) {
            (ETHER, _) if self.amount_in.is_none() => self.seen_in,
            (_, ETHER) if self.amount_out.is_none() => self.seen_out,
            _ => None,
        }
    }

    pub(super) fn confirm_ether(&mut self, amount: Option<U256>) {
        let Some((amount, seen)) = amount.zip(self.unshown_ether()) else { return };
        self.witnesses.push(Witness::EtherBalance);
        if self.token_in == ETHER {
            self.amount_in = Some(amount);
            return;
        }
        (self.amount_out, self.recipient) = (Some(amount), Some(self.trader));
        let fee = seen.saturating_sub(amount);
        self.differences.extend((!fee.is_zero()).then(|| Difference {
            kind: DifferenceKind::Fee,
            token: Some(ETHER),
            amount: fee,
            share_bps: share_bps(fee, seen),
            account: None,
        }));
    }

    /// What [`Self::confirm_ether`] was given.
    pub(super) fn confirmed_ether(&self) -> Option<U256> {
        let amount = if self.token_in == ETHER { self.amount_in } else { self.amount_out };
        amount.filter(|_| self.witnesses.contains(&Witness::EtherBalance))
    }
}
