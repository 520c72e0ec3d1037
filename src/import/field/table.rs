//! A table of places and vectors, as people and programs save one.

use std::fmt::Write;

use csv::StringRecord;

use super::geographic;
use super::headings::{Columns, lacking};
use super::number::{self, Unreadable};
use crate::error::{Error, Result};
use crate::flow::{FieldData, Sample};
use crate::memory_check;
use crate::sort;

const MAX_ROWS: usize = 5_000_000;
const MAX_LINE_BYTES: usize = 1 << 20;
/// The most memory that a row takes on its way to a field.
const ROW_BYTES: usize = 250;
/// The lines in which the headings are looked for, and the most bytes that they may have.
const HEAD_LINES: usize = 200;
const HEADING_BYTES: usize = 1 << 14;
const DELIMITERS: [u8; 5] = *b",;\t| ";
const NEEDED: &str = "a table needs headings with x, y, u, v or lon, lat, u, v";

pub(super) struct Table {
    /// One for each place, as the file has it but for a longitude, which is wrapped.
    samples: Vec<Sample>,
    is_geographic: bool,
}

/// The part of a table under its headings.
struct Body<'a> {
    text: &'a str,
    /// The row of the file that it starts on.
    first_row: usize,
    delimiter: u8,
    columns: Columns,
}

impl Table {
    pub fn read(text: &str) -> Result<Self> {
        let body = Body::find(text)?;
        let rows = line_ends(body.text);
        if rows > MAX_ROWS {
            return Err(Error::failure(format!(
                "its {rows} rows are past the limit of {MAX_ROWS}; thin it out"
            )));
        }
        let mut lines = body.text.as_bytes().split(|byte| b"\r\n".contains(byte));
        if lines.any(|line| line.len() > MAX_LINE_BYTES) {
            return Err(Error::failure("one of its rows is past the limit of 1 MiB"));
        }
        memory_check::check(rows * ROW_BYTES, format_args!("its {rows} rows"))?;
        let mut found = body.samples()?;
        if found.is_empty() {
            return Err(Error::failure("it has no rows of numbers under its headings"));
        }
        found.sort_unstable_by(|(a, a_start), (b, b_start)| a.order(b).then(a_start.cmp(b_start)));
        let is_same_place = |a: &Sample, b: &Sample| a.place == b.place;
        let clashes = found.array_windows().filter(|[(a, _), (b, _)]| {
            is_same_place(a, b) && a.vector.map(f32::to_bits) != b.vector.map(f32::to_bits)
        });
        let mut clashes: Vec<_> = clashes.map(|[(_, a), (_, b)]| [*a, *b]).collect();
        sort::by_key(&mut clashes, |&[_, second]| second);
        if let Some(error) = clashes.into_iter().find_map(|starts| body.clash(starts)) {
            return Err(error);
        }
        found.dedup_by(|(a, _), (b, _)| is_same_place(a, b));
        let samples = found.into_iter().map(|(sample, _)| sample).collect();
        Ok(Self { samples, is_geographic: body.columns.is_geographic })
    }

    pub fn field(mut self) -> Result<FieldData> {
        if self.is_geographic {
            geographic::project(&mut self.samples);
        }
        FieldData::from_samples(self.samples)
    }

    /// The four columns alone, in text that reads back as the same table.
    pub fn to_csv(&self) -> String {
        let mut text = String::from(if self.is_geographic { "lon,lat,u,v\n" } else { "x,y,u,v\n" });
        for Sample { place: [x, y], vector } in &self.samples {
            // A vector is read with 64 bits and then rounded, which its shortest text may not survive.
            let survives =
                |part: f32| part.to_string().parse().is_ok_and(|wide: f64| wide as f32 == part);
            let [u, v] = vector.map(|part| match survives(part) {
                true => part.to_string(),
                false => f64::from(part).to_string(),
            });
            _ = writeln!(text, "{x},{y},{u},{v}");
        }
        text
    }
}

/// How many lines end in a text, whether in LF, CRLF or CR.
fn line_ends(text: &str) -> usize {
    let count = |end| text.bytes().filter(|&byte| byte == end).count();
    count(b'\n').max(count(b'\r'))
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// Columns that spaces line up may have any number of those between them.
fn cells(record: &StringRecord, delimiter: u8) -> impl Iterator<Item = &str> {
    let cells = record.iter().map(|cell| cell.trim().trim_matches('"'));
    cells.filter(move |cell| delimiter != b' ' || !cell.is_empty())
}

fn first_record(text: &str, delimiter: u8) -> StringRecord {
    reader(text, delimiter).records().next().and_then(Result::ok).unwrap_or_default()
}

impl<'a> Body<'a> {
    /// The headings are the first row that names all four columns, with whichever delimiter makes it do so.
    fn find(text: &'a str) -> Result<Self> {
        let (mut rest, mut nearest) = (text, None::<(Vec<&str>, usize)>);
        for row in 1..=HEAD_LINES {
            // NumPy and others write the headings as a comment.
            let head = rest.trim_start_matches(['#', '%']);
            let head = &head[..head.floor_char_boundary(HEADING_BYTES)];
            for delimiter in DELIMITERS.into_iter().filter(|_| !head.starts_with(['\r', '\n'])) {
                let (mut reader, mut record) = (reader(head, delimiter), StringRecord::new());
                _ = reader.read_record(&mut record);
                let mut names: Vec<_> = cells(&record, delimiter).collect();
                names.retain(|name| delimiter != b' ' || !name.starts_with(['(', '[']));
                let lacks = lacking(&names);
                if lacks.is_empty() {
                    let marks = rest.len() - rest.trim_start_matches(['#', '%']).len();
                    // The line's end stays with the body, so that its rows count from here.
                    let heading = rest[..marks + reader.position().byte() as usize]
                        .trim_end_matches(['\r', '\n']);
                    let columns =
                        Columns::named(&names).map_err(|error| error.at(format!("row {row}")))?;
                    let (text, first_row) = (&rest[heading.len()..], row + line_ends(heading));
                    let body = Self { text, first_row, delimiter, columns };
                    // A title may have the four names among its words.
                    if delimiter != b' ' || body.has_numbers() {
                        return Ok(body);
                    }
                } else if lacks.len() < nearest.as_ref().map_or(3, |(lacks, _)| lacks.len()) {
                    nearest = Some((lacks, row));
                }
            }
            let Some(end) = rest.find(['\r', '\n']) else { break };
            rest = rest[end..].strip_prefix("\r\n").unwrap_or(&rest[end + 1..]);
        }
        Err(Error::failure(match nearest {
            Some((lacks, row)) => {
                format!("row {row} has no column {}; {NEEDED}", lacks.join(" or "))
            }
            None => format!("no row names its columns; {NEEDED}"),
        }))
    }

    /// The cells of a row's place and vector. Each is None past the end of the row.
    fn own<'r>(&self, record: &'r StringRecord) -> [Option<&'r str>; 4] {
        self.columns.positions.map(|position| match self.delimiter {
            b' ' => cells(record, b' ').nth(position),
            _ => record.get(position).map(|cell| cell.trim().trim_matches('"')),
        })
    }

    fn records(&self) -> impl Iterator<Item = StringRecord> {
        reader(self.text, self.delimiter).into_records().map_while(Result::ok)
    }

    fn has_numbers(&self) -> bool {
        let is_number =
            |cell: Option<&str>| cell.is_some_and(|cell| number::parse(cell, '.').is_ok());
        self.records().take(2).any(|record| self.own(&record).into_iter().all(is_number))
    }

    /// The first number that leaves no doubt decides.
    fn decimal_mark(&self) -> char {
        let shown = |record| self.own(&record).into_iter().flatten().find_map(number::decimal_mark);
        let usual = if self.delimiter == b';' && self.text.contains(',') { ',' } else { '.' };
        self.records().take(10_000).find_map(shown).unwrap_or(usual)
    }

    /// Each row's sample, and the byte at which the row starts.
    fn samples(&self) -> Result<Vec<(Sample, usize)>> {
        let (mut reader, mut record) = (reader(self.text, self.delimiter), StringRecord::new());
        let (mut samples, decimal) = (Vec::new(), self.decimal_mark());
        while reader.read_record(&mut record).map_err(Error::failure)? {
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let written = &self.text.as_bytes()[start..reader.position().byte() as usize];
            let quotes = || written.iter().filter(|&&byte| byte == b'"').count();
            // The rest of the file would pass for one cell.
            let sample = match record.as_slice().contains(['\r', '\n']) && quotes() % 2 == 1 {
                true => Err(Error::failure("it opens a quotation mark that is never closed")),
                false => self.sample(&record, decimal),
            };
            let sample = sample.map_err(|error| error.at(format!("row {}", self.row_at(start))))?;
            samples.extend(sample.map(|sample| (sample, start)));
        }
        Ok(samples)
    }

    /// None for a row with no number in any of the four columns: an empty row, the units, or a note.
    fn sample(&self, record: &StringRecord, decimal: char) -> Result<Option<Sample>> {
        let Columns { positions, is_geographic, headings } = &self.columns;
        let own = self.own(record);
        let numbers = own.map(|cell| number::parse(cell.unwrap_or(""), decimal));
        let is_blank = |number: &Result<f64, _>| match number {
            Ok(number) => number.is_nan(),
            Err(cause) => *cause == Unreadable::NotANumber,
        };
        if numbers.iter().all(is_blank) || record.get(0).is_some_and(|cell| cell.starts_with("# "))
        {
            return Ok(None);
        }
        if record.len() > headings.len()
            && cells(record, self.delimiter).skip(headings.len()).any(|cell| !cell.is_empty())
        {
            return Err(Error::failure(
                "it has more cells than there are headings; with decimal commas, put semicolons between the cells",
            ));
        }
        let mut read = [0.0; 4];
        for (part, number) in numbers.into_iter().enumerate() {
            let (heading, cell) = (&headings[positions[part]], own[part].unwrap_or(""));
            let refuse =
                |cause: &str| Err(Error::failure(format!("{heading} is \"{cell:.40}\", {cause}")));
            read[part] = match number {
                _ if own[part].is_none() => {
                    return Err(Error::failure(format!("it ends before the column {heading}")));
                }
                Ok(number) if part < 2 && !(-1e15..1e15).contains(&number) => {
                    return refuse("so the row has no place");
                }
                Ok(number) if *is_geographic && part == 1 && number.abs() > 90.0 => {
                    return refuse("which is past a pole; are longitude and latitude swapped?");
                }
                Ok(number) if *is_geographic && part == 0 && number.abs() > 720.0 => {
                    return refuse("which is no longitude in degrees");
                }
                // Adding zero turns -0 into 0.
                Ok(number) => number + 0.0,
                Err(Unreadable::NotANumber) => return refuse("which is not a number"),
                Err(Unreadable::Ambiguous) => {
                    return refuse(
                        "which could have decimals or thousands; use one decimal mark, and none for thousands",
                    );
                }
            };
        }
        let [x, y, u, v] = read;
        let place = [if *is_geographic { geographic::wrapped(x) } else { x }, y];
        Ok(Some(Sample { place, vector: super::fill_value::vector([u, v]) }))
    }

    /// A record starts with any empty lines before it.
    fn row_at(&self, start: usize) -> usize {
        let rest = self.text[start..].trim_start_matches(['\r', '\n']);
        self.first_row + line_ends(&self.text[..self.text.len() - rest.len()])
    }

    /// What is wrong with two rows that give one place two vectors. Nothing is, if they are the two
    /// ends of a map of the world, such as 0 and 360.
    fn clash(&self, starts: [usize; 2]) -> Option<Error> {
        let Columns { positions, headings, .. } = &self.columns;
        let [a, b] = starts.map(|start| first_record(&self.text[start..], self.delimiter));
        let [x, other_x] = [&a, &b].map(|record| {
            let cell = self.own(record)[0].unwrap_or("");
            number::parse(cell, '.').or_else(|_| number::parse(cell, ',')).unwrap_or_default()
        });
        if (x - other_x).abs() > 359.0 {
            return None;
        }
        let pairs = cells(&a, self.delimiter).zip(cells(&b, self.delimiter)).zip(headings);
        let others = pairs.enumerate().filter(|(position, ((a, b), heading))| {
            a != b && !positions.contains(position) && !heading.is_empty()
        });
        let others: Vec<_> =
            others.take(3).map(|(_, (_, heading))| format!("{heading:?}")).collect();
        let difference = match others.is_empty() {
            true => String::new(),
            false => format!(", and another {}", others.join(" and ")),
        };
        let [first, second] = starts.map(|start| self.row_at(start));
        Some(Error::failure(format!(
            "row {second} has the same place as row {first} with another vector{difference}; \
             keep the rows of one time and one level"
        )))
    }
}
