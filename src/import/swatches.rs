//! A palette from a picture of swatches, as palette sites give them.

use std::collections::HashMap;
use std::path::Path;

use super::image_file::{Decoded, open};
use super::image_profile::Profile;
use super::samples::Samples;
use crate::canvas::{Color, MAX_COLORS};
use crate::error::{Error, Result};
use crate::sort;

/// The least share of the picture that a swatch has. Labels and the blends along edges have less.
const SMALLEST: f64 = 0.005;
/// The least share that all the swatches have together.
const FLAT: f64 = 0.7;

#[derive(Default)]
struct Swatch {
    levels: [u8; 3],
    area: usize,
    /// Where it begins, as a pixel's position in the picture.
    start: usize,
    longest_run: usize,
}

/// The flat colours of a picture, in reading order. White that lies all round them is the page.
pub(super) fn colors(path: &Path) -> Result<Vec<Color>> {
    let Decoded { pixels, orientation, profile, .. } = open(path, 1024)?;
    let pixels = pixels.into_rgba8();
    let samples = Samples::new(pixels.as_raw(), pixels.dimensions().into()).oriented(orientation);
    let [width, height] = samples.size();
    let all: Vec<[u8; 4]> = samples.each().collect();
    let (mut found, mut place) = (HashMap::<[u8; 3], Swatch>::new(), 0);
    for run in all.chunks(width as usize).flat_map(|row| row.chunk_by(|one, next| one == next)) {
        if let [red, green, blue, u8::MAX] = run[0] {
            let levels = [red, green, blue];
            let swatch = found.entry(levels).or_insert(Swatch { levels, ..Swatch::default() });
            swatch.area += run.len();
            // A label on an earlier swatch may have this colour too.
            if run.len() > 2 * swatch.longest_run {
                (swatch.start, swatch.longest_run) = (place, run.len());
            }
        }
        place += run.len();
    }
    let opaque = found.values().map(|swatch| swatch.area).sum::<usize>() as f64;
    let mut large: Vec<_> =
        found.into_values().filter(|swatch| swatch.area as f64 >= SMALLEST * opaque).collect();
    let flat = large.iter().map(|swatch| swatch.area).sum::<usize>() as f64;
    let corners = [[0, 0], [width - 1, 0], [0, height - 1], [width - 1, height - 1]];
    if large.len() > 1 && corners.iter().all(|&[x, y]| samples.rgba(x, y) == [u8::MAX; 4]) {
        large.retain(|swatch| swatch.levels != [u8::MAX; 3]);
    }
    // A JPEG leaves a swatch in a few shades that are a level or two apart.
    sort::by_key(&mut large, |swatch| (std::cmp::Reverse(swatch.area), swatch.start));
    let mut swatches = Vec::<Swatch>::new();
    for swatch in large {
        let is_alike =
            |other: &Swatch| (0..3).all(|i| other.levels[i].abs_diff(swatch.levels[i]) <= 2);
        if !swatches.iter().any(is_alike) {
            swatches.push(swatch);
        }
    }
    if flat < FLAT * opaque || !(1..=MAX_COLORS).contains(&swatches.len()) {
        let problem = format!(
            "a palette is a picture of 1 to {MAX_COLORS} flat swatches, and this is not one"
        );
        return Err(Error::reading(path, problem));
    }
    // Swatches that start within a few rows of each other stand side by side.
    sort::by_key(&mut swatches, |swatch| swatch.start);
    let row = |swatch: &Swatch| swatch.start / width as usize;
    let lines = swatches.chunk_by_mut(|one, next| row(next) - row(one) <= height as usize / 16);
    lines.for_each(|line| sort::by_key(line, |swatch| swatch.start % width as usize));
    let profile = Profile::new(profile.as_deref(), u8::MAX.into());
    let color = |swatch: &Swatch| {
        let light = profile.light(swatch.levels.map(usize::from));
        let [red, green, blue] = Color::linear(light.map(|light| light.clamp(0.0, 1.0))).to_rgb8();
        Color::rgb8(red, green, blue)
    };
    Ok(swatches.iter().map(color).collect())
}
