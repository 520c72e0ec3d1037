//! Particles follow headings read from noise, and leave fading trails.

use flowfield::{drawing::*, prelude::*};

choice! {
    pub enum Kind { Angle = "angle", Even = "even", Curl = "curl", Warp = "warp", Ridged = "ridged" }
}

params! {
    pub struct Params {
        /// How many trails are drawn at once.
        particles: u32 = 1200, 1..=10_000_000, log;
        noise: NoiseParams {
            /// How quickly the field itself changes.
            drift = 0.002;
            /// More octaves add ever finer wiggles.
            octaves = 4;
            /// How strong the fine wiggles are.
            falloff = 0.25;
        };
        /// How noise becomes a heading. Angle gathers into rivers, even has no favourite
        /// direction, curl eddies like water, warp is marbled and ridged has creases.
        field: Kind = Kind::Angle;
        /// A field of your own, typed: a number is a heading in turns, and a pair such as `[-v, u]` is
        /// a velocity. Empty means the built-in one.
        formula: Formula = "", added;
        /// How far the heading swings between low and high noise. Curl does not use it.
        turns: f32 = 2.0, 0.0..=8.0;
        /// Canvas units travelled in a step.
        speed: f32 = 1.5, 0.0..=20.0;
        /// Heavier particles overshoot the bends.
        inertia: f32 = 0.0, 0.0..=0.99;
        /// Steps until a particle starts again. 0 is for ever, and lets them pile up.
        lifetime: u32 = 90, 0..=3600, log;
        /// What a particle does when it leaves the canvas.
        edge: Edge = Edge::Respawn;
        /// A picture whose bright parts are where particles are born.
        mask: Option<Mask> = None;
        /// How many times the field and its trails repeat around the middle.
        symmetry: u32 = 1, 1..=24, added;
        /// Mirrors them too, as a kaleidoscope does.
        mirror: bool = false, added;
        /// The width of a trail, in canvas units.
        width: f32 = 1.2, 0.05..=40.0, log;
        /// How strong a fresh trail is.
        opacity: f32 = 0.353, 0.0..=1.0;
        /// With add, crossing trails glow.
        blend: Blend = Blend::Over;
        /// How much of a trail disappears each step.
        fade: f32 = 0.047, 0.0..=1.0, log;
        /// The colours, from low noise to high.
        palette: Palette = "dusk";
        /// The colour behind the trails.
        background: Color = "#0c0e14";
    }
}

pub struct FlowField(Particles);

impl Sketch for FlowField {
    const NAME: &str = "flowfield";
    const DESCRIPTION: &str = "Particles follow headings read from noise and leave fading trails";
    type Params = Params;

    fn new(cx: &Context, p: &Params) -> Self {
        Self(Particles::scatter(cx, p.particles))
    }

    fn update(&mut self, cx: &Context, p: &Params) {
        let noise = p.noise.drifting(cx);
        let angles = |noise| AngleField::new(noise).scale(p.noise.scale).turns(p.turns);
        let mut field: Box<dyn Field> = match p.field {
            _ if let Some(typed) = p.formula.field(noise.clone()) => Box::new(typed),
            Kind::Angle => Box::new(angles(noise)),
            Kind::Even => Box::new(angles(noise).even()),
            Kind::Curl => Box::new(CurlField::new(noise).scale(p.noise.scale)),
            Kind::Warp => Box::new(angles(noise.warp(0.9, 1))),
            Kind::Ridged => Box::new(angles(noise.fractal(Fractal::Ridged)).turns(p.turns / 2.0)),
        };
        if let Some(pointer) = cx.pointer() {
            let reach = cx.size().length() / 16.0;
            field = Box::new(field.plus(Vortex::new(pointer, reach).times(4.0)));
        }
        let count = p.particles.div_ceil(symmetry(p).copies());
        self.0.set_count(count).set_lifetime(p.lifetime).set_mask(p.mask.as_ref());
        self.0.set_speed(p.speed).set_inertia(p.inertia).set_edge(p.edge);
        self.0.advance(cx, &symmetry(p).field(cx, field));
    }

    fn draw(&self, _: &Context, p: &Params, canvas: &mut Canvas) {
        canvas.background(p.background);
        canvas.fade(p.fade);
        let stroke = Stroke::new(p.width, &p.palette).opacity(p.opacity).blend(p.blend);
        canvas.symmetry(symmetry(p), |canvas| canvas.trails(&self.0, stroke));
    }

    fn memory(p: &Params) -> Memory {
        Memory::trails(p.lifetime, p.fade)
    }
}

fn symmetry(p: &Params) -> Symmetry {
    if p.mirror { Symmetry::mirrored(p.symmetry) } else { Symmetry::rotated(p.symmetry) }
}
