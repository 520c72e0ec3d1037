//! Telling a measurement from what stands for a missing one.

/// A vector as a file gives it, or NaN for a hole. Programs that have no NaN write a number that no
/// measurement would give.
pub(super) fn vector([u, v]: [f64; 2]) -> [f32; 2] {
    const FILL_VALUES: [f64; 8] =
        [-999.0, -999.9, -9999.0, -99999.0, -32767.0, -32768.0, 9999.0, 99999.0];
    let is_filler = u == v && FILL_VALUES.iter().any(|&filler| filler as f32 == u as f32);
    let is_known = u.abs() < 1e19 && v.abs() < 1e19 && !is_filler;
    if is_known { [u as f32, v as f32] } else { [f32::NAN; 2] }
}
