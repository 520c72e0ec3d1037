//! A reveal: strands stream in on the wind, take the colours of a logo or a title, and end on the mark itself.

use flowfield::prelude::*;

use super::emblem::EMBLEM;
use super::wind::{Strand, Wind};

/// The pixels along the longer side on which the mark is read.
const READ_AT: f32 = 1200.0;
/// As shares of the whole time: when the first strands are home, and the last. The mark comes through between.
const ARRIVALS: [f32; 2] = [0.58, 0.86];

params! {
    pub struct Params {
        /// What the strands gather into: an SVG, a picture or another layer. Without one it is a sample logo.
        target: Option<Graphic> = None;
        /// How much of the canvas a file may span. A layer stays where it is.
        span: f32 = 0.5, 0.05..=1.0;
        /// The second at which the first strands appear.
        start: f32 = 0.0, 0.0..=3600.0, log;
        /// The second from which there is only the sharp mark.
        land: f32 = 4.0, 0.0..=3600.0, log;
        /// How many strands there are.
        particles: u32 = 12_000, 1..=200_000, log;
        /// How far off they start, as a share of the canvas's diagonal.
        reach: f32 = 0.55, 0.05..=2.0;
        /// The way that the wind blows, in turns: 0 is to the right, and -0.25 is up.
        wind: f32 = -0.04, -0.5..=0.5;
        /// How far the noise turns it.
        turns: f32 = 0.9, 0.0..=4.0;
        /// The swirls in the wind.
        noise: NoiseParams { scale = 0.003; drift = 0.001; octaves = 3; falloff = 0.4; };
        /// The width of a strand in flight, in canvas units.
        width: f32 = 0.6, 0.05..=10.0, log;
        /// How strong a strand is in flight.
        opacity: f32 = 0.3, 0.0..=1.0;
        /// How much of the palette's colour a strand starts with. At 0 it has the mark's all the way.
        tint: f32 = 1.0, 0.0..=1.0;
        /// The colours of strands that are far away.
        palette: Palette = "#2b3cd0, #28b8e0, #a83cc0", when("tint");
        /// The colour behind the strands.
        background: Color = "#0c0e14";
    }
}

struct Home {
    place: Point,
    color: Color,
    /// A number near 0.5 that its neighbours share, so that they fly in locks.
    lock: f32,
}

#[derive(Default)]
pub struct Gather {
    /// The mark, the span and the count that the homes were found for.
    found_for: Option<(Graphic, f32, u32)>,
    homes: Vec<Home>,
    /// The canvas units of the mark that each strand has to cover.
    share: f32,
}

/// The mark, and its top left corner and its size on the canvas.
fn mark<'a>(cx: &Context, p: &'a Params) -> (&'a Graphic, Point, Point) {
    let graphic = p.target.as_ref().unwrap_or(&EMBLEM);
    let size = graphic.size_within(cx.size() * if graphic.is_layer() { 1.0 } else { p.span });
    (graphic, cx.center() - size / 2.0, size)
}

/// How far the reveal has come, from 0 to 1.
fn progress(cx: &Context, p: &Params) -> f32 {
    if cx.time() >= p.land {
        1.0
    } else {
        ((cx.time() - p.start) / (p.land - p.start).max(1e-6)).max(0.0)
    }
}

impl Sketch for Gather {
    const NAME: &str = "gather";
    const DESCRIPTION: &str =
        "A reveal: strands gather into a logo or a title, and end on the sharp mark";
    const CANVAS: [u32; 2] = [960, 540];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self::default()
    }

    fn update(&mut self, cx: &Context, p: &Params) {
        let (graphic, corner, size) = mark(cx, p);
        let (wanted, progress) = (Some((graphic.clone(), p.span, p.particles)), progress(cx, p));
        if self.found_for == wanted || progress <= 0.0 || progress >= 1.0 {
            return;
        }
        let pixels = graphic.size_within([READ_AT; 2]);
        let sides = [pixels.x, pixels.y].map(|side| (side.round() as u32).max(1));
        let image = Image::drawn(sides, |canvas| canvas.graphic(graphic, Point::ZERO, pixels));
        let colors = image.place(corner, size);
        let ink = Mask::from_fn(cx, |point| colors.color(point).alpha());
        let (noise, mut random) = (cx.noise().octaves(2), cx.random(0));
        let home = |_| {
            let place = ink.random_point(cx, &mut random);
            Home {
                place,
                color: colors.color(place),
                lock: noise.get([place.x / 45.0, place.y / 45.0]),
            }
        };
        // A mark with no ink has no strands.
        self.homes = (0..p.particles).map(home).filter(|home| home.color.alpha() > 0.0).collect();
        (self.found_for, self.share) = (wanted, ink.shape(cx).area() / p.particles as f32);
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let ((graphic, corner, size), progress) = (mark(cx, p), progress(cx, p));
        let between = |from: f32, to: f32| smoothstep((progress - from) / (to - from));
        canvas.background(p.background);
        if progress > 0.0 && progress < 1.0 {
            let strands = self.strands(cx, p, progress);
            canvas.opacity(1.0 - between(ARRIVALS[1], 1.0));
            Wind::new(cx, &p.noise, p.wind, p.turns).draw(strands, Blend::Over, canvas);
        }
        if progress > ARRIVALS[0] {
            canvas.layer("mark", |canvas| {
                let shown = between(ARRIVALS[0] + 0.1, 0.95);
                canvas.opacity(shown * shown);
                if graphic.is_translucent() {
                    canvas.mix_in_srgb();
                }
                canvas.graphic(graphic, corner, size);
            });
        }
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(_: &Params, _: Point) -> Tiling {
        Tiling::Motif
    }
}

impl Gather {
    fn strands(&self, cx: &Context, p: &Params, progress: f32) -> impl Iterator<Item = Strand> {
        let (heading, reach) = (Point::from_turns(p.wind), p.reach * cx.size().length());
        // At rest they are specks, large enough to close up the mark between them.
        let speck = (0.8 * self.share.sqrt()).clamp(0.5, 4.0);
        let mut random = cx.random(1);
        self.homes.iter().filter_map(move |&Home { place, color, lock }| {
            let (lot, own) = (random.unit(), random.unit());
            let downwind = heading.dot(place - cx.center()) / cx.size().length();
            let order = (2.2 * (lock - 0.5) + 0.4 * own + 0.3 - 0.8 * downwind).clamp(0.0, 1.0);
            let (leaves, arrives) = (0.3 * order * own, lerp(ARRIVALS[0], ARRIVALS[1], order));
            // From 1 where it appears to 0 at home.
            let away = ((arrives - progress) / (arrives - leaves)).max(0.0);
            let reach = reach * lerp(0.45, 1.0, lot);
            let (length, flight) =
                (2.0 * speck + 0.4 * reach * away * away.sqrt(), smoothstep(7.0 * away));
            let opacity = smoothstep(2.2 * (1.0 - away)) * lerp(color.alpha(), p.opacity, flight);
            let tint = p.tint * smoothstep(2.0 * away - 0.35);
            (away < 1.0).then(|| Strand {
                home: place,
                tail: -reach * away * away - length + speck,
                length,
                width: lerp(speck, p.width, flight),
                color: color.with_alpha(1.0).mix(p.palette.at(2.5 * lock - 0.75), tint),
                opacity,
            })
        })
    }
}
