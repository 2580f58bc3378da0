//! Lists across all their pages. CROO documents neither their order nor their largest page.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};

use crate::{
    Client, Error,
    wire::{Filter, Negotiation, Order},
};

/// The largest that is known to work.
pub(crate) const PAGE_SIZE: u32 = 50;
/// The official SDK's page. A server that caps pages will not cap them below this, so a shorter one is the last.
const LEAST_FULL_PAGE: usize = 20;
const MAX_PAGES: u32 = 1_000;
/// How far CROO's clock may be behind ours.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(10);

impl Client {
    /// Every negotiation that matches. With `since`, older ones may be left out.
    pub async fn all_negotiations(
        &self,
        filter: &Filter,
        since: Option<Timestamp>,
    ) -> Result<Vec<Negotiation>, Error> {
        let page = |page| self.negotiations(filter, page, PAGE_SIZE);
        gather(page, |it| (&it.negotiation_id, it.created_time), since).await
    }

    /// Every order that matches. With `since`, older ones may be left out.
    pub async fn all_orders(&self, filter: &Filter, since: Option<Timestamp>) -> Result<Vec<Order>, Error> {
        gather(|page| self.orders(filter, page, PAGE_SIZE), |it| (&it.order_id, it.created_time), since).await
    }
}

/// Reads pages until one is short, repeats itself, or shows that the rest are older than `since`.
pub(crate) async fn gather<T, Page: Future<Output = Result<Vec<T>, Error>>>(
    page: impl Fn(u32) -> Page,
    describe: fn(&T) -> (&String, Option<Timestamp>),
    since: Option<Timestamp>,
) -> Result<Vec<T>, Error> {
    let horizon = since.and_then(|since| since.checked_sub(CLOCK_SKEW).ok());
    let (mut all, mut ids) = (Vec::new(), HashSet::new());
    for number in 1..=MAX_PAGES {
        let items = page(number).await?;
        let times: Option<Vec<Timestamp>> = items.iter().map(|item| describe(item).1).collect();
        let is_past = times.is_some_and(|times| {
            times.is_sorted_by(|a, b| a >= b)
                && times.first() > times.last()
                && times.last().copied() < horizon
        });
        let (is_short, known) = (items.len() < LEAST_FULL_PAGE, all.len());
        all.extend(items.into_iter().filter(|item| ids.insert(describe(item).0.clone())));
        if is_short || is_past || all.len() == known {
            return Ok(all);
        }
    }
    Err(Error::TooLarge)
}

#[cfg(test)]
mod tests {
    use std::{cell::Cell, future::ready};

    use super::*;

    /// Gives the minutes of the items that were read, and the number of requests.
    async fn read(minutes: Vec<i64>, cap: usize, since: Option<i64>) -> (usize, u32) {
        let time = |minute: i64| Timestamp::from_second(60 * minute).unwrap();
        let items: Vec<_> = minutes.into_iter().map(|minute| (minute.to_string(), time(minute))).collect();
        let requests = Cell::new(0);
        let page = |number: u32| {
            requests.set(number);
            ready(Ok(items.chunks(cap).nth(number as usize - 1).unwrap_or_default().to_vec()))
        };
        (gather(page, |(id, time)| (id, Some(*time)), since.map(time)).await.unwrap().len(), requests.get())
    }

    #[tokio::test]
    async fn a_list_is_read_whole_whatever_its_order_and_cap() {
        assert_eq!(read((0..105).collect(), 50, None).await, (105, 3));
        assert_eq!(read((0..105).collect(), 20, None).await, (105, 6));
        assert_eq!(read((0..500).collect(), 50, Some(490)).await, (500, 11));
    }

    #[tokio::test]
    async fn a_list_with_the_newest_first_is_read_only_as_far_back_as_asked() {
        assert_eq!(read((0..500).rev().collect(), 50, Some(440)).await, (100, 2));
    }
}
