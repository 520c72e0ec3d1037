//! From a font file to a font.

use std::path::Path;

use skrifa::raw::{TableProvider, TableRecord};
use skrifa::{FontRef, MetadataProvider};

use crate::error::{Error, Result};
use crate::text::Font;

pub(super) const MAX_BYTES: u64 = 128 << 20;
const DAMAGED: &str = "it is damaged or cut short";

impl Font {
    /// Reads a TTF, OTF, WOFF or WOFF2 file. Of a collection it is the first font; see [`select`](Self::select).
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is past 128 MiB, is damaged, or has pictures in place
    /// of outlines, as most emoji fonts do.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::decode(super::bundle::read(path, MAX_BYTES)?)
            .map_err(|cause| Error::reading(path, cause))
    }

    pub(crate) fn decode(bytes: Vec<u8>) -> Result<Self, String> {
        let bytes = unpacked(bytes)?;
        check(&bytes)?;
        Self::new(bytes.into(), 0).ok_or_else(|| DAMAGED.into())
    }
}

/// The font inside a WOFF. Any other file stays as it is, and a page holds no WOFF.
pub(super) fn unpacked(bytes: Vec<u8>) -> Result<Vec<u8>, &'static str> {
    #[cfg(not(target_family = "wasm"))]
    match bytes.first_chunk() {
        Some(b"wOFF") => return wuff::decompress_woff1(&bytes).map_err(|_| DAMAGED),
        Some(b"wOF2") => return wuff::decompress_woff2(&bytes).map_err(|_| DAMAGED),
        _ => {}
    }
    Ok(bytes)
}

fn check(bytes: &[u8]) -> Result<(), &'static str> {
    match bytes.first_chunk() {
        _ if bytes.is_empty() => return Err("it is empty"),
        Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") => {}
        Some(b"PK\x03\x04") => return Err("it is a zip; unpack it, and name a TTF or OTF file"),
        _ => return Err("it is not a TTF, OTF or WOFF font"),
    }
    let font = FontRef::from_index(bytes, 0).map_err(|_| DAMAGED)?;
    let end = |table: &TableRecord| u64::from(table.offset()) + u64::from(table.length());
    let tables = font.table_directory.table_records();
    let is_whole = tables.iter().all(|table| end(table) <= bytes.len() as u64);
    if !is_whole || font.maxp().is_err() || font.cmap().is_err() {
        return Err(DAMAGED);
    }
    if font.outline_glyphs().format().is_none() {
        return Err(match font.bitmap_strikes().is_empty() {
            true => DAMAGED,
            false => "its letters are pictures; use a font that has outlines",
        });
    }
    font.hmtx().map(drop).map_err(|_| DAMAGED)
}
