//! An incompressible fluid that carries dye.
//!
//! A step moves the water's velocity along itself, spins up its eddies, and solves for the pressure (`water.rs`).
//! The water then carries the dye, whose grid is four times as fine (`inks.rs`).

mod dye;
mod inks;
mod layout;
mod multigrid;
mod obstacles;
mod plane;
mod pressure;
mod source;
mod taps;
#[cfg(test)]
mod tests;
mod walls;
mod water;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

pub use self::dye::Dye;
use self::inks::bell;
pub(crate) use self::inks::{Cell, Inks};
pub(crate) use self::layout::Layout;
pub(crate) use self::obstacles::OPEN;
use self::obstacles::Obstacles;
use self::plane::{Plane, tamed};
use self::source::Source;
pub(crate) use self::walls::Walls;
use self::water::{MAX_SPEED, Properties, Water};
use crate::flow::{Barrier, Context, Field, Flow, Flows, Mask};
use crate::math::{Point, Shape};
use crate::parallel::{InParallel, job_size};

/// Poured dye is spread along the water that passes in this many steps, or a thin stream would be a row of dots.
const SPREAD: f32 = 8.0;

/// Water with dye in it, which goes round obstacles. [`Canvas::dye`](crate::Canvas::dye) draws it.
///
/// It is a [`Field`] whose vectors are in canvas units a step, so particles of speed 1 move with the dye.
/// The water goes on past the edges of the canvas, and dye that leaves is gone.
///
/// ```
/// use flowfield::prelude::*;
///
/// let cx = Context::new(7, [200, 120], 0);
/// let post = Shape::circle(cx.center(), 20.0);
/// let mut ink = Fluid::new(&cx).obstacle(&post).vorticity(0.2);
/// for _ in 0..60 {
///     ink.pour([40.0, 60.0], 12.0, [3.0, 0.0], 0.5);
///     ink.step(&cx);
/// }
/// assert!(ink.amount([65.0, 60.0]) > 0.1);
/// assert_eq!(ink.amount(cx.center()), 0.0);
/// ```
///
/// # Limits
///
/// The dye has at most [`MAX_CELLS`](Self::MAX_CELLS) cells. The water's cells are four times as wide, and it moves at
/// most 16 of the dye's cells in a step. A wall holds water and dye back if it is at least two of the dye's cells thick.
/// A number that is out of range counts as the nearest in range, and NaN as 0.
#[derive(Clone)]
pub struct Fluid {
    canvas: [u32; 2],
    water: Water,
    pub(crate) inks: Inks,
    properties: Properties,
    fade: f32,
    /// What moves the dye in the next step besides the water.
    carried: Vec<[Plane; 2]>,
    /// The obstacles of every step.
    fixed: Vec<Mask>,
    /// Those that have been named for the next step alone.
    coming: Obstacles,
    /// Those that the walls were built from.
    built: Obstacles,
    pub(crate) walls: Arc<Walls>,
    /// The last mask that dye was poured from.
    source: Option<Arc<Source>>,
}

impl Fluid {
    /// The most cells of dye, with those in a margin of 12 cells round the canvas. Each takes 16 bytes in a checkpoint.
    pub const MAX_CELLS: usize = 1 << 22;

    /// Still, clear water, whose dye has one cell to a canvas unit.
    pub fn new(cx: &Context) -> Self {
        Self::with_cell(cx, 1.0)
    }

    /// The same with cells of this side, from 0.1 to 1,000 canvas units. Half the side takes four times as long.
    /// If there would be too many cells, they are made larger, and the user is told.
    pub fn with_cell(cx: &Context, side: f32) -> Self {
        let asked = if side > 0.1 { side.min(1000.0) } else { 0.1 };
        let layout = Layout::within(cx.size(), asked, Self::MAX_CELLS);
        let cell = layout.refined().cell;
        if cell > asked {
            cx.warn(format!(
                "a fluid has at most {} cells, so on this canvas they are {cell:.2} units wide and not {asked}",
                Self::MAX_CELLS
            ));
        }

        Self {
            canvas: [cx.size().x as u32, cx.size().y as u32],
            water: Water::new(layout),
            inks: Inks::new(layout.refined()),
            properties: Properties { vorticity: 0.2, viscosity: 0.0, drag: 0.004 },
            fade: 0.002,
            carried: Vec::new(),
            fixed: Vec::new(),
            coming: Obstacles::default(),
            built: Obstacles::default(),
            walls: Walls::new(layout, vec![OPEN; layout.refined().count()]).into(),
            source: None,
        }
    }

    /// Adds a shape for the fluid to go round, from the next step on.
    #[must_use]
    pub fn obstacle(mut self, shape: &Shape) -> Self {
        self.fixed.push(Mask::from_shape(&Context::new(0, self.canvas, 0), shape));
        self
    }

    /// Sets how strongly eddies are kept spinning, from 0 to 1. Little gives smooth plumes, and much gives
    /// restless curls. The default is 0.2.
    #[must_use]
    pub fn vorticity(mut self, vorticity: f32) -> Self {
        self.set_vorticity(vorticity);
        self
    }

    /// Changes the [`vorticity`](Self::vorticity).
    pub fn set_vorticity(&mut self, vorticity: f32) -> &mut Self {
        self.properties.vorticity = share(vorticity);
        self
    }

    /// Sets how thick the water is, from 0 to 1. Thick water has no small eddies. The default is 0.
    pub fn set_viscosity(&mut self, viscosity: f32) -> &mut Self {
        self.properties.viscosity = share(viscosity);
        self
    }

    /// Sets the share of its speed that the water loses in a step. The default is 0.004.
    pub fn set_drag(&mut self, drag: f32) -> &mut Self {
        self.properties.drag = share(drag);
        self
    }

    /// Sets the share of the dye that vanishes in a step. The default is 0.002.
    pub fn set_fade(&mut self, fade: f32) -> &mut Self {
        self.fade = share(fade);
        self
    }

    /// Adds dye in a soft disc, and brings the water there up to the velocity `push`, in canvas units a step.
    /// The dye is a tone from 0 to 1, or a [`Dye`]. Moving water draws the disc out, so a thin stream has no gaps.
    pub fn pour(
        &mut self,
        at: impl Into<Point>,
        radius: f32,
        push: impl Into<Point>,
        dye: impl Into<Dye>,
    ) {
        self.pour_disc(at.into(), radius, push.into(), dye.into());
    }

    fn pour_disc(&mut self, at: Point, radius: f32, push: Point, dye: Dye) {
        if !(radius > 0.0 && at.x.is_finite() && at.y.is_finite()) {
            return;
        }
        // A disc that is smaller than a cell could fall between them.
        let [coarse, fine] =
            [self.water.layout, self.inks.layout].map(|grid| radius.max(1.5 * grid.cell));
        if push != Point::ZERO {
            self.water.squirt(at, coarse, push, &|point| bell((point - at) / coarse));
        }
        let room = (self.walls.distance(at) - fine).max(0.0);
        let passing = (self.water.velocity(at) * SPREAD).limit(2.0 * room);
        // A row of overlapping drops that stops short of any wall. Their weights rise and fall in straight lines.
        let half = (0.7 * passing.length() / fine) as i32 + 1;
        for drop in 1 - half..half {
            let center = at + passing * (0.5 * drop as f32 / half as f32);
            let weight = (half - drop.abs()) as f32 / (half * half) as f32;
            self.inks.add_drop(center, fine, dye.inks().map(|amount| amount * weight), &self.walls);
        }
    }

    /// Fills a mask with the dye that `dye` gives for each point of the canvas, in place of what was there. Where the
    /// mask is grey, the two are mixed. Called at every step, it keeps the mask's shape while the water carries dye off.
    pub fn pour_from(&mut self, cx: &Context, mask: &Mask, dye: impl Fn(Point) -> Dye + Sync) {
        self.pour_mask(cx, mask, &dye);
    }

    fn pour_mask(&mut self, cx: &Context, mask: &Mask, dye: &(dyn Fn(Point) -> Dye + Sync)) {
        let layout = self.inks.layout;
        let source = match self.source.take() {
            Some(source) if source.mask == *mask => source,
            _ => Source::new(cx, mask, layout).into(),
        };
        let rows = self.inks.cells.chunks_mut(layout.columns).zip(&source.rows).enumerate();
        rows.in_parallel().with_min_len(job_size(layout.rows)).for_each(|(y, (row, bright))| {
            for &(x, brightness) in bright {
                if !self.walls.is_solid(y * layout.columns + x as usize) {
                    let wanted = dye(layout.center(x as usize, y)).inks();
                    for (held, wanted) in row[x as usize].iter_mut().zip(wanted) {
                        *held += (wanted - *held) * brightness;
                    }
                }
            }
        });
        self.source = Some(source);
    }

    /// Makes the inside of a mask an obstacle in the next step. Call it before every step, and the mask may change.
    pub fn avoid(&mut self, mask: &Mask) {
        self.coming.masks.push(mask.clone());
    }

    /// Adds a field's vectors, times `strength`, to the water's velocity. The field's barriers and obstacles are the
    /// fluid's in the next step. This is how [`Context::guided`] brings guides and stirring in.
    ///
    /// Water cannot be squeezed, so a field that only draws inwards does nothing. [`carry`](Self::carry) suits that.
    pub fn push(&mut self, field: &impl Field, strength: f32) {
        if let Some(force) = self.sample(field, strength) {
            self.water.accelerate(force.each_ref());
        }
    }

    /// As [`push`](Self::push), where there is dye, in proportion to its amount up to 1. With a field that points
    /// down, the dye is heavy and sinks in plumes.
    pub fn pull(&mut self, field: &impl Field, strength: f32) {
        if let Some(force) = self.sample(field, strength) {
            self.water.accelerate(self.inks.weigh(force).each_ref());
        }
    }

    /// Has the next step move the dye along a field as well, by `speed` canvas units for a vector of length 1.
    /// The water is left as it is, so the dye can be drawn into a point. Barriers count as in [`push`](Self::push).
    pub fn carry(&mut self, field: &impl Field, speed: f32) {
        let moves = self.sample(field, speed);
        self.carried.extend(moves);
    }

    /// Notes a field's obstacles, and returns its vectors times a factor, unless that is 0.
    fn sample(&mut self, field: &dyn Field, factor: f32) -> Option<[Plane; 2]> {
        self.coming.add_those_of(field);
        (factor != 0.0).then(|| self.water.sample(field, factor))
    }

    /// Moves the water and the dye on by one step.
    pub fn step(&mut self, cx: &Context) {
        let mut obstacles = std::mem::take(&mut self.coming);
        obstacles.masks.extend_from_slice(&self.fixed);
        if obstacles != self.built {
            let openness = obstacles.openness(cx, self.inks.layout);
            if openness != self.walls.openness {
                self.walls = Walls::new(self.water.layout, openness).into();
            }
        }
        self.built = obstacles;
        self.water.step(self.properties, &self.walls.levels);
        let mut origins = Cow::Borrowed(&self.water.origins);
        for moves in self.carried.drain(..) {
            for (origins, moves) in origins.to_mut().iter_mut().zip(&moves) {
                origins.update([moves.own()], |origin, [by]| tamed(origin - by, MAX_SPEED));
            }
        }
        self.inks.advect(&origins, &self.walls, 1.0 - self.fade);
    }

    /// The amount of dye at a point, of all tones together.
    pub fn amount(&self, point: impl Into<Point>) -> f32 {
        let Inks { layout, cells, .. } = &self.inks;
        layout.between(layout.place(point.into()), |cell| cells[cell].iter().sum())
    }
}

fn share(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// The flow's value is 0 in still water, a half at one canvas unit a step, and nears 1 above that.
impl Field for Fluid {
    #[inline]
    fn at(&self, point: Point) -> Flow {
        let velocity = self.water.velocity(point);
        Flow::new(velocity, velocity.length() / (velocity.length() + 1.0))
    }

    fn fill(&self, xs: &[f32], ys: &[f32], out: Flows<'_>) {
        let places = out.dx.iter_mut().zip(out.dy).zip(out.value);
        for ((&x, &y), ((dx, dy), value)) in xs.iter().zip(ys).zip(places) {
            let flow = self.at(Point::new(x, y));
            (*dx, *dy, *value) = (flow.vector.x, flow.vector.y, flow.value);
        }
    }

    fn barriers(&self) -> Vec<Barrier> {
        let walls = Some(self.walls.clone()).filter(|walls| !walls.is_empty());
        Vec::from_iter(walls.map(|walls| Barrier::new(move |point| walls.distance(point))))
    }
}

impl fmt::Debug for Fluid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut shown = f.debug_struct("Fluid");
        shown
            .field("dye", &self.inks.layout)
            .field("water", &self.properties)
            .finish_non_exhaustive()
    }
}
