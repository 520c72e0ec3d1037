//! Lines that change as smoothly as their field does.
//!
//! The usual layout is all decisions: a line fits or it does not, and each one moves all that come
//! after it. Here every line has a fixed root and a fixed rank, and takes a *share* of its width at
//! each point, from 0 to 1, by the room that earlier lines leave. Every rule is a ramp, so the picture
//! is continuous in the field, and needs no memory of the step before.
//!
//! A field is far quicker at many points than at one. So a batch of lines is first traced side by
//! side, each as far as the earlier batches leave it room. Then they are fitted among each other, in
//! the order of their ranks. How the batches are cut changes no line.

use std::sync::Arc;

use super::discs::Discs;
use super::{Streamline, Streamlines};
use crate::flow::grid::SampleGrid;
use crate::flow::{Barrier, Field, Flows, Obstacle};
use crate::math::{Point, Random, Wrap, hash, lerp};
use crate::parallel::InParallel;

/// The distance from one point of a line to the next.
pub(super) const STRIDE: f32 = 2.0;
/// Which way along the field each arm of a line runs.
const WAYS: [f32; 2] = [1.0, -1.0];
/// Roots are tried until their lines, if all were whole, would cover the canvas this many times.
const TOTAL_COVERAGE: f32 = 8.0;
/// Over the last of those passes the lines get thinner, down to a share of their width. They fill the
/// gaps, which are the quickest to open and close, and would sparkle.
const THINNING: (f32, f32) = (6.0, 0.4);
const MAX_ROOTS: usize = 2_000_000;
/// The first batch's part of that coverage, and how it grows, since ever fewer roots find room.
const BATCH_COVERAGE: (f64, f64) = (0.2, 1.25);
const MAX_BATCH: usize = 1 << 14;
/// Fewer lines than this are not worth a thread.
const LINES_PER_JOB: usize = 48;
/// The room at its root over which a line is born.
const BIRTH: [f32; 2] = [0.3, 0.9];
/// The room in a narrow pass over which the line beyond it comes to be.
const PASSAGE: [f32; 2] = [0.1, 0.6];
/// The shares over which a line that is all but gone lets others across it. Else its going would be a jump.
const FAINT: [f32; 2] = [0.2, 0.0];
/// The bends over which a line ends, where 1 is about as tight as its own edge.
const TIGHT: [f32; 2] = [1.2, 0.4];
/// The lanes along which a line swells from a point to most of its width.
const TAPER: f32 = 6.0;

/// 0 up to the first end, and 1 from the second.
fn ramp(value: f32, [from, to]: [f32; 2]) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// Where a line grows from, and what it may come to.
struct Root {
    place: Point,
    id: u64,
    width: f32,
    length: f32,
    /// Half the width, and half the spacing.
    lane: f32,
    /// Its greatest share.
    most: f32,
}

/// A line that has been traced, and is still to be fitted among the others of its batch.
struct Course<'a> {
    root: &'a Root,
    /// The field's, at the root.
    value: f32,
    /// Downstream and upstream: each place from the root on, and the share that there is room for.
    arms: [Vec<(Point, f32)>; 2],
}

/// The end of an arm that is being traced.
struct Tip {
    course: usize,
    arm: usize,
    place: Point,
    heading: Point,
}

/// Where lines may be.
pub(super) struct Bounds<'a> {
    rules: &'a Streamlines,
    obstacles: Vec<Obstacle>,
    barriers: Vec<Barrier>,
    fence: Option<Arc<SampleGrid<1>>>,
}

impl<'a> Bounds<'a> {
    pub fn new(rules: &'a Streamlines, field: &dyn Field) -> Self {
        let mask = rules.mask.as_ref().filter(|_| rules.confine);
        let fence = mask.map(|mask| mask.distances(rules.canvas));
        Self { rules, obstacles: field.obstacles(), barriers: field.barriers(), fence }
    }

    /// How far inside them a place is, up to `most`.
    pub fn clearance(&self, place: Point, most: f32) -> f32 {
        let Streamlines { canvas, wrap, margin, .. } = *self.rules;
        let (place, margin) = (wrap.point(place), wrap.tile().map_or(margin, |_| -most));
        let edges =
            [place.x, place.y, canvas.x - place.x, canvas.y - place.y].map(|far| far - margin);
        let rims = self.obstacles.iter().map(|rim| wrap.distance(place, rim.center) - rim.radius);
        let rims = rims.chain(self.barriers.iter().map(|barrier| barrier.distance(place)));
        let fence = self.fence.iter().map(|fence| -fence.at(place)[0] - fence.cell / 2.0);
        edges.into_iter().chain(rims).chain(fence).fold(most, f32::min)
    }
}

struct SmoothLayout<'a> {
    rules: &'a Streamlines,
    field: &'a dyn Field,
    bounds: Bounds<'a>,
    /// A disc for each point of each line. Its radius is its share of its line's lane.
    taken: Discs,
}

pub(super) fn trace(
    rules: &Streamlines,
    field: &dyn Field,
    size: &mut dyn FnMut(usize, &mut Random) -> [f32; 2],
) -> Vec<Streamline> {
    let (canvas, gap) = (rules.canvas, rules.spacing.max(0.0));
    rules.assert_fits(gap.max(0.25), STRIDE);
    let mut layout =
        SmoothLayout { rules, field, bounds: Bounds::new(rules, field), taken: Discs::default() };
    let key = hash(rules.seed.into(), u64::from_be_bytes(*b"  smooth"));
    let (mut lines, mut left) = (Vec::new(), f64::from(TOTAL_COVERAGE));
    let (mut roots, mut batch) = (Vec::new(), BATCH_COVERAGE.0);
    let mut due = left - batch;
    for rank in 0..MAX_ROOTS {
        let bits = hash(key, rank as u64);
        let mut random = Random::new(rules.seed, bits);
        let place = match &rules.mask {
            Some(mask) => mask.pick(canvas, bits),
            None => random.point(canvas),
        };
        let [width, length] =
            size(rank, &mut random).map(|side| side.max(0.0).min(canvas.length()));
        let (lane, length) = ((width + gap).max(0.5) / 2.0, length.min(*rules.length.end()));
        let most = lerp(THINNING.1, 1.0, ramp(left as f32, [0.0, THINNING.0]));
        roots.push(Root { place, id: rank as u64, width, length, lane, most });
        // Most lines meet another long before they have run this far.
        left -= f64::from(2.0 * lane * length.min(30.0 * lane).max(STRIDE) / (canvas.x * canvas.y));
        if left <= 0.0 {
            break;
        }
        if left < due || roots.len() == MAX_BATCH {
            layout.add(&std::mem::take(&mut roots), &mut lines);
            batch *= BATCH_COVERAGE.1;
            due = left - batch;
        }
    }
    layout.add(&roots, &mut lines);
    lines
}

impl SmoothLayout<'_> {
    fn add(&mut self, roots: &[Root], lines: &mut Vec<Streamline>) {
        if lines.is_empty() {
            // Cells suit lines that are about as wide as they are.
            let lane = roots.iter().map(|root| root.lane).sum::<f32>() / roots.len().max(1) as f32;
            self.taken =
                Discs::new(self.rules.canvas, self.rules.wrap, (2.0 * lane).max(4.0), PASSAGE[0]);
        }
        let course = |root @ &Root { place, lane, .. }| {
            let room = self.room(place, lane);
            (room > BIRTH[0]).then(|| Course {
                root,
                value: 0.0,
                arms: [(); 2].map(|()| vec![(place, room)]),
            })
        };
        let mut courses: Vec<Course> = roots.iter().filter_map(course).collect();
        let each = courses.len().div_ceil(rayon::current_num_threads()).max(LINES_PER_JOB);
        courses.chunks_mut(each).in_parallel().for_each(|courses| self.follow(courses));
        self.taken.mark();
        lines.extend(courses.into_iter().filter_map(|course| self.fit(course)));
    }

    /// The field's headings at some places, and its values.
    fn flows(&self, places: impl Iterator<Item = Point>) -> impl Iterator<Item = (Point, f32)> {
        let places = places.map(|place| self.rules.wrap.point(place));
        let (xs, ys): (Vec<_>, Vec<_>) = places.map(|place| (place.x, place.y)).unzip();
        let [mut dx, mut dy, mut value] = [(); 3].map(|()| vec![0.0; xs.len()]);
        self.field.fill(&xs, &ys, Flows::new(&mut dx, &mut dy, &mut value));
        dx.into_iter().zip(dy).map(|(dx, dy)| Point::new(dx, dy).normalize()).zip(value)
    }

    /// Adds points by the midpoint rule, until each arm comes to a pass that ends it.
    fn follow(&self, courses: &mut [Course]) {
        let (mut tips, is_two_way) = (Vec::new(), self.field.is_two_way());
        let flows: Vec<_> = self.flows(courses.iter().map(|course| course.root.place)).collect();
        for (index, (course, (heading, value))) in courses.iter_mut().zip(flows).enumerate() {
            course.value = value;
            let tip = |arm| Tip {
                course: index,
                arm,
                place: course.root.place,
                heading: heading * WAYS[arm],
            };
            tips.extend([0, 1].map(tip));
        }
        let onward = |tip: &Tip, heading: Point, before: Point| {
            let heading = heading * WAYS[tip.arm];
            if is_two_way && before.dot(heading) < 0.0 { -heading } else { heading }
        };
        while !tips.is_empty() {
            let firsts = self.flows(tips.iter().map(|tip| tip.place)).zip(&tips);
            let firsts: Vec<_> =
                firsts.map(|((first, _), tip)| onward(tip, first, tip.heading)).collect();
            let middles =
                tips.iter().zip(&firsts).map(|(tip, &first)| tip.place + first * (STRIDE / 2.0));
            let mut steps = self.flows(middles).collect::<Vec<_>>().into_iter().zip(firsts);
            tips.retain_mut(|tip| {
                let ((second, _), first) = steps.next().expect("each tip has one");
                let (second, Course { root, arms, .. }) =
                    (onward(tip, second, first), &mut courses[tip.course]);
                let (place, along) =
                    (tip.place + second * STRIDE, STRIDE * arms[tip.arm].len() as f32);
                // In still air a heading has no length, and the arm ends.
                let bend = (second.distance(tip.heading) + second.distance(first))
                    * (root.lane / STRIDE).max(1.0);
                let room = (self.room(place, root.lane))
                    .min(ramp(bend, TIGHT) * second.length())
                    .min(ramp(root.length / 2.0 - along, [0.0, 2.0 * root.lane]));
                arms[tip.arm].push((place, room));
                (tip.place, tip.heading) = (place, second);
                room > PASSAGE[0]
            });
        }
    }

    /// Narrows a course where the lines of its own batch, or it itself, leave it less room. An arm
    /// keeps only what its narrowest pass so far has left of it, and its last point has a share of 0.
    fn narrow(&self, arms: &mut [Vec<(Point, f32)>; 2], lane: f32) {
        let (mut strengths, mut counts) = ([1.0_f32; 2], [1; 2]);
        while strengths != [0.0; 2] {
            for arm in (0..2).filter(move |&arm| strengths[arm] > 0.0) {
                let (index, other) = (counts[arm], 1 - arm);
                let (place, room) = arms[arm][index];
                // Its own points count from four lanes along it.
                let near = (4.0 * lane / STRIDE) as usize;
                let behind = &arms[arm][1..index.saturating_sub(near).max(1)];
                let opposite = &arms[other]
                    [(near + 1).saturating_sub(index).clamp(1, counts[other])..counts[other]];
                let room = (room.min(self.taken.new_room(place, lane)))
                    .min(room_beside(behind, place, lane, self.rules.wrap))
                    .min(room_beside(opposite, place, lane, self.rules.wrap));
                strengths[arm] = strengths[arm].min(ramp(room, PASSAGE));
                (arms[arm][index].1, counts[arm]) = (room * strengths[arm], index + 1);
            }
        }
        arms.iter_mut().zip(counts).for_each(|(arm, count)| arm.truncate(count));
    }

    fn fit(&mut self, Course { root, value, mut arms }: Course) -> Option<Streamline> {
        let Root { place, id, width, lane, most, .. } = *root;
        arms[0][0].1 = arms[0][0].1.min(self.taken.new_room(place, lane));
        let birth = ramp(arms[0][0].1, BIRTH);
        if birth == 0.0 {
            return None;
        }
        self.narrow(&mut arms, lane);
        let [downstream, upstream] = arms;
        let (points, mut shares): (Vec<_>, Vec<_>) =
            upstream[1..].iter().rev().chain(&downstream).copied().unzip();
        let slope = (STRIDE / (TAPER * lane)).min(0.5);
        let onward = (1..shares.len()).map(|i| (i - 1, i));
        for (from, to) in onward.chain((1..shares.len()).rev().map(|i| (i, i - 1))) {
            shares[to] = shares[to].min(shares[from] + slope * (2.0 - 1.8 * shares[from]));
        }
        let shortest = self.rules.length.start().max(width).max(STRIDE);
        let grown = shares.iter().sum::<f32>() * STRIDE;
        let life = most * birth * ramp(grown, [0.3 * shortest, 1.3 * shortest]);
        if life == 0.0 {
            return None;
        }
        for (&place, share) in points.iter().zip(&shares) {
            if share * life > 0.0 {
                self.taken.add(place, lane * (share * life), ramp(share * life, FAINT));
            }
        }
        let widths = shares.iter().map(|share| width * share * life).collect();
        Some(Streamline { points, width, widths, value, id })
    }

    /// The share of a lane that fits at a place.
    fn room(&self, place: Point, lane: f32) -> f32 {
        let (share, place) =
            (self.bounds.clearance(place, lane) / lane, self.rules.wrap.point(place));
        if share <= 0.0 || !place.is_finite() {
            0.0
        } else {
            share.min(self.taken.room(place, lane))
        }
    }
}

/// The share of a lane that some points of the same line leave at a place.
fn room_beside(stations: &[(Point, f32)], place: Point, lane: f32, wrap: Wrap) -> f32 {
    let (mut room, mut index) = (1.0_f32, 0);
    while let Some(&(other, share)) = stations.get(index) {
        let apart = wrap.distance(place, other);
        if share > 0.0 {
            room = room.min(((apart - lane * share) / lane).max(0.0) + ramp(share, FAINT));
        }
        // The points are a stride apart, so the next few cannot be near either.
        index += (((apart - 2.0 * lane) / STRIDE) as usize).clamp(1, stations.len());
    }
    room
}
