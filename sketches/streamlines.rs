//! Evenly spaced lines along the field, as for a pen plotter.

use flowfield::prelude::*;

choice! {
    pub enum Kind { Angle = "angle", Curl = "curl" }
}

choice! {
    pub enum Smooth { Off = "false", On = "true", Auto = "auto" }
}

/// The parameters that decide where the lines run.
const SHAPING: &[&str] =
    &["drift", "scale", "octaves", "falloff", "turns", "formula", "spacing", "length", "guides"];

params! {
    pub struct Params {
        noise: NoiseParams {
            scale = 0.003;
            /// How quickly the field changes.
            drift = 0.0;
            octaves = 3;
        }, when("!data");
        /// Angle gathers the lines into folds, and curl winds them round eddies.
        field: Kind = Kind::Angle, when("!data"), when("!formula");
        /// A field of your own, typed: a number is a heading in turns, and a pair such as `[-v, u]` is
        /// a velocity. Empty means the built-in one.
        formula: Formula = "", when("!data");
        /// A measured field in place of the noise: a CSV table, a .npy array or a PNG flow map.
        data: Option<FieldData> = None;
        /// How far the heading swings between low and high noise. Curl does not use it.
        turns: f32 = 0.8, 0.0..=8.0, when("!data"), when("!formula"), when("field!=curl");
        /// For animation: shorter lines that bend, swell and thin as the field moves, and never
        /// flicker. With auto, they are so whenever it does.
        smooth: Smooth = Smooth::Auto;
        /// No two lines come closer than this, in canvas units.
        spacing: f32 = 4.5, 1.0..=100.0, log;
        /// The longest that a line may be, in canvas units. Smooth ones are a thirtieth of it.
        length: f32 = 2000.0, 20.0..=10_000.0, log;
        /// Canvas units left clear along the edges.
        margin: f32 = 30.0, 0.0..=300.0;
        /// A picture whose bright parts are where lines start.
        mask: Option<Mask> = None;
        /// Keeps the lines inside the mask, so that they fill its shape.
        confine: bool = false, when("mask");
        /// The width of a line, in canvas units.
        width: f32 = 2.4, 0.05..=20.0, log;
        /// What the lines are drawn with. A plot has the middle line of each stroke.
        brush: Medium = Medium::Clean;
        /// The roughness of the paper, on which dry media catch and wet media settle.
        tooth: f32 = 0.5, 0.0..=1.0, when("brush!=clean");
        /// Swells the lines that run one way and thins those that cross them, which lights the folds.
        shade: f32 = 0.0, 0.0..=1.0;
        /// The share of the lines that take the accent's colour.
        rare: f32 = 0.0, 0.0..=1.0;
        /// The colour of those few.
        accent: Color = "#e8402a", when("rare");
        /// The colours, from low noise to high, or from calm to the fastest flow in the data.
        palette: Palette = "ink";
        /// The colour of the paper.
        background: Color = "#f4efe2";
        /// Where the picture is busy, and where it rests.
        composition: Composition;
    }
}

pub struct Lines;

impl Sketch for Lines {
    const NAME: &str = "streamlines";
    const DESCRIPTION: &str = "Evenly spaced lines along the field, as for a pen plotter";
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let noise = p.noise.drifting(cx);
        let field: Box<dyn Field> = match p.field {
            _ if let Some(data) = &p.data => Box::new(data.field(cx)),
            _ if let Some(typed) = p.formula.field(noise.clone()) => Box::new(typed),
            Kind::Angle => Box::new(AngleField::new(noise).scale(p.noise.scale).turns(p.turns)),
            Kind::Curl => Box::new(CurlField::new(noise).scale(p.noise.scale)),
        };
        let field = cx.guided(field);
        let smooth = match p.smooth {
            Smooth::Auto => SHAPING.iter().any(|name| cx.is_animated(name)),
            chosen => chosen == Smooth::On,
        };
        let layout = Streamlines::new(cx).length((4.0 * p.spacing).min(p.length / 2.0)..=p.length);
        let layout = layout.margin(p.margin).mask(p.mask.as_ref()).confine(p.confine);
        let lines = if smooth {
            let width = p.width.min(0.9 * p.spacing);
            let length = (p.length / 30.0).max(8.0 * p.spacing);
            layout.spacing(p.spacing - width).trace_smooth(&field, |_, _| [width, length])
        } else {
            layout.spacing(p.spacing).trace(&field)
        };
        canvas.background(p.background);
        canvas.tooth(p.tooth);
        let density = p.composition.density(cx);
        for line in lines {
            let mut random = cx.random(line.id);
            let (lot, is_rare) = (random.unit(), random.chance(p.rare));
            let color =
                if is_rare { p.accent } else { p.palette.at(0.45 + (line.value - 0.5) * 2.8) };
            let (mut stroke, points) = (Stroke::new(p.width, color), &line.points);
            if p.data.is_some() && !is_rare {
                stroke = stroke.colors(points.iter().map(|&at| p.palette.at(field.at(at).value)));
            }
            let share = |i: usize| {
                let way = (points[(i + 2).min(points.len() - 1)] - points[i.saturating_sub(2)])
                    .normalize();
                let lit = 1.0 + p.shade * 0.9 * 2.0 * way.x * way.y;
                // Each line gives out at a depth of its own, which leaves a frayed edge.
                let kept = smoothstep(2.5 * density.at(points[i]) - 1.5 * lot);
                (if smooth { line.widths[i] / line.width } else { 1.0 }) * lit * kept
            };
            let is_even = !smooth && p.shade == 0.0 && p.composition.layout == Layout::Whole;
            let stroke = if is_even { stroke } else { stroke.widths((0..points.len()).map(share)) };
            // A hand bears down where a line swells, and harder on some lines than on others.
            let weight = random.range(0.58..0.88);
            let pressures = (0..points.len()).map(|i| weight * lerp(0.45, 1.0, share(i)));
            let brush = Brush::new(p.brush, stroke).seed(line.id);
            canvas.brush(points, if p.brush.is_dry() { brush.pressure(pressures) } else { brush });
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
