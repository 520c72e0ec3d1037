//! `render` and `sheet`.

use std::io::IsTerminal;
use std::path::Path;

use super::arguments::{Render, Sheet};
use super::interrupt;
use super::source::{Source, flag};
use super::terminal::Terminal;
use crate::error::{Error, Result};
use crate::export::{self, Existing, Format, Watcher};
use crate::flow::STEPS_PER_SECOND;
use crate::sketch::{Catalog, Output, Piece, Rate, parse_range};

/// Browsers slow down a GIF whose frames last less than 20 ms.
const FASTEST_GIF: f64 = 50.0;
const GIF_RATE: Rate = Rate::whole(25);

pub fn render(catalog: &Catalog, flags: &Render, terminal: &Terminal) -> Result<()> {
    let format = Format::of(&flags.out)?;
    if (flags.resume || flags.force) && format != Format::Folder {
        return Err(Error::usage(
            "--resume and --force are only for a folder of frames, as in -o frames/",
        ));
    }
    if flags.frames.is_some() && matches!(format, Format::Png | Format::Svg) {
        return Err(Error::usage(
            "--frames needs an output that moves, such as frames/ or clip.mp4; for a still use --frame N",
        ));
    }
    if format == Format::Raw && std::io::stdout().is_terminal() {
        return Err(Error::usage(
            "raw frames would fill the terminal; pipe them to a program or a file",
        ));
    }
    let mut source = Source::new(catalog, &flags.piece)?;
    set_output(&mut source, flags, format)?;
    if let Some(frame) = source.set_frame(&flags.piece)?.filter(|_| format.moves()) {
        source.piece.set_frames(frame..frame + 1);
    }
    flag("frames", &flags.frames, |text| source.set_frames(text))?;
    if format.moves() {
        check_rate(&source.piece, format)?;
    }
    interrupt::catch();
    let existing = Existing { resume: flags.resume, force: flags.force };
    source.announce(terminal);
    export::render(&source.piece, format, &flags.out, existing, terminal)?;
    if format != Format::Raw {
        terminal.note(&format!("wrote {}", flags.out.display()));
    }
    Ok(())
}

/// Keeps those of the source's output settings that this format uses, and applies the flags.
fn set_output(source: &mut Source, flags: &Render, format: Format) -> Result<()> {
    let (old, uses) = (source.piece.output.clone(), |key| format.check_setting(key).is_ok());
    let too_fast = |rate: &Rate| format == Format::Gif && rate.per_second() > FASTEST_GIF;
    source.piece.output = Output {
        size: old.size.filter(|_| uses("size") && flags.paper.is_none()),
        fps: old.fps.filter(|rate| !too_fast(rate)).or((format == Format::Gif).then_some(GIF_RATE)),
        deep: old.deep && uses("depth"),
        transparent: old.transparent && uses("transparent"),
        paper: old.paper.filter(|_| uses("paper")),
        margin: old.margin.filter(|_| uses("margin")),
        dpi: old.dpi.filter(|_| uses("dpi")),
        pens: old.pens.filter(|_| uses("pens")),
    };
    let given = [
        &flags.size,
        &flags.fps,
        &flags.depth,
        &flags.transparent,
        &flags.paper,
        &flags.margin,
        &flags.dpi,
        &flags.pens,
    ];
    for (key, text) in Output::KEYS.into_iter().zip(given).filter(|(_, text)| text.is_some()) {
        format.check_setting(key)?;
        flag(key, text, |text| match key {
            "size" => source.set_size(text, &flags.piece),
            _ => source.piece.output.set(key, text, Path::new("")),
        })?;
    }
    if let Some(paper) = source.piece.output.paper
        && flags.paper.as_ref().is_some_and(|text| paper.is_doubtful(text))
    {
        source
            .warnings
            .push(format!("the page is {paper}; add cm or in if that is not what you meant"));
    }
    // Written out, so that the same settings always give the same bytes.
    let piece = &mut source.piece;
    if uses("size") && piece.output.paper.is_none() && format != Format::Piece {
        piece.output.size.get_or_insert(piece.canvas);
    }
    if format.moves() {
        piece.output.fps.get_or_insert(Rate::FULL);
    }
    Ok(())
}

fn check_rate(piece: &Piece, format: Format) -> Result<()> {
    let rate = piece.rate();
    if format == Format::Gif && rate.per_second() > FASTEST_GIF {
        return Err(Error::usage(format!(
            "browsers slow down a GIF of {rate} frames a second; use --fps 50 or less"
        )));
    }
    let whole = |steps: u32| {
        (u64::from(steps) * u64::from(rate.frames))
            .is_multiple_of(u64::from(STEPS_PER_SECOND * rate.seconds))
    };
    let Some(steps) = piece.loop_steps.filter(|&steps| !whole(steps)) else {
        return Ok(());
    };
    let seconds = |steps: u32| (f64::from(steps) / f64::from(STEPS_PER_SECOND) * 1e4).round() / 1e4;
    let nearest = (1..)
        .flat_map(|off| [steps.saturating_sub(off), steps + off])
        .find(|&other| other > 0 && whole(other));
    Err(Error::usage(format!(
        "a loop of {} seconds is not a whole number of frames at {rate} a second; use --loop {}, or another --fps",
        seconds(steps),
        seconds(nearest.unwrap_or(steps))
    )))
}

pub fn sheet(catalog: &Catalog, flags: &Sheet, terminal: &Terminal) -> Result<()> {
    if Format::of(&flags.out)? != Format::Png {
        return Err(Error::usage("a sheet is a PNG; end -o with .png"));
    }
    let seeds = parse_range(&flags.seeds, u32::MAX).map_err(|error| error.at("--seeds"))?;
    let mut source = Source::new(catalog, &flags.piece)?;
    source.piece.output = Output::default();
    flag("size", &flags.size, |text| source.set_size(text, &flags.piece))?;
    source.set_frame(&flags.piece)?;
    interrupt::catch();
    source.warnings.iter().for_each(|warning| terminal.note(warning));
    export::sheet(&source.piece, seeds, &flags.out, terminal)?;
    terminal.note(&format!("wrote {}", flags.out.display()));
    Ok(())
}
