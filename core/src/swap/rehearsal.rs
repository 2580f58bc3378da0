//! Runs transactions from a trader's address without sending them, in the best way that the endpoints allow.

use alloy::primitives::{Address, B256, Bytes, U256, uint};
use serde_json::{Value, json};

use super::Fees;
use crate::chain::{
    CARRIED, Call, Chain, ChainError, Host, OVERRIDES, Probe, Program, Relay, Simulated, Slot, Tx,
};

/// Under Base's cap, with room for the calls around a swap.
pub(super) const AMPLE_GAS: u64 = 12_000_000;
/// Covers any L1 fee: 0.01 ETH.
const SPARE_WEI: U256 = uint!(10_000_000_000_000_000_U256);
const INTRINSIC_GAS: u64 = 21_000;

#[derive(Clone, Debug)]
pub(super) struct Script {
    pub(super) sender: Address,
    /// The sender is given the ETH for them.
    pub(super) txs: Vec<Tx>,
    /// For each transaction.
    pub(super) gas: u64,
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
        let each = self.txs.iter().map(|tx| tx.value.saturating_add(fees.upfront(self.gas)));
        each.fold(SPARE_WEI, U256::saturating_add)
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

/// The outcome of each transaction of each script, from the pinned block. `None` if there is no way to run them.
pub(super) async fn rehearse<H: Host>(
    chain: &Chain<'_, H>,
    fees: Fees,
    scripts: &[Script],
) -> Result<Option<Vec<Vec<Outcome>>>, ChainError> {
    let mut outcomes = as_blocks(chain, fees, scripts).await;
    if outcomes.is_err() {
        outcomes = as_calls(chain, fees, scripts).await;
    }
    match outcomes {
        Err(ChainError::Refused { .. }) => Ok(locally(chain, fees, scripts).await),
        Ok(all) if all.iter().zip(scripts).all(|(outcomes, script)| outcomes.len() == script.txs.len()) => {
            Ok(Some(all))
        }
        Ok(_) => Err(ChainError::Malformed { method: "a simulation" }),
        Err(error) => Err(error),
    }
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
            script.txs.iter().map(|tx| request(fees, script.sender, tx, Some(script.gas))).collect();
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
    /// All of a script's calls share one transaction's gas.
    const MAX_GAS_EACH: u64 = 6_000_000;
    let (mut programs, mut calls) = (Vec::new(), Vec::new());
    for script in scripts {
        let stages =
            vec![script.txs.iter().map(|tx| Probe::new(tx.clone(), script.gas.min(MAX_GAS_EACH))).collect()];
        let program = Program::new(&[Relay { amount: CARRIED, stages }], true);
        let mut overrides = Script { gas: AMPLE_GAS, ..script.clone() }.overrides(fees);
        overrides[script.sender.to_string()]["code"] = json!(program.code()?);
        let tx = request(fees, script.sender, &Tx::raw(script.sender, Bytes::new()), Some(AMPLE_GAS));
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
        let receipts = script.txs.iter().map(|tx| sim.send(script.sender, tx));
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
