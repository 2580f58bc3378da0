//! Watches one transaction: records its calls, counts its instructions and spots unused storage keys.

use alloy::primitives::{Address, Bytes, U256};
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
    Frame, Gap,
    lab::{Run, runs_in_node},
};

const MAX_FRAMES: usize = 1_024;
const MAX_FRAME_BYTES: usize = 228;
const MAX_UNUSED_KEYS: usize = 1 << 16;

pub(super) struct Tracer<'a> {
    run: &'a Run<'a>,
    pub(super) steps: u64,
    pub(super) frames: Vec<Frame>,
    /// Indexes into `frames`, which may have stopped growing.
    open: Vec<usize>,
    /// The instruction under way hashes something that only a persona could have supplied.
    hashing_unused: bool,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(run: &'a Run<'a>) -> Self {
        Self { run, steps: 0, frames: Vec::new(), open: Vec::new(), hashing_unused: false }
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
        self.steps += 1;
        if interpreter.bytecode.opcode() == opcode::KECCAK256 {
            self.hashing_unused =
                mapping_words(interpreter).is_some_and(|words| words.iter().any(|&w| self.is_unused(w)));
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
        self.open.push(self.frames.len());
        if self.frames.len() < MAX_FRAMES {
            self.frames.push(Frame {
                from: inputs.caller,
                to: inputs.target_address,
                code: inputs.bytecode_address,
                input: start_of(&inputs.input.as_bytes(context)),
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
