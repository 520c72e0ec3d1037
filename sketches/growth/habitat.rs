//! Where the line may grow: inside the margin and any mask, and outside the obstacles.

use flowfield::Barrier;
use flowfield::prelude::*;

/// The most cells of the lattice along the canvas's longer side.
const MAX_CELLS: f32 = 256.0;
/// The places along each side at which a change of the habitat or of its field is noticed.
const PROBES: usize = 24;
/// The least clearance at which a line can live, in gaps.
pub const LIVABLE: f32 = 0.45;

pub struct Habitat {
    /// The usual distance between folds, which a small canvas or a thin mask narrows.
    pub gap: f32,
    size: Point,
    margin: f32,
    obstacles: Vec<Barrier>,
    /// The distance to the mask's edge, negative inside.
    mask: Option<Box<dyn Fn(Point) -> f32 + Sync>>,
}

/// Places all over the canvas, row by row.
pub struct Lattice {
    pub columns: usize,
    pub rows: usize,
    cell: Point,
}

impl Habitat {
    pub fn new(
        cx: &Context,
        gap: f32,
        margin: f32,
        mask: Option<&Mask>,
        obstacles: Vec<Barrier>,
    ) -> Self {
        let (size, side) = (cx.size(), cx.size().x.min(cx.size().y));
        let mask = mask.map(|mask| Box::new(mask.distance(cx)) as _);
        Self { gap: gap.min(side / 12.0), size, margin: margin.min(0.4 * side), obstacles, mask }
    }

    pub fn has_mask(&self) -> bool {
        self.mask.is_some()
    }

    /// The distance to the margin or the nearest obstacle, which the line never passes. It is negative beyond them.
    pub fn to_wall(&self, at: Point) -> f32 {
        let to_edge = at.x.min(at.y).min(self.size.x - at.x).min(self.size.y - at.y);
        self.obstacles
            .iter()
            .map(|obstacle| obstacle.distance(at))
            .fold(to_edge - self.margin, f32::min)
    }

    /// The same, with the edge of the mask too, which only a runner passes.
    pub fn clearance(&self, at: Point) -> f32 {
        let to_wall = self.to_wall(at);
        self.mask.as_ref().map_or(to_wall, |outside| to_wall.min(-outside(at)))
    }

    /// The way in which the clearance rises.
    pub fn inward(&self, at: Point) -> Point {
        // A wide stencil smooths over the steps of a mask's pixels.
        let rise = |way: Point| self.clearance(at + way) - self.clearance(at - way);
        let reach = 0.3 * self.gap;
        Point::new(rise(Point::new(reach, 0.0)), rise(Point::new(0.0, reach))) / (2.0 * reach)
    }

    /// A lattice that is fine enough to find the parts that have room for a line.
    pub fn lattice(&self) -> Lattice {
        let side = (0.6 * self.gap).max(self.size.x.max(self.size.y) / MAX_CELLS);
        Lattice::new(
            self.size,
            [self.size.x, self.size.y].map(|length| (length / side).ceil() as usize),
        )
    }

    /// Narrows the gap if the mask is too thin for some folds to lie side by side, as most lettering is.
    pub fn fit_gap_to_mask(&mut self) {
        if self.has_mask() {
            let lattice = self.lattice();
            let clearances = (0..lattice.len()).map(|cell| self.clearance(lattice.place(cell)));
            self.gap = (clearances.fold(0.0, f32::max) / 4.0).clamp(0.4 * self.gap, self.gap);
        }
    }

    /// The centre and the radius of a ring that fits, as near to a place as may be.
    pub fn clearing_near(&self, wish: Point) -> Option<(Point, f32)> {
        let lattice = self.lattice();
        let room = |at: Point| self.clearance(at).min(3.5 * self.gap);
        let merit = |at: Point| room(at) - 0.02 * at.distance(wish);
        let places = (0..lattice.len()).map(|cell| lattice.place(cell)).chain([wish]);
        let livable = places.filter(|&at| room(at) >= LIVABLE * self.gap);
        let best = livable.map(|at| (merit(at), at)).max_by(|a, b| a.0.total_cmp(&b.0))?.1;
        Some((best, 0.7 * room(best)))
    }

    /// Some numbers that change whenever the habitat or the field does.
    pub fn probe(&self, field: &dyn Field) -> Vec<f32> {
        let lattice = Lattice::new(self.size, [PROBES; 2]);
        let read = |at: Point| {
            let flow = field.at(at).vector;
            [self.clearance(at), flow.x, flow.y]
        };
        (0..lattice.len()).flat_map(|cell| read(lattice.place(cell))).collect()
    }
}

impl Lattice {
    fn new(size: Point, [columns, rows]: [usize; 2]) -> Self {
        Self { columns, rows, cell: Point::new(size.x / columns as f32, size.y / rows as f32) }
    }

    pub fn len(&self) -> usize {
        self.columns * self.rows
    }

    /// The middle of a cell.
    pub fn place(&self, cell: usize) -> Point {
        let [column, row] = [cell % self.columns, cell / self.columns].map(|i| i as f32 + 0.5);
        Point::new(column * self.cell.x, row * self.cell.y)
    }

    /// The cell that is nearest to a place.
    pub fn cell(&self, at: Point) -> usize {
        let column = ((at.x / self.cell.x) as usize).min(self.columns - 1);
        ((at.y / self.cell.y) as usize).min(self.rows - 1) * self.columns + column
    }
}
