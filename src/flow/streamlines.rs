//! Jobard and Lefer, "Creating Evenly-Spaced Streamlines of Arbitrary Density" (1997).

use std::ops::RangeInclusive;

use super::{Context, Field, Mask, Obstacle};
use crate::math::{Point, Random, hash};

/// The most points that the lines of one canvas may come to.
const MOST_POINTS: f32 = 5e7;

/// A line that follows a field.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Streamline {
    /// From upstream to downstream, at most two canvas units apart.
    pub points: Vec<Point>,
    /// The width that room was kept for.
    pub width: f32,
    /// The field's value where the line was started.
    pub value: f32,
}

/// Fills the canvas with lines that follow a field and keep their distance from each other.
///
/// ```
/// use flowfield::prelude::*;
///
/// let cx = Context::new(7, [200, 100], 0);
/// let lines = Streamlines::new(&cx).spacing(8.0).trace(&CurlField::new(cx.noise()));
/// assert!(lines.len() > 5);
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Streamlines {
    seed: u32,
    canvas: Point,
    spacing: f32,
    length: RangeInclusive<f32>,
    margin: f32,
    scatter: u32,
    mask: Option<Mask>,
}

impl Streamlines {
    /// Lines 6 units apart and at least 12 long, out to the edges of the canvas.
    pub fn new(cx: &Context) -> Self {
        Self {
            seed: cx.seed(),
            canvas: cx.size(),
            spacing: 6.0,
            length: 12.0..=f32::MAX,
            margin: 0.0,
            scatter: 1,
            mask: None,
        }
    }

    /// Sets the least gap between the edges of two lines, in canvas units.
    pub fn spacing(self, spacing: f32) -> Self {
        Self { spacing, ..self }
    }

    /// Drops lines that are shorter than this range, and ends those that reach its end.
    pub fn length(self, length: RangeInclusive<f32>) -> Self {
        Self { length, ..self }
    }

    /// Keeps this many canvas units clear along the edges.
    pub fn margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Starts up to this many lines at random places, before the rest are laid beside them.
    pub fn scatter(self, lines: u32) -> Self {
        Self { scatter: lines, ..self }
    }

    /// Sets where lines start. `None` is anywhere.
    pub fn mask(self, mask: Option<&Mask>) -> Self {
        Self { mask: mask.cloned(), ..self }
    }

    /// Traces lines of no width.
    ///
    /// # Panics
    ///
    /// If filling the canvas at this spacing could take more than fifty million points.
    pub fn trace(&self, field: &impl Field) -> Vec<Streamline> {
        self.trace_wide(field, |_, _| 0.0)
    }

    /// Traces lines with widths. `width` is asked at each attempt, with the number of lines so
    /// far. Early lines have the most room, so make those the wide ones.
    ///
    /// # Panics
    ///
    /// As [`trace`](Self::trace) does.
    pub fn trace_wide(
        &self,
        field: &impl Field,
        mut width: impl FnMut(usize, &mut Random) -> f32,
    ) -> Vec<Streamline> {
        self.lay(field, &mut width)
    }

    fn lay(
        &self,
        field: &dyn Field,
        width: &mut dyn FnMut(usize, &mut Random) -> f32,
    ) -> Vec<Streamline> {
        let mut random = Random::new(self.seed, u64::from_be_bytes(*b"  stream"));
        let mut layout = Layout::new(self, field);
        for attempt in 0..u64::from(self.scatter) * 20 {
            if layout.lines.len() == self.scatter as usize {
                break;
            }
            let start = match &self.mask {
                Some(mask) => mask.pick(self.canvas, hash(self.seed.into(), attempt)),
                None => random.point(self.canvas),
            };
            layout.attempt(start, width(layout.lines.len(), &mut random));
        }
        // Grow beside each line in turn. When that runs dry, sweep for places it never reached.
        let [columns, rows] = layout.taken.cells;
        let mut sweep = (0..columns * rows)
            .map(|cell| Point::new((cell % columns) as f32 + 0.5, (cell / columns) as f32 + 0.5));
        let mut grown = 0;
        loop {
            let Some(parent) = layout.lines.get(grown).cloned() else {
                let Some(cell) = sweep.next() else {
                    return layout.lines;
                };
                layout.attempt_in_mask(cell * layout.taken.cell, width(grown, &mut random));
                continue;
            };
            grown += 1;
            for pair in parent.points.windows(2).step_by(2) {
                for side in [1.0, -1.0] {
                    let width = width(layout.lines.len(), &mut random);
                    // With no more than the least gap, a line would end as soon as the flow narrowed.
                    let away = (parent.width + width) / 2.0 + 1.4 * layout.gap + 0.3;
                    layout.attempt_in_mask(
                        pair[0] + (pair[1] - pair[0]).normalize().perpendicular() * (side * away),
                        width,
                    );
                }
            }
        }
    }
}

struct Layout<'a> {
    rules: &'a Streamlines,
    field: &'a dyn Field,
    obstacles: Vec<Obstacle>,
    gap: f32,
    /// The distance from one point of a line to the next.
    stride: f32,
    taken: Taken,
    lines: Vec<Streamline>,
}

impl<'a> Layout<'a> {
    fn new(rules: &'a Streamlines, field: &'a dyn Field) -> Self {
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

    fn attempt_in_mask(&mut self, start: Point, width: f32) {
        let brightness = |mask: &Mask| mask.under(self.rules.canvas, start);
        // Cubed, because every place gets many attempts and any one of them fills it.
        let chance = self.rules.mask.as_ref().map_or(1.0, brightness);
        let luck = hash(start.x.to_bits().into(), start.y.to_bits().into());
        if crate::math::unit(luck as u32) < chance * chance * chance {
            self.attempt(start, width);
        }
    }

    /// Grows a line both ways from `start`, and keeps it if it gets long enough.
    fn attempt(&mut self, start: Point, width: f32) {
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

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Spot {
    place: Point,
    /// The signed distance along its line from where that was started.
    along: f32,
    radius: f32,
    /// The spot that was added to the same cell before it.
    before: u32,
}

/// Every point of every line, by the cell that it lies in.
struct Taken {
    cell: f32,
    cells: [usize; 2],
    last: Vec<u32>,
    spots: Vec<Spot>,
    /// The largest radius of a finished line.
    widest: f32,
}

impl Taken {
    fn cell_of(&self, place: Point) -> [usize; 2] {
        [
            ((place.x / self.cell) as usize).min(self.cells[0] - 1),
            ((place.y / self.cell) as usize).min(self.cells[1] - 1),
        ]
    }

    fn last_at(&mut self, place: Point) -> &mut u32 {
        let [column, row] = self.cell_of(place);
        &mut self.last[row * self.cells[0] + column]
    }

    fn add(&mut self, spot: Spot) {
        let index = self.spots.len() as u32;
        let before = std::mem::replace(self.last_at(spot.place), index);
        self.spots.push(Spot { before, ..spot });
    }

    fn truncate(&mut self, len: usize) {
        for spot in self.spots.split_off(len).into_iter().rev() {
            *self.last_at(spot.place) = spot.before;
        }
    }

    fn any_within(&self, place: Point, reach: f32, test: impl Fn(usize, &Spot) -> bool) -> bool {
        let [left, top] = self.cell_of(place - Point::new(reach, reach));
        let [right, bottom] = self.cell_of(place + Point::new(reach, reach));
        (top..=bottom).flat_map(|row| &self.last[row * self.cells[0]..][left..=right]).any(
            |&last| {
                let mut index = last;
                while let Some(spot) = self.spots.get(index as usize) {
                    if test(index as usize, spot) {
                        return true;
                    }
                    index = spot.before;
                }
                false
            },
        )
    }
}
