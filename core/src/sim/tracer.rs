//! Watches one transaction: its calls, branches, comparisons and mapping keys.

use alloy::primitives::{Address, Bytes, U256, map::HashMap};
use revm::{
    Inspector,
    bytecode::opcode,
    context::ContextTr,
    interpreter::{
        CallInputs, CallOutcome, InstructionResult, Interpreter,
        interpreter_types::{Jumps, MemoryTr},
    },
};

use super::{
    Comparison, Detail, Frame, Gap,
    lab::{Run, runs_in_node},
    precompiles,
};

const MAX_FRAMES: usize = 1_024;
const MAX_FRAME_BYTES: usize = 228;
const MAX_COMPARISONS: usize = 2_000;
/// One helper, such as a checked subtraction, serves many places.
const MAX_VISITS: u8 = 12;
const MAX_KEYS: usize = 24;
const MAX_UNUSED_KEYS: usize = 1 << 16;

pub(super) struct Tracer<'a> {
    run: &'a Run<'a>,
    pub(super) detail: Detail,
    /// How often each comparing instruction has run, if comparisons are recorded.
    visits: Option<HashMap<u64, u8>>,
    pub(super) frames: Vec<Frame>,
    /// Indexes into `frames`, which may have stopped growing.
    open: Vec<usize>,
    /// The instruction under way hashes something that only a persona could have supplied.
    hashing_unused: bool,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(run: &'a Run<'a>, compare: bool) -> Self {
        Self {
            run,
            detail: Detail::default(),
            visits: compare.then(HashMap::default),
            frames: Vec::new(),
            open: Vec::new(),
            hashing_unused: false,
        }
    }

    fn branch(&mut self, taken: bool) {
        // FNV-1a
        self.detail.path = (self.detail.path ^ (1 + u64::from(taken))).wrapping_mul(0x100_0000_01b3);
    }

    fn compare(&mut self, interpreter: &Interpreter, exact: bool) {
        let (Some(visits), &[.., b, a]) = (&mut self.visits, &interpreter.stack.data()[..]) else { return };
        let code = interpreter.input.bytecode_address.unwrap_or_default();
        let place = u64::from_be_bytes([code[16], code[17], code[18], code[19], 0, 0, 0, 0])
            | (interpreter.bytecode.pc() as u64) << 8;
        let visit = visits.entry(place).or_default();
        if *visit < MAX_VISITS && self.detail.comparisons.len() < MAX_COMPARISONS {
            self.detail.comparisons.push(Comparison {
                site: place | u64::from(*visit),
                operands: [a, b],
                exact,
            });
            *visit += 1;
        }
    }

    fn hash(&mut self, words: [U256; 2]) {
        self.hashing_unused = words.iter().any(|&word| self.is_unused(word));
        if let [label, _] = words
            && self.visits.is_some()
            && label.bit_len() > 200
            && !self.is_unused(label)
            && self.detail.labels.len() < MAX_KEYS
        {
            self.detail.labels.push(label);
        }
        // Solidity puts the key first, and Vyper second.
        for key in words.into_iter().filter(|word| (97..=160).contains(&word.bit_len())) {
            let key = Address::from_word(key.into());
            if self.detail.keys.len() < MAX_KEYS && !self.detail.keys.contains(&key) {
                self.detail.keys.push(key);
            }
        }
    }

    fn is_unused(&self, word: U256) -> bool {
        let persona = word.leading_zeros() >= 96
            && self.run.snapshot.personas.contains(&Address::from_word(word.into()));
        persona || self.run.unused_keys.borrow().contains(&word)
    }
}

/// The two words that a mapping hashes to find an entry, if that is what `KECCAK256` is about to do.
fn mapping_words(interpreter: &Interpreter) -> Option<[U256; 2]> {
    let &[.., size, offset] = &interpreter.stack.data()[..] else { return None };
    let offset = usize::try_from(offset).ok().filter(|_| size == U256::from(64))?;
    if offset.checked_add(64)? > interpreter.memory.size() {
        return None;
    }
    let bytes = interpreter.memory.slice_len(offset, 64);
    Some([U256::from_be_slice(&bytes[..32]), U256::from_be_slice(&bytes[32..])])
}

fn start_of(bytes: &[u8]) -> Bytes {
    Bytes::copy_from_slice(&bytes[..bytes.len().min(MAX_FRAME_BYTES)])
}

impl<CTX: ContextTr> Inspector<CTX> for Tracer<'_> {
    fn step(&mut self, interpreter: &mut Interpreter, _: &mut CTX) {
        self.detail.steps += 1;
        match (interpreter.bytecode.opcode(), &interpreter.stack.data()[..]) {
            (opcode::JUMPI, [.., condition, _]) => self.branch(!condition.is_zero()),
            (opcode::EQ, [.., b, a]) => {
                self.branch(a == b);
                self.compare(interpreter, true);
            }
            // Compilers also test equality by subtracting.
            (opcode::SUB | opcode::XOR, _) => self.compare(interpreter, true),
            (opcode::LT | opcode::GT | opcode::SLT | opcode::SGT, _) => self.compare(interpreter, false),
            (opcode::KECCAK256, _) => {
                mapping_words(interpreter).into_iter().for_each(|words| self.hash(words))
            }
            (opcode::TIMESTAMP | opcode::NUMBER, _) => self.detail.reads_clock = true,
            _ => {}
        }
    }

    fn step_end(&mut self, interpreter: &mut Interpreter, _: &mut CTX) {
        if std::mem::take(&mut self.hashing_unused) && interpreter.bytecode.action.is_none() {
            let mut keys = self.run.unused_keys.borrow_mut();
            if keys.len() < MAX_UNUSED_KEYS {
                keys.extend(interpreter.stack.data().last());
            }
        }
    }

    fn call(&mut self, context: &mut CTX, inputs: &mut CallInputs) -> Option<CallOutcome> {
        if runs_in_node(inputs.bytecode_address) {
            self.run.give_up(Gap::B20(inputs.bytecode_address));
        }
        if let Some(name) = precompiles::left_out(inputs.bytecode_address) {
            self.run.give_up(Gap::Precompile(name));
        }
        self.open.push(self.frames.len());
        if self.frames.len() < MAX_FRAMES {
            self.frames.push(Frame {
                from: inputs.caller,
                to: inputs.target_address,
                code: inputs.bytecode_address,
                input: start_of(&inputs.input.as_bytes(context)),
                has_code: !inputs.known_bytecode.1.is_empty(),
                value: inputs.transfer_value().unwrap_or_default(),
                ..Frame::default()
            });
        }
        None
    }

    fn call_end(&mut self, _: &mut CTX, _: &CallInputs, outcome: &mut CallOutcome) {
        use InstructionResult::{MemoryOOG, OutOfGas, PrecompileOOG, ReentrancySentryOOG};
        let result = &outcome.result;
        let out_of_gas = matches!(result.result, OutOfGas | MemoryOOG | PrecompileOOG | ReentrancySentryOOG);
        if let Some(frame) = self.open.pop().and_then(|index| self.frames.get_mut(index)) {
            (frame.ok, frame.out_of_gas, frame.output) =
                (result.is_ok(), out_of_gas, start_of(&result.output));
        }
    }
}
