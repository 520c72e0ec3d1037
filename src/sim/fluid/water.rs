//! The water's velocity, on a staggered grid: Harlow and Welch (1965). Speeds are in its cells a step.

use fearless_simd::f32x4;

use super::layout::Layout;
use super::multigrid::Level;
use super::plane::{Plane, Scratch, tamed};
use super::pressure::Pressure;
use super::taps::{RUN, Taps};
use crate::flow::{Field, Flows};
use crate::math::Point;
use crate::math::simd::*;
use crate::parallel::{InParallel, job_size};

/// The most that water moves along either axis.
pub(super) const MAX_SPEED: f32 = 4.0;
/// The cells of still water round the grid, from which an inflow comes. If it came with the speed at the edge, it would
/// feed itself without end.
const BORDER: usize = MAX_SPEED as usize + 2;
/// The force of confinement, for a vorticity of 1.
const CONFINEMENT: f32 = 0.12;
/// The share of the difference from each neighbour that a viscosity of 1 removes. Above 0.25 it would ring.
const DIFFUSION: f32 = 0.2;

/// How the water behaves. Each is from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub(super) struct Properties {
    pub vorticity: f32,
    pub viscosity: f32,
    pub drag: f32,
}

#[derive(Clone)]
pub(super) struct Water {
    pub layout: Layout,
    /// Through each cell's left face, and through its top face.
    pub speeds: [Plane; 2],
    /// From the middle of each cell to where its water was a step ago.
    pub origins: [Plane; 2],
    pressure: Pressure,
    /// A plane with a border, and three without.
    spare: Scratch<Option<(Plane, [Plane; 3])>>,
}

impl Water {
    pub fn new(layout: Layout) -> Self {
        let still = || [(); 2].map(|()| Plane::zeros(layout.columns, layout.rows));
        let pressure = Pressure::new(layout.columns, layout.rows);
        Self { layout, speeds: still(), origins: still(), pressure, spare: Scratch::default() }
    }

    /// The velocity at a point of the canvas, in canvas units a step.
    #[inline]
    pub fn velocity(&self, point: Point) -> Point {
        let (Self { layout, speeds: [u, v], .. }, place) = (self, self.layout.place(point));
        let across = layout.between(place + Point::new(0.5, 0.0), |i| u.values[i]);
        Point::new(across, layout.between(place + Point::new(0.0, 0.5), |i| v.values[i]))
            * layout.cell
    }

    /// Brings the water in a disc up to a velocity in canvas units. `share` gives the strength at each point.
    pub fn squirt(&mut self, at: Point, radius: f32, push: Point, share: &dyn Fn(Point) -> f32) {
        let Self { layout, speeds: [u, v], .. } = self;
        let push = Point::from([push.x, push.y].map(|part| tamed(part / layout.cell, MAX_SPEED)));
        let (way, half, [xs, ys]) = (push.normalize(), layout.cell / 2.0, layout.near(at, radius));
        for y in ys.filter(|y| (1..layout.rows - 1).contains(y)) {
            for x in xs.clone() {
                let (i, center) = (y * layout.columns + x, layout.center(x, y));
                let lacking = push.length() - way.dot(Point::new(u.values[i], v.values[i]));
                if lacking > 0.0 {
                    u.values[i] += way.x * lacking * share(center - Point::new(half, 0.0));
                    v.values[i] += way.y * lacking * share(center - Point::new(0.0, half));
                }
            }
        }
    }

    /// A field's vectors in the middles of the cells, times a factor, as speeds.
    pub fn sample(&self, field: &dyn Field, factor: f32) -> [Plane; 2] {
        let layout @ Layout { columns, rows, cell, .. } = self.layout;
        let xs: Vec<_> = (0..columns).map(|x| layout.center(x, 0).x).collect();
        let [mut across, mut down] = [(); 2].map(|()| Plane::zeros(columns, rows));
        let lines = across.values.chunks_mut(columns).zip(down.values.chunks_mut(columns));
        lines.enumerate().take(rows).in_parallel().with_min_len(job_size(rows)).for_each(
            |(y, (dx, dy))| {
                let (ys, mut values) = (vec![layout.center(0, y).y; columns], vec![0.0; columns]);
                field.fill(&xs, &ys, Flows::new(dx, dy, &mut values));
                for parts in [dx, dy] {
                    parts
                        .iter_mut()
                        .for_each(|part| *part = tamed(*part * (factor / cell), MAX_SPEED));
                }
            },
        );
        [across, down]
    }

    /// Adds speeds that are given in the middles of the cells.
    pub fn accelerate(&mut self, [across, down]: [&Plane; 2]) {
        let pairs = [[across.own(), across.left()], [down.own(), down.above()]];
        for (speeds, pair) in self.speeds.iter_mut().zip(pairs) {
            speeds.update(pair, |old, [a, b]| old + 0.5 * (a + b));
        }
    }

    pub fn step(&mut self, properties: Properties, levels: &[Level]) {
        let Layout { columns, rows, .. } = self.layout;
        let (mut bordered, mut spare) = self.spare.0.take().unwrap_or_else(|| {
            let bordered = Plane::zeros(columns + 2 * BORDER, rows + 2 * BORDER);
            (bordered, [(); 3].map(|()| Plane::zeros(columns, rows)))
        });
        for (axis, carried) in spare.iter_mut().enumerate().take(2) {
            self.advect(axis, &mut bordered, carried);
            self.slow(axis, carried, properties, &levels[0]);
        }
        if properties.vorticity > 0.0 {
            self.confine(properties.vorticity * CONFINEMENT, &mut spare);
        }
        self.project(levels);
        self.trace(&mut spare);
        self.spare.0 = Some((bordered, spare));
    }

    /// Sets `out` to the speeds along an axis, as the water has carried them.
    fn advect(&self, axis: usize, bordered: &mut Plane, out: &mut Plane) {
        let Layout { columns, rows, .. } = self.layout;
        for y in 0..rows {
            let row = &mut bordered.values[(y + BORDER) * bordered.columns + BORDER..][..columns];
            row.copy_from_slice(self.speeds[axis].row(y));
        }
        let (from, before) = (&*bordered, [1, columns][axis]);
        let lines = out.values.chunks_mut(columns).enumerate().skip(1).take(rows - 1);
        lines.in_parallel().with_min_len(job_size(rows)).for_each_init(
            Taps::new,
            |Aligned(taps), (y, row)| {
                for (x, out) in (0..).step_by(RUN).zip(row.chunks_mut(RUN)) {
                    let (start, mut offsets) = (y * columns + x, [[0.0; RUN]; 2]);
                    for (offsets, Plane { values, .. }) in offsets.iter_mut().zip(&self.origins) {
                        let beside = values[start..].iter().zip(&values[start - before..]);
                        offsets
                            .iter_mut()
                            .zip(beside)
                            .for_each(|(mean, (a, b))| *mean = 0.5 * (a + b));
                    }
                    let offsets = offsets.each_ref().map(|offsets| &offsets[..out.len()]);
                    taps.look_up([from.columns, from.rows()], [x + BORDER, y + BORDER], offsets);
                    vectorized!(simd => gather(simd, taps, &from.values, from.columns, out));
                }
            },
        );
    }

    /// Sets the speeds along an axis to what viscosity, drag and the walls leave of these.
    fn slow(&mut self, axis: usize, from: &Plane, properties: Properties, faces: &Level) {
        let (diffusion, kept) = (properties.viscosity * DIFFUSION, 1.0 - properties.drag);
        let open = [&faces.across, &faces.down][axis];
        self.speeds[axis].update(
            [from.own(), from.left(), from.right(), from.above(), from.below(), open.own()],
            |_, [own, left, right, above, below, open]| {
                let speed = own + ((left + right) + (above + below) - 4.0 * own) * diffusion;
                through(open, speed * kept)
            },
        );
    }

    /// Sets two planes to the speeds in the middles of the cells.
    fn center(&self, [across, down]: [&mut Plane; 2]) {
        let [u, v] = &self.speeds;
        for (out, pair) in [(across, [u.own(), u.right()]), (down, [v.own(), v.below()])] {
            out.update(pair, |_, [a, b]| 0.5 * (a + b));
        }
    }

    /// Spins up the eddies that the grid would smooth away: Fedkiw, Stam and Jensen, "Visual Simulation of Smoke" (2001).
    fn confine(&mut self, strength: f32, [u, v, curl]: &mut [Plane; 3]) {
        self.center([u, v]);
        curl.update([v.right(), v.left(), u.below(), u.above()], |_, [a, b, c, d]| {
            0.5 * ((a - b) - (c - d))
        });
        let c = &*curl;
        let forces = [
            (&mut *u, [c.own(), c.below(), c.above(), c.left(), c.right()]),
            (&mut *v, [c.own(), c.left(), c.right(), c.above(), c.below()]),
        ];
        for (force, inputs) in forces {
            vectorized!(_simd => force.update(inputs, #[inline(always)] |_, [curl, a, b, c, d]| {
                let (rise, other) = (a.abs() - b.abs(), c.abs() - d.abs());
                strength * curl * rise / (rise * rise + other * other + 1e-8).sqrt()
            }));
        }
        self.accelerate([u, v]);
    }

    /// Removes all of the motion that would squeeze the water.
    fn project(&mut self, levels: &[Level]) {
        let pressure = self.pressure.solve(levels, &self.speeds);
        let sides = [(pressure.left(), &levels[0].across), (pressure.above(), &levels[0].down)];
        for (speeds, (before, open)) in self.speeds.iter_mut().zip(sides) {
            speeds.update([pressure.own(), before, open.own()], |old, [own, before, open]| {
                through(open, old - (own - before))
            });
        }
    }

    /// Works out the origins, to the second order. To the first, dye would spiral into every eddy.
    fn trace(&mut self, [u, v, _]: &mut [Plane; 3]) {
        self.center([u, v]);
        for (origins, speed) in self.origins.iter_mut().zip([&*u, &*v]) {
            origins.update(
                [
                    speed.own(),
                    speed.left(),
                    speed.right(),
                    speed.above(),
                    speed.below(),
                    u.own(),
                    v.own(),
                ],
                |_, [own, left, right, above, below, u, v]| {
                    tamed(0.25 * (u * (right - left) + v * (below - above)) - own, MAX_SPEED)
                },
            );
        }
    }
}

/// The speed through a face, which is none unless some of it is open.
#[inline(always)]
fn through(open: f32, speed: f32) -> f32 {
    tamed(speed * f32::from(open > 0.0), MAX_SPEED)
}

#[inline(always)]
fn gather<S: Simd>(simd: S, taps: &Taps, from: &[f32], columns: usize, out: &mut [f32]) {
    for (i, out) in (0..RUN).zip(out) {
        let cells = &from[taps.first(i)..][..3 * columns + 4];
        let mut sums = f32x4::from_slice(simd, &cells[..4]) * taps.down[0][i];
        for tap in 1..4 {
            sums += f32x4::from_slice(simd, &cells[tap * columns..][..4]) * taps.down[tap][i];
        }
        let [a, b, c, d] = &taps.across;
        *out = (sums[0] * a[i] + sums[1] * b[i]) + (sums[2] * c[i] + sums[3] * d[i]);
    }
}
