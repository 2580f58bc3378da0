//! Thousands of reads in one `eth_call`, with replies of any shape.
//!
//! Each read is a static call with its own gas and its own room for a reply, so a hostile contract spoils only
//! its own answers. A read is written as its difference from the one before, which is usually one word, and a
//! reply loses each word's leading zeros. The [`RUNNER`] travels as creation code, which every node runs.

use std::collections::BTreeMap;

use alloy::{
    hex,
    primitives::{B256, Bytes, U256},
};

use crate::chain::reads::Read;

/// Its memory is its own code: this, then from [`TABLE`] the words, then the reads. A read is a list of patches
/// to a frame, and a zero. A patch is a place in the frame, counted from 1, and a pointer to a word.
const RUNNER: &[u8] = &hex!(
    "38 5f 5f 39"                                   // memory = code
    "62010001 610100 51"                            // out = first reply, at = first read
    "5b 80 38 14 60f4 57"                           // loop: stop after the last read
    "5b 80 51 80 5f 1a"                             // patches: take the next place,
    "80 15 6036 57"                                 //   and unless it is zero,
    "90 60e8 1c 61ffff 16 51"                       //   copy the word that its pointer names
    "90 6005 1b 61c000 01 52"                       //   to that place in the frame
    "6003 01 6013 56"
    "5b 50 50 6001 01"
    "81 62013e80 10"                                // stop when the output is full,
    "61f368 83 61c040 51 01 03 6008 1b"             //   or without gas for a call and for the output
    "5a 10 17 60f4 57"
    "61c040 51 6073 57"                             // a size of zero asks for code:
    "6020 5f 61e000 61c020 51 3c"                   //   its first word is the reply
    "6001 6020 61c020 51 3b 6092 56"
    "5b 61c040 51 610400 01 80 61e000"              // room = size + 1,024
    "61c040 51 61c07c 61c020 51 6207a120 fa"        // staticcall, with 500,000 gas
    "90 3d"
    "5b 81 81 10 609a 57 90 5b 90 50"               // length = min(length, room),
    "81 02"                                         //   or zero if it failed
    "90 81 01 60f0 1b 83 52"                        // append length + success, in two bytes
    "61e000 01 91 6002 01 61e000"
    "5b 83 81 10 15 60ed 57"                        // for each word of the reply,
    "80 51 5f"
    "5b 81 81 6003 1b 1c 15 60ce 57"                //   count its bytes after the leading zeros,
    "6001 01 60bd 56"
    "5b 80 84 53"                                   //   append that count,
    "90 81 6020 03 6003 1b 1b 83 6001 01 52"        //   and those bytes
    "82 01 6001 01 91 50 6020 01 60b2 56"
    "5b 50 91 50 600c 56"
    "5b 50 62010000 90 81 90 03 90 f3"              // return a zero, then the replies
);

/// The table starts with where the reads start.
const TABLE: usize = 0x100;
/// The limit of creation code.
const MAX_CODE_BYTES: usize = 0xc000;
/// The runner stops beyond this. With one more reply, it is still under the limit of what a creation returns.
const MAX_OUTPUT_BYTES: usize = 16_000;
/// Reading this many slots of storage fits a read's gas.
const MAX_ARGUMENTS: usize = 180;
/// Under half of what nodes usually give an `eth_call`, which leaves the rest for the output and for surprises.
const PLANNED_GAS: usize = 20_000_000;

/// Reads that travel in one call.
#[derive(Default)]
pub(super) struct Sheaf {
    reads: Vec<Read>,
    table: Vec<B256>,
    pointers: BTreeMap<B256, u16>,
    patches: Vec<u8>,
    frame: Vec<B256>,
    expected_gas: usize,
    expected_bytes: usize,
}

/// The address, the size of the input, the selector and the arguments. `None` for a read that fits no frame.
pub(super) fn frame_of(read: &Read) -> Option<Vec<B256>> {
    match read {
        Read::Code(address) => Some(vec![address.into_word(), B256::ZERO]),
        Read::Call { to, data, .. } => {
            let (selector, arguments) = data.split_first_chunk::<4>()?;
            let (arguments, rest) = arguments.as_chunks::<32>();
            let head = [to.into_word(), U256::from(data.len()).into(), B256::left_padding_from(selector)];
            (rest.is_empty() && arguments.len() <= MAX_ARGUMENTS)
                .then(|| head.into_iter().chain(arguments.iter().map(B256::from)).collect())
        }
    }
}

impl Sheaf {
    /// Whether `frame` surely fits its code, and it expects under `1 / caution` of the gas and output allowed.
    pub(super) fn has_room(&self, frame: &[B256], caution: usize) -> bool {
        self.start() + self.patches.len() + (32 + 3) * frame.len() < MAX_CODE_BYTES
            && self.expected_gas < PLANNED_GAS / caution
            && self.expected_bytes < MAX_OUTPUT_BYTES / caution
    }

    pub(super) fn push(&mut self, read: Read, frame: &[B256]) {
        // Memory starts as zeros.
        self.frame.resize(self.frame.len().max(frame.len()), B256::ZERO);
        for (index, &word) in frame.iter().enumerate() {
            if std::mem::replace(&mut self.frame[index], word) != word {
                let [high, low] = self.pointer(word).to_be_bytes();
                self.patches.extend([index as u8 + 1, high, low]);
            }
        }
        self.patches.push(0);
        // A call with arguments mostly asks for a pool that is not there. One without gives real data.
        let arguments = frame.len().saturating_sub(3);
        self.expected_bytes += if arguments == 0 { 48 } else { 3 + arguments / 2 };
        self.expected_gas += 6_000 + 2_200 * arguments.saturating_sub(3);
        self.reads.push(read);
    }

    pub(super) fn code(&self) -> Bytes {
        let mut code = RUNNER.to_vec();
        code.resize(TABLE, 0);
        code.extend(U256::from(self.start()).to_be_bytes::<32>());
        code.extend(self.table.iter().flatten().chain(&self.patches));
        code.into()
    }

    pub(super) fn len(&self) -> usize {
        self.reads.len()
    }

    /// The reads that there was gas and room for, each with its reply unless it failed.
    pub(super) fn replies(self, output: &[u8]) -> Option<Vec<(Read, Option<Bytes>)>> {
        let (mut rest, mut reads, mut replies) =
            (output.strip_prefix(&[0])?, self.reads.into_iter(), Vec::new());
        while let Some(&[high, low]) = rest.split_off(..2) {
            let length = usize::from(u16::from_be_bytes([high, low])).checked_sub(1);
            let mut reply = Vec::new();
            while reply.len() < length.unwrap_or_default() {
                let count = usize::from(*rest.split_off_first()?);
                reply.extend(U256::try_from_be_slice(rest.split_off(..count)?)?.to_be_bytes::<32>());
            }
            replies.push((reads.next()?, length.map(|length| Bytes::copy_from_slice(&reply[..length]))));
        }
        rest.is_empty().then_some(replies)
    }

    fn pointer(&mut self, word: B256) -> u16 {
        let next = self.start() as u16;
        *self.pointers.entry(word).or_insert_with(|| {
            self.table.push(word);
            next
        })
    }

    fn start(&self) -> usize {
        TABLE + 32 * (1 + self.table.len())
    }
}

#[cfg(test)]
mod tests {
    use alloy::primitives::Address;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn sheaf_of(count: u8) -> Sheaf {
        let mut sheaf = Sheaf::default();
        for read in (0..count).map(|byte| Read::Code(Address::repeat_byte(byte))) {
            sheaf.push(read.clone(), &frame_of(&read).unwrap());
        }
        sheaf
    }

    #[test]
    fn a_failure_an_empty_reply_and_a_zero_are_told_apart() {
        let replies = sheaf_of(5).replies(&hex!("00 0000 0001 0021 00 0021 02 beef")).unwrap();
        let word = |value: u16| Some(U256::from(value).to_be_bytes_vec().into());
        let replies: Vec<_> = replies.into_iter().map(|(_, reply)| reply).collect();
        assert_eq!(replies, [None, Some(Bytes::new()), word(0), word(0xbeef)]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_output_gives_more_replies_than_reads(output in prop::collection::vec(0..40u8, 0..80), count in 0..4u8) {
            let replies = sheaf_of(count).replies(&[&[0], &output[..]].concat());
            prop_assert!(replies.is_none_or(|replies| replies.len() <= count.into()));
        }
    }
}
