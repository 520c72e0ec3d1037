//! `render` and `sheet`.

use std::io::IsTerminal;
use std::path::Path;

use super::arguments::{Render, Sheet};
use super::interrupt;
use super::source::{Source, flag};
use super::terminal::Terminal;
use crate::error::{Error, Result};
use crate::export::{self, Existing, Format, Watcher};
use crate::sketch::{Catalog, Output, parse_range};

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
    source.piece.settle_output_for(format)?;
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
    source.piece.keep_output_for(format);
    source.piece.output.size.take_if(|_| flags.paper.is_some());
    let given = [
        &flags.size,
        &flags.fps,
        &flags.depth,
        &flags.transparent,
        &flags.dither,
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
    Ok(())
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
