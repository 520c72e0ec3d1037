//! What changes from one cell of a sheet to the next: seeds, or the values of parameters.

use std::path::Path;
use std::sync::Arc;

use super::format::Format;
use super::seeds::Seeds;
use super::settings::Settings;
use super::sheet::Cells;
use crate::error::{Error, Result};
use crate::piece::{Output, Piece};
use crate::sketch::Value;
use crate::units::{assignment, parse_whole};

/// The most cells in a sheet with a sweep.
const MAX_CELLS: u64 = 400;
/// The most values of a lone sweep that stand in one row.
const ROW: u64 = 6;

/// What changes along a row, or down a column.
enum Axis {
    Seeds(Seeds),
    /// A parameter's name, and its values as `--set` takes them.
    Values(String, Vec<String>),
}

impl Axis {
    /// Reads `NAME=A,B,C` or `NAME=FROM..TO:COUNT`, and tries each value on the piece.
    fn sweep(text: &str, piece: &Piece) -> Result<Self> {
        let (name, list) = assignment("--sweep", text, "NAME=A,B,C, as in scale=0.002,0.004")?;
        let read = || {
            let spec = piece.sketch().index_of(name).map(|index| piece.spec(index));
            let values = match (&spec, list.split_once("..")) {
                (Err(_), _) if name.trim() == "seed" => return Seeds::parse(list).map(Self::Seeds),
                (Ok(spec), Some((from, rest))) if spec.is_number() => {
                    let (to, count) = rest.split_once(':').ok_or_else(|| {
                        Error::usage(format!("{list} needs a number of values, as in {list}:5"))
                    })?;
                    let ends = [spec.parse(from, "".as_ref())?, spec.parse(to, "".as_ref())?];
                    spec.check_ends(&ends)?;
                    let last = parse_whole(count, 2..=MAX_CELLS as u32)? - 1;
                    let at = |i: u32| match spec.between(&ends, f64::from(i) / f64::from(last)) {
                        Value::Number(number) if 0 < i && i < last => {
                            spec.nearest(number.into(), 3)
                        }
                        value => value,
                    };
                    let mut values: Vec<_> = (0..=last).map(|i| at(i).to_string()).collect();
                    values.dedup();
                    values
                }
                _ => items(list),
            };
            let mut trial = piece.clone();
            for value in &values {
                trial.traits.clone_from(&piece.traits);
                trial.set(name, value)?;
            }
            Ok(Self::Values(spec.map_or(name.trim(), |spec| spec.name).into(), values))
        };
        read().map_err(|error| error.at("--sweep"))
    }

    fn name(&self) -> &str {
        match self {
            Self::Seeds(_) => "seed",
            Self::Values(name, _) => name,
        }
    }

    /// Its values as paths, in case they are.
    fn paths(&self) -> impl Iterator<Item = &Path> {
        let values = if let Self::Values(_, values) = self { &values[..] } else { &[] };
        values.iter().map(Path::new)
    }

    fn count(&self) -> u64 {
        match self {
            Self::Seeds(seeds) => seeds.count(),
            Self::Values(_, values) => values.len() as u64,
        }
    }

    fn label(&self, position: u64) -> String {
        match self {
            Self::Seeds(seeds) => format!("seed={}", seeds.get(position)),
            Self::Values(name, values) => {
                format!("{name}={}", values[position as usize].replace('\n', " "))
            }
        }
    }
}

/// The parts between commas, but for those in brackets or quotes, which colours, formulas and text have.
fn items(list: &str) -> Vec<String> {
    let (mut depth, mut is_quoted) = (0, false);
    let is_between = |c: char| {
        is_quoted ^= c == '"';
        depth +=
            i32::from(!is_quoted) * (i32::from("([".contains(c)) - i32::from(")]".contains(c)));
        c == ',' && depth <= 0 && !is_quoted
    };
    let bare = |item: &str| {
        item.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(item).to_owned()
    };
    list.split(is_between).map(str::trim).map(bare).collect()
}

fn axes(seeds: Option<&str>, sweeps: &[String], piece: &Piece) -> Result<Vec<Axis>> {
    let seeds = seeds.or(sweeps.is_empty().then_some("0..24"));
    let mut axes =
        sweeps.iter().map(|text| Axis::sweep(text, piece)).collect::<Result<Vec<_>>>()?;
    axes.extend(
        seeds.map(Seeds::parse).transpose().map_err(|error| error.at("--seeds"))?.map(Axis::Seeds),
    );
    let cells = axes.iter().fold(1, |cells, axis| axis.count().saturating_mul(cells));
    let problem = match &axes[..] {
        [_, _, _, ..] => "a sheet has two directions; give two sweeps, or one and --seeds".into(),
        [across, down] if across.name() == down.name() => {
            format!("{} is swept twice; list all of its values in one", down.name())
        }
        _ if cells > MAX_CELLS && !sweeps.is_empty() => {
            format!("that is {cells} cells, past the limit of {MAX_CELLS}; sweep fewer values")
        }
        _ => return Ok(axes),
    };
    Err(Error::usage(problem).at("--sweep"))
}

/// Each axis, with a cell's position along it. The first runs across.
fn places(axes: &[Axis], cell: u64) -> impl Iterator<Item = (&Axis, u64)> {
    axes.iter().zip([cell % axes[0].count(), cell / axes[0].count()])
}

/// The one or two directions of a sheet.
pub(crate) struct Sweeps {
    axes: Arc<[Axis]>,
    /// Whether it has only `--seeds`, which need no name in their labels.
    is_plain: bool,
}

impl Sweeps {
    /// Reads the text of `--seeds`, and of each `--sweep`.
    pub fn parse(seeds: Option<&str>, sweeps: &[String], piece: &Piece) -> Result<Self> {
        axes(seeds, sweeps, piece)
            .map(|axes| Self { axes: axes.into(), is_plain: sweeps.is_empty() })
    }

    /// Their values as paths, in case they are.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.axes.iter().flat_map(Axis::paths)
    }

    pub fn has_seeds(&self) -> bool {
        self.axes.iter().any(|axis| matches!(axis, Axis::Seeds(_)))
    }

    pub fn cells(self, mut piece: Piece, settings: Settings) -> Cells {
        let Self { axes, is_plain } = self;
        piece.output = Output { fps: piece.output.fps, ..Output::default() };
        let count = axes.iter().map(Axis::count).product();
        let label = {
            let axes = axes.clone();
            move |cell| match &axes[..] {
                [Axis::Seeds(seeds)] if is_plain => vec![seeds.get(cell).to_string()],
                _ => places(&axes, cell).map(|(axis, position)| axis.label(position)).collect(),
            }
        };
        let (letters, columns) = match &axes[..] {
            [Axis::Seeds(seeds)] if is_plain => ((seeds.largest() + 1).to_string().len(), None),
            _ => (
                (0..count).flat_map(&label).map(|line| line.chars().count()).max().unwrap_or(0),
                (axes.len() == 2 || count <= ROW).then(|| axes[0].count()),
            ),
        };
        let piece = move |cell| {
            let mut piece = piece.clone();
            for (axis, position) in places(&axes, cell) {
                match axis {
                    Axis::Seeds(seeds) => piece.set_seed(seeds.get(position)),
                    Axis::Values(name, values) => piece.set(name, &values[position as usize])?,
                }
            }
            // A PNG's default size is the canvas's, and a cell has a default of its own.
            settings.apply(piece, Format::Piece)
        };
        Cells { count, columns, letters, label: Box::new(label), piece: Box::new(piece) }
    }
}
