use super::bench::{Specks, catalog, drawn};
use crate::limits;
use crate::piece::Piece;
use crate::playback::{RenderState, Session, Sketches};
use crate::player::Player;
use crate::prelude::*;
use crate::sketch::Value;

fn session_of(piece: Piece) -> Session {
    Session::new(piece, Sketches::local(catalog::<Specks>())).unwrap()
}

fn catch_up(session: &mut Session) {
    while !matches!(session.preview.approach(session.step).unwrap(), RenderState::Done(_)) {}
}

/// Catches up, and checks that the saved still opens as the picture that is shown.
fn assert_reopens(session: &mut Session) {
    catch_up(session);
    while session.preview.is_resizing() {
        session.preview.catch_up(session.step);
    }
    let text = session.still().to_toml(".".as_ref());
    let piece = Piece::parse(&text, "saved".as_ref(), &catalog::<Specks>()).unwrap();
    let mut player = Player::new(&piece, session.preview.size()).unwrap();
    player.seek(piece.moment() as u32).unwrap();
    assert!(player.pixels() == *session.preview.picture().unwrap().pixels, "{text}");
}

#[test]
fn whatever_is_done_the_saved_piece_is_the_picture() {
    for seed in 0..12 {
        let (mut random, mut session) =
            (Random::new(seed, 0), session_of(Piece::new::<Specks>(seed)));
        for _ in 0..60 {
            let index = random.index(5);
            let [min, max] = session.piece().spec(index).range;
            let number = random.range(min as f32..max as f32);
            let value =
                if index % 3 == 0 { Value::Number(number) } else { Value::Integer(number as u32) };
            match random.index(12) {
                0 => session.set_playing(!session.playing),
                1 => session.set_recording(!session.recording),
                2 => session.reseed(random.index(100) as u32, None).unwrap(),
                3 => session.point((index > 1).then(|| random.point(Point::new(80.0, 60.0)))),
                4 => _ = session.undo_or_redo(index < 2).unwrap(),
                5 => {
                    session.preview.room = [40 + random.index(80) as u32, 90];
                    session.refit().unwrap()
                }
                _ => session.set(vec![(index, value)], index == 0, None).unwrap(),
            }
            let longest = [3, 400][random.index(2)];
            for _ in 0..random.index(longest) {
                session.advance(1).unwrap();
                catch_up(&mut session);
            }
            assert_reopens(&mut session);
        }
    }
}

#[test]
fn after_a_day_it_carries_on_from_the_same_field() {
    let piece = Piece { step: Some((limits::STEPS - 3).into()), ..Piece::new::<Specks>(1) };
    let mut session = session_of(piece);
    for _ in 0..6 {
        session.advance(1).unwrap();
        assert_reopens(&mut session);
    }
    assert_eq!(session.step, 3);
    assert!((session.piece().origins[0] - 0.002 * limits::STEPS as f32).abs() < 0.01);
}

#[test]
fn a_drag_is_one_undo_and_a_reseed_returns_to_its_moment() {
    let mut session = session_of(Piece::new::<Specks>(1));
    for count in [50, 60, 70] {
        session.set(vec![(1, Value::Integer(count))], false, Some(9)).unwrap();
        session.advance(5).unwrap();
    }
    session.reseed(2, None).unwrap();
    assert_eq!((session.seed(), session.step), (2, 0));
    assert_eq!(session.neighbouring_seed(false).unwrap(), 1);
    session.undo_or_redo(false).unwrap();
    assert_eq!((session.seed(), session.step), (1, 15));
    assert_eq!(session.settings()[1], Value::Integer(70));
    session.undo_or_redo(false).unwrap();
    assert_eq!(session.settings()[1], Value::Integer(40));
    assert!(!session.undo_or_redo(false).unwrap());
    session.undo_or_redo(true).unwrap();
    assert_eq!(session.settings()[1], Value::Integer(70));
}

#[test]
fn a_player_that_is_turned_back_on_its_way_still_warms_up_fully() {
    let mut piece = Piece::new::<Specks>(1);
    piece.set("fade", "0.2").unwrap();
    for (far, steps, near) in [(1000, 3, 771), (1000, 3, 780), (1000, 100, 900), (1000, 20, 1400)] {
        let mut player = Player::new(&piece, piece.canvas).unwrap();
        (0..steps).for_each(|_| _ = player.approach(far).unwrap());
        player.seek(near).unwrap();
        assert!(player.pixels() == drawn(&piece, near), "{near}");
    }
}

#[test]
fn drift_is_the_sum_of_its_rates_through_keyframes_events_and_restarts() {
    let text = "sketch = 'specks'
        keyframes = [{ at = 1, set = { drift = 0.04 }, ease = 'in' }, { at = 1, set = { drift = 0.01 } }, { at = 2, set = { drift = 0 } }]
        events = [{ step = 150, seed = 2 }, { step = 250, set = { drift = 0.03 } }, { step = 260, set = { drift = 0.02 } }, { step = 260, seed = 3 }, { step = 280, set = { drift = 0.05 } }]";
    let timeline = Piece::parse(text, "a".as_ref(), &catalog::<Specks>()).unwrap().timeline();
    let mut sum = 0.0;
    for step in 0..400 {
        sum = if timeline.clock(step) == 0 { 0.0 } else { sum };
        let Value::Drift(drift) = timeline.values(0..1, step)[0] else { panic!("it is a drift") };
        // Adding step by step lags the curve by half a step.
        assert!((f64::from(drift.z()) - sum).abs() < 0.021, "{step}");
        sum += timeline.settings(step)[0].number().unwrap();
    }
}
