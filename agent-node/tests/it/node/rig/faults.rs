//! The fault run: orders both ways, every misbehaviour on, and the node killed again and again.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use alloy::{
    primitives::{Address, B256, U64},
    sol_types::SolEvent,
};
use capo::journal::{Journal, Stage};
use capo_core::{chain::Log, token::erc20::Transfer};
use capo_devnet::{
    addresses::{CAP_VAULT, USDC},
    croo::{Account, Conduct, Deal, Offer, Quirks, Settings, Timings},
};
use fastrand::Rng;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use super::{DOLLAR, Postgres, Rig, has_ended, settled, status, until, was_paid};

/// How many times quicker than CROO it runs.
pub(crate) const SPEED: u32 = 500;
const LONGEST_LIFE_MS: u64 = 1_500;

pub(crate) struct Plan {
    pub(crate) orders: usize,
    pub(crate) kills: usize,
    pub(crate) seed: u64,
    pub(crate) timings: Timings,
    pub(crate) postgres: Option<Postgres>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Findings {
    pub(crate) orders: usize,
    pub(crate) paid_sales: usize,
    pub(crate) paid_hires: usize,
    pub(crate) kills: usize,
    /// Between CROO's taking a payment and its reply.
    pub(crate) kills_in_a_payment: usize,
    pub(crate) movements: usize,
    pub(crate) faults: Faults,
}

/// Each must be zero.
#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Faults {
    pub(crate) double_payments: usize,
    /// A sale that expired counts, since the node did not end it.
    pub(crate) paid_orders_left_open: usize,
    /// Paid orders whose end the journal has otherwise than CROO.
    pub(crate) misrecorded_orders: usize,
    /// Transfers that the chain or the journal has, and not both.
    pub(crate) unmatched_movements: usize,
}

struct Traders {
    customers: Vec<Account>,
    services: Vec<String>,
    random: Rng,
}

pub(crate) async fn run(Plan { orders, kills, seed, timings, postgres }: Plan) -> Findings {
    let (negotiation_window, pay_window) = (Duration::from_secs(6), Duration::from_secs(15));
    let mut rig =
        Rig::start(Settings { quirks: Quirks::all(SPEED), timings, seed, negotiation_window, pay_window })
            .await;
    rig.postgres = postgres;
    rig.configure("croo.poll = '100ms'\ncroo.patience = '2s'\nspend.daily = 1000");
    let mut traders = Traders::new(&rig, seed).await;
    let (journal, chain) = (rig.journal().await, rig.devnet.chain());
    let first_block = chain.request::<U64>("eth_blockNumber", json!([])).await.unwrap() + U64::ONE;
    let made = || rig.croo.deals(|deals| deals.iter().filter(|deal| deal.order.is_some()).count());

    let (mut findings, mut random) = (Findings::default(), Rng::with_seed(seed));
    while findings.kills < kills {
        let mut node = rig.launch(&mut rig.capo(&["serve"]));
        let trading = async {
            traders.trade(&rig, &journal, orders.div_ceil(kills)).await;
            sleep(Duration::from_millis(LONGEST_LIFE_MS)).await;
        };
        let (life, aims) = (Duration::from_millis(random.u64(..LONGEST_LIFE_MS)), findings.kills % 3 == 2);
        tokio::select! {
            () = sleep(life), if !aims => {}
            () = rig.croo.next_payment(), if aims => findings.kills_in_a_payment += 1,
            () = trading => {}
        }
        assert!(node.process.try_wait().unwrap().is_none(), "the node ended by itself:\n{}", node.log());
        node.process.kill().await.unwrap();
        findings.kills += 1;
    }

    let mut node = rig.serve().await;
    while made() < orders {
        traders.trade(&rig, &journal, 5).await;
    }
    let is_quiet = async || {
        let has_hires = !journal.open_hires(&rig.buyer.id).await.unwrap().is_empty();
        (!has_hires && rig.croo.deals(|deals| deals.iter().all(has_ended))).then_some(())
    };
    // What has not ended by then is counted below.
    let _ = timeout(Duration::from_secs(170), async {
        (until("all has ended", is_quiet).await, settled(&journal).await)
    })
    .await;
    assert_eq!(node.terminate().await, Some(0));
    assert!(!node.log().contains("panicked"), "{}", node.log());
    findings.orders = made();
    audit(&rig, &journal, first_block, &mut findings).await;
    findings
}

impl Traders {
    async fn new(rig: &Rig, seed: u64) -> Self {
        let mut customers = Vec::new();
        for _ in 0..4 {
            customers.push(rig.croo.scripted_agent("Customer", 100 * DOLLAR).await.unwrap());
        }
        let honest = [Conduct::Echoes, Conduct::DeliversSchema(r#"{"rows":[{"b":1}],"a":2}"#.into())];
        let faulty = [
            Conduct::NeverAnswers,
            Conduct::RejectsAfterPayment,
            Conduct::RaisesPrice,
            Conduct::Strict,
            Conduct::Altered,
        ];
        let withdrawn = rig.rival_who(Conduct::Echoes).await;
        rig.croo.withdraw(&withdrawn);
        let idler =
            Offer { conduct: Conduct::NeverDelivers, sla: Duration::from_secs(2), ..Offer::new("Idler") };
        let mut services = vec![rig.advisor.clone(), rig.advisor.clone(), withdrawn, rig.rival(idler).await];
        for conduct in honest.iter().cycle().take(6).chain(&faulty) {
            services.push(rig.rival_who(conduct.clone()).await);
        }
        Self { customers, services, random: Rng::with_seed(seed) }
    }

    /// Asks for this many deals, half of them hires with two fallbacks.
    async fn trade(&mut self, rig: &Rig, journal: &Journal, deals: usize) {
        for _ in 0..deals {
            if self.random.bool() {
                let services = [(); 3].map(|()| &*self.services[self.random.usize(..self.services.len())]);
                journal.add_hire(&rig.hire(&services)).await.unwrap();
            } else {
                let customer = self.random.choice(&self.customers).unwrap();
                let asked = json!({ "text": "price of eth" });
                until("the shop is online", async || rig.croo.order(customer, &rig.advisor, &asked).ok())
                    .await;
            }
            sleep(Duration::from_millis(self.random.u64(..80))).await;
        }
    }
}

/// Holds the journal against CROO's own records, and against the chain's logs.
async fn audit(rig: &Rig, journal: &Journal, first_block: U64, findings: &mut Findings) {
    let (faults, mut payments) = (&mut findings.faults, HashMap::<Option<String>, usize>::new());
    for deal in rig.croo.deals(|deals| Vec::from_iter(deals.iter().filter(|deal| was_paid(deal)).cloned())) {
        let is_sale = deal.service_id == rig.advisor;
        let purchase = serde_json::from_str(&deal.metadata)
            .ok()
            .and_then(|it: Value| Some(it["purchase"].as_str()?.to_owned()));
        findings.paid_sales += usize::from(is_sale);
        findings.paid_hires += usize::from(purchase.is_some());
        faults.paid_orders_left_open +=
            usize::from(!has_ended(&deal) || is_sale && status(&deal) == "expired");
        for id in purchase.iter().chain(is_sale.then_some(&deal.negotiation_id)) {
            let record = journal.deal(id).await.unwrap();
            faults.misrecorded_orders +=
                usize::from(record.as_ref().is_none_or(|it| it.stage != stage(&deal)));
            if purchase.as_ref() == Some(id) {
                *payments.entry(record.and_then(|record| record.hire)).or_default() += 1;
            }
        }
    }

    let on_chain = transfers(rig, first_block).await;
    let to_vault =
        on_chain.iter().filter(|(_, it)| (it.from, it.to) == (rig.buyer.wallet, CAP_VAULT)).count();
    faults.double_payments = to_vault - payments.len() + rig.croo.repeated_payments();

    let sides = on_chain
        .iter()
        .flat_map(|(hash, it)| [(*hash, it.from, -it.amount.to::<i64>()), (*hash, it.to, it.amount.to())]);
    let real = numbered(sides.filter(|(_, wallet, _)| [rig.shop.wallet, rig.buyer.wallet].contains(wallet)));
    let booked =
        numbered(journal.movements().await.unwrap().into_iter().map(|it| (it.hash, it.wallet, it.amount.0)));
    (findings.movements, faults.unmatched_movements) =
        (real.len(), real.symmetric_difference(&booked).count());
}

fn stage(deal: &Deal) -> Stage {
    if status(deal) == "completed" { Stage::Completed } else { Stage::Refunded }
}

async fn transfers(rig: &Rig, first_block: U64) -> Vec<(B256, Transfer)> {
    let filter = json!([{ "address": USDC, "topics": [Transfer::SIGNATURE_HASH], "fromBlock": first_block }]);
    let logs: Vec<Log> = rig.devnet.chain().request("eth_getLogs", filter).await.unwrap();
    logs.into_iter()
        .map(|log| (log.transaction_hash, Transfer::decode_raw_log(log.topics, &log.data).unwrap()))
        .collect()
}

/// Tells equal movements in one transaction apart.
fn numbered(
    movements: impl Iterator<Item = (B256, Address, i64)>,
) -> BTreeSet<((B256, Address, i64), usize)> {
    let mut seen = HashMap::new();
    movements
        .map(|movement| (movement, *seen.entry(movement).and_modify(|count| *count += 1).or_insert(0)))
        .collect()
}
