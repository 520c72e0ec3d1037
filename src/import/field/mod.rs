//! From a file to a measured field.

mod fill_value;
mod flow_map;
mod geographic;
mod headings;
mod npy;
mod number;
mod table;

use std::path::Path;

use self::table::Table;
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
            bytes => table(bytes).and_then(Table::field),
        };
        data.map_err(|cause| Error::reading(path, cause))
    }
}

fn table(bytes: &[u8]) -> Result<Table> {
    let cause = match bytes {
        [] => "it is empty",
        [b'P', b'K', 3, 4, ..] => {
            "it is a zip, a workbook or a .npz; save a table as CSV, or one array with np.save"
        }
        [0x1f, 0x8b, ..] => "it is compressed; unpack it",
        [b'G', b'R', b'I', b'B', 0, ..]
        | [b'C', b'D', b'F', ..=5, ..]
        | [0x89, b'H', b'D', b'F', ..] => {
            "it is GRIB, NetCDF or HDF; save one time and one level of it as CSV"
        }
        _ => match bundle::decode_text(bytes).0 {
            text if text.contains('\0') => {
                "it is not a CSV table in UTF-8, a .npy array or a PNG flow map"
            }
            text => return Table::read(&text),
        },
    };
    Err(Error::failure(cause))
}

/// A file that gives the same field, with nothing else in it: no title, and no other columns.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn stripped_field(path: &Path) -> Result<Vec<u8>> {
    match bundle::read(path, MAX_BYTES)? {
        bytes if bytes.starts_with(npy::MAGIC) => Ok(bytes),
        bytes if bytes.starts_with(flow_map::MAGIC) => super::strip::stripped_picture(path),
        bytes => match table(&bytes) {
            Ok(table) => Ok(table.to_csv().into()),
            Err(cause) => Err(Error::reading(path, cause)),
        },
    }
}
