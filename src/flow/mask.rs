use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::field::{Field, Flow};
use super::grid::SampleGrid;
use super::{Context, Contour, Relief, distance};
use crate::math::simd::*;
use crate::math::{Point, Random, Shape, hash, lerp, unit};
use crate::parallel::InParallel;

/// A picture that says where things are born: often where it is bright, never where it is black
/// or transparent. It is fitted inside the canvas and centred.
///
/// Declare a parameter `mask: Option<Mask> = None` and the player loads the file. Its *inside* is
/// where it is at least half as bright as it gets.
///
/// ```
/// use flowfield::prelude::*;
///
/// let cx = Context::new(7, [800, 600], 0);
/// let disc = Mask::from_shape(&cx, &Shape::circle(cx.center(), 100.0));
/// assert!(disc.contains(&cx, cx.center()));
/// assert!(disc.random_point(&cx, &mut cx.random(0)).distance(cx.center()) < 101.0);
/// let distance = disc.distance(&cx);
/// assert!((distance(Point::new(550.0, 300.0)) - 50.0).abs() < 1.0);
/// ```
#[derive(Clone)]
pub struct Mask(Arc<Levels>);

/// Hands over the brightness of each of some rows in turn, from 0 to 65,535.
pub(crate) type Rows = dyn Fn(Range<usize>, &mut dyn FnMut(&[u32])) + Send + Sync;

struct Levels {
    size: [usize; 2],
    /// For each row, each pixel's brightness plus that of all to its left.
    across: Vec<OnceLock<Vec<u32>>>,
    /// What gives the rows that are not there yet.
    source: Option<Box<Rows>>,
    /// Each row's brightness plus that of all above it.
    down: Vec<u64>,
    brightest: u16,
    /// The distances to its edge, for the last size of canvas that they were asked for.
    distances: Mutex<Option<(Point, Arc<SampleGrid<1>>)>>,
}

impl std::fmt::Debug for Mask {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Mask").field(&self.0.size).finish()
    }
}

impl Mask {
    /// Larger images are scaled down to this many pixels a side.
    pub(crate) const KEPT_SIDE: u32 = 2048;

    /// A mask of these rows of brightness.
    pub(crate) fn new(size: [usize; 2], levels: &[u16]) -> Self {
        let rows =
            levels.chunks(size[0]).map(|row| running_sums(row.iter().map(|&level| level.into())));
        let across: Vec<_> = rows.collect();
        let down = running_sums(across.iter().map(|row: &Vec<u32>| u64::from(row[size[0] - 1])));
        let (across, source) = (across.into_iter().map(OnceLock::from).collect(), None);
        let brightest = levels.iter().copied().max().unwrap_or(0);
        Self(Arc::new(Levels { size, across, source, down, brightest, distances: None.into() }))
    }

    /// A mask that keeps a row only once it is read. It is quick to make, for one that changes at
    /// every step and has few births in each.
    pub(crate) fn lazy(size: [usize; 2], source: Box<Rows>) -> Self {
        const JOB: usize = 128;
        let measure = |job: usize| {
            let mut rows = Vec::with_capacity(JOB);
            source(job * JOB..size[1].min((job + 1) * JOB), &mut |row| {
                let add = |(sum, most): (u32, u32), &level: &u32| (sum + level, most.max(level));
                rows.push(vectorized!(_simd => row.iter().fold((0, 0), add)));
            });
            rows
        };
        let rows = (0..size[1].div_ceil(JOB)).in_parallel().map(measure).concat();
        let down = running_sums(rows.iter().map(|row| u64::from(row.0)));
        let brightest = rows.iter().map(|row| row.1 as u16).max().unwrap_or(0);
        let (across, source) = (vec![OnceLock::new(); size[1]], Some(source));
        Self(Arc::new(Levels { size, across, source, down, brightest, distances: None.into() }))
    }

    /// The pixels of a mask of the whole canvas.
    pub(crate) fn size_for(canvas: Point) -> [usize; 2] {
        let density = (Self::KEPT_SIDE as f32 / canvas.x.max(canvas.y)).min(2.0);
        [canvas.x, canvas.y].map(|side| ((side * density).round() as usize).max(1))
    }

    /// Where the middles of the columns and of the rows of a mask of this size lie on the canvas.
    pub(crate) fn centers(size: [usize; 2], canvas: Point) -> [Vec<f32>; 2] {
        let (corner, pixel) = fitted(size, canvas);
        let xs = (0..size[0]).map(|x| corner.x + (x as f32 + 0.5) * pixel);
        let ys = (0..size[1]).map(|y| corner.y + y as f32 * pixel + 0.5 * pixel);
        [xs.collect(), ys.collect()]
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        self.0.size
    }

    /// For each pixel of a row, its brightness plus that of all to its left.
    pub(crate) fn across(&self, y: usize) -> &[u32] {
        self.0.across[y].get_or_init(|| {
            let source = self.0.source.as_ref().expect("other masks have every row");
            let mut sums = Vec::new();
            source(y..y + 1, &mut |row| sums = running_sums(row.iter().copied()));
            sums
        })
    }

    /// A mask of the whole canvas, from its brightness at each point, 0 to 1. It is read twice to a
    /// canvas unit, or 2,048 times along a side. If it is black all over, no streamline starts, and
    /// particles are born anywhere.
    pub fn from_fn(cx: &Context, brightness: impl Fn(Point) -> f32 + Sync) -> Self {
        Self::from_rows(cx.size(), &|top_left, pixel, row| {
            for (x, level) in row.iter_mut().enumerate() {
                *level = brightness(top_left + Point::new(x as f32 + 0.5, 0.5) * pixel);
            }
        })
    }

    /// A mask of the whole canvas that is white inside a shape, where that lies on the canvas.
    pub fn from_shape(cx: &Context, shape: &Shape) -> Self {
        const SLICES: u8 = 4;
        Self::from_rows(cx.size(), &|top_left, pixel, row| {
            let width = row.len() as f32;
            for slice in 0..SLICES {
                let down = (f32::from(slice) + 0.5) / f32::from(SLICES);
                let ends = [0.0, width].map(|x| top_left + Point::new(x, down) * pixel);
                for span in shape.spans_inside(ends[0], ends[1]) {
                    let [from, to] = span.map(|share| share * width);
                    for x in from as usize..(to.ceil() as usize).min(row.len()) {
                        row[x] += (to.min(x as f32 + 1.0) - from.max(x as f32)) / f32::from(SLICES);
                    }
                }
            }
        })
    }

    /// `fill` gets a row's top left corner and a pixel's side, in canvas units, and a row of zeros.
    fn from_rows(canvas: Point, fill: &(dyn Fn(Point, f32, &mut [f32]) + Sync)) -> Self {
        let size = Self::size_for(canvas);
        let (corner, pixel) = fitted(size, canvas);
        let mut levels = vec![0; size[0] * size[1]];
        levels.chunks_mut(size[0]).enumerate().in_parallel().for_each(|(y, out)| {
            let mut row = vec![0.0; size[0]];
            fill(corner + Point::new(0.0, y as f32 * pixel), pixel, &mut row);
            out.iter_mut().zip(row).for_each(|(out, level)| *out = (level * 65_535.0 + 0.5) as u16);
        });
        Self::new(size, &levels)
    }

    /// The brightness under a point of the canvas, from 0 to 1.
    pub fn brightness(&self, cx: &Context, point: impl Into<Point>) -> f32 {
        self.under(cx.size(), point.into())
    }

    /// Whether a point of the canvas is inside.
    pub fn contains(&self, cx: &Context, point: impl Into<Point>) -> bool {
        self.under(cx.size(), point.into()) >= self.threshold()
    }

    /// A point of the canvas, each as likely as the mask is bright there.
    pub fn random_point(&self, cx: &Context, random: &mut Random) -> Point {
        // `usize` differs from one machine to another, and these bits must not.
        let mut bits = || random.index(1 << 31) as u64;
        self.pick(cx.size(), hash(bits(), bits()))
    }

    /// A function that gives how far a point of the canvas is from the mask's edge, in canvas
    /// units: negative inside. It borrows nothing, so a field can keep it. The first call for a size
    /// of canvas measures all of it, to a 1,600th of the longer side, and later ones cost nothing.
    pub fn distance(&self, cx: &Context) -> impl Fn(Point) -> f32 + Clone + Send + Sync + use<> {
        let distances = self.distances(cx.size());
        move |point| distances.at(point)[0]
    }

    /// The outlines of its inside, as they lie on the canvas.
    pub fn shape(&self, cx: &Context) -> Shape {
        // A black border closes the outlines that reach the edge.
        let [columns, rows] = self.0.size.map(|side| side + 2);
        let height = |i: usize| match (i % columns, i / columns) {
            (x, y) if x % (columns - 1) == 0 || y % (rows - 1) == 0 => 0.0,
            (x, y) => self.pixel(x - 1, y - 1),
        };
        let span = Point::new(columns as f32 - 1.0, rows as f32 - 1.0);
        let relief = Relief::new(span, columns, (0..columns * rows).map(height).collect());
        let (corner, zoom) = fitted(self.0.size, cx.size());
        let place = |point: &Point| corner + (*point - Point::new(0.5, 0.5)) * zoom;
        let polygon =
            |line: &Contour| Shape::polygon(&Vec::from_iter(line.points.iter().map(place)));
        relief.contours(&[self.threshold()]).iter().map(polygon).collect()
    }

    fn threshold(&self) -> f32 {
        f32::from(self.0.brightest.max(1)) / 65_535.0 / 2.0
    }

    pub(crate) fn is_black(&self) -> bool {
        self.0.brightest == 0
    }

    pub(super) fn distances(&self, canvas: Point) -> Arc<SampleGrid<1>> {
        let kept = || self.0.distances.lock().unwrap_or_else(PoisonError::into_inner);
        // The lock is not held while they are measured: this thread may take on other work then.
        let known = kept().clone().filter(|(size, _)| *size == canvas);
        let (_, distances) = known.unwrap_or_else(|| {
            let is_inside = |point| self.under(canvas, point) >= self.threshold();
            let measured = (canvas, Arc::new(distance::signed(canvas, &is_inside)));
            kept().insert(measured).clone()
        });
        distances
    }

    fn pixel(&self, x: usize, y: usize) -> f32 {
        let [width, height] = self.0.size;
        let (x, row) = (x.min(width - 1), self.across(y.min(height - 1)));
        (row[x] - if x == 0 { 0 } else { row[x - 1] }) as f32 / 65_535.0
    }

    pub(super) fn under(&self, canvas: Point, point: Point) -> f32 {
        let (corner, zoom) = fitted(self.0.size, canvas);
        let place = (point - corner) / zoom;
        let [width, height] = self.0.size;
        if !((0.0..=width as f32).contains(&place.x) && (0.0..=height as f32).contains(&place.y)) {
            return 0.0;
        }
        let (u, v) = ((place.x - 0.5).max(0.0), (place.y - 0.5).max(0.0));
        let row = |y| lerp(self.pixel(u as usize, y), self.pixel(u as usize + 1, y), u.fract());
        lerp(row(v as usize), row(v as usize + 1), v.fract())
    }

    /// A point picked by these random bits, as likely as the mask is bright there.
    pub(super) fn pick(&self, canvas: Point, bits: u64) -> Point {
        if self.is_black() {
            return Point::new(unit(bits as u32) * canvas.x, unit((bits >> 32) as u32) * canvas.y);
        }
        let Levels { size: [_, height], down, .. } = &*self.0;
        let target = ((u128::from(bits) * u128::from(down[height - 1])) >> 64) as u64;
        let y = down.partition_point(|&sum| sum <= target);
        let rest = target - if y == 0 { 0 } else { down[y - 1] };
        let x = self.across(y).partition_point(|&sum| u64::from(sum) <= rest);
        let jitter = hash(bits, 0);
        let (corner, zoom) = fitted(self.0.size, canvas);
        corner
            + Point::new(x as f32 + unit(jitter as u32), y as f32 + unit((jitter >> 32) as u32))
                * zoom
    }
}

/// Masks are equal if their pixels are.
impl PartialEq for Mask {
    fn eq(&self, other: &Self) -> bool {
        let has_same_rows = || (0..self.0.size[1]).all(|y| self.across(y) == other.across(y));
        Arc::ptr_eq(&self.0, &other.0) || self.0.size == other.0.size && has_same_rows()
    }
}

fn running_sums<T: Copy + Default + std::ops::AddAssign>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut sum = T::default();
    let add = |item| {
        sum += item;
        sum
    };
    items.map(add).collect()
}

/// The top left corner on the canvas of a mask of this size, and the canvas units to one of its pixels.
fn fitted(size: [usize; 2], canvas: Point) -> (Point, f32) {
    let size = Point::from(size.map(|side| side as f32));
    let zoom = (canvas.x / size.x).min(canvas.y / size.y);
    ((canvas - size * zoom) / 2.0, zoom)
}

/// A flow along the contours of a picture's brightness, as an engraver's lines follow a face.
/// It is still where the picture is flat. The flow's value is the brightness.
///
/// For a photograph use [`ImageField`](crate::drawing::ImageField), which is calmer.
#[derive(Debug, Clone)]
#[must_use]
pub struct MaskField {
    mask: Mask,
    canvas: Point,
    reach: f32,
}

impl MaskField {
    /// The contours of a mask, as it lies on this canvas.
    pub fn new(cx: &Context, mask: &Mask) -> Self {
        Self { mask: mask.clone(), canvas: cx.size(), reach: 4.0 }
    }

    /// Sets how far away, in canvas units, an edge is felt. More gives calmer lines; the default is 4.
    pub fn reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }
}

impl Field for MaskField {
    fn at(&self, point: Point) -> Flow {
        let under = |offset: Point| self.mask.under(self.canvas, point + offset);
        let gradient = (0..8).fold(Point::ZERO, |sum, spoke| {
            let way = Point::from_turns(spoke as f32 / 16.0);
            sum + way * (under(way * self.reach) - under(way * -self.reach))
        });
        // A slope of less than one 8-bit level is too faint to have a direction worth following.
        Flow::new((gradient.perpendicular() * 255.0).limit(1.0), under(Point::ZERO))
    }
}
