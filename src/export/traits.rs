//! A series' traits as CSV: a row for each seed.

use std::path::{Path, PathBuf};

use super::file;
use crate::error::{Error, Result};
use crate::sketch::{Piece, Trait, Value};

/// Lists what the seeds draw from a piece's `[vary]`, and the file of each.
pub(super) fn write(piece: &Piece, works: &[(u32, PathBuf)], path: &Path) -> Result<()> {
    let cell = |known: &Trait, seed: u32| {
        let drawn = known.draw(&piece.sketch, seed);
        match (drawn.name, &drawn.set[0].1) {
            (Some(name), _) => as_text(&name),
            (_, value @ (Value::Number(_) | Value::Integer(_) | Value::Switch(_))) => {
                value.to_string()
            }
            (_, Value::File(Some(file))) => {
                as_text(&file.path.file_name().unwrap_or_default().to_string_lossy())
            }
            (_, value) => as_text(&value.to_string()),
        }
    };
    let (mut table, failed) =
        (csv::Writer::from_writer(Vec::new()), |cause| Error::writing(path, cause));
    let names = piece.traits.iter().map(|known| as_text(&known.name));
    table
        .write_record(["seed".into()].into_iter().chain(names).chain(["file".into()]))
        .map_err(failed)?;
    for (seed, file) in works {
        let cells = piece.traits.iter().map(|known| cell(known, *seed));
        let row =
            [seed.to_string()].into_iter().chain(cells).chain([as_text(&file.to_string_lossy())]);
        table.write_record(row).map_err(failed)?;
    }
    let bytes = table.into_inner().map_err(|cause| Error::writing(path, cause))?;
    // Without the mark Excel guesses another encoding, and with it some scripts misread the first name.
    let mark = if bytes.is_ascii() { "" } else { "\u{feff}" };
    file::write_whole(path, |out| {
        out.write_all(&[mark.as_bytes(), &bytes].concat())
            .map_err(|cause| Error::writing(path, cause))
    })
}

/// Text, after an apostrophe if a spreadsheet could take it for a formula, a number, a date or a truth.
fn as_text(text: &str) -> String {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let lower = text.trim().to_lowercase();
    let fits_figures = |word: &str| {
        ["", "e", "t", "am", "pm"].contains(&word)
            || MONTHS.iter().any(|month| word.starts_with(month))
    };
    let is_figures = lower.contains(|c: char| c.is_ascii_digit())
        && !lower.starts_with('#')
        && lower.split(|c: char| !c.is_alphabetic()).all(fits_figures);
    let is_risky = lower.starts_with(['=', '+', '-', '@', '\'', '＝', '＋', '－', '＠'])
        || text.starts_with(['\t', '\r', '\n'])
        || ["true", "false", "#n/a", "#name?", "#value!", "#ref!", "#div/0!"].contains(&&*lower);
    format!("{}{text}", if is_risky || is_figures { "'" } else { "" })
}
