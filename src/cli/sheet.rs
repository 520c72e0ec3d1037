//! `sheet`: its seeds, and its sweeps.

use std::path::Path;
use std::sync::Arc;

use super::arguments::Sheet;
use super::source::{Source, assignment, flag};
use super::terminal::Terminal;
use super::{code, interrupt};
use crate::error::{Error, Result};
use crate::export::{self, Cells, Format, Seeds};
use crate::piece::{Output, Piece};
use crate::render::Progress;
use crate::sketch::{Catalog, Value};
use crate::units::parse_whole;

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

fn axes(flags: &Sheet, piece: &Piece) -> Result<Vec<Axis>> {
    let seeds = flags.seeds.clone().or(flags.sweep.is_empty().then(|| "0..24".into()));
    let sweeps = flags.sweep.iter().map(|text| Axis::sweep(text, piece));
    let mut axes = sweeps.collect::<Result<Vec<_>>>()?;
    axes.extend(flag("seeds", &seeds, Seeds::parse)?.map(Axis::Seeds));
    let cells = axes.iter().fold(1, |cells, axis| axis.count().saturating_mul(cells));
    let problem = match &axes[..] {
        [_, _, _, ..] => "a sheet has two directions; give two sweeps, or one and --seeds".into(),
        [across, down] if across.name() == down.name() => {
            format!("{} is swept twice; list all of its values in one", down.name())
        }
        _ if cells > MAX_CELLS && !flags.sweep.is_empty() => {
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

pub fn sheet(catalog: &Catalog, flags: Sheet, terminal: &Terminal) -> Result<()> {
    if Format::of(&flags.out).ok() != Some(Format::Png) {
        return Err(Error::usage("a sheet is a PNG; end -o with .png"));
    }
    let mut source = Source::open(catalog, &flags.piece)?;
    source.piece.output = Output { fps: source.piece.output.fps, ..Output::default() };
    let axes: Arc<[Axis]> = axes(&flags, &source.piece)?.into();
    // Once, for all the cells. A sweep may replace a file that is missing, so the cell that needs one reports it.
    _ = source.piece.load_files();
    let (out, is_plain) = (flags.out.clone(), flags.sweep.is_empty());
    flags.piece.protect_inputs(&out)?;
    let inputs = source.piece.inputs().chain(axes.iter().flat_map(Axis::paths));
    export::check_replacing(inputs, &out, flags.force)?;
    code::keep_beside(&mut source, &out, flags.force)?;
    let count = axes.iter().map(Axis::count).product();
    let label = {
        let axes = axes.clone();
        move |cell| match &axes[..] {
            [Axis::Seeds(seeds)] if is_plain => vec![seeds.get(cell).to_string()],
            _ => places(&axes, cell).map(|(axis, position)| axis.label(position)).collect(),
        }
    };
    let letters = match &axes[..] {
        [Axis::Seeds(seeds)] if is_plain => (seeds.largest() + 1).to_string().len(),
        _ => (0..count).flat_map(&label).map(|line| line.chars().count()).max().unwrap_or(0),
    };
    let columns = (axes.len() == 2 || !is_plain && count <= ROW).then(|| axes[0].count());
    source.seed_is_random &= !axes.iter().any(|axis| matches!(axis, Axis::Seeds(_)));
    let mut settings = source.settings(&flags.piece)?;
    settings.size =
        flag("size", &flags.size, |text| source.parse_size(text, &settings, &flags.piece))?;
    settings.frame = flags.piece.parse_frame(source.piece.rate())?;
    let source_of = move |cell| {
        let mut source = source.clone();
        for (axis, position) in places(&axes, cell) {
            match axis {
                Axis::Seeds(seeds) => source.piece.set_seed(seeds.get(position)),
                Axis::Values(name, values) => source.piece.set(name, &values[position as usize])?,
            }
        }
        // A PNG's default size is the canvas's, and a cell has a default of its own.
        source.settled(&settings, Format::Piece)
    };
    source_of(0)?.announce(terminal);
    interrupt::catch();
    let piece = Box::new(move |cell| source_of(cell).map(|source| source.piece));
    let cells = Cells { count, columns, letters, label: Box::new(label), piece };
    export::sheet(cells, &out, terminal)?;
    terminal.note(&format!("wrote {}", out.display()));
    Ok(())
}
