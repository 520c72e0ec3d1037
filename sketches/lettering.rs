//! Strands stream in on the wind, gather into words or a logo, hold, and blow away.

use flowfield::prelude::*;

use super::wind::{Strand, Wind};

params! {
    pub struct Params {
        /// The words. \n starts another line.
        text: String = "drift", restart, when("!logo");
        /// A TTF, OTF or WOFF file to set them in.
        font: Font = None, restart, when("!logo");
        /// Which font of a .ttc collection: its name, such as Bold, or its number. Empty is the first.
        face: String = "", restart, when("!logo"), when("font");
        /// How heavy a variable font is: 400 is regular, and 700 is bold.
        weight: u32 = 400, 1..=1000, restart, when("!logo"), when("font");
        /// Thickens the letters by this share of their size. Thin ones hold few strands.
        bold: f32 = 0.025, 0.0..=0.15, restart, when("!logo");
        /// An SVG file to gather into, in place of the words.
        logo: Option<Shape> = None, restart;
        /// How much of the canvas the words or the logo may span.
        span: f32 = 0.7, 0.05..=1.0, restart;
        /// How many strands there are.
        particles: u32 = 14_000, 1..=200_000, log, restart;
        /// Seconds from one gathering to the next. A loop has one, whatever its length.
        period: f32 = 10.0, 1.0..=120.0, log;
        /// The share of that time for which the strands rest.
        hold: f32 = 0.35, 0.0..=0.7;
        /// The share of the strands that never rest, but stream through the letters.
        strays: f32 = 0.16, 0.0..=1.0;
        /// The way that the wind blows, in turns: 0 is to the right, and -0.25 is up.
        wind: f32 = -0.04, -0.5..=0.5;
        /// How far the noise turns it.
        turns: f32 = 0.7, 0.0..=4.0;
        /// The swirls in the wind.
        noise: NoiseParams { scale = 0.003; drift = 0.001; octaves = 3; falloff = 0.4; };
        /// How furry the letters are: a resting strand's length in canvas units, or less in thin ones.
        length: f32 = 8.0, 1.0..=100.0, log;
        /// The width of a strand in flight, in canvas units. At rest it is twice that.
        width: f32 = 0.55, 0.05..=10.0, log;
        /// How strong a strand is.
        opacity: f32 = 0.8, 0.0..=1.0;
        /// With add, crossing strands glow. Over suits a light background.
        blend: Blend = Blend::Add;
        /// The colours, from far away to home.
        palette: Palette = "#2b3cd0, #a83cc0, #ff5e62, #ffb070, #ffe9c4";
        /// The colour behind the strands.
        background: Color = "#090a12";
    }
}

pub struct Lettering {
    homes: Vec<Point>,
    /// For each strand a number near 0.5 that its neighbours share, so that they fly in locks.
    locks: Vec<f32>,
    area: f32,
    /// How thick the letters are, on the whole.
    thickness: f32,
}

impl Sketch for Lettering {
    const NAME: &str = "lettering";
    const DESCRIPTION: &str = "Strands stream in, gather into words or a logo, and blow away";
    const CANVAS: [u32; 2] = [960, 540];
    type Params = Params;

    fn new(cx: &Context, p: &Params) -> Self {
        let mark = p.logo.clone().unwrap_or_else(|| {
            let text = Text::new(p.text.replace("\\n", "\n")).font(&p.font.select(&p.face));
            let text = text.size(100.0).weight(p.weight as f32);
            let words = text.leading(1.05).align(Align::Center).shape();
            words.join(&words.widen(100.0 * p.bold))
        });
        let mark = mark.fit(cx.center() * (1.0 - p.span), cx.size() * p.span);
        let homes = mark.points_inside(p.particles as usize, &mut cx.random(0));
        let noise = cx.noise().octaves(2);
        let locks = homes.iter().map(|home| noise.get([home.x / 60.0, home.y / 60.0])).collect();
        let area = mark.area();
        Self { homes, locks, area, thickness: 2.0 * area / mark.length() }
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        // The letters are whole at the start of a loop, and otherwise in the default still.
        let phase = cx.phase().unwrap_or_else(|| ((cx.time() - 5.0) / p.period).rem_euclid(1.0));
        let (wind, reach) = (Point::from_turns(p.wind), 0.6 * cx.size().length());
        let shortest = p.length * (self.thickness / 20.0).min(1.0);
        // However many crowd into the letters, these come out about as bright.
        let resting = 0.8 * self.area / (p.particles as f32 * shortest * p.width);
        // Ink has to lie thicker than light to show as much.
        let strength = if p.blend == Blend::Add { 1.0 } else { 3.0 };
        let mut random = cx.random(1);
        let strand = |(&home, &lock): (&Point, &f32)| {
            let (lot, own) = (random.unit(), random.unit() - 0.5);
            let downwind = wind.dot(home - cx.center()) / reach;
            let (lead, hold) = match lot < p.strays {
                true => (3.0 * lock + 0.4 * own, 0.0),
                false => (0.25 * (lock - 0.5) + 0.05 * own - 0.12 * downwind, p.hold),
            };
            let time = 2.0 * (phase + lead + 0.5).rem_euclid(1.0) - 1.0;
            // From 0 at home to 1 where it is lost to sight. Most are lost well before that.
            let away = (time.abs() - hold).max(0.0) / (1.0 - hold);
            let range = if lot < p.strays.max(0.4) { 1.0 } else { 0.3 };
            let opacity = smoothstep(3.0 - 3.0 * away / range) * p.opacity;
            let (length, flight) = (shortest + 0.45 * reach * away, smoothstep(8.0 * away));
            (opacity > 0.0).then(|| Strand {
                home,
                tail: (reach * away * away).copysign(time) - length / 2.0,
                length,
                width: p.width * lerp(2.0, 1.0, flight),
                color: p.palette.at((1.0 - away) * (1.0 - away) * (0.45 + 0.8 * lock)),
                opacity: opacity * lerp((resting * strength).min(1.0), 0.24 * strength, flight),
            })
        };
        let strands = self.homes.iter().zip(&self.locks).filter_map(strand);
        canvas.background(p.background);
        Wind::new(cx, &p.noise, p.wind, p.turns).draw(strands, p.blend, canvas);
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(_: &Params, _: Point) -> Tiling {
        Tiling::Motif
    }
}
