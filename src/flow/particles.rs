use std::collections::BTreeMap;

use super::field::{BATCH, Field, Flows, Obstacle};
use super::target::Target;
use super::{Barrier, Context, Mask};
use crate::math::simd::*;
use crate::math::{Point, Wrap, hash, unit};
use crate::parallel::InParallel;

const MAX_PARTICLES: u32 = 10_000_000;

/// [`Field::fill`] with its type erased, so that a step is compiled once, here, for every sketch.
type FieldFill<'a> = dyn Fn(&[f32], &[f32], Flows) + Sync + 'a;

/// What happens to a particle that leaves the canvas. On a tile it always wraps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edge {
    /// It starts again somewhere new.
    #[default]
    Respawn,
    /// It comes back in at the opposite side, leaving no streak.
    Wrap,
    /// It is reflected.
    Bounce,
}

/// One of the [`Particles`], after a step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// Its place in the list, which it keeps through all its lives.
    pub index: usize,
    /// Where it is. It came from `position - velocity`.
    pub position: Point,
    /// Its last move, in canvas units.
    pub velocity: Point,
    /// The field's value where that move began.
    pub value: f32,
}

/// Many points that a [`Field`] carries along, advanced in parallel batches.
///
/// Each is reborn once in every lifetime, on a staggered schedule, at a place that depends only on
/// the seed, its index and the step. That keeps them from piling up in a field's sinks, and is
/// what lets a piece seek and loop.
///
/// ```
/// use flowfield::prelude::*;
///
/// let cx = Context::new(7, [800, 600], 0);
/// let mut particles = Particles::scatter(&cx, 100).lifetime(90);
/// particles.set_speed(2.0).advance(&cx, &|_| Point::new(1.0, 0.0));
/// assert!(particles.iter().all(|particle| particle.velocity == Point::new(2.0, 0.0)));
/// ```
#[derive(Debug, Clone)]
pub struct Particles {
    pub(crate) blocks: Vec<Block>,
    count: usize,
    /// How many have been given a place. The rest get theirs in the next step.
    born: usize,
    /// Those that the sketch has put somewhere since the last step, by index.
    placed: BTreeMap<usize, Point>,
    rules: Rules,
}

/// A run of particles, as separate arrays that stay in the cache for a whole step.
#[derive(Debug, Clone)]
#[repr(C, align(64))]
pub(crate) struct Block {
    pub x: [f32; BATCH],
    pub y: [f32; BATCH],
    pub vx: [f32; BATCH],
    pub vy: [f32; BATCH],
    /// The move before the last, or zero where a trail begins.
    pub before_x: [f32; BATCH],
    pub before_y: [f32; BATCH],
    pub value: [f32; BATCH],
}

impl Block {
    pub const LEN: usize = BATCH;
    const EMPTY: Self = {
        let [x, y, vx, vy, before_x, before_y, value] = [[0.0; BATCH]; 7];
        Self { x, y, vx, vy, before_x, before_y, value }
    };

    /// Reverses those of the field's vectors that would send a particle back the way it came.
    fn keep_heading(&mut self, speed: f32) {
        for i in 0..BATCH {
            let along = self.vx[i] * self.before_x[i] + self.vy[i] * self.before_y[i];
            let way = if along * speed < 0.0 { -1.0 } else { 1.0 };
            (self.vx[i], self.vy[i]) = (self.vx[i] * way, self.vy[i] * way);
        }
    }

    fn undo_move(&mut self, i: usize) {
        self.x[i] -= std::mem::take(&mut self.vx[i]);
        self.y[i] -= std::mem::take(&mut self.vy[i]);
    }

    fn put(&mut self, i: usize, place: Point) {
        (self.x[i], self.y[i], self.vx[i], self.vy[i]) = (place.x, place.y, 0.0, 0.0);
    }
}

#[derive(Debug, Clone)]
struct Rules {
    key: u64,
    lifetime: u32,
    speed: f32,
    inertia: f32,
    max_speed: f32,
    edge: Edge,
    mask: Option<Mask>,
    birthplaces: Vec<Point>,
    targets: Vec<Target>,
}

impl Particles {
    /// This many particles, spread over the canvas by their first [`advance`](Self::advance).
    /// They live for ever and move 1.5 units a step.
    ///
    /// # Panics
    ///
    /// If there are more than ten million.
    pub fn scatter(cx: &Context, count: u32) -> Self {
        let rules = Rules {
            key: cx.seed().into(),
            lifetime: 0,
            speed: 1.5,
            inertia: 0.0,
            max_speed: f32::MAX,
            edge: Edge::Respawn,
            mask: None,
            birthplaces: Vec::new(),
            targets: Vec::new(),
        };
        let mut particles =
            Self { blocks: Vec::new(), count: 0, born: 0, placed: BTreeMap::new(), rules };
        particles.set_count(count);
        particles
    }

    /// Gives them a lifetime; see [`set_lifetime`](Self::set_lifetime).
    #[must_use]
    pub fn lifetime(mut self, steps: u32) -> Self {
        self.set_lifetime(steps);
        self
    }

    /// Gives them birthplaces of their own. Use a different key for each set in a sketch.
    #[must_use]
    pub fn key(mut self, key: u64) -> Self {
        self.rules.key = hash(self.rules.key, key);
        self
    }

    /// Adds or removes particles. The others carry on undisturbed.
    ///
    /// # Panics
    ///
    /// If there would be more than ten million.
    pub fn set_count(&mut self, count: u32) -> &mut Self {
        assert!(count <= MAX_PARTICLES, "{count} particles is past the limit of {MAX_PARTICLES}");
        self.count = count as usize;
        self.born = self.born.min(self.count);
        self.blocks.resize(self.count.div_ceil(BATCH), Block::EMPTY);
        self
    }

    /// Sets the steps between rebirths; 0 is for ever. In a loop, the nearest number that divides
    /// the loop is used.
    pub fn set_lifetime(&mut self, steps: u32) -> &mut Self {
        self.rules.lifetime = steps;
        self
    }

    /// Sets the canvas units that a vector of length 1 moves a particle in a step.
    pub fn set_speed(&mut self, speed: f32) -> &mut Self {
        self.rules.speed = speed;
        self
    }

    /// Sets how much of its velocity a particle keeps each step, from 0 (it follows the field
    /// exactly) to 1 (it never turns).
    pub fn set_inertia(&mut self, inertia: f32) -> &mut Self {
        self.rules.inertia = inertia;
        self
    }

    /// Sets the most canvas units that a particle may move in a step.
    pub fn set_max_speed(&mut self, max_speed: f32) -> &mut Self {
        self.rules.max_speed = max_speed;
        self
    }

    /// Sets what happens at the edge of the canvas.
    pub fn set_edge(&mut self, edge: Edge) -> &mut Self {
        self.rules.edge = edge;
        self
    }

    /// Sets where particles are born. `None` is anywhere.
    pub fn set_mask(&mut self, mask: Option<&Mask>) -> &mut Self {
        self.rules.mask = mask.cloned();
        self
    }

    /// Sets where each particle is born, whatever the mask: the first at the first place, and so on
    /// round the list. One place makes a fountain, and an empty list is anywhere again. Keep them on
    /// the canvas, since the [`Edge`] applies at once.
    pub fn set_birthplaces(&mut self, places: &[Point]) -> &mut Self {
        places.clone_into(&mut self.rules.birthplaces);
        self
    }

    /// Gives each particle in turn a target, and a pull toward it from 0 to 1. Those that the list
    /// does not reach have none. Call it after [`set_count`](Self::set_count).
    ///
    /// | pull | the particle |
    /// |---|---|
    /// | 0 | follows the field |
    /// | 0.3 | leans toward its target, over some two seconds |
    /// | 0.5 | gets close within a second, and the field holds it 15 steps' travel away |
    /// | 1 | is there in one step, and rests: it has no velocity, so it draws no trail |
    ///
    /// Ease the pull up to gather particles, and drop it to let the field carry them off. The
    /// harder the pull, the nearer to its target a particle is reborn, so one that is held does not
    /// flicker, and [`Memory::trails`](crate::Memory::trails) still holds.
    ///
    /// ```
    /// use flowfield::prelude::*;
    ///
    /// let cx = Context::new(7, [800, 600], 0);
    /// let ring = |i: usize| cx.center() + Point::from_turns(i as f32 / 100.0) * 200.0;
    /// let mut particles = Particles::scatter(&cx, 100).lifetime(90);
    /// particles.set_targets((0..100).map(|i| (ring(i), 1.0)));
    /// particles.advance(&cx, &CurlField::new(cx.noise()));
    /// assert!(particles.iter().all(|particle| particle.position == ring(particle.index)));
    /// ```
    pub fn set_targets(&mut self, targets: impl IntoIterator<Item = (Point, f32)>) -> &mut Self {
        let targets = targets.into_iter().take(self.count);
        self.rules.targets.clear();
        self.rules.targets.extend(targets.map(|(place, pull)| Target::new(place, pull)));
        self
    }

    /// Puts one particle somewhere now, at rest and with no streak. Its next step starts there even
    /// if it is due to be reborn. An index past the last particle does nothing.
    pub fn place(&mut self, index: usize, place: impl Into<Point>) -> &mut Self {
        let place = place.into();
        if index < self.count {
            self.blocks[index / BATCH].put(index % BATCH, place);
            self.placed.insert(index, place);
        }
        self
    }

    /// Moves every particle one step along a field.
    pub fn advance(&mut self, cx: &Context, field: &(impl Field + ?Sized)) {
        cx.probe().inspect(|probe| probe.sample(cx.size(), field));
        let fill = |xs: &[f32], ys: &[f32], out: Flows| field.fill(xs, ys, out);
        self.advance_by(cx, &field.obstacles(), &field.barriers(), field.is_two_way(), &fill);
    }

    fn advance_by(
        &mut self,
        cx: &Context,
        obstacles: &[Obstacle],
        barriers: &[Barrier],
        is_two_way: bool,
        fill: &FieldFill<'_>,
    ) {
        // A sketch that places its particles sees to their rebirths itself.
        if self.rules.lifetime > 0 || self.placed.is_empty() {
            cx.note_lifetime(self.rules.lifetime);
        }
        let lifetime = looped_lifetime(self.rules.lifetime, cx.loop_steps());
        let step = Step {
            rules: &self.rules,
            canvas: cx.size(),
            wrap: cx.wrap(),
            key: hash(self.rules.key, cx.step().into()),
            obstacles,
            barriers,
            due: (lifetime > 0).then(|| (due_residue(cx.step(), lifetime), lifetime as usize)),
            born: self.born,
            placed: &self.placed,
        };
        let count = self.count;
        let blocks = self.blocks.iter_mut().enumerate().in_parallel();
        blocks.with_min_len(8).for_each(|(index, block)| {
            let (first, len) = (index * BATCH, BATCH.min(count - index * BATCH));
            step.renew(block, first, len);
            (block.before_x, block.before_y) = (block.vx, block.vy);
            let out =
                Flows::new(&mut block.vx[..len], &mut block.vy[..len], &mut block.value[..len]);
            fill(&block.x[..len], &block.y[..len], out);
            if is_two_way {
                block.keep_heading(step.rules.speed);
            }
            if first < step.rules.targets.len() {
                step.carry_and_pull(block, first, len);
            } else {
                vectorized!(simd => step.carry(simd, block));
            }
            step.turn_back(block, len);
        });
        self.born = count;
        self.placed.clear();
    }

    /// A copy of the particle at each of these indices, moved by a shift, for drawing its trail.
    pub(crate) fn copies(&self, wanted: &[(usize, Point)]) -> Self {
        let mut copies = Self::scatter(&Context::new(0, [1; 2], 0), 0);
        (copies.count, copies.born) = (wanted.len(), wanted.len());
        copies.blocks.resize(wanted.len().div_ceil(BATCH), Block::EMPTY);
        for (new, wanted) in copies.blocks.iter_mut().zip(wanted.chunks(BATCH)) {
            for (i, &(index, shift)) in wanted.iter().enumerate() {
                let (old, j) = (&self.blocks[index / BATCH], index % BATCH);
                (new.x[i], new.y[i]) = (old.x[j] + shift.x, old.y[j] + shift.y);
                (new.vx[i], new.vy[i], new.value[i]) = (old.vx[j], old.vy[j], old.value[j]);
                (new.before_x[i], new.before_y[i]) = (old.before_x[j], old.before_y[j]);
            }
        }
        copies
    }

    /// Every particle, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Particle> + '_ {
        (0..self.born).map(|index| {
            let (block, i) = (&self.blocks[index / BATCH], index % BATCH);
            let position = Point::new(block.x[i], block.y[i]);
            let velocity = Point::new(block.vx[i], block.vy[i]);
            Particle { index, position, velocity, value: block.value[i] }
        })
    }
}

/// The lifetime nearest to the one asked for that divides the loop, if there is a loop.
pub(crate) fn looped_lifetime(lifetime: u32, loop_steps: Option<u32>) -> u32 {
    let Some(length) = loop_steps.filter(|_| lifetime > 0) else { return lifetime };
    let divisors =
        (1..=length.isqrt()).filter(|&d| length.is_multiple_of(d)).flat_map(|d| [d, length / d]);
    divisors.min_by_key(|&d| (d.abs_diff(lifetime), u32::MAX - d)).unwrap_or(length)
}

/// The particles reborn at this step are those whose index leaves this remainder. It strides by
/// the golden ratio, so that even a handful of particles have their rebirths spread out.
fn due_residue(step: u32, lifetime: u32) -> usize {
    let coprime = |&stride: &u64| {
        let (mut a, mut b) = (stride, u64::from(lifetime));
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    let stride = (u64::from(lifetime) * 618 / 1000..).find(coprime).unwrap_or(1);
    (u64::from(step) * stride % u64::from(lifetime)) as usize
}

/// What is the same for every block in one step.
struct Step<'a> {
    rules: &'a Rules,
    canvas: Point,
    wrap: Wrap,
    key: u64,
    obstacles: &'a [Obstacle],
    barriers: &'a [Barrier],
    /// The remainder of the indices that are due for rebirth, and the lifetime.
    due: Option<(usize, usize)>,
    born: usize,
    placed: &'a BTreeMap<usize, Point>,
}

impl Step<'_> {
    /// Gives a new place to the particles that are new, due, or off the canvas.
    fn renew(&self, block: &mut Block, first: usize, len: usize) {
        for i in self.born.saturating_sub(first)..len {
            self.bear(block, first, i);
        }
        if let Some((residue, lifetime)) = self.due {
            for i in ((residue + lifetime - first % lifetime) % lifetime..len).step_by(lifetime) {
                self.bear(block, first, i);
            }
        }
        for (index, &place) in self.placed.range(first..first + len) {
            block.put(index - first, place);
        }
        let strays = vectorized!(simd => strays(simd, block, self.canvas));
        for (word, mut bits) in strays.into_iter().enumerate() {
            while bits != 0 {
                let i = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                if i < len {
                    self.fetch_back(block, first, i);
                }
            }
        }
    }

    fn bear(&self, block: &mut Block, first: usize, i: usize) {
        let place = self.birthplace(first + i);
        block.put(i, self.target(first + i).map_or(place, |target| target.start(place)));
    }

    fn target(&self, index: usize) -> Option<Target> {
        self.rules.targets.get(index).copied().filter(|target| target.pulls())
    }

    fn birthplace(&self, index: usize) -> Point {
        if let places @ [_, ..] = &self.rules.birthplaces[..] {
            return places[index % places.len()];
        }
        let mut bits = hash(self.key, index as u64);
        let mut place = Point::ZERO;
        for _ in 0..64 {
            place = match &self.rules.mask {
                Some(mask) => mask.pick(self.canvas, bits),
                None => Point::new(
                    unit(bits as u32) * self.canvas.x,
                    unit((bits >> 32) as u32) * self.canvas.y,
                ),
            };
            if !self.blocked(place) && !self.barriers.iter().any(|own| own.contains(place)) {
                break;
            }
            bits = hash(bits, 1);
        }
        place
    }

    fn fetch_back(&self, block: &mut Block, first: usize, i: usize) {
        let is_lost = !Point::new(block.x[i], block.y[i]).is_finite();
        let is_outside = |Target { place, .. }| {
            !((0.0..=self.canvas.x).contains(&place.x) && (0.0..=self.canvas.y).contains(&place.y))
        };
        // One that is bound for a place off the canvas would streak back there again and again.
        if !is_lost && self.target(first + i).is_some_and(is_outside) {
            return;
        }
        let edge = if self.wrap.tile().is_some() { Edge::Wrap } else { self.rules.edge };
        if edge == Edge::Respawn || is_lost {
            return self.bear(block, first, i);
        }
        let axes = [
            (&mut block.x[i], &mut block.vx[i], self.canvas.x),
            (&mut block.y[i], &mut block.vy[i], self.canvas.y),
        ];
        let crossed = axes.into_iter().filter(|(place, _, side)| !(0.0..=*side).contains(*place));
        for (place, velocity, side) in crossed {
            if edge == Edge::Wrap {
                *place = place.rem_euclid(side);
            } else {
                *place = side - (side - place.rem_euclid(2.0 * side)).abs();
                *velocity = -*velocity;
            }
        }
    }

    /// Turns the field's vectors, which the velocities hold for now, into velocities, and moves.
    #[inline(always)]
    fn carry<S: Simd>(&self, simd: S, block: &mut Block) {
        let Rules { speed, inertia, max_speed, .. } = *self.rules;
        let moved = [&mut block.x[..], &mut block.y, &mut block.vx, &mut block.vy];
        sweep(
            simd,
            [&block.before_x, &block.before_y],
            moved,
            #[inline(always)]
            |[bx, by], [x, y, dx, dy]| {
                let (mut vx, mut vy) = (dx * speed, dy * speed);
                if inertia != 0.0 {
                    // A newborn has no velocity to keep, and starts at the field's.
                    let newborn = bx.simd_eq(0.0) & by.simd_eq(0.0);
                    vx = newborn.select(vx, vx + (bx - vx) * inertia);
                    vy = newborn.select(vy, vy + (by - vy) * inertia);
                }
                if max_speed < f32::MAX {
                    let length = (vx * vx + vy * vy).sqrt();
                    let fast = length.simd_gt(max_speed);
                    vx = fast.select(vx * max_speed / length, vx);
                    vy = fast.select(vy * max_speed / length, vy);
                }
                [x + vx, y + vy, vx, vy]
            },
        );
    }

    /// The same, with the moves bent toward the particles' targets.
    fn carry_and_pull(&self, block: &mut Block, first: usize, len: usize) {
        let (xs, ys) = (block.x, block.y);
        vectorized!(simd => self.carry(simd, block));
        let targets = self.rules.targets.iter().skip(first).take(len);
        for (i, target) in targets.enumerate().filter(|(_, target)| target.pulls()) {
            let (from, free) = (Point::new(xs[i], ys[i]), Point::new(block.x[i], block.y[i]));
            let end = target.end(from, free, self.rules.max_speed);
            (block.x[i], block.y[i]) = (end.x, end.y);
            (block.vx[i], block.vy[i]) = (end.x - from.x, end.y - from.y);
        }
    }

    /// Undoes the moves that inertia or a long step took into an obstacle or a barrier.
    fn turn_back(&self, block: &mut Block, len: usize) {
        for i in (0..len).take_while(|_| !self.obstacles.is_empty()) {
            if self.blocked(Point::new(block.x[i], block.y[i])) {
                block.undo_move(i);
            }
        }
        for barrier in self.barriers {
            let mut inside = Vec::new();
            barrier.0.each_inside(&block.x[..len], &block.y[..len], &mut |i| inside.push(i));
            inside.into_iter().for_each(|i| block.undo_move(i));
        }
    }

    fn blocked(&self, point: Point) -> bool {
        self.obstacles.iter().any(|circle| self.wrap.distance(point, circle.center) < circle.radius)
    }
}

/// One bit for each particle that is not on the canvas.
#[inline(always)]
fn strays<S: Simd>(simd: S, block: &Block, canvas: Point) -> [u64; BATCH / 64] {
    let mut bits = [0; BATCH / 64];
    let lanes = Floats::<S>::LEN;
    for (index, (x, y)) in block.x.chunks_exact(lanes).zip(block.y.chunks_exact(lanes)).enumerate()
    {
        let (x, y) = (Floats::<S>::from_slice(simd, x), Floats::<S>::from_slice(simd, y));
        let inside = x.simd_ge(0.0) & x.simd_le(canvas.x) & y.simd_ge(0.0) & y.simd_le(canvas.y);
        bits[index * lanes / 64] |= (!inside).to_bitmask() << (index * lanes % 64);
    }
    bits
}
