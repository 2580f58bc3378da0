//! Each step of an order on the chain, and what the API makes of it some time later.

use std::time::Duration;

use alloy::{
    primitives::{Address, B256, Bytes, U256},
    sol,
};
use futures::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use jiff::Timestamp;
use tokio::sync::oneshot;

use super::{
    GAS,
    bundler::{Call, Mined, Operation},
    market::Market,
    socket::Event,
};
use crate::addresses::*;

/// The chain's clock counts whole seconds, and an order in mid-step cannot expire yet.
const EXPIRY_RETRY: Duration = Duration::from_millis(500);

sol! {
    struct Terms { address provider; address token; uint32 payWindow; uint32 deliveryWindow; uint256 budget; string serviceId; }
    function createOrder(Terms terms);
    function payOrder(uint256 id);
    function deliverOrder(uint256 id, bytes32 contentHash);
    function evaluateOrder(uint256 id, bool isApproved);
    function rejectOrder(uint256 id, string reason);
    function expireAndRefund(uint256 id);
    function approve(address spender, uint256 amount);
    function transfer(address to, uint256 amount);
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Create,
    Pay,
    Deliver(B256),
    Reject { by: usize },
    Evaluate { is_approved: bool },
    Expire,
}

/// Resolves when the step has its transaction, which is before the API shows its outcome.
pub(super) type Sent = Shared<BoxFuture<'static, Mined>>;

impl Market {
    pub(super) fn submit(&mut self, deal: usize, step: Step) -> Sent {
        let agent = self.sender(deal, step);
        let is_sabotaged = agent.is_some() && self.chance(|it| it.failed_operations);
        let mut calls = self.calls(deal, step);
        // There is no order zero, so this reverts.
        calls.extend(is_sabotaged.then(|| Call::new(CAP_CORE, payOrderCall { id: U256::ZERO })));
        let operation = Operation {
            sender: agent.map_or(CROO_EVALUATOR, |agent| self.agents[agent].account.wallet),
            calls,
            charge: Vec::from_iter(agent.map(|_| send(USDC, CROO_PAYMASTER, U256::from(GAS)))),
        };
        let (reply, mined) = oneshot::channel();
        let _ = self.bundler.send((operation, reply));
        let sent = mined.map(Result::unwrap_or_default).boxed().shared();

        let holds_nonce = match step {
            Step::Create => false,
            step => matches!(step, Step::Pay) || self.settings.quirks.all_operations_collide,
        };
        let (holder, timing) = (agent.filter(|_| holds_nonce), self.deals[deal].timing);
        holder.into_iter().for_each(|agent| self.agents[agent].in_flight += 1);
        let lag = if matches!(step, Step::Create) { timing.create } else { timing.step };
        let shown = futures::future::join(sent.clone(), async move { tokio::time::sleep(lag).await });
        self.when(shown, move |market, (mined, ())| {
            holder.into_iter().for_each(|agent| market.agents[agent].in_flight -= 1);
            market.keep_hash(deal, step, mined);
            if mined.success {
                market.advance(deal, step, mined)
            } else {
                market.fail(deal, step, is_sabotaged)
            }
        });
        sent
    }

    /// `None` if CROO itself sends it.
    fn sender(&self, deal: usize, step: Step) -> Option<usize> {
        match step {
            Step::Create | Step::Pay => Some(self.deals[deal].requester),
            Step::Deliver(_) => Some(self.deals[deal].provider),
            Step::Reject { by } => Some(by),
            Step::Evaluate { .. } | Step::Expire => None,
        }
    }

    fn calls(&self, deal: usize, step: Step) -> Vec<Call> {
        let deal = &self.deals[deal];
        let Some(order) = &deal.order else { return Vec::new() };
        let (id, budget) = (order.chain_id, U256::from(order.price));
        // The API starts a window when it shows the step, which is after the chain has.
        let seconds = |window: Duration| u32::try_from(window.as_secs() + 1).unwrap_or(u32::MAX);
        vec![match step {
            Step::Create => {
                let terms = Terms {
                    provider: self.agents[deal.provider].account.wallet,
                    token: USDC,
                    budget,
                    payWindow: seconds(self.settings.pay_window + deal.timing.create),
                    deliveryWindow: seconds(order.window + deal.timing.step),
                    serviceId: deal.service_id.clone(),
                };
                Call::new(CAP_CORE, createOrderCall { terms })
            }
            Step::Pay => {
                let principal =
                    deal.fund.zip(deal.fund_address).map(|((amount, token), to)| send(token, to, amount));
                let allow = Call::new(USDC, approveCall { spender: CAP_VAULT, amount: budget });
                return [allow, Call::new(CAP_CORE, payOrderCall { id })]
                    .into_iter()
                    .chain(principal)
                    .collect();
            }
            Step::Deliver(hash) => Call::new(CAP_CORE, deliverOrderCall { id, contentHash: hash }),
            Step::Reject { .. } => {
                Call::new(CAP_CORE, rejectOrderCall { id, reason: order.reject_reason.clone() })
            }
            Step::Evaluate { is_approved } => {
                Call::new(CAP_CORE, evaluateOrderCall { id, isApproved: is_approved })
            }
            Step::Expire => Call::new(CAP_CORE, expireAndRefundCall { id }),
        }]
    }

    /// An order names a step's last transaction, even if the step failed in it.
    fn keep_hash(&mut self, deal: usize, step: Step, mined: Mined) {
        let order = self.order(deal);
        *match step {
            Step::Create => &mut order.create_hash,
            Step::Pay => &mut order.pay_hash,
            Step::Deliver(_) => &mut order.deliver_hash,
            Step::Reject { .. } | Step::Evaluate { is_approved: false } => &mut order.reject_hash,
            Step::Evaluate { is_approved: true } => &mut order.clear_hash,
            Step::Expire => &mut order.refund_hash,
        } = mined.transaction;
    }

    fn advance(&mut self, deal: usize, step: Step, mined: Mined) {
        let (now, pay_window) = (Timestamp::now(), self.settings.pay_window);
        let order = self.order(deal);
        let (status, event) = match step {
            Step::Create => {
                (order.chain_id, order.mined_at, order.pay_deadline) =
                    (mined.order, Some(now), Some(now + pay_window));
                self.after(pay_window, move |market| market.expire(deal, false));
                ("created", Event::OrderCreated)
            }
            Step::Pay => {
                let window = order.window;
                (order.paid_at, order.sla_deadline) = (Some(now), Some(now + window));
                self.after(window, move |market| market.expire(deal, true));
                ("paid", Event::OrderPaid)
            }
            Step::Deliver(_) => {
                (order.status, order.delivered_at) = ("evaluating", Some(now));
                let is_approved = !self.chance(|it| it.refused_deliveries);
                return drop(self.submit(deal, Step::Evaluate { is_approved }));
            }
            Step::Evaluate { is_approved: true } => ("completed", Event::OrderCompleted),
            Step::Evaluate { is_approved: false } => {
                order.reject_reason = "evaluation failed".into();
                ("rejected", Event::OrderRejected)
            }
            Step::Reject { .. } => ("rejected", Event::OrderRejected),
            Step::Expire => ("expired", Event::OrderExpired),
        };
        let order = self.order(deal);
        order.status = status;
        order.ended_at = order.has_ended().then_some(now);
        self.announce(deal, event);
    }

    fn fail(&mut self, deal: usize, step: Step, was_sabotaged: bool) {
        let is_named = self.settings.quirks.failure_statuses;
        let order = self.order(deal);
        order.status = match step {
            Step::Create if was_sabotaged => "create_failed",
            // The wallet is empty.
            Step::Create => "creating",
            Step::Evaluate { .. } => {
                return self.after(EXPIRY_RETRY, move |market| drop(market.submit(deal, step)));
            }
            Step::Expire => return order.is_expiring = false,
            Step::Pay if is_named => "pay_failed",
            Step::Deliver(_) if is_named => "deliver_failed",
            Step::Reject { .. } if is_named => "reject_failed",
            _ if order.paid_at.is_some() => "paid",
            _ => "created",
        };
        order.delivery = None;
    }

    /// Keeps trying for as long as the order has not left the phase that ran out.
    fn expire(&mut self, deal: usize, was_paid: bool) {
        let order = self.order(deal);
        if order.has_ended() || order.delivered_at.is_some() || order.paid_at.is_some() != was_paid {
            return;
        }
        if order.is_idle() {
            order.is_expiring = true;
            drop(self.submit(deal, Step::Expire));
        }
        self.after(EXPIRY_RETRY, move |market| market.expire(deal, was_paid));
    }
}

/// The zero address is ETH.
fn send(token: Address, to: Address, amount: U256) -> Call {
    match token {
        Address::ZERO => Call { to, value: amount, data: Bytes::new() },
        token => Call::new(token, transferCall { to, amount }),
    }
}
