//! However drawing is batched, put off or shared among threads, the pixels are the same.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::ThreadId;

use flowfield::{Piece, Player, prelude::*};

use crate::support::{Desk, assert_same_bits_on_every_level};

params! {
    struct Params {
        /// Draws each call at once, by making something else come after it.
        singly: bool = false;
        /// Clears the ink at every step that is a multiple of this.
        every: u32 = 1, 1..=100;
        clipped: bool = false;
    }
}

/// Fills of every kind with lines in between, and at every other step some trails on top.
struct Collage(Particles);

impl Sketch for Collage {
    const NAME: &str = "collage";
    const CANVAS: [u32; 2] = [200, 150];
    type Params = Params;

    fn new(cx: &Context, _: &Params) -> Self {
        Self(Particles::scatter(cx, 900))
    }

    fn update(&mut self, cx: &Context, _: &Params) {
        self.0.advance(cx, &AngleField::new(cx.noise()));
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        if cx.step().is_multiple_of(p.every) {
            canvas.clear();
        }
        canvas.fade(0.1);
        let (mut random, palette) = (cx.random(cx.step().into()), "ember".parse().unwrap());
        let mut draw = |c: &mut Canvas| {
            for turn in 0..120 {
                let corners = [(); 5]
                    .map(|()| Point::new(random.range(-20.0..220.0), random.range(-20.0..170.0)));
                let ([at, to, ..], color) =
                    (corners, Color::rgb8(200, 2 * turn, 90).with_alpha(0.6));
                match turn % 6 {
                    0 => c.rect(at, (to - at) * 0.3, color),
                    1 => c.polygon(&corners, Fill::from(color).blend(Blend::Add).opacity(0.1)),
                    2 => c.fill(&Shape::circle(at, 20.0), Fill::linear(at, to, &palette)),
                    3 => c.polygon(&corners[..3], color),
                    4 => c.path(&corners, Stroke::new(3.0, color)),
                    _ => c.write(&Text::new("ab").size(30.0), at, color),
                }
                if p.singly {
                    c.segments([]);
                }
            }
            if cx.step() % 2 == 1 {
                c.trails(&self.0, Stroke::new(1.0, WHITE).opacity(0.5));
            }
            if p.singly {
                c.segments([]);
            }
        };
        match p.clipped {
            true => canvas.clip(&Shape::circle(cx.center(), 60.0), draw),
            false => draw(canvas),
        }
    }

    fn memory(_: &Params) -> Memory {
        Memory::UNKNOWN
    }
}

#[test]
fn a_batch_has_the_pixels_of_its_calls_one_by_one() {
    let mut bits = DefaultHasher::new();
    for settings in ["every=1", "every=3", "clipped=true", "finish.grain=0.5", "finish.blur=2"] {
        let [mut together, mut singly] = ["false", "true"].map(|singly| {
            let (mut piece, (name, value)) =
                (Piece::new::<Collage>(1), settings.split_once('=').unwrap());
            piece.set(name, value).unwrap();
            piece.set("singly", singly).unwrap();
            Player::new(&piece, [300, 225]).unwrap()
        });
        // Step 1 is passed over, and 3 is read twice.
        for step in [0, 2, 3, 3, 4] {
            together.seek(step).unwrap();
            singly.seek(step).unwrap();
            assert!(together.pixels() == singly.pixels(), "{settings}, step {step}");
            together.pixels().hash(&mut bits);
        }
    }
    println!("bits {}.", bits.finish());
}

#[test]
fn fills_have_the_same_bits_on_every_simd_level() {
    assert_same_bits_on_every_level("sharing::a_batch_has_the_pixels_of_its_calls_one_by_one");
}

#[test]
fn cameras_that_take_turns_give_the_frames_of_one() {
    let desk = Desk::new();
    for source in [
        "ridgelines --set lines=9 --frames 0..12",
        "terrain --fps 24 --frames 0..12",
        "contours --loop 0.2 --set finish.bloom=0.4",
        "streamlines --drive 'width=3+wave(0.1)' --frames 0..12",
        "lettering --frames 50..62",
    ] {
        let [one, five] = [1, 5].map(|threads| {
            desk.run(&format!("render {source} --seed 2 --size 90 --threads {threads} -o -"))
        });
        let frames: HashSet<_> = one.chunks(one.len() / 12).collect();
        assert!(one == five && frames.len() > 2, "{source}");
    }
}

static STARTS: AtomicUsize = AtomicUsize::new(0);
static THREADS: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());

/// Notes who draws it, and fails at step 30.
struct Noted;

impl Sketch for Noted {
    const NAME: &str = "noted";
    const CANVAS: [u32; 2] = [8, 8];
    type Params = ();

    fn new(_: &Context, (): &()) -> Self {
        STARTS.fetch_add(1, Ordering::Relaxed);
        Self
    }

    fn draw(&self, cx: &Context, (): &(), _: &mut Canvas) {
        assert!(cx.step() != 30, "no more");
        THREADS.lock().unwrap().push(std::thread::current().id());
    }

    fn memory((): &()) -> Memory {
        Memory::NONE
    }
}

#[test]
fn each_core_starts_a_sketch_once_and_a_failure_keeps_the_frames_before_it() {
    let (desk, mut piece) = (Desk::new(), Piece::new::<Noted>(0));
    piece.set_loop(1.0).unwrap();
    let error = piece.save(desk.path("frames/")).unwrap_err().to_string();
    assert!(error.contains("no more"), "{error}");
    assert_eq!(desk.list("frames").iter().filter(|name| name.ends_with(".png")).count(), 30);
    let cameras = rayon::current_num_threads().min(58);
    assert!(STARTS.load(Ordering::Relaxed) <= cameras);
    let threads: HashSet<_> = THREADS.lock().unwrap().iter().copied().collect();
    assert!(threads.len() >= cameras.min(28), "{threads:?}");
}
