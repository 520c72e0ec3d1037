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
        jets: u32 = 6, 0..=32;
        /// Where the jets come from. They aim at the mask, if there is one.
        from: Side = Side::Around;
        /// The radius of a jet, in canvas units.
        radius: f32 = 40.0, 2.0..=200.0, log;
        /// Canvas units that a jet's water moves in a step.
        speed: f32 = 6.0, 0.0..=16.0;
        /// Canvas units that a jet swims on in a step. At 0 it stays where it started.
        travel: f32 = 0.0, 0.0..=16.0;
        /// Seconds until a jet gives way to another, in a new place and colour.
        period: f32 = 4.0, 0.2..=60.0, log;
        /// How much ink is poured.
        ink: f32 = 1.0, 0.0..=8.0;
        /// How many fine threads of ink each jet has. With none it is a soft cloud.
        threads: u32 = 18, 0..=64;
        /// Makes the ink sink, or below 0 rise.
        weight: f32 = 0.0, -1.0..=1.0;
        /// Keeps small eddies spinning. Little gives smooth plumes, and much gives restless curls.
        vorticity: f32 = 0.35, 0.0..=1.0;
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
        /// How much ink seeps from round an obstacle, so that its outline shows where no jet has been.
        seep: f32 = 0.5, 0.0..=2.0, when("mask"), when("role=obstacle");
        /// The width of the finest filament, in canvas units. Half of it takes four times as long.
        cell: f32 = 1.0, 0.25..=16.0, log, restart;
    }
    draw {
        /// The four inks are its colours at the ends and at the thirds.
        palette: Palette = "#18d8d0, #1858ff, #9020f0, #ff3868";
        /// The colour of clear water.
        background: Color = "#06070d";
        /// Glow suits a dark background, pigment a light one, and paint any. Auto chooses glow or pigment.
        medium: Medium = Medium::Auto;
        /// How strongly the ink shows.
        strength: f32 = 1.0, 0.05..=20.0, log;
        /// Draws out the rims of the billows, as if they were veils seen from the edge.
        edges: f32 = 1.0, 0.0..=10.0;
        /// Lights the billows from the top left.
        relief: f32 = 0.15, 0.0..=1.0;
    }
}

/// A jet during one step.
struct Jet {
    at: Point,
    way: Point,
    /// It rises from 0 to 1 as the jet starts, and falls again.
    swell: f32,
    tone: f32,
    /// The same at every step of the jet's life.
    random: Random,
}

impl Jet {
    /// The jet with this number, after so many lives.
    fn new(cx: &Context, p: &Params, number: u64, lives: f64) -> Self {
        let (life, age, size) = (lives as u64, lives.fract() as f32, cx.size());
        let mut random = cx.random(life << 8 | number);
        let along = (number as f32 + random.unit()) / p.jets as f32;
        let start = match p.from {
            Side::Around => {
                let way = Point::from_turns(along);
                let way = way / way.x.abs().max(way.y.abs());
                cx.center() + Point::new(way.x * size.x, way.y * size.y) / 2.0
            }
            Side::Top => Point::new(lerp(0.1, 0.9, along) * size.x, 0.0),
            Side::Bottom => Point::new(lerp(0.1, 0.9, along) * size.x, size.y),
            Side::Left => Point::new(0.0, lerp(0.1, 0.9, along) * size.y),
            Side::Anywhere => random.point(size),
        };
        let target = match &p.mask {
            Some(mask) => mask.random_point(cx, &mut random),
            None => cx.center().lerp(random.point(size), 0.7),
        };
        let ahead = (target - start).normalize();
        let wave = Point::from_turns(random.unit() + age * random.range(0.3..1.2));
        let swum =
            (ahead + ahead.perpendicular() * 0.15 * wave.y) * (60.0 * p.period * age * p.travel);
        // A jet that flutters breaks into curls sooner.
        let flutter = cx.noise().signed([5.0 * p.period * lives as f32, number as f32 + 0.37]);
        Self {
            at: start + swum,
            way: (ahead + ahead.perpendicular() * (0.5 * wave.x + 0.7 * flutter)).normalize(),
            swell: smoothstep(12.0 * age) * smoothstep(4.0 - 4.0 * age),
            tone: ((number + life + u64::from(cx.seed())) % 4) as f32 / 3.0,
            random,
        }
    }

    /// Pours a thin cloud, with thick threads in it.
    fn pour(self, p: &Params, water: &mut Fluid) {
        let Self { at, way, swell, tone, mut random } = self;
        let (radius, speed) = (p.radius * random.range(0.6..1.4), p.speed * random.range(0.7..1.2));
        // Faster water needs more ink to come out as dark.
        let flow = p.ink * swell * (speed - p.travel).abs().max(1.0);
        let cloud = lerp(0.25, 1.0, 4.0 / (4 + p.threads) as f32) * flow / radius;
        water.pour(at, radius, way * speed * swell, Dye::new(tone).amount(cloud));
        for _ in 0..p.threads {
            let place = at + way.perpendicular() * radius * random.range(-0.8..0.8);
            let width = 1.5 + 0.15 * radius * pow(random.unit(), 4.0);
            let dye = Dye::new(tone + random.range(-0.15..0.15));
            water.pour(place, width, Point::ZERO, dye.amount(flow * random.unit() / width));
        }
    }
}

#[derive(Clone)]
pub struct Billows {
    water: Fluid,
    /// How many periods have passed.
    periods: f64,
}

impl Sketch for Billows {
    const NAME: &str = "fluid";
    const DESCRIPTION: &str = "Ink in water, which billows round a mask";
    const CANVAS: [u32; 2] = [960, 540];
    type Params = Params;

    fn new(cx: &Context, p: &Params) -> Self {
        Self { water: Fluid::with_cell(cx, p.cell), periods: 0.0 }
    }

    fn update(&mut self, cx: &Context, p: &Params) {
        let (water, mut random) = (&mut self.water, cx.random(u64::MAX));
        self.periods += 1.0 / f64::from(60.0 * p.period);
        for number in 0..p.jets {
            let lives = f64::from(random.range(0.0..0.4))
                + self.periods * f64::from(random.range(0.75..1.25));
            Jet::new(cx, p, number.into(), lives).pour(p, water);
        }

        let (noise, scale) = (p.noise.drifting(cx), p.noise.scale);
        let tone = |at: Point| 2.5 * noise.get(at * scale) - 0.75;
        match (&p.mask, p.role) {
            (Some(mask), Role::Obstacle) => {
                water.avoid(mask);
                let mut random = cx.step_random(0);
                for at in [(); 12].map(|()| mask.random_point(cx, &mut random)) {
                    water.pour(
                        at,
                        26.0,
                        Point::ZERO,
                        Dye::new(tone(at)).amount(0.1 * p.seep * p.ink),
                    );
                }
            }
            (Some(mask), Role::Source) => {
                water.pour_from(cx, mask, |at| Dye::new(tone(at)).amount(0.3 * p.ink));
            }
            (None, _) => {}
        }

        // The guides carry the ink as well as pushing the water, since no attractor can gather water.
        let guides = cx.guided(None::<CurlField>);
        water.push(&CurlField::new(noise.clone()).scale(scale), 0.01 * p.currents);
        water.push(&guides, 0.06);
        water.carry(&guides, 2.5);
        water.pull(&|_| Point::new(0.0, 0.08), p.weight);
        water.set_vorticity(p.vorticity).set_viscosity(p.viscosity);
        water.set_drag(p.drag).set_fade(p.fade).step(cx);

        // A source shows thicker than the ink that it gives off, so that it can still be read.
        if let (Some(mask), Role::Source) = (&p.mask, p.role) {
            water.pour_from(cx, mask, |at| Dye::new(tone(at)).amount(1.6 * p.ink));
        }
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
