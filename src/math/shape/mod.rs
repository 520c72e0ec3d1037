//! Outlines of lines and curves, and what can be asked of them.

mod along;
mod combine;
mod course;
mod flatten;
mod index;
mod inside;
mod make;

use std::fmt;
use std::sync::{Arc, OnceLock};

use kurbo::{BezPath, PathEl, Shape as _};

use self::course::Course;
use self::index::Index;
use super::{Point, Transform, narrow, widen};

/// A coordinate beyond this counts as not finite. Squares of it still fit an `f32`.
const FAR: f64 = 1e15;

/// The most points or dashes that one call makes.
const MAX_POINTS: usize = 2_000_000;

/// Outlines of lines and curves, from code, from text or from an SVG file. Cloning one is cheap.
///
/// A point is inside if the outlines wind round it, so an outline that runs against the one around
/// it makes a hole. [`cut`](Self::cut) makes one whichever way they run. Wherever the inside
/// matters, an open outline counts as closed. Points that are not finite are left out.
///
/// ```
/// use flowfield::prelude::*;
///
/// let center = Point::new(400.0, 300.0);
/// let ring = Shape::circle(center, 200.0).cut(&Shape::circle(center, 120.0));
/// assert!(ring.contains(Point::new(550.0, 300.0)) && !ring.contains(center));
///
/// let leaf = Shape::new()
///     .move_to([0.0, 0.0])
///     .quad_to([50.0, -40.0], [100.0, 0.0])
///     .quad_to([50.0, 40.0], [0.0, 0.0])
///     .close();
/// assert_eq!(leaf.bounds().size, Point::new(100.0, 40.0));
/// ```
#[derive(Clone, Default)]
pub struct Shape(Arc<Geometry>);

/// The outlines, and what has been worked out from them so far.
#[derive(Default)]
struct Geometry {
    /// Finite, and each outline starts with a move.
    path: BezPath,
    course: OnceLock<Course>,
    index: OnceLock<Index>,
}

/// The smallest upright box around something.
///
/// ```
/// use flowfield::prelude::*;
///
/// let bounds = Shape::circle([50.0, 50.0], 10.0).bounds();
/// assert_eq!((bounds.corner, bounds.center()), (Point::new(40.0, 40.0), Point::new(50.0, 50.0)));
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Bounds {
    /// Its top left.
    pub corner: Point,
    /// Its width and height.
    pub size: Point,
}

impl Bounds {
    /// Its middle.
    pub fn center(self) -> Point {
        self.corner + self.size / 2.0
    }

    /// Whether no part of the other lies outside this one.
    pub(crate) fn holds(self, other: Self) -> bool {
        let before = other.corner - self.corner;
        let after = self.size - other.size - before;
        [before.x, before.y, after.x, after.y].iter().all(|&margin| margin >= 0.0)
    }
}

impl Shape {
    /// A shape with nothing in it yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts another outline.
    #[must_use]
    pub fn move_to(self, point: impl Into<Point>) -> Self {
        self.and(PathEl::MoveTo(widen(point)))
    }

    /// Goes on in a straight line.
    #[must_use]
    pub fn line_to(self, point: impl Into<Point>) -> Self {
        self.and(PathEl::LineTo(widen(point)))
    }

    /// Goes on in a quadratic Bézier curve, which bends toward `control`.
    #[must_use]
    pub fn quad_to(self, control: impl Into<Point>, point: impl Into<Point>) -> Self {
        self.and(PathEl::QuadTo(widen(control), widen(point)))
    }

    /// Goes on in a cubic Bézier curve, which leaves toward `first` and arrives from `second`.
    #[must_use]
    pub fn curve_to(
        self,
        first: impl Into<Point>,
        second: impl Into<Point>,
        point: impl Into<Point>,
    ) -> Self {
        self.and(PathEl::CurveTo(widen(first), widen(second), widen(point)))
    }

    /// Goes straight back to where this outline started.
    #[must_use]
    pub fn close(self) -> Self {
        self.and(PathEl::ClosePath)
    }

    fn and(self, element: PathEl) -> Self {
        let mut path = Arc::try_unwrap(self.0).map_or_else(|all| all.path.clone(), |own| own.path);
        push(&mut path, element);
        Self(Arc::new(Geometry { path, ..Geometry::default() }))
    }

    pub(crate) fn from_path(elements: impl IntoIterator<Item = PathEl>) -> Self {
        let mut path = BezPath::new();
        elements.into_iter().for_each(|element| push(&mut path, element));
        Self(Arc::new(Geometry { path, ..Geometry::default() }))
    }

    pub(crate) fn path(&self) -> &BezPath {
        &self.0.path
    }

    /// Whether it has no line or curve.
    pub fn is_empty(&self) -> bool {
        self.path().is_empty()
    }

    /// The box around it, which is all zero if it is empty.
    pub fn bounds(&self) -> Bounds {
        let area = self.path().bounding_box();
        Bounds { corner: narrow(area.origin()), size: narrow(area.size().to_vec2().to_point()) }
    }

    /// The same shape moved, turned or scaled.
    #[must_use]
    pub fn transform(&self, transform: Transform) -> Self {
        self.map(transform.to_kurbo())
    }

    /// The same shape, as large as it can be in the middle of a box. It keeps its proportions.
    #[must_use]
    pub fn fit(&self, corner: impl Into<Point>, size: impl Into<Point>) -> Self {
        let (own, size) = (self.path().bounding_box(), widen(size).to_vec2());
        // A level or upright line is held by one side alone, and a point by neither.
        let zoom = (size.x.abs() / own.width()).min(size.y.abs() / own.height());
        let zoom = kurbo::Affine::scale(if zoom.is_finite() { zoom } else { 1.0 });
        let middle = widen(corner).to_vec2() + size / 2.0;
        self.map(zoom.pre_translate(-own.center().to_vec2()).then_translate(middle))
    }

    fn map(&self, affine: kurbo::Affine) -> Self {
        Self::from_path(self.path().iter().map(|element| affine * element))
    }
}

/// Adds an element if it is finite, with the move that it may need before it.
fn push(path: &mut BezPath, element: PathEl) {
    let near = |point: &kurbo::Point| point.x.abs() < FAR && point.y.abs() < FAR;
    let is_finite = match element {
        PathEl::MoveTo(a) | PathEl::LineTo(a) => near(&a),
        PathEl::QuadTo(a, b) => [a, b].iter().all(near),
        PathEl::CurveTo(a, b, c) => [a, b, c].iter().all(near),
        PathEl::ClosePath => true,
    };
    match (path.elements().last(), element) {
        _ if !is_finite => {}
        (None | Some(PathEl::MoveTo(_) | PathEl::ClosePath), PathEl::ClosePath) => {}
        (None, _) => path.extend(element.end_point().map(PathEl::MoveTo)),
        (Some(PathEl::MoveTo(_)), PathEl::MoveTo(_)) => {
            path.pop();
            path.push(element);
        }
        (Some(PathEl::ClosePath), PathEl::LineTo(_) | PathEl::QuadTo(..) | PathEl::CurveTo(..)) => {
            let start = path.elements().iter().rfind(|other| matches!(other, PathEl::MoveTo(_)));
            path.extend(start.copied().into_iter().chain([element]));
        }
        _ => path.push(element),
    }
}

/// All the outlines in one shape, as they are. See also [`Shape::join`].
impl FromIterator<Shape> for Shape {
    fn from_iter<T: IntoIterator<Item = Shape>>(shapes: T) -> Self {
        let mut elements = Vec::new();
        shapes.into_iter().for_each(|shape| elements.extend(shape.path()));
        Self::from_path(elements)
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.path() == other.path()
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let elements = self.path().elements().len();
        f.debug_struct("Shape")
            .field("elements", &elements)
            .field("bounds", &self.bounds())
            .finish()
    }
}
