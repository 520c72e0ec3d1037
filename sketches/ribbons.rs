//! A poster of thick and thin bands that follow the field and never touch.

#[path = "ribbons/marks.rs"]
mod marks;
#[path = "ribbons/words.rs"]
mod words;

use flowfield::prelude::*;
use marks::{bar, comb};
use words::Words;

choice! {
    pub enum Smooth { Off = "false", On = "true", Auto = "auto" }
}

/// The parameters that decide where the lines run.
const SHAPING: &[&str] = &[
    "drift", "scale", "octaves", "falloff", "turns", "formula", "spacing", "length", "width",
    "guides",
];

params! {
    pub struct Params {
        noise: NoiseParams {
            /// Smaller values give wider sweeps.
            scale = 0.0016;
            /// How quickly the field changes.
            drift = 0.0;
            octaves = 2;
        }, when("!data");
        /// A field of your own, typed: a number is a heading in turns, and a pair such as `[-v, u]` is
        /// a velocity. Empty means the built-in one.
        formula: Formula = "", when("!data");
        /// A measured field in place of the noise: a CSV table, a .npy array or a PNG flow map.
        data: Option<FieldData> = None;
        /// How far the heading swings between low and high noise.
        turns: f32 = 0.55, 0.0..=8.0, when("!data"), when("!formula");
        /// For animation: tapered ribbons that bend, swell and thin as the field moves, and never
        /// flicker. With auto, they are so whenever it does.
        smooth: Smooth = Smooth::Auto;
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
        confine: bool = false, when("mask");
        /// What the ribbons are drawn with. A plot has the middle line of each stroke.
        brush: Medium = Medium::Clean;
        /// The roughness of the paper, on which dry media catch and wet media settle.
        tooth: f32 = 0.5, 0.0..=1.0, when("brush!=clean");
        /// Paints each ribbon wider than its place, by this share of its width, so that wet media mix.
        overlap: f32 = 0.0, 0.0..=4.0, when("brush!=clean");
        /// The share of the ribbons that are combed into fine hairs.
        combed: f32 = 0.0, 0.0..=1.0;
        /// The share that are drawn as rungs across their width.
        barred: f32 = 0.0, 0.0..=1.0;
        /// A text whose words run along the ribbons, in the place of all but the thinnest.
        words: String = "";
        /// A TTF, OTF or WOFF file to set the words in.
        font: Font = None, when("words");
        /// How often a ribbon takes the colour of those around it.
        patches: f32 = 0.0, 0.0..=1.0, when("!data");
        /// How far the ribbons' shadows fall, on a layer under them, in canvas units.
        shadow: f32 = 0.0, 0.0..=40.0;
        /// The colours. The earlier in the list, the more often it is used. With data, they go from
        /// calm to its fastest flow.
        palette: Palette = "poster";
        /// The colour of the paper.
        background: Color = "#f2ead9";
        /// Where the picture is busy, and where it rests.
        composition: Composition;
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
            _ if let Some(data) = &p.data => Box::new(data.field(cx)),
            Some(typed) => Box::new(typed),
            None => Box::new(AngleField::new(noise).scale(p.noise.scale).turns(p.turns)),
        };
        let field = cx.guided(field);
        // A few wide ribbons go first, while there is room, and thinner ones fill in round them.
        let wide = (cx.size().x * cx.size().y / (4.0 * p.width * p.length)).ceil() as usize;
        let width = |count: usize, random: &mut Random| {
            let weights: &[f32] =
                if count < wide { &[3.0, 2.0] } else { &[1.0, 3.0, 4.0, 2.0, 1.0] };
            p.width * [1.0, 0.6, 0.34, 0.17, 0.08][random.weighted(weights)]
        };
        let smooth = match p.smooth {
            Smooth::Auto => SHAPING.iter().any(|name| cx.is_animated(name)),
            chosen => chosen == Smooth::On,
        };
        let layout =
            Streamlines::new(cx).spacing(p.spacing).length(p.length.min(160.0) / 4.0..=p.length);
        let layout = layout.margin(p.margin).mask(p.mask.as_ref()).confine(p.confine);
        let ribbons = if smooth {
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
        let (density, patches) = (p.composition.density(cx), cx.noise().octaves(1).equalized());
        let (patches, patch_size) = match cx.is_tile() {
            true => {
                let (noise, scale) = patches.repeating(1.0 / 330.0);
                (noise, 1.0 / scale)
            }
            false => (patches, 330.0),
        };
        let swell = if p.brush == Medium::Clean { 1.0 } else { 1.0 + p.overlap };
        let (mut random, words) = (cx.random(0), Words::new(&p.words, &p.font));
        canvas.background(p.background);
        canvas.tooth(p.tooth);
        for ribbon in ribbons {
            let mut own = cx.random(ribbon.id);
            let mut color = colors[if smooth { &mut own } else { &mut random }.weighted(&weights)];
            let (middle, lots) =
                (ribbon.points[ribbon.points.len() / 2], [(); 3].map(|()| own.unit()));
            if density.at(middle) <= lots[0] {
                continue;
            }
            if p.data.is_some() {
                let speed = field.at(middle).value;
                color = colors[((speed * colors.len() as f32) as usize).min(colors.len() - 1)];
            } else if lots[1] < p.patches {
                // Only the first half of the palette makes patches, so that the rest stays rare.
                let common = colors.len().div_ceil(2);
                let place = patches.get([middle.x / patch_size + 7.3, middle.y / patch_size + 2.6]);
                color = colors[((place * common as f32) as usize).min(common - 1)];
            }
            let written = words.along(&ribbon, own.clone());
            let paint = |canvas: &mut Canvas, color| {
                if let Some(letters) = &written {
                    let brush = Brush::new(p.brush, Stroke::new(ribbon.width / 24.0, color));
                    return canvas.brush_fill(letters, brush.seed(ribbon.id));
                }
                let mut strokes = 0;
                let mut draw = |points: &[Point], stroke| {
                    strokes += 1;
                    let brush = Brush::new(p.brush, stroke).seed(ribbon.id ^ strokes << 48);
                    // A pencil makes its tones by pressure, and is pale at the usual one.
                    let (is_pencil, pressure) =
                        (p.brush == Medium::Pencil, own.clone().range(0.6..1.0));
                    canvas
                        .brush(points, if is_pencil { brush.pressure([pressure]) } else { brush });
                };
                match lots[2] {
                    lot if lot < p.combed => comb(&mut draw, &ribbon, color, own.clone()),
                    lot if 1.0 - lot < p.barred && ribbon.width > 4.0 => {
                        bar(&mut draw, &ribbon, color)
                    }
                    _ if smooth => draw(
                        &ribbon.points,
                        Stroke::new(swell, color).widths(ribbon.widths.clone()),
                    ),
                    _ => draw(&ribbon.points, Stroke::new(swell * ribbon.width, color)),
                }
            };
            paint(canvas, color);
            if p.shadow > 0.0 {
                let fall = Point::new(0.6, 0.8) * p.shadow * (ribbon.width / p.width).sqrt();
                canvas.backdrop(|canvas| {
                    canvas.opacity(0.4);
                    canvas.with(Transform::translate(fall), |canvas| paint(canvas, BLACK));
                });
            }
        }
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(p: &Params, _: Point) -> Tiling {
        match p.data {
            Some(_) => {
                Tiling::Never("a measured field differs at opposite edges; leave data empty")
            }
            None => Tiling::Pattern,
        }
    }
}
