//! Stacked profiles of noise, each of which hides the ones behind it.

use flowfield::prelude::*;

params! {
    pub struct Params {
        noise: NoiseParams {
            /// Smaller values give fewer, broader mountains.
            scale = 0.0045;
            drift = 0.001;
            octaves = 5;
            falloff = 0.42;
        };
        /// Ridged gives sharp crests, smooth gives dunes, and billow gives thunderheads.
        fractal: Fractal = Fractal::Ridged;
        /// How many profiles there are.
        lines: u32 = 140, 2..=500, log;
        /// How high the highest peaks rise, in canvas units.
        height: f32 = 180.0, 0.0..=600.0;
        /// Low values give one landscape, and high ones make each line a signal of its own.
        depth: f32 = 1.3, 0.0..=50.0, log;
        /// Gathers the peaks in the middle, and leaves a plain at the sides.
        focus: f32 = 0.9, 0.0..=1.0;
        /// Canvas units left clear along the edges.
        margin: f32 = 56.0, 0.0..=300.0;
        /// The width of a line, in canvas units.
        width: f32 = 1.2, 0.05..=20.0, log;
        /// Swells the lines on slopes that face right, as an engraver shades; below 0, on those that
        /// face left. A pen has one width, so 0 gives a plotter whole lines.
        shade: f32 = 0.85, -1.0..=1.0;
        /// The colours, from the nearest line to the farthest.
        palette: Palette = "ink";
        /// The colour of the paper.
        background: Color = "#f4efe2";
        /// The radius of a disc behind the mountains, in canvas units. 0 is none.
        sun_size: f32 = 0.0, 0.0..=400.0;
        /// Its colour.
        sun_color: Color = "#e8402a", when("sun_size");
    }
}

/// The points along a profile.
const POINTS: usize = 1000;

pub struct Ridgelines;

impl Sketch for Ridgelines {
    const NAME: &str = "ridgelines";
    const DESCRIPTION: &str = "Stacked profiles of noise that hide the ones behind them";
    const CANVAS: [u32; 2] = [640, 840];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let (noise, size) = (p.noise.drifting(cx).fractal(p.fractal), cx.size());
        canvas.background(p.background);
        if cx.is_tile() {
            return engrave(endless_runs(size, p, noise), p, canvas);
        }
        let margin = p.margin.min(size.x / 3.0).min(size.y / 3.0);
        let height = p.height.min(size.y - 2.0 * margin);
        let across = |i: usize| i as f32 / (POINTS - 1) as f32;
        let x = |i| lerp(margin, size.x - margin, across(i));
        let xs: Vec<f32> = (0..POINTS).map(|i| x(i) * p.noise.scale).collect();
        let (mut levels, mut skyline, mut runs) = ([0.0; POINTS], [f32::MAX; POINTS], Vec::new());
        for line in 0..p.lines {
            let far = line as f32 / (p.lines - 1) as f32;
            let ground = lerp(size.y - margin, margin + 0.6 * height, far);
            // The farthest peaks may take half of the margin.
            let rise = height.min(ground - margin / 2.0);
            noise.fill([&xs, &[ground * p.noise.scale * p.depth; POINTS]], &mut levels);
            let point = |(i, n): (usize, f32)| {
                let middle =
                    smoothstep(2.4 * across(i).min(1.0 - across(i))) * smoothstep(4.0 * far);
                // Cubing flattens the valleys and sharpens the crests.
                Point::new(x(i), ground - rise * n * n * n * lerp(1.0, middle, p.focus))
            };
            let profile = levels.into_iter().enumerate().map(point);
            runs.extend(in_sight(profile, &mut skyline).into_iter().map(|run| (run, far)));
        }
        if p.sun_size > 0.0 {
            let crests = skyline.iter().enumerate().map(|(i, &y)| Point::new(x(i), y));
            let corners =
                [[size.x, skyline[POINTS - 1]], [size.x, 0.0], [0.0, 0.0], [0.0, skyline[0]]];
            let sky = Shape::polygon(&crests.chain(corners.map(Point::from)).collect::<Vec<_>>());
            let mut random = cx.random(0);
            let aside = random.range(0.2..0.27) * random.pick(&[-1.0, 1.0]);
            let sun = Point::new(
                (0.5 + aside) * size.x,
                margin + p.sun_size + random.range(0.0..0.12) * height,
            );
            canvas.backdrop(|c| c.clip(&sky, |c| c.circle(sun, p.sun_size, p.sun_color)));
        }
        engrave(runs, p, canvas);
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(p: &Params, _: Point) -> Tiling {
        if p.sun_size > 0.0 {
            Tiling::Never(
                "the sun needs a sky, and ridges that repeat leave none; set sun_size to 0",
            )
        } else {
            Tiling::Pattern
        }
    }
}

/// Draws runs, which come from the nearest to the farthest, each with its place in the palette.
fn engrave(runs: Vec<(Vec<Point>, f32)>, p: &Params, canvas: &mut Canvas) {
    // From the back, so that each line ends under the one that hides it.
    for (run, far) in runs.into_iter().rev() {
        let way = |i: usize| run[(i + 4).min(run.len() - 1)] - run[i.saturating_sub(4)];
        let widths = (0..run.len()).map(|i| 1.0 + p.shade * way(i).normalize().y);
        canvas.path(&run, Stroke::new(p.width, p.palette.at(far)).widths(widths).cap(Cap::Butt));
    }
}

/// The runs of a tile: a range with no margin, plain or sky. Its colours go through the palette and back.
fn endless_runs(size: Point, p: &Params, noise: Noise) -> Vec<(Vec<Point>, f32)> {
    let (cells, count) = (size * p.noise.scale, p.lines as i32);
    let noise = noise.periodic([cells.x, cells.y * p.depth]);
    let xs: Vec<f32> = (0..POINTS).map(|i| i as f32 / POINTS as f32 * cells.x).collect();
    let (mut levels, mut skyline, mut runs) = ([0.0; POINTS], [f32::MAX; POINTS], Vec::new());
    // The nearest lines of the tile are hidden by the farthest of the tile below.
    let height = p.height.min(size.y);
    for line in -(height / size.y * count as f32).ceil() as i32..count {
        let far = line as f32 / count as f32;
        noise.fill([&xs, &[(1.0 - far) * cells.y * p.depth; POINTS]], &mut levels);
        let point = |i: usize| {
            let n = levels[i % POINTS];
            Point::new(i as f32 / POINTS as f32 * size.x, (1.0 - far) * size.y - height * n * n * n)
        };
        // Once round, from where the line is hidden, so that no run is cut in two. A line that is all
        // in sight has its ends at a place of its own, since a column of them would show.
        let hidden = (0..POINTS).find(|&i| point(i).y >= skyline[i]);
        let first = hidden.unwrap_or(line.unsigned_abs() as usize * 618 % POINTS);
        let mut sky: Vec<f32> = (first..=first + POINTS).map(|i| skyline[i % POINTS]).collect();
        let seen = in_sight((first..=first + POINTS).map(point), &mut sky);
        (first..).zip(sky).for_each(|(i, y)| skyline[i % POINTS] = y);
        if line >= 0 {
            runs.extend(seen.into_iter().map(|run| (run, 1.0 - (2.0 * far - 1.0).abs())));
        }
    }
    runs
}

/// The parts of a profile that rise above the skyline of those in front, which it then joins.
/// Painting over the rest would not do: a pen cannot, and a transparent picture has no paint.
fn in_sight(profile: impl Iterator<Item = Point>, skyline: &mut [f32]) -> Vec<Vec<Point>> {
    let (mut runs, mut run, mut last) = (Vec::new(), Vec::new(), None);
    for (point, sky) in profile.zip(skyline) {
        let above = *sky - point.y;
        if let Some((before, was)) = last.replace((point, above))
            && (was > 0.0) != (above > 0.0)
        {
            run.push(before.lerp(point, was / (was - above)));
        }
        if above > 0.0 {
            run.push(point);
            *sky = point.y;
        } else if !run.is_empty() {
            runs.push(std::mem::take(&mut run));
        }
    }
    runs.extend((!run.is_empty()).then_some(run));
    runs
}
