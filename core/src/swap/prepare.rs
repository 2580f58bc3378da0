//! The last look at an accepted swap, before each prompt of the wallet.

use alloy::{
    primitives::{Bytes, U256},
    sol_types::{Revert, SolError},
};
use serde_json::json;

use super::{
    NotReady, Offer, Step, StepKind,
    approvals::Approvals,
    fees::{approval_gas_limit, l1_fee, swap_gas_limit},
    funds::balance,
    rehearsal::{AMPLE_GAS, Script, rehearse, request},
};
use crate::{
    amount::Amount,
    chain::{Chain, ChainError, Host, Reads, Rpc},
    text::revert,
    token::ETHER,
};

/// A swap signed closer to its deadline than this would probably miss it.
const SIGNING_SECONDS: u64 = 15;
/// What the gas limit of a swap gains each time that it proves too low.
const EXTRA_GAS: [u64; 3] = [0, 1_000_000, 4_000_000];
/// How routers word a minimum that was not met. Newer ones use errors without text.
const TOO_LITTLE: [&str; 2] = ["Too little received", "INSUFFICIENT_OUTPUT_AMOUNT"];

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

    let affords = |steps: &[Step]| {
        let upfront =
            steps.iter().map(|step| offer.fees.upfront(step.gas_limit.unwrap_or(approval_gas_limit(0))));
        let needed =
            upfront.chain(l1_fees.iter().flatten().copied()).fold(swap.tx.value, U256::saturating_add);
        if needed <= wei {
            Ok(())
        } else {
            Err(NotReady::Gas { needed: Amount::ether(needed), held: Amount::ether(wei) })
        }
    };
    affords(&steps)?;
    try_out(&chain, offer, &mut steps).await?;
    affords(&steps)?;
    Ok(steps)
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
    let txs: Vec<_> = steps.iter().map(|step| step.tx.clone()).collect();
    let script = |extra: u64| Script {
        sender: offer.trader,
        txs: txs.clone(),
        gas: limit.saturating_add(extra).min(AMPLE_GAS),
        payee: None,
        storage: Vec::new(),
    };
    let scripts = EXTRA_GAS.map(script);
    let Some(runs) = rehearse(chain, offer.fees, &scripts).await? else {
        return estimate_first(chain, offer, steps).await;
    };

    let Some((outcomes, script)) =
        runs.iter().zip(&scripts).find(|(outcomes, _)| outcomes.last().is_some_and(|swap| swap.ok))
    else {
        let failure = runs.last().and_then(|outcomes| {
            steps.iter().zip(outcomes).find(|(step, outcome)| !outcome.ok && step.kind != StepKind::Reset)
        });
        return Err(failure.map_or(NotReady::Expired, |(step, outcome)| why(offer, step, &outcome.output)));
    };
    for (step, outcome) in steps.iter_mut().zip(outcomes) {
        step.gas_limit =
            Some(if step.kind == StepKind::Swap { script.gas } else { approval_gas_limit(outcome.gas) });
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
    let text = Revert::abi_decode(output).ok().map(|revert| revert.reason);
    match step.kind {
        StepKind::Swap if text.is_none_or(|text| TOO_LITTLE.iter().any(|words| text.contains(words))) => {
            NotReady::PriceMoved(offer.token_out.amount(offer.min_out))
        }
        StepKind::Swap => NotReady::Fails(format!("it {}", revert(output))),
        _ => NotReady::Fails(format!("the approval {}", revert(output))),
    }
}
