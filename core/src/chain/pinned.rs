//! The chain at one block.

use std::{sync::Mutex, time::Duration};

use alloy::primitives::{Address, Bytes, U64};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{BlockRef, Call, ChainError, Header, Host, Reply, Rpc, reads::Memo};
use crate::network::{BASE_CHAIN_ID, DEMO_CHAIN_ID, Network};

pub struct Chain<'a, H> {
    pub(super) rpc: &'a Rpc<H>,
    id: u64,
    pub(super) header: Header,
    head_age: Option<u64>,
    /// See [`Rpc::scout`].
    is_scout: bool,
    /// Whether its reads are [`Call::brief`].
    pub(super) brief: bool,
    pub(super) memo: Mutex<Memo>,
}

impl<H: Host> Rpc<H> {
    /// Pins block `number`, or the latest. Refuses a chain that is not Base and lacks Base's addresses.
    pub async fn pin(&self, number: Option<u64>) -> Result<Chain<'_, H>, ChainError> {
        let mut header = self.head().await?;
        let head_age = number.is_none().then(|| self.host.now().as_secs().saturating_sub(header.timestamp));
        match number {
            Some(wanted) if wanted > header.number => {
                return Err(ChainError::FutureBlock { wanted, latest: header.number });
            }
            Some(wanted) if wanted < header.number => header = self.header(json!(U64::from(wanted))).await?,
            _ => {}
        }
        let (id, endpoint) = self.chain.get().cloned().ok_or(ChainError::NoEndpoint)?;
        let chain =
            Chain { rpc: self, id, header, head_age, is_scout: false, brief: false, memo: Mutex::default() };
        if ![BASE_CHAIN_ID, DEMO_CHAIN_ID].contains(&id) && !chain.has_base_addresses().await? {
            return Err(ChainError::WrongChain { endpoint, found: id, expected: BASE_CHAIN_ID });
        }
        Ok(chain)
    }

    /// Reads whichever block is the latest, so that it can start before one is pinned. What it finds is a
    /// place to look, and never evidence.
    pub(crate) fn scout(&self) -> Chain<'_, H> {
        let header = Header::default();
        Chain {
            rpc: self,
            id: 0,
            header,
            head_age: None,
            is_scout: true,
            brief: false,
            memo: Mutex::default(),
        }
    }

    /// The chain at a block that a receipt names, whatever chain that is. It takes no round trip, and its reads
    /// give up early, since endpoints forget old state.
    pub(crate) fn revisit(&self, id: u64, BlockRef { number, hash, timestamp }: BlockRef) -> Chain<'_, H> {
        let header = Header { number, hash, timestamp, ..Header::default() };
        Chain { id, header, is_scout: false, brief: true, ..self.scout() }
    }

    pub(crate) async fn head(&self) -> Result<Header, ChainError> {
        self.header(json!("latest")).await
    }

    async fn header(&self, block: Value) -> Result<Header, ChainError> {
        self.request("eth_getBlockByNumber", json!([block, false])).await
    }
}

/// The copy starts with all that has been read so far.
impl<H: Host> Clone for Chain<'_, H> {
    fn clone(&self) -> Self {
        Self { memo: self.memo().clone().into(), ..self.unread() }
    }
}

impl<'a, H: Host> Chain<'a, H> {
    pub(crate) fn rpc(&self) -> &'a Rpc<H> {
        self.rpc
    }

    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn block(&self) -> BlockRef {
        BlockRef { number: self.header.number, hash: self.header.hash, timestamp: self.header.timestamp }
    }

    /// How many seconds old the latest block was when it was pinned; `None` if a block was asked for by number.
    pub fn head_age(&self) -> Option<u64> {
        self.head_age
    }

    pub fn network(&self) -> &Network {
        &self.rpc.network
    }

    /// The time since the Unix epoch.
    pub fn now(&self) -> Duration {
        self.rpc.host.now()
    }

    /// For what is not state, such as a transaction or its receipt.
    pub async fn request<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: Value,
    ) -> Result<T, ChainError> {
        self.rpc.request(method, params).await
    }

    pub async fn timestamp_of(&self, block: u64) -> Option<u64> {
        Some(self.rpc.header(json!(U64::from(block))).await.ok()?.timestamp)
    }

    /// Whether `contract` is known to have had no code before `block`.
    pub async fn is_newer_than(&self, contract: Address, block: u64) -> bool {
        let Some(before) = block.checked_sub(1) else { return true };
        let code = self.request::<Bytes>("eth_getCode", json!([contract, U64::from(before)])).await;
        code.is_ok_and(|code| code.is_empty())
    }

    /// The same block, with nothing read yet.
    pub(super) fn unread(&self) -> Self {
        Self { header: self.header.clone(), memo: Mutex::default(), ..*self }
    }

    /// The pinned block as a JSON-RPC parameter.
    pub(crate) fn tag(&self) -> Value {
        if self.is_scout { json!("latest") } else { json!(U64::from(self.header.number)) }
    }

    /// Lets a scout judge the age of what it has read.
    pub(crate) fn set_clock(&mut self, pinned: &Self) {
        (self.header.timestamp, self.head_age) = (pinned.header.timestamp, pinned.head_age);
    }

    pub(crate) async fn send(&self, calls: &[Call]) -> Vec<Reply> {
        self.rpc.send(calls).await
    }

    /// Other OP Stack chains share WETH's address, but not USDC's.
    async fn has_base_addresses(&self) -> Result<bool, ChainError> {
        let calls = [self.network().weth, self.network().usdc]
            .map(|address| Call::new("eth_getCode", json!([address, self.tag()])));
        for reply in self.rpc.send(&calls).await {
            if reply.decode::<Bytes>()?.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
