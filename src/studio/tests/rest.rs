//! The host sleeps while nothing changes, and is woken when something does.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use egui::{Key, ViewportCommand, ViewportId};

use super::bench::*;
use crate::live::Command;
use crate::test_support::wait_for;

/// How long the host may sleep after the last frame.
fn sleep(bench: &Bench) -> Duration {
    bench.output.viewport_output[&ViewportId::ROOT].repaint_delay
}

/// Runs frames until none is wanted at once, and returns what is set when one is.
fn fall_asleep(bench: &mut Bench) -> Arc<AtomicBool> {
    let woken = Arc::new(AtomicBool::new(false));
    let alarm = woken.clone();
    bench.context.set_request_repaint_callback(move |request| {
        alarm.fetch_or(request.delay.is_zero(), SeqCst);
    });
    wait_for("rest", || {
        woken.store(false, SeqCst);
        bench.frame(vec![]);
        // The engine ticks several times in this.
        std::thread::sleep(Duration::from_millis(150));
        !woken.load(SeqCst)
    });
    woken
}

#[test]
fn a_paused_window_wants_a_frame_only_for_news_and_to_end_a_note() {
    let mut bench = Bench::new();
    for command in [Command::Step, Command::SavePiece] {
        let woken = fall_asleep(&mut bench);
        bench.interface.link.send(command);
        wait_for("a call for a frame", || woken.load(SeqCst));
    }
    fall_asleep(&mut bench);
    assert!(sleep(&bench) <= Duration::from_secs(6));
    // An error stays, so it needs no timer. This sketch has no scale.
    bench.slowly(key(Key::ArrowUp));
    bench.linger();
    fall_asleep(&mut bench);
    assert_eq!(sleep(&bench), Duration::MAX);
}

#[test]
fn an_interrupt_wakes_the_window_and_closes_it() {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    let mut bench = Bench::unopened([80, 60], || INTERRUPTED.load(SeqCst));
    let woken = fall_asleep(&mut bench);
    INTERRUPTED.store(true, SeqCst);
    wait_for("a call for a frame", || woken.load(SeqCst));
    bench.frame(vec![]);
    assert_eq!(bench.asked, [ViewportCommand::Close]);
}

#[test]
fn a_box_that_is_left_open_needs_no_frames() {
    let mut bench = Bench::new();
    // The error takes the place of the first note, which has a timer.
    bench.slowly([key(Key::ArrowUp), click(bench.row("seed", 30.0))].concat());
    bench.linger();
    fall_asleep(&mut bench);
    assert!(bench.context.text_edit_focused());
    assert_eq!(sleep(&bench), Duration::MAX);
}
