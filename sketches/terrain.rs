//! The classic cross-section of 1D noise.

use flowfield::prelude::*;

params! {
    pub struct Params {
        /// More octaves add ever finer bumps.
        octaves: u32 = 4, 1..=8;
        /// How strong the fine bumps are; also called persistence.
        falloff: f32 = 0.5, 0.1..=0.9;
        /// How many noise cells, and so roughly how many hills, fit across the canvas.
        frequency: f32 = 3.0, 1.0..=10.0;
        /// How quickly the land scrolls by.
        drift: Drift = 0.004, 0.0..=0.05;
        /// The kind of noise.
        basis: Basis = Basis::Perlin;
        /// Writes the settings along the bottom.
        caption: bool = true;
    }
}

pub struct Terrain;

impl Sketch for Terrain {
    const NAME: &str = "terrain";
    const DESCRIPTION: &str = "The classic cross-section of 1D noise";
    const CANVAS: [u32; 2] = [600, 220];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let noise = cx.noise().basis(p.basis).octaves(p.octaves).falloff(p.falloff).slide(p.drift);
        let size = cx.size();
        let downward = |from: f32, colors: &[u32]| {
            let palette = Palette::new(colors.iter().copied().map(Color::hex));
            Fill::linear(Point::new(0.0, from), Point::new(0.0, size.y), &palette)
        };
        canvas.rect(Point::ZERO, size, downward(0.0, &[0xb8d4f0, 0xddeeff]));

        let height = |t: f32| 0.35 - 0.28 * noise.signed([t * p.frequency]);
        let ground = |t: f32| Point::new(t * size.x, height(t) * size.y);
        let mut land: Vec<Point> = (0..=2400).map(|i| ground(i as f32 / 2400.0)).collect();
        land.extend([size, Point::new(0.0, size.y)]);
        canvas.polygon(&land, downward(0.2 * size.y, &[0x6aaa64, 0x4a7c45, 0x2d4a2a]));

        if p.caption {
            let caption = format!(
                "octaves {}   persistence {:.2}   frequency {:.1}",
                p.octaves, p.falloff, p.frequency
            );
            canvas.text(&caption, Point::new(12.0, size.y - 12.0), 12.0, Color::hex(0xeaf4e6));
        }
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }
}
