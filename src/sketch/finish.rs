//! The parameters of the finish, which every sketch has after its own.

use super::params::{Params, Source};
use super::spec::{Group, Spec};
use super::value::Value;
use crate::canvas::Finish;
use crate::math::hash;

pub(super) const COUNT: usize = 5;
const NAMES: [&str; COUNT] =
    ["finish.bloom", "finish.grain", "finish.vignette", "finish.blur", "finish.exposure"];

crate::params! {
    struct Settings {
        /// Bright parts glow, and spill their light on what is around them.
        bloom: f32 = 0.0, 0.0..=1.0;
        /// The speckle of film, new at each step.
        grain: f32 = 0.0, 0.0..=1.0;
        /// Darkens the picture toward its corners.
        vignette: f32 = 0.0, 0.0..=1.0;
        /// Softens the whole picture, over this many canvas units.
        blur: f32 = 0.0, 0.0..=100.0, log;
        /// In stops: 1 doubles the light, and -1 halves it.
        exposure: f32 = 0.0, -5.0..=5.0;
    }
}

pub(super) fn specs() -> impl Iterator<Item = Spec> {
    let named = Settings::specs().into_iter().zip(NAMES).map(|(spec, name)| Spec { name, ..spec });
    named.map(|spec| spec.within(Group::FINISH, &["What is done to the whole picture, last."]))
}

/// The finish with these values, for a seed and a step as the sketch counts them.
pub(crate) fn finish_of(values: &[Value], seed: u32, clock: u32) -> Finish {
    let Settings { bloom, grain, vignette, blur, exposure } =
        Settings::read(&mut Source(values.iter()));
    let key = hash(seed.into(), clock.into()) as u32;
    Finish { bloom, grain, vignette, blur, exposure, key, ..Finish::default() }
}
