//! Thousands of small calls in one `eth_call`, each with its own gas, and fed by the ones before.
//!
//! Multicall3 can do neither, and spends 256 bytes on each call. Here a call is about twenty bytes: pointers into
//! a table of distinct words. The [`RUNNER`] and its table travel as creation code, which every node runs.

use std::{collections::BTreeMap, ops::Range};

use alloy::{
    hex,
    primitives::{B256, Bytes, U256, uint},
};
use serde_json::{Value, json};

use super::{Call, Chain, ChainError, Host, Tx};

/// Its memory is its own code: this, then from [`TABLE`] the words, then the calls. A call is a head (a selector,
/// and pointers named `to`, `value`, `best`, `answer` and `gas`), a pointer for each argument, and a zero.
const RUNNER: &[u8] = &hex!(
    "33 32 14 6007 57 00"                       // do nothing for a callback
    "5b 38 5f 5f 39"                            // memory = code
    "62010020 610100 51"                        // out = first record, at = first call
    "5b 80 38 14"                               // loop: stop after the last call,
    "82 62015fc0 10 17"                         //   or when the output is full,
    "61fa00 83 03 60c8 02 610120 51 01"         //   or without gas for a call and for the output
    "5a 10 17 60e0 57"
    "80 51 80 61c000 52"                        // head = memory[at]; the input starts with its selector
    "90 600e 01 61c004"
    "5b 81 51 60f0 1c 91 6002 01 91"            // arguments: take the next pointer,
    "80 15 6059 57"                             //   and unless it is zero,
    "51 81 52 6020 01 6040 56"                  //   append its word to the input
    "5b 50 60a0 36 61ff00 37"                   // clear the reply
    "5a 90 60a0 61ff00 61c000 83 03 61c000"
    "87 60c0 1c 61ffff 16 51"                   // head.value
    "88 60d0 1c 61ffff 16 51"                   // head.to
    "89 6090 1c 61ffff 16 51 f1"                // call, with head.gas
    "90 50 90 5a 90 03 82 6020 1b 17"           // note = at << 32 | gas used
    "83 60a0 1c 61ffff 16"                      // head.answer
    "80 6020 01 51 6060 1b 82 17 86 6020 01 52" // memory[out + 32] = the word after it << 96 | note
    "51 90 50 81 02 80 85 52"                   // memory[out] = answer, or zero if the call failed
    "83 60b0 1c 61ffff 16"                      // head.best
    "80 51 82 11 15 60ca 57 81 81 52"           // memory[best] = max(memory[best], answer)
    "5b 50 610140 51 17 15 15 16"               // if it succeeded, and answered or all are kept,
    "6006 1b 83 01 92 50 90 50 6014 56"         //   out += 64
    "5b 62010000 52"                            // return at, then the records
    "62010000 80 91 03 90 f3"
);

/// The table starts with where the calls start, the most gas that one may take, and whether to record answers of zero.
const TABLE: usize = 0x100;
/// Where the runner puts a reply.
const REPLY: u16 = 0xff00;
/// The limit of creation code.
const MAX_CODE_BYTES: usize = 0xc000;
const MAX_ROUNDS: usize = 16;

/// In a probe's calldata: the largest answer of the stage before. It fits a `uint128`.
pub(crate) const CARRIED: U256 = uint!(0xca90_ca90_ca90_ca90_ca90_ca90_ca90_ca90_U256);

/// A call whose answer is one word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Probe {
    pub(crate) tx: Tx,
    /// Which word of the reply, from 0 to 3.
    pub(crate) word: u8,
    pub(crate) gas: u64,
}

/// Stages of probes, in which [`CARRIED`] starts as `amount`.
#[derive(Clone, Debug)]
pub(crate) struct Relay {
    amount: U256,
    stages: Vec<Vec<Probe>>,
    /// The largest answer so far of a first stage that was cut short.
    best: U256,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Answer {
    pub(crate) word: U256,
    /// The low 160 bits of the word after it.
    pub(crate) next: U256,
    pub(crate) gas: u64,
}

pub(crate) struct Program {
    table: Vec<B256>,
    constants: BTreeMap<B256, u16>,
    calls: Vec<u8>,
    /// Where each call ends in `calls`.
    ends: Vec<usize>,
}

impl Probe {
    pub(crate) fn new(tx: Tx, gas: u64) -> Self {
        Self { tx, word: 0, gas }
    }
}

impl Relay {
    pub(crate) fn new(amount: U256, stages: Vec<Vec<Probe>>) -> Self {
        Self { amount, stages, best: U256::ZERO }
    }

    /// What is left once its first probes have given `answers`.
    fn after(&self, mut answers: &[Option<Answer>]) -> Self {
        let mut rest = self.clone();
        while let Some(stage) = rest.stages.first_mut() {
            let given = answers.split_off(..stage.len().min(answers.len())).unwrap_or_default();
            rest.best = given.iter().flatten().map(|answer| answer.word).fold(rest.best, U256::max);
            stage.drain(..given.len());
            if !stage.is_empty() {
                break;
            }
            rest.stages.remove(0);
            rest.amount = std::mem::take(&mut rest.best);
        }
        rest
    }

    fn len(&self) -> usize {
        self.stages.iter().map(Vec::len).sum()
    }
}

impl Program {
    /// With `keep_zeros`, a call that succeeds has an answer even if it returns zero or nothing.
    pub(crate) fn new(relays: &[Relay], keep_zeros: bool) -> Self {
        let most_gas = relays.iter().flat_map(|relay| &relay.stages).flatten().map(|probe| probe.gas).max();
        let table =
            [0, most_gas.unwrap_or_default(), keep_zeros.into()].map(|word| U256::from(word).into()).into();
        let mut program = Self { table, constants: BTreeMap::new(), calls: Vec::new(), ends: Vec::new() };
        for relay in relays {
            let mut carried = program.constant(relay.amount.into());
            for (index, stage) in relay.stages.iter().enumerate() {
                let best = program.variable(if index == 0 { relay.best.into() } else { B256::ZERO });
                stage.iter().for_each(|probe| program.push(probe, carried, best));
                carried = best;
            }
        }
        program.table[0] = U256::from(program.start()).into();
        program
    }

    pub(crate) fn code(&self) -> Result<Bytes, ChainError> {
        let mut code = RUNNER.to_vec();
        code.resize(TABLE, 0);
        code.extend(self.table.iter().flatten().chain(&self.calls));
        if code.len() <= MAX_CODE_BYTES { Ok(code.into()) } else { Err(ChainError::TooManyReads) }
    }

    /// The answer of each call that there was gas for.
    pub(crate) fn answers(&self, output: &[u8]) -> Result<Vec<Option<Answer>>, ChainError> {
        let read = || {
            let (reached, records) = output.split_first_chunk::<32>()?;
            let offset = |at: U256| usize::try_from(at).ok()?.checked_sub(self.start());
            let reached = offset(U256::from_be_bytes(*reached))?;
            let mut answers = vec![None; self.ends.partition_point(|&end| end <= reached)];
            for record in records.as_chunks::<64>().0 {
                let field = |from: usize, to: usize| U256::from_be_slice(&record[from..to]);
                let index = self.ends.binary_search(&offset(field(52, 60))?).ok()?;
                let answer = Answer { word: field(0, 32), next: field(32, 52), gas: field(60, 64).to() };
                *answers.get_mut(index)? = Some(answer);
            }
            Some(answers)
        };
        read().ok_or(ChainError::Malformed { method: "eth_call" })
    }

    fn push(&mut self, Probe { tx, word, gas }: &Probe, carried: u16, best: u16) {
        let (selector, arguments) = tx.data.split_first_chunk().unwrap_or((&[0; 4], &[]));
        let to = self.constant(tx.to.unwrap_or_default().into_word());
        let [value, gas] = [tx.value, U256::from(*gas)].map(|word| self.constant(word.into()));
        let mut pointers = vec![to, value, best, REPLY + 32 * u16::from(*word), gas];
        for &argument in arguments.as_chunks::<32>().0 {
            let is_carried = U256::from_be_bytes(argument) == CARRIED;
            pointers.push(if is_carried { carried } else { self.constant(argument.into()) });
        }
        self.calls.extend(selector);
        self.calls.extend(pointers.into_iter().chain([0]).flat_map(u16::to_be_bytes));
        self.ends.push(self.calls.len());
    }

    fn constant(&mut self, word: B256) -> u16 {
        self.constants.get(&word).copied().unwrap_or_else(|| {
            let pointer = self.variable(word);
            self.constants.insert(word, pointer);
            pointer
        })
    }

    /// A pointer that does not fit belongs to a program that [`Self::code`] refuses.
    fn variable(&mut self, word: B256) -> u16 {
        let pointer = self.start() as u16;
        self.table.push(word);
        pointer
    }

    fn start(&self) -> usize {
        TABLE + 32 * self.table.len()
    }
}

impl<H: Host> Chain<'_, H> {
    /// For each relay, an answer for each of its probes in order: `None` if that failed or gave zero.
    /// `sender` holds further fields of the call, such as its gas price.
    pub(crate) async fn probe(
        &self,
        relays: &[Relay],
        probes_per_call: usize,
        sender: &Value,
    ) -> Result<Vec<Vec<Option<Answer>>>, ChainError> {
        let mut answers = vec![Vec::new(); relays.len()];
        // A node's gas for one call may not last. What is left then goes on, spread over more calls.
        for round in 0..MAX_ROUNDS {
            let rests = relays.iter().zip(&answers).map(|(relay, given)| relay.after(given)).enumerate();
            let (indexes, rests): (Vec<usize>, Vec<Relay>) = rests.filter(|(_, rest)| rest.len() > 0).unzip();
            if rests.is_empty() {
                return Ok(answers);
            }
            let packs = pack(&rests, probes_per_call >> round.min(2));
            let programs: Vec<Program> =
                packs.iter().map(|pack| Program::new(&rests[pack.clone()], false)).collect();
            let mut calls = Vec::new();
            for program in &programs {
                let mut tx = sender.clone();
                tx["data"] = json!(program.code()?);
                calls.push(Call::new("eth_call", json!([tx, self.tag()])));
            }
            for ((pack, program), reply) in packs.into_iter().zip(programs).zip(self.rpc.send(&calls).await) {
                let mut given = program.answers(&reply.decode::<Bytes>()?)?.into_iter();
                for rest in pack {
                    answers[indexes[rest]].extend(given.by_ref().take(rests[rest].len()));
                }
            }
        }
        Err(ChainError::TooManyReads)
    }
}

/// Runs of relays that travel in one call.
fn pack(relays: &[Relay], probes_per_call: usize) -> Vec<Range<usize>> {
    let (mut packs, mut room) = (Vec::<Range<usize>>::new(), 0);
    for (index, relay) in relays.iter().enumerate() {
        match packs.last_mut() {
            Some(pack) if relay.len() <= room => pack.end += 1,
            _ => {
                packs.push(index..index + 1);
                room = probes_per_call;
            }
        }
        room = room.saturating_sub(relay.len());
    }
    packs
}
