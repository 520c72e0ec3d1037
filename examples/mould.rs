//! A slime mould of one's own: each agent turns toward the trail that they all lay.

use flowfield::prelude::*;

params! {
    pub struct Params { sight: f32 = 12.0, 1.0..=60.0; turn: f32 = 0.05, 0.0..=0.25; }
    draw { palette: Palette = "ember"; }
}

#[derive(Clone)]
struct Mould(Vec<(Point, f32)>, Grid);

impl Sketch for Mould {
    const NAME: &str = "mould";
    type Params = Params;

    fn new(cx: &Context, _: &Params) -> Self {
        let mut agents = vec![(Point::ZERO, 0.0); 100_000];
        cx.each(&mut agents, |agent, random| *agent = (random.point(cx.size()), random.unit()));
        Self(agents, Grid::new(cx, 1.0).wrapping())
    }
    fn update(&mut self, cx: &Context, p: &Params) {
        let Self(agents, trail) = self;
        cx.each(agents, |(at, heading), random| {
            let sight = p.sight * (0.3 + 2.0 * trail.nearest(*at).min(1.0));
            let sense = |by| trail.nearest(*at + Point::from_turns(*heading + by) * sight);
            *heading += p.turn * (sense(0.05) - sense(-0.05)).signum() * random.unit();
            *at = trail.confine(*at + Point::from_turns(*heading) * 1.5);
            *at = if random.chance(0.005) { random.point(cx.size()) } else { *at };
        });
        trail.deposit(agents, 0.15).blur(0.4).decay(0.1);
    }
    fn draw(&self, _: &Context, p: &DrawParams<Params>, canvas: &mut Canvas) {
        canvas.grid(self.1.clone().map(|trail| trail / (trail + 0.7)), &p.palette);
    }
    fn memory(_: &DrawParams<Params>) -> Memory {
        Memory::checkpoints::<Self>()
    }
}

fn main() -> ExitCode {
    App::new().sketch::<Mould>().run()
}
