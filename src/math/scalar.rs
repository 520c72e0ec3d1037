/// The S-curve `3t² − 2t³`, held at 0 below `t = 0` and at 1 above `t = 1`.
#[inline]
pub fn smoothstep(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The number that lies `t` of the way from `from` to `to`.
#[inline]
pub fn lerp(from: f32, to: f32, t: f32) -> f32 {
    from + t * (to - from)
}

/// `base` to the power `exponent`, with the same result on every platform, unlike [`f32::powf`].
pub fn pow(base: f32, exponent: f32) -> f32 {
    libm::powf(base, exponent)
}

/// The value, kept from 0 to `most`. NaN gives 0.
#[inline]
pub(crate) fn clamp_up_to(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}
