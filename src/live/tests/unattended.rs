//! Cycling, and running on past the end of a piece.

use std::time::Duration;

use super::bench::*;
use super::stage::{change, gliding, performing};
use crate::limits;
use crate::live::command::Command;
use crate::live::stage::Timing;

fn cycling(glide: u32, seconds: f64) -> Timing {
    Timing { cycle: Some(Duration::from_secs_f64(seconds)), ..gliding(glide) }
}

fn seeds_of(bench: &mut Bench, turns: usize) -> Vec<u32> {
    bench.play(3);
    let turn = |_| {
        bench.play(30);
        bench.status.seed
    };
    (0..turns).map(turn).collect()
}

#[test]
fn a_cycle_goes_through_the_looks_or_else_the_seeds() {
    let looks = "step = 0\n[looks.1]\nseed = 1\n[looks.4]\nseed = 40\n[looks.9]\nseed = 90";
    let mut bench = performing(catalog::<Specks>(), looks, cycling(10, 0.5));
    assert_eq!(seeds_of(&mut bench, 4), [40, 90, 1, 40]);
    assert!(!bench.status.can_undo);
    bench.send([Command::Pause]);
    assert_eq!(seeds_of(&mut bench, 2), [40, 40]);
    assert_eq!(seeds_of(&mut performing(catalog::<Specks>(), "", cycling(0, 0.5)), 3), [2, 3, 4]);
}

#[test]
fn a_cycle_gets_past_a_sketch_that_fails() {
    let mut bench = performing(catalog::<Brittle>(), "", cycling(0, 0.5));
    assert_eq!(seeds_of(&mut bench, 2), [2, 3]);
    assert!(bench.status.playing && bench.said.iter().any(|text| text.contains("too far")));
}

#[test]
fn the_end_of_a_piece_does_not_show() {
    let text = format!("step = {}\n[params]\nfade = 0.03\ncount = 100", limits::STEPS - 900);
    let mut bench = performing(catalog::<Specks>(), &text, gliding(0));
    bench.send([Command::Pause]);
    let usual = bench.largest_step(250);
    let largest = bench.largest_step(700);
    assert!(bench.status.position < 700 && largest < 1.2 * usual, "{largest}, not {usual}");

    let recent = crate::live::recent_pieces(&bench.path(""), "latest");
    let moments =
        recent.iter().map(|path| crate::Piece::read(path, &catalog::<Specks>()).unwrap().step);
    let is_old = moments.map(|step| step > Some(1e6));
    assert_eq!(is_old.collect::<Vec<_>>(), [false, true], "the old piece is kept");
}

/// Without the pages of the program's own file, which the system drops and reads again as it likes.
fn resident_data_kib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status
        .split_whitespace()
        .skip_while(|&word| word != "RssAnon:")
        .nth(1)
        .unwrap()
        .parse()
        .unwrap()
}

/// `FLOWFIELD_TEST_HOURS=168` makes it a week, which starts at the piece's first step.
#[test]
fn a_long_cycle_has_flat_memory_and_no_break() {
    // Other tests would add to the memory of this process, so it runs again in one of its own.
    if std::env::var_os("FLOWFIELD_TEST_ALONE").is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        alone.args(["a_long_cycle_has_flat_memory", "--nocapture"]).env("FLOWFIELD_TEST_ALONE", "");
        let ran = alone.output().unwrap();
        let said = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
        println!("{said}");
        return assert!(ran.status.success() && said.contains("1 passed"));
    }
    let hours = std::env::var("FLOWFIELD_TEST_HOURS").map(|hours| hours.parse::<u32>().unwrap());
    let (first, rounds, steps, timing, allowed_kib) = match hours {
        Ok(hours) => (0, hours, 60 * 60 * 60, cycling(240, 60.0), 1024),
        // So soon after the start, the allocator's own use wanders by over 1 MiB. This is 90 bytes a step.
        Err(_) => (limits::STEPS - 1200, 9, 3000, cycling(60, 0.1), 2048),
    };
    let text = format!(
        "step = {first}\ncanvas = [32, 24]\n[params]\nfade = 0.05\n\
         [looks.1]\nseed = 1\n[looks.2]\nseed = 2\ncount = 50\n[looks.3]\ndrift = 0.01\nfade = 0.06"
    );
    let run = || {
        let mut bench = performing(catalog::<Specks>(), &text, Timing { cycle: None, ..timing });
        bench.send([Command::Pause]);
        bench.play(200);
        let (usual, dark) = (bench.largest_step(300), [0, 0, 0, 255].repeat(32 * 24));
        let wipe = change(&bench.pixels(), &dark);
        bench.send([Command::Time(timing)]);
        let (mut pieces, mut first_memory) = (0, None);
        for round in 1..=rounds {
            let (mut largest, mut most_events) = (0.0_f64, 0);
            for _ in 0..steps {
                let before = bench.status.position;
                largest = largest.max(bench.largest_step(1));
                pieces += u32::from(bench.status.position < before);
                most_events = most_events.max(bench.engine.session.piece().events.len());
            }
            let memory = resident_data_kib();
            println!(
                "{round}: {memory} KiB, {pieces} new pieces, at most {most_events} events; a step \
                 changed at most {largest:.2}, where {usual:.2} is usual and a wipe is {wipe:.2}"
            );
            assert!(largest < usual + wipe / 10.0 && most_events < 1000);
            assert!(memory < *first_memory.get_or_insert(memory) + allowed_kib, "its memory grows");
        }
        assert!(pieces > 1 && bench.status.playing && !bench.status.can_undo);
        assert!(bench.said.iter().all(|text| !text.starts_with("error")), "{:?}", bench.said);
    };
    // Handing so small a picture to other threads would take most of the time.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(run);
}

#[test]
fn a_slow_sketch_finishes_each_glide_before_the_next() {
    let mut bench = performing(catalog::<Specks>(), "", cycling(50, 1.0));
    (0..100).for_each(|_| bench.wait(Duration::from_millis(500)));
    let events = &bench.engine.session.piece().events;
    assert!(events.len() > 3 && events.array_windows().all(|[a, b]| b.step - a.step >= 50));
}
