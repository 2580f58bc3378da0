//! One stable sort for every type. The standard library's is compiled again for each key, and the browser
//! downloads them all.

use std::cmp::Ordering;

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
    use proptest::prelude::*;

    use super::*;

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
