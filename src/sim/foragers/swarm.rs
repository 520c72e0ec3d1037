//! All the foragers: their births, their order, and what they keep out of.

use std::fmt;

use super::batch::{BATCH, Batch, Scratch, luck};
use super::behaviour::Behaviour;
use super::surroundings::Surroundings;
use crate::flow::{Barrier, Context, Field, Mask, barriers_and_obstacles};
use crate::math::simd::vectorized;
use crate::math::{Point, Random, hash};
use crate::parallel::InParallel;
use crate::sim::grid::Grid;

/// The steps from one sort to the next.
const SORT_STEPS: u32 = 32;

/// The agents of a slime mould. Each looks at a trail with three sensors, turns toward the strongest, and
/// walks on. If they also lay that trail, they build a network. This is the model of Jones ("Characteristics
/// of pattern formation and evolution in approximations of Physarum transport networks", 2010), with
/// movements that depend on the trail's strength, as in Sage Jenson's "36 Points".
///
/// They are stepped with SIMD, several times as fast as the same rule in [`Context::each`], which is for
/// rules of your own.
///
/// ```
/// use flowfield::prelude::*;
///
/// let cx = Context::new(7, [200, 200], 0);
/// let (mut foragers, mut trail) = (Foragers::new(&cx, 20_000, None), Grid::new(&cx, 1.0));
/// let field = cx.guided(None::<CurlField>);
/// foragers.advance(&cx, &trail, &field, &Behaviour::default()).deposit(&mut trail, 0.3);
/// trail.blur(0.8).decay(0.15);
/// ```
#[derive(Clone)]
pub struct Foragers {
    batches: Vec<Batch>,
    count: usize,
    mask: Option<Mask>,
    /// The steps until the next sort.
    wait: u32,
}

impl Foragers {
    /// The most foragers that there may be. They take 12 bytes each.
    pub const MAX: usize = 1 << 24;

    /// Foragers that are born where a mask is bright, or with no mask anywhere. More than
    /// [`MAX`](Self::MAX) become that many, with a warning.
    pub fn new(cx: &Context, count: usize, mask: Option<&Mask>) -> Self {
        if count > Self::MAX {
            cx.warn(format!("there can be {} foragers, and not {count}", Self::MAX));
        }
        let (count, family) = (count.min(Self::MAX), cx.next_family());
        let mut batches = vec![Batch::EMPTY; count.div_ceil(BATCH)];
        batches.iter_mut().enumerate().in_parallel().for_each(|(index, batch)| {
            for i in 0..BATCH.min(count - index * BATCH) {
                give_birth(cx, mask, batch, i, Random::member(family, (index * BATCH + i) as u64));
            }
        });
        Self { batches, count, mask: mask.cloned(), wait: 0 }
    }

    /// Changes where they are born from now on.
    pub fn set_mask(&mut self, mask: Option<&Mask>) -> &mut Self {
        self.mask = mask.cloned();
        self
    }

    /// Where they are, in an order that changes. Any that wait to be born again are left out.
    pub fn places(&self) -> impl Iterator<Item = Point> + '_ {
        self.all_places().filter(|place| place.is_finite())
    }

    fn all_places(&self) -> impl Iterator<Item = Point> + '_ {
        (0..self.count).map(|index| self.batches[index / BATCH].place(index % BATCH))
    }

    /// Takes one step. They turn back at the field's barriers and obstacles. At an edge of the canvas they
    /// come round the other side if the trail wraps, and are otherwise born again.
    pub fn advance(
        &mut self,
        cx: &Context,
        trail: &Grid,
        field: &dyn Field,
        behaviour: &Behaviour,
    ) -> &mut Self {
        if self.wait == 0 {
            self.sort(trail);
        }
        self.wait -= 1;
        let around = Surroundings::new(cx, trail, field, *behaviour);
        let (barriers, mask, count) =
            (barriers_and_obstacles(field, cx.wrap()), self.mask.as_ref(), self.count);
        let mortality = u32::MAX.checked_div(behaviour.lifetime).unwrap_or(0);
        let family = cx.next_family();
        self.batches.iter_mut().enumerate().in_parallel().for_each_init(
            Scratch::new,
            |scratch, (index, batch)| {
                let key = hash(family, index as u64);
                let before = (!barriers.is_empty()).then(|| Box::new(*batch));
                let dies = vectorized!(_simd => step(batch, &around, key, mortality, scratch));
                let used = BATCH.min(count - index * BATCH);
                for i in (0..used).filter(|&i| dies[i]) {
                    give_birth(cx, mask, batch, i, Random::member(key, i as u64));
                }
                if let Some(before) = before {
                    turn_back(batch, &before, &barriers, used);
                }
            },
        );
        self
    }

    /// Adds `amount` to a grid for each of them, as [`Grid::deposit`] does.
    pub fn deposit(&self, grid: &mut Grid, amount: f32) {
        grid.deposit_from(self.count, &|range, [xs, ys, amounts]| {
            let batch = &self.batches[range.start / BATCH];
            xs.copy_from_slice(&batch.xs[..range.len()]);
            ys.copy_from_slice(&batch.ys[..range.len()]);
            amounts.fill(amount);
        });
    }

    /// Puts neighbours together, for the sake of the cache.
    fn sort(&mut self, trail: &Grid) {
        let mut sorted = vec![Batch::EMPTY; self.batches.len()];
        for (ranks, from) in trail.ranks(self.all_places()).chunks(BATCH).zip(&self.batches) {
            for (i, rank) in ranks.iter().enumerate() {
                let (to, j) = (&mut sorted[rank / BATCH], rank % BATCH);
                (to.xs[j], to.ys[j], to.headings[j]) = (from.xs[i], from.ys[i], from.headings[i]);
            }
        }
        (self.batches, self.wait) = (sorted, SORT_STEPS);
    }
}

/// Moves a batch, and says which of it die: by chance, or because they are off the trail's grid.
#[inline(always)]
fn step(
    batch: &mut Batch,
    around: &Surroundings,
    key: u64,
    mortality: u32,
    scratch: &mut Scratch,
) -> [bool; BATCH] {
    let (luck, mut dies) = (luck(key), [false; BATCH]);
    batch.advance(around, &luck, scratch);
    around.trail.wrap_all(&mut batch.xs, &mut batch.ys);
    for i in 0..BATCH {
        dies[i] = (luck[i] < mortality) | !around.trail.contains(batch.place(i));
    }
    dies
}

#[cold]
fn give_birth(cx: &Context, mask: Option<&Mask>, batch: &mut Batch, i: usize, mut random: Random) {
    let place = match mask {
        Some(mask) => mask.random_point(cx, &mut random),
        None => random.point(cx.size()),
    };
    ([batch.xs[i], batch.ys[i]], batch.headings[i]) = (place.into(), random.unit());
}

/// Those that are in a barrier go back to where they were, and turn round. If that is in one too,
/// they lose their place.
fn turn_back(batch: &mut Batch, before: &Batch, barriers: &[Barrier], used: usize) {
    let mut is_inside = [false; BATCH];
    for barrier in barriers {
        barrier.each_inside(&batch.xs[..used], &batch.ys[..used], &mut |i| is_inside[i] = true);
    }
    for i in (0..used).filter(|&i| is_inside[i]) {
        let is_trapped = barriers.iter().any(|barrier| barrier.contains(before.place(i)));
        [batch.xs[i], batch.ys[i]] =
            if is_trapped { [f32::NAN; 2] } else { before.place(i).into() };
        batch.headings[i] = before.headings[i] + 0.5;
    }
}

impl fmt::Debug for Foragers {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Foragers").field(&self.count).finish()
    }
}
