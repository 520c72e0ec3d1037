//! Rows of pixels as TIFF and PDF both compress them: each sample less the one to its left, then deflated.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;

/// Higher levels take twice as long, and save a few parts in a hundred.
pub(super) const LEVEL: Compression = Compression::new(4);

pub(super) struct RowDeflater<W: Write> {
    out: ZlibEncoder<W>,
    pixel_bytes: usize,
    is_deep: bool,
    differences: Vec<u8>,
}

impl<W: Write> RowDeflater<W> {
    /// Deep samples come with the high byte first, and are stored in the processor's order, as a TIFF's are.
    pub fn new(out: W, pixel_bytes: usize, is_deep: bool) -> Self {
        Self { out: ZlibEncoder::new(out, LEVEL), pixel_bytes, is_deep, differences: Vec::new() }
    }

    pub fn push(&mut self, row: &[u8]) -> io::Result<()> {
        let Self { out, pixel_bytes, is_deep, differences } = self;
        let (first, rest) = row.split_at(*pixel_bytes);
        differences.clear();
        if *is_deep {
            let samples =
                |bytes| <[u8]>::as_chunks(bytes).0.iter().map(|&pair| u16::from_be_bytes(pair));
            let later = samples(rest).zip(samples(row)).map(|(own, left)| own.wrapping_sub(left));
            differences.extend(samples(first).chain(later).flat_map(u16::to_ne_bytes));
        } else {
            differences.extend(first);
            differences.extend(rest.iter().zip(row).map(|(own, left)| own.wrapping_sub(*left)));
        }
        out.write_all(differences)
    }

    pub fn finish(self) -> io::Result<W> {
        self.out.finish()
    }
}
