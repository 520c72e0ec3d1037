//! Opening the window, on this program's sketches or on live code.

use std::path::PathBuf;

use super::arguments::Window;
use super::terminal::{self, Terminal};
use super::{code, interrupt, program, source};
use crate::code::{Builder, Code};
use crate::error::{Error, Result};
use crate::export::Watcher;
use crate::live::{
    self, Coding, Controllers, Followed, Link, Rebuilder, Setup, Sketches, Timing, Venue,
    parse_cycle,
};
use crate::sketch::{Catalog, Piece, parse_glide, parse_whole};

/// What opens the window, if this build has one.
type Host = fn(Link, Venue, fn() -> bool) -> Result<()>;

#[cfg(any(feature = "window", feature = "light"))]
const HOST: Option<Host> = Some(crate::studio::run);
#[cfg(not(any(feature = "window", feature = "light")))]
const HOST: Option<Host> = None;

pub fn open(
    catalog: &Catalog,
    code: Option<Code>,
    mut flags: Window,
    terminal: &Terminal,
) -> Result<()> {
    let venue = Venue {
        stage: flags.stage,
        projector: flags.projector,
        fullscreen: flags.fullscreen,
        monitor: source::flag("monitor", &flags.monitor, |text| parse_whole(text, 0..=u32::MAX))?,
        screen_aspect: flags.piece.aspect.take_if(|aspect| source::is_screen(aspect)).is_some(),
    };
    let timing = Timing {
        glide: source::flag("glide", &flags.glide, parse_glide)?.unwrap_or(0),
        cycle: source::flag("cycle", &flags.cycle, parse_cycle)?.flatten(),
    };
    let Some(host) = HOST else {
        if code.is_none() {
            source::for_window(catalog, &flags)?;
        }
        return Err(Error::failure(format!(
            "this build has no window; build it with the `window` or the `light` feature, or use `{} render -o picture.png`",
            program()
        )));
    };
    let state = |ending| Some(live::state_folder()?.join(format!("{}.{ending}", program())));
    let (latest, controllers) =
        (state("toml"), controllers(&flags, state("knobs.toml"), terminal)?);
    if flags.last {
        if flags.piece.source.is_some() {
            return Err(Error::usage("--last is a source itself; name no other"));
        }
        let saved = latest.clone().filter(|path| path.exists());
        flags.piece.source = Some(saved.ok_or_else(|| {
            Error::failure("there is no earlier piece; the window keeps one once it has been open")
        })?);
    }
    let load = {
        let flags = flags.clone();
        move |catalog: &Catalog| Ok(source::for_window(catalog, &flags)?.piece)
    };
    let (mut coding, mut sketches) = (Coding::default(), Sketches::local(catalog.clone()));
    let _rebuilder;
    if let Some(code) = code {
        let (name, quiet, mut builder) = (code.name(), terminal.quiet, Builder::new(code)?);
        let first = Sketches::start(code::build(&mut builder, quiet)?, || Ok(()));
        let news;
        (_rebuilder, news) = Rebuilder::start(builder, move |said| code::show(said, quiet));
        coding = Coding::new(news);
        sketches = first.unwrap_or_else(|mistake| {
            terminal::say(&format!("error: {mistake}"));
            coding.start_broken(name, mistake, Box::new(load.clone()))
        });
    }
    let (piece, file) = if coding.is_blank() {
        (Piece::of(&sketches.catalog.sketches[0], 0), flags.piece.source.clone())
    } else {
        let source = source::for_window(&sketches.catalog, &flags)?;
        source.announce(terminal);
        (source.piece, source.file)
    };
    let followed = file.filter(|_| !flags.last).map(|path| Followed::new(path, load));
    // A saved set has a moment only because it was saved at one.
    let plays_on = (venue.stage || venue.projector) && flags.piece.frame.is_none();
    let out = "out".into();
    interrupt::catch();
    let setup =
        Setup { sketches, coding, piece, followed, controllers, timing, plays_on, out, latest };
    let report = if terminal.quiet { |_: &str| () } else { terminal::say };
    host(Link::start(setup, report)?, venue, interrupt::happened)
}

fn controllers(flags: &Window, knobs: Option<PathBuf>, terminal: &Terminal) -> Result<Controllers> {
    let mut controllers = Controllers::new(knobs);
    if let Some(address) = source::flag("osc", &flags.osc, |place| controllers.open_osc(place))? {
        terminal.note(&format!("listening for OSC at {address}"));
    }
    if flags.midi {
        let inputs = controllers.open_midi().map_err(|error| error.at("--midi"))?;
        terminal.note(&format!("listening to {}", inputs.join(", ")));
    }
    if flags.mic {
        controllers.open_microphone().map_err(|error| error.at("--mic"))?;
    }
    Ok(controllers)
}
