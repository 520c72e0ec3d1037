//! `render`: reading its flags into the description of an export, and running that.

use std::io::IsTerminal;
use std::path::Path;

use super::arguments::Render;
use super::source::{Source, flag, last_frame};
use super::terminal::Terminal;
use super::{code, interrupt, publish};
use crate::error::{Error, Result};
use crate::export::{self, Existing, Export, Format, Seeds, Settings, series_folder};
use crate::import::is_page;
use crate::piece::{Nib, Output};
use crate::render::Progress;
use crate::sketch::Catalog;
use crate::units::{Paper, Rate, parse_range};

pub fn render(catalog: &Catalog, flags: &Render, terminal: &Terminal) -> Result<()> {
    let is_page = is_page(&flags.out) && Format::of(&flags.out).ok() != Some(Format::Folder);
    let mut export = destination(flags, is_page)?;
    let mut source = Source::open(catalog, &flags.piece)?;
    if export.seeds.is_some() {
        source.seed_is_random = false;
        // Once, for all the seeds.
        source.piece.load_files()?;
    }
    export.settings = settings(flags, &source, export.format)?;
    // The first output's piece shows what is wrong, or worth a warning, before anything is written.
    let mut first = source.clone();
    export.seeds.iter().for_each(|seeds| first.piece.set_seed(seeds.get(0)));
    let mut first = first.settled(&export.settings, export.format)?;
    let is_doubtful =
        |paper: &Paper| flags.paper.as_ref().is_some_and(|text| paper.is_doubtful(text));
    if let Some(paper) = export.settings.paper.filter(is_doubtful) {
        let warning = format!("the page is {paper}; add cm or in if that is not what you meant");
        first.warnings.push(warning);
    }
    let (out, is_one) = (&export.path, export.is_one_file());
    let files = if is_page { vec![out.clone()] } else { export::files_of(&first.piece, out)? };
    match source.piece.sketch().origin.code() {
        Some(_) if !is_one => code::keep(&mut source, &series_folder(out))?,
        // A page's folder may be about to be published.
        Some(own) if is_page => code::keep(&mut source, own.path.parent().unwrap_or(&own.path))?,
        Some(_) if export.format != Format::Raw => {
            code::keep_beside(&mut source, &files[0], export.existing.force)?
        }
        _ => {}
    }
    interrupt::catch();
    first.announce(terminal);
    if is_one && out.to_string_lossy().contains("{seed") {
        terminal.note("{seed} is filled in only with --seeds, as in --seeds 0..100");
    }
    match is_page {
        true => publish::publish(source.piece, &export, !flags.no_panel, terminal)?,
        false => export::run(source.piece, &export, terminal)?,
    }
    if is_one && export.format != Format::Raw {
        let names: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
        terminal.note(&format!("wrote {}", names.join(", ")));
    }
    Ok(())
}

/// Reads the flags that say what is written where, and refuses those that do not go together.
fn destination(flags: &Render, is_page: bool) -> Result<Export> {
    let refuse = |problem: &str| Err(Error::usage(problem));
    if is_page && flags.seeds.is_some() {
        return refuse("one page has every seed, as in page.html#seed=9; leave --seeds out");
    }
    if is_page && (flags.nib.is_some() || flags.pens.is_some()) {
        return refuse("--nib and --pens are for a plot, and a page draws pixels");
    }
    // A page holds the whole piece, as a piece file does.
    let format = if is_page { Format::Piece } else { Format::of(&flags.out)? };
    if flags.no_panel && !is_page {
        return refuse("--no-panel is only for a page, as in -o page.html");
    }
    if flags.resume && format != Format::Folder && flags.seeds.is_none() {
        return refuse("--resume is only for a folder of frames, as in -o frames/, or for --seeds");
    }
    if flags.frames.is_some() && format.is_still() {
        return refuse(
            "--frames needs an output that moves, such as frames/ or clip.mp4; for a still use --frame N",
        );
    }
    flags.piece.protect_inputs(&flags.out)?;
    let seeds = flag("seeds", &flags.seeds, Seeds::parse)?;
    seeds.as_ref().map_or(Ok(()), |seeds| seeds.check(&flags.out))?;
    if let Some(traits) = &flags.traits {
        if seeds.is_none() {
            return refuse("--traits lists a series; add --seeds, as in --seeds 0..100");
        }
        if !traits.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv")) {
            return refuse("--traits writes CSV; end its file with .csv");
        }
    }
    if format == Format::Raw && std::io::stdout().is_terminal() {
        return refuse("raw frames would fill the terminal; pipe them to a program or a file");
    }
    let existing = Existing { resume: flags.resume, force: flags.force };
    Ok(Export { seeds, traits: flags.traits.clone(), existing, ..Export::new(format, &flags.out) })
}

/// Reads the flags that change the piece, and refuses those that the format cannot use.
fn settings(flags: &Render, source: &Source, format: Format) -> Result<Settings> {
    let mut settings = source.settings(&flags.piece)?;
    settings.nib = output_flag("nib", &flags.nib)?.map(|read| read.nib);
    if settings.nib.is_some_and(Nib::is_given) {
        format.check_setting("nib")?;
    }
    let kept = format.inherit(source.piece.output.clone(), settings.nib);
    if flags.size.is_some() {
        if kept.nib.is_given() && kept.paper.is_some() && format == Format::Png {
            return Err(Error::usage(
                "--size would take the plot off its paper; size the preview with --dpi, or add --nib none for the picture",
            ));
        }
        format.check_setting("size")?;
    }
    let read = |key, text: &Option<String>| {
        // With a nib, a PNG is a plot's preview and has its pens.
        if text.is_some() && !(key == "pens" && kept.nib.is_given()) {
            format.check_setting(key)?;
        }
        let needs_picture = ["bleed", "marks", "inks", "shutter", "samples"].contains(&key);
        if text.is_some() && needs_picture && format == Format::Png && kept.nib.is_given() {
            return Err(Error::usage(format!(
                "--{key} is not for the preview of a plot; add --nib none for the picture"
            )));
        }
        output_flag(key, text)
    };
    settings.size =
        flag("size", &flags.size, |text| source.parse_size(text, &settings, &flags.piece))?;
    settings.fps = read("fps", &flags.fps)?.and_then(|read| read.fps);
    settings.shutter = read("shutter", &flags.shutter)?.map(|read| read.shutter.unwrap_or(0.0));
    settings.samples = read("samples", &flags.samples)?.and_then(|read| read.samples);
    if settings.samples.is_some() && settings.shutter.or(kept.shutter).is_none_or(|own| own == 0.0)
    {
        return Err(Error::usage("--samples is only for a shutter; add --shutter 180"));
    }
    settings.deep = read("depth", &flags.depth)?.map(|read| read.deep);
    settings.alpha = read("transparent", &flags.transparent)?.map(|read| read.alpha);
    settings.dither = read("dither", &flags.dither)?.map(|read| read.dither);
    settings.paper = read("paper", &flags.paper)?.and_then(|read| read.paper);
    settings.margin = read("margin", &flags.margin)?.and_then(|read| read.margin);
    settings.dpi = read("dpi", &flags.dpi)?.and_then(|read| read.dpi);
    settings.pens = read("pens", &flags.pens)?.and_then(|read| read.pens);
    settings.bleed = read("bleed", &flags.bleed)?.map(|read| read.bleed.unwrap_or(0.0));
    settings.marks = read("marks", &flags.marks)?.map(|read| read.marks);
    settings.inks = read("inks", &flags.inks)?.map(|read| read.inks);
    settings.profile = read("profile", &flags.profile)?.map(|read| read.profile);
    let rate = settings.fps.or(kept.fps).unwrap_or(Rate::FULL);
    settings.frame = flags.piece.parse_frame(rate)?;
    settings.frames = flag("frames", &flags.frames, |text| parse_range(text, last_frame(rate)))?;
    Ok(settings)
}

/// Reads a flag as the same key is read in a piece's `[output]`, into an output that has only that.
fn output_flag(key: &str, text: &Option<String>) -> Result<Option<Output>> {
    let mut output = Output::default();
    Ok(flag(key, text, |text| output.set(key, text, Path::new("")))?.map(|()| output))
}
