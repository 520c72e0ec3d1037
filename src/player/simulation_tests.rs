//! Simulations are sought, recoloured and looped. Each test has a type of its own, so it shares no checkpoints.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Player;
use crate::piece::Piece;
use crate::prelude::*;
use crate::sketch::{Catalog, Entry};

params! {
    pub struct Params {
        stride: f32 = 3.0, 0.0..=20.0;
        mask: Option<Mask> = None;
    }
    draw {
        radius: f32 = 6.0, 1.0..=20.0;
        color: Color = "white";
        /// At 1 it leaves no trail.
        fade: f32 = 1.0, 0.0..=1.0;
    }
}

static UPDATES: Mutex<BTreeMap<u32, u32>> = Mutex::new(BTreeMap::new());

/// A random walk, which never forgets any of its inputs. Test 0 has no checkpoints, and is what the others must match.
#[derive(Clone)]
struct Walk<const TEST: u32>(Point);

impl<const TEST: u32> Sketch for Walk<TEST> {
    const NAME: &str = "walk";
    const CANVAS: [u32; 2] = [64, 48];
    type Params = Params;

    fn new(cx: &Context, _: &Params) -> Self {
        Self(cx.center())
    }

    fn update(&mut self, cx: &Context, p: &Params) {
        *UPDATES.lock().unwrap().entry(TEST).or_default() += 1;
        let wind = cx.guided(|_| Point::new(0.1, 0.0)).at(self.0).vector;
        let lit = p.mask.as_ref().map_or(0.0, |mask| mask.brightness(cx, self.0));
        let next = self.0 + wind + Point::from_turns(cx.step_random(0).unit()) * (p.stride + lit);
        self.0 = Point::new(next.x.rem_euclid(64.0), next.y.rem_euclid(48.0));
    }

    fn draw(&self, _: &Context, p: &DrawParams<Params>, canvas: &mut Canvas) {
        canvas.fade(p.fade);
        canvas.circle(self.0, p.radius, p.color);
    }

    fn memory(p: &DrawParams<Params>) -> Memory {
        match TEST {
            0 => Memory::UNKNOWN,
            _ if p.fade < 1.0 => Memory::checkpoints::<Self>().with_trails(p.fade),
            _ => Memory::checkpoints::<Self>(),
        }
    }
}

impl<const TEST: u32> Walk<TEST> {
    fn piece(text: &str) -> Piece {
        let catalog = Catalog::of([Entry::of::<Self>()]).with_bundled_layers();
        let head =
            if text.contains("[[layers]]") { "canvas = [64, 48]" } else { "sketch = 'walk'" };
        Piece::parse(&format!("{head}\n{text}"), "".as_ref(), &catalog).unwrap()
    }

    fn player(text: &str) -> Player {
        Player::new(&Self::piece(text), [64, 48]).unwrap()
    }

    /// The picture at a step, and the updates that it took.
    fn seek(player: &mut Player, step: u32) -> (Vec<u8>, u32) {
        let count = || UPDATES.lock().unwrap().get(&TEST).copied().unwrap_or(0);
        let before = count();
        player.seek(step).unwrap();
        (player.pixels(), count() - before)
    }

    /// The updates that a new player takes to reach a step. Its picture must be that of a plain replay.
    fn cost(text: &str, step: u32) -> u32 {
        let (pixels, updates) = Self::seek(&mut Self::player(text), step);
        assert!(pixels == replayed(text, step), "step {step} of {text}");
        updates
    }
}

/// The tests have one store between them, where one could push out the checkpoints that another counts on.
fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn replayed(text: &str, step: u32) -> Vec<u8> {
    Walk::<0>::seek(&mut Walk::<0>::player(text), step).0
}

#[test]
fn any_route_gives_the_picture_of_a_plain_replay() {
    let _turn = take_turn();
    let events = "events = [{ step = 40, pointer = [30, 20] }, { step = 70, set = { stride = 5 }, glide = 0.5 }, \
                  { step = 300, seed = 9, glide = 0.5 }, { step = 420, set = { color = 'red' }, glide = 1, dissolve = true }, \
                  { step = 450, clear = true }]";
    let cut = "events = [{ step = 200, seed = 4, preroll = 1.0 }]";
    let mut random = Random::new(1, 0);
    for text in [
        events,
        cut,
        "drive.stride = '2 + radius * wave(1)'",
        &format!("params.fade = 0.5\n{events}"),
    ] {
        let (mut player, mut step) = (Walk::<1>::player(text), 0);
        for _ in 0..30 {
            step = match random.index(3) {
                0 => random.index(600) as u32,
                1 => step + 1,
                _ => step.saturating_sub(1),
            };
            assert!(Walk::<1>::seek(&mut player, step).0 == replayed(text, step), "{step}: {text}");
        }
    }
}

#[test]
fn a_seek_starts_from_the_nearest_checkpoint() {
    let _turn = take_turn();
    let mut player = Walk::<2>::player("");
    let costs = [999, 998, 500, 999, 1001].map(|step| Walk::<2>::seek(&mut player, step).1);
    assert_eq!(costs, [1000, 9, 21, 0, 2]);
}

#[test]
fn what_only_draws_replays_nothing_and_all_else_replays_from_where_it_differs() {
    let _turn = take_turn();
    assert_eq!(Walk::<3>::cost("", 500), 501);
    assert_eq!(
        Walk::<3>::seek(&mut Player::new(&Walk::<3>::piece(""), [256, 192]).unwrap(), 500).1,
        0
    );
    for (text, cost) in [
        ("params = { color = 'red', radius = 9, finish.bloom = 1 }", 0),
        ("drive.radius = '9 + wave(1)'", 0),
        ("events = [{ step = 10, set = { color = 'red' } }, { step = 600, seed = 3 }]", 0),
        ("[[layers]]\nsketch = 'text'\n[[layers]]\nsketch = 'walk'\nopacity = 0.5", 0),
        ("events = [{ step = 450, set = { stride = 4 } }]", 51),
        ("events = [{ step = 420, pointer = [9, 9] }]", 81),
        ("params.stride = 4", 501),
        ("seed = 1", 501),
        ("drive.stride = 'radius'", 501),
        ("drive.stride = 'radius'\nparams.radius = 7", 501),
        ("[[guides]]\nkind = 'vortex'\nat = [30, 20]", 501),
        ("[[guides]]\nkind = 'vortex'\nat = [31, 20]", 501),
    ] {
        assert_eq!(Walk::<3>::cost(text, 500), cost, "{text}");
    }
}

#[test]
fn a_change_to_the_layer_that_is_its_mask_replays_it() {
    let _turn = take_turn();
    let text = |word: &str, color: &str| {
        format!(
            "[[layers]]\nname = 'word'\nsketch = 'text'\nhidden = true\nparams = {{ text = '{word}', size = 40, color = '{color}' }}\n\
             [[layers]]\nsketch = 'walk'\nparams = {{ mask = 'word', color = '{color}' }}"
        )
    };
    let costs = [("MW", "red"), ("MW", "blue"), ("OX", "blue")];
    assert_eq!(costs.map(|(word, color)| Walk::<4>::cost(&text(word, color), 200)), [201, 0, 201]);
}

#[test]
fn trails_in_another_colour_replay_only_as_far_as_their_ink_lasts() {
    let _turn = take_turn();
    assert_eq!(Walk::<5>::cost("params.fade = 0.5", 1100), 1101);
    assert_eq!(Walk::<5>::cost("params = { fade = 0.5, color = 'red' }", 1100), 1100 - 1024);
}

#[test]
fn an_export_of_a_take_finds_the_checkpoints_of_the_window() {
    let _turn = take_turn();
    let take = Walk::<6>::piece(
        "events = [{ step = 100, seed = 5 }, { step = 200, set = { stride = 9 } }]",
    );
    let mut window = Player::new(&take, [64, 48]).unwrap();
    let (shown, _) = Walk::<6>::seek(&mut window, 705);
    let mut export = Player::new(&take.still(705.0), [64, 48]).unwrap();
    assert!(Walk::<6>::seek(&mut export, 605) == (shown, 6));
}

#[test]
fn a_loop_starts_at_the_moment_and_fades_its_end_into_its_start() {
    let _turn = take_turn();
    let mut piece = Walk::<7>::piece("step = 400");
    piece.set_loop(3.0).unwrap();
    let piece = Walk::<7>::piece(&piece.to_string().replace("sketch = \"walk\"", ""));
    let mut player = Player::new(&piece, [64, 48]).unwrap();
    let played: Vec<_> = (0..400).map(|step| Walk::<7>::seek(&mut player, step).0).collect();
    assert!(played[0] == replayed("", 400) && played[119] == replayed("", 519));
    assert!(played[..220] == played[180..]);
    let far = |one: &[u8], other: &[u8]| one.iter().zip(other).map(|(a, b)| a.abs_diff(*b)).max();
    // Each end of the fade is all but the picture that lies beyond it, and the middle is neither.
    assert!(far(&played[179], &replayed("", 399)) < Some(8));
    assert!(far(&played[120], &replayed("", 520)) < Some(8));
    assert!([370, 550].iter().all(|&step| far(&played[150], &replayed("", step)) > Some(50)));
    for step in [150, 20, 330, 179] {
        assert!(Walk::<7>::seek(&mut player, step).0 == played[step as usize], "{step}");
    }
}

#[test]
fn a_loop_with_trails_is_the_same_played_or_sought() {
    let _turn = take_turn();
    let text = "loop = 2\nwarm_up = 0\nparams.fade = 0.2";
    let mut player = Walk::<8>::player(text);
    let played: Vec<_> = (0..250).map(|step| Walk::<8>::seek(&mut player, step).0).collect();
    for step in [0, 80, 100, 119, 120, 215] {
        assert!(Walk::<8>::seek(&mut Walk::<8>::player(text), step).0 == played[step as usize]);
    }
}

#[test]
fn the_checkpoints_of_another_type_are_refused() {
    struct Confused;

    impl Sketch for Confused {
        const NAME: &str = "confused";
        type Params = ();

        fn new(_: &Context, (): &()) -> Self {
            Self
        }

        fn draw(&self, _: &Context, (): &(), _: &mut Canvas) {}

        fn memory((): &()) -> Memory {
            Memory::checkpoints::<Point>()
        }
    }

    let error = Player::new(&Piece::new::<Confused>(0), [1, 1]).unwrap_err();
    assert!(error.to_string().contains("checkpoints::<Self>()"), "{error}");
}
