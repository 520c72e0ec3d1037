//! Editing the timeline's items.

use std::sync::Arc;

use super::bench::*;
use crate::live::TimelineCommand;
use crate::live::command::Command;
use crate::live::stage::Move;
use crate::piece::{Edit, FOR_EVER, Item, ItemEdit, Lane, Piece, Subject};
use crate::timeline::Sound;

const COUNT: Lane = Lane::Live(Subject::Parameter(1));
const TAKE: &str = "sketch = 'specks'\nseed = 1\nkeyframes = [{ at = 0.5, set.fade = 0.9 }]
events = [{ step = 10, set.count = 9, pointer = [5, 5] }, { step = 12, set.count = 8 }, { step = 100, pointer = false },
    { step = 120, seed = 2 }, { step = 120, set.lifetime = 5 }, { step = 200, set.count = 7 }]";

fn parsed(text: &str) -> Piece {
    Piece::parse(text, "a".as_ref(), &catalog::<Specks>().with_bundled_layers()).unwrap()
}

fn opened(piece: Piece) -> Bench {
    let mut bench =
        Bench::new(catalog::<Specks>().with_bundled_layers(), |setup| setup.piece = piece);
    bench.send([Command::RestAt(0)]);
    bench
}

impl Bench {
    fn items(&self) -> Vec<(Lane, [u32; 2])> {
        self.status.items.all.iter().map(|item| (item.lane, item.steps)).collect()
    }

    fn cuts(&self) -> Vec<u32> {
        self.items().iter().filter(|item| item.0 == Lane::Cuts).map(|item| item.1[0]).collect()
    }
}

#[test]
fn a_drag_a_stir_and_a_cut_with_its_values_are_one_item_each_also_as_they_are_performed() {
    let mut bench = opened(parsed(TAKE));
    assert_eq!(
        bench.items(),
        [
            (COUNT, [10, 12]),
            (Lane::Live(Subject::Pointer), [10, 100]),
            (Lane::Cuts, [120; 2]),
            (COUNT, [200; 2])
        ]
    );
    bench.send([Command::Seek(209), Command::Pause]);
    bench.set("count", "50");
    bench.play(2);
    assert!(matches!(bench.items()[3..], [(COUNT, [200, 210..=212])]), "{:?}", bench.items());
}

#[test]
fn items_move_together_as_if_they_had_been_typed_there_and_undo_brings_them_back() {
    let mut bench = opened(parsed(TAKE));
    let items =
        vec![bench.status.items.all[0], Item::at(Lane::Cuts, 120), Item::at(Lane::Keys(3), 30)];
    bench.edit(Edit::Items(ItemEdit::Move(items, 30)));
    let typed = TAKE
        .replace("0.5", "1.0")
        .replace("120", "150")
        .replace("step = 12,", "step = 42,")
        .replace(
            "set.count = 9, pointer = [5, 5] }",
            "pointer = [5, 5] }, { step = 40, set.count = 9 }",
        );
    assert_eq!(bench.engine.session.piece().to_string(), parsed(&typed).to_string());
    bench.send([Command::Undo]);
    assert_eq!(bench.engine.session.piece().to_string(), parsed(TAKE).to_string());
}

#[test]
fn a_live_change_that_is_moved_onto_a_cut_stays_an_item_also_once_it_is_saved() {
    let mut bench = opened(parsed(TAKE));
    bench.edit(Edit::Items(ItemEdit::Move(vec![Item::at(COUNT, 200)], -80)));
    let reopened = opened(parsed(&bench.engine.session.piece().to_string()));
    for mut bench in [bench, reopened] {
        assert_eq!(bench.items()[2..], [(COUNT, [120; 2]), (Lane::Cuts, [120; 2])]);
        bench.send([Command::Seek(120)]);
        assert_eq!((bench.status.seed, &*bench.setting("count")), (2, "7"));
    }
}

#[test]
fn a_copy_is_pasted_elsewhere_and_deleting_takes_only_what_was_chosen() {
    let mut bench = opened(parsed(TAKE));
    let cut = Item::at(Lane::Cuts, 120);
    bench.send(
        [TimelineCommand::Copy(vec![cut]), TimelineCommand::Paste(-60)].map(Command::Timeline),
    );
    bench.edit(Edit::Items(ItemEdit::Delete(vec![cut, bench.status.items.all[1]])));
    assert_eq!(bench.items(), [(COUNT, [10, 12]), (Lane::Cuts, [60; 2]), (COUNT, [200; 2])]);
    bench.send([Command::Seek(60)]);
    assert_eq!((bench.status.seed, &*bench.setting("lifetime")), (2, "5"));
}

#[test]
fn cuts_fall_on_the_beats_of_the_range_and_the_range_repeats() {
    let beat = |step: usize| [0, 0, 0, 0, if step % 30 == 10 { 255 } else { 100 }];
    let sound = Sound { steps: Arc::new((0..600).map(beat).collect()), ..Sound::default() };
    let mut bench = opened(Piece { sound: Some(sound), ..Piece::new::<Specks>(1) });
    for (end, cuts) in [(170, &[100][..]), (200, &[100, 160])] {
        bench.edit(Edit::Range(Some([30, end])));
        bench.send([Command::Timeline(TimelineCommand::CutOnBeats(2))]);
        assert_eq!(bench.cuts(), cuts);
    }

    bench.send([Command::Repeat(true), Command::Seek(196), Command::Pause]);
    let positions = [(); 5].map(|()| {
        bench.play(1);
        bench.status.position
    });
    assert!(positions.windows(2).any(|pair| pair == [199, 30]), "{positions:?}");
}

#[test]
fn a_cut_to_a_look_gives_that_look_wherever_it_is_moved() {
    let mut bench = opened(Piece::new::<Specks>(1));
    bench.send([Command::Make(Move::Store(0))]);
    bench.set("count", "90");
    bench.send([Command::Make(Move::Store(1))]);
    bench.set("count", "40");
    for (slot, step) in [(0, 20), (1, 40)] {
        bench.send([Command::Seek(step), Command::Timeline(TimelineCommand::CutToLook(slot))]);
    }
    bench.edit(Edit::Items(ItemEdit::Move(vec![Item::at(Lane::Cuts, 20)], 40)));
    let counts = [39, 40, 60].map(|step| {
        bench.send([Command::Seek(step)]);
        bench.setting("count")
    });
    assert_eq!(counts, ["40", "90", "40"]);
}

#[test]
fn a_layers_bar_is_trimmed_moved_copied_and_joined_and_the_layer_goes_with_its_last() {
    let mut bench = opened(parsed(
        "[[layers]]\nsketch = 'specks'\n[[layers]]\nname = 'title'\nsketch = 'shape'",
    ));
    let show = bench.status.sketch.index_of("title.layer.show").unwrap();
    let bar = |steps| Item { lane: Lane::Layer(show), steps };
    for (edit, seconds) in [
        (ItemEdit::Trim(bar([0, FOR_EVER]), [61, FOR_EVER]), "1.016"),
        (ItemEdit::Trim(bar([61, FOR_EVER]), [60, 120]), "1,2"),
        (ItemEdit::Move(vec![bar([60, 120])], 30), "1.5,2.5"),
    ] {
        bench.edit(Edit::Items(edit));
        assert_eq!(bench.setting("title.layer.show"), seconds);
    }
    bench.send(
        [120, 30].map(|by| Command::Timeline(TimelineCommand::Duplicate(vec![bar([90, 150])], by))),
    );
    assert_eq!(bench.setting("title.layer.show"), "1.5,3,3.5,4.5");
    bench.edit(Edit::Items(ItemEdit::Delete(vec![bar([90, 180]), bar([210, 270])])));
    assert!(!bench.status.sketch.has_layers());
}

#[test]
fn a_cut_with_a_preroll_shows_what_the_sketch_would_that_much_later_however_it_is_reached() {
    let still_field = "sketch = 'specks'\nparams.drift = 0\n";
    let plain = parsed(&format!("{still_field}seed = 2"));
    let piece =
        parsed(&format!("{still_field}events = [{{ step = 7, seed = 2, preroll = 0.75 }}]"));
    let mut player = crate::Player::new(&piece, piece.canvas).unwrap();
    for step in 0..300 {
        player.seek(step).unwrap();
        if [7, 8, 40, 299].contains(&step) {
            let (played, later) = (player.pixels(), drawn(&plain, step - 7 + 45));
            assert!(
                played.iter().zip(&later).all(|(own, other)| own.abs_diff(*other) <= 1),
                "{step}"
            );
            let still = parsed(&piece.still(step.into()).to_string());
            assert!(
                drawn(&piece, step) == played && drawn(&still, still.moment() as u32) == played,
                "{step}"
            );
        }
    }
}
