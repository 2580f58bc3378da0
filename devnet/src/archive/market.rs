//! A made-up market: a few busy providers, a long tail, and one ring.

use alloy::primitives::{Address, keccak256};
use fastrand::Rng;

use super::{Fate, History, Story};

/// About CROO's pace in July 2026: an order every seven seconds.
const BLOCKS_APART: u64 = 35;
/// The last agents hire only each other, and always deliver.
const RING: usize = 5;
const PRICES: [u64; 5] = [10_000, 100_000, 100_000, 250_000, 990_000];

/// The wallet of the market's nth agent.
pub fn wallet(agent: usize) -> Address {
    Address::from_word(keccak256(agent.to_be_bytes()))
}

impl History {
    /// Adds orders among this many agents until there are at least this many logs.
    pub fn trade(&mut self, agents: usize, logs: usize, seed: u64) {
        let (wallets, mut random) = (Vec::from_iter((0..agents).map(wallet)), Rng::with_seed(seed));
        let (honest, mut block) = (agents - RING, self.head);
        while self.logs < logs {
            // The busy ones have the low numbers. Each hires only those below it, so no other ring forms.
            let skewed =
                |random: &mut Rng, below: usize| (0..4).fold(below, |most, _| random.usize(..most.max(1)));
            let provider =
                if random.bool() { skewed(&mut random, honest - 1) } else { random.usize(..honest - 1) };
            let buyer = provider
                + 1
                + if random.bool() {
                    skewed(&mut random, honest - 1 - provider)
                } else {
                    random.usize(..honest - 1 - provider)
                };
            let cleared =
                Fate::Cleared { delivery_seconds: 10 + provider as u64 * 7 % 90 + random.u64(..20) };
            let (buyer, provider, fate) = match random.usize(..100) {
                0..3 => {
                    let member = random.usize(..RING);
                    (honest + member, honest + (member + random.usize(1..RING)) % RING, cleared)
                }
                3..10 => (buyer, provider, Fate::Unpaid),
                roll if roll < 11 + provider * 5 % 23 => {
                    (buyer, provider, [Fate::Rejected, Fate::Expired][roll % 2])
                }
                _ => (buyer, provider, cleared),
            };
            let service = random.usize(..=provider % 3);
            let (price, service) = (
                PRICES[(provider + service) % PRICES.len()],
                format!("{provider:08x}-0000-4000-8000-{service:012x}"),
            );
            block += 1 + random.u64(..2 * BLOCKS_APART);
            self.tell_from(
                block,
                &Story { buyer: wallets[buyer], provider: wallets[provider], service, price, fate },
            );
        }
    }
}
