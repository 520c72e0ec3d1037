//! Whether a piece can loop, and how long it takes to warm up.

use crate::error::{Error, Result};
use crate::formula::Input;
use crate::limits;
use crate::piece::{Piece, TimedPiece};
use crate::sketch::{Layer, Memory, Value};
use crate::timeline::{Drives, Jump, seconds};

fn refuse(advice: impl std::fmt::Display) -> Error {
    Error::usage(format!("this piece cannot loop: {advice}"))
}

/// Fails if the piece is a loop that would jump where it starts again. `draw` gives a small picture
/// of a piece that is no loop.
pub(super) fn check_seam(
    TimedPiece { piece, timeline }: &TimedPiece,
    draw: impl Fn(&Piece) -> Result<Vec<u8>>,
) -> Result<()> {
    let Some(length) = piece.loop_steps else { return Ok(()) };
    if let Some(name) = timeline.unclosed(length) {
        let end = seconds(length);
        return Err(refuse(format_args!(
            "the keyframes of {name} end on another value than they start on; \
             add one with its first value at {end} seconds, or drop them with --set {name}=VALUE"
        )));
    }
    for Jump { index, cause, last } in timeline.jumps(length) {
        // A whole turn of an angle, for one, is no jump.
        if let Some(last) = last.filter(|_| cause == Input::Phase) {
            let (values, drives, keyframes) = (timeline.driven(0), Drives::new(), Vec::new());
            let mut fixed = Piece { values, drives, loop_steps: None, keyframes, ..piece.clone() };
            let first = draw(&fixed)?;
            fixed.values[index] = last;
            if first.iter().zip(draw(&fixed)?).all(|(first, last)| first.abs_diff(last) <= 2) {
                continue;
            }
        }
        let (name, input) =
            (piece.spec(index).name, if cause == Input::Phase { "phase" } else { "t" });
        return Err(refuse(format_args!(
            "{name} uses {input}, and ends on another value than it starts on; \
             use wave(SECONDS) or sin(tau*phase), which come round with the loop, \
             or fract(phase) to jump on purpose"
        )));
    }
    Ok(())
}

/// The steps that a loop must run before its first frame, or why the sketch cannot loop.
pub(super) fn warm_up(
    TimedPiece { piece, timeline }: &TimedPiece,
    layer: &Layer,
    memory: impl Fn(&[Value]) -> Memory,
) -> Result<u64> {
    let Some(length) = piece.loop_steps else { return Ok(0) };
    let refuse = |advice: &str| match piece.sketch.has_layers() {
        true => refuse(advice.replace("--set ", &format!("--set {}.", layer.name))).at(layer.name),
        false => refuse(advice),
    };
    let (mut least, mut most) = (u64::MAX, 0);
    let is_steady = piece.keyframes.is_empty() && piece.drives.is_empty();
    for step in 0..if is_steady { 1 } else { length } {
        let memory = memory(&timeline.values(layer.params.clone(), step.into()));
        let memory = memory.length(Some(length)).map_err(refuse)?;
        (least, most) = (least.min(memory), most.max(memory));
    }
    if most > limits::WARM_UP {
        return Err(refuse(&format!(
            "its past matters for {most} steps, too long to warm up; try a larger fade, such as 0.01"
        )));
    }
    // When the memory itself is eased, only a whole lap is sure to renew every particle.
    Ok(if least == most { most } else { most + u64::from(length) })
}
