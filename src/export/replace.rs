//! Which files an export may take the place of.

use std::path::Path;

use super::open::{has_piece, holds_piece};
use crate::error::{Error, Result};
use crate::import::{decode_text, footage};
use crate::limits;

/// What to do about the files that are there already.
#[derive(Clone, Copy, Default)]
pub(crate) struct Existing {
    /// Keep the files that are already what the export would write.
    pub resume: bool,
    /// Write over files that are of another piece, or are no exports.
    pub force: bool,
}

/// Fails if writing `path` would replace one of these files or change the frames of one of these
/// folders, however either is spelt.
pub(crate) fn protect_inputs<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    path: &Path,
) -> Result<()> {
    // Comparing opens both, which would wait for ever on a pipe.
    let is_same = |input: &Path, path: &Path| same_file::is_same_file(input, path).unwrap_or(false);
    let is_hit = |input: &&Path| match input.is_dir() {
        true => {
            footage::is_frame(path) && is_same(input, &Path::new(".").join(path).with_file_name(""))
        }
        false => input.is_file() && path.is_file() && is_same(input, path),
    };
    inputs.into_iter().find(is_hit).map_or(Ok(()), |input| {
        Err(Error::usage(format!(
            "writing {} would {} {}, which the piece reads; choose another name for the output",
            path.display(),
            if input.is_dir() { "change the frames of" } else { "replace" },
            input.file_name().unwrap_or_default().display()
        )))
    })
}

/// Fails if writing `path` would replace an input or, unless it is forced to, anything but an export.
pub(crate) fn check_replacing<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    path: &Path,
    force: bool,
) -> Result<()> {
    protect_inputs(inputs, path)?;
    let length =
        path.metadata().ok().filter(|found| found.is_file()).map_or(0, |found| found.len());
    let is_export = || match holds_piece(path) {
        true => has_piece(path),
        false => {
            length <= limits::PIECE_BYTES as u64
                && std::fs::read(path).is_ok_and(|bytes| is_as_written(&decode_text(&bytes).0))
        }
    };
    if force || length == 0 || is_export() {
        return Ok(());
    }
    Err(Error::failure(format!(
        "{} is there already, and is not an export as flowfield wrote it; choose another name, or add --force to write over it",
        path.display()
    )))
}

/// Whether a piece's text starts as every written one does, and has no comment.
fn is_as_written(text: &str) -> bool {
    let has_comment = |line: &str| {
        let (mut is_quoted, mut is_escaped) = (false, false);
        line.chars().any(|letter| {
            is_quoted ^= letter == '"' && !is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
            letter == '#' && !is_quoted
        })
    };
    let keys = text.lines().map(|line| line.split_once(" = ").map_or("", |parts| parts.0));
    keys.filter(|&key| key != "code").take(4).eq(["format", "sketch", "seed", "canvas"])
        && !text.lines().any(has_comment)
}
