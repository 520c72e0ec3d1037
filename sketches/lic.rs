//! Line integral convolution: noise that is smeared along the field, as if it were combed.

use flowfield::prelude::*;

choice! {
    pub enum Kind { Angle = "angle", Curl = "curl", Warp = "warp" }
}

params! {
    pub struct Params {
        noise: NoiseParams {
            scale = 0.0028;
            /// How quickly the field itself changes.
            drift = 0.0;
            octaves = 2;
            falloff = 0.35;
        }, when("!data"), when("!weather");
        /// Curl winds round eddies, angle gathers into folds, and warp is marbled.
        field: Kind = Kind::Curl, when("!data"), when("!weather"), when("!formula");
        /// A field of your own, typed: a number is a heading in turns, and a pair such as `[-v, u]` is
        /// a velocity. Empty means the built-in one.
        formula: Formula = "", when("!data"), when("!weather");
        /// A measured field in place of the noise: a CSV table, a .npy array or a PNG flow map.
        data: Option<FieldData> = None;
        /// With no data, shows a built-in map of winds.
        weather: bool = false, when("!data");
        /// How far the heading swings between low and high noise. Curl does not use it.
        turns: f32 = 1.0, 0.0..=8.0, when("!data"), when("!weather"), when("!formula"), when("field!=curl");
        /// The width of a streak, in canvas units.
        grain: f32 = 1.2, 0.3..=20.0, log;
        /// The length of a streak, in canvas units.
        length: f32 = 150.0, 4.0..=600.0, log;
        /// Makes the streaks shorter and slower where the flow is slow.
        stretch: f32 = 0.3, 0.0..=1.0;
        /// Canvas units that the fastest streaks travel in a step. At 0 they lie still, and are smoother.
        speed: f32 = 1.0, 0.0..=10.0;
        /// How far a streak's colour strays from the colour around it.
        mix: f32 = 0.5, 0.0..=2.0;
        /// How strongly the streaks are lit and shaded.
        contrast: f32 = 0.65, 0.0..=2.0;
        /// The colours, from low noise to high, or from calm to the fastest flow in the data.
        palette: Palette = "#050a1c, #0e3060, #14808c, #e0a848, #ffe8b8";
        /// The colour of holes in the data, and of obstacles.
        background: Color = "#0c0e14";
    }
}

pub struct Combed;

impl Sketch for Combed {
    const NAME: &str = "lic";
    const DESCRIPTION: &str = "Noise smeared along the field, so that every pixel shows the flow";
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let (noise, data) =
            (p.noise.drifting(cx), p.data.clone().or_else(|| p.weather.then(FieldData::weather)));
        let angles = |noise| AngleField::new(noise).scale(p.noise.scale).turns(p.turns);
        let field: Box<dyn Field> = match p.field {
            _ if let Some(data) = &data => Box::new(data.field(cx)),
            _ if let Some(typed) = p.formula.field(noise.clone()) => Box::new(typed),
            Kind::Angle => Box::new(angles(noise)),
            Kind::Curl => Box::new(CurlField::new(noise).scale(p.noise.scale)),
            Kind::Warp => Box::new(angles(noise.warp(0.9, 1))),
        };
        let field = cx.guided(field);
        let lic = Lic::new(cx, &field).grain(p.grain).length(p.length);
        let lic = lic.stretch(p.stretch).speed(p.speed);
        // Noise keeps near its middle, and speeds go all the way from 0 to 1.
        let spread = if data.is_some() { 1.0 } else { 2.0 };

        canvas.background(p.background);
        canvas.shade(|patch| {
            let streaks = lic.streaks(patch);
            let tone = |(value, streak)| 0.5 + (value - 0.5) * spread + (streak - 0.5) * p.mix;
            let light = |streak: &f32| {
                let level = (1.0 + 2.0 * p.contrast * (streak - 0.62)).clamp(0.0, 1.1);
                level * level
            };
            let tones: Vec<f32> = streaks.values.iter().zip(&streaks.texture).map(tone).collect();
            let lights: Vec<f32> = streaks.texture.iter().map(light).collect();
            patch.paint(&p.palette, &tones);
            patch.light(&lights);
            patch.opacity(&streaks.opacity);
        });
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(p: &Params, _: Point) -> Tiling {
        match p.data.is_some() || p.weather {
            true => Tiling::Never(
                "a measured field differs at opposite edges; leave data empty, and weather off",
            ),
            false => Tiling::Pattern,
        }
    }
}
