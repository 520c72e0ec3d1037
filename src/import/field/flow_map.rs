//! A flow map: a PNG whose red is the flow to the right, and whose green is the flow down.

use std::path::Path;

use image::Primitive;

use crate::error::{Error, Result};
use crate::flow::FieldData;
use crate::import::image_file;
use crate::import::samples::Samples;

pub(super) const MAGIC: &[u8] = b"\x89PNG";

pub(super) fn read(bytes: &[u8], path: &Path) -> Result<FieldData> {
    if let Ok(header) = png::Decoder::new(std::io::Cursor::new(bytes)).read_header_info() {
        FieldData::check_size([header.width, header.height].map(|side| side as usize))?;
    }
    let pixels = image_file::decode(bytes, path, 0).map_err(Error::failure)?.pixels;
    if !pixels.color().has_color() {
        return Err(Error::failure("it is grey, and a flow map has its flow in red and green"));
    }
    let size = [pixels.width(), pixels.height()];
    let vectors = match pixels.as_flat_samples_u16() {
        Some(deep) => vectors(Samples::new(deep.samples, size)),
        None => vectors(Samples::new(pixels.as_bytes(), size)),
    };
    FieldData::from_rows(size[0] as usize, vectors, 0.5)
}

/// The middle lies between two levels, and programs write either for calm. So both are.
fn vectors<T: Primitive + Into<f32>>(samples: Samples<T>) -> Vec<[f32; 2]> {
    let middle = T::DEFAULT_MAX_VALUE.into() / 2.0;
    let vector = |[red, green, _, alpha]: [T; 4]| match alpha.into() < middle {
        true => [f32::NAN; 2],
        false => [red, green].map(|level| (level.into() - middle).trunc()),
    };
    samples.each().map(vector).collect()
}
