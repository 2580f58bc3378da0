//! What a trader signs so that a router may take exactly one swap's input.

use alloy::primitives::{Address, U256, aliases::U48};

use super::{Step, StepKind, allowances::allowanceCall};
use crate::{
    chain::{Reads, Tx},
    token::{ETHER, Token, erc20},
    venue::Venue,
};

pub(super) struct Approvals<'a> {
    /// `None` for wrapping or unwrapping, which needs none.
    pub(super) router: Option<&'a Venue>,
    pub(super) token: &'a Token,
    pub(super) amount: U256,
    pub(super) deadline: u64,
}

impl Approvals<'_> {
    /// Every step that a trader could need, whatever they have allowed so far.
    pub(super) fn all(&self) -> Vec<Step> {
        let Some(router) = self.router.filter(|_| self.token.address != ETHER) else { return Vec::new() };
        let (spender, name) = spender(router);
        let approve = |amount| Tx::call(self.token.address, &erc20::approveCall { spender, amount });
        let step = |kind, summary, tx| Step { kind, summary, tx, gas_limit: None };
        let (amount, symbol) = (self.token.amount(self.amount), &self.token.symbol);

        let reset = (!self.token.known).then(|| {
            step(
                StepKind::Reset,
                format!("Clear the old allowance of {symbol} for {name}"),
                approve(U256::ZERO),
            )
        });
        let approval = step(StepKind::Approve, format!("Let {name} take {amount}"), approve(self.amount));
        let permit = router.as_v4().map(|v4| {
            let tx = v4.permit(self.token.address, self.amount, U48::saturating_from(self.deadline));
            step(
                StepKind::Permit,
                format!("Have Permit2 pass {amount} to Uniswap's router, until the deadline"),
                tx,
            )
        });
        reset.into_iter().chain([approval]).chain(permit).collect()
    }

    /// The kinds of step that `trader` has yet to take. The swap is always one.
    pub(super) fn lacking(&self, reads: &Reads<'_>, trader: Address) -> Vec<StepKind> {
        let mut kinds = vec![StepKind::Swap];
        let Some(router) = self.router.filter(|_| self.token.address != ETHER) else { return kinds };
        let token = self.token.address;
        let asked = erc20::allowanceCall { holder: trader, spender: spender(router).0 };
        let allowed = reads.call_untrusted(token, &asked).unwrap_or_default();
        if allowed < self.amount {
            kinds.push(StepKind::Approve);
            kinds.extend((!allowed.is_zero()).then_some(StepKind::Reset));
        }
        if let Some(v4) = router.as_v4() {
            let permit = reads.call(v4.permit2, &allowanceCall { owner: trader, token, spender: v4.router });
            let is_enough = permit.is_some_and(|it| {
                U256::from(it.amount) >= self.amount && it.expiration.to::<u64>() >= self.deadline
            });
            kinds.extend((!is_enough).then_some(StepKind::Permit));
        }
        kinds
    }
}

fn spender(router: &Venue) -> (Address, String) {
    match router.as_v4() {
        Some(v4) => (v4.permit2, "Permit2".into()),
        None => (router.router(), format!("{}'s router", router.name())),
    }
}
