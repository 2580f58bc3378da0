//! [`Reads`] about hundreds of tokens at once, by the same code that reads one.
//!
//! [`Chain::settle`] would take a call for each token, and megabytes to ask for their pools. A sweep keeps only
//! the first word of a contract's code, and a kilobyte of a reply more than was sent, so it has a memo of its own.

mod sheaf;

use std::collections::BTreeSet;

use alloy::primitives::Bytes;
use futures::try_join;
use serde_json::json;

use super::{Call, Chain, ChainError, Host, Missing, Reads, reads::Read};
use sheaf::{Sheaf, frame_of};

const MAX_CAUTION: usize = 16;

pub(crate) struct Sweep<'a, H> {
    chain: Chain<'a, H>,
    /// What a scout read, and has yet to be read at the pinned block.
    hearsay: Vec<Read>,
    /// Doubles whenever a call runs out of gas or room, and makes the next ones smaller.
    caution: usize,
}

impl<'a, H: Host> Sweep<'a, H> {
    pub(crate) fn new(chain: &Chain<'a, H>) -> Self {
        Self { chain: chain.unread(), hearsay: Vec::new(), caution: 1 }
    }

    /// Goes on from what a scout has read. That tells what to ask next, and is asked again beside it. Only where
    /// one of the network's own contracts had nothing to show is the scout's word taken.
    pub(crate) fn pinned_to(self, pinned: &Chain<'a, H>) -> Self {
        let (chain, memo) = (pinned.unread(), std::mem::take(&mut *self.chain.memo()));
        let hearsay = memo.0.iter().filter(|(read, reply)| match (read, reply) {
            (Read::Call { trusted: true, .. }, Some(reply)) => !is_blank(reply),
            _ => true,
        });
        let hearsay = hearsay.map(|(read, _)| read.clone()).collect();
        *chain.memo() = memo;
        Self { chain, hearsay, ..self }
    }

    /// Runs `job` on what has been fetched so far. Its result is withheld while that includes a scout's reads.
    pub(crate) fn attempt<T>(&self, job: impl FnOnce(&Reads<'_>) -> T) -> (Option<T>, Missing) {
        let (result, missing) = self.chain.attempt(job);
        (self.hearsay.is_empty().then_some(result), missing)
    }

    /// In one round trip. What a call had no gas or room for is missing again in the next attempt.
    pub(crate) async fn fetch(&mut self, Missing(missing): Missing) -> Result<(), ChainError> {
        let hearsay = std::mem::take(&mut self.hearsay);
        for read in &hearsay {
            self.chain.memo().0.remove(read);
        }
        let (sheaves, bulky) = self.pack(hearsay.iter().chain(&missing));
        let call = |sheaf: &Sheaf| Call::new("eth_call", json!([{ "data": sheaf.code() }, self.chain.tag()]));
        let calls: Vec<Call> = sheaves.iter().map(call).collect();
        let (outputs, ()) = try_join!(async { Ok(self.chain.send(&calls).await) }, self.chain.fetch(bulky))?;

        let mut fell_short = false;
        for (sheaf, output) in sheaves.into_iter().zip(outputs) {
            let asked = sheaf.len();
            let replies = sheaf
                .replies(&output.decode::<Bytes>()?)
                .ok_or(ChainError::Malformed { method: "eth_call" })?;
            fell_short |= replies.len() < asked;
            self.chain.memo().0.extend(replies);
        }
        self.caution = MAX_CAUTION.min(self.caution << usize::from(fell_short));
        Ok(())
    }

    /// Also gives the reads that fit no sheaf.
    fn pack<'r>(&self, reads: impl Iterator<Item = &'r Read>) -> (Vec<Sheaf>, Missing) {
        let (mut sheaves, mut bulky, mut seen) = (Vec::<Sheaf>::new(), Vec::new(), BTreeSet::new());
        for read in reads.filter(|&read| seen.insert(read)) {
            let Some(frame) = frame_of(read) else {
                bulky.push(read.clone());
                continue;
            };
            let last = sheaves.pop_if(|sheaf| sheaf.has_room(&frame, self.caution));
            let mut sheaf = last.unwrap_or_default();
            sheaf.push(read.clone(), &frame);
            sheaves.push(sheaf);
        }
        (sheaves, Missing(bulky))
    }
}

/// Whether a reply is nothing but zeros, alone or as a list.
fn is_blank(reply: &[u8]) -> bool {
    let is_list = reply.len() >= 64 && reply[31] == 32 && usize::from(reply[63]) == reply.len() / 32 - 2;
    reply[if is_list { 64 } else { 0 }..].iter().all(|&byte| byte == 0)
}
