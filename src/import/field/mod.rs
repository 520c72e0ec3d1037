//! From a file to a measured field.

mod flow_map;
mod npy;

use std::path::Path;

use super::bundle;
use crate::error::{Error, Result};
use crate::flow::FieldData;

const MAX_BYTES: u64 = 512 << 20;

impl FieldData {
    /// Reads a CSV table with the columns `x, y, u, v` or `lon, lat, u, v`, a `.npy` array of the shape
    /// (rows, columns, 2), or a PNG flow map.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is none of those, is ambiguous, or is past 512 MiB, five million rows
    /// or 4,096 by 4,096 points.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = bundle::read(path, MAX_BYTES)?;
        let data = match &bytes {
            bytes if bytes.starts_with(npy::MAGIC) => npy::read(bytes),
            bytes if bytes.starts_with(flow_map::MAGIC) => flow_map::read(bytes, path),
            _ => Err(Error::failure("it is not a .npy array or a PNG flow map")),
        };
        data.map_err(|cause| Error::reading(path, cause))
    }
}

/// A file that gives the same field, with nothing else in it.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn stripped_field(path: &Path) -> Result<Vec<u8>> {
    let bytes = bundle::read(path, MAX_BYTES)?;
    if bytes.starts_with(flow_map::MAGIC) {
        super::strip::stripped_picture(path)
    } else {
        Ok(bytes)
    }
}

/// A vector as a file gives it, or NaN for a hole. Programs that have no NaN write a number that no
/// measurement would give.
fn vector([u, v]: [f64; 2]) -> [f32; 2] {
    const FILL_VALUES: [f64; 8] =
        [-999.0, -999.9, -9999.0, -99999.0, -32767.0, -32768.0, 9999.0, 99999.0];
    let is_filler = u == v && FILL_VALUES.iter().any(|&filler| filler as f32 == u as f32);
    let is_known = u.abs() < 1e19 && v.abs() < 1e19 && !is_filler;
    if is_known { [u as f32, v as f32] } else { [f32::NAN; 2] }
}
