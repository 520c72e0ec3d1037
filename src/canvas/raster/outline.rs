//! An outline in pixels, arranged so that a tile need only look at the part that is near it.

use std::ops::Range;

use kurbo::{BezPath, PathEl};
use tiny_skia::{FillRule, Mask, Path, PathBuilder, Transform};

use super::scan::Scanner;
use super::tile::TILE;
use crate::math::Point;
use crate::math::simd::*;

/// How many sides share a box.
const CHAIN: usize = 16;
/// In pixels. An outline that is no wider or no taller than this covers nothing.
const THINNEST: f32 = 1.0 / 4096.0;
/// In pixels. Past this, what saved pieces show depends on how tiny-skia's numbers overflow.
const FARTHEST: f32 = 1e6;

/// Left, top, right and bottom.
type Extent = [f32; 4];
/// Some corners in a row, and the box around them.
type Chain = (Range<usize>, Extent);

pub(super) struct Outline {
    pub extent: Extent,
    form: Form,
}

enum Form {
    /// Its own extent.
    Rectangle,
    /// Rings of corners, each with its first again at the end. One short ring needs no chains.
    Polygon { corners: Vec<Point>, chains: Vec<Chain> },
    /// Rings for tiny-skia, whose way of cutting curves into lines shows in saved pieces.
    Curves(Vec<Path>),
}

impl Outline {
    /// None if it is empty or not finite.
    pub fn new(path: &BezPath, zoom: Point) -> Option<Self> {
        let place = |p: kurbo::Point| Point::new(p.x as f32 * zoom.x, p.y as f32 * zoom.y);
        let rings = || path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
        let (mut corners, mut chains) = (Vec::with_capacity(path.elements().len()), Vec::new());
        let is_short = path.elements().len() <= CHAIN && rings().count() == 1;
        for ring in rings().filter(|ring| ring.len() > 1) {
            let first = corners.len();
            for element in ring {
                match *element {
                    PathEl::MoveTo(p) | PathEl::LineTo(p) => corners.push(place(p)),
                    PathEl::ClosePath => {}
                    _ => return Self::of_curves(rings(), place),
                }
            }
            corners.push(*corners.get(first)?);
            for start in (first..corners.len() - 1).step_by(CHAIN).filter(|_| !is_short) {
                let span = start..corners.len().min(start + CHAIN + 1);
                chains.push((span.clone(), extent(&corners[span])));
            }
        }
        let is_near = |corner: &Point| corner.x.abs() <= FARTHEST && corner.y.abs() <= FARTHEST;
        if !corners.iter().all(is_near) {
            return Self::of_curves(rings(), place);
        }
        let extent @ [left, top, right, bottom] = extent(&corners);
        let form = match corners[..] {
            [a, b, c, d, _] if is_short && a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x => {
                Form::Rectangle
            }
            _ => Form::Polygon { corners, chains },
        };
        (right - left > THINNEST && bottom - top > THINNEST).then_some(Self { extent, form })
    }

    fn of_curves<'a>(
        rings: impl Iterator<Item = &'a [PathEl]>,
        place: impl Fn(kurbo::Point) -> Point,
    ) -> Option<Self> {
        let build = |ring: &[PathEl]| {
            let mut builder = PathBuilder::new();
            for element in ring {
                match *element {
                    PathEl::MoveTo(p) => builder.move_to(place(p).x, place(p).y),
                    PathEl::LineTo(p) => builder.line_to(place(p).x, place(p).y),
                    PathEl::QuadTo(a, p) => {
                        let [a, p] = [a, p].map(&place);
                        builder.quad_to(a.x, a.y, p.x, p.y);
                    }
                    PathEl::CurveTo(a, b, p) => {
                        let [a, b, p] = [a, b, p].map(&place);
                        builder.cubic_to(a.x, a.y, b.x, b.y, p.x, p.y);
                    }
                    PathEl::ClosePath => builder.close(),
                }
            }
            builder.finish()
        };
        let rings: Vec<Path> =
            rings.filter(|ring| ring.len() > 1).map(build).collect::<Option<_>>()?;
        let ends = rings.iter().map(Path::bounds).flat_map(|bounds| {
            [Point::new(bounds.left(), bounds.top()), Point::new(bounds.right(), bounds.bottom())]
        });
        Some(Self { extent: extent(&ends.collect::<Vec<_>>()), form: Form::Curves(rings) })
    }

    /// About how many points it holds.
    pub fn len(&self) -> usize {
        match &self.form {
            Form::Rectangle => 0,
            Form::Polygon { corners, .. } => corners.len(),
            Form::Curves(rings) => rings.iter().map(|ring| ring.points().len()).sum(),
        }
    }

    /// Works out the scanner's coverage for the tile with this first pixel, and returns the rows that
    /// it has set. The others are not covered.
    #[inline(always)]
    pub fn scan<S: Simd>(&self, simd: S, origin: [u32; 2], scanner: &mut Scanner) -> Range<usize> {
        let origin = Point::from(origin.map(|edge| edge as f32));
        let [left, top, right, bottom] = self.extent;
        let ends = [Point::new(left, top) - origin, Point::new(right, bottom) - origin];
        let rows = ends[0].y as usize..(ends[1].y as usize).saturating_add(1).min(TILE);
        match &self.form {
            _ if rows.is_empty() => return 0..0,
            Form::Rectangle => scanner.rectangle(simd, ends, rows.clone()),
            Form::Polygon { corners, chains } => {
                add_sides(corners, chains, origin, scanner);
                scanner.sweep(simd, rows.clone());
            }
            Form::Curves(rings) => match mask(rings, self.extent, origin) {
                Some(mask) => scanner.coverages.as_flattened_mut().copy_from_slice(mask.data()),
                None => return 0..0,
            },
        }
        rows
    }

    /// How much it covers of each pixel of a tile, from 0 to 255 by the non-zero rule, if of any.
    pub fn coverages(&self, origin: [u32; 2]) -> Option<Vec<u8>> {
        let mut scanner = Scanner::default();
        vectorized!(simd => self.scan(simd, origin, &mut scanner));
        Some(scanner.coverages.concat())
            .filter(|coverages| coverages.iter().any(|&coverage| coverage != 0))
    }
}

fn extent(points: &[Point]) -> Extent {
    let (least, most) =
        (|a: f32, b| if a < b { a } else { b }, |a: f32, b| if a > b { a } else { b });
    points.iter().fold([f32::MAX, f32::MAX, f32::MIN, f32::MIN], |[left, top, right, bottom], p| {
        [least(left, p.x), least(top, p.y), most(right, p.x), most(bottom, p.y)]
    })
}

/// Whether an extent is above a tile, below it or to its right, from where it can change nothing.
fn is_past([left, top, _, bottom]: Extent, origin: Point) -> bool {
    bottom <= origin.y || top >= origin.y + TILE as f32 || left >= origin.x + TILE as f32
}

fn add_sides(corners: &[Point], chains: &[Chain], origin: Point, scanner: &mut Scanner) {
    let add = |corners: &[Point], scanner: &mut Scanner| {
        corners.array_windows().for_each(|&[from, to]| scanner.side(from - origin, to - origin));
    };
    if chains.is_empty() {
        add(corners, scanner);
    }
    for (span, extent) in chains.iter().filter(|chain| !is_past(chain.1, origin)) {
        if extent[2] <= origin.x {
            // Whatever it does on the way, it winds as a straight line between its ends would.
            scanner.pass_left(corners[span.start].y - origin.y, corners[span.end - 1].y - origin.y);
        } else {
            add(&corners[span.clone()], scanner);
        }
    }
}

/// A tile's coverage by tiny-skia, from the rings that reach it.
fn mask(rings: &[Path], [left, top, right, bottom]: Extent, origin: Point) -> Option<Mask> {
    let mut near = PathBuilder::new();
    for ring in rings {
        let b = ring.bounds();
        if !is_past([b.left(), b.top(), b.right(), b.bottom()], origin) && b.right() > origin.x {
            near.push_path(ring);
        }
    }
    if near.is_empty() {
        return None;
    }
    // Two specks keep the bounds of the whole, since what fits in a tile is cut up differently.
    for (x, y) in [(left, top), (right, bottom)] {
        near.move_to(x, y);
        near.line_to(x, y);
    }
    let path = near.finish()?.transform(Transform::from_translate(-origin.x, -origin.y))?;
    let mut mask = Mask::new(TILE as u32, TILE as u32)?;
    mask.fill_path(&path, FillRule::Winding, true, Transform::identity());
    Some(mask)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    /// The plain way: tiny-skia gets the whole outline for each tile.
    fn plainly(path: &BezPath, [left, top]: [u32; 2]) -> Vec<u8> {
        let Some(Outline { form: Form::Curves(rings), .. }) =
            Outline::of_curves([path.elements()].into_iter(), |p| [p.x as f32, p.y as f32].into())
        else {
            panic!("it is finite")
        };
        let mut mask = Mask::new(TILE as u32, TILE as u32).unwrap();
        let shift = Transform::from_translate(-(left as f32), -(top as f32));
        mask.fill_path(&rings[0], FillRule::Winding, true, shift);
        mask.take()
    }

    /// The most by which a pixel's coverage differs from the plain way's, and how many pixels do.
    fn compare(path: &BezPath) -> (u8, usize) {
        let (outline, mut scanner) = (Outline::new(path, Point::new(1.0, 1.0)), Scanner::default());
        let (mut most, mut count) = (0, 0);
        for origin in (0..9).map(|tile| [tile % 3 * TILE as u32, tile / 3 * TILE as u32]) {
            // One scanner serves them all, so whatever it fails to forget will show.
            let scan =
                |outline: &Outline| vectorized!(simd => outline.scan(simd, origin, &mut scanner));
            let rows = outline.as_ref().map_or(0..0, scan);
            for (i, plain) in plainly(path, origin).into_iter().enumerate() {
                let coverage =
                    scanner.coverages[i / TILE][i % TILE] * u8::from(rows.contains(&(i / TILE)));
                (most, count) =
                    (most.max(coverage.abs_diff(plain)), count + usize::from(coverage != plain));
            }
        }
        (most, count)
    }

    /// Rings that wander in steps of about `stride`, with their points on a grid of `pitch`.
    fn wander(
        random: &mut Random,
        corners: usize,
        stride: f32,
        pitch: f32,
        bends: bool,
    ) -> BezPath {
        let mut path = BezPath::new();
        for _ in 0..=random.index(3) {
            let mut at = [(); 2].map(|()| random.range(-20.0..210.0));
            let mut next = || {
                at = at.map(|at| ((at + random.range(-stride..stride)) / pitch).round() * pitch);
                kurbo::Point::new(at[0].into(), at[1].into())
            };
            path.move_to(next());
            for corner in 1..corners {
                match corner % 3 {
                    1 if bends => path.quad_to(next(), next()),
                    2 if bends => path.curve_to(next(), next(), next()),
                    _ => path.line_to(next()),
                }
            }
            if random.index(2) == 0 {
                path.close_path();
            }
        }
        path
    }

    #[test]
    fn outlines_cover_what_they_do_in_tiny_skia() {
        let (mut random, mut differing) = (Random::new(5, 0), 0);
        for turn in 0..600 {
            let (corners, stride) =
                *random.pick(&[(3, 15.0), (4, 200.0), (9, 9e4), (40, 30.0), (200, 4.0)]);
            let pitch = *random.pick(&[1e-4, 1e-4, 0.125, 8.0]);
            let path = wander(&mut random, corners, stride, pitch, turn % 6 == 0 && stride < 1e3);
            let (most, count) = compare(&path);
            // Where two sides cross a row of samples at the very same place, either may count as first.
            assert!(most <= 1, "{most} in {}", path.to_svg());
            differing += if pitch < 0.1 { count } else { 0 };
        }
        assert!(differing < 20, "{differing}");
    }

    #[test]
    fn rectangles_cover_what_they_do_in_tiny_skia() {
        let mut random = Random::new(6, 0);
        for _ in 0..500 {
            let (reach, pitch) = (*random.pick(&[0.4, 14.0, 300.0]), *random.pick(&[1e-4, 0.125]));
            let mut snapped = |range| f64::from((random.range(range) / pitch).round() * pitch);
            let (x, y) = (snapped(-20.0..200.0), snapped(-20.0..200.0));
            let corners =
                kurbo::Rect::new(x, y, x + snapped(-reach..reach), y + snapped(-reach..reach));
            assert_eq!(compare(&kurbo::Shape::to_path(&corners, 1.0)), (0, 0), "{corners}");
        }
    }
}
