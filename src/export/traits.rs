//! A series' traits as CSV: a row for each seed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::file;
use super::lock::FolderLock;
use crate::error::{Error, Result};
use crate::import::decode_text;
use crate::piece::Piece;

/// Cells are bytes, so that the artist's own come through in whatever encoding a spreadsheet saved them.
type Row = Vec<Vec<u8>>;

struct Table {
    delimiter: u8,
    header: Row,
    rows: Vec<Row>,
}

/// Lists what the seeds draw from a piece's `[vary]`, and the file of each. All other rows and
/// columns that the list has stay.
pub(super) fn write(
    piece: &Piece,
    outputs: &[(u32, PathBuf)],
    path: &Path,
    force: bool,
) -> Result<()> {
    let _turn = FolderLock::take(file::folder_of(path))?;
    let bytes = std::fs::read(path).unwrap_or_default();
    let blank = Table { delimiter: b',', header: Vec::new(), rows: Vec::new() };
    let Some(mut table) = Table::parse(&bytes).or((bytes.is_empty() || force).then_some(blank))
    else {
        let problem = "it is not a list of traits, whose first row names seed and file";
        return Err(Error::writing(path, problem).and("add --force to write over it"));
    };
    let seeds = table.column("seed", &[]);
    let mut columns = vec![seeds];
    for name in piece.traits.iter().map(|known| as_text(&known.name)).chain(["file".into()]) {
        columns.push(table.column(&name, &columns));
    }
    let files = columns[columns.len() - 1];
    let mut known = HashMap::<u32, Vec<usize>>::new();
    for (place, row) in table.rows.iter().enumerate() {
        let seed = String::from_utf8_lossy(&row[seeds]).trim().trim_end_matches(".0").parse();
        seed.into_iter().for_each(|seed| known.entry(seed).or_default().push(place));
    }
    for (seed, file) in outputs {
        // A work of this seed in another place or format has a row of its own.
        let is_of_this = |&&place: &&usize| {
            let text = String::from_utf8_lossy(&table.rows[place][files]);
            let other = Path::new(text.strip_prefix('\'').unwrap_or(&text));
            let places = [file::folder_of(path).join(other), other.into()];
            !places.iter().any(|other| other.exists())
                || places.iter().any(|other| resolved(other) == resolved(file))
        };
        let place = known.get(seed).and_then(|places| places.iter().find(is_of_this).copied());
        let place = place.unwrap_or_else(|| {
            table.rows.push(vec![Vec::new(); table.header.len()]);
            table.rows.len() - 1
        });
        let drawn = piece.traits.iter().map(|known| match piece.draw(known, *seed).label() {
            (text, true) => as_text(&text),
            (figures, false) => figures,
        });
        // A whole path would give away the names of the artist's folders to whoever gets the list.
        let file = file
            .strip_prefix(file::folder_of(path))
            .ok()
            .filter(|_| file.is_absolute())
            .unwrap_or(file);
        let cells =
            [seed.to_string()].into_iter().chain(drawn).chain([as_text(&file.to_string_lossy())]);
        for (&column, cell) in columns.iter().zip(cells) {
            table.rows[place][column] = cell.into();
        }
    }
    let bytes = table.to_bytes().map_err(|cause| Error::writing(path, cause))?;
    file::write_bytes(&bytes, path)
}

fn resolved(file: &Path) -> Option<PathBuf> {
    Some(file::folder_of(file).canonicalize().ok()?.join(file.file_name()?))
}

fn is_named(cell: &[u8], name: &str) -> bool {
    cell.trim_ascii().eq_ignore_ascii_case(name.as_bytes())
}

impl Table {
    /// A list of traits as we or a spreadsheet saved it, if that is what these bytes are.
    fn parse(bytes: &[u8]) -> Option<Self> {
        let (text, is_other_encoding) = decode_text(bytes);
        let bytes = if is_other_encoding { bytes } else { text.as_bytes() };
        b",;\t".iter().find_map(|&delimiter| {
            let mut reader = csv::ReaderBuilder::new();
            let mut reader =
                reader.delimiter(delimiter).flexible(true).has_headers(false).from_reader(bytes);
            let row = |record: csv::ByteRecord| record.iter().map(Vec::from).collect::<Row>();
            let mut rows: Vec<Row> =
                reader.byte_records().map(|record| record.ok().map(row)).collect::<Option<_>>()?;
            let width = rows.iter().map(Vec::len).max()?;
            rows.iter_mut().for_each(|row| row.resize(width, Vec::new()));
            let header = rows.remove(0);
            let has = |name: &&str| header.iter().any(|cell| is_named(cell, name));
            ["seed", "file"].iter().all(has).then_some(Self { delimiter, header, rows })
        })
    }

    /// The position of a column that is none of `taken`. It is added if it is missing.
    fn column(&mut self, name: &str, taken: &[usize]) -> usize {
        let mut free = (0..self.header.len()).filter(|place| !taken.contains(place));
        free.find(|&place| is_named(&self.header[place], name)).unwrap_or_else(|| {
            self.header.push(name.into());
            self.rows.iter_mut().for_each(|row| row.push(Vec::new()));
            self.header.len() - 1
        })
    }

    fn to_bytes(&self) -> csv::Result<Vec<u8>> {
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.delimiter).from_writer(Vec::new());
        writer.write_record(&self.header)?;
        self.rows.iter().try_for_each(|row| writer.write_record(row))?;
        let bytes = writer.into_inner().map_err(|failed| failed.into_error())?;
        // Without the mark Excel guesses another encoding, and with it some scripts misread the first name.
        let needs_mark = !bytes.is_ascii() && str::from_utf8(&bytes).is_ok();
        Ok([if needs_mark { "\u{feff}".as_bytes() } else { &[] }, &bytes].concat())
    }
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
