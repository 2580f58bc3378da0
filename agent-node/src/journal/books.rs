//! The wallets' USDC, as the chain shows it.

use std::time::Duration;

use alloy::primitives::{Address, B256};
use serde::Serialize;
use sqlx::{AnyConnection, FromRow, Row, any::AnyRow};

use super::{
    Journal, Result,
    columns::{name, now, parsed},
};
use crate::usdc::Usdc;

named! {
    pub enum MovementKind {
        /// To or from CROO's vault: a payment, a refund or an earning.
        Escrow = "escrow",
        Gas = "gas",
        /// Anything else, such as a deposit.
        Transfer = "transfer",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Movement {
    pub hash: B256,
    /// Of its log in the receipt.
    pub place: i64,
    pub wallet: Address,
    pub block: i64,
    pub kind: MovementKind,
    /// Negative if it left.
    pub amount: Usdc,
    pub chain_order_id: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Wallet {
    pub agent: String,
    pub address: Address,
    /// When it was last read.
    pub balance: Option<Usdc>,
    /// How much more that was than its opening balance and its movements make.
    pub unexplained: Option<Usdc>,
}

impl Journal {
    pub async fn add_wallet(&self, agent: &str, address: Address) -> Result<()> {
        let query =
            sqlx::query("INSERT INTO wallets (agent, address) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        query.bind(agent).bind(address.to_string()).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn wallets(&self) -> Result<Vec<Wallet>> {
        Ok(sqlx::query_as("SELECT * FROM wallets ORDER BY agent").fetch_all(&self.pool).await?)
    }

    /// Holds a wallet's balance at a block against its books, and gives what they do not explain. The first opens them.
    pub async fn reconcile(&self, wallet: Address, block: u64, balance: Usdc) -> Result<Usdc> {
        const OPEN: &str = "UPDATE wallets SET opening_block = $2, opening_balance = $3 WHERE address = $1 AND opening_block IS NULL";
        const COMPARE: &str = "
            UPDATE wallets SET balance = $3, unexplained = $3 - opening_balance - (
                SELECT COALESCE(SUM(amount), 0) FROM movements WHERE wallet = $1 AND block > opening_block AND block <= $2
            )
            WHERE address = $1 RETURNING unexplained";
        let (wallet, block) = (wallet.to_string(), block.cast_signed());
        sqlx::query(OPEN).bind(&wallet).bind(block).bind(balance).execute(&self.pool).await?;
        let compared =
            sqlx::query_scalar(COMPARE).bind(wallet).bind(block).bind(balance).fetch_all(&self.pool).await?;
        Ok(compared.first().copied().unwrap_or_default())
    }

    pub async fn add_transactions(&self, hashes: Vec<B256>) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        file(&mut transaction, hashes).await?;
        Ok(transaction.commit().await?)
    }

    /// Those whose receipts it is time to ask for.
    pub async fn unbooked(&self, limit: i64) -> Result<Vec<B256>> {
        let query =
            sqlx::query("SELECT hash FROM transactions WHERE read_at <= $1 ORDER BY read_at LIMIT $2");
        Ok(query.bind(now()).bind(limit).try_map(|row| parsed(&row, "hash")).fetch_all(&self.pool).await?)
    }

    /// Books each transaction that has a receipt. The longer one has had none, the longer until it is asked for again.
    pub async fn book(&self, read: &[(B256, Option<Vec<Movement>>)], least_wait: Duration) -> Result<()> {
        const PUT_OFF: &str = "UPDATE transactions SET read_at = $2 + ($2 - seen_at) / 4 WHERE hash = $1 AND read_at IS NOT NULL";
        const INSERT: &str = "
            INSERT INTO movements (hash, place, wallet, block, kind, amount, chain_order_id)
            VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING";
        let soonest = (jiff::Timestamp::now() + least_wait).as_millisecond();
        let mut transaction = self.pool.begin().await?;
        for (hash, movements) in read {
            let mark = match movements {
                Some(_) => sqlx::query("UPDATE transactions SET read_at = NULL WHERE hash = $1")
                    .bind(hash.to_string()),
                None => sqlx::query(PUT_OFF).bind(hash.to_string()).bind(soonest),
            };
            mark.execute(&mut *transaction).await?;
            for movement in movements.iter().flatten() {
                sqlx::query(INSERT)
                    .bind(movement.hash.to_string())
                    .bind(movement.place)
                    .bind(movement.wallet.to_string())
                    .bind(movement.block)
                    .bind(movement.kind.name())
                    .bind(movement.amount)
                    .bind(&movement.chain_order_id)
                    .execute(&mut *transaction)
                    .await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    pub async fn movements(&self) -> Result<Vec<Movement>> {
        Ok(sqlx::query_as("SELECT * FROM movements ORDER BY block, hash, place")
            .fetch_all(&self.pool)
            .await?)
    }
}

pub(super) async fn file(connection: &mut AnyConnection, hashes: Vec<B256>) -> sqlx::Result<()> {
    for hash in hashes {
        sqlx::query(
            "INSERT INTO transactions (hash, seen_at, read_at) VALUES ($1, $2, $2) ON CONFLICT DO NOTHING",
        )
        .bind(hash.to_string())
        .bind(now())
        .execute(&mut *connection)
        .await?;
    }
    Ok(())
}

impl FromRow<'_, AnyRow> for Wallet {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            agent: row.try_get("agent")?,
            address: parsed(row, "address")?,
            balance: row.try_get("balance")?,
            unexplained: row.try_get("unexplained")?,
        })
    }
}

impl FromRow<'_, AnyRow> for Movement {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            hash: parsed(row, "hash")?,
            place: row.try_get("place")?,
            wallet: parsed(row, "wallet")?,
            block: row.try_get("block")?,
            kind: name(row, "kind")?,
            amount: row.try_get("amount")?,
            chain_order_id: row.try_get("chain_order_id")?,
        })
    }
}
