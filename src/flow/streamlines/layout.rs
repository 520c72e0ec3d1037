//! Growing one line at a time among those that are there.

use super::taken::{NONE, Spot, Taken};
use super::{Streamline, Streamlines};
use crate::flow::{Field, Mask, Obstacle};
use crate::math::{Point, hash};

/// The most points that the lines of one canvas may come to.
const MOST_POINTS: f32 = 5e7;

pub(super) struct Layout<'a> {
    rules: &'a Streamlines,
    field: &'a dyn Field,
    obstacles: Vec<Obstacle>,
    pub gap: f32,
    /// The distance from one point of a line to the next.
    stride: f32,
    pub taken: Taken,
    pub lines: Vec<Streamline>,
}

impl<'a> Layout<'a> {
    pub fn new(rules: &'a Streamlines, field: &'a dyn Field) -> Self {
        let gap = rules.spacing.max(0.25);
        let stride = (gap / 2.0).clamp(0.5, 2.0);
        assert!(
            rules.canvas.x * rules.canvas.y / (gap * stride) <= MOST_POINTS,
            "lines {gap} apart on a canvas this large would not fit in memory; use a larger spacing, or a smaller canvas with a larger --size"
        );
        let cell = (1.5 * gap).max(4.0).max((rules.canvas.x * rules.canvas.y).sqrt() / 4096.0);
        let cells = [rules.canvas.x, rules.canvas.y].map(|side| (side / cell) as usize + 1);
        let taken = Taken {
            cell,
            cells,
            last: vec![NONE; cells[0] * cells[1]],
            spots: Vec::new(),
            widest: 0.0,
        };
        Self { rules, field, obstacles: field.obstacles(), gap, stride, taken, lines: Vec::new() }
    }

    pub fn attempt_in_mask(&mut self, start: Point, width: f32) {
        let brightness = |mask: &Mask| mask.under(self.rules.canvas, start);
        // Cubed, because every place gets many attempts and any one of them fills it.
        let chance = self.rules.mask.as_ref().map_or(1.0, brightness);
        let luck = hash(start.x.to_bits().into(), start.y.to_bits().into());
        if crate::math::unit(luck as u32) < chance * chance * chance {
            self.attempt(start, width);
        }
    }

    /// Grows a line both ways from `start`, and keeps it if it gets long enough.
    pub fn attempt(&mut self, start: Point, width: f32) {
        let first = self.taken.spots.len();
        let spot = |place, along| Spot { place, along, radius: width.max(0.0) / 2.0, before: NONE };
        if !self.has_room(spot(start, 0.0), first) {
            return;
        }
        self.taken.add(spot(start, 0.0));
        let longest =
            self.rules.length.end().min(50.0 * (self.rules.canvas.x + self.rules.canvas.y));
        let mut arms = [1.0, -1.0].map(|way| (way, vec![start], true));
        let mut length = 0.0;
        while arms.iter().any(|arm| arm.2) {
            for (way, points, growing) in arms.iter_mut().filter(|arm| arm.2) {
                let along = *way * self.stride * points.len() as f32;
                let next = self.step(points, *way, width).map(|place| spot(place, along));
                match next
                    .filter(|&next| length + self.stride <= longest && self.has_room(next, first))
                {
                    Some(next) => {
                        self.taken.add(next);
                        points.push(next.place);
                        length += self.stride;
                    }
                    None => *growing = false,
                }
            }
        }
        if length < self.rules.length.start().max(width).max(self.stride) {
            return self.taken.truncate(first);
        }
        let [(_, downstream, _), (_, upstream, _)] = arms;
        let points = upstream.into_iter().skip(1).rev().chain(downstream).collect();
        self.taken.widest = self.taken.widest.max(width / 2.0);
        self.lines.push(Streamline { points, width, value: self.field.at(start).value });
    }

    /// The next point by the midpoint rule, unless the flow stops, turns back, or bends too
    /// tightly for a line this wide.
    fn step(&self, points: &[Point], way: f32, width: f32) -> Option<Point> {
        let last = *points.last()?;
        let heading = |place| self.field.at(place).vector.normalize() * way;
        let first = heading(last);
        let second = heading(last + first * (self.stride / 2.0));
        let bend = match points {
            [.., before, _] => second.distance((last - *before) / self.stride),
            _ => 0.0,
        };
        let smooth = first.dot(second) > 0.0 && bend < 1.5 && bend * width < 1.6 * self.stride;
        smooth.then(|| last + second * self.stride)
    }

    /// Spots from `own` on belong to the line being grown.
    fn has_room(&self, spot: Spot, own: usize) -> bool {
        let inset = self.rules.margin + spot.radius;
        let (place, canvas) = (spot.place, self.rules.canvas);
        let inside = (inset..=canvas.x - inset).contains(&place.x)
            && (inset..=canvas.y - inset).contains(&place.y);
        if !inside
            || self.obstacles.iter().any(|o| place.distance(o.center) < o.radius + spot.radius)
        {
            return false;
        }
        // Only points are compared, so allow for the lines between them being closer still.
        let needed = |radius: f32| {
            let clear = spot.radius + radius + self.gap;
            (clear * clear + self.stride * self.stride / 2.0).sqrt()
        };
        !self.taken.any_within(place, needed(self.taken.widest.max(spot.radius)), |index, other| {
            let (needed, apart) = (needed(other.radius), place - other.place);
            apart.dot(apart) < needed * needed
                && (index < own || (spot.along - other.along).abs() > 2.0 * needed)
        })
    }
}
