//! A poster of thick and thin bands that follow the field and never touch.

use flowfield::{drawing::*, prelude::*};

params! {
    pub struct Params {
        noise: NoiseParams {
            /// Smaller values give wider sweeps.
            scale = 0.0016;
            /// How quickly the field changes. Turn smooth on with it, or the ribbons flicker.
            drift = 0.0;
            octaves = 2;
        };
        /// A field of your own, typed: a number is a heading in turns, and a pair such as `[-v, u]` is
        /// a velocity. Empty means the built-in one.
        formula: Formula = "", added;
        /// How far the heading swings between low and high noise.
        turns: f32 = 0.55, 0.0..=8.0;
        /// For animation: tapered ribbons that bend, swell and thin as the field moves.
        smooth: bool = false, added;
        /// The width of the widest ribbons, in canvas units.
        width: f32 = 40.0, 4.0..=200.0, log;
        /// The least gap between two ribbons, in canvas units.
        spacing: f32 = 3.0, 1.0..=50.0, log;
        /// The longest that a ribbon may be, in canvas units.
        length: f32 = 340.0, 20.0..=10_000.0, log;
        /// Canvas units left clear along the edges.
        margin: f32 = 36.0, 0.0..=300.0;
        /// A picture whose bright parts are where ribbons start.
        mask: Option<Mask> = None;
        /// Keeps the ribbons inside the mask, so that they fill its shape.
        confine: bool = false, added;
        /// The colours. The earlier in the list, the more often it is used.
        palette: Palette = "poster";
        /// The colour of the paper.
        background: Color = "#f2ead9";
    }
}

pub struct Ribbons;

impl Sketch for Ribbons {
    const NAME: &str = "ribbons";
    const DESCRIPTION: &str =
        "A poster of thick and thin bands that follow the field and never touch";
    const CANVAS: [u32; 2] = [640, 840];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let noise = p.noise.drifting(cx);
        let field: Box<dyn Field> = match p.formula.field(noise.clone()) {
            Some(typed) => Box::new(typed),
            None => Box::new(AngleField::new(noise).scale(p.noise.scale).turns(p.turns)),
        };
        // A few wide ribbons go first, while there is room, and thinner ones fill in round them.
        let wide = (cx.size().x * cx.size().y / (4.0 * p.width * p.length)).ceil() as usize;
        let width = |count: usize, random: &mut Random| {
            let weights: &[f32] =
                if count < wide { &[3.0, 2.0] } else { &[1.0, 3.0, 4.0, 2.0, 1.0] };
            p.width * [1.0, 0.6, 0.34, 0.17, 0.08][random.weighted(weights)]
        };
        let layout =
            Streamlines::new(cx).spacing(p.spacing).length(p.length.min(160.0) / 4.0..=p.length);
        let layout = layout.margin(p.margin).mask(p.mask.as_ref()).confine(p.confine);
        let ribbons = if p.smooth {
            // Most roots find no room, and thin ribbons that were long would whip about.
            layout.trace_smooth(&field, |rank, random| {
                let width = width(rank / 16, random);
                [width, p.length * (0.14 + 0.62 * width / p.width)]
            })
        } else {
            layout.scatter(2 * wide as u32).trace_wide(&field, width)
        };

        let colors = p.palette.colors();
        let weights: Vec<f32> = (0..colors.len()).map(|rank| 1.0 / (2.0 + rank as f32)).collect();
        let mut random = cx.random(0);
        canvas.background(p.background);
        for ribbon in ribbons {
            let stroke = if p.smooth {
                let color = colors[cx.random(ribbon.id).weighted(&weights)];
                Stroke::new(1.0, color).widths(ribbon.widths)
            } else {
                Stroke::new(ribbon.width, colors[random.weighted(&weights)])
            };
            canvas.path(&ribbon.points, stroke);
        }
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }
}
