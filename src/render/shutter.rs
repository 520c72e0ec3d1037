//! The instants at which an open shutter samples a frame.
//!
//! The shutter opens at the frame's own time, so a frame never shows what comes after a cut on the next.
//! The samples are evenly spaced and weigh the same.
//!
//! What a sketch builds up exists only at whole steps. So of the samples between two steps, the later
//! ones take the later step's state: as many as give it the weight that a linear blend would.

use crate::piece::Piece;
use crate::player::SubStep;

/// The samples of the frame that starts at `start`, in order. Its piece must have a shutter.
pub(super) fn samples(piece: &Piece, start: f64) -> Vec<SubStep> {
    let (open, period) = (piece.exposure(), piece.rate().step_of(1));
    let (end, closed) = (start + open, period - open);
    // A long exposure leaves out no step.
    let count = piece.output.samples().max((2.0 * open).ceil() as u32);
    let sample = |number: u32| {
        let time = start + open * (f64::from(number) + 0.5) / f64::from(count);
        let step = time.floor();
        let (first, last) = ((start - step).max(0.0), (end - step).min(1.0));
        // Two frames may share the time between two steps. One of them then keeps to one state, whichever
        // loses less by it, because a step back would replay the trails.
        let keeps_earlier = |ends: f64, starts: f64| ends + starts < 1.001;
        let is_ahead = match () {
            () if first > closed && !keeps_earlier(first - closed, first) => true,
            () if last + closed < 1.0 && keeps_earlier(last, last + closed) => false,
            () => time - step >= last - (last - first) * (first + last) / 2.0,
        };
        SubStep { step: step as u32, fraction: (time - step) as f32, is_ahead }
    };
    (0..count).map(sample).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    crate::test_support::stateless_sketch! {
        Still { name: "still", params: (), memory: crate::Memory::NONE }
    }

    fn piece(fps: &str, shutter: &str) -> Piece {
        let mut piece = Piece::new::<Still>(0);
        for (key, value) in [("fps", fps), ("shutter", shutter), ("samples", "64")] {
            piece.set_output(key, value).unwrap();
        }
        piece
    }

    #[test]
    fn the_state_never_goes_back_and_keeps_up_with_the_time() {
        for fps in ["60", "59.94", "50", "30", "29.97", "25", "24", "7", "1"] {
            for shutter in ["10", "180", "300", "360"] {
                let (piece, mut latest) = (piece(fps, shutter), 0);
                for frame in 0..1200 / piece.rate().step_of(1) as u32 {
                    let start = piece.rate().step_of(frame);
                    let all = samples(&piece, start);
                    let states = all.iter().map(|at| at.step + u32::from(at.is_ahead));
                    for state in states.clone() {
                        assert!(
                            state >= std::mem::replace(&mut latest, state),
                            "{fps} {shutter} {frame}"
                        );
                    }
                    let middle = start + piece.exposure() / 2.0;
                    let mean = |sum: f64| sum / all.len() as f64 - middle;
                    let times = all.iter().map(|at| f64::from(at.step) + f64::from(at.fraction));
                    assert!(mean(times.sum()).abs() < 1e-4);
                    let is_whole = piece.rate().step_of(1).fract() == 0.0;
                    let lag = mean(states.map(f64::from).sum()).abs();
                    assert!(
                        lag < if is_whole { 0.02 } else { 0.5 },
                        "{fps} {shutter} {frame}: {lag}"
                    );
                }
            }
        }
    }
}
