//! Nothing leaves a piece unless the artist removes it.

use std::sync::Arc;

use super::bench::*;
use crate::live::browse::Choice;
use crate::live::command::Command;
use crate::live::stage::Move;
use crate::math::Point;
use crate::piece::{Edit, Piece};
use crate::sketch::{Catalog, Preset, Value};
use crate::timeline::Sound;

/// With a song of ten seconds, and a look that has another seed.
fn opened(rest: &str, catalog: Catalog) -> Bench {
    let text = format!("sketch = 'specks'\nseed = 1\n{rest}\n[looks.2]\nseed = 4\nfade = 0.5");
    let mut piece = Piece::parse(&text, "a".as_ref(), &catalog).unwrap();
    piece.sound = Some(Sound { steps: Arc::new(vec![[9; 5]; 600]), ..Sound::default() });
    Bench::new(catalog, |setup| setup.piece = piece)
}

fn saved(bench: &mut Bench) -> Piece {
    bench.send([Command::SavePiece]);
    let name = bench.said.last().unwrap().strip_prefix("saved ").unwrap().to_owned();
    let piece = bench.open(&name, &catalog::<Specks>());
    assert!(drawn(&piece, piece.moment() as u32) == bench.pixels());
    piece
}

fn seeds(piece: &Piece) -> Vec<u32> {
    [piece.seed].into_iter().chain(piece.events.iter().filter_map(|event| event.seed)).collect()
}

#[test]
fn a_cut_keeps_all_before_it_through_any_change() {
    let mut bench = opened("", catalog::<Specks>());
    bench.play(20);
    let before = bench.pixels();
    bench.send([Command::Make(Move::Recall(1))]);
    bench.play(10);
    bench.send([Command::Pause]);
    bench.set("count", "90");
    bench.set("key", "2");
    bench.send([Command::Seed(Some(5)), Command::Pause]);
    bench.play(5);
    bench.send([Command::Seed(Some(6))]);
    bench.play(5);
    let piece = saved(&mut bench);
    assert_eq!((seeds(&piece), piece.step), (vec![1, 5, 6], Some(bench.status.position.into())));
    assert!(bench.status.position >= 40);
    assert!(drawn(&piece, 20) == before && piece.sound.unwrap().start == 0);
}

#[test]
fn a_change_on_the_way_back_leaves_other_later_changes() {
    let later = "[[events]]\nstep = 20\nset = { count = 9, fade = 0.6 }\n[[events]]\nstep = 30\nseed = 2\nset.count = 8";
    let mut bench = opened(later, catalog::<Specks>());
    bench.play(5);
    bench.set("count", "70");
    for (steps, count, fade) in [(20, "70", "0.6"), (10, "8", "0.6")] {
        bench.play(steps);
        assert_eq!([bench.setting("count"), bench.setting("fade")], [count, fade]);
    }
    assert_eq!(seeds(&saved(&mut bench)), [1, 2]);
}

#[test]
fn a_paused_picture_stays_stirred_when_the_pointer_goes_to_a_slider() {
    let (mut bench, place) = (Bench::specks(), Point::new(40.0, 30.0));
    bench.send([Command::Pointer(Some(place))]);
    bench.play(10);
    bench.send([Command::Pause, Command::Pointer(None)]);
    bench.set("count", "90");
    let stirred =
        "sketch = 'specks'\nseed = 1\nparams.count = 90\n[[events]]\nstep = 1\npointer = [40, 30]";
    assert!(bench.pixels() == drawn(&Piece::from_toml::<Specks>(stirred).unwrap(), 10));
    assert_eq!(saved(&mut bench).events.last().unwrap().pointer, Some(None));
}

#[test]
fn keyframes_outlast_a_change_and_a_new_seed() {
    let mut bench = opened("[[keyframes]]\nat = 1\nset.count = 100", catalog::<Specks>());
    bench.play(10);
    bench.send([Command::Pause]);
    bench.set("count", "5");
    bench.send([Command::Pause]);
    bench.play(5);
    bench.set("count", "7");
    bench.play(5);
    bench.send([Command::Seed(Some(2))]);
    bench.play(5);
    assert_eq!(keys_of(&saved(&mut bench), 1), [(10, "5".into()), (60, "100".into())]);
    assert_eq!(bench.setting("count"), "7");
    bench.send([Command::Reset]);
    assert!(bench.status.plan.keyframes.is_empty() && bench.setting("count") == "40");
}

#[test]
fn a_preset_keeps_the_song_and_an_aspect_that_was_chosen() {
    let presets = [
        ("square", "sketch = 'specks'\ncanvas = [60, 60]"),
        ("wide", "sketch = 'specks'\ncanvas = [80, 20]"),
    ];
    let presets = presets.map(|(name, text)| Preset { name, text });
    let catalog = Catalog { presets: presets.into(), ..catalog::<Specks>() };
    let mut bench = opened("drive.count = '9 + 50*bass'", catalog);
    for (command, canvas) in [
        (Command::Choose(Choice::Preset(presets[0])), [60, 60]),
        (Command::Choose(Choice::Preset(presets[1])), [80, 20]),
        (Command::Aspect(Some("1:4".into())), [20, 80]),
        (Command::Choose(Choice::Preset(presets[0])), [30, 120]),
    ] {
        bench.send([command]);
        let plan = &bench.status.plan;
        assert_eq!(plan.canvas, canvas);
        assert!(plan.sound.is_some() && plan.drives.len() == 1, "{canvas:?}");
    }
}

#[test]
fn replacing_the_value_that_rules_leaves_every_other_change() {
    let changes = "[[events]]\nstep = 10\nset.count = 9\n[[events]]\nstep = 20\nset.count = 8";
    let mut bench = opened(changes, catalog::<Specks>());
    for (step, count) in [(5, 70), (15, 60)] {
        bench.send([Command::RestAt(step)]);
        bench.edit(Edit::Replace(1, Value::Integer(count)));
    }
    let timeline = saved(&mut bench).timeline();
    assert_eq!([0, 10, 20].map(|step| timeline.settings(step)[1].to_string()), ["70", "60", "8"]);
}
