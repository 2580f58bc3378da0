//! Runs transactions from a trader's address without sending them, in the best way that the endpoints allow.

use alloy::primitives::{Address, B256, Bytes, U256, uint};
use serde_json::{Value, json};

use super::{Fees, Step, StepKind};
use crate::chain::{
    CARRIED, Call, Chain, ChainError, GAS_CAP, Host, OVERRIDES, Probe, Program, Relay, Simulated, Slot, Tx,
};

/// For a swap. Some nodes add up a script's gas limits, so with the rest they stay under Base's cap.
pub(super) const AMPLE_GAS: u64 = 8_000_000;
/// For an approval or a balance.
pub(super) const MODEST_GAS: u64 = 1_000_000;
/// Covers any L1 fee: 0.01 ETH.
const SPARE_WEI: U256 = uint!(10_000_000_000_000_000_U256);
const INTRINSIC_GAS: u64 = 21_000;

#[derive(Clone, Debug)]
pub(super) struct Script {
    pub(super) sender: Address,
    /// Each with its gas limit. The sender is given the ETH for them.
    pub(super) txs: Vec<(Tx, u64)>,
    /// Is given a wei, since paying an account that has none costs more gas.
    pub(super) payee: Option<Address>,
    /// What is written first.
    pub(super) storage: Vec<(Slot, U256)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Outcome {
    pub(super) ok: bool,
    pub(super) gas: u64,
    /// At least its first word, if it succeeded.
    pub(super) output: Bytes,
}

impl Outcome {
    pub(super) fn word(&self) -> Option<U256> {
        self.output.get(..32).filter(|_| self.ok).map(U256::from_be_slice)
    }
}

impl Script {
    fn wei(&self, fees: Fees) -> U256 {
        let values = self.txs.iter().map(|(tx, _)| tx.value);
        values.chain([fees.upfront(GAS_CAP)]).fold(SPARE_WEI, U256::saturating_add)
    }

    fn overrides(&self, fees: Fees) -> Value {
        let mut overrides = json!({ self.sender.to_string(): { "balance": self.wei(fees) } });
        if let Some(payee) = self.payee {
            overrides[payee.to_string()]["balance"] = json!(U256::ONE);
        }
        for &((account, key), value) in &self.storage {
            overrides[account.to_string()]["stateDiff"][B256::from(key).to_string()] =
                json!(B256::from(value));
        }
        overrides
    }
}

/// `reads`, the steps, and `reads` again.
pub(super) fn around(reads: &[Tx], steps: &[Step], swap_gas: u64) -> Vec<(Tx, u64)> {
    let reads = reads.iter().map(|read| (read.clone(), MODEST_GAS));
    let gas = |step: &Step| if step.kind == StepKind::Swap { swap_gas } else { MODEST_GAS };
    reads.clone().chain(steps.iter().map(|step| (step.tx.clone(), gas(step)))).chain(reads).collect()
}

/// The outcome of each transaction of each script, from the pinned block. `None` if there is no way to run them.
pub(super) async fn rehearse<H: Host>(
    chain: &Chain<'_, H>,
    fees: Fees,
    scripts: &[Script],
) -> Result<Option<Vec<Vec<Outcome>>>, ChainError> {
    match rehearse_remotely(chain, fees, scripts).await {
        Err(ChainError::Refused { .. }) => Ok(locally(chain, fees, scripts).await),
        outcomes => outcomes.map(Some),
    }
}

/// The same, only in the ways that take one round trip.
pub(super) async fn rehearse_remotely<H: Host>(
    chain: &Chain<'_, H>,
    fees: Fees,
    scripts: &[Script],
) -> Result<Vec<Vec<Outcome>>, ChainError> {
    let all = match as_blocks(chain, fees, scripts).await {
        Ok(all) => all,
        Err(_) => as_calls(chain, fees, scripts).await?,
    };
    let is_whole = all.iter().zip(scripts).all(|(outcomes, script)| outcomes.len() == script.txs.len());
    if is_whole { Ok(all) } else { Err(ChainError::Malformed { method: "a simulation" }) }
}

/// Learns early whether `eth_simulateV1` is served, so that a refusal costs no round trip later.
pub(super) async fn try_simulating<H: Host>(scout: &Chain<'_, H>) {
    let _ = scout.simulate(vec![json!([{ "calls": [] }])], false).await;
}

/// With `eth_simulateV1`: real transactions, in the next block.
async fn as_blocks<H: Host>(
    chain: &Chain<'_, H>,
    fees: Fees,
    scripts: &[Script],
) -> Result<Vec<Vec<Outcome>>, ChainError> {
    let header = chain.header();
    // Left to the node, these would tell a token that it is being simulated.
    let next = json!({
        "number": U256::from(header.number) + U256::ONE,
        "time": U256::from(header.timestamp) + U256::ONE,
        "baseFeePerGas": U256::from(header.base_fee_per_gas),
        "feeRecipient": header.miner,
        "prevRandao": header.mix_hash,
    });
    let block = |script: &Script| {
        let calls: Vec<Value> =
            script.txs.iter().map(|(tx, gas)| request(fees, script.sender, tx, Some(*gas))).collect();
        json!([{ "blockOverrides": next, "stateOverrides": script.overrides(fees), "calls": calls }])
    };
    let blocks = chain.simulate(scripts.iter().map(block).collect(), true).await?.into_iter();
    let outcome = |call: Simulated| Outcome { ok: call.ok(), gas: call.gas_used, output: call.return_data };
    Ok(blocks.map(|calls| calls.into_iter().map(outcome).collect()).collect())
}

/// With state overrides: the sender's account is given code that makes the calls. Gas is then an estimate.
async fn as_calls<H: Host>(
    chain: &Chain<'_, H>,
    fees: Fees,
    scripts: &[Script],
) -> Result<Vec<Vec<Outcome>>, ChainError> {
    let (mut programs, mut calls) = (Vec::new(), Vec::new());
    for script in scripts {
        let stages = vec![script.txs.iter().map(|(tx, gas)| Probe::new(tx.clone(), *gas)).collect()];
        let program = Program::new(&[Relay::new(CARRIED, stages)], true);
        let mut overrides = script.overrides(fees);
        overrides[script.sender.to_string()]["code"] = json!(program.code()?);
        let tx = request(fees, script.sender, &Tx::raw(script.sender, Bytes::new()), Some(GAS_CAP));
        calls.push(Call::new("eth_call", json!([tx, chain.tag(), overrides])).relying_on(OVERRIDES));
        programs.push(program);
    }
    let mut all = Vec::new();
    for ((reply, program), script) in chain.send(&calls).await.into_iter().zip(programs).zip(scripts) {
        let mut answers = program.answers(&reply.decode::<Bytes>()?)?.into_iter();
        let outcome = |_| {
            answers.next().flatten().map_or_else(Outcome::default, |answer| Outcome {
                ok: true,
                gas: INTRINSIC_GAS + answer.gas,
                output: answer.word.to_be_bytes_vec().into(),
            })
        };
        all.push(script.txs.iter().map(outcome).collect());
    }
    Ok(all)
}

/// In the token check's EVM, which asks nothing special of an endpoint and takes more round trips.
#[cfg(feature = "simulate")]
async fn locally<H: Host>(chain: &Chain<'_, H>, fees: Fees, scripts: &[Script]) -> Option<Vec<Vec<Outcome>>> {
    use crate::sim::{Lab, Sim, World};

    let run = |mut sim: Sim<'_>, script: &Script| {
        sim.fund(script.sender, script.wei(fees));
        if let Some(payee) = script.payee {
            sim.fund(payee, U256::ONE);
        }
        script.storage.iter().for_each(|&(slot, value)| sim.store(slot, value));
        let receipts = script.txs.iter().map(|(tx, _)| sim.send(script.sender, tx));
        receipts.map(|sent| Outcome { ok: sent.ok, gas: sent.gas_used, output: sent.output }).collect()
    };
    Lab::new(chain)
        .settle_each(&World::default(), scripts, run)
        .await
        .into_iter()
        .collect::<Result<_, _>>()
        .ok()
}

#[cfg(not(feature = "simulate"))]
async fn locally<H: Host>(_: &Chain<'_, H>, _: Fees, _: &[Script]) -> Option<Vec<Vec<Outcome>>> {
    None
}

/// As a JSON-RPC transaction.
pub(super) fn request(fees: Fees, from: Address, tx: &Tx, gas: Option<u64>) -> Value {
    let mut request = fees.paid_by(from);
    let gas = gas.map(|gas| ("gas", json!(U256::from(gas))));
    for (field, value) in
        [("to", json!(tx.to)), ("value", json!(tx.value)), ("data", json!(tx.data))].into_iter().chain(gas)
    {
        request[field] = value;
    }
    request
}
