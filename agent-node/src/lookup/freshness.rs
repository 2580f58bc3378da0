//! How far the index has read, and what its reader must know of that.

use capo_core::{
    reputation::{Freshness, Totals},
    text::{count, duration, grouped},
};
use jiff::Timestamp;

use crate::journal::{Journal, JournalError, View};

/// Figures that are older than this are not current.
const MAX_AGE_SECONDS: u64 = 600;

pub(super) async fn read(journal: &Journal) -> Result<(Freshness, Totals), JournalError> {
    let Some(state) = journal.index_state().await? else {
        let warnings = vec!["Nothing has been indexed yet. The node's log says why, if this lasts.".into()];
        return Ok((Freshness { warnings, ..Freshness::default() }, Totals::default()));
    };
    let (cursor, totals) =
        (journal.cursor().await?, journal.view::<Totals>(View::Totals).await?.unwrap_or_default());
    let (sums, read) = (cursor.map(|it| it.sums).unwrap_or_default(), cursor.map(|it| it.block));
    let (block, read_block) =
        (if state.is_stale { state.published } else { read }, read.map_or(state.from_block, |it| it.number));
    let age = block.map(|block| Timestamp::now().as_second().cast_unsigned().saturating_sub(block.timestamp));
    let is_recent = age.is_some_and(|age| age <= MAX_AGE_SECONDS);

    let mut warnings = Vec::from_iter(state.problem);
    let blocks = state.head_block.saturating_sub(state.from_block).max(1);
    match (age, 100 * read_block.saturating_sub(state.from_block) / blocks) {
        _ if is_recent => {}
        (Some(age), 100..) => warnings.push(format!("These figures are {} old.", duration(age))),
        (_, done) => warnings.push(format!(
            "The index has read {}% of the blocks, so its figures are not whole.",
            done.min(99)
        )),
    }
    // An empty market and one that cannot be read must not look alike.
    let is_unreadable = sums.logs > 0 && totals.orders == 0 && block.is_some();
    let undecoded = count(sums.undecoded, "log");
    if is_unreadable {
        warnings.push(format!(
            "CROO's contracts have {} and no order that Capo can decode. Their events are not the ones that Capo knows, \
             so this is not an empty market.",
            count(sums.logs, "log")
        ));
    } else if sums.undecoded > 0 {
        warnings.push(format!(
            "{undecoded} of {} could not be decoded, and no figure includes them.",
            grouped(&sums.logs.to_string())
        ));
    }
    if totals.missing_orders > 0 {
        warnings
            .push(format!("The index lacks {}, going by their ids.", count(totals.missing_orders, "order")));
    }
    let freshness = Freshness {
        chain_id: state.chain_id,
        block,
        from_block: state.from_block,
        read_block,
        head_block: state.head_block,
        logs: sums.logs,
        undecoded_logs: sums.undecoded,
        is_current: is_recent && !is_unreadable,
        warnings,
    };
    Ok((freshness, totals))
}
