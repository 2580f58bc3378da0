//! The last look at an accepted swap, before each prompt of the wallet.

use alloy::primitives::{Bytes, U256};
use serde_json::json;

use super::{
    NotReady, Offer, Step, StepKind,
    approvals::Approvals,
    fees::{approval_gas_limit, l1_fee, swap_gas_limit},
    funds::balance,
    rehearsal::{AMPLE_GAS, Outcome, Script, around, rehearse, request},
};
use crate::{
    amount::Amount,
    chain::{Chain, ChainError, Host, Reads, Rpc, Tx},
    text::revert,
    token::ETHER,
    venue,
};

/// A swap signed closer to its deadline than this would probably miss it.
const SIGNING_SECONDS: u64 = 15;
/// What the gas limit of a swap gains each time that it proves too low.
const EXTRA_GAS: [u64; 3] = [0, 1_000_000, 4_000_000];
/// The steps that remain of `offer`, once they are known to work as the chain stands. The swap is never changed.
pub async fn prepare<H: Host>(rpc: &Rpc<H>, offer: &Offer) -> Result<Vec<Step>, NotReady> {
    let chain = rpc.pin(None).await?;
    let swap = offer.steps.last().ok_or(NotReady::Expired)?;
    if chain.id() != offer.chain_id {
        return Err(NotReady::OtherChain);
    } else if chain.block().timestamp.saturating_add(SIGNING_SECONDS) > offer.deadline
        || U256::from(chain.header().base_fee_per_gas) > offer.fees.max_fee_per_gas
    {
        return Err(NotReady::Expired);
    }

    let router = chain.network().venues.iter().find(|venue| Some(venue.router()) == swap.tx.to);
    let approvals =
        Approvals { router, token: &offer.token_in, amount: offer.amount_in, deadline: offer.deadline };
    let read = |reads: &Reads<'_>| {
        let lacking = approvals.lacking(reads, offer.trader);
        let all =
            approvals.all().into_iter().chain([swap.clone()]).map(|step| (l1_fee(reads, &step.tx), step));
        let (l1_fees, steps): (Vec<_>, Vec<_>) = all.filter(|(_, step)| lacking.contains(&step.kind)).unzip();
        let held = [offer.token_in.address, ETHER]
            .map(|token| balance(reads, token, offer.trader).unwrap_or_default());
        (steps, l1_fees, held)
    };
    let (mut steps, l1_fees, [held, wei]) = chain.settle(read).await?;
    if held < offer.amount_in {
        return Err(NotReady::Balance {
            needed: offer.token_in.amount(offer.amount_in),
            held: offer.token_in.amount(held),
        });
    }

    let lacks_gas = |steps: &[Step]| {
        let upfront =
            steps.iter().map(|step| offer.fees.upfront(step.gas_limit.unwrap_or(approval_gas_limit(0))));
        let needed =
            upfront.chain(l1_fees.iter().flatten().copied()).fold(swap.tx.value, U256::saturating_add);
        (needed > wei).then(|| NotReady::Gas { needed: Amount::ether(needed), held: Amount::ether(wei) })
    };
    lacks_gas(&steps).map_or(Ok(()), Err)?;
    try_out(&chain, offer, &mut steps).await?;
    lacks_gas(&steps).map_or(Ok(steps), Err)
}

/// Runs the steps, and gives each a gas limit with which it worked.
async fn try_out<H: Host>(
    chain: &Chain<'_, H>,
    offer: &Offer,
    steps: &mut Vec<Step>,
) -> Result<(), NotReady> {
    let Some(limit) = steps.last().and_then(|swap| swap.gas_limit) else {
        return estimate_first(chain, offer, steps).await;
    };
    let limits = EXTRA_GAS.map(|extra| limit.saturating_add(extra).min(AMPLE_GAS));
    let bought = [Tx::balance_of(chain.network().multicall, offer.token_out.address, offer.trader)];
    let script = |gas| Script {
        sender: offer.trader,
        txs: around(&bought, steps, gas),
        payee: None,
        storage: Vec::new(),
    };
    let Some(mut runs) = rehearse(chain, offer.fees, &limits.map(script)).await? else {
        return estimate_first(chain, offer, steps).await;
    };

    let works = |outcomes: &Vec<Outcome>| matches!(&outcomes[..], [.., swap, _] if swap.ok);
    let least = runs.iter().position(works).unwrap_or(limits.len() - 1);
    let run = runs.swap_remove(least);
    let [held, outcomes @ .., holds] = &run[..] else { return Err(NotReady::Expired) };
    let mut failures =
        steps.iter().zip(outcomes).filter(|(step, outcome)| !outcome.ok && step.kind != StepKind::Reset);
    if let Some((step, outcome)) = failures.next().filter(|_| !works(&run)) {
        return Err(why(offer, step, &outcome.output));
    }
    // Some routers cannot see a tax that the token has raised since the quote. ETH takes none.
    let received = holds.word().unwrap_or_default().saturating_sub(held.word().unwrap_or_default());
    if offer.token_out.address != ETHER && received < offer.min_out {
        return Err(NotReady::PriceMoved(offer.token_out.amount(offer.min_out)));
    }

    for (step, outcome) in steps.iter_mut().zip(outcomes) {
        step.gas_limit =
            Some(if step.kind == StepKind::Swap { limits[least] } else { approval_gas_limit(outcome.gas) });
    }
    // The swap worked, so it does not need an approval that the token refused.
    let mut outcomes = outcomes.iter();
    steps.retain(|_| outcomes.next().is_some_and(|outcome| outcome.ok));
    Ok(())
}

/// Without a way to run steps in a row, each is tried when its turn comes.
async fn estimate_first<H: Host>(
    chain: &Chain<'_, H>,
    offer: &Offer,
    steps: &mut [Step],
) -> Result<(), NotReady> {
    let Some(step) = steps.first_mut() else { return Ok(()) };
    let params = json!([request(offer.fees, offer.trader, &step.tx, None), chain.tag()]);
    let gas = match chain.request::<U256>("eth_estimateGas", params).await {
        Err(ChainError::Reverted(output)) => return Err(why(offer, step, &output)),
        other => other?.saturating_to(),
    };
    step.gas_limit =
        Some(if step.kind == StepKind::Swap { swap_gas_limit(gas) } else { approval_gas_limit(gas) });
    Ok(())
}

fn why(offer: &Offer, step: &Step, output: &Bytes) -> NotReady {
    match step.kind {
        StepKind::Swap if venue::is_below_minimum(output) => {
            NotReady::PriceMoved(offer.token_out.amount(offer.min_out))
        }
        StepKind::Swap => NotReady::Fails(format!("it {}", revert(output))),
        _ => NotReady::Fails(format!("the approval {}", revert(output))),
    }
}
