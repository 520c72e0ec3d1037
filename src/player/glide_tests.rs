//! Seeded performances, whose every moment must be the same by any route.

use super::Player;
use crate::piece::Piece;
use crate::prelude::*;
use crate::test_support::drawn;

choice! {
    enum Way { Angle = "angle", Curl = "curl" }
}

params! {
    struct Params {
        drift: Drift = 0.002, 0.0..=0.05;
        fade: f32 = 0.8, 0.0..=1.0;
        lifetime: u32 = 6, 1..=50;
        way: Way = Way::Angle;
        ink: Palette = "dusk";
        paper: Color = "#102030";
        key: u32 = 0, 0..=3, restart;
    }
}

struct Wisps(Particles);

impl Sketch for Wisps {
    const NAME: &str = "wisps";
    const CANVAS: [u32; 2] = [32, 24];
    type Params = Params;

    fn new(cx: &Context, p: &Params) -> Self {
        Self(Particles::scatter(cx, 30).key(p.key.into()))
    }

    fn update(&mut self, cx: &Context, p: &Params) {
        let turns = if p.way == Way::Curl { 3.0 } else { 1.0 };
        let field = AngleField::new(cx.noise()).scale(0.05).turns(turns).drift(p.drift);
        self.0.set_lifetime(p.lifetime).advance(cx, &field.plus(Vortex::stirring(cx)));
    }

    fn draw(&self, _: &Context, p: &Params, canvas: &mut Canvas) {
        canvas.background(p.paper);
        canvas.fade(p.fade);
        canvas.trails(&self.0, Stroke::new(1.5, &p.ink));
    }

    fn memory(p: &Params) -> Memory {
        Memory::trails(p.lifetime, p.fade)
    }
}

fn performance(random: &mut Random, events: usize, gaps: &[u32]) -> Piece {
    let vary =
        "[vary]\npaper = ['#200', '#020', '#002']\n[[keyframes]]\nat = 1\nset = { drift = 0.03 }\n";
    let (mut text, mut step) = (format!("sketch = 'wisps'\n{}", random.pick(&["", vary])), 0);
    for _ in 0..events {
        step += random.pick(gaps);
        let set = [
            format!("drift = {}", random.range(0.0..0.05)),
            format!("fade = {}", random.range(0.5..1.0)),
            format!("ink = '{}'", random.pick(&["ember", "gray", "#f00, #00f"])),
            format!("paper = '#{:06x}'", random.index(1 << 24)),
            ["way = 'curl'", "way = 'angle'", "key = 2", "finish.bloom = 0.4"][random.index(4)]
                .into(),
        ];
        let set: Vec<_> = set.into_iter().filter(|_| random.chance(0.25)).collect();
        let rest = [
            format!("seed = {}", random.index(99)),
            format!("black = {}", random.chance(0.3)),
            format!("pointer = {}", random.pick(&["false", "[9, 9]"])),
            "dissolve = true".into(),
        ];
        let rest: Vec<_> = rest.into_iter().filter(|_| random.chance(0.25)).collect();
        let glide = random.pick(&[0.0, 0.05, 0.2, 0.5]);
        text += &format!("[[events]]\nstep = {step}\nglide = {glide}\n{}\n", rest.join("\n"));
        text += &format!("set = {{ {} }}\n", set.join(", "));
    }
    Piece::from_toml::<Wisps>(&text).unwrap()
}

#[test]
fn performing_seeking_and_a_saved_still_all_give_one_picture() {
    let mut cut = 0;
    for seed in 0..30 {
        let mut random = Random::new(seed, 0);
        let piece = performance(&mut random, 24, &[0, 1, 4, 12, 40]);
        let unperformed = Piece { events: Vec::new(), ..piece.clone() };
        let [mut live, mut jumping] =
            [&unperformed, &piece].map(|piece| Player::new(piece, piece.canvas).unwrap());
        for step in 0..piece.events.last().unwrap().step + 40 {
            let due = piece.events.iter().filter(|event| event.step == step);
            due.for_each(|event| live.perform(event.clone()));
            live.seek(step).unwrap();
            if random.chance(0.1) {
                let pixels = live.pixels();
                jumping.seek(random.index(400) as u32).and_then(|()| jumping.seek(step)).unwrap();
                assert!(jumping.pixels() == pixels, "step {step} of {piece}");
                let still =
                    Piece::from_toml::<Wisps>(&piece.still(step.into()).to_string()).unwrap();
                let reopened = drawn(&still, still.moment() as u32);
                assert!(reopened == pixels, "step {step} of {piece}\n{still}");
                cut += u32::from(still.moment() < step.into());
            }
        }
    }
    assert!(cut > 300, "{cut}");
}

#[test]
fn a_late_step_of_a_long_performance_takes_few_steps() {
    let mut random = Random::new(1, 0);
    let [gliding, jumping] = [1, 0].map(|glide| {
        let event = |i| {
            format!("[[events]]\nstep = {}\nglide = {glide}\nset.fade = 0.{}\n", 20 * i, 5 + i % 3)
        };
        let events: String = (1..3000).map(event).collect();
        Piece::from_toml::<Wisps>(&format!("sketch = 'wisps'\n{events}")).unwrap()
    });
    for piece in [gliding, jumping, performance(&mut random, 3000, &[1, 12, 40])] {
        for _ in 0..20 {
            let step = 40_000 + random.index(10_000) as u32;
            let left = Player::new(&piece, piece.canvas).unwrap().approach(step).unwrap();
            assert!(left < 400, "{left} to step {step}");
        }
    }
}
