//! Lays the fragments of one block over each other, in each pixel's own order of depth.
//!
//! Fragments come in the order of their near ends, which is not their order at every pixel: lines that
//! run side by side would take turns to be on top. So a fragment stays *open* for as long as a later
//! one could be level with it, and is compared with each of those, pixel by pixel.
//!
//! A strict order would give a hard, jagged edge where two lines pass through each other. So the
//! share of a pixel that a fragment wins is then spread over the fragments that are about as near, by
//! their coverage. Two that are level get the same whichever is first, and the total stays exact.

use super::fragment::Fragment;
use crate::math::simd::*;

/// The most fragments that are open. Beyond that, the order in which they come decides.
const MAX_OPEN: usize = 48;
/// A closed fragment is kept until all that it was compared with have closed too.
const RING: usize = 2 * MAX_OPEN;
/// Nothing is drawn behind what lets less than this through.
const OPAQUE: f32 = 1e-4;

#[derive(Clone, Copy)]
struct HeldFragment<S: Simd> {
    nearness: Wide<S>,
    per_thickness: Wide<S>,
    coverage: Wide<S>,
    /// What the fragments in front let through. Once it is closed, what it wins for each unit of `density`.
    visibility: Wide<S>,
    /// The coverage of the fragments that are level with it, itself included.
    density: Wide<S>,
    /// What it is given of their winnings, for each unit of its coverage.
    weight: Wide<S>,
    /// Premultiplied by its coverage.
    color: [Wide<S>; 4],
    back: f32,
    /// The number of the first fragment that it was compared with.
    first: usize,
}

pub(super) struct Compositor<S: Simd> {
    /// A ring, which grows only as far as it is needed.
    held: Vec<HeldFragment<S>>,
    /// How many fragments have been added to `color`, have closed, and have come.
    finished: usize,
    closed: usize,
    count: usize,
    /// What the closed fragments let through.
    transmittance: Wide<S>,
    /// Premultiplied light and alpha.
    color: [Wide<S>; 4],
}

/// 1 for fragments that are level, down to 0 for those that are the lesser thickness apart.
#[inline(always)]
fn closeness<S: Simd>(one: &HeldFragment<S>, other: &HeldFragment<S>) -> Wide<S> {
    let gap = (one.nearness - other.nearness).abs();
    (Wide::splat(gap.token(), 1.0) - gap * one.per_thickness.at_least(other.per_thickness))
        .at_least(0.0)
}

impl<S: Simd> Compositor<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = Wide::splat(simd, 0.0);
        let (held, color) = (Vec::new(), [zero; 4]);
        Self { held, finished: 0, closed: 0, count: 0, transmittance: zero + 1.0, color }
    }

    /// Closes the fragments that are wholly in front of this nearness, and says whether anything can show there.
    #[inline(always)]
    pub fn reach(&mut self, nearness: f32) -> bool {
        let closed = self.closed;
        while self.closed < self.count
            && (self.held[self.closed % RING].back > nearness
                || self.count - self.closed >= MAX_OPEN)
        {
            self.close();
        }
        closed == self.closed || self.transmittance.simd_gt(OPAQUE).any_true()
    }

    #[inline(always)]
    pub fn push(&mut self, fragment: Fragment<S>) {
        let Fragment { coverage, total, color, nearness, thickness, back } = fragment;
        if back == f32::INFINITY {
            return;
        }
        let one = Wide::splat(total.token(), 1.0);
        let (per_total, clear) = (one / total, one - coverage);
        let gain = coverage * per_total;
        let mut new = HeldFragment {
            nearness: nearness * per_total,
            per_thickness: total / thickness,
            coverage,
            visibility: self.transmittance,
            density: coverage + 1e-20,
            weight: one,
            color: [color[0] * gain, color[1] * gain, color[2] * gain, color[3] * gain],
            back,
            first: self.closed,
        };
        for number in self.closed..self.count {
            let old = &mut self.held[number % RING];
            let (is_ahead, level) = (new.nearness.simd_gt(old.nearness), closeness(&new, old));
            old.visibility *= is_ahead.select(clear, one);
            new.visibility *= is_ahead.select(one, one - old.coverage);
            old.density += level * coverage;
            new.density += level * old.coverage;
        }
        match self.held.get_mut(self.count % RING) {
            Some(place) => *place = new,
            None => self.held.push(new),
        }
        self.count += 1;
    }

    /// Adds light that nothing can hide, which takes no comparing.
    #[inline(always)]
    pub fn add(&mut self, fragment: Fragment<S>) {
        for channel in 0..4 {
            self.color[channel] += fragment.color[channel];
        }
    }

    #[inline(always)]
    fn close(&mut self) {
        let own = self.held[self.closed % RING];
        self.finish_before(own.first);
        let won = own.coverage * own.visibility / own.density;
        let mut weight = won;
        for number in own.first..self.closed {
            let old = &mut self.held[number % RING];
            let level = closeness(&own, old);
            old.weight += level * won;
            weight += level * old.visibility;
        }
        let place = &mut self.held[self.closed % RING];
        (place.visibility, place.weight) = (won, weight);
        // The floor keeps it from becoming a slow subnormal number.
        self.transmittance = (self.transmittance * (-own.coverage + 1.0)).at_least(1e-12);
        self.closed += 1;
    }

    #[inline(always)]
    fn finish_before(&mut self, number: usize) {
        while self.finished < number {
            let own = &self.held[self.finished % RING];
            for channel in 0..4 {
                self.color[channel] += own.color[channel] * own.weight;
            }
            self.finished += 1;
        }
    }

    /// The block's premultiplied light and alpha. The next block starts empty.
    #[inline(always)]
    pub fn take(&mut self) -> [Wide<S>; 4] {
        while self.closed < self.count {
            self.close();
        }
        self.finish_before(self.count);
        let zero = Wide::splat(self.transmittance.token(), 0.0);
        (self.finished, self.closed, self.count, self.transmittance) = (0, 0, 0, zero + 1.0);
        std::mem::replace(&mut self.color, [zero; 4])
    }
}
