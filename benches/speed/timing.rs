//! What our side and the peers share: the inputs, and how a piece of work is timed.

use std::time::{Duration, Instant};

pub const POINTS: usize = 1_000_000;
pub const WIDTH: usize = 1920;
pub const HEIGHT: usize = 1080;
pub const SCALE: f32 = 0.004;

/// Numbers spread evenly from 0 to 1.
pub fn uniform(mut state: u64) -> impl FnMut() -> f32 {
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 40) as f32 / (1 << 24) as f32
    }
}

/// The x, y and z of the scattered points.
pub fn scattered() -> [Vec<f32>; 3] {
    let mut next = uniform(1);
    [(); 3].map(|()| (0..POINTS).map(|_| 100.0 * next()).collect())
}

/// The median seconds of as many runs as fit in half a second, and at least one.
pub fn median_seconds(mut work: impl FnMut()) -> f64 {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.is_empty() || start.elapsed() < Duration::from_millis(500) {
        let run = Instant::now();
        work();
        times.push(run.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
