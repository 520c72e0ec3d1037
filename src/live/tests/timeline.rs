//! Seeking, keyframes, drives and the range.

use super::bench::*;
use crate::live::command::Command;
use crate::piece::{Edit, Item, ItemEdit, KeyEdit, Lane, Piece};
use crate::sketch::Value;
use crate::timeline::Ease;

const COUNT: usize = 1;

fn typed(rest: &str) -> Piece {
    Piece::from_toml::<Specks>(&format!("sketch = 'specks'\nseed = 1\n{rest}")).unwrap()
}

fn key(bench: &mut Bench, at: u32, edit: KeyEdit) {
    bench.edit(Edit::Key { index: COUNT, at, edit });
}

#[test]
fn any_moment_can_be_sought_and_what_was_performed_is_there_again() {
    let mut bench = Bench::specks();
    bench.play(10);
    bench.set("count", "90");
    bench.send([Command::Seek(500), Command::Pause]);
    let piece = typed("[[events]]\nstep = 11\nset.count = 90");
    for (command, step, count) in [
        (Command::StepBack, 499, "90"),
        (Command::Seek(11), 11, "90"),
        (Command::StepBack, 10, "40"),
        (Command::Seek(0), 0, "40"),
        (Command::StepBack, 0, "40"),
    ] {
        bench.send([command]);
        assert!(bench.pixels() == drawn(&piece, step) && bench.setting("count") == count, "{step}");
    }
    bench.edit(Edit::Settle);
    assert!(bench.status.performed.is_none());
    assert!(bench.pixels() == drawn(&typed("params.count = 90"), 0));
}

#[test]
fn keys_are_added_moved_eased_and_deleted_and_each_is_undone() {
    let mut bench = Bench::specks();
    bench.play(3);
    bench.set("count", "10");
    bench.play(3);
    bench.send([Command::Pause, Command::Seek(15)]);
    let mut seen = vec![bench.pixels()];
    let keyed = |at, edit| Edit::Key { index: 1, at, edit };
    for (edit, keys) in [
        (keyed(30, KeyEdit::Set(Value::Integer(100))), "at = 0.5, set.count = 100"),
        (
            Edit::Items(ItemEdit::Move(vec![Item::at(Lane::Keys(1), 30)], 30)),
            "at = 1, set.count = 100",
        ),
        (keyed(60, KeyEdit::Ease(Ease::Out)), "at = 1, set.count = 100, ease = 'out'"),
        (keyed(60, KeyEdit::Set(Value::Integer(50))), "at = 1, set.count = 50, ease = 'out'"),
        (keyed(60, KeyEdit::Delete), "at = 1, set.count = 10"),
    ] {
        bench.edit(edit);
        seen.push(bench.pixels());
        let piece = typed(&format!("params.count = 10\nkeyframes = [{{ {keys} }}]"));
        assert!(bench.pixels() == drawn(&piece, 15), "{keys}");
    }
    for pixels in seen.iter().rev().skip(1) {
        bench.send([Command::Undo]);
        assert!(bench.pixels() == *pixels);
    }
    bench.send([Command::Redo]);
    assert!(bench.pixels() == seen[1] && seen[1] != seen[2] && seen[2] != seen[3]);
    bench.send([Command::Pause]);
    bench.set("count", "3");
    bench.send([Command::RestAt(15)]);
    bench.edit(Edit::Settle);
    assert!(bench.pixels() == seen[1]);
}

#[test]
fn a_loop_s_keys_are_kept_closed() {
    let mut bench = Bench::new(catalog::<Specks>(), |setup| setup.piece.set_loop(1.0).unwrap());
    let keys = |bench: &Bench| keys_of(&bench.status.plan, COUNT);
    key(&mut bench, 30, KeyEdit::Set(Value::Integer(100)));
    key(&mut bench, 0, KeyEdit::Set(Value::Integer(5)));
    assert_eq!(keys(&bench), [(0, "5".into()), (30, "100".into()), (60, "5".into())]);
    [0, 30].into_iter().for_each(|at| key(&mut bench, at, KeyEdit::Delete));
    bench.send([Command::StepBack]);
    assert!(keys(&bench).is_empty() && bench.status.position == 59 && bench.said.is_empty());
}

#[test]
fn a_drive_moves_the_status_outlasts_its_slider_and_goes_with_a_reset() {
    let mut bench = Bench::specks();
    let drive = bench.status.sketch.specs[COUNT].parse_drive("count + 60*t").unwrap();
    bench.edit(Edit::Drive(COUNT, drive));
    bench.play(12);
    bench.send([Command::Pause]);
    bench.set("count", "5");
    assert_eq!(bench.status.driven[COUNT], Value::Integer(17));
    let driven = drawn(&typed("drive.count = '5 + 60*t'"), 12);
    assert!(bench.pixels() == driven);
    bench.send([Command::Reset]);
    assert!(bench.pixels() == drawn(&typed(""), 12));
    bench.send([Command::Undo]);
    assert!(bench.pixels() == driven);
}

#[test]
fn the_range_outlasts_changes_and_is_recorded_to_the_frame() {
    let mut bench = Bench::specks();
    bench.edit(Edit::Range(Some([20, 30])));
    bench.send([Command::Pause, Command::Seed(Some(4))]);
    bench.set("count", "70");
    bench.send([Command::SavePiece, Command::RecordRange]);
    bench.play(4);
    bench.send([Command::Seek(0)]);
    key(&mut bench, 0, KeyEdit::Delete);
    assert_eq!(bench.said.iter().filter(|said| said.contains("stop recording first")).count(), 2);
    bench.set("fade", "0.9");
    bench.play(20);
    assert!(!bench.status.playing && bench.status.recorded.is_none());
    bench.assert_take("out/specks-0002", &catalog::<Specks>(), 20..30);
    assert_eq!(bench.open("out/specks-0001.toml", &catalog::<Specks>()).frames(), 20..30);
}

/// It has set `count` at steps 6 and 12, and is back at step 2.
fn rewound() -> (Bench, Piece) {
    let mut bench = Bench::specks();
    for count in ["60", "90"] {
        bench.play(5);
        bench.set("count", count);
        bench.play(1);
    }
    bench.send([Command::Seek(2)]);
    let performed = bench.engine.session.piece().clone();
    (bench, performed)
}

#[test]
fn a_piece_that_is_saved_from_an_earlier_moment_keeps_what_comes_later() {
    let (mut bench, performed) = rewound();
    bench.edit(Edit::Range(Some([1, 30])));
    bench.send([Command::SavePiece]);
    let saved = bench.open("out/specks-0001.toml", &catalog::<Specks>());
    assert!(saved.events == performed.events && saved.events.len() == 2);
    assert_eq!((saved.step, saved.frames()), (Some(2.0), 1..30));
}

#[test]
fn a_change_that_replaces_later_ones_says_so_and_is_undone_whole() {
    let (mut bench, performed) = rewound();
    bench.engine.controllers.inbox.hear([200; 5]);
    bench.play(1);
    assert!(bench.engine.session.piece().events == performed.events);
    bench.set("count", "45");
    bench.play(20);
    assert!(bench.setting("count") == "45" && bench.said[0].contains("Undo brings them back"));
    bench.send([Command::Undo]);
    bench.play(20);
    assert!(bench.pixels() == drawn(&performed, bench.status.position));
    assert!(bench.setting("count") == "90");
}
