//! `sheet`: reading its flags, and drawing it.

use super::arguments::Sheet;
use super::source::{Source, flag};
use super::terminal::Terminal;
use super::{code, interrupt};
use crate::error::{Error, Result};
use crate::export::{self, Format, Sweeps};
use crate::render::Progress;
use crate::sketch::Catalog;

pub fn sheet(catalog: &Catalog, flags: Sheet, terminal: &Terminal) -> Result<()> {
    if Format::of(&flags.out).ok() != Some(Format::Png) {
        return Err(Error::usage("a sheet is a PNG; end -o with .png"));
    }
    let (mut source, out) = (Source::open(catalog, &flags.piece)?, &flags.out);
    let sweeps = Sweeps::parse(flags.seeds.as_deref(), &flags.sweep, &source.piece)?;
    // Once, for all the cells. A sweep may replace a file that is missing, so the cell that needs one reports it.
    _ = source.piece.load_files();
    flags.piece.protect_inputs(out)?;
    export::check_replacing(source.piece.inputs().chain(sweeps.paths()), out, flags.force)?;
    code::keep_beside(&mut source, out, flags.force)?;

    source.seed_is_random &= !sweeps.has_seeds();
    let mut settings = source.settings(&flags.piece)?;
    settings.size =
        flag("size", &flags.size, |text| source.parse_size(text, &settings, &flags.piece))?;
    settings.frame = flags.piece.parse_frame(source.piece.rate())?;
    let cells = sweeps.cells(source.piece.clone(), settings.clone());
    (cells.piece)(0)?;
    source.settled(&settings, Format::Piece)?.announce(terminal);
    interrupt::catch();
    export::sheet(cells, out, terminal)?;
    terminal.note(&format!("wrote {}", out.display()));
    Ok(())
}
