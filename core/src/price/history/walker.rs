//! Hundreds of a feed's rounds in one `eth_call` of a few bytes.
//!
//! Multicall3 would move 480 bytes for each round, and a probe gives a round's `startedAt` but not its `updatedAt`.

use alloy::{
    hex,
    primitives::{Address, Bytes, I256, U256},
};
use serde_json::json;

use crate::chain::{Call, Chain, ChainError, Host};

/// What it returns counts as deployed code, which is limited to 768 words and costs 200 gas a byte. With this
/// many rounds a call stays under Base's gas cap.
pub(super) const MOST_ROUNDS: u64 = 600;
const MAX_WAVES: usize = 8;

/// Creation code, after the 43 bytes that push `feed`, `end` and `id`. It returns a zero and then a word for each round.
const WALKER: &[u8] = &hex!(
    "60e0"                                    // out = the first record
    "5b 82 82 14"                             // loop: stop at `end`,
    "81 60c8 02 62030d40 01 5a 10 17 6077 57" //   or without gas for a call and for the output
    "639a6fc8f5 5f 52 81 6020 52"             // input = getRoundData(id)
    "6080 6040 6024 601c 87 620186a0 fa"      // call the feed
    "607f 3d 11 16"                           // it succeeded if it gave four words
    "6060 51 6040 1b 60a0 51 17"              // record = answer << 64 | updatedAt
    "02 81 52"                                // memory[out] = record, or zero if the call failed
    "6020 01 90 6001 90 03 90 602d 56"        // out += 32, id -= 1
    "5b 60c0 90 03 60c0 f3"
);

/// `count` rounds of one phase, from round `top` down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Page {
    pub(super) feed: Address,
    pub(super) phase: u16,
    pub(super) top: u64,
    pub(super) count: u64,
}

/// A round as the feed gave it. One that reverted is zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Round {
    pub(super) answer: I256,
    pub(super) updated_at: u64,
}

/// A proxy's id for a round.
pub(super) fn round_id(phase: u16, round: u64) -> u128 {
    u128::from(phase) << 64 | u128::from(round)
}

impl Page {
    /// For what follows its first `done` rounds.
    fn code(&self, done: usize) -> Bytes {
        const PUSH10: u8 = 0x69;
        const PUSH20: u8 = 0x73;
        let id = |back: u64| round_id(self.phase, self.top - back).to_be_bytes();
        let (end, next) = (id(self.count), id(done as u64));
        [&[PUSH20], &self.feed[..], &[PUSH10], &end[6..], &[PUSH10], &next[6..], WALKER].concat().into()
    }
}

/// The rounds of each page, newest first. A page for which the node's gas did not last goes on in another wave.
pub(super) async fn walk(
    chain: &Chain<'_, impl Host>,
    pages: &[Page],
) -> Result<Vec<Vec<Round>>, ChainError> {
    let mut rounds = vec![Vec::new(); pages.len()];
    for _ in 0..MAX_WAVES {
        let (mut unfinished, mut calls) = (Vec::new(), Vec::new());
        for (page, read) in
            pages.iter().zip(&mut rounds).filter(|(page, read)| page.count > read.len() as u64)
        {
            calls.push(Call::new("eth_call", json!([{ "data": page.code(read.len()) }, chain.tag()])));
            unfinished.push(read);
        }
        if calls.is_empty() {
            return Ok(rounds);
        }
        for (read, reply) in unfinished.into_iter().zip(chain.send(&calls).await) {
            read.extend(reply.decode::<Bytes>()?.as_chunks().0.iter().skip(1).map(|&record| {
                let record = U256::from_be_bytes::<32>(record);
                Round { answer: I256::from_raw(record).asr(64), updated_at: record.wrapping_to() }
            }));
        }
    }
    Err(ChainError::TooManyReads)
}
