//! The classic grey fBm image, and the marble and wood made from it.

use flowfield::prelude::*;

choice! {
    pub enum Style { Clouds = "clouds", Marble = "marble", Wood = "wood" }
}

params! {
    pub struct Params {
        /// Clouds are the noise itself. Marble and wood are stripes and rings that it bends.
        style: Style = Style::Clouds;
        noise: NoiseParams {
            /// Smaller values give larger clouds.
            scale = 0.0125;
            /// How quickly the clouds blow by.
            drift = 0.004;
            falloff = 0.5;
        };
        /// The colours, from low to high. With gray, the level is the noise, as in a height map.
        palette: Palette = "gray", when("style=clouds | !natural");
        /// Gives marble and wood their own colours instead of the palette's.
        natural: bool = true, when("style!=clouds");
        /// Lights the clouds from the upper left, so that they billow.
        relief: f32 = 0.0, 0.0..=4.0, when("style=clouds");
        /// Where the picture is busy, and where it rests.
        composition: Composition;
    }
}

pub struct Clouds;

impl Sketch for Clouds {
    const NAME: &str = "clouds";
    const DESCRIPTION: &str = "The classic grey fBm image, and the marble and wood made from it";
    const CANVAS: [u32; 2] = [640, 480];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let (noise, scale) = p.noise.sliding(cx).repeating(p.noise.scale);
        let slant = veins(cx, scale);
        let palette = match p.style {
            Style::Marble if p.natural => {
                Palette::new([0x39404d, 0xa9adb3, 0xe3e1dc, 0xf6f3ec].map(Color::hex))
            }
            Style::Wood if p.natural => {
                Palette::new([0xe0b47c, 0xcf9a5e, 0xb0733d, 0x62351a].map(Color::hex))
            }
            _ => p.palette.clone(),
        };
        let density = p.composition.density(cx);
        if p.composition.layout != Layout::Whole {
            // A print's margin goes on from the quiet part.
            canvas.background(palette.at(0.0));
        }
        canvas.shade(|patch| {
            if density.is_quiet(patch) {
                return patch.paint(&palette, &vec![0.0; patch.points().len()]);
            }
            let mut values = match p.style {
                Style::Clouds => patch.noise(&noise, scale),
                Style::Marble => {
                    let billows =
                        patch.noise(&noise.clone().fractal(Fractal::Billow), scale * 0.45);
                    let vein = |(at, n): (Point, f32)| at.dot(slant) * scale + 0.75 * n;
                    patch
                        .points()
                        .zip(billows)
                        .map(|pixel| Point::from_turns(vein(pixel)).y.abs().sqrt())
                        .collect()
                }
                Style::Wood => {
                    let pith = |at: Point| {
                        Point::new((at.x - cx.center().x) * 0.2, at.y - cx.center().y).length()
                    };
                    let ring = |(at, n): (Point, f32)| (pith(at) * scale * 3.0 + 2.5 * n).fract();
                    let grain = |age: f32| age * age * smoothstep((1.0 - age) * 9.0);
                    patch
                        .points()
                        .zip(patch.noise(&noise, scale * 0.5))
                        .map(ring)
                        .map(grain)
                        .collect()
                }
            };
            density.lower(patch, &mut values);
            if p.relief > 0.0 && p.style == Style::Clouds {
                let sunward = Point::new(-0.6, -0.8) * 0.05 / scale;
                let mut beside = patch.noise_beside(&noise, scale, sunward);
                density.lower_beside(patch, sunward, &mut beside);
                for (here, there) in values.iter_mut().zip(beside) {
                    // Clear sky has nothing to light.
                    *here += p.relief * (*here - there) * smoothstep(10.0 * (*here - 0.25));
                }
            }
            patch.paint(&palette, &values);
        });
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(p: &Params, _: Point) -> Tiling {
        match p.style {
            Style::Wood => Tiling::Never(
                "the rings of wood spread from one middle; set style to marble or clouds",
            ),
            _ => Tiling::Pattern,
        }
    }
}

/// The turns of marble's wave to a cell of the noise, across and down. There is a vein at every half
/// turn, and a tile needs a whole number of those.
fn veins(cx: &Context, scale: f32) -> Point {
    let (usual, cells) = (Point::new(0.26, 0.18), cx.size() * scale);
    let whole = |turns: f32, cells: f32| (2.0 * turns * cells).round().max(1.0) / (2.0 * cells);
    if cx.is_tile() { Point::new(whole(usual.x, cells.x), whole(usual.y, cells.y)) } else { usual }
}
