//! Telling whether a file is still the one that a piece was made with.

use std::io::{BufRead, BufReader};
use std::path::Path;

use super::{bundle, footage, svg};

/// More than any file that is read.
const MAX_BYTES: u64 = 16 << 30;

/// A file's CRC-32. That of an SVG is of its text, whatever its encoding and its line ends. That of
/// a table is without its carriage returns, which Git adds and removes. That of a folder is of its
/// frames' checksums, in their order.
pub(crate) struct Checksum {
    pub value: u32,
    /// The checksums of the same text as bytes, which pieces of formats 1 and 2 hold.
    others: Vec<u32>,
}

impl Checksum {
    /// There is none for a file that cannot be read, or cannot be read twice. A file in a page has
    /// that of the file that it was made from.
    pub fn of(path: &Path) -> Option<Self> {
        if let Some(value) = bundle::original_checksum(path) {
            return Some(Self { value, others: Vec::new() });
        }
        if cfg!(not(target_family = "wasm")) && path.is_dir() {
            let mut sum = crc32fast::Hasher::new();
            for frame in footage::frames_in(path).ok()? {
                sum.update(&Self::of(&frame)?.value.to_le_bytes());
            }
            return Some(Self { value: sum.finalize(), others: Vec::new() });
        }
        // Opening a pipe would wait for ever.
        if cfg!(target_family = "wasm") || path.metadata().is_ok_and(|found| !found.is_file()) {
            return None;
        }
        let (file, _) = bundle::open(path).ok().filter(|(_, length)| *length <= MAX_BYTES)?;
        let (mut file, mut sum) =
            (BufReader::with_capacity(1 << 18, file), crc32fast::Hasher::new());
        let is_svg = svg::is_svg(file.fill_buf().ok()?);
        let ending = path.extension().unwrap_or_default();
        let is_table = ["csv", "tsv"].iter().any(|known| ending.eq_ignore_ascii_case(known));
        while let bytes @ [_, ..] = file.fill_buf().ok()? {
            match is_table {
                true => bytes.split(|&byte| byte == b'\r').for_each(|run| sum.update(run)),
                false => sum.update(bytes),
            }
            let length = bytes.len();
            file.consume(length);
        }
        let Some(text) = is_svg.then(|| svg::text_at(path)).flatten() else {
            return Some(Self { value: sum.finalize(), others: Vec::new() });
        };
        let text = text.replace('\r', "");
        let [value, windows] =
            [&text, &text.replace('\n', "\r\n")].map(|text| crc32fast::hash(text.as_bytes()));
        Some(Self { value, others: vec![sum.finalize(), windows] })
    }

    pub fn accepts(&self, saved: u32) -> bool {
        saved == self.value || self.others.contains(&saved)
    }
}
