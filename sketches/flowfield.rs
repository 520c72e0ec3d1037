//! Particles follow headings read from noise, and leave fading trails.

use flowfield::prelude::*;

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
        }, when("!data"), when("!weather");
        /// How noise becomes a heading. Angle gathers into rivers, even has no favourite
        /// direction, curl eddies like water, warp is marbled and ridged has creases.
        field: Kind = Kind::Angle, when("!data"), when("!weather"), when("!formula");
        /// A field of your own, typed: a number is a heading in turns, and a pair such as `[-v, u]` is
        /// a velocity. Empty means the built-in one.
        formula: Formula = "", when("!data"), when("!weather");
        /// A measured field in place of the noise: a CSV table, a .npy array or a PNG flow map.
        data: Option<FieldData> = None;
        /// With no data, follows a built-in map of winds.
        weather: bool = false, when("!data");
        /// How far the heading swings between low and high noise. Curl does not use it.
        turns: f32 = 2.0, 0.0..=8.0, when("!data"), when("!weather"), when("!formula"), when("field!=curl");
        /// Canvas units travelled in a step. With data, by its fastest flow.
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
        symmetry: u32 = 1, 1..=24;
        /// Mirrors them too, as a kaleidoscope does.
        mirror: bool = false;
        /// The width of a trail, in canvas units.
        width: f32 = 1.2, 0.05..=40.0, log;
        /// How strong a fresh trail is.
        opacity: f32 = 0.353, 0.0..=1.0;
        /// With add, crossing trails glow. With multiply, they darken.
        blend: Blend = Blend::Over;
        /// How much of a trail disappears each step.
        fade: f32 = 0.047, 0.0..=1.0, log;
        /// The colours, from low noise to high, or from calm to the fastest flow in the data.
        palette: Palette = "dusk";
        /// The colour behind the trails.
        background: Color = "#0c0e14";
        /// Where particles are born. With a mask, they are born where both allow.
        composition: Composition;
        /// A few bold trails, on a layer over the rest.
        accent: Accent;
    }
}

params! {
    pub struct Accent {
        /// How many bold trails there are.
        accents: u32 = 0, 0..=2000, log;
        /// The width of the boldest, in canvas units.
        accent_width: f32 = 5.0, 0.05..=60.0, log, when("accents");
        /// Their colours.
        accent_colors: Palette = "#ff5a36", when("accents");
    }
}

pub struct FlowField {
    particles: Particles,
    accents: Particles,
    /// Where each accent is, and for how many steps its trail has been unbroken.
    ages: Vec<(Point, f32)>,
    /// The composition and the mask that were last asked for, and the births' mask that they give.
    places: Option<(Composition, Option<Mask>, Option<Mask>)>,
}

impl Sketch for FlowField {
    const NAME: &str = "flowfield";
    const DESCRIPTION: &str = "Particles follow headings read from noise and leave fading trails";
    type Params = Params;

    fn new(cx: &Context, p: &Params) -> Self {
        let accents = Particles::scatter(cx, p.accent.accents).key(1);
        Self {
            particles: Particles::scatter(cx, p.particles),
            accents,
            ages: Vec::new(),
            places: None,
        }
    }

    fn update(&mut self, cx: &Context, p: &Params) {
        let noise = p.noise.drifting(cx);
        let angles = |noise| AngleField::new(noise).scale(p.noise.scale).turns(p.turns);
        let data = p.data.clone().or_else(|| p.weather.then(FieldData::weather));
        let field: Box<dyn Field> = match p.field {
            _ if let Some(data) = data => Box::new(data.field(cx)),
            _ if let Some(typed) = p.formula.field(noise.clone()) => Box::new(typed),
            Kind::Angle => Box::new(angles(noise)),
            Kind::Even => Box::new(angles(noise).even()),
            Kind::Curl => Box::new(CurlField::new(noise).scale(p.noise.scale)),
            Kind::Warp => Box::new(angles(noise.warp(0.9, 1))),
            Kind::Ridged => Box::new(angles(noise.fractal(Fractal::Ridged)).turns(p.turns / 2.0)),
        };
        self.places.take_if(|(known, mask, _)| (&*known, &*mask) != (&p.composition, &p.mask));
        let (.., places) = self.places.get_or_insert_with(|| {
            (p.composition, p.mask.clone(), p.composition.within(cx, p.mask.as_ref()))
        });
        let (field, mask) = (symmetry(p).field(cx, cx.guided(field)), places.as_ref());
        for (particles, count) in
            [(&mut self.particles, p.particles), (&mut self.accents, p.accent.accents)]
        {
            let count = count.div_ceil(symmetry(p).copies());
            particles.set_count(count).set_lifetime(p.lifetime).set_mask(mask);
            particles.set_speed(p.speed).set_inertia(p.inertia).set_edge(p.edge);
            particles.advance(cx, &field);
        }
        self.ages.resize(self.accents.iter().len(), (Point::ZERO, 0.0));
        for (accent, (place, age)) in self.accents.iter().zip(&mut self.ages) {
            let goes_on = cx.offset(*place, accent.position - accent.velocity).length() < 0.01;
            (*place, *age) = (accent.position, if goes_on { *age + 1.0 } else { 0.5 });
        }
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        canvas.background(p.background);
        canvas.fade(p.fade);
        let stroke = Stroke::new(p.width, &p.palette).opacity(p.opacity).blend(p.blend);
        canvas.symmetry(symmetry(p), |canvas| canvas.trails(&self.particles, stroke));
        if p.accent.accents > 0 {
            canvas.layer("accents", |canvas| self.draw_accents(cx, p, canvas));
        }
    }

    fn memory(p: &Params) -> Memory {
        Memory::trails(p.lifetime, p.fade)
    }

    fn tiling(p: &Params, size: Point) -> Tiling {
        match p.symmetry {
            _ if p.data.is_some() || p.weather => Tiling::Never(
                "a measured field differs at opposite edges; leave data empty, and weather off",
            ),
            1 | 2 => Tiling::Pattern,
            4 if size.x == size.y => Tiling::Pattern,
            _ => Tiling::Never(
                "its turned copies would not meet at the edges; set symmetry to 1 or 2, or to 4 on a square canvas",
            ),
        }
    }
}

impl FlowField {
    /// Each keeps a width and a colour of its own, and few are wide. They swell and thin over their lives.
    fn draw_accents(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let (mut random, Accent { accent_width, accent_colors, .. }) = (cx.random(1), &p.accent);
        let segments = self.accents.iter().zip(&self.ages).map(|(particle, &(_, age))| {
            let (size, color) = (random.unit(), *random.pick(accent_colors.colors()));
            let life = if p.lifetime == 0 {
                (age / 120.0).min(0.5)
            } else {
                (age / p.lifetime as f32).min(1.0)
            };
            let swell = 4.0 * life * (1.0 - life);
            let width = accent_width * lerp(0.15, 1.0, size * size * size) * swell;
            Segment::new(particle.position - particle.velocity, particle.position, width, color)
                .cap(Cap::Round)
        });
        canvas.fade(p.fade);
        canvas.symmetry(symmetry(p), |canvas| canvas.segments(segments));
    }
}

fn symmetry(p: &Params) -> Symmetry {
    if p.mirror { Symmetry::mirrored(p.symmetry) } else { Symmetry::rotated(p.symmetry) }
}
