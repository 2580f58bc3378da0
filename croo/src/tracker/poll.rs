//! One round of polling.

use std::collections::{HashMap, HashSet};

use futures::future::join_all;

use super::{Tracker, register::Place};
use crate::{
    Error,
    pages::{PAGE_SIZE, gather},
    wire::{Filter, NegotiationStatus, Order, OrderStatus, Side},
};

/// Rare cases are looked for only once in this many rounds.
const SLOW: u32 = 15;

impl Tracker {
    pub(super) async fn poll(&self, round: u64) -> Result<(), Error> {
        let is_slow_round = round.is_multiple_of(SLOW.into());
        let mut lists: HashMap<(Side, Place), HashSet<String>> = HashMap::new();
        for (id, entry) in &self.register().0 {
            lists.entry((entry.side, entry.place.clone())).or_default().insert(id.clone());
        }
        if self.0.inbox.is_some() {
            let owed =
                OrderStatus::OWED.into_iter().filter(|status| is_slow_round || *status == OrderStatus::Paid);
            for place in owed.map(Place::Order).chain([Place::Pending]) {
                lists.entry((Side::Provider, place)).or_default();
            }
        }
        self.recheck_the_stalest();
        let checks =
            lists.into_iter().map(|((side, place), ids)| self.check(side, place, ids, is_slow_round));
        join_all(checks).await.into_iter().collect()
    }

    /// Nudges those of `expected` that have left `place`, and offers what waits there for a provider.
    async fn check(
        &self,
        side: Side,
        place: Place,
        mut expected: HashSet<String>,
        is_slow_round: bool,
    ) -> Result<(), Error> {
        let (client, filter) = (self.client(), Filter::new(side));
        // Each item's status is checked too, in case a filter is ignored.
        let listed: Result<Vec<(String, Option<String>)>, Error> = match &place {
            Place::Ended => return Ok(()),
            Place::Unlinked => return self.link(side, &expected, is_slow_round).await,
            Place::Unknown => Ok(Vec::new()),
            Place::Pending => {
                // Anyone can open negotiations for nothing, so only a page of their requirements is held at once.
                let filter = &filter.status(NegotiationStatus::Pending);
                let page = |page| async move {
                    let items = client.negotiations(filter, page, PAGE_SIZE).await?.into_iter();
                    Ok(items.map(|it| (it.negotiation_id, it.status)).collect())
                };
                gather(page, |(id, _)| (id, None), None).await.map(|all| {
                    let pending = all.into_iter().filter(|(_, status)| *status == NegotiationStatus::Pending);
                    pending.map(|(id, _)| (id, None)).collect()
                })
            }
            Place::Order(status) => client.all_orders(&filter.status(status), None).await.map(|all| {
                all.into_iter()
                    .filter(|it| it.status == *status)
                    .map(|it| (it.negotiation_id, Some(it.order_id)))
                    .collect()
            }),
        };
        let is_open =
            matches!(&place, Place::Pending) || matches!(&place, Place::Order(status) if status.is_owed());
        let listed = match listed {
            // A status that CROO reports, and will not filter by, leaves each deal to fetch itself.
            Err(Error::Refused(refusal)) if refusal.status == 400 && !is_essential(&place) => Vec::new(),
            listed => listed?,
        };
        for (negotiation_id, order_id) in listed {
            if !expected.remove(&negotiation_id) && side == Side::Provider && is_open {
                self.wake_or_offer(&place, &negotiation_id, order_id.as_deref());
            }
        }
        let register = self.register();
        let moved = expected.iter().filter_map(|id| register.0.get(id)).filter(|entry| entry.place == place);
        moved.for_each(super::register::Entry::nudge);
        Ok(())
    }

    fn wake_or_offer(&self, place: &Place, negotiation_id: &str, order_id: Option<&str>) {
        let is_elsewhere = self.register().0.get(negotiation_id).map(|entry| entry.place != *place);
        match is_elsewhere {
            Some(true) => drop(self.register().hint(negotiation_id, order_id)),
            Some(false) => {}
            None => self.offer(negotiation_id, order_id),
        }
    }

    /// Looks for the orders of accepted negotiations among the new ones, and now and then among all.
    async fn link(&self, side: Side, wanted: &HashSet<String>, is_slow_round: bool) -> Result<(), Error> {
        let since = wanted.iter().map(|id| self.register().0.get(id)?.since).min().flatten();
        let filter = Filter::new(side);
        let filter = if is_slow_round { filter } else { filter.status(OrderStatus::Created) };
        for Order { negotiation_id, order_id, .. } in self.client().all_orders(&filter, since).await? {
            if wanted.contains(&negotiation_id) {
                self.register().hint(&negotiation_id, Some(&order_id));
            }
        }
        Ok(())
    }

    /// A deal that moved and came back between two polls is still in its list, so each is fetched in its turn.
    fn recheck_the_stalest(&self) {
        let mut register = self.register();
        let open = register.0.values_mut().filter(|entry| entry.place != Place::Ended);
        if let Some(entry) = open.min_by_key(|entry| entry.fetched_at)
            && entry.fetched_at.elapsed() > self.0.options.poll * SLOW
        {
            entry.fetched_at = tokio::time::Instant::now();
            entry.nudge();
        }
    }
}

/// Without these lists a provider would miss work, so their failure must show.
fn is_essential(place: &Place) -> bool {
    matches!(place, Place::Pending | Place::Order(OrderStatus::Paid))
}
