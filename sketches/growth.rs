//! Differential growth: one closed line that lengthens and folds, as coral does, or the edge of a leaf.

#[path = "growth/habitat.rs"]
mod habitat;
#[path = "growth/history.rs"]
mod history;
#[path = "growth/line.rs"]
mod line;
#[path = "growth/rest.rs"]
mod rest;
#[path = "growth/runners.rs"]
mod runners;

use flowfield::prelude::*;

use habitat::Habitat;
use history::History;
use line::{Line, Site};
use rest::Rest;
use runners::Runners;

/// The gap, as a share of the canvas's shorter side, at which the line is relaxed once in a step at a speed of 1.
/// A finer line takes more passes, so a picture is as far along at any gap.
const ONE_PASS_GAP: f32 = 0.0115;
/// The most times that the line is relaxed in a step.
const MAX_PASSES: f32 = 8.0;

params! {
    pub struct Params {
        /// About how far apart the folds lie, in canvas units. A mask with thin strokes narrows it.
        gap: f32 = 10.0, 2.0..=100.0, log, restart;
        /// How quickly it grows.
        speed: f32 = 1.0, 0.0..=4.0;
        /// Low values give straight branches, as in coral, and high ones the winding folds of a brain.
        meander: f32 = 0.5, 0.0..=1.0;
        /// How much the noise holds back some parts, so that the others grow out as lobes.
        lobes: f32 = 0.7, 0.0..=1.0;
        /// How much the noise widens the gap in some places and narrows it in others.
        variety: f32 = 0.4, 0.0..=1.0;
        /// Smaller values give fewer and broader lobes and patches.
        scale: f32 = 0.008, 0.001..=0.05, log;
        /// The seconds after which it stops growing. At 0 it grows until it has no room.
        duration: f32 = 0.0, 0.0..=600.0, log;
        /// Where it starts. If there is no room there, it starts at the nearest place that has some.
        start: Point = "50%,50%", restart;
        /// A picture whose bright parts it grows to fill. It runs on from each part to the next.
        mask: Option<Mask> = None;
        /// Canvas units left clear along the edges.
        margin: f32 = 24.0, 0.0..=300.0;
        /// The most points in the line. Growth stops there.
        points: u32 = 60_000, 100..=250_000, log;
    }
    draw {
        /// The width of the line, in canvas units. At 0 there is none.
        width: f32 = 2.2, 0.0..=40.0, log;
        /// The colours, from the oldest growth to the newest. With one colour, a plot is one stroke.
        palette: Palette = "#16203c";
        /// How strongly the inside of the line is filled.
        fill: f32 = 0.0, 0.0..=1.0;
        /// The colour of the inside.
        fill_color: Color = "#e8603c", when("fill");
        /// How strongly the earlier outlines show.
        history: f32 = 0.0, 0.0..=1.0;
        /// The width of an earlier outline, in canvas units.
        history_width: f32 = 0.5, 0.05..=10.0, log, when("history");
        /// Draws earlier outlines smaller, as if they lay further away, which turns the folds into ruffles.
        depth: f32 = 0.0, 0.0..=1.0, when("history");
        /// The colour of the paper.
        background: Color = "#f4efe2";
    }
}

#[derive(Clone, Default)]
pub struct Growth {
    line: Line,
    /// Where the line started, and the gap that suited the mask then.
    origin: Point,
    gap: f32,
    history: History,
    runners: Runners,
    /// The steps since the line started, and those of them in which it moved.
    age: u32,
    grown: u32,
    rest: Rest,
}

impl Sketch for Growth {
    const NAME: &str = "growth";
    const DESCRIPTION: &str = "Differential growth: one closed line that folds like coral";
    const CANVAS: [u32; 2] = [800, 800];
    type Params = Params;

    fn new(_: &Context, p: &Params) -> Self {
        Self { gap: p.gap, ..Self::default() }
    }

    fn update(&mut self, cx: &Context, p: &Params) {
        let field = cx.guided(None::<Vortex>);
        let mut habitat = Habitat::new(cx, self.gap, p.margin, p.mask.as_ref(), field.barriers());
        let mut conditions = habitat.probe(&field);
        conditions.extend([p.meander, p.lobes, p.variety, p.scale, p.margin]);
        if self.rest.wake_on_change(conditions, self.line.len()) {
            self.runners.outdate();
            if self.line.is_empty() {
                self.plant(cx, p, &mut habitat);
            }
        }
        if self.line.is_empty() {
            return;
        }
        self.age += 1;
        let full_rate = passes_per_step(cx, p, habitat.gap);
        let rate = full_rate * self.vitality(cx, p);
        if rate == 0.0 {
            return;
        }
        let limit = p.points as usize;
        if self.line.len() >= limit {
            cx.warn(format!("growth stopped at {limit} points; raise points, or widen gap"));
            return;
        }

        self.grown += 1;
        self.runners.advance(&mut self.line, &habitat, rate, limit);
        let noise = cx.noise().octaves(2);
        // A rate that only rounds to more than a whole number takes no further pass.
        let passes = (rate - 0.01).ceil().max(1.0);
        self.line.survey(cx, &habitat, &|at| Site {
            gap: habitat.gap * (1.0 + 0.4 * p.variety * patch(&noise, at * p.scale)),
            pace: rate / passes * lobe_pace(&noise, at - self.origin, p),
            thrust: lerp(0.19, 0.08, p.meander),
            flow: field.at(at).vector,
        });
        for _ in 0..passes as u32 {
            self.line.relax(cx, &habitat, self.grown as f32);
            self.line.resample(limit);
        }
        self.history.record(self.grown, &self.line);
        self.rest.watch(self.line.len(), full_rate);
    }

    fn draw(&self, _: &Context, p: &DrawParams<Params>, canvas: &mut Canvas) {
        canvas.background(p.background);
        let (curve, nodes) = line::curve(&self.line.points(), 0.02);
        let now = self.grown.max(1) as f32;
        if p.fill > 0.0 {
            canvas.polygon(&curve, p.fill_color.with_alpha(p.fill));
        }
        for (step, strength, outline) in self.history.outlines().filter(|_| p.history > 0.0) {
            let when = step as f32 / now;
            let zoom = lerp(1.0 - p.depth, 1.0, when);
            let points: Vec<_> = outline.iter().map(|&at| self.origin.lerp(at, zoom)).collect();
            let stroke = Stroke::new(p.history_width, p.palette.at(when));
            canvas.path(&points, stroke.opacity(p.history * strength));
        }
        if p.width > 0.0 {
            let stroke = Stroke::new(p.width, p.palette.at(1.0));
            let colors = nodes.iter().map(|&node| p.palette.at(self.line.born(node) / now));
            let is_plain = p.palette.colors().len() == 1;
            canvas.path(&curve, if is_plain { stroke } else { stroke.colors(colors) });
        }
    }

    fn memory(_: &DrawParams<Params>) -> Memory {
        Memory::checkpoints::<Self>()
    }

    fn tiling(_: &DrawParams<Params>, _: Point) -> Tiling {
        Tiling::Motif
    }
}

impl Growth {
    /// Starts the line as a small ring, if there is room for one anywhere.
    fn plant(&mut self, cx: &Context, p: &Params, habitat: &mut Habitat) {
        habitat.fit_gap_to_mask();
        if let Some((center, radius)) = habitat.clearing_near(p.start) {
            self.line = Line::ring(center, radius, habitat.gap, &mut cx.random(0));
            (self.origin, self.gap) = (center, habitat.gap);
        }
    }

    /// From 1 down to 0, as the line runs out of time or of room. Stirring always wakes it.
    fn vitality(&self, cx: &Context, p: &Params) -> f32 {
        let spent = if p.duration > 0.0 { self.age as f32 / (60.0 * p.duration) } else { 0.0 };
        let left = smoothstep(4.0 * (1.0 - spent)).min(self.rest.wakefulness());
        if cx.pointer().is_some() { 1.0 } else { left }
    }
}

fn passes_per_step(cx: &Context, p: &Params, gap: f32) -> f32 {
    // Winding folds advance more slowly, and get more passes to make up for it.
    let speed = p.speed * (0.9 * p.meander + 0.55).max(1.0);
    (speed * ONE_PASS_GAP * cx.size().x.min(cx.size().y) / gap).min(MAX_PASSES)
}

/// Broad patches, from −1 to 1.
fn patch(noise: &Noise, at: Point) -> f32 {
    2.0 * smoothstep(0.5 + 1.2 * noise.signed([0.6 * at.x + 40.0, 0.6 * at.y])) - 1.0
}

/// The share of the full speed that is left at an offset from the origin.
fn lobe_pace(noise: &Noise, offset: Point, p: &Params) -> f32 {
    // The noise is drawn out along the rays, so the lobes fan out to all sides, and none is walled in.
    let (distance, way) = (offset.length(), offset.normalize());
    let at = way * p.scale * (150.0 + 0.45 * distance);
    let slowed =
        smoothstep(0.4 - 2.5 * noise.signed([at.x, at.y])) * smoothstep(distance / (8.0 * p.gap));
    // A mask has an outline of its own, which lobes would only leave unfilled for longer.
    1.0 - p.lobes * slowed * if p.mask.is_some() { 0.4 } else { 0.95 }
}
