//! Whether a piece can loop, how long it takes to warm up, and how a simulation goes round.

use crate::error::{Error, Result};
use crate::formula::Input;
use crate::limits;
use crate::math::smoothstep;
use crate::piece::{Piece, TimedPiece};
use crate::sketch::{Layer, Memory, Value};
use crate::timeline::{Drives, Jump, Share, seconds};
use crate::warning::warn;

/// The most steps over which a simulation's end fades into its start.
const LONGEST_FADE: u32 = 120;

/// A simulation never repeats. So it is run anew for each time round a loop, or *lap*, starting early enough
/// to be warmed up as the lap begins. Over the last steps of a lap, the next one's run fades in.
#[derive(Clone, Copy)]
pub(super) struct Laps {
    length: u32,
    warm_up: u32,
    fade: u32,
}

impl Laps {
    pub fn of(piece: &Piece) -> Option<Self> {
        let length = piece.loop_steps?;
        let fade = (length / 3).min(LONGEST_FADE);
        Some(Self { length, warm_up: piece.warm_up.max(fade), fade })
    }

    /// The step of the piece at which a lap's run starts.
    pub fn start(self, lap: u32) -> i64 {
        i64::from(lap) * i64::from(self.length) - i64::from(self.warm_up)
    }

    /// How many steps a run makes before it starts to fade in.
    pub fn unseen(self) -> u32 {
        self.warm_up - self.fade
    }

    /// The laps that show at a step, with the latest last.
    pub fn shares(self, step: u32) -> Vec<Share> {
        let (lap, left) = ((step / self.length) as usize, self.length - step % self.length);
        let own = smoothstep(left as f32 / (self.fade + 1) as f32);
        if left > self.fade { vec![(lap, 1.0)] } else { vec![(lap, own), (lap + 1, 1.0 - own)] }
    }

    pub fn announce(self) {
        warn(format_args!(
            "a simulation never repeats, so the loop cross-fades its end into its start, over {} s",
            (seconds(self.fade) * 100.0).round() / 100.0
        ));
    }
}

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
