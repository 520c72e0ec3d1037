//! A photograph redrawn in lines that follow its edges, and swell and crowd to make its tones.

#[path = "portrait/sitter.rs"]
mod sitter;

use flowfield::prelude::*;

choice! {
    pub enum Smooth { Off = "false", On = "true", Auto = "auto" }
}

params! {
    pub struct Params {
        /// The photograph or footage, which covers the canvas. Without one the sketch paints a sitter.
        image: Option<Image> = None;
        /// More crops closer. A face does best when it fills half the canvas or more.
        zoom: f32 = 1.0, 0.5..=8.0, log;
        /// Which part is kept when it is cropped, from the left to the right.
        across: f32 = 0.5, 0.0..=1.0;
        /// Which part is kept when it is cropped, from the top to the bottom.
        down: f32 = 0.3, 0.0..=1.0;
        /// More makes the middle tones lighter.
        brightness: f32 = 0.0, -2.0..=2.0;
        /// How much eyes, lips and folds stand out from what is around them.
        clarity: f32 = 0.6, 0.0..=3.0;
        /// For animation: shorter, calmer lines that bend and swell with the picture, and do not
        /// flicker. They are evenly spaced, whatever `spread` and `swell` are. With auto, footage has them.
        smooth: Smooth = Smooth::Auto;
        /// How far apart the lines are where they crowd most, in canvas units.
        spacing: f32 = 3.2, 1.0..=30.0, log;
        /// How many times further apart they are where the paper shows most.
        spread: f32 = 1.5, 1.0..=20.0, log, when("smooth!=true");
        /// At 1 lines swell and thin, as a burin's do. At 0 they have one width, as a pen's do, and
        /// `spread` alone makes the tones.
        swell: f32 = 1.0, 0.0..=1.0, when("smooth!=true");
        /// How far an edge steers the lines, in canvas units. More is calmer, and less is truer.
        reach: f32 = 5.0, 2.0..=40.0, log;
        /// How strongly the noise sweeps the lines along. It wins first where the picture is flat.
        wind: f32 = 0.4, 0.01..=10.0, log;
        noise: NoiseParams {
            scale = 0.0016;
            /// How quickly the wind changes. The lines shimmer unless they are `smooth`.
            drift = 0.0;
            octaves = 2;
        };
        /// Canvas units left clear along the edges.
        margin: f32 = 36.0, 0.0..=300.0;
        /// What the lines are drawn with. A plot has the middle line of each stroke.
        brush: Medium = Medium::Clean;
        /// The roughness of the paper, on which dry media catch and wet media settle.
        tooth: f32 = 0.5, 0.0..=1.0, when("brush!=clean");
        /// How much of their colour the lines take from the picture. At 0 they are all ink or chalk.
        color: f32 = 0.9, 0.0..=1.0;
        /// What draws the shadows, on light paper.
        ink: Color = "#14121c";
        /// What draws the lights, on dark paper.
        chalk: Color = "#fff6e6";
        /// The colour of the paper.
        background: Color = "#f4efe2";
    }
}

pub struct Portrait;

impl Sketch for Portrait {
    const NAME: &str = "portrait";
    const DESCRIPTION: &str = "A photograph redrawn in lines that follow its edges";
    const CANVAS: [u32; 2] = [800, 1000];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let image = p.image.as_ref().unwrap_or_else(|| &sitter::SITTER);
        let size = image.cover(cx).size() * p.zoom;
        let corner = Point::new((cx.size() - size).x * p.across, (cx.size() - size).y * p.down);
        let is_footage = cx.is_animated("image");
        let smooth = p.smooth == Smooth::On || p.smooth == Smooth::Auto && is_footage;
        // Stretching each frame's own contrast would make the whole picture pulse.
        let photo = image.place(corner, size).over(p.background);
        let photo = if smooth && is_footage { photo } else { photo.normalized(cx) };
        // Small edges are the quickest to move.
        let reach = if smooth { 2.0 * p.reach } else { p.reach };
        let [sharp, calm, broad] =
            [0.5 * p.spacing, reach, 50.0].map(|radius| photo.clone().soften(radius));

        // The share of the paper to cover. Light lines glare, so dark paper takes less of them.
        let is_dark = p.background.lightness() < 0.5;
        let (plain, cover) = if is_dark { (p.chalk, [0.03, 0.66]) } else { (p.ink, [0.1, 0.96]) };
        let light = |lightness: f32| pow(lightness.max(0.0), 3.3 * pow(2.0, -p.brightness));
        let (paper, full) = (light(p.background.lightness()), f32::from(is_dark));
        let tone = |at: Point| {
            let lightness = lerp(sharp.lightness(at), broad.lightness(at), -p.clarity);
            ((light(lightness) - paper) / (full - paper)).clamp(0.0, 1.0)
        };

        let wind = AngleField::new(p.noise.drifting(cx)).scale(p.noise.scale).turns(0.5);
        let wind = cx.guided(wind);
        let edges = if smooth { ImageField::steady } else { ImageField::new };
        let field = edges(cx, reach, |at| calm.lightness(at)).or(&wind, p.wind);
        let spacing = |at| p.spacing / lerp(1.0 / p.spread, 1.0, tone(at));
        let layout = Streamlines::new(cx).spacing(p.spacing).length(2.0 * p.spacing..=f32::MAX);
        let cover = |at| lerp(cover[0], cover[1], tone(at));
        let (lines, swell) = match layout.margin(p.margin) {
            layout if smooth => (layout.trace_smooth_shaded(&field, 12.0 * p.spacing, cover), 1.0),
            layout => (layout.trace_shaded(&field, spacing, cover), p.swell),
        };
        canvas.background(p.background);
        canvas.tooth(p.tooth);
        // Paper shows through a dry medium, so its lines are broader, and overlap in the shadows.
        let breadth = match p.brush {
            Medium::Pencil => 1.27,
            Medium::Charcoal | Medium::Dry => 1.17,
            _ => 1.0,
        };
        for line in lines {
            let widths = line.widths.iter().map(|&width| lerp(0.7 * p.spacing, width, swell));
            let tint = |&at: &Point| plain.mix(strengthen(sharp.color(at), is_dark), p.color);
            let stroke =
                Stroke::new(breadth, plain).widths(widths).colors(line.points.iter().map(tint));
            let brush = Brush::new(p.brush, stroke).seed(line.id);
            let pressures = line.points.iter().map(|&at| lerp(0.62, 0.95, tone(at)));
            let brush = if p.brush.is_dry() { brush.pressure(pressures) } else { brush };
            canvas.brush(&line.points, brush);
        }
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(_: &Params, _: Point) -> Tiling {
        Tiling::Never(
            "its lines follow one photograph, which ends at the edges; streamlines and ribbons repeat",
        )
    }
}

/// A richer colour, further from the paper's, since the paper between the lines will water it down.
fn strengthen(color: Color, is_dark: bool) -> Color {
    let [red, green, blue, _] = <[f32; 4]>::from(color).map(|light| light + 0.02);
    let peak = red.max(green).max(blue);
    let (level, richness) =
        if is_dark { (pow(peak.min(1.0), 0.3), 1.3) } else { (pow(peak.min(0.65), 1.4), 1.65) };
    let [red, green, blue] = [red, green, blue].map(|light| level * pow(light / peak, richness));
    [red, green, blue, 1.0].into()
}
