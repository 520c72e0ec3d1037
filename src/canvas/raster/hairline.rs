//! Thin trails come by the million, so they have a primitive of their own. A hairline is half a
//! cache line long, and hairlines are made a vector at a time.

use std::ops::Range;

use super::blit::{
    BLOCK, Blitter, Bounds, DARKEST, FAR, PixelSpace, between, blend_block, block, coverage,
    each_block, unit,
};
use super::planes::{TILE, to_pixels};
use crate::canvas::paint::PaintKind;
use crate::canvas::path::CORNER;
use crate::canvas::stroke::{Stroke, runs};
use crate::flow::{Block, Particles};
use crate::math::Point;
use crate::math::simd::*;

/// Lines up to this many pixels wide are too thin for their corners to show.
pub(super) const MAX_HAIRLINE_WIDTH: f32 = 2.5;
/// The steps in which a thin trail reads its palette.
const SHADES: usize = 2048;

/// A thin segment with flat ends, in pixels. As floats: the x and y of its middle, those of its
/// heading, and half its length plus half a pixel. Then its shade times four, plus its flags. Then
/// its [`Bounds`], two to a word.
pub(super) type Hairline = [u32; 8];

/// The hairline goes on from another.
const JOINED: u32 = 1;
/// The hairline fits one block of one tile, as most do. Finding that block would be more work than
/// drawing it, so that is done here, in vectors. In place of its middle it has the way from there
/// to the block's first pixel, and its last word is the number of that pixel, counting tile by
/// tile.
const PLACED: u32 = 2;

/// Draws the hairlines of one stroke.
pub(super) struct HairlineBlitter {
    space: PixelSpace,
    stroke: Stroke,
    /// Half the width, plus half a pixel.
    side: f32,
    /// The most of a pixel's width that a hairline covers.
    thickness: f32,
    opacity: f32,
    joins: bool,
    shades: Box<[[f32; 4]; SHADES]>,
}

impl HairlineBlitter {
    pub fn new(space: PixelSpace, stroke: &Stroke) -> Self {
        let mut shades = Box::new([[0.0; 4]; SHADES]);
        fill_shades(&space, stroke, shades.as_flattened_mut());
        let alpha = stroke.paint.at(0.0).alpha;
        let width = between(space.length(stroke.width), 0.0, MAX_HAIRLINE_WIDTH);
        Self {
            space,
            stroke: stroke.clone(),
            side: 0.5 * width + 0.5,
            thickness: width.min(1.0),
            opacity: between(alpha * stroke.opacity, 0.0, 1.0),
            joins: stroke.blend.has_alpha(),
            shades,
        }
    }

    /// Whether it draws this stroke too. Turning a stroke may change the last bits of its width.
    pub fn draws(&self, other: &Stroke) -> bool {
        let own = &self.stroke;
        (&own.paint.0, own.opacity, own.blend) == (&other.paint.0, other.opacity, other.blend)
            && (own.width - other.width).abs() <= 1e-5 * own.width
    }

    /// Adds a hairline for each of these particles. An unseen hairline has empty bounds.
    pub fn make(&self, particles: &Particles, items: Range<usize>, out: &mut Vec<Hairline>) {
        let mut hairlines = [[0; 8]; Block::LEN];
        let mut blocks = runs(particles, items).peekable();
        while let Some((block, run)) = blocks.next() {
            let next = blocks.peek().map_or(block, |next| next.0);
            vectorized!(simd => self.make_block(simd, [block, next], run.clone(), hairlines.as_flattened_mut()));
            out.extend_from_slice(&hairlines[run]);
        }
    }

    /// It asks for the next block meanwhile, whose planes are too short for the processor to notice.
    #[inline(always)]
    fn make_block<S: Simd>(
        &self,
        simd: S,
        [block, next]: [&Block; 2],
        run: Range<usize>,
        out: &mut [u32],
    ) {
        let (lanes, zero) = (Floats::<S>::LEN, Floats::<S>::splat(simd, 0.0));
        let (PixelSpace { zoom, clip: [left, top, right, bottom], .. }, side) =
            (self.space, self.side);
        let columns = (right as u32).div_ceil(TILE as u32);
        for i in run.start / lanes..run.end.div_ceil(lanes) {
            for plane in
                [&next.x, &next.y, &next.vx, &next.vy, &next.before_x, &next.before_y, &next.value]
            {
                prefetch(&plane[i * lanes..], 1);
            }
            let (dx, dy) = (nth(simd, &block.vx, i) * zoom.x, nth(simd, &block.vy, i) * zoom.y);
            let (x, y) = (
                nth(simd, &block.x, i) * zoom.x - dx * 0.5,
                nth(simd, &block.y, i) * zoom.y - dy * 0.5,
            );
            let length = (dx * dx + dy * dy).sqrt();
            let (inverse, reach) = (length.recip(), length * 0.5 + 0.5);
            let (cos, sin) = (dx * inverse, dy * inverse);
            let (wide, tall) = (
                cos.abs() * reach + sin.abs() * side - 0.5,
                sin.abs() * reach + cos.abs() * side - 0.5,
            );
            let seen = (x - wide).simd_lt(right)
                & (y - tall).simd_lt(bottom)
                & (x + wide).simd_ge(left)
                & (y + tall).simd_ge(top)
                & (wide + tall).simd_lt(FAR);
            let first =
                [whole::<S>((x - wide).at_least(left)), whole::<S>((y - tall).at_least(top))];
            let last = [
                whole::<S>((x + wide).at_most(right - 1.0)),
                whole::<S>((y + tall).at_most(bottom - 1.0)),
            ];
            let ((fits_across, column), (fits_down, row)) =
                (fit::<S>(first[0], last[0]), fit::<S>(first[1], last[1]));
            let placed = seen & fits_across & fits_down;
            let tile = ((row - top as u32) >> 6) * columns + (column >> 6);
            let pixel = tile << 12 | (row & 63) << 6 | column & 63;

            let (bx, by) = (nth(simd, &block.before_x, i), nth(simd, &block.before_y, i));
            let along = bx * cos + by * sin;
            let bends = (along * along.abs()).simd_gt((bx * bx + by * by) * (CORNER * CORNER));
            let value = nth(simd, &block.value, i);
            let shade = whole::<S>(
                value.simd_gt(0.0).select(value, zero).at_most(1.0) * (SHADES - 1) as f32 + 0.5,
            ) << 2;
            let shade = bends.select(shade | (JOINED * u32::from(self.joins)), shade);
            let none = zero.to_bits();

            let mut words = [
                placed.select(centre::<S>(column) - x, x).to_bits(),
                placed.select(centre::<S>(row) - y, y).to_bits(),
                cos.to_bits(),
                sin.to_bits(),
                reach.to_bits(),
                placed.select(shade | PLACED, shade),
                seen.select(first[0] | first[1] << 16, !none),
                placed.select(pixel, seen.select(last[0] | last[1] << 16, none)),
            ];
            // Three perfect shuffles turn eight planes into records of eight words.
            for _ in 0..3 {
                let planes = words;
                for k in 0..4 {
                    (words[2 * k], words[2 * k + 1]) = planes[k].interleave(planes[k + 4]);
                }
            }
            for (words, out) in
                words.iter().zip(out[8 * lanes * i..][..8 * lanes].chunks_exact_mut(lanes))
            {
                words.store_slice(out);
            }
        }
    }

    /// Draws on the block whose first pixel lies this far from the hairline's middle.
    #[inline(always)]
    fn blit<S: Simd>(&self, simd: S, hairline: &Hairline, offset: Point, pixels: &mut [f32]) {
        static SHARES: [f32; 2] = [0.0, 1.0];
        let float = |index: usize| f32::from_bits(hairline[index]);
        let ((x, y), cos, sin) = (block(simd, offset), float(2), float(3));
        let (along, aside) = (x * cos + y * sin, (x * sin - y * cos).abs());
        let across = (-aside + self.side).at_least(0.0).at_most(self.thickness) * self.opacity;
        let (before, until) = (unit(-along + (1.0 - float(4))), unit(-along + float(4)));
        let coverage = coverage(across, before, until, SHARES[(hairline[5] & JOINED) as usize]);
        blend_block(simd, coverage, &self.shades[hairline[5] as usize / 4 % SHADES], pixels);
    }
}

/// Sets each shade to what [`PixelSpace::stored`] gives for it. One by one, they would cost as much
/// as a thousand hairlines at every step.
fn fill_shades(space: &PixelSpace, stroke: &Stroke, shades: &mut [f32]) {
    let first = space.stored(stroke.paint.at(0.0).rgb, stroke.blend);
    let PaintKind::Gradient(palette) = &stroke.paint.0 else {
        return shades.as_chunks_mut().0.fill(first);
    };
    let mut planes = first.map(|light| [light; TILE]);
    for (start, shades) in (0..).step_by(TILE).zip(shades.as_chunks_mut().0) {
        let values: [f32; TILE] =
            std::array::from_fn(|i| (start + i as i32) as f32 / (SHADES - 1) as f32);
        let [red, green, blue, _] = &mut planes;
        palette.fill(&values, [red, green, blue]);
        vectorized!(simd => {
            sweep(simd, [], [planes[..3].as_flattened_mut()], #[inline(always)] |[], [light]| [light.at_least(DARKEST) * space.unfade]);
            to_pixels(simd, &planes, shades);
        });
    }
}

#[inline(always)]
fn whole<S: Simd>(value: Floats<S>) -> Words<S> {
    value.to_int::<S::i32s>().bitcast()
}

#[inline(always)]
fn centre<S: Simd>(pixel: Words<S>) -> Floats<S> {
    pixel.bitcast::<S::i32s>().to_float::<Floats<S>>() + 0.5
}

/// Along one axis: whether one block of one tile has room for these pixels, and where it starts.
#[inline(always)]
fn fit<S: Simd>(first: Words<S>, last: Words<S>) -> (S::mask32s, Words<S>) {
    const { assert!(TILE == 64) };
    let start = first.min((first | 63) - 3);
    ((last - start).simd_le(3), start)
}

impl Blitter for HairlineBlitter {
    type Primitive = Hairline;
    type Scratch = ();

    #[inline(always)]
    fn bounds(&[.., flags, first, last]: &Hairline) -> Bounds {
        let last = if flags & PLACED == 0 { last } else { first };
        [first as u16, (first >> 16) as u16, last as u16, (last >> 16) as u16]
    }

    #[inline(always)]
    fn only_tile(&[.., flags, _, pixel]: &Hairline) -> Option<usize> {
        (flags & PLACED != 0).then_some(pixel as usize / (TILE * TILE))
    }

    #[inline(always)]
    fn draw<S: Simd>(
        &self,
        simd: S,
        hairline: &Hairline,
        origin: [u32; 2],
        pixels: &mut [f32],
        (): &mut (),
    ) {
        let place = Point::new(f32::from_bits(hairline[0]), f32::from_bits(hairline[1]));
        if hairline[5] & PLACED != 0 {
            let first = 4 * (hairline[7] as usize % (TILE * TILE));
            return self.blit(simd, hairline, place, &mut pixels[first..first + BLOCK]);
        }
        each_block(
            Self::bounds(hairline),
            origin,
            pixels,
            #[inline(always)]
            |corner, pixels| self.blit(simd, hairline, corner - place, pixels),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::super::Ink;
    use super::super::bins::Bins;
    use super::*;
    use crate::canvas::stroke::each_move;
    use crate::{Color, Context, Palette, Segment};

    /// The plain way: a segment's coverage of one pixel, if it goes on from no other.
    fn plain_cover(segment: &Segment, space: &PixelSpace, pixel: Point) -> f32 {
        let (from, to) = (space.point(segment.from), space.point(segment.to));
        let (way, width) = ((to - from).normalize(), space.length(segment.width));
        let (along, aside) = ((pixel - from).dot(way), (pixel - from).dot(way.perpendicular()));
        let across = (0.5 * width + 0.5 - aside.abs()).clamp(0.0, width.min(1.0));
        across * ((from.distance(to) - along + 0.5).clamp(0.0, 1.0) - (0.5 - along).clamp(0.0, 1.0))
    }

    #[test]
    fn shades_are_the_paint_as_it_is_stored() {
        let mut ink = Ink::new([1; 2], [1; 2], 0..1);
        ink.fade(0.3, 1);
        let (space, ember) = (ink.space(), "ember".parse::<Palette>().unwrap());
        for stroke in
            [Stroke::new(1.0, &ember), Stroke::new(1.0, Color::BLACK).blend(crate::Blend::Add)]
        {
            for (i, shade) in HairlineBlitter::new(space, &stroke).shades.into_iter().enumerate() {
                let color = stroke.paint.at(i as f32 / (SHADES - 1) as f32);
                assert_eq!(shade, space.stored(color.rgb, stroke.blend));
            }
        }
    }

    #[test]
    fn dashes_in_one_block_or_in_many_cover_what_their_segments_do() {
        let (cx, gray) = (Context::new(3, [100, 100], 0), "gray".parse::<Palette>().unwrap());
        for (speed, width) in [(1.0, 0.8), (1.0, 0.3), (9.0, 1.5)] {
            let mut particles = Particles::scatter(&cx, 700);
            particles.set_speed(speed).advance(&cx, &|at: Point| Point::from_turns(at.x));
            // A band that starts below the top, and ends within a tile.
            let mut ink = Ink::new([100; 2], [150; 2], 64..150);
            let (space, stroke) = (ink.space(), Stroke::new(width, &gray).opacity(0.7));
            let hairlines = HairlineBlitter::new(space, &stroke);
            let mut bins = Bins::default();
            bins.sort(&mut ink, &hairlines, 700, |items, out| {
                hairlines.make(&particles, items, out)
            });
            bins.draw(&mut ink, &hairlines, &[]);
            let mut segments = Vec::new();
            each_move(&particles, 0..700, &stroke, |segment| segments.push(segment));
            for (x, y) in (64..150).flat_map(|y| (0..150).map(move |x| (x, y))) {
                let middle = Point::new(x as f32 + 0.5, y as f32 + 0.5);
                let coverages =
                    segments.iter().map(|segment| 0.7 * plain_cover(segment, &space, middle));
                let plain = coverages.fold(0.0, |alpha, coverage| alpha + coverage * (1.0 - alpha));
                let pixels = ink.tiles[(y / TILE - 1) * 3 + x / TILE].open();
                let alpha = pixels[4 * (y % TILE * TILE + x % TILE) + 3];
                assert!((alpha - plain).abs() < 1e-3, "{speed} at {x}, {y}: {alpha}, {plain}");
            }
        }
    }
}
