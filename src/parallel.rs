//! Loops that run on all cores.
//!
//! Rayon's own parallel iterators compile its whole scheduler again for each closure. These list their items first, and
//! share one `join`. So an item should be worth a job: a row, a tile or a batch, and not a pixel.

use std::sync::LazyLock;

/// How many of `count` like items a job should have, for each core to get a dozen jobs. Threads past
/// the number of cores do not count: they only wait for each other, and each job wakes one.
pub(crate) fn job_size(count: usize) -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(usize::MAX, usize::from));
    count.div_ceil(12 * rayon::current_num_threads().min(*CORES)).max(1)
}

pub(crate) trait InParallel: Iterator<Item: Send> + Sized {
    fn in_parallel(self) -> Parallel<Self::Item> {
        let mut items = Vec::with_capacity(self.size_hint().0);
        for item in self {
            items.push(Some(item));
        }
        Parallel { items, min_len: 1 }
    }
}

impl<I: Iterator<Item: Send>> InParallel for I {}

/// Items that wait for their turn. The methods are named after those of rayon's iterators.
#[must_use]
pub(crate) struct Parallel<T> {
    items: Vec<Option<T>>,
    min_len: usize,
}

impl<T: Send> Parallel<T> {
    /// Gives no job fewer items than this, unless there are no more in all.
    pub fn with_min_len(self, min_len: usize) -> Self {
        Self { min_len: min_len.max(1), ..self }
    }

    pub fn for_each(self, work: impl Fn(T) + Sync) {
        self.for_each_init(|| (), |(), item| work(item));
    }

    /// Each job makes its buffers with `init`, and uses them for all of its items.
    pub fn for_each_init<B>(self, init: impl Fn() -> B + Sync, work: impl Fn(&mut B, T) + Sync) {
        self.for_each_job(|job| {
            let mut buffers = init();
            for item in job {
                work(&mut buffers, item);
            }
        });
    }

    pub fn for_each_job(mut self, work: impl Fn(Job<T>) + Sync) {
        let job = |items: &mut [Option<T>]| work(Job(items.iter_mut()));
        divide(&mut self.items, Division::new(self.min_len), false, &job);
    }

    /// The results are in the order of the items.
    pub fn map<R: Send>(self, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        self.map_init(|| (), |(), item| work(item))
    }

    pub fn map_init<B, R: Send>(
        self,
        init: impl Fn() -> B + Sync,
        work: impl Fn(&mut B, T) -> R + Sync,
    ) -> Vec<R> {
        let mut results: Vec<Option<R>> = self.items.iter().map(|_| None).collect();
        let pairs = results.iter_mut().zip(self.items).in_parallel().with_min_len(self.min_len);
        pairs.for_each_init(init, |buffers, (result, item)| {
            *result = item.map(|item| work(buffers, item))
        });
        results.into_iter().map(|result| result.expect("every job has run")).collect()
    }
}

/// Items that follow each other, and that one thread is to take.
pub(crate) struct Job<'a, T>(std::slice::IterMut<'a, Option<T>>);

impl<T> Iterator for Job<'_, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.next()?.take()
    }
}

/// How much further work is to be cut up. The rule is rayon's: about two jobs for each thread, and
/// as many again from a part that an idle thread has stolen.
#[derive(Clone, Copy)]
struct Division {
    splits: usize,
    min_len: usize,
}

impl Division {
    fn new(min_len: usize) -> Self {
        Self { splits: rayon::current_num_threads(), min_len }
    }

    /// That of each half of `len` items, if they are to be halved.
    fn halved(self, len: usize, is_stolen: bool) -> Option<Self> {
        let least = if is_stolen { rayon::current_num_threads() } else { 0 };
        let halves = Self { splits: least.max(self.splits / 2), ..self };
        (len / 2 >= self.min_len && (is_stolen || self.splits > 0)).then_some(halves)
    }
}

fn divide<T: Send>(
    items: &mut [T],
    division: Division,
    is_stolen: bool,
    job: &(dyn Fn(&mut [T]) + Sync),
) {
    let Some(halves) = division.halved(items.len(), is_stolen) else { return job(items) };
    let (first, second) = items.split_at_mut(items.len() / 2);
    join(&mut |is_stolen| divide(first, halves, is_stolen, job), &mut |is_stolen| {
        divide(second, halves, is_stolen, job)
    });
}

/// Runs both, and tells each whether another thread has taken it.
#[inline(never)]
fn join(first: &mut (dyn FnMut(bool) + Send), second: &mut (dyn FnMut(bool) + Send)) {
    rayon::join_context(|job| first(job.migrated()), |job| second(job.migrated()));
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn on_threads<R: Send>(count: usize, work: impl FnOnce() -> R + Send) -> R {
        rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work)
    }

    #[test]
    fn results_are_in_order_and_no_job_is_too_small() {
        for (threads, count, min_len) in
            [(1, 0, 1), (3, 1, 0), (4, 7, 8), (5, 1001, 1), (8, 1001, 40)]
        {
            let numbered =
                |before: &mut usize, item| (item, std::mem::replace(before, *before + 1));
            let all = on_threads(threads, || {
                (0..count).in_parallel().with_min_len(min_len).map_init(|| 0, numbered)
            });
            assert!(all.iter().map(|own| own.0).eq(0..count));
            let mut jobs = all.chunk_by(|_, next| next.1 > 0);
            assert!(jobs.all(|job| job.len() >= min_len.min(count)), "{threads} threads");
        }
    }

    #[test]
    fn every_thread_gets_work() {
        let all_at_once = Barrier::new(4);
        let leaders =
            on_threads(4, || (0..4).in_parallel().map(|_| all_at_once.wait().is_leader()));
        assert_eq!(leaders.iter().filter(|&&is_leader| is_leader).count(), 1);
    }
}
