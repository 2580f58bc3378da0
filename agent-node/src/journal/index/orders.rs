//! The orders that the chain shows.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use alloy::{
    hex::encode_prefixed,
    primitives::{Address, B256, U256},
};
use capo_core::{
    chain::DatedLog,
    reputation::{Ending, Event, OrderLine, Step, Terms, Trade, Unknown},
};
use croo::wire::{CAP_CORE, USDC};
use sqlx::{AnyConnection, Row, any::AnyRow};

use super::rows::{Statement, insert, key};
use crate::journal::{
    Journal, Result,
    columns::{name, parsed, unsigned},
};

/// Read at a time, so that an order's save never waits long for the connection.
const PAGE: i64 = 2_000;
const STEPS: [[&str; 3]; 4] = [
    ["created", "created_at", "created_tx"],
    ["paid", "paid_at", "paid_tx"],
    ["delivered", "delivered_at", "delivered_tx"],
    ["ending", "ended_at", "ended_tx"],
];

/// The events of a range of blocks, gathered by order.
#[derive(Default)]
pub struct Batch {
    orders: Vec<(i64, Change)>,
    undecoded: Vec<DatedLog>,
}

#[derive(Default)]
struct Change {
    last_block: u64,
    terms: Option<Terms>,
    ending: Option<Ending>,
    /// The block, time and transaction of each of [`STEPS`].
    steps: [Option<(u64, u64, B256)>; 4],
}

impl Batch {
    pub fn new(logs: Vec<DatedLog>) -> Self {
        let (mut orders, mut undecoded) = (BTreeMap::<i64, Change>::new(), Vec::new());
        for log in logs {
            let decoded = Event::decode(&log.topics, &log.data);
            let Some((id, event)) =
                decoded.filter(|(_, it)| log.address == CAP_CORE || !matches!(it, Event::Created(_)))
            else {
                undecoded.push(log);
                continue;
            };
            let change = orders.entry(id).or_default();
            let step = match event {
                Event::Created(terms) => {
                    change.terms = Some(terms);
                    0
                }
                Event::Paid => 1,
                Event::Delivered => 2,
                Event::Ended(ending) => {
                    change.ending = change.ending.max(Some(ending));
                    3
                }
            };
            change.steps[step].get_or_insert((log.block_number, log.block_timestamp, log.transaction_hash));
            change.last_block = log.block_number;
        }
        Self { orders: orders.into_iter().collect(), undecoded }
    }

    pub fn undecoded(&self) -> u64 {
        self.undecoded.len() as u64
    }

    pub(super) fn is_empty(&self) -> bool {
        self.orders.is_empty() && self.undecoded.is_empty()
    }

    pub(super) async fn store(&self, connection: &mut AnyConnection) -> sqlx::Result<()> {
        macro_rules! keeping {
            ($($column:ident)+) => {
                concat!(
                    "ON CONFLICT (id) DO UPDATE SET last_block = excluded.last_block",
                    $(", ", stringify!($column), " = COALESCE(chain_orders.", stringify!($column), ", excluded.", stringify!($column), ")"),+
                )
            };
        }
        let later_steps = keeping!(ending paid_block paid_at paid_tx delivered_block delivered_at delivered_tx ended_block ended_at ended_tx);
        insert(connection, ["INSERT INTO chain_orders", later_steps], 19, &self.orders, bind_change).await?;
        insert(
            connection,
            ["INSERT INTO undecoded_logs", "ON CONFLICT DO NOTHING"],
            7,
            &self.undecoded,
            bind_log,
        )
        .await
    }
}

fn bind_change<'q>(statement: Statement<'q>, (id, change): &(i64, Change)) -> Statement<'q> {
    let terms = change.terms.as_ref();
    let statement = statement
        .bind(*id)
        .bind(change.last_block.cast_signed())
        .bind(terms.map(|it| key(it.buyer)))
        .bind(terms.map(|it| key(it.provider)))
        .bind(terms.map(|it| it.service.clone()))
        .bind(terms.map(|it| if it.token == USDC { it.price.saturating_to::<i64>() } else { 0 }))
        .bind(change.ending.map(Ending::name));
    change.steps.iter().fold(statement, |statement, step| {
        let statement =
            statement.bind(step.map(|it| it.0.cast_signed())).bind(step.map(|it| it.1.cast_signed()));
        statement.bind(step.map(|it| encode_prefixed(it.2)))
    })
}

fn bind_log<'q>(statement: Statement<'q>, log: &DatedLog) -> Statement<'q> {
    statement
        .bind(log.block_number.cast_signed())
        .bind(log.log_index.cast_signed())
        .bind(log.transaction_hash.to_string())
        .bind(key(log.address))
        .bind(log.topics.first().map(B256::to_string))
        .bind(serde_json::json!(log.topics).to_string())
        .bind(log.data.to_string())
}

impl Journal {
    /// Brings `trades` up to date with the orders that changed from `block` on.
    pub async fn load_trades(&self, block: u64, trades: &mut BTreeMap<u64, Trade>) -> Result<()> {
        const CHANGED: &str = "
            SELECT id, last_block, buyer, provider, service, price, created_tx, paid_at, delivered_at, ending FROM chain_orders
            WHERE last_block >= $1 AND (last_block > $1 OR id > $2) AND buyer IS NOT NULL ORDER BY last_block, id LIMIT $3";
        let (mut after, mut services) = ((block.cast_signed(), -1), HashSet::<Arc<str>>::new());
        loop {
            let rows =
                sqlx::query(CHANGED).bind(after.0).bind(after.1).bind(PAGE).fetch_all(&self.pool).await?;
            let Some(last) = rows.last() else { return Ok(()) };
            after = (last.try_get("last_block")?, last.try_get("id")?);
            for row in &rows {
                let mut trade = trade(row)?;
                match services.get(&trade.service) {
                    Some(shared) => trade.service = shared.clone(),
                    None => drop(services.insert(trade.service.clone())),
                }
                trades.insert(unsigned(row, "id")?, trade);
            }
        }
    }

    /// Those that `wallet` bought or sold with an id under `before`, the newest first, and without names.
    pub async fn orders_of(
        &self,
        wallet: Address,
        before: Option<u64>,
        limit: u32,
    ) -> Result<Vec<OrderLine>> {
        const BOTH: &str = "
            SELECT * FROM (SELECT * FROM chain_orders WHERE provider = $1 AND id < $2 ORDER BY id DESC LIMIT $3) AS sold
            UNION
            SELECT * FROM (SELECT * FROM chain_orders WHERE buyer = $1 AND id < $2 ORDER BY id DESC LIMIT $3) AS bought
            ORDER BY id DESC LIMIT $3";
        let before = before.and_then(|id| i64::try_from(id).ok()).unwrap_or(i64::MAX);
        let query = sqlx::query(BOTH).bind(key(wallet)).bind(before).bind(i64::from(limit));
        Ok(query.try_map(|row| line(&row)).fetch_all(&self.pool).await?)
    }

    /// The commonest kinds of log that could not be decoded.
    pub async fn unknown_events(&self) -> Result<Vec<Unknown>> {
        let unknown = |row: AnyRow| {
            let topic = row.try_get::<Option<String>, _>("topic")?.and_then(|topic| topic.parse().ok());
            Ok(Unknown { topic, logs: unsigned(&row, "logs")?, example_transaction: parsed(&row, "tx")? })
        };
        let query = "SELECT topic, COUNT(*) AS logs, MAX(tx) AS tx FROM undecoded_logs GROUP BY topic ORDER BY logs DESC, topic LIMIT 5";
        Ok(sqlx::query(query).try_map(unknown).fetch_all(&self.pool).await?)
    }
}

fn time(row: &AnyRow, column: &str) -> sqlx::Result<Option<u64>> {
    Ok(row.try_get::<Option<i64>, _>(column)?.map(i64::cast_unsigned))
}

fn trade(row: &AnyRow) -> sqlx::Result<Trade> {
    Ok(Trade {
        buyer: parsed(row, "buyer")?,
        provider: parsed(row, "provider")?,
        service: row.try_get::<&str, _>("service")?.into(),
        price: unsigned(row, "price")?,
        transaction: parsed(row, "created_tx")?,
        paid_at: time(row, "paid_at")?,
        delivered_at: time(row, "delivered_at")?,
        ending: name(row, "ending")?,
    })
}

fn line(row: &AnyRow) -> sqlx::Result<OrderLine> {
    let Trade { buyer, provider, service, price, ending, .. } = trade(row)?;
    let mut steps = Vec::new();
    for [step, at, tx] in STEPS {
        if let Some(time) = time(row, at)? {
            let name = ending.filter(|_| step == "ending").map_or(step, Ending::name).into();
            steps.push(Step { name, time, transaction: parsed(row, tx)? });
        }
    }
    let (id, service, price) = (unsigned(row, "id")?, service.to_string(), U256::from(price));
    Ok(OrderLine { id, buyer, provider, service, price, steps, ..OrderLine::default() })
}
