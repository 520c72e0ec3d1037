//! Measured flows, such as a map of winds. Every kind of file becomes vectors on a grid, with a spline
//! through them and another for the distance to its holes.

mod coverage;
mod gridded;
mod holes;
mod nodes;
mod sample;
mod scattered;
mod spline;
mod weather;

use std::fmt;
use std::sync::Arc;

use self::nodes::Nodes;
pub(crate) use self::sample::Sample;
use self::spline::Spline;
use super::{Barrier, Context, Field, Flow};
use crate::error::{Error, Result};
use crate::math::Point;
use crate::memory_check;

/// The most nodes in a grid.
const MAX_NODES: usize = 4096 * 4096;
/// The most memory that a node takes while the splines are made.
const NODE_BYTES: usize = 32;
/// Data that comes this near to an edge of the canvas, in canvas units, goes on past it.
const TOUCHING: f32 = 0.01;
const ALL_MISSING: &str = "all of its vectors are missing";

/// A measured flow, such as a map of winds. As a parameter, `Option<FieldData>` is a CSV table, a
/// `.npy` array or a PNG flow map. Cloning one is cheap.
///
/// ```
/// use flowfield::prelude::*;
///
/// // Two rows of three vectors: calm at the left, and fastest at the right.
/// let row = [[0.0, 0.0], [4.0, 0.0], [8.0, 0.0]];
/// let data = FieldData::from_grid(3, [row, row].concat())?;
/// let field = data.field(&Context::new(0, [200, 200], 0));
/// assert!((field.at(Point::new(100.0, 100.0)).vector.x - 0.5).abs() < 1e-6);
/// assert_eq!(field.at(Point::new(100.0, 20.0)).vector, Point::ZERO);
/// # Ok::<(), flowfield::Error>(())
/// ```
#[derive(Clone)]
pub struct FieldData(Arc<Splines>);

struct Splines {
    /// The fastest node has a length of 1.
    vectors: Spline<2>,
    /// The distance to the edge of a hole in the units of `cell`, if there are any holes.
    holes: Option<Spline<1>>,
    /// The cells from the first node to the last, across and down.
    cells: Point,
    /// The sides of a cell. The longer is 1.
    cell: Point,
    /// The cells by which the data reaches past its outer nodes.
    rim: f32,
}

impl FieldData {
    /// Vectors on a grid of square cells, row by row from the top left, with y down. One that is not
    /// finite is a hole.
    ///
    /// # Errors
    ///
    /// Unless they make whole rows, at least 2 by 2 and at most 4,096 by 4,096 in all, and some flow.
    pub fn from_grid(
        columns: usize,
        vectors: impl IntoIterator<Item = impl Into<Point>>,
    ) -> Result<Self, Error> {
        let vectors = vectors.into_iter().take(MAX_NODES + 1).map(|vector| vector.into().into());
        Self::from_rows(columns, vectors.collect(), 0.0)
    }

    /// With a `rim` of 0.5 the nodes are the middles of pixels.
    pub(crate) fn from_rows(columns: usize, values: Vec<[f32; 2]>, rim: f32) -> Result<Self> {
        let rows = values.len().div_ceil(columns.max(1));
        Self::check_size([columns, rows])?;
        if columns * rows != values.len() {
            let count = values.len();
            return Err(Error::failure(format!("{count} vectors do not make rows of {columns}")));
        }
        Self::from_nodes(Nodes { columns, rows, values }, [1.0; 2], rim)
    }

    /// From places that all differ, on a grid or scattered, in any order.
    pub(crate) fn from_samples(mut samples: Vec<Sample>) -> Result<Self> {
        if !samples.iter().any(Sample::is_known) {
            return Err(Error::failure(ALL_MISSING));
        }
        samples.sort_unstable_by(Sample::order);
        let grid = gridded::grid_of(&samples, MAX_NODES);
        let (vectors, cell) = grid.map_or_else(|| scattered::resampled(samples), Ok)?;
        Self::from_nodes(vectors, cell, 0.0)
    }

    /// Fails unless a grid may have this many columns and rows.
    pub(crate) fn check_size([columns, rows]: [usize; 2]) -> Result<()> {
        let grid = format!("a grid of {columns}x{rows}");
        if columns.min(rows) < 2 {
            return Err(Error::failure(format!("{grid} is too small; a field needs at least 2x2")));
        }
        match columns.checked_mul(rows).filter(|&nodes| nodes <= MAX_NODES) {
            Some(nodes) => memory_check::check(nodes * NODE_BYTES, grid),
            None => Err(Error::failure(format!(
                "{grid} is past the limit of {MAX_NODES} points, which is 4096x4096; thin it out"
            ))),
        }
    }

    fn from_nodes(mut vectors: Nodes<[f32; 2]>, cell: [f64; 2], rim: f32) -> Result<Self> {
        let is_known = vectors.map(|vector| Point::from(vector).is_finite());
        let squares = vectors.values.iter().map(|vector| vector.map(f64::from));
        let squares = squares.map(|[u, v]| u * u + v * v).filter(|square| square.is_finite());
        let fastest = match squares.reduce(f64::max) {
            None => return Err(Error::failure(ALL_MISSING)),
            Some(0.0) => return Err(Error::failure("nothing flows in it: every vector is zero")),
            Some(square) => square.sqrt(),
        };
        for part in vectors.values.as_flattened_mut() {
            *part = (f64::from(*part) / fastest) as f32;
        }
        let cell = Point::from(cell.map(|side| (side / cell[0].max(cell[1])) as f32));
        let holes = is_known.values.contains(&false).then(|| {
            let distances = Spline::through(&holes::distances(&is_known, cell));
            holes::fill(&mut vectors, is_known);
            distances
        });
        let cells = vectors.size().map(|nodes| (nodes - 1) as f32).into();
        Ok(Self(Arc::new(Splines { vectors: Spline::through(&vectors), holes, cells, cell, rim })))
    }

    /// The data as large as fits inside the canvas, in the middle of it and with its own shape.
    ///
    /// # Panics
    ///
    /// On a tile. A sketch that can make one says that it cannot with data, in its
    /// [`tiling`](crate::Sketch::tiling).
    pub fn field(&self, cx: &Context) -> MeasuredField {
        assert!(
            !cx.is_tile(),
            "a measured field differs at opposite edges, so it cannot make a tile"
        );
        let Splines { cells, cell, rim, .. } = *self.0;
        let shape = Point::new((cells.x + 2.0 * rim) * cell.x, (cells.y + 2.0 * rim) * cell.y);
        let zoom = (cx.size().x / shape.x).min(cx.size().y / shape.y);
        let (half, center) = (shape * (zoom / 2.0), cx.center());
        let reach = |half: f32, room: f32| if room - half < TOUCHING { f32::MAX } else { half };
        MeasuredField {
            data: self.clone(),
            center,
            reach: Point::new(reach(half.x, center.x), reach(half.y, center.y)),
            per_unit: Point::new(1.0 / (cell.x * zoom), 1.0 / (cell.y * zoom)),
            zoom,
        }
    }
}

impl fmt::Debug for FieldData {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("FieldData").field("cells", &self.0.cells).finish_non_exhaustive()
    }
}

/// [`FieldData`] on the canvas. The fastest flow has a length of 1, and a flow's value is its length.
/// Nothing flows in a hole or outside the data: those are its [`barriers`](Field::barriers).
#[derive(Debug, Clone)]
#[must_use]
pub struct MeasuredField {
    data: FieldData,
    center: Point,
    /// How far the data goes from `center`, across and down.
    reach: Point,
    /// The cells in a canvas unit.
    per_unit: Point,
    /// The canvas units in the longer side of a cell.
    zoom: f32,
}

impl MeasuredField {
    /// A point in cells from the first node, and the canvas units by which it is inside the data's outline.
    #[inline]
    fn locate(&self, point: Point) -> (Point, f32) {
        let Point { x, y } = point - self.center;
        let place = Point::new(x * self.per_unit.x, y * self.per_unit.y) + self.data.0.cells / 2.0;
        (place, (self.reach.x - x.abs()).min(self.reach.y - y.abs()))
    }

    fn clearance(&self, point: Point) -> f32 {
        let (place, inside) = self.locate(point);
        let holes = self.data.0.holes.as_ref();
        holes.map_or(inside, |holes| inside.min(holes.at(place)[0] * self.zoom))
    }
}

impl Field for MeasuredField {
    #[inline]
    fn at(&self, point: Point) -> Flow {
        let (Splines { vectors, holes, .. }, (place, inside)) = (&*self.data.0, self.locate(point));
        let footprint = vectors.footprint(place);
        if inside < 0.0 || holes.as_ref().is_some_and(|holes| holes.over(&footprint)[0] < 0.0) {
            return Flow::new(Point::ZERO, 0.0);
        }
        // Between the nodes a spline may overshoot.
        let vector = Point::from(vectors.over(&footprint));
        let speed = vector.length();
        if speed > 1.0 { Flow::new(vector / speed, 1.0) } else { Flow::new(vector, speed) }
    }

    fn barriers(&self) -> Vec<Barrier> {
        let is_whole = self.data.0.holes.is_none() && self.reach.x.min(self.reach.y) == f32::MAX;
        let field = self.clone();
        Vec::from_iter((!is_whole).then(|| Barrier::new(move |point| field.clearance(point))))
    }
}
