//! The Advisor's desk on the node.

use alloy::primitives::Address;
use capo_core::{
    advisor::{AdvisorError, Desk, research::Opinion},
    chain::{Host, Rpc},
    safety::{self, Options, Report, Size},
    token::Subject,
};

use crate::{coingecko::CoinGecko, host::NativeHost};

pub struct NativeDesk {
    rpc: Rpc<NativeHost>,
    coingecko: Option<CoinGecko>,
}

impl NativeDesk {
    pub fn new(rpc: Rpc<NativeHost>) -> Self {
        Self { rpc, coingecko: CoinGecko::from_environment() }
    }

    pub fn rpc(&self) -> &Rpc<NativeHost> {
        &self.rpc
    }
}

impl Desk for NativeDesk {
    fn rpc(&self) -> &Rpc<impl Host> {
        &self.rpc
    }

    async fn vet(&self, subject: Subject, size: Size, block: Option<u64>) -> Result<Report, AdvisorError> {
        Ok(safety::vet(&self.rpc, subject, Options { size, block }, |_| {}).await?)
    }

    async fn coingecko(&self, token: Address) -> Option<Result<Opinion, String>> {
        Some(self.coingecko.as_ref()?.price(token).await.map_err(|error| error.to_string()))
    }
}
