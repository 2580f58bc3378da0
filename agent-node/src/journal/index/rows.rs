//! Inserts many rows in few statements.

use alloy::primitives::Address;
use sqlx::{Any, AnyConnection, AssertSqlSafe, any::AnyArguments, query::Query};

/// SQLite finds a numbered parameter by walking all of them, so longer statements are slower.
const MAX_PARAMETERS: usize = 400;

pub(super) type Statement<'q> = Query<'q, Any, AnyArguments>;

/// `bind` gives each of a row's `columns` values. `sql` is what stands before the rows and after them.
pub(super) async fn insert<T>(
    connection: &mut AnyConnection,
    sql: [&'static str; 2],
    columns: usize,
    rows: &[T],
    bind: impl for<'q> Fn(Statement<'q>, &T) -> Statement<'q>,
) -> sqlx::Result<()> {
    let mut text = (0, std::sync::Arc::<str>::from(""));
    for rows in rows.chunks(MAX_PARAMETERS / columns) {
        if text.0 != rows.len() {
            let row = |row| {
                Vec::from_iter((1..=columns).map(|column| format!("${}", row * columns + column))).join(",")
            };
            let values = Vec::from_iter((0..rows.len()).map(row)).join("),(");
            text = (rows.len(), format!("{} VALUES ({values}) {}", sql[0], sql[1]).into());
        }
        rows.iter().fold(sqlx::query(AssertSqlSafe(text.1.clone())), &bind).execute(&mut *connection).await?;
    }
    Ok(())
}

/// In lower case, which spares a checksum's hashing.
pub(super) fn key(wallet: Address) -> String {
    alloy::hex::encode_prefixed(wallet)
}
