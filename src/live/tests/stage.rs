//! Looks, glides and the blackout.

use super::bench::*;
use crate::live::command::Command;
use crate::live::stage::{Move, Timing};
use crate::piece::Piece;
use crate::prelude::*;
use crate::sketch::{Catalog, Entry};
use crate::test_support::stateless_sketch;

params! {
    pub struct Pattern {
        /// It moves the picture smoothly.
        light: f32 = 0.2, 0.0..=1.0;
        /// Any change to it gives another picture.
        shuffle: f32 = 0.0, 0.0..=1.0;
        /// It does nothing until it passes 0.8.
        flip: f32 = 0.0, 0.0..=1.0;
        cells: u32 = 4, 1..=20;
        tint: Color = "#ffffff";
    }
}

stateless_sketch! {
    Tiles { name: "tiles", canvas: [60, 60], params: Pattern, memory: Memory::NONE }

    fn draw(cx, p, canvas) {
        let mut random = cx.random(u64::from(p.shuffle.to_bits()) + u64::from(p.flip > 0.8));
        let side = 60.0 / p.cells as f32;
        for cell in 0..p.cells * p.cells {
            let corner = Point::new((cell % p.cells) as f32, (cell / p.cells) as f32) * side;
            let color = BLACK.mix(p.tint, 0.3 + 0.35 * (p.light + random.unit()));
            canvas.rect(corner, Point::new(side, side), Fill::from(color));
        }
    }
}

stateless_sketch! {
    /// It paints its ground once.
    Primed { name: "primed", canvas: [8, 8], params: Pattern, memory: Memory::UNKNOWN }

    fn draw(cx, _, canvas) {
        if cx.step() == 0 {
            canvas.rect(Point::ZERO, cx.size(), WHITE);
        }
    }
}

pub fn performing(catalog: Catalog, text: &str, timing: Timing) -> Bench {
    let text = format!("sketch = '{}'\nseed = 1\n{text}", catalog.sketches[0].name);
    let piece = Piece::parse(&text, "set.toml".as_ref(), &catalog).unwrap();
    Bench::new(catalog, |setup| (setup.piece, setup.timing) = (piece, timing))
}

pub fn gliding(glide: u32) -> Timing {
    Timing { glide, cycle: None }
}

pub fn change(a: &[u8], b: &[u8]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

impl Bench {
    fn recall(&mut self, number: usize) {
        self.send([Command::Make(Move::Recall(number - 1))]);
    }

    fn black_out(&mut self) {
        self.send([Command::Make(Move::Blackout(None))]);
    }

    /// Plays, and returns the most that one step has changed the picture.
    pub fn largest_step(&mut self, steps: u32) -> f64 {
        let step = |_| {
            let before = self.pixels();
            self.play(1);
            change(&before, &self.pixels())
        };
        (0..steps).map(step).fold(0.0, f64::max)
    }

    fn is_black(&self) -> bool {
        self.pixels().as_chunks().0.iter().all(|pixel| *pixel == [0, 0, 0, 255])
    }
}

const SET: &str = "[looks.1]\nseed = 1\n[looks.2]\nseed = 2\nfade = 0.1\ndrift = 0.02\n\
    [looks.3]\ncount = 90\nfinish.bloom = 0.5\n[looks.4]\nfade = 0.6";

#[test]
fn a_take_of_recalls_glides_and_blackouts_draws_its_frames_again() {
    let mut bench = performing(catalog::<Specks>(), SET, gliding(20));
    bench.play(5);
    bench.send([Command::Record]);
    for (number, steps) in [(2, 30), (3, 7), (1, 4), (4, 25), (2, 3)] {
        bench.recall(number);
        bench.play(steps);
    }
    bench.black_out();
    bench.send([Command::Seed(Some(9))]);
    bench.play(61);
    assert!(bench.is_black());
    bench.black_out();
    bench.send([Command::Time(gliding(0))]);
    bench.recall(1);
    bench.play(20);
    bench.send([Command::Undo]);
    bench.play(5);
    assert_eq!((bench.status.seed, bench.setting("fade").as_str()), (9, "0.1"));
    bench.send([Command::Record]);
    bench.assert_take("out/specks-0001", &catalog::<Specks>(), 5..161);
}

#[test]
fn no_step_of_a_glide_is_a_tenth_of_the_jump() {
    for (look, dissolves) in [
        ("light = 1", false),
        ("tint = '#ff4000'", false),
        ("seed = 2", false),
        ("cells = 9", false),
        ("seed = 2\nlight = 0.9", false),
        ("shuffle = 1", true),
        ("flip = 1", true),
        ("seed = 2\nshuffle = 1\nfinish.exposure = -1", true),
    ] {
        let [mut plain, mut glided] = [0, 120].map(|glide| {
            performing(catalog::<Tiles>(), &format!("[looks.1]\n{look}"), gliding(glide))
        });
        plain.recall(1);
        glided.recall(1);
        let (jump, step) = (plain.largest_step(1), glided.largest_step(121));
        assert!(jump > 5.0 && step < jump / 10.0, "{look}: {step} of {jump}");
        assert!(plain.pixels() == glided.pixels(), "{look}");
        assert_eq!(glided.engine.session.piece().events[0].dissolve, dissolves, "{look}");
    }
}

#[test]
fn a_new_glide_starts_from_where_the_last_had_got_to() {
    let looks = "[looks.1]\nlight = 1\n[looks.2]\nlight = 0";
    let mut bench = performing(catalog::<Tiles>(), looks, gliding(120));
    bench.recall(1);
    bench.play(60);
    bench.recall(2);
    bench.play(2);
    let light: f32 = bench.setting("light").parse().unwrap();
    assert!((light - 0.6).abs() < 0.001, "{light}");

    // More seeds than can show at once.
    let with = |seed| drawn(&Piece::new::<Tiles>(seed), 0);
    let jump = change(&with(1), &with(2));
    for seed in 2..14 {
        bench.send([Command::Seed(Some(seed))]);
        let step = bench.largest_step(20);
        assert!(step < jump / 10.0, "{step} of {jump}");
    }
    assert_eq!(bench.engine.session.piece().events.len(), 14);
}

#[test]
fn a_sketch_that_keeps_its_past_starts_from_its_first_step() {
    let mut bench = performing(catalog::<Primed>(), "[looks.1]\ncells = 9", gliding(10));
    bench.play(5);
    bench.recall(1);
    assert_eq!((bench.largest_step(20), bench.setting("cells").as_str()), (0.0, "9"));
}

#[test]
fn looks_are_stored_saved_and_undone_without_touching_the_picture() {
    let mut bench = Bench::specks();
    bench.recall(5);
    assert_eq!(bench.said, ["look 5 is empty; Ctrl+5 stores one"]);
    bench.set("count", "77");
    bench.send([Command::Make(Move::Store(4))]);
    bench.play(3);
    bench.send([Command::Undo]);
    assert!(bench.status.plan.looks[4].is_none() && bench.status.position == 3);
    let mut untouched = Bench::specks();
    untouched.set("count", "77");
    untouched.play(3);
    assert!(bench.pixels() == untouched.pixels());
    bench.send([Command::Redo, Command::Seed(Some(8))]);
    bench.set("count", "5");
    bench.send([Command::SavePiece]);
    let saved = bench.open("out/specks-0001.toml", &catalog::<Specks>());

    let mut later = Bench::new(catalog::<Specks>(), |setup| setup.piece = saved);
    later.recall(5);
    assert_eq!((later.status.seed, later.setting("count").as_str()), (1, "77"));
    while later.status.staging.thumbnails[4].is_none() {
        assert!(later.now.elapsed().as_secs() < 30);
        later.send([]);
    }
    assert_eq!(later.status.staging.thumbnails.iter().flatten().count(), 1);
}

#[test]
fn a_blackout_outlasts_whatever_is_changed_under_it() {
    let both = Catalog::of([Entry::of::<Tiles>(), Entry::of::<Specks>()]);
    for text in ["", "step = 4", "loop = 1"] {
        let mut bench = performing(both.clone(), text, gliding(0));
        let before = bench.pixels();
        bench.black_out();
        assert!(bench.largest_step(62) < 3.0 && bench.is_black(), "{text}");
        let switch = |name: &str| Command::Sketch(name.into());
        for command in [Command::Restart, Command::Pause, switch("specks"), switch("tiles")] {
            bench.send([command]);
            bench.play(1);
            assert!(bench.is_black() && bench.status.staging.is_black, "{text}");
        }
        bench.black_out();
        assert!(bench.largest_step(62) < 3.0 && bench.pixels() == before, "{text}");
    }
}

#[test]
fn a_recording_can_start_in_a_blackout_that_began_while_paused() {
    let mut bench = performing(catalog::<Tiles>(), "step = 4", gliding(0));
    bench.black_out();
    bench.play(62);
    bench.send([Command::Record, Command::Pause]);
    bench.black_out();
    bench.play(9);
    bench.send([Command::Record]);
    bench.assert_take("out/tiles-0001", &catalog::<Tiles>(), 4..15);
    let first = pixels_of(&bench.path("out/tiles-0001/00004.png"));
    assert!(first[..4] == [0, 0, 0, 255] && !bench.is_black());
}

#[test]
fn another_sketch_fades_in_on_screen() {
    let both = Catalog::of([Entry::of::<Tiles>(), Entry::of::<Primed>()]);
    let [mut plain, mut glided] =
        [0, 120].map(|glide| performing(both.clone(), "", gliding(glide)));
    let before = plain.pixels();
    plain.send([Command::Sketch("primed".into())]);
    glided.send([Command::Sketch("primed".into())]);
    let jump = change(&before, &plain.pixels());
    assert!(glided.pixels() == before && glided.largest_step(122) < jump / 10.0);
    assert!(glided.pixels() == plain.pixels());
}

#[test]
fn a_grid_does_not_pause_the_stage() {
    let mut bench = Bench::specks();
    bench.send([Command::OnStage(true), Command::Browse(Some(crate::live::Collection::Seeds))]);
    assert!(bench.status.playing && bench.status.grid.is_some());
}

#[test]
fn another_look_plays_on_after_a_failure() {
    let mut bench = performing(catalog::<Brittle>(), "[looks.1]\nseed = 2", gliding(0));
    bench.play(12);
    assert!(!bench.status.playing);
    bench.recall(1);
    bench.play(3);
    assert!(bench.status.playing && bench.status.seed == 2);
}

#[test]
fn a_stage_that_is_filled_stays_filled() {
    let both = Catalog::of([Entry::of::<Tiles>(), Entry::of::<Specks>()]);
    let mut bench = performing(both, "", gliding(0));
    let switch = Command::Sketch("specks".into());
    bench.send([Command::OnStage(true), Command::Resize([90, 90]), switch]);
    assert_eq!((bench.status.canvas, bench.picture.unwrap().size), ([69, 69], [90, 90]));
}
