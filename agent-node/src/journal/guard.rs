//! The spend guard. It lives in the journal, so that it holds across restarts and processes.

use sqlx::{Any, Transaction};

use super::{Journal, Record, Result, columns::now, deals};
use crate::{config::Spend, usdc::Usdc};

const DAY_MILLISECONDS: i64 = 24 * 60 * 60 * 1_000;

/// What the purchases that pass a condition cost, other than deal `$1`. Gas counts as it was reserved, or as it was
/// charged if that is more.
macro_rules! cost_where {
    ($condition:literal) => {
        concat!(
            "SELECT CAST(COALESCE(SUM(escrow + CASE WHEN charged > gas THEN charged ELSE gas END), 0) AS BIGINT) FROM (
                SELECT escrow, gas, (
                    SELECT COALESCE(-SUM(amount), 0) FROM movements m
                    WHERE m.wallet = d.wallet AND m.chain_order_id = d.chain_order_id AND kind = 'gas'
                ) AS charged
                FROM deals d WHERE id <> $1 AND ",
            $condition,
            ") AS costs"
        )
    };
}

/// Why a purchase may not go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Denial {
    #[error("It would cost {cost} with gas, and `spend.{key}` leaves {left} of its {cap}.")]
    Cap { key: &'static str, cap: Usdc, left: Usdc, cost: Usdc },
    #[error("The hire was cancelled, or its time ran out.")]
    TooLate,
}

impl Journal {
    /// Saves a purchase only if its hire is still wanted and its cost fits every cap. Nothing may be sent for it,
    /// and its cost may not grow, in any other way.
    pub async fn reserve(&self, purchase: &Record, caps: &Spend) -> Result<Result<(), Denial>> {
        let mut transaction = self.take_turn().await?;
        let run: Option<String> = sqlx::query_scalar("SELECT run FROM hires WHERE id = $1 AND deadline > $2")
            .bind(&purchase.hire)
            .bind(now())
            .fetch_optional(&mut *transaction)
            .await?;
        let Some(run) = run else { return Ok(Err(Denial::TooLate)) };
        let in_run = sqlx::query_scalar(cost_where!("hire IN (SELECT id FROM hires WHERE run = $2)"));
        let in_run: Usdc = in_run.bind(&purchase.id).bind(run).fetch_one(&mut *transaction).await?;
        let today = sqlx::query_scalar(cost_where!(
            "((is_open = 1 AND is_dismissed = 0) OR updated_at > $2) AND escrow + gas > 0"
        ));
        let today: Usdc =
            today.bind(&purchase.id).bind(now() - DAY_MILLISECONDS).fetch_one(&mut *transaction).await?;

        let cost = purchase.escrow + purchase.gas;
        let limits = [
            ("per_order", caps.per_order, Usdc::ZERO),
            ("per_run", caps.per_run, in_run),
            ("daily", caps.daily, today),
        ];
        if let Some((key, cap, spent)) = limits.into_iter().find(|&(_, cap, spent)| spent + cost > cap) {
            return Ok(Err(Denial::Cap { key, cap, left: (cap - spent).max(Usdc::ZERO), cost }));
        }
        deals::upsert(&mut transaction, purchase).await?;
        transaction.commit().await?;
        Ok(Ok(()))
    }

    /// Takes back a purchase's last payment, which CROO is known not to have taken.
    pub async fn retract_payment(&self, purchase: &Record) -> Result<()> {
        let query = sqlx::query("UPDATE deals SET sends = sends - 1 WHERE id = $1 AND sends = $2");
        query.bind(&purchase.id).bind(purchase.sends).execute(&self.pool).await?;
        Ok(())
    }

    /// Lets no further payment leave for a hire. False if one may have left already.
    pub async fn cancel_hire(&self, id: &str) -> Result<bool> {
        let mut transaction = self.take_turn().await?;
        sqlx::query("UPDATE hires SET deadline = 0 WHERE id = $1")
            .bind(id)
            .execute(&mut *transaction)
            .await?;
        let paid = sqlx::query("SELECT id FROM deals WHERE hire = $1 AND sends > 0").bind(id);
        let is_unpaid = paid.fetch_optional(&mut *transaction).await?.is_none();
        transaction.commit().await?;
        Ok(is_unpaid)
    }

    pub(super) async fn take_turn(&self) -> Result<Transaction<'static, Any>> {
        let mut transaction = self.pool.begin().await?;
        sqlx::query("UPDATE guard SET turns = turns + 1").execute(&mut *transaction).await?;
        Ok(transaction)
    }
}
