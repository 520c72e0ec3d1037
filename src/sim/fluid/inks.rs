//! The dye: how much of each of four inks every fine cell holds, and how the water carries that.

use fearless_simd::{f32x4, f32x8};

use super::layout::{Layout, RATIO};
use super::plane::{Plane, Scratch};
use super::taps::{RUN, Taps};
use super::walls::Walls;
use crate::math::Point;
use crate::math::simd::*;
use crate::parallel::InParallel;

/// The most of one ink in a cell.
pub(super) const MAX_AMOUNT: f32 = 16.0;
/// What each step takes from every amount, so that none dies away into the denormal numbers.
const TRACE: f32 = 1e-7;
/// For each fine cell in a coarse one, the weights of the coarse cell before, its own and the next. They
/// are a quadratic B-spline's. Straight lines would put corners in the filaments.
const SPLINE: [[f32; 3]; RATIO] = {
    let (mut weights, mut part) = ([[0.0; 3]; RATIO], 0);
    while part < RATIO {
        let t = (part as f32 + 0.5) / RATIO as f32;
        weights[part] = [0.5 * (1.0 - t) * (1.0 - t), 0.5 + t * (1.0 - t), 0.5 * t * t];
        part += 1;
    }
    weights
};

/// The amounts of the four inks in a cell.
pub(crate) type Cell = [f32; 4];

#[derive(Clone)]
pub(crate) struct Inks {
    pub layout: Layout,
    pub cells: Vec<Cell>,
    /// For each of the water's cells, the amount of all the inks together after the last step.
    totals: Plane,
    spare: Scratch<Vec<Cell>>,
}

impl Inks {
    pub(super) fn new(layout: Layout) -> Self {
        let totals = Plane::zeros(layout.columns / RATIO, layout.rows / RATIO);
        Self { layout, totals, cells: vec![[0.0; 4]; layout.count()], spare: Scratch::default() }
    }

    /// Adds a soft disc of dye, where there is no wall.
    pub(super) fn add_drop(&mut self, center: Point, radius: f32, amounts: Cell, walls: &Walls) {
        let (layout, [xs, ys]) = (self.layout, self.layout.near(center, radius));
        let (place, scale) = (layout.place(center), layout.cell / radius);
        // It thins out in the margin. A cut at the last cell would leave ripples in a jet that comes from the edge.
        let inside = |at: usize, count: usize| {
            (at.min(count - 1 - at).saturating_sub(RATIO) as i32 as f32 / 8.0).min(1.0)
        };
        for y in ys {
            let (first, share) = (y * layout.columns + xs.start, inside(y, layout.rows));
            for (i, x) in (first..).zip(xs.clone()) {
                let bell = bell((Point::new(x as i32 as f32, y as i32 as f32) - place) * scale);
                if bell > 0.0 && !walls.is_solid(i) {
                    add(&mut self.cells[i], amounts, bell * share * inside(x, layout.columns));
                }
            }
        }
    }

    /// What is left of a force that acts in proportion to the dye, up to an amount of 1.
    pub(super) fn weigh(&self, mut force: [Plane; 2]) -> [Plane; 2] {
        for part in &mut force {
            part.update([self.totals.own()], |part, [total]| part * total.min(1.0));
        }
        force
    }

    /// Moves the dye with the water, and keeps a share of it.
    pub(super) fn advect(&mut self, origins: &[Plane; 2], walls: &Walls, kept: f32) {
        let Self { layout, cells, totals, spare: Scratch(spare) } = self;
        let (layout, columns) = (*layout, layout.columns);
        spare.resize(cells.len(), [0.0; 4]);
        // A band is the rows in one row of the water's cells. The outermost cells stay clear.
        let bands = spare
            .chunks_mut(RATIO * columns)
            .zip(totals.values.chunks_mut(columns / RATIO))
            .enumerate();
        let bands = bands.skip(1).take(layout.rows / RATIO - 2);
        let buffers = || (Taps::new(), Offsets::new(columns));
        bands.in_parallel().for_each_init(buffers, |(Aligned(taps), offsets), (band, (rows, totals))| {
            offsets.load(origins, band);
            for (part, row) in rows.chunks_mut(columns).enumerate() {
                let (y, [dx, dy]) = (RATIO * band + part, offsets.of_row(part));
                let runs = row[RATIO..columns - RATIO].chunks_mut(RUN);
                for (x, out) in (RATIO..).step_by(RUN).zip(runs) {
                    let offsets = [&dx[x..][..out.len()], &dy[x..][..out.len()]];
                    // Waiting for memory would take as long as the sums do.
 prefetch(&cells[(y + RATIO) * columns + x..], size_of_val(out) / 64);
 taps.look_up([columns, layout.rows], [x, y], offsets);
                    vectorized!(simd => gather(simd, taps, cells.as_flattened(), columns, kept, out));
                }
                for &(x, room) in walls.near(y) {
                    let (x, room) = (x as usize, f32::from(room));
                    // The taps reach two cells further than the offset does.
                    if dx[x].abs().max(dy[x].abs()) + 2.0 >= room {
                        let offset = Point::new(dx[x], dy[x]);
                        let carried = beside_walls(cells, layout, walls, [x, y], offset);
                        row[x] = carried.map(|amount| (amount * kept - TRACE).max(0.0));
                    }
                }
            }
 let [upper, lower] = [1, 2].map(|part| rows[part * columns..].as_chunks::<RATIO>().0);
 for (total, (upper, lower)) in totals.iter_mut().zip(upper.iter().zip(lower)) {
 *total = 0.5 * (0..4).map(|ink| upper[1][ink] + lower[2][ink]).sum::<f32>();
 }
        });
        std::mem::swap(cells, spare);
    }
}

/// How much of a drop there is at an offset from its middle, in radii.
#[inline]
pub(super) fn bell(offset: Point) -> f32 {
    let rest = (1.0 - offset.dot(offset)).max(0.0);
    rest * rest
}

/// Adds a share of some amounts to a cell.
#[inline]
fn add(cell: &mut Cell, amounts: Cell, share: f32) {
    *cell = std::array::from_fn(|ink| (cell[ink] + amounts[ink] * share).min(MAX_AMOUNT));
}

/// How far each fine cell of a band is from its origin, in fine cells.
struct Offsets {
    /// For each axis, the water's rows above, at and below the band, with a number for each fine column.
    coarse: [[Vec<f32>; 3]; 2],
    row: [Vec<f32>; 2],
}

impl Offsets {
    fn new(columns: usize) -> Self {
        let row = |()| vec![0.0; columns];
        Self { coarse: [(); 2].map(|()| [(); 3].map(row)), row: [(); 2].map(row) }
    }

    fn load(&mut self, origins: &[Plane; 2], band: usize) {
        for (rows, origins) in self.coarse.iter_mut().zip(origins) {
            for (y, row) in (band - 1..).zip(rows) {
                let parts = row[RATIO..].as_chunks_mut::<RATIO>().0;
                for (parts, [a, b, c]) in parts.iter_mut().zip(origins.row(y).array_windows()) {
                    for (part, weights) in parts.iter_mut().zip(SPLINE) {
                        *part = (a * weights[0] + b * weights[1] + c * weights[2]) * RATIO as f32;
                    }
                }
            }
        }
    }

    fn of_row(&mut self, part: usize) -> &[Vec<f32>; 2] {
        let weights = SPLINE[part];
        for (row, [above, own, below]) in self.row.iter_mut().zip(&self.coarse) {
            vectorized!(simd => sweep(simd, [above, own, below], [row], #[inline(always)] |[a, b, c], _| {
                [a * weights[0] + b * weights[1] + c * weights[2]]
            }));
        }
        &self.row
    }
}

/// The cubic is held between the four nearest cells' amounts, so that it never rings.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    taps: &Taps,
    from: &[f32],
    columns: usize,
    kept: f32,
    out: &mut [Cell],
) {
    let stride = 4 * columns;
    let rows = [from, &from[stride..], &from[2 * stride..], &from[3 * stride..]];
    let count = rows[3].len();
    let rows = [&rows[0][..count], &rows[1][..count], &rows[2][..count], rows[3]];
    for (i, out) in (0..RUN).zip(out) {
        let start = 4 * taps.first(i);
        let sums = Wide::from_slice(simd, &rows[0][start..start + 16]) * taps.down[0][i]
            + Wide::from_slice(simd, &rows[1][start..start + 16]) * taps.down[1][i]
            + Wide::from_slice(simd, &rows[2][start..start + 16]) * taps.down[2][i]
            + Wide::from_slice(simd, &rows[3][start..start + 16]) * taps.down[3][i];
        let (left, right) = sums.split();
        let ((a, b), (c, d), across) = (left.split(), right.split(), &taps.across);
        let cubic: f32x4<S> =
            (a * across[0][i] + b * across[1][i]) + (c * across[2][i] + d * across[3][i]);
        let upper = f32x8::from_slice(simd, &rows[1][start..start + 16][4..12]);
        let lower = f32x8::from_slice(simd, &rows[2][start..start + 16][4..12]);
        let (least, most) = (upper.at_most(lower).split(), upper.at_least(lower).split());
        let held = cubic.at_least(least.0.at_most(least.1)).at_most(most.0.at_least(most.1));
        (held * kept - TRACE).at_least(0.0).store_array(out);
    }
}

/// What a cell near a wall gets. The way back to its origin ends at the first wall, and only open cells count there.
fn beside_walls(
    cells: &[Cell],
    layout: Layout,
    walls: &Walls,
    [x, y]: [usize; 2],
    offset: Point,
) -> Cell {
    if walls.is_solid(y * layout.columns + x) {
        return [0.0; 4];
    }
    let last = Point::new(layout.columns as f32 - 2.0, layout.rows as f32 - 2.0);
    let (start, strides) =
        (Point::new(x as f32, y as f32), offset.x.abs().max(offset.y.abs()) as u8 + 1);
    let index = |place: Point| place.y as usize * layout.columns + place.x as usize;
    let way = (1..=strides).map(|stride| {
        let place = start + offset * (f32::from(stride) / f32::from(strides));
        Point::new(place.x.clamp(0.0, last.x), place.y.clamp(0.0, last.y))
    });
    let is_open = |&place: &Point| !walls.is_solid(index(place + Point::new(0.5, 0.5)));
    let origin = way.take_while(is_open).last().unwrap_or(start);
    let [across, down] = [origin.x, origin.y].map(|at| at - at as usize as f32);
    let (mut sum, mut total) = ([0.0; 4], 0.0);
    for (row, weight) in [(0, 1.0 - down), (layout.columns, down)] {
        for (column, weight) in [(0, weight * (1.0 - across)), (1, weight * across)] {
            let tap = index(origin) + row + column;
            if !walls.is_solid(tap) {
                sum.iter_mut().zip(cells[tap]).for_each(|(sum, amount)| *sum += amount * weight);
                total += weight;
            }
        }
    }
    sum.map(|sum| sum / total.max(0.1))
}
