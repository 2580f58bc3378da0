//! A chain that holds nothing but CROO's events.

use std::{collections::BTreeMap, time::SystemTime};

use alloy::{
    primitives::{Address, B256, Bytes, LogData, U256, keccak256},
    sol,
    sol_types::SolEvent,
};

use crate::addresses::{CAP_CORE, CAP_VAULT, CROO_TREASURY, USDC};

/// As on Base.
pub const BLOCKS_A_SECOND: u64 = 5;
/// Between the steps of an order, other than its delivery.
const STEP_BLOCKS: u64 = 30 * BLOCKS_A_SECOND;

sol! {
    event OrderCreated(
        uint256 indexed orderId, address indexed requestor, address indexed provider, uint256 budget,
        address paymentToken, uint256 deliveryWindow, string serviceId, bool isFundOrder, bool needEvaluation,
        bytes fundParams
    );
    event OrderPaid(uint256 indexed orderId);
    event OrderDelivered(uint256 indexed orderId, bytes deliveryData, uint256 deliveredAt);
    event OrderCleared(uint256 indexed orderId, bytes deliveryData);
    event OrderRejected(uint256 indexed orderId, address rejectedBy, string reason);
    event OrderExpired(uint256 indexed orderId);
    event EscrowLocked(uint256 indexed orderId, address token, uint256 amount);
    event PaymentReleased(uint256 indexed orderId, address provider, uint256 providerAmount, address treasury, uint256 platformFee);
    event EscrowRefunded(uint256 indexed orderId, address requestor, uint256 amount);
}

/// An order, and what becomes of it.
#[derive(Clone, Debug)]
pub struct Story {
    pub buyer: Address,
    pub provider: Address,
    pub service: String,
    pub price: u64,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It expires unpaid.
    Unpaid,
    Open,
    Cleared {
        delivery_seconds: u64,
    },
    Rejected,
    Expired,
}

pub(super) struct Entry {
    pub(super) address: Address,
    pub(super) topic: B256,
    pub(super) transaction: B256,
    /// The fields that no reorg changes, as JSON without its braces.
    pub(super) fields: String,
}

pub struct History {
    /// Of CROO's contracts.
    pub deployed_at: u64,
    pub head: u64,
    pub logs: usize,
    pub orders: u64,
    pub(super) blocks: BTreeMap<u64, Vec<Entry>>,
    /// The time of block zero.
    epoch: u64,
    /// The first block that each reorg replaced.
    forks: Vec<u64>,
}

impl History {
    pub(super) fn new(deployed_at: u64) -> Self {
        Self {
            deployed_at,
            head: deployed_at,
            logs: 0,
            orders: 0,
            blocks: BTreeMap::new(),
            epoch: 0,
            forks: Vec::new(),
        }
    }

    /// Moves all times so that the head is now.
    pub(super) fn end_now(&mut self) {
        self.epoch =
            SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() - self.head / BLOCKS_A_SECOND;
    }

    pub fn time(&self, block: u64) -> u64 {
        self.epoch + block / BLOCKS_A_SECOND
    }

    pub fn hash(&self, block: u64) -> B256 {
        let forks = self.forks.iter().filter(|first| **first <= block).count() as u64;
        // The last bytes differ too, as a real hash's do.
        let mixed = (block ^ (forks << 48)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        B256::from(U256::from_limbs([mixed, forks, block, mixed]))
    }

    /// Adds an order after the head, with all of its steps.
    pub fn tell(&mut self, story: &Story) {
        self.tell_from(self.head + 1, story);
    }

    /// Adds an order whose steps may come between those of others.
    pub(super) fn tell_from(
        &mut self,
        created: u64,
        Story { buyer, provider, service, price, fate }: &Story,
    ) {
        self.orders += 1;
        let (id, amount, paid) = (U256::from(self.orders), U256::from(*price), created + STEP_BLOCKS);
        let (requestor, provider, proof) =
            (*buyer, *provider, Bytes::from(keccak256(id.to_be_bytes::<32>())));
        let creation = OrderCreated {
            orderId: id,
            requestor,
            provider,
            budget: amount,
            paymentToken: USDC,
            deliveryWindow: U256::from(1_800),
            serviceId: service.clone(),
            isFundOrder: false,
            needEvaluation: true,
            fundParams: Bytes::new(),
        };
        self.transact(created, [core(creation)]);
        if *fate == Fate::Unpaid {
            return self.transact(paid, [core(OrderExpired { orderId: id })]);
        }
        self.transact(
            paid,
            [vault(EscrowLocked { orderId: id, token: USDC, amount }), core(OrderPaid { orderId: id })],
        );
        let refund = vault(EscrowRefunded { orderId: id, requestor, amount });
        match *fate {
            Fate::Unpaid | Fate::Open => {}
            Fate::Expired => self.transact(paid + STEP_BLOCKS, [refund, core(OrderExpired { orderId: id })]),
            Fate::Rejected => {
                let rejection =
                    OrderRejected { orderId: id, rejectedBy: provider, reason: "upstream failed".into() };
                self.transact(paid + STEP_BLOCKS, [refund, core(rejection)]);
            }
            Fate::Cleared { delivery_seconds } => {
                let (delivered, fee) = (paid + delivery_seconds * BLOCKS_A_SECOND, amount / U256::from(10));
                let delivery = OrderDelivered {
                    orderId: id,
                    deliveryData: proof.clone(),
                    deliveredAt: U256::from(delivered),
                };
                self.transact(delivered, [core(delivery)]);
                let release = PaymentReleased {
                    orderId: id,
                    provider,
                    providerAmount: amount - fee,
                    treasury: CROO_TREASURY,
                    platformFee: fee,
                };
                self.transact(
                    delivered + STEP_BLOCKS,
                    [vault(release), core(OrderCleared { orderId: id, deliveryData: proof })],
                );
            }
        }
    }

    /// Adds any log of CAPCore after the head.
    pub fn emit(&mut self, log: LogData) {
        self.transact(self.head + 1, [(CAP_CORE, log)]);
    }

    /// Replaces the blocks from `first` on with empty ones. Orders that it takes back whole free their ids.
    pub fn reorganise(&mut self, first: u64) {
        for entry in self.blocks.split_off(&first).into_values().flatten() {
            self.logs -= 1;
            self.orders -= u64::from(entry.topic == OrderCreated::SIGNATURE_HASH);
        }
        self.forks.push(first);
    }

    fn transact<const N: usize>(&mut self, block: u64, logs: [(Address, LogData); N]) {
        let transaction = keccak256([self.logs.to_be_bytes(), self.forks.len().to_be_bytes()].concat());
        let entries = self.blocks.entry(block).or_default();
        let place = entries.chunk_by(|a, b| a.transaction == b.transaction).count();
        for (address, log) in logs {
            let topics = Vec::from_iter(log.topics().iter().map(|topic| format!("\"{topic}\""))).join(",");
            let fields = format!(
                r#""address":"{address:?}","topics":[{topics}],"data":"{}","blockNumber":"{block:#x}","transactionHash":"{transaction}","transactionIndex":"{place:#x}","logIndex":"{:#x}","removed":false"#,
                log.data,
                entries.len(),
            );
            entries.push(Entry {
                address,
                topic: log.topics().first().copied().unwrap_or_default(),
                transaction,
                fields,
            });
        }
        (self.logs, self.head) = (self.logs + N, self.head.max(block));
    }
}

fn core(event: impl SolEvent) -> (Address, LogData) {
    (CAP_CORE, event.encode_log_data())
}

fn vault(event: impl SolEvent) -> (Address, LogData) {
    (CAP_VAULT, event.encode_log_data())
}
