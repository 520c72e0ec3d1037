use std::time::Duration;

use super::bench::*;
use crate::live::command::Command;
use crate::live::pace::STEP;
use crate::piece::Piece;
use crate::player::Player;
use crate::prelude::*;
use crate::sketch::{Catalog, Entry};
use crate::test_support::stateless_sketch;

#[test]
fn it_keeps_sixty_steps_a_second_and_slows_down_when_it_is_late() {
    let mut bench = Bench::specks();
    bench.play(1);
    let start = bench.status.position;
    (0..1000).for_each(|_| bench.wait(Duration::from_millis(1)));
    assert_eq!(bench.status.position - start, 60);
    (0..30).for_each(|_| bench.wait(2 * STEP));
    assert_eq!(bench.status.position - start, 120);
    bench.wait(Duration::from_secs(10));
    assert!((123..=125).contains(&(bench.status.position - start)));
    bench.send([Command::Pause]);
    let paused = bench.status.position;
    bench.play(50);
    assert!(bench.status.position == paused);
    assert!(bench.pixels() == drawn(&Piece::new::<Specks>(1), paused));
}

#[test]
fn a_change_while_paused_replays_the_moment_and_undo_brings_the_picture_back() {
    let mut bench = Bench::specks();
    bench.play(100);
    bench.send([Command::Pause]);
    let before = bench.pixels();
    bench.tick([Command::Seed(Some(2))]);
    let progress: Vec<_> =
        std::iter::from_fn(|| bench.tick([]).then(|| bench.status.replay.unwrap())).collect();
    assert!(progress.len() > 90 && progress.is_sorted() && bench.status.replay.is_none());
    bench.set("count", "90");
    let mut piece = Piece::new::<Specks>(2);
    piece.set("count", "90").unwrap();
    assert!(bench.pixels() == drawn(&piece, 100));
    bench.send([Command::Undo, Command::Undo]);
    assert!(bench.pixels() == before && !bench.status.can_undo);
    bench.send([Command::Undo, Command::Redo, Command::Redo]);
    assert!(bench.pixels() == drawn(&piece, 100) && bench.said == ["nothing to undo"]);
}

#[test]
fn a_take_has_every_step_however_late_or_fast_they_come() {
    let mut bench = Bench::specks();
    bench.play(5);
    bench.send([Command::Record]);
    bench.set("fade", "0.1");
    bench.play(3);
    bench.send([Command::Seed(Some(8)), Command::Pointer(Some(Point::new(30.0, 30.0)))]);
    bench.wait(10 * STEP);
    bench.send([Command::Undo, Command::Pause]);
    let recorded = bench.status.recorded.unwrap();
    bench.send(vec![Command::Step; 4]);
    assert_eq!(bench.status.recorded, Some(recorded + 4));
    bench.send([Command::Record]);
    bench.assert_take("out/specks-0001", &catalog::<Specks>(), 5..9 + recorded);
}

#[test]
fn steps_that_come_with_the_end_of_a_recording_are_in_it() {
    let mut bench = Bench::specks();
    bench.play(5);
    bench.send([Command::Pause, Command::Record]);
    bench.send([Command::Step, Command::Step, Command::Step, Command::Record]);
    assert_eq!(bench.status.recorded, None);
    bench.assert_take("out/specks-0001", &catalog::<Specks>(), 5..9);
}

#[test]
fn saving_during_a_replay_saves_the_moment_that_is_coming() {
    let mut bench = Bench::specks();
    bench.play(40);
    let (reseed, save) = (Command::Seed(Some(5)), Command::SavePicture);
    bench.send([Command::Pause, save.clone(), reseed, save]);
    bench.finish_files();
    for (name, seed) in [("out/specks-0001.png", 1), ("out/specks-0002.png", 5)] {
        assert!(pixels_of(&bench.path(name)) == drawn(&Piece::new::<Specks>(seed), 40));
        assert_eq!(bench.open(name, &catalog::<Specks>()).seed, seed);
    }
}

fn save(bench: &mut Bench, text: &str) {
    std::fs::write(bench.path("a.toml"), format!("sketch = 'specks'\n{text}")).unwrap();
    bench.play(12);
}

#[test]
fn saving_a_followed_file_applies_only_what_the_edit_changed() {
    let mut bench = Bench::specks();
    save(&mut bench, "seed = 3\n[params]\ncount = 7");
    let open = Command::Open(bench.path("a.toml"));
    bench.send([open, Command::Seed(Some(9)), Command::Aspect(Some("1:1".into()))]);
    bench.set("count", "70");
    bench.set("fade", "0.5");
    bench.send([Command::Record]);
    let state = |bench: &Bench| {
        let values = ["count", "fade", "lifetime"].map(|name| bench.setting(name)).join(" ");
        (bench.status.seed, bench.status.canvas[0], values, bench.status.recorded.is_some())
    };
    save(&mut bench, "seed = 3 # touched\n[params]\ncount = 7");
    assert_eq!(state(&bench), (9, 69, "70 0.5 20".into(), true));
    save(&mut bench, "seed = 3\n[params]\ncount = 8\nlifetime = 9");
    assert_eq!(state(&bench), (9, 69, "8 0.5 9".into(), true));
    let eased = "[[keyframes]]\nat = 0.05\nset = { lifetime = 30 }";
    save(&mut bench, &format!("seed = 3\n[params]\ncount = 8\nlifetime = 9\n{eased}"));
    bench.play(9);
    assert_eq!(state(&bench), (9, 69, "8 0.5 30".into(), false));
}

#[test]
fn undo_brings_keyframes_back() {
    for pause in [false, true] {
        let mut bench = Bench::specks();
        save(&mut bench, "[[keyframes]]\nat = 1\nset = { count = 100, fade = 0.9 }");
        bench.send([Command::Open(bench.path("a.toml"))]);
        let eased = bench.open("a.toml", &catalog::<Specks>());
        bench.play(10);
        bench.send(pause.then_some(Command::Pause));
        bench.set("count", "5");
        bench.send(pause.then_some(Command::Pause));
        bench.play(10);
        bench.send([Command::Record]);
        bench.send([Command::Undo]);
        assert!(bench.said.last().unwrap().contains("stop recording"));
        assert!(bench.status.recorded.is_some());
        bench.send([Command::Record, Command::Undo]);
        bench.play(50);
        assert!(bench.setting("count") == "100");
        assert!(bench.pixels() == drawn(&eased, bench.status.position));
        bench.send([Command::Redo]);
        // While it was paused, the change made a keyframe.
        let count = bench.status.sketch.index_of("count").unwrap();
        let keyframes = bench.engine.session.piece().keys(count).len();
        let expected = if pause { ("100", 2) } else { ("5", 1) };
        assert_eq!((&*bench.setting("count"), keyframes), expected);
    }
}

#[test]
fn a_resize_keeps_playing_until_the_new_size_has_caught_up() {
    let mut bench = Bench::specks();
    bench.play(200);
    bench.tick([Command::Resize([160, 120])]);
    let (start, mut pictures) = (bench.status.position, 0);
    // A clock so fast that there is never time to spare.
    while bench.picture.as_ref().is_none_or(|picture| picture.size == [80, 60]) {
        pictures += u32::from(bench.picture.take().is_some());
        bench.now += STEP;
        bench.tick((pictures == 5).then_some(Command::Pointer(Some(Point::new(9.0, 9.0)))));
        assert!(bench.status.position < 1000 && bench.status.replay.is_none());
    }
    assert!(pictures > 20 && bench.status.position > start + 20);
    let mut player = Player::new(bench.engine.session.piece(), [160, 120]).unwrap();
    player.seek(bench.status.position).unwrap();
    assert!(bench.pixels() == player.pixels());
    bench.tick([Command::Resize([40, 30])]);
    bench.send([Command::Record]);
    assert_eq!(bench.picture.as_ref().unwrap().size, [40, 30]);
}

stateless_sketch! { Plain { name: "plain", params: (), memory: Memory::UNKNOWN } }

#[test]
fn each_sketch_keeps_its_values_and_says_whether_it_can_be_stirred() {
    let mut bench = Bench::new(Catalog::of([Entry::of::<Specks>(), Entry::of::<Plain>()]), |_| ());
    bench.send([Command::Aspect(Some("1:1".into()))]);
    bench.set("count", "77");
    bench.send([Command::Sketch("plain".into())]);
    assert!(bench.status.canvas == [69, 69] && !bench.status.stirs);
    bench.send([Command::Aspect(None), Command::Sketch("specks".into())]);
    assert!(bench.status.canvas == [69, 69]);
    assert!(bench.setting("count") == "77" && bench.status.stirs);
}

#[test]
fn an_opened_file_is_followed_and_a_broken_one_changes_nothing() {
    let mut bench = Bench::specks();
    save(&mut bench, "seed = 3");
    bench.send([Command::Open(bench.path("a.toml")), Command::Record]);
    save(&mut bench, "seed = 44");
    assert!(bench.status.seed == 44 && bench.status.recorded > Some(9));
    save(&mut bench, "seed = 5\n[params]\nfdae = 1");
    let message = bench.status.message.clone().unwrap();
    assert!(message.is_error && message.text.contains("a.toml:4") && bench.status.seed == 44);
    assert!(bench.status.playing && bench.status.position >= 12);
}

#[test]
fn the_latest_piece_is_kept_each_second_and_at_the_end() {
    let mut bench = Bench::specks();
    bench.play(55);
    assert!(!bench.path("latest.toml").exists());
    bench.play(10);
    assert!(bench.open("latest.toml", &catalog::<Specks>()).step > Some(55.0));
    bench.send([Command::Seed(Some(77))]);
    let latest = bench.path("latest.toml");
    bench.engine.finish();
    assert_eq!(Piece::read(&latest, &catalog::<Specks>()).unwrap().seed, 77);
}

#[test]
fn a_panic_pauses_and_leaves_a_whole_take_and_the_last_picture() {
    let mut bench = Bench::new(catalog::<Brittle>(), |_| ());
    bench.send([Command::Record]);
    bench.play(20);
    assert!(!bench.status.playing && bench.said.iter().any(|said| said.contains("too far")));
    bench.send([Command::SavePicture]);
    bench.assert_take("out/specks-0001", &catalog::<Brittle>(), 0..10);
    assert_eq!(bench.open("out/specks-0002.png", &catalog::<Brittle>()).step, Some(9.0));
    assert!(pixels_of(&bench.path("out/specks-0002.png")) == drawn(&Piece::new::<Brittle>(1), 9));
}
