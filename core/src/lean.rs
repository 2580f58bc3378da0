//! Stand-ins for library generics that are compiled again for each type, at a few kilobytes of the browser's
//! download each time.

use std::{cmp::Ordering, future::poll_fn, task::Poll};

use futures::future::maybe_done;

/// As `futures::future::join_all`, less its machinery for thousands of futures.
pub(crate) async fn join_all<F: Future>(futures: impl IntoIterator<Item = F>) -> Vec<F::Output> {
    let mut futures: Vec<_> = futures.into_iter().map(|future| Box::pin(maybe_done(future))).collect();
    poll_fn(|context| {
        let waiting = futures.iter_mut().map(|future| future.as_mut().poll(context)).filter(Poll::is_pending);
        if waiting.count() == 0 { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
    futures.iter_mut().filter_map(|future| future.as_mut().take_output()).collect()
}

/// As a set's `insert`, for a short list.
pub(crate) fn add_new<T: PartialEq + Clone>(seen: &mut Vec<T>, item: &T) -> bool {
    let is_new = !seen.contains(item);
    seen.extend(is_new.then(|| item.clone()));
    is_new
}

/// As `collect`, which would sort first.
#[cfg(feature = "simulate")]
pub(crate) fn set_of<T: Ord>(items: impl IntoIterator<Item = T>) -> std::collections::BTreeSet<T> {
    let mut set = std::collections::BTreeSet::new();
    set.extend(items);
    set
}

pub(crate) trait OrderBy<T> {
    /// As `sort_by_key`.
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> OrderBy<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        for (a, b) in swaps(self.len(), &|a, b| key(&self[a]).cmp(&key(&self[b]))) {
            self.swap(a, b);
        }
    }
}

/// The exchanges that put `count` items in order.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    let mut swaps = Vec::new();
    for start in 0..count {
        // The item from `start` moves along its cycle, and leaves each place filled.
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swaps.push((place, source));
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use futures::{FutureExt, channel::oneshot, executor::block_on};
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn joined_futures_run_together_and_answer_in_order() {
        let (sender, receiver) = oneshot::channel();
        let first = async { receiver.await.unwrap() }.boxed();
        let second = async { sender.send(1).map_or(0, |()| 2) }.boxed();
        assert_eq!(block_on(join_all([first, second])), [1, 2]);
    }

    proptest! {
        #[test]
        fn it_agrees_with_the_standard_sort(mut items: Vec<(u8, u8)>) {
            let mut expected = items.clone();
            expected.sort_by_key(|&(key, _)| key % 8);
            items.order_by(|&(key, _)| key % 8);
            prop_assert_eq!(items, expected);
        }
    }
}
