//! The journal as an operator reads it.

use serde::Serialize;
use sqlx::{FromRow, Row, any::AnyRow};

use super::{Journal, Record, Result, Wallet, columns::now};
use crate::usdc::Usdc;

/// CROO refunds an order at its deadline, so one that is open for this long after it is stuck.
const GRACE_MILLISECONDS: i64 = 10 * 60 * 1_000;
const OVERDUE: &str = "A payment was sent for it, and it is long past its deadline with no end on record. \
    Check that the node runs, and then look for the order on CROO.";

/// Deals with what each has brought in.
macro_rules! lines {
    ($($rest:tt)+) => {
        concat!(
            "SELECT d.*, (
                SELECT CAST(COALESCE(SUM(amount), 0) AS BIGINT) FROM movements m
                WHERE m.wallet = d.wallet AND m.chain_order_id = d.chain_order_id
            ) AS net FROM deals d ",
            $($rest)+
        )
    };
}

/// `$1` is the deadline that is too long ago.
macro_rules! troubled {
    () => {
        "WHERE (needs_person = 1 OR (is_open = 1 AND due_at < $1)) AND is_dismissed = 0 "
    };
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub totals: Totals,
    pub wallets: Vec<Wallet>,
    pub needs_person: Vec<Line>,
    /// The newest first.
    pub orders: Vec<Line>,
}

#[derive(Debug, Serialize, FromRow)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    /// After CROO's fee.
    pub earned: Usdc,
    /// Less refunds.
    pub hires: Usdc,
    pub gas: Usdc,
    pub net_profit: Usdc,
    pub orders: i64,
    pub open_orders: i64,
    /// Transactions whose receipts have not been read, and which the sums lack.
    pub unbooked: i64,
}

#[derive(Debug, Serialize)]
pub struct Line {
    #[serde(flatten)]
    pub record: Record,
    /// What it has brought in so far, after gas.
    pub net: Usdc,
}

impl Journal {
    /// With at most `limit` deals in each list, and without their deliveries.
    pub async fn overview(&self, limit: u32) -> Result<Overview> {
        let newest = sqlx::query_as(lines!("ORDER BY created_at DESC LIMIT $1")).bind(i64::from(limit));
        let troubled = sqlx::query_as(lines!(troubled!(), "ORDER BY created_at DESC LIMIT $2"));
        let troubled = troubled.bind(now() - GRACE_MILLISECONDS).bind(i64::from(limit));
        let (mut orders, mut needs_person): (Vec<Line>, Vec<Line>) =
            (newest.fetch_all(&self.pool).await?, troubled.fetch_all(&self.pool).await?);
        orders.iter_mut().chain(&mut needs_person).for_each(|line| line.record.delivery = None);
        Ok(Overview { totals: self.totals().await?, wallets: self.wallets().await?, needs_person, orders })
    }

    pub async fn totals(&self) -> Result<Totals> {
        const TOTALS: &str = "
            SELECT
                CAST(COALESCE(SUM(CASE WHEN heading = 'earned' THEN amount END), 0) AS BIGINT) AS earned,
                CAST(COALESCE(SUM(CASE WHEN heading = 'hires' THEN -amount END), 0) AS BIGINT) AS hires,
                CAST(COALESCE(SUM(CASE WHEN heading = 'gas' THEN -amount END), 0) AS BIGINT) AS gas,
                CAST(COALESCE(SUM(amount), 0) AS BIGINT) AS net_profit,
                (SELECT COUNT(*) FROM deals) AS orders,
                (SELECT COUNT(*) FROM deals WHERE is_open = 1) AS open_orders,
                (SELECT COUNT(*) FROM transactions WHERE read_at IS NOT NULL) AS unbooked
            FROM (
                SELECT amount, CASE
                    WHEN kind = 'gas' THEN 'gas'
                    WHEN amount < 0 OR EXISTS (
                        SELECT 1 FROM movements paid
                        WHERE paid.wallet = m.wallet AND paid.chain_order_id = m.chain_order_id
                            AND paid.kind = 'escrow' AND paid.amount < 0
                    ) THEN 'hires'
                    ELSE 'earned'
                END AS heading
                FROM movements m WHERE kind <> 'transfer'
            ) AS headed";
        Ok(sqlx::query_as(TOTALS).fetch_one(&self.pool).await?)
    }

    /// The ids of the deals that need a person.
    pub async fn troubled(&self) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(concat!("SELECT id FROM deals ", troubled!()));
        Ok(query.bind(now() - GRACE_MILLISECONDS).fetch_all(&self.pool).await?)
    }

    /// The deals that have an id which starts with `prefix`: their own, their hire's or their order's.
    pub async fn find(&self, prefix: &str) -> Result<Vec<Line>> {
        let query = sqlx::query_as(lines!(
            "WHERE $1 IN (SUBSTR(id, 1, LENGTH($1)), SUBSTR(hire, 1, LENGTH($1)), SUBSTR(order_id, 1, LENGTH($1)))
             ORDER BY created_at LIMIT 100"
        ));
        Ok(query.bind(prefix).fetch_all(&self.pool).await?)
    }

    /// Records that a person has seen to a deal.
    pub async fn dismiss(&self, id: &str) -> Result<()> {
        let query = sqlx::query(concat!("UPDATE deals SET is_dismissed = 1 ", troubled!(), "AND id = $2"));
        query.bind(now() - GRACE_MILLISECONDS).bind(id).execute(&self.pool).await?;
        Ok(())
    }
}

impl FromRow<'_, AnyRow> for Line {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let mut record = Record::from_row(row)?;
        let is_late = record.due_at.is_some_and(|due| due.as_millisecond() < now() - GRACE_MILLISECONDS);
        if is_late && record.stage.is_open() && !record.needs_person {
            record.note = OVERDUE.into();
        }
        Ok(Self { record, net: row.try_get("net")? })
    }
}
