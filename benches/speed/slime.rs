//! The rows for `slime`: its step against the same work in Taichi, and a frame of its preset.

#[path = "../../sketches/slime.rs"]
mod sketch;

use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use flowfield::{Error, Piece, Player};

use crate::timing::median_seconds;
use crate::{print_pair, printed_seconds, take_turns, worker};

const CANVAS: [u32; 2] = [1280, 720];
/// The steps from one sort of the foragers to the next.
const RUN: u32 = 32;

pub fn run(wanted: &dyn Fn(&str) -> bool) {
    for threads in [1, 2] {
        let name = format!("slime: Taichi / a step at 1280 × 720, threads: {threads}");
        if wanted(&name) {
            let sides = [taichi(threads), worker("slime step", threads)];
            print_pair(&name, take_turns(sides, printed_seconds));
        }
    }
    let name = "slime: one thread / two, a frame of tissue at 1280 × 720";
    if wanted(name) {
        let sides = [1, 2].map(|threads| worker("slime frame", threads));
        print_pair(name, take_turns(sides, printed_seconds));
    }
}

/// It needs `pip install taichi`.
fn taichi(threads: u32) -> Command {
    let mut command = Command::new("python3");
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/slime.py"));
    command.arg(threads.to_string());
    command
}

/// The mean seconds of a "step" of the sketch, or of a "frame" of its preset through to RGBA8. Both
/// include the player's checkpoints.
pub fn time(work: &str) -> Result<f64, Error> {
    let (mut piece, stride) = match work {
        "step" => (Piece::new::<sketch::Slime>(7), RUN),
        _ => (
            Piece::from_toml::<sketch::Slime>(include_str!("../../sketches/presets/tissue.toml"))?,
            1,
        ),
    };
    piece.set_canvas(CANVAS)?;
    let (mut player, mut step, mut pixels) = (Player::new(&piece, CANVAS)?, 3 * RUN, Vec::new());
    player.seek(step)?;
    let seconds = median_seconds(|| {
        for _ in 0..RUN / stride {
            step += stride;
            player.seek(step).expect("the sketch runs");
            player.read_pixels(black_box(&mut pixels));
        }
    });
    Ok(seconds / f64::from(RUN))
}
