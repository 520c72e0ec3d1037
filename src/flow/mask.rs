use std::sync::Arc;

use super::Context;
use super::field::{Field, Flow};
use crate::math::{Point, hash, lerp, unit};

/// A picture that says where things are born: often where it is bright, never where it is black
/// or transparent. It is fitted inside the canvas and centred.
///
/// Declare a parameter `mask: Option<Mask> = None` and the player loads the file.
#[derive(Clone)]
pub struct Mask(Arc<Levels>);

struct Levels {
    size: [usize; 2],
    /// Each pixel's brightness plus that of all to its left.
    across: Vec<u32>,
    /// Each row's brightness plus that of all above it.
    down: Vec<u64>,
    checksum: u32,
}

impl std::fmt::Debug for Mask {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Mask").field(&self.0.size).finish()
    }
}

impl Mask {
    /// A mask of these rows of brightness, which are not all 0, from a file with this checksum.
    pub(crate) fn new(size: [usize; 2], levels: &[u16], checksum: u32) -> Self {
        let mut across = Vec::with_capacity(levels.len());
        let mut down = Vec::with_capacity(size[1]);
        for row in levels.chunks(size[0]) {
            let mut sum = 0;
            for &level in row {
                sum += u32::from(level);
                across.push(sum);
            }
            down.push(down.last().unwrap_or(&0) + u64::from(sum));
        }
        Self(Arc::new(Levels { size, across, down, checksum }))
    }

    /// The brightness under a point of the canvas, from 0 to 1.
    pub fn brightness(&self, cx: &Context, point: Point) -> f32 {
        self.under(cx.size(), point)
    }

    pub(super) fn under(&self, canvas: Point, point: Point) -> f32 {
        let (corner, zoom) = self.placement(canvas);
        let place = (point - corner) / zoom;
        let [width, height] = self.0.size;
        if !((0.0..=width as f32).contains(&place.x) && (0.0..=height as f32).contains(&place.y)) {
            return 0.0;
        }
        let (u, v) = ((place.x - 0.5).max(0.0), (place.y - 0.5).max(0.0));
        let pixel = |x: usize, y: usize| {
            let (x, row) = (x.min(width - 1), &self.0.across[y.min(height - 1) * width..]);
            (row[x] - if x == 0 { 0 } else { row[x - 1] }) as f32 / 65_535.0
        };
        let row = |y| lerp(pixel(u as usize, y), pixel(u as usize + 1, y), u.fract());
        lerp(row(v as usize), row(v as usize + 1), v.fract())
    }

    /// A point picked by these random bits, as likely as the mask is bright there.
    pub(super) fn pick(&self, canvas: Point, bits: u64) -> Point {
        let Levels { size: [width, height], across, down, .. } = &*self.0;
        let target = ((u128::from(bits) * u128::from(down[height - 1])) >> 64) as u64;
        let y = down.partition_point(|&sum| sum <= target);
        let rest = target - if y == 0 { 0 } else { down[y - 1] };
        let x = across[y * width..][..*width].partition_point(|&sum| u64::from(sum) <= rest);
        let jitter = hash(bits, 0);
        let (corner, zoom) = self.placement(canvas);
        corner
            + Point::new(x as f32 + unit(jitter as u32), y as f32 + unit((jitter >> 32) as u32))
                * zoom
    }

    /// The mask's top left corner on the canvas, and the canvas units to one of its pixels.
    fn placement(&self, canvas: Point) -> (Point, f32) {
        let size = Point::from(self.0.size.map(|side| side as f32));
        let zoom = (canvas.x / size.x).min(canvas.y / size.y);
        ((canvas - size * zoom) / 2.0, zoom)
    }

    pub(crate) fn checksum(&self) -> u32 {
        self.0.checksum
    }
}

/// A flow along the contours of a picture's brightness, as an engraver's lines follow a face.
/// It is still where the picture is flat. The flow's value is the brightness.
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
