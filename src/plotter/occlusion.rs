//! Which opaque paint lies on top at each spot of the page.

use kurbo::{Point, Rect, Vec2};

use super::hatch;
use crate::error::Result;
use crate::memory_check;

/// Paint that is this opaque hides what is under it.
pub(super) const OPAQUE: f32 = 0.9;
/// The side of a cell in nibs, unless that would make more than this many.
const PITCH: f64 = 0.25;
const CELLS: f64 = (1 << 27) as f64;

/// The opaque paint of a figure, or of one segment of a stroke.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Occluder {
    pub order: u64,
    pub figure: usize,
    /// Whether it is a single line of the pen, which another may simply cross.
    pub is_thin: bool,
}

/// Gives the fractions of a segment that a clip lets through, or `None` if nothing clips it.
pub(super) type Clip<'a> = &'a dyn Fn(Point, Point) -> Option<Vec<[f32; 2]>>;

pub(super) struct OcclusionMap {
    pub pitch: f64,
    area: Rect,
    size: [usize; 2],
    /// For each cell 1 more than the number of its occluder, or 0. It is empty until the first is selected.
    cells: Vec<u32>,
    occluders: Vec<Occluder>,
}

impl OcclusionMap {
    pub fn new(area: Rect, nib: f64) -> Self {
        let pitch = (PITCH * nib).max((area.area() / CELLS).sqrt());
        let size = [area.width(), area.height()].map(|side| (side / pitch) as usize + 1);
        Self { pitch, area, size, cells: Vec::new(), occluders: Vec::new() }
    }

    pub fn is_bare(&self) -> bool {
        self.occluders.is_empty()
    }

    /// The paint on top of a spot in the area.
    pub fn at(&self, spot: Point) -> Option<Occluder> {
        let cell = (spot - self.area.origin()) / self.pitch;
        let column = (cell.x as usize).min(self.size[0] - 1);
        let row = (cell.y as usize).min(self.size[1] - 1);
        let number = self.cells.get(row * self.size[0] + column)?.checked_sub(1)?;
        Some(self.occluders[number as usize])
    }

    /// Makes this the paint that [`fill`](Self::fill) and [`stroke`](Self::stroke) lay on.
    pub fn select(&mut self, occluder: Occluder) -> Result<()> {
        if self.cells.is_empty() {
            memory_check::check(4 * self.size[0] * self.size[1], "a plan for this nib and page")?;
            self.cells = vec![0; self.size[0] * self.size[1]];
        }
        if self.occluders.last() != Some(&occluder) {
            self.occluders.push(occluder);
        }
        Ok(())
    }

    /// Covers the inside of closed rings.
    pub fn fill(&mut self, rings: &[Vec<Point>], clip: Clip) {
        let origin = self.area.origin().to_vec2();
        let moved: Vec<Vec<_>> =
            rings.iter().map(|ring| ring.iter().map(|&p| p - origin).collect()).collect();
        for (row, span) in hatch::spans(&moved, self.pitch, 0..self.size[1] as i64) {
            self.span(row as usize, span, clip);
        }
    }

    /// Covers what is within `radius` of a segment. An end that is not round is cut square.
    pub fn stroke(&mut self, ends: [Point; 2], radius: f64, round: [bool; 2], clip: Clip) {
        let [a, b] = ends.map(|end| end - self.area.origin());
        let (length, pitch) = ((b - a).hypot(), self.pitch);
        let way = if length > 0.0 { (b - a) / length } else { Vec2::new(1.0, 0.0) };
        let row_at = |y: f64| ((y / pitch + 0.5).max(0.0) as usize).min(self.size[1]);
        for row in row_at(a.y.min(b.y) - radius)..row_at(a.y.max(b.y) + radius) {
            let y = (row as f64 + 0.5) * pitch;
            // Where on the row the distance along a direction, from a, lies between two limits.
            let slab = |way: Vec2, least: f64, most: f64| {
                let [p, q] = [least, most].map(|limit| a.x + (limit - (y - a.y) * way.y) / way.x);
                [p.min(q), p.max(q)]
            };
            let (along, across) = (slab(way, 0.0, length), slab(way.turn_90(), -radius, radius));
            let discs = [a, b].into_iter().zip(round).filter(|end| end.1).map(|(end, _)| {
                let half = (radius * radius - (y - end.y).powi(2)).sqrt();
                [end.x - half, end.x + half]
            });
            let parts = discs.chain([[along[0].max(across[0]), along[1].min(across[1])]]);
            let parts = parts.filter(|[left, right]| left < right);
            let whole = parts.reduce(|p, q| [p[0].min(q[0]), p[1].max(q[1])]);
            whole.into_iter().for_each(|span| self.span(row, span, clip));
        }
    }

    /// Covers a part of a row, which is measured from the area's left side.
    fn span(&mut self, row: usize, span: [f64; 2], clip: Clip) {
        let [left, right] = span.map(|x| x.clamp(0.0, self.size[0] as f64 * self.pitch));
        let spot = |x| self.area.origin() + (x, (row as f64 + 0.5) * self.pitch);
        let shares = clip(spot(left), spot(right));
        let number = self.occluders.len() as u32;
        let order = self.occluders[self.occluders.len() - 1].order;
        for shares in shares.as_deref().unwrap_or(&[[0.0, 1.0]]) {
            let ends = shares.map(|share| left + f64::from(share) * (right - left));
            let [first, end] = ends.map(|x| ((x / self.pitch + 0.5) as usize).min(self.size[0]));
            for cell in &mut self.cells[row * self.size[0]..][first..end] {
                if *cell == 0 || self.occluders[*cell as usize - 1].order <= order {
                    *cell = number;
                }
            }
        }
    }
}
