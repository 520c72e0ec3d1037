//! Lines that change as smoothly as their field does.
//!
//! The usual layout is all decisions: a line fits or it does not, and each one moves all that come
//! after it. Here every line has a fixed root and a fixed rank, and takes a *share* of its width at
//! each point, from 0 to 1, by the room that earlier lines leave. Every rule is a ramp, so the picture
//! is continuous in the field, and needs no memory of the step before.

use std::sync::Arc;

use super::taken::{NONE, Spot, Taken};
use super::{Streamline, Streamlines};
use crate::flow::grid::SampleGrid;
use crate::flow::{Field, Obstacle};
use crate::math::{Point, Random, hash, lerp};

/// The distance from one point of a line to the next.
const STRIDE: f32 = 2.0;
/// Roots are tried until their lines, if all were whole, would cover the canvas this many times.
const TOTAL_COVERAGE: f32 = 8.0;
/// Over the last of those passes the lines get thinner, down to a share of their width. They fill the
/// gaps, which are the quickest to open and close, and would sparkle.
const THINNING: (f32, f32) = (6.0, 0.4);
const MAX_ROOTS: usize = 2_000_000;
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

/// One way from a line's root.
struct Arm {
    /// 1 is downstream, and -1 upstream.
    way: f32,
    /// Each place, and the share that there is room for.
    stations: Vec<(Point, f32)>,
    heading: Point,
    /// What its narrowest pass has left of it. At 0 it ends.
    strength: f32,
    /// The longest that it may be.
    reach: f32,
}

struct SmoothLayout<'a> {
    rules: &'a Streamlines,
    field: &'a dyn Field,
    obstacles: Vec<Obstacle>,
    fence: Option<Arc<SampleGrid<1>>>,
    /// A spot's radius is its share of its line's lane.
    taken: Taken,
    /// The share of each spot.
    shares: Vec<f32>,
}

pub(super) fn trace(
    rules: &Streamlines,
    field: &dyn Field,
    size: &mut dyn FnMut(usize, &mut Random) -> [f32; 2],
) -> Vec<Streamline> {
    let (canvas, gap) = (rules.canvas, rules.spacing.max(0.0));
    rules.assert_fits(gap.max(0.25), STRIDE);
    let mut layout = SmoothLayout {
        rules,
        field,
        obstacles: field.obstacles(),
        fence: rules.mask.as_ref().filter(|_| rules.confine).map(|mask| mask.distances(canvas)),
        taken: Taken::new(canvas, (2.0 * gap).max(8.0)),
        shares: Vec::new(),
    };
    let key = hash(rules.seed.into(), u64::from_be_bytes(*b"  smooth"));
    let (mut lines, mut left) = (Vec::new(), f64::from(TOTAL_COVERAGE));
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
        lines.extend(layout.grow(Root { place, id: rank as u64, width, length, lane, most }));
        // Most lines meet another long before they have run this far.
        left -= f64::from(2.0 * lane * length.min(30.0 * lane).max(STRIDE) / (canvas.x * canvas.y));
        if left <= 0.0 {
            break;
        }
    }
    lines
}

impl SmoothLayout<'_> {
    fn grow(&mut self, root: Root) -> Option<Streamline> {
        let Root { place: root, id, width, length, lane, most } = root;
        let own = self.shares.len();
        let room = self.room(root, lane, 0.0, own);
        let birth = ramp(room, BIRTH);
        if birth == 0.0 {
            return None;
        }
        let flow = self.field.at(root);
        let mut arms = [1.0, -1.0].map(|way| Arm {
            way,
            stations: vec![(root, room)],
            heading: flow.vector.normalize() * way,
            strength: 1.0,
            reach: length / 2.0,
        });
        self.taken.widest = self.taken.widest.max(lane);
        while arms.iter().any(|arm| arm.strength > 0.0) {
            let growing = arms.iter_mut().filter(|arm| arm.strength > 0.0);
            growing.for_each(|arm| self.extend(arm, lane, own));
        }
        self.taken.truncate(own);
        self.shares.truncate(own);
        let [downstream, upstream] = arms.map(|arm| arm.stations);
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
            self.take(place, lane, share * life, 0.0);
        }
        let widths = shares.iter().map(|share| width * share * life).collect();
        Some(Streamline { points, width, widths, value: flow.value, id })
    }

    /// Adds a point by the midpoint rule. An arm's last has a share of 0.
    fn extend(&mut self, arm: &mut Arm, lane: f32, own: usize) {
        let heading = |place, onward: Point| {
            let heading = self.field.at(place).vector.normalize() * arm.way;
            if self.field.is_two_way() && onward.dot(heading) < 0.0 { -heading } else { heading }
        };
        let last = arm.stations[arm.stations.len() - 1].0;
        let first = heading(last, arm.heading);
        let second = heading(last + first * (STRIDE / 2.0), first);
        let (place, along) = (last + second * STRIDE, STRIDE * arm.stations.len() as f32);
        // In still air a heading has no length, and the arm ends.
        let bend =
            (second.distance(arm.heading) + second.distance(first)) * (lane / STRIDE).max(1.0);
        let room = (self.room(place, lane, arm.way * along, own))
            .min(ramp(bend, TIGHT) * second.length())
            .min(ramp(arm.reach - along, [0.0, 2.0 * lane]));
        arm.strength = arm.strength.min(ramp(room, PASSAGE));
        arm.heading = second;
        arm.stations.push((place, room * arm.strength));
        self.take(place, lane, room * arm.strength, arm.way * along);
    }

    fn take(&mut self, place: Point, lane: f32, share: f32, along: f32) {
        if share > 0.0 {
            self.taken.add(Spot { place, along, radius: lane * share, before: NONE });
            self.shares.push(share);
        }
    }

    /// The share of a lane that fits at a place. Spots from `own` on belong to the line being grown.
    fn room(&self, place: Point, lane: f32, along: f32, own: usize) -> f32 {
        let Streamlines { canvas, margin, .. } = *self.rules;
        let edges =
            [place.x, place.y, canvas.x - place.x, canvas.y - place.y].map(|far| far - margin);
        let rims = self.obstacles.iter().map(|rim| place.distance(rim.center) - rim.radius);
        let fence = self.fence.iter().map(|fence| -fence.at(place)[0] - fence.cell / 2.0);
        let mut share = edges.into_iter().chain(rims).chain(fence).fold(lane, f32::min) / lane;
        if share <= 0.0 || !place.is_finite() {
            return 0.0;
        }
        self.taken.any_within(place, lane + self.taken.widest, |index, other| {
            let (apart, needed) = (place - other.place, lane * share + other.radius);
            if apart.dot(apart) < needed * needed
                && (index < own || (along - other.along).abs() > 4.0 * lane)
            {
                let excuse = ramp(self.shares[index], FAINT);
                share = share.min(((apart.length() - other.radius) / lane).max(0.0) + excuse);
            }
            share <= PASSAGE[0]
        });
        share
    }
}
