//! Growing one line at a time among those that are there.

use std::sync::Arc;

use super::taken::{NONE, Spot, Taken};
use super::{Streamline, Streamlines};
use crate::flow::grid::SampleGrid;
use crate::flow::{Barrier, Field, Mask, Obstacle};
use crate::math::{Point, hash, lerp};

/// What decides how far apart lines are.
pub(super) enum Spacing<'a> {
    /// The rules' spacing, between lines that each have one width.
    Even,
    Varied {
        gap: &'a dyn Fn(Point) -> f32,
        width: &'a dyn Fn(Point) -> f32,
    },
    /// From middle to middle. The widths come afterwards.
    Shaded(SampleGrid<1>),
}

/// A point of a line that is being grown.
#[derive(Clone, Copy, PartialEq)]
struct Station {
    place: Point,
    spacing: f32,
    width: f32,
}

impl Station {
    fn spot(self, along: f32) -> Spot {
        Spot { place: self.place, along, radius: self.width.max(0.0) / 2.0, before: NONE }
    }
}

pub(super) struct Layout<'a> {
    rules: &'a Streamlines,
    field: &'a dyn Field,
    obstacles: Vec<Obstacle>,
    barriers: Vec<Barrier>,
    is_two_way: bool,
    spacing: &'a Spacing<'a>,
    /// The distances to the edge of a mask that confines the lines.
    fence: Option<Arc<SampleGrid<1>>>,
    /// The least spacing.
    gap: f32,
    /// The distance from one point of a line to the next.
    pub stride: f32,
    pub taken: Taken,
    pub lines: Vec<Streamline>,
    /// The spacing at each point of each line, if it varies.
    pub spacings: Vec<Vec<f32>>,
}

impl<'a> Layout<'a> {
    pub fn new(rules: &'a Streamlines, field: &'a dyn Field, spacing: &'a Spacing<'a>) -> Self {
        let gap = rules.spacing.max(0.25);
        let stride = (gap / 2.0).clamp(0.5, 2.0);
        rules.assert_fits(gap, stride);
        let taken = Taken::new(rules.canvas, rules.wrap, (1.5 * gap).max(4.0));
        let fence = rules.mask.as_ref().filter(|_| rules.confine);
        Self {
            rules,
            field,
            obstacles: field.obstacles(),
            barriers: field.barriers(),
            is_two_way: field.is_two_way(),
            spacing,
            fence: fence.map(|mask| mask.distances(rules.canvas)),
            gap,
            stride,
            taken,
            lines: Vec::new(),
            spacings: Vec::new(),
        }
    }

    pub fn is_confined(&self) -> bool {
        self.fence.is_some()
    }

    /// How far from a point of a line to try starting another of this width.
    pub fn beside(&self, line: usize, point: usize, width: f32) -> f32 {
        let own = self.lines[line].widths[point];
        // With no more than the least gap, a line would end as soon as the flow narrowed.
        match self.spacing {
            Spacing::Even => (own + width) / 2.0 + 1.4 * self.gap + 0.3,
            Spacing::Varied { .. } => own + 1.4 * self.spacings[line][point] + 0.3,
            Spacing::Shaded(_) => self.spacings[line][point],
        }
    }

    /// What a line needs at a place, if it is to be this wide where widths do not vary.
    fn station(&self, place: Point, width: f32) -> Station {
        // A line that would be alone on the canvas in any case need not search further.
        let held = |length: f32, least| length.max(least).min(self.rules.canvas.length());
        let at = self.rules.wrap.point(place);
        let (spacing, width) = match self.spacing {
            Spacing::Even => (self.gap, width),
            Spacing::Varied { gap, width } => (held(gap(at), self.gap), held(width(at), 0.0)),
            Spacing::Shaded(spacings) => (held(spacings.at(at)[0], self.gap), 0.0),
        };
        Station { place, spacing, width }
    }

    pub fn attempt_in_mask(&mut self, start: Point, width: f32) {
        let start = self.rules.wrap.point(start);
        let brightness = |mask: &Mask| mask.under(self.rules.canvas, start);
        // Cubed, because every place gets many attempts and any one of them fills it.
        let chance =
            self.rules.mask.as_ref().filter(|_| !self.is_confined()).map_or(1.0, brightness);
        let luck = hash(start.x.to_bits().into(), start.y.to_bits().into());
        if crate::math::unit(luck as u32) < chance * chance * chance {
            self.attempt(start, width);
        }
    }

    /// Grows a line both ways from `start`, and keeps it if it gets long enough.
    pub fn attempt(&mut self, start: Point, width: f32) {
        let first = self.taken.spots.len();
        // The shares of its spacing that a line keeps clear where it starts, and from then on.
        let [to_start, to_go_on] = match self.spacing {
            Spacing::Shaded(_) => [0.8, 0.5],
            _ => [1.0; 2],
        };
        // Most attempts fail, and this finds that out without asking the sketch about the place.
        let least = Station { place: start, spacing: self.gap, width };
        let fits = |at: Station| {
            self.is_fenced_in(at) && self.has_room(at.spot(0.0), at.spacing * to_start, first)
        };
        if !fits(least) {
            return;
        }
        let origin = self.station(start, width);
        if origin != least && !fits(origin) {
            return;
        }
        self.taken.add(origin.spot(0.0));
        let longest =
            self.rules.length.end().min(50.0 * (self.rules.canvas.x + self.rules.canvas.y));
        let mut arms = [1.0, -1.0].map(|way| (way, vec![origin], true));
        let (mut length, mut widest) = (0.0, origin.width);
        while arms.iter().any(|arm| arm.2) {
            for (way, stations, growing) in arms.iter_mut().filter(|arm| arm.2) {
                let along = *way * self.stride * stations.len() as f32;
                let next = self.step(stations, *way).map(|place| self.station(place, width));
                let next = next.filter(|_| length + self.stride <= longest);
                let last = stations[stations.len() - 1];
                let (next, share) = match next {
                    Some(next) if !self.is_fenced_in(next) => self.up_to_fence(last, next),
                    next => (next, 1.0),
                };
                let next = next
                    .filter(|next| self.has_room(next.spot(along), next.spacing * to_go_on, first));
                *growing = next.is_some() && share == 1.0;
                if let Some(next) = next {
                    self.taken.add(next.spot(along));
                    stations.push(next);
                    if matches!(self.spacing, Spacing::Varied { .. }) {
                        // It may come round to a wider part of itself.
                        self.taken.widest = self.taken.widest.max(widest.max(next.width) / 2.0);
                    }
                    (length, widest) = (length + self.stride * share, widest.max(next.width));
                }
            }
        }
        if length < self.rules.length.start().max(widest).max(self.stride) {
            return self.taken.truncate(first);
        }
        let [(_, downstream, _), (_, upstream, _)] = arms;
        let stations = || upstream.iter().skip(1).rev().chain(&downstream);
        self.taken.widest = self.taken.widest.max(widest / 2.0);
        self.lines.push(Streamline {
            points: stations().map(|station| station.place).collect(),
            width: widest,
            widths: stations().map(|station| station.width).collect(),
            value: self.field.at(start).value,
            id: self.lines.len() as u64,
        });
        if !matches!(self.spacing, Spacing::Even) {
            self.spacings.push(stations().map(|station| station.spacing).collect());
        }
    }

    fn is_fenced_in(&self, station: Station) -> bool {
        let is_inside = |fence: &Arc<SampleGrid<1>>| {
            let [outside] = fence.at(self.rules.wrap.point(station.place));
            outside + fence.cell / 2.0 + station.width.max(0.0) / 2.0 <= 0.0
        };
        self.fence.as_ref().is_none_or(is_inside)
    }

    /// The part of a step that stays inside, and its share of the step. Ends that fell short by up
    /// to a whole step would fray the mask's outline.
    fn up_to_fence(&self, last: Station, next: Station) -> (Option<Station>, f32) {
        let part = |share| Station {
            place: last.place.lerp(next.place, share),
            width: lerp(last.width, next.width, share),
            ..next
        };
        let mut shares = (1..8u8).rev().map(|eighths| f32::from(eighths) / 8.0);
        let share = shares.find(|&share| self.is_fenced_in(part(share)));
        (share.map(part), share.unwrap_or(0.0))
    }

    /// The next point by the midpoint rule, unless the flow stops, turns back, or bends too
    /// tightly for a line this wide.
    fn step(&self, stations: &[Station], way: f32) -> Option<Point> {
        let Station { place: last, width, .. } = *stations.last()?;
        let came = stations.last_chunk().map(|[before, _]| (last - before.place) / self.stride);
        let heading = |place, onward: Option<Point>| {
            let heading = self.field.at(self.rules.wrap.point(place)).vector.normalize() * way;
            let is_reversed = self.is_two_way && onward.is_some_and(|way| way.dot(heading) < 0.0);
            if is_reversed { -heading } else { heading }
        };
        let first = heading(last, came);
        let second = heading(last + first * (self.stride / 2.0), Some(first));
        let bend = came.map_or(0.0, |came| second.distance(came));
        // A two-way field never turns back, so only a sharp bend shows where its grain forks.
        if self.is_two_way && bend > 0.6 {
            return None;
        }
        let smooth = first.dot(second) > 0.0 && bend < 1.5 && bend * width < 1.6 * self.stride;
        smooth.then(|| last + second * self.stride)
    }

    /// Spots from `own` on belong to the line being grown.
    fn has_room(&self, spot: Spot, gap: f32, own: usize) -> bool {
        let inset = self.rules.margin + spot.radius;
        let (place, Streamlines { canvas, wrap, .. }) = (spot.place, self.rules);
        let inside = match wrap.tile() {
            // A line that is wider than the tile would lie on itself.
            Some(size) => place.is_finite() && 2.0 * spot.radius < size.x.min(size.y),
            None => {
                (inset..=canvas.x - inset).contains(&place.x)
                    && (inset..=canvas.y - inset).contains(&place.y)
            }
        };
        let blocks = |rim: &Obstacle| wrap.distance(place, rim.center) < rim.radius + spot.radius;
        let bars = |barrier: &Barrier| barrier.distance(wrap.point(place)) < spot.radius;
        if !inside || self.obstacles.iter().any(blocks) || self.barriers.iter().any(bars) {
            return false;
        }
        // Only points are compared, so allow for the lines between them being closer still.
        let needed = |radius: f32| {
            let clear = spot.radius + radius + gap;
            (clear * clear + self.stride * self.stride / 2.0).sqrt()
        };
        !self.taken.any_within(place, needed(self.taken.widest.max(spot.radius)), |index, other| {
            let (needed, apart) = (needed(other.radius), place - other.place);
            apart.dot(apart) < needed * needed
                && (index < own || (spot.along - other.along).abs() > 2.0 * needed)
        })
    }
}
