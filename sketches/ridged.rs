//! Ridged noise as lit mountain crests.

use flowfield::prelude::*;

params! {
    pub struct Params {
        noise: NoiseParams {
            /// Smaller values give larger mountains.
            scale = 0.003;
            drift = 0.0005;
            octaves = 7;
            falloff = 0.48;
        };
        /// How deep the shadows are. With 0 and the gray palette, the picture is a height map.
        relief: f32 = 1.0, 0.0..=4.0;
        /// Where the sun is, in turns clockwise from the right.
        sun: f32 = 0.625, 0.0..=1.0, when("relief");
        /// The colours, from the valleys to the crests.
        palette: Palette = "alpine";
        /// Where the picture is busy, and where it rests.
        composition: Composition;
    }
}

pub struct Ridged;

impl Sketch for Ridged {
    const NAME: &str = "ridged";
    const DESCRIPTION: &str = "Ridged noise as lit mountain crests";
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let (noise, scale) = p.noise.drifting(cx).fractal(Fractal::Ridged).repeating(p.noise.scale);
        // Cubing flattens the valleys and sharpens the crests.
        let height = |n: f32| n * n * n;
        let (sunward, steepness) = (Point::from_turns(p.sun) * 0.25, 1.6 * p.relief / scale);
        let density = p.composition.density(cx);
        if p.composition.layout != Layout::Whole {
            // A print's margin goes on from the quiet part.
            canvas.background(p.palette.at(0.0));
        }
        canvas.shade(|patch| {
            if density.is_quiet(patch) {
                return patch.paint(&p.palette, &vec![0.0; patch.points().len()]);
            }
            let mut heights = patch.noise(&noise, scale);
            let mut light = patch.noise_beside(&noise, scale, sunward);
            let mut shares = vec![1.0; heights.len()];
            density.lower(patch, &mut shares);
            for ((here, light), share) in heights.iter_mut().zip(&mut light).zip(shares) {
                *here = height(*here * share);
                let facing = (*here - height(*light * share)) * steepness;
                let tilt = facing / (1.0 + facing * facing).sqrt();
                *light = 1.0 + tilt * (0.8 - 0.12 * tilt);
            }
            patch.paint(&p.palette, &heights);
            patch.light(&light);
        });
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(_: &Params, _: Point) -> Tiling {
        Tiling::Pattern
    }
}
