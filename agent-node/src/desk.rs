//! The Advisor's desk on the node.

use capo_core::{
    advisor::{AdvisorError, Desk},
    chain::{Host, Rpc},
    safety::{self, Options, Report, Size},
    token::Subject,
};

use crate::host::NativeHost;

pub struct NativeDesk {
    rpc: Rpc<NativeHost>,
}

impl NativeDesk {
    pub fn new(rpc: Rpc<NativeHost>) -> Self {
        Self { rpc }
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
}
