//! Draws a capsule on a tile: as spans if it is narrow, and otherwise in blocks of 4 × 4 pixels.

use super::blit::{Blitter, Bounds, blend_block, coverage, each_block};
use super::capsule::Capsule;
use super::spans::Spans;
use crate::math::simd::Simd;

/// Draws capsules, each of which carries all that it needs.
pub(super) struct CapsuleBlitter;

impl Blitter for CapsuleBlitter {
    type Primitive = Capsule;
    type Scratch = Spans;

    #[inline(always)]
    fn bounds(capsule: &Capsule) -> Bounds {
        capsule.bounds
    }

    #[inline(always)]
    fn draw<S: Simd>(
        &self,
        simd: S,
        capsule: &Capsule,
        origin: [u32; 2],
        pixels: &mut [f32],
        spans: &mut Spans,
    ) {
        if let Some(slab) = capsule.slab {
            return spans.draw(capsule, slab, origin, pixels);
        }
        each_block(
            capsule.bounds,
            origin,
            pixels,
            #[inline(always)]
            |corner, pixels| {
                let Some(block) = capsule.coverage(simd, corner) else { return };
                let across = block.across * capsule.opacity;
                let coverage = coverage(across, block.before, block.until, capsule.joined);
                blend_block(simd, coverage, &capsule.color, pixels);
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::super::Ink;
    use super::super::bins::Bins;
    use super::super::blit::PixelSpace;
    use super::super::tile::TILE;
    use super::*;
    use crate::canvas::path::{PathSegment, Start};
    use crate::{Blend, Color, Point, Random};

    #[test]
    fn spans_cover_what_blocks_would() {
        let (mut random, mut thin) = (Random::new(2, 0), 0);
        for _ in 0..400 {
            let ([width, length], turn) = (
                *random.pick(&[[0.5, 90.0], [3.0, 90.0], [60.0, 3.0]]),
                *random.pick(&[0.0, 0.125, 0.25]),
            );
            let (width, length) = (width * random.unit(), length * random.unit());
            let turn = if random.unit() < 0.2 { turn } else { random.unit() };
            let from = Point::new(random.range(-20.0..150.0), random.range(40.0..170.0));
            let before = Point::from_turns(turn + random.range(-0.2..0.2) * random.unit().powi(3));
            let segment = PathSegment {
                ends: [from, from + Point::from_turns(turn) * length],
                widths: [width, width * *random.pick(&[1.0, 0.97, 1.1])],
                start: *random.pick(&[
                    Start::Flat,
                    Start::Round,
                    Start::After(before),
                    Start::Against(before),
                ]),
                round_end: random.unit() < 0.2,
                color: Color::hex(0xff8020).with_alpha(0.8),
                blend: *random.pick(&[Blend::Over, Blend::Add]),
            };
            // An image that is data takes no short cuts.
            let [spans, blocks] = [false, true].map(|is_data| {
                let (mut ink, mut bins) = (Ink::new([140; 2], [140; 2], 64..140), Bins::default());
                ink.tiles.iter_mut().for_each(|tile| tile.open().fill(0.25));
                let capsule = Capsule::new(&PixelSpace { is_data, ..ink.space() }, &segment);
                thin += capsule.iter().filter(|capsule| capsule.slab.is_some()).count();
                bins.sort(&mut ink, &CapsuleBlitter, 1, |_, out| out.extend(capsule));
                bins.draw(&mut ink, &CapsuleBlitter, &[]);
                ink
            });
            for (x, y) in (0..140).flat_map(|x| (0..76).map(move |y| (x, y))) {
                let [one, other] = [&spans, &blocks].map(|ink| {
                    ink.tiles[y / TILE * 3 + x / TILE].stored()[4 * (y % TILE * TILE + x % TILE)]
                });
                assert!((one - other).abs() < 0.02, "{one} and {other} at {x}, {y}");
            }
        }
        assert!(thin > 100, "{thin}");
    }
}
