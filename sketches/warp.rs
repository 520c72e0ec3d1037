//! Domain warping: marbled, liquid colour.

use flowfield::prelude::*;

params! {
    pub struct Params {
        noise: NoiseParams {
            /// Smaller values give broader folds.
            scale = 0.003;
            drift = 0.001;
            falloff = 0.42;
        };
        /// How far the noise pushes itself about. 0 leaves plain noise.
        warp: f32 = 2.8, 0.0..=8.0;
        /// With two levels the push is itself pushed, which draws the colour out into threads.
        levels: u32 = 2, 1..=2, when("warp");
        /// Higher values reach the ends of the palette sooner.
        contrast: f32 = 2.3, 0.0..=6.0;
        /// The colours, from low noise to high.
        palette: Palette = "lagoon";
        /// Where the picture is busy, and where it rests.
        composition: Composition;
    }
}

pub struct Warp;

impl Sketch for Warp {
    const NAME: &str = "warp";
    const DESCRIPTION: &str = "Domain warping: marbled, liquid colour";
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let noise = p.noise.drifting(cx).warp(p.warp, p.levels);
        let density = p.composition.density(cx);
        if p.composition.layout != Layout::Whole {
            // A print's margin goes on from the quiet part.
            canvas.background(p.palette.at(0.0));
        }
        canvas.shade(|patch| {
            if density.is_quiet(patch) {
                return patch.paint(&p.palette, &vec![0.0; patch.points().len()]);
            }
            let mut values = patch.noise(&noise, p.noise.scale);
            values.iter_mut().for_each(|n| *n = 0.45 + (*n - 0.5) * p.contrast);
            density.lower(patch, &mut values);
            patch.paint(&p.palette, &values);
        });
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(_: &Params, _: Point) -> Tiling {
        Tiling::Pattern
    }
}
