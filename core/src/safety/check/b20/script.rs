//! Steps for the node to run, each in a block of its own, and the balances that they leave.

use alloy::primitives::{Address, U64, U256};
use serde_json::{Value, json};

use super::super::{Action, Balance, Purpose, Step, context::Context, proof::Proof};
use crate::{
    chain::{ChainError, Host, Simulated, Tx},
    sim::PACE_SECONDS,
};

/// Nodes cap the gas of a whole simulation, at 50 million by default.
const SEND_GAS: u64 = 2_000_000;
const VIEW_GAS: u64 = 200_000;
const MALFORMED: ChainError = ChainError::Malformed { method: "eth_simulateV1" };

/// A token, and one of its holders.
pub(super) type Holding = (Address, Address);

#[derive(Clone, Debug, Default)]
pub(super) struct Script {
    steps: Vec<Step>,
    elapsed: u64,
    /// Read after every step.
    watched: Vec<Holding>,
}

/// A script that has run.
pub(super) struct Run {
    pub(super) script: Script,
    /// One for each step. A step that sends nothing has no transaction.
    beats: Vec<(Option<Simulated>, Vec<U256>)>,
}

impl Script {
    /// Begins by setting a wallet's ETH, which also gives the opening balances.
    pub(super) fn funding(account: Address, wei: U256) -> Self {
        let mut script = Self::default();
        script.push(Purpose::Setup, Action::Fund { account, wei });
        script
    }

    pub(super) fn elapsed(&self) -> u64 {
        self.elapsed
    }

    pub(super) fn after(mut self, seconds: u64) -> Self {
        self.elapsed += seconds;
        self
    }

    pub(super) fn watching(self, watched: &[Holding]) -> Self {
        Self { watched: watched.into(), ..self }
    }

    pub(super) fn sending(mut self, purpose: Purpose, from: Address, txs: &[Tx]) -> Self {
        for tx in txs {
            self.push(purpose, Action::Send { from, tx: tx.clone(), gas_limit: SEND_GAS, succeeds: true });
        }
        self
    }

    fn push(&mut self, purpose: Purpose, action: Action) {
        self.elapsed += PACE_SECONDS;
        self.steps.push(Step { after_seconds: self.elapsed, purpose, action });
    }

    fn blocks(&self, timestamp: u64, multicall: Address) -> Value {
        let call = |from: Address, tx: &Tx, gas: u64| {
            let Tx { to, value, data } = tx;
            json!({ "from": from, "to": to, "value": value, "data": data, "gas": U64::from(gas) })
        };
        let view = |&(token, holder): &Holding| {
            call(Address::ZERO, &Tx::balance_of(multicall, token, holder), VIEW_GAS)
        };
        let block = |step: &Step| {
            let time = U64::from(timestamp.saturating_add(step.after_seconds));
            let mut block = json!({ "blockOverrides": { "time": time } });
            let mut calls = Vec::new();
            match &step.action {
                Action::Send { from, tx, gas_limit, .. } => calls.push(call(*from, tx, *gas_limit)),
                Action::Fund { account, wei } => {
                    block["stateOverrides"] = json!({ account.to_string(): { "balance": wei } });
                }
                Action::Store { .. } | Action::Delegate { .. } => {}
            }
            calls.extend(self.watched.iter().map(view));
            block["calls"] = calls.into();
            block
        };
        self.steps.iter().map(block).collect()
    }

    /// `None` if a call is missing or a balance could not be read.
    fn ran(mut self, calls: Vec<Simulated>) -> Option<Run> {
        let (mut calls, mut beats) = (calls.into_iter(), Vec::new());
        for step in &mut self.steps {
            let mut sent = None;
            if let Action::Send { succeeds, .. } = &mut step.action {
                *succeeds = sent.insert(calls.next()?).ok();
            }
            let mut balances = Vec::new();
            for _ in &self.watched {
                let view = calls.next().filter(Simulated::ok)?;
                balances.push(U256::from_be_slice(view.return_data.get(..32)?));
            }
            beats.push((sent, balances));
        }
        calls.next().is_none().then_some(Run { script: self, beats })
    }
}

impl Run {
    /// The last transaction, if it succeeded.
    pub(super) fn success(&self) -> Option<&Simulated> {
        self.beats.last()?.0.as_ref().filter(|sent| sent.ok())
    }

    /// Whether every use of a power went through.
    pub(super) fn powers_worked(&self) -> bool {
        !self.script.steps.iter().any(|step| {
            step.purpose == Purpose::Power && matches!(step.action, Action::Send { succeeds: false, .. })
        })
    }

    /// What the last step added to a watched balance.
    pub(super) fn gain(&self, holding: Holding) -> U256 {
        self.balance(0, holding).saturating_sub(self.balance(1, holding))
    }

    pub(super) fn loss(&self, holding: Holding) -> U256 {
        self.balance(1, holding).saturating_sub(self.balance(0, holding))
    }

    pub(super) fn proof(&self) -> Proof {
        let balance =
            |&(token, holder): &Holding| Balance { token, holder, units: self.balance(0, (token, holder)) };
        Proof::of_steps(self.script.steps.clone(), self.script.watched.iter().map(balance).collect())
    }

    fn balance(&self, steps_ago: usize, holding: Holding) -> U256 {
        let index = self.script.watched.iter().position(|&watched| watched == holding);
        let beat = self.beats.iter().rev().nth(steps_ago);
        beat.zip(index).map_or(U256::ZERO, |((_, balances), index)| balances[index])
    }
}

impl<H: Host> Context<'_, H> {
    /// The scripts share a round trip. Gives a run for each.
    pub(super) async fn play(&self, scripts: Vec<Script>) -> Result<Vec<Run>, ChainError> {
        let (timestamp, multicall) = (self.chain.block().timestamp, self.chain.network().multicall);
        let futures = scripts.iter().map(|script| script.blocks(timestamp, multicall)).collect();
        let outcomes = self.chain.simulate(futures, false).await?;
        scripts.into_iter().zip(outcomes).map(|(script, calls)| script.ran(calls).ok_or(MALFORMED)).collect()
    }

    pub(super) async fn play_each<const N: usize>(
        &self,
        scripts: [Script; N],
    ) -> Result<[Run; N], ChainError> {
        self.play(scripts.into()).await?.try_into().map_err(|_| MALFORMED)
    }
}
