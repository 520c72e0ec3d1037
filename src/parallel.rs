//! How finely work is worth cutting up.

use std::sync::LazyLock;

/// How many of `count` like items a job should have, for each core to get a dozen jobs. Threads past
/// the number of cores do not count: they only wait for each other, and each job wakes one.
pub(crate) fn job_size(count: usize) -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(usize::MAX, usize::from));
    count.div_ceil(12 * rayon::current_num_threads().min(*CORES)).max(1)
}
