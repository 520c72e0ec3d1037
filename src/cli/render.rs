//! `render`.

use std::io::IsTerminal;
use std::path::Path;

use super::arguments::Render;
use super::source::{Source, flag};
use super::terminal::Terminal;
use super::{code, interrupt, publish};
use crate::error::{Error, Result};
use crate::export::{self, Existing, Format, Seeds, Series, fill_in};
use crate::import::is_page;
use crate::piece::Output;
use crate::render::Progress;
use crate::sketch::Catalog;

pub fn render(catalog: &Catalog, flags: &Render, terminal: &Terminal) -> Result<()> {
    let is_page = is_page(&flags.out) && Format::of(&flags.out).ok() != Some(Format::Folder);
    // A page holds the whole piece, as a piece file does.
    let format = if is_page {
        publish::check(flags).map(|()| Format::Piece)
    } else {
        Format::of(&flags.out)
    }?;
    if flags.no_panel && !is_page {
        return Err(Error::usage("--no-panel is only for a page, as in -o page.html"));
    }
    if flags.resume && format != Format::Folder && flags.seeds.is_none() {
        return Err(Error::usage(
            "--resume is only for a folder of frames, as in -o frames/, or for --seeds",
        ));
    }
    if flags.frames.is_some() && format.is_still() {
        return Err(Error::usage(
            "--frames needs an output that moves, such as frames/ or clip.mp4; for a still use --frame N",
        ));
    }
    flags.piece.protect_inputs(&flags.out)?;
    let existing = Existing { resume: flags.resume, force: flags.force };
    if let Some(seeds) = flag("seeds", &flags.seeds, Seeds::parse)? {
        return series(catalog, flags, format, &seeds, existing, terminal);
    }
    if flags.traits.is_some() {
        return Err(Error::usage("--traits lists a series; add --seeds, as in --seeds 0..100"));
    }
    if format == Format::Raw && std::io::stdout().is_terminal() {
        return Err(Error::usage(
            "raw frames would fill the terminal; pipe them to a program or a file",
        ));
    }
    let mut source = settled(Source::new(catalog, &flags.piece)?, flags, format)?;
    match source.piece.sketch().origin.code() {
        // A page's folder may be about to be published.
        Some(own) if is_page => code::keep(&mut source, own.path.parent().unwrap_or(&own.path))?,
        Some(_) if format != Format::Raw => {
            code::keep_beside(&mut source, &flags.out, flags.force)?
        }
        _ => {}
    }
    interrupt::catch();
    source.announce(terminal);
    if flags.out.to_string_lossy().contains("{seed") {
        terminal.note("{seed} is filled in only with --seeds, as in --seeds 0..100");
    }
    match is_page {
        true => publish::publish(catalog, &source, flags, terminal)?,
        false => export::render(&source.piece, format, &flags.out, existing, terminal)?,
    }
    if format != Format::Raw {
        terminal.note(&format!("wrote {}", flags.out.display()));
    }
    Ok(())
}

fn series(
    catalog: &Catalog,
    flags: &Render,
    format: Format,
    seeds: &Seeds,
    existing: Existing,
    terminal: &Terminal,
) -> Result<()> {
    let (outputs, traits) = (seeds.outputs(&flags.out)?, flags.traits.as_deref());
    if traits
        .is_some_and(|path| !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv")))
    {
        return Err(Error::usage("--traits writes CSV; end its file with .csv"));
    }
    let mut source = Source::open(catalog, &flags.piece)?;
    source.seed_is_random = false;
    // Once, for all the seeds.
    source.piece.load_files()?;
    let place = &|seed| fill_in(&flags.out.to_string_lossy(), seed).into();
    code::keep(&mut source, &Series::folder_of(place))?;
    let seeded = |seed| {
        let mut source = source.clone();
        source.piece.set_seed(seed);
        settled(source.staged(&flags.piece)?, flags, format)
    };
    seeded(outputs[0].0)?.announce(terminal);
    interrupt::catch();
    let (count, piece) = (outputs.len(), &|seed| seeded(seed).map(|source| source.piece));
    let kept = Series { outputs, place, piece, format, traits, existing }.render(terminal)?;
    let earlier =
        if kept > 0 { format!(", and kept {kept} that were done") } else { String::new() };
    terminal.note(&format!("wrote {} as {}{earlier}", count - kept, flags.out.display()));
    Ok(())
}

/// Applies the flags for the output and for its frames.
fn settled(mut source: Source, flags: &Render, format: Format) -> Result<Source> {
    set_output(&mut source, flags, format)?;
    if let Some(frame) = source.set_frame(&flags.piece)?.filter(|_| format.moves()) {
        source.piece.set_frames(frame..frame + 1);
    }
    flag("frames", &flags.frames, |text| source.set_frames(text))?;
    source.piece.settle_output_for(format).map(|()| source)
}

/// Keeps those of the source's output settings that this format uses, and applies the flags.
fn set_output(source: &mut Source, flags: &Render, format: Format) -> Result<()> {
    // With a nib, a PNG is a plot's preview and has its pens.
    let output = &mut source.piece.output;
    flag("nib", &flags.nib, |text| output.set("nib", text, Path::new("")))?;
    if output.nib.is_given() && flags.nib.is_some() {
        format.check_setting("nib")?;
    }
    source.piece.keep_output_for(format);
    let Output { nib, paper, .. } = source.piece.output;
    if nib.is_given() && paper.is_some() && flags.size.is_some() && format == Format::Png {
        return Err(Error::usage(
            "--size would take the plot off its paper; size the preview with --dpi, or add --nib none for the picture",
        ));
    }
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
        if key != "pens" || !nib.is_given() {
            format.check_setting(key)?;
        }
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
