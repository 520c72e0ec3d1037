//! A series' traits as CSV: a row for each seed.

use std::collections::HashSet;
use std::path::Path;

use csv::StringRecord;

use super::{Series, file};
use crate::error::{Error, Result};
use crate::sketch::{Piece, Trait};

/// Lists what the seeds draw from a piece's `[vary]`, and the file of each. Earlier batches of the
/// series keep their rows.
pub(super) fn write(series: &Series, piece: &Piece, path: &Path) -> Result<()> {
    let cell = |known: &Trait, seed: u32| match known.draw(&piece.sketch, seed).label() {
        (text, true) => as_text(&text),
        (figures, false) => figures,
    };
    let (mut table, failed) =
        (csv::Writer::from_writer(Vec::new()), |cause| Error::writing(path, cause));
    let names = piece.traits.iter().map(|known| as_text(&known.name));
    let header: Vec<String> =
        ["seed".into()].into_iter().chain(names).chain(["file".into()]).collect();
    table.write_record(&header).map_err(failed)?;
    for row in earlier_rows(series, &header, path)? {
        table.write_record(&row).map_err(failed)?;
    }
    for (seed, file) in &series.works {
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

/// The rows in the file for other seeds, whose works are still beside these.
fn earlier_rows(series: &Series, header: &[String], path: &Path) -> Result<Vec<StringRecord>> {
    let Ok(mut old) = csv::Reader::from_path(path) else { return Ok(Vec::new()) };
    let names = old.headers().cloned().unwrap_or_default();
    let is_ours = names.get(0) == Some("seed") && names.iter().next_back() == Some("file");
    if !(is_ours || series.existing.force || path.metadata().is_ok_and(|file| file.len() == 0)) {
        return Err(Error::writing(
            path,
            "it is not a list of traits; add --force to write over it",
        ));
    }
    let seeds: HashSet<u32> = series.works.iter().map(|work| work.0).collect();
    let stays = |row: &StringRecord| {
        let other = row[0].parse().ok().filter(|seed| !seeds.contains(seed)).map(series.place);
        other.is_some_and(|file| {
            file.exists() && row[row.len() - 1] == as_text(&file.to_string_lossy())
        })
    };
    Ok(old.records().flatten().filter(|row| names == *header && stays(row)).collect())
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
