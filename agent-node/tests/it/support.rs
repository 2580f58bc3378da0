use std::path::PathBuf;

use alloy::primitives::{Address, U256};
use capo::host::NativeHost;
use capo_core::{
    chain::Rpc,
    network::Network,
    price::{PriceError, PriceReport},
    safety::{self, Check, FindingKind, Options, Report, VetError},
    token::Subject,
};
use capo_devnet::{Devnet, Policy, Proxy};

/// A devnet behind Base's restrictions.
pub(crate) struct Base {
    pub(crate) devnet: Devnet,
    pub(crate) proxy: Proxy,
}

impl Base {
    pub(crate) async fn start() -> Self {
        Self::behind_proxy(Devnet::start().await.unwrap()).await
    }

    pub(crate) async fn behind_proxy(devnet: Devnet) -> Self {
        Self { proxy: devnet.proxy(Policy::base_public()).await, devnet }
    }

    pub(crate) fn rpc(&self) -> Rpc<NativeHost> {
        rpc(&[self.proxy.url()])
    }

    pub(crate) async fn vet(&self, key: &str) -> Report {
        vet(&self.rpc(), self.devnet.token(key)).await.unwrap()
    }

    pub(crate) async fn price(&self, key: &str) -> Result<PriceReport, PriceError> {
        capo_core::price::price(&self.rpc(), Subject::Address(self.devnet.token(key)), None).await
    }
}

pub(crate) fn rpc(urls: &[&str]) -> Rpc<NativeHost> {
    let network =
        Network { rpc_urls: urls.iter().map(|url| url.to_string()).collect(), ..Network::default() };
    Rpc::new(NativeHost::new().unwrap(), &network).unwrap()
}

pub(crate) async fn vet(rpc: &Rpc<NativeHost>, token: Address) -> Result<Report, VetError> {
    safety::vet(rpc, Subject::Address(token), Options::default(), |_| {}).await
}

pub(crate) fn kinds(report: &Report) -> Vec<FindingKind> {
    report.findings.iter().map(|finding| finding.kind).collect()
}

pub(crate) fn check<'a>(report: &'a Report, id: &str) -> &'a Check {
    report.checks.iter().find(|check| check.id == id).unwrap()
}

pub(crate) fn units(whole: u64, decimals: u8) -> U256 {
    U256::from(whole) * U256::from(10).pow(U256::from(decimals))
}

/// A loopback URL where nothing listens.
pub(crate) fn dead_url() -> String {
    format!("http://{}", std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap())
}

/// A file of real records from beside the clone, or `None` with a notice if they are not there.
pub(crate) fn real_data(name: &str) -> Option<String> {
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../shared/data").join(name);
    let text = std::fs::read_to_string(path).ok();
    if text.is_none() {
        assert!(std::env::var_os("CAPO_REQUIRE_DATA").is_none(), "../shared/data/{name} is required");
        eprintln!("skipped: ../shared/data/{name} is not beside this clone");
    }
    text
}
