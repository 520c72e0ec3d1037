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
        /// Draws this many ranges, one behind another in the mist. 0 is the plain cross-section.
        ranges: u32 = 0, 0..=40;
        /// From rolling hills to sharp peaks, for the ranges.
        peaks: f32 = 0.6, 0.0..=1.0, when("ranges");
        /// The ranges' sky, from the top down. Its last colour is the mist's.
        sky: Palette = "#9db8cc, #f6dcc0", when("ranges");
        /// Their colours, from the farthest to the nearest.
        land: Palette = "#b79aa8, #4a5578, #141a2e", when("ranges");
        /// The radius of a disc behind the ranges, in canvas units. 0 is none.
        sun_size: f32 = 0.0, 0.0..=400.0, when("ranges");
        /// Its colour.
        sun_color: Color = "#e8402a", when("ranges"), when("sun_size");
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
        match p.ranges {
            0 => cross_section(cx, p, &noise, canvas),
            _ => ranges(cx, p, &noise, canvas),
        }
        if p.caption {
            let caption = format!(
                "octaves {}   persistence {:.2}   frequency {:.1}",
                p.octaves, p.falloff, p.frequency
            );
            canvas.write(
                &Text::new(caption).size(12.0),
                Point::new(12.0, size.y - 12.0),
                Color::hex(0xeaf4e6),
            );
        }
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(_: &Params, _: Point) -> Tiling {
        Tiling::Never(
            "it is a view in perspective, with a horizon; ridged and contours show land from above",
        )
    }
}

fn cross_section(cx: &Context, p: &Params, noise: &Noise, canvas: &mut Canvas) {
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
}

fn ranges(cx: &Context, p: &Params, noise: &Noise, canvas: &mut Canvas) {
    let (size, mist) = (cx.size(), p.sky.at(1.0));
    let downward =
        |from: f32, to: f32, palette: &Palette| Fill::linear([0.0, from], [0.0, to], palette);
    let horizon = cx.random(0).range(0.42..0.56) * size.y;
    canvas.background(mist);
    canvas.backdrop(|canvas| {
        canvas.rect(Point::ZERO, size, downward(0.0, horizon, &p.sky));
        let mut random = cx.random(1);
        let aside = random.range(0.06..0.22) * random.pick(&[-1.0, 1.0]);
        let sun = Point::new((0.5 + aside) * size.x, random.range(0.45..0.8) * horizon);
        if p.sun_size > 0.0 {
            canvas.circle(sun, p.sun_size, p.sun_color);
        }
    });
    let crests = noise.clone().fractal(Fractal::Ridged);
    let shares: Vec<f32> = (0..=1600).map(|i| i as f32 / 1600.0).collect();
    for range in 0..p.ranges {
        let near = (range + 1) as f32 / p.ranges as f32;
        // Nearer ranges are broader and lie farther apart.
        let (cells, row) = (p.frequency * lerp(1.3, 0.55, near), 3.7 * range as f32 + 0.4);
        let foot = lerp(horizon, 1.02 * size.y, near * lerp(0.45, 1.0, near));
        let rise = size.x.min(size.y) * lerp(0.26, 0.36, near);
        let along = |noise: &Noise, cells: f32, row: f32| {
            let xs: Vec<f32> = shares.iter().map(|t| t * cells + row).collect();
            let mut values = vec![0.0; xs.len()];
            noise.fill([&xs, &vec![row; xs.len()]], &mut values);
            values
        };
        let (hills, crests) = (along(noise, cells, row), along(&crests, cells, row));
        let swells = along(noise, 0.4 * cells, -row);
        let ground = |i: usize| {
            let (crest, swell) = (crests[i], smoothstep(2.4 * swells[i] - 0.55));
            let height = swell * lerp(hills[i], crest * crest * crest, p.peaks);
            Point::new(shares[i] * size.x, foot - rise * height)
        };
        let mut land: Vec<Point> = (0..shares.len()).map(ground).collect();
        let top = land.iter().map(|point| point.y).fold(foot, f32::min);
        land.extend([size, Point::new(0.0, size.y)]);
        let color = p.land.at(range as f32 / (p.ranges - 1).max(1) as f32);
        let fading = Palette::new([color, color.mix(mist, 0.85 * (1.0 - near * near))]);
        canvas.polygon(&land, downward(top, foot + 0.2 * rise, &fading));
    }
}
