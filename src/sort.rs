//! Stable sorts for code that is not in a frame's inner loops.
//!
//! Each call of `slice::sort_by` compiles a whole sort of its own. These sort positions, so that one
//! serves all their callers.

use std::cmp::Ordering;

/// As `slice::sort_by`.
pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (a, b) in swaps(items.len(), &|a, b| compare(&items[a], &items[b])) {
        items.swap(a, b);
    }
}

/// As `slice::sort_by_cached_key`: `key` is called once for each item.
pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let keys: Vec<K> = items.iter().map(key).collect();
    for (a, b) in swaps(items.len(), &|a, b| keys[a].cmp(&keys[b])) {
        items.swap(a, b);
    }
}

/// The swaps that put `count` items in order, given how the items at two positions compare.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::new();
    // The first item of each cycle is carried along it, and leaves the right one at every position.
    for start in 0..count {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start || source == at {
                break;
            }
            swaps.push((at, source));
            at = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn both_give_the_order_of_the_standard_stable_sort() {
        let mut random = Random::new(1, 0);
        for count in (0..40).chain([1000]) {
            let items: Vec<_> = (0..count).map(|i| ((9.0 * random.unit()) as u8, i)).collect();
            let [mut wanted, mut compared, mut keyed] = [(); 3].map(|()| items.clone());
            wanted.sort_by_key(|item| item.0);
            by(&mut compared, |a, b| a.0.cmp(&b.0));
            by_key(&mut keyed, |item| item.0);
            assert_eq!([&compared, &keyed], [&wanted; 2]);
        }
    }
}
