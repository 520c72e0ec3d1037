//! Small pictures that look like their large ones.
//!
//! Drawn small, a thin trail is averaged with its background in linear light, which lifts the darks and
//! washes it out. A viewer shrinks a picture's sRGB levels instead. So a thumbnail is drawn large
//! and shrunk in sRGB too.

use image::imageops::{FilterType, resize};
use image::{ImageBuffer, Rgba};

use crate::piece::Output;

/// The longest side that is drawn only to be shrunk.
const LONGEST: u32 = 2000;

/// The pixels to draw for a thumbnail of `size`: the canvas's own, within reason.
pub(crate) fn drawn_size(size: [u32; 2], canvas: [u32; 2]) -> [u32; 2] {
    let full = Output::size_within(canvas.map(|side| side.min(LONGEST).into()), canvas);
    if full[0] > size[0] && full[1] > size[1] { full } else { size }
}

pub(crate) fn shrink(pixels: &[u8], from: [u32; 2], to: [u32; 2]) -> Vec<u8> {
    let picture = ImageBuffer::<Rgba<u8>, _>::from_raw(from[0], from[1], pixels);
    resize(&picture.expect("it has that size"), to[0], to[1], FilterType::Lanczos3).into_raw()
}
