//! Ridged noise as lit mountain crests.

use flowfield::prelude::*;

params! {
    pub struct Params {
        /// Smaller values give larger mountains.
        scale: f32 = 0.003, 0.0005..=0.05, log;
        /// How quickly the picture changes.
        drift: Drift = 0.0005, 0.0..=0.05;
        /// The kind of noise. Simplex is busier, and p5 is blockier.
        basis: Basis = Basis::Perlin;
        /// More octaves add ever finer detail.
        octaves: u32 = 7, 1..=16;
        /// How strong the fine detail is.
        falloff: f32 = 0.48, 0.0..=1.0;
        /// How deep the shadows are. With 0 and the gray palette, the picture is a height map.
        relief: f32 = 1.0, 0.0..=4.0;
        /// Where the sun is, in turns clockwise from the right.
        sun: f32 = 0.625, 0.0..=1.0;
        /// The colours, from the valleys to the crests.
        palette: Palette = "alpine";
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
        let noise = cx
            .noise()
            .basis(p.basis)
            .octaves(p.octaves)
            .falloff(p.falloff)
            .drift(p.drift)
            .fractal(Fractal::Ridged);
        // Cubing flattens the valleys and sharpens the crests.
        let height = |n: f32| n * n * n;
        let (sunward, steepness) = (Point::from_turns(p.sun) * 0.25, 1.6 * p.relief / p.scale);
        canvas.shade(|patch| {
            let mut heights = patch.noise(&noise, p.scale);
            let mut light = patch.noise_beside(&noise, p.scale, sunward);
            for (here, light) in heights.iter_mut().zip(&mut light) {
                *here = height(*here);
                let facing = (*here - height(*light)) * steepness;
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
}
