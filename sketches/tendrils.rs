//! Streamlines of a flow in space, seen through a lens that circles them.

use flowfield::prelude::*;

choice! {
    pub enum Formation { Burst = "burst", Globe = "globe", Ring = "ring" }
}

params! {
    pub struct Params {
        /// Whether the lines grow out from a core, wander over a ball, or wind round a ring.
        form: Formation = Formation::Burst;
        /// How firmly they keep to that form. At 0 they follow the flow alone.
        pull: f32 = 0.56, 0.0..=1.0;
        noise: NoiseParams {
            /// Smaller values give wider curls.
            scale = 0.0075;
            drift = 0.0005;
            octaves = 1;
        };
        /// How many lines there are.
        lines: u32 = 360, 1..=8000, log;
        /// How many bundles they start in.
        bundles: u32 = 40, 1..=8000, log;
        /// Lays each bundle's roots out in a row this long, so that its lines make a sheet.
        spread: f32 = 0.3, 0.0..=3.0;
        /// Scatters each bundle's roots, and makes its lines end unevenly.
        fray: f32 = 0.3, 0.0..=1.0;
        /// How long a line is, where the whole form is 2 across.
        length: f32 = 1.35, 0.05..=6.0, log;
        /// The points along a line. Long lines and tight curls need more.
        points: u32 = 56, 8..=160, log;
        /// The width of a line in the middle of the form, in canvas units.
        width: f32 = 4.0, 0.05..=20.0, log;
        /// How strongly a line covers, or glows.
        opacity: f32 = 1.0, 0.01..=1.0, log;
        /// Adds the lines' light together, so that none hides another.
        glow: bool = false;
        /// The share of each line that shows. Below 1, that part races from the root to the tip.
        dash: f32 = 1.0, 0.02..=1.0, log;
        /// How many times it does so in a period.
        laps: u32 = 4, 1..=40, when("dash!=1");
        /// The share of the lines that end in a bead.
        beads: f32 = 0.6, 0.0..=1.0;
        /// The radius of a bead, in canvas units.
        bead_size: f32 = 2.4, 0.1..=20.0, log, when("beads");
        /// The colours, from the root of a line to its tip, or from the tail of a dash to its head.
        palette: Palette = "#06122a, #0b4468, #159a9c, #a8e6cf, #fff1d6, #ff9a5c";
        /// How far apart in the palette different lines are.
        variety: f32 = 0.3, 0.0..=1.0;
        /// The colour behind them, and of the fog.
        background: Color = "#04070f";
        /// Seconds in which all comes round again. In a loop, the loop's length takes its place.
        period: f32 = 24.0, 1.0..=600.0, log;
        /// How many times the camera circles in a period. At 0 it only sways.
        orbits: u32 = 1, 0..=8;
        /// How far the camera is from the middle. Closer gives a stronger perspective.
        distance: f32 = 3.2, 0.5..=12.0, log;
        /// How large the form is in the picture, from any distance.
        zoom: f32 = 1.0, 0.2..=8.0, log;
        /// How far above the form the camera is, in turns.
        tilt: f32 = 0.04, -0.25..=0.25;
        /// Turns the picture clockwise, in turns.
        roll: f32 = 0.0, -0.5..=0.5;
        /// How strongly what is out of focus blurs. At 0 all is sharp.
        aperture: f32 = 22.0, 0.0..=100.0;
        /// What is sharp: -1 is the front of the form, 0 its middle and 1 its back.
        focus: f32 = -0.35, -1.5..=1.5, when("aperture");
        /// How much the far side fades into the background.
        fog: f32 = 0.5, 0.0..=1.0;
    }
}

/// About the canvas units to a unit of space, so that `scale` means what it does in a flat sketch.
const UNIT: f32 = 300.0;
/// The radii of the ring, and of its tube.
const RING: [f32; 2] = [0.78, 0.26];
/// The golden angle, in turns.
const GOLDEN: f32 = 0.381_966;
/// How much of a lap each bundle is ahead of the last. No multiple of it is in step with [`GOLDEN`].
const STAGGER: f32 = 0.414_214;

impl Formation {
    /// The point of its surface that is nearest to another, and the way out from there.
    fn surface(self, at: Point3) -> (Point3, Point3) {
        let (core, radius) = match self {
            Self::Burst => (Point3::ZERO, 0.16),
            Self::Globe => (Point3::ZERO, 0.95),
            Self::Ring => (Point3::new(at.x, 0.0, at.z).normalize() * RING[0], RING[1]),
        };
        let out = (at - core).normalize();
        (core + out * radius, out)
    }

    /// How a line would move if it kept to the form entirely.
    fn steer(self, at: Point3, flow: Point3) -> Point3 {
        let (nearest, out) = self.surface(at);
        let around = Point3::Y.cross(at).normalize();
        match self {
            Self::Burst => out,
            Self::Globe => flow - out * flow.dot(out) + (nearest - at) * 4.0,
            Self::Ring => around + around.cross(out) * 0.7 + (nearest - at) * 4.0,
        }
    }

    /// Where the line with this number starts.
    fn root(self, cx: &Context, p: &Params, line: u32) -> Point3 {
        let bundles = p.bundles.min(p.lines);
        let (number, mut bundle) = ((line % bundles) as f32, stream(cx, 0, line % bundles));
        // A sunflower's spiral spreads the bundles evenly, and leaves no side bare.
        let (share, turn) =
            ((number + bundle.unit()) / bundles as f32, number * GOLDEN + cx.random(0).unit());
        let middle = if let Self::Ring = self {
            let tube = Point::from_turns(turn) * RING[1];
            Point3::from_turns(share, 0.0) * (RING[0] + tube.x) + Point3::Y * tube.y
        } else {
            let y = 2.0 * share - 1.0;
            Point3::from_turns(turn, 0.0) * (1.0 - y * y).sqrt() + Point3::Y * y
        };
        let row = self.surface(middle).1.cross(bundle.on_sphere()).normalize() * p.spread;
        let place = ((line / bundles) as f32 + 0.5) / p.lines.div_ceil(bundles) as f32 - 0.5;
        let scatter = stream(cx, 1, line).on_sphere() * (0.3 * p.fray * p.fray);
        self.surface(middle + row * place + scatter).0
    }
}

/// Random numbers for one purpose and one line or bundle, which stay the same when others are added.
fn stream(cx: &Context, purpose: u64, number: u32) -> Random {
    cx.random((purpose + 1) << 32 | u64::from(number))
}

pub struct Tendrils;

impl Sketch for Tendrils {
    const NAME: &str = "tendrils";
    const DESCRIPTION: &str = "Streamlines in space, with depth of field and a camera that orbits";
    const CANVAS: [u32; 2] = [800, 800];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let (phase, steps) = (cx.phase_or(p.period), p.points as usize - 1);
        let curl = Curl3::new(p.noise.drifting(cx)).scale(p.noise.scale * UNIT);
        let roots: Vec<_> = (0..p.lines).map(|line| p.form.root(cx, p, line)).collect();
        let steer = |at, flow: Point3| flow.lerp(p.form.steer(at, flow), p.pull);
        let lines = curl.step(p.length / steps as f32).trace_steered(&roots, steps, steer);
        canvas.background(p.background);
        canvas.camera(&camera(p, phase), |c| {
            for (number, line) in (0..).zip(&lines) {
                tendril(cx, p, number, line, phase, c);
            }
        });
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(_: &Params, _: Point) -> Tiling {
        Tiling::Motif
    }
}

fn camera(p: &Params, phase: f32) -> Camera {
    let sway = if p.orbits == 0 { Point::from_turns(phase) * 0.008 } else { Point::ZERO };
    // Perspective enlarges the near side of a ring, so the camera aims lower to keep it in the middle.
    let low = if let Formation::Ring = p.form {
        Point::from_turns(p.tilt).y / p.distance.max(2.0)
    } else {
        0.0
    };
    let camera = Camera::orbit(p.distance, p.orbits as f32 * phase + sway.y)
        .target([0.0, -low, 0.0])
        .tilt(p.tilt + sway.x)
        .roll(p.roll)
        .zoom(p.zoom * p.distance / 3.2)
        .focus((p.distance + p.focus).max(0.1))
        .aperture(p.aperture);
    let clear = p.distance - 0.6;
    if p.fog > 0.0 { camera.fog(clear..clear + 1.5 / p.fog) } else { camera }
}

/// Draws the part of a line that shows, and its bead.
fn tendril(cx: &Context, p: &Params, number: u32, line: &[Point3], phase: f32, c: &mut Canvas3) {
    let (mut bundle, mut own) = (stream(cx, 2, number % p.bundles), stream(cx, 3, number));
    let shift = p.variety * (bundle.range(-0.5..0.5) + own.range(-0.3..0.3));
    let (reach, weight) = (1.0 - 0.6 * p.fray * own.unit(), own.range(0.5..1.3));
    let start = (number % p.bundles) as f32 * STAGGER + p.fray * own.unit();
    let lap = (p.laps as f32 * phase + start).rem_euclid(1.0);
    let head = if p.dash < 1.0 { lap * (1.0 + p.dash) } else { 1.0 };
    let (from, to) = ((head - p.dash).max(0.0), head.min(1.0));

    let count = (p.dash * line.len() as f32).ceil() as usize;
    let shares = (0..=count).map(|i| lerp(from, to, i as f32 / count as f32));
    let points: Vec<_> = shares.clone().map(|share| along(line, share * reach)).collect();
    // A dash grows out of nothing at the root, and shrinks to nothing at the tip.
    let size =
        |share: f32| if p.dash < 1.0 { smoothstep(5.0 * share.min(1.0 - share)) } else { 1.0 };
    let [start, end] = if p.dash < 1.0 { [1.0, 0.0] } else { [0.15, 0.7] };
    let blend = if p.glow { Blend::Add } else { Blend::Over };
    let stroke =
        Stroke::new(p.width * weight, WHITE).taper(start, end).opacity(p.opacity).blend(blend);
    let colors = (0..=count).map(|i| p.palette.at(i as f32 / count as f32 + shift));
    c.path(&points, stroke.widths(shares.map(size)).colors(colors));
    if own.chance(p.beads) {
        let fill = Fill::from(p.palette.at(1.0 + shift)).blend(blend);
        c.dot(points[count], p.bead_size * weight * size(to), fill);
    }
}

/// The point a share of the way along a smooth curve that follows a line: its quadratic B-spline.
fn along(line: &[Point3], share: f32) -> Point3 {
    let place = share * (line.len() - 1) as f32;
    let nearest = (place.round() as usize).clamp(1, line.len() - 2);
    let (t, middle) = (place - nearest as f32 + 0.5, line[nearest]);
    let halfway = |other: usize| middle.lerp(line[other], 0.5);
    halfway(nearest - 1).lerp(middle, t).lerp(middle.lerp(halfway(nearest + 1), t), t)
}
