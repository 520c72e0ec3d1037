/// What formulas can name, in the order of a [`Heard`].
pub(crate) const BANDS: [&str; 5] = ["level", "bass", "mid", "treble", "beat"];

/// One step of a sound, with 255 for the most.
pub(crate) type Heard = [u8; BANDS.len()];

/// The left and the right sample, from −1 to 1.
pub(crate) type Frame = [f32; 2];

/// One sample of each channel as a frame. Any channel after the second goes to both sides.
pub(crate) fn to_frame(samples: &[f32]) -> Frame {
    let tame = |sample: f32| if sample.is_finite() { sample.clamp(-4.0, 4.0) } else { 0.0 };
    match *samples {
        [] => [0.0; 2],
        [only] => [tame(only); 2],
        [left, right] => [left, right].map(tame),
        [left, right, ref rest @ ..] => {
            let shared = 0.5 * rest.iter().sum::<f32>();
            [left, right].map(|side| tame((side + shared) / (1.0 + 0.5 * rest.len() as f32)))
        }
    }
}
