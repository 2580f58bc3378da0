//! The usual way to simulate a trade, for benchmarks to compare with.

use crate::{Chain, Result, anvil::Anvil};

/// A running `anvil --fork-url`. Dropping it stops anvil.
#[derive(Debug)]
pub struct Fork(Anvil);

impl Fork {
    pub async fn start(url: &str) -> Result<Self> {
        Anvil::fork(url).await.map(Self)
    }

    pub fn chain(&self) -> &Chain {
        self.0.chain()
    }
}
