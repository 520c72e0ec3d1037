//! Ink in water: jets of dye that billow, curl, and part round a mask.

use flowfield::prelude::*;

choice! {
    pub enum Side { Around = "around", Top = "top", Bottom = "bottom", Left = "left", Anywhere = "anywhere" }
}

choice! {
    pub enum Role { Obstacle = "obstacle", Source = "source" }
}

choice! {
    pub enum Medium { Auto = "auto", Glow = "glow", Pigment = "pigment", Paint = "paint" }
}

params! {
    pub struct Params {
        /// How many jets pour at a time.
        jets: u32 = 7, 0..=64;
        /// Where the jets come from.
        from: Side = Side::Around;
        /// The radius of a jet, in canvas units.
        radius: f32 = 20.0, 2.0..=200.0, log;
        /// Canvas units that a jet's water moves in a step.
        speed: f32 = 5.0, 0.0..=16.0;
        /// Canvas units that a jet swims on in a step. At 0 it stays where it started.
        travel: f32 = 2.0, 0.0..=16.0;
        /// Seconds until a jet gives way to another, in a new place and colour.
        period: f32 = 4.0, 0.2..=60.0, log;
        /// How much ink is poured.
        ink: f32 = 1.0, 0.0..=8.0;
        /// Makes the ink sink, or below 0 rise.
        weight: f32 = 0.0, -1.0..=1.0;
        /// Keeps small eddies spinning. Little gives smooth plumes, and much gives restless curls.
        vorticity: f32 = 0.2, 0.0..=1.0;
        /// Thick water has no small eddies.
        viscosity: f32 = 0.0, 0.0..=1.0;
        /// The share of its speed that the water loses in a step.
        drag: f32 = 0.004, 0.001..=0.2, log;
        /// The share of the ink that vanishes in a step.
        fade: f32 = 0.003, 0.0..=0.1;
        /// How strongly slow currents stir the water.
        currents: f32 = 0.3, 0.0..=4.0;
        /// The currents.
        noise: NoiseParams { scale = 0.004; drift = 0.003; octaves = 1; };
        /// A picture, an SVG file or a layer that the ink goes round, or comes from.
        mask: Option<Mask> = None;
        /// Whether the mask's bright parts are in the ink's way, or give ink off.
        role: Role = Role::Obstacle, when("mask");
        /// The width of the finest filament, in canvas units. Half of it takes four times as long.
        cell: f32 = 1.0, 0.25..=16.0, log, restart;
    }
    draw {
        /// The four inks are its colours at the ends and at the thirds.
        palette: Palette = "#1c5cff, #19d3c5, #ff3d81, #ffb13d";
        /// The colour of clear water.
        background: Color = "#06070d";
        /// Glow suits a dark background, pigment a light one, and paint any. Auto chooses glow or pigment.
        medium: Medium = Medium::Auto;
        /// How strongly the ink shows.
        strength: f32 = 1.0, 0.05..=20.0, log;
        /// Draws out the rims of the billows, as if they were veils seen from the edge.
        edges: f32 = 1.0, 0.0..=10.0;
        /// Lights the billows from the top left.
        relief: f32 = 0.3, 0.0..=1.0;
    }
}

#[derive(Clone)]
pub struct Billows {
    water: Fluid,
    /// For each jet, how many turns it has had, with a fraction for the present one.
    turns: Vec<f64>,
}

impl Billows {
    /// Pours for one jet, which is this far through a turn.
    fn jet(&mut self, cx: &Context, p: &Params, number: usize) {
        let (turn, age) = (self.turns[number] as u64, self.turns[number].fract() as f32);
        let (mut random, size) = (cx.random(turn << 8 | number as u64), cx.size());
        let along = (number as f32 + random.unit()) / p.jets as f32;
        let target = cx.center() + (random.point(size) - cx.center()) * 0.6;
        let at = match p.from {
            Side::Around => {
                let way = Point::from_turns(along);
                let way = way / way.x.abs().max(way.y.abs());
                cx.center() + Point::new(way.x * size.x, way.y * size.y) / 2.0
            }
            Side::Top => Point::new(along * size.x, 0.0),
            Side::Bottom => Point::new(along * size.x, size.y),
            Side::Left => Point::new(0.0, along * size.y),
            Side::Anywhere => random.point(size),
        };
        let (ahead, waves, phase) =
            ((target - at).normalize(), random.range(0.3..1.2), random.unit());
        let (wave, length) = (Point::from_turns(phase + age * waves), 60.0 * p.period * p.travel);
        let aside = 0.1 * (wave.y - Point::from_turns(phase).y) / waves;
        let at = at + (ahead * age + ahead.perpendicular() * aside) * length;
        let way = (ahead + ahead.perpendicular() * (0.63 * wave.x)).normalize();
        let swell = smoothstep(12.0 * age) * smoothstep(3.0 - 3.0 * age);
        let (radius, speed) = (p.radius * random.range(0.6..1.5), p.speed * random.range(0.7..1.2));
        let tone = ((number as u64 + turn) % 4) as f32 / 3.0;
        let dye = Dye::new(tone).amount(p.ink * swell * 0.4 * speed.max(1.0) / radius);
        self.water.pour(at, radius, way * speed * swell, dye);
    }
}

impl Sketch for Billows {
    const NAME: &str = "fluid";
    const DESCRIPTION: &str = "Ink in water, which billows round a mask";
    type Params = Params;

    fn new(cx: &Context, p: &Params) -> Self {
        Self { water: Fluid::with_cell(cx, p.cell), turns: Vec::new() }
    }

    fn update(&mut self, cx: &Context, p: &Params) {
        let mut random = cx.random(1 << 40 | self.turns.len() as u64);
        self.turns.resize_with(p.jets as usize, || random.range(0.0..0.4).into());
        for number in 0..self.turns.len() {
            self.jet(cx, p, number);
            self.turns[number] +=
                f64::from((1.0 + 0.3 * (number as f32 * 0.618).fract()) / (60.0 * p.period));
        }
        let water = &mut self.water;
        match (&p.mask, p.role) {
            (Some(mask), Role::Obstacle) => water.avoid(mask),
            (Some(mask), Role::Source) => {
                water.pour_from(cx, mask, |at| Dye::new(at.x / cx.size().x).amount(0.05 * p.ink));
            }
            (None, _) => {}
        }
        let currents = CurlField::new(p.noise.drifting(cx)).scale(p.noise.scale);
        let guides = cx.guided(None::<CurlField>);
        water.push(&currents, 0.01 * p.currents);
        water.push(&guides, 0.02);
        water.pull(&guides.plus(|_| Point::new(0.0, p.weight)), 0.08);
        water
            .set_vorticity(p.vorticity)
            .set_viscosity(p.viscosity)
            .set_drag(p.drag)
            .set_fade(p.fade);
        water.step(cx);
    }

    fn draw(&self, _: &Context, p: &DrawParams<Params>, canvas: &mut Canvas) {
        let blend = match p.medium {
            Medium::Auto if p.background.lightness() > 0.6 => Blend::Multiply,
            Medium::Auto | Medium::Glow => Blend::Add,
            Medium::Pigment => Blend::Multiply,
            Medium::Paint => Blend::Over,
        };
        let style = DyeStyle::new(&p.palette).blend(blend).strength(p.strength);
        canvas.background(p.background);
        canvas.dye(&self.water, style.edges(p.edges).relief(p.relief));
    }

    fn memory(_: &DrawParams<Params>) -> Memory {
        Memory::checkpoints::<Self>()
    }

    fn tiling(_: &DrawParams<Params>, _: Point) -> Tiling {
        Tiling::Never("its water flows out at the edges, and does not come back in")
    }
}
