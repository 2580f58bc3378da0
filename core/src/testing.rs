//! Shared by the crate's unit tests.

use alloy::primitives::U256;
use proptest::{prelude::*, test_runner::RngSeed};

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(8453), failure_persistence: None, ..ProptestConfig::default() }
}

/// Amounts of every magnitude.
pub(crate) fn any_units() -> impl Strategy<Value = U256> {
    (any::<[u64; 4]>(), 0..256usize).prop_map(|(limbs, shift)| U256::from_limbs(limbs) >> shift)
}
