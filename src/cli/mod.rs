//! The command line.

mod arguments;
mod describe;
mod new;
mod render;
mod source;
mod terminal;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::error::{Error, Result, describe_panic, quiet_panics};
use crate::sketch::{Catalog, Entry, Sketch, parse_whole};
use arguments::{Arguments, Command};
use terminal::{Terminal, print};

/// A program: a list of sketches, with the window, the panel, every command and every export.
///
/// See the [crate's front page](crate) for a whole one.
#[derive(Debug, Default)]
#[must_use]
pub struct App {
    catalog: Catalog,
}

impl App {
    /// A program with no sketches yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a sketch. The first is the default.
    pub fn sketch<S: Sketch>(mut self) -> Self {
        self.catalog.0.push(Entry::of::<S>());
        self
    }

    /// Does what the command line asks. Return the result from `main`: 0, 1 for a failure, 2 for
    /// wrong use, or 130 when interrupted.
    pub fn run(self) -> ExitCode {
        quiet_panics();
        let matches = command().get_matches_from(std::env::args_os().map(undashed));
        let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let outcome =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.obey(arguments)));
        let bug = |panic: Box<_>| {
            Err(Error::failure(format!(
                "a bug in flowfield stopped it: {}",
                describe_panic(&*panic)
            )))
        };
        match outcome.unwrap_or_else(bug) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                terminal::say(&format!("error: {error}"));
                ExitCode::from(error.fault as u8)
            }
        }
    }

    fn obey(&self, arguments: Arguments) -> Result<()> {
        self.check()?;
        crate::math::simd::cap()?;
        let threads = arguments
            .threads
            .as_ref()
            .map(|text| parse_whole(text, 1..=1024).map_err(|error| error.at("--threads")));
        if let Some(threads) = threads.transpose()? {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build_global();
            pool.map_err(|cause| Error::failure(format!("--threads: {cause}")))?;
        }
        let (catalog, terminal) = (&self.catalog, Terminal::new(arguments.quiet));
        match arguments.command {
            None => open_window(catalog, arguments.window, &terminal),
            Some(_) if arguments.window != Default::default() => {
                Err(Error::usage("put the command first, and its source and flags after it"))
            }
            Some(Command::Render(flags)) => render::render(catalog, &flags, &terminal),
            Some(Command::Sheet(flags)) => render::sheet(catalog, &flags, &terminal),
            Some(Command::List) => print(&describe::list(catalog)),
            Some(Command::Params { sketch, json: true }) => {
                print(&describe::params_json(catalog.find(&sketch)?))
            }
            Some(Command::Params { sketch, json: false }) => {
                print(&describe::params(catalog.find(&sketch)?))
            }
            Some(Command::Info { file }) => {
                print(&crate::export::open(&file, catalog)?.to_toml(Path::new(".")))
            }
            Some(Command::New(flags)) => new::create(&flags, &terminal),
            Some(Command::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut command(), program(), &mut script);
                print(&String::from_utf8_lossy(&script))
            }
        }
    }

    fn check(&self) -> Result<()> {
        let names: Vec<_> = self.catalog.0.iter().map(|entry| entry.name).collect();
        match (0..names.len()).find(|&i| names[..i].contains(&names[i])) {
            Some(twice) => Err(Error::failure(format!(
                "two sketches are named {:?}; give each its own NAME",
                names[twice]
            ))),
            None if names.is_empty() => {
                Err(Error::failure("this program has no sketches; add one with App::sketch"))
            }
            None => Ok(()),
        }
    }
}

/// The name that this program was started by.
fn program() -> String {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path).file_stem().map_or("flowfield".into(), |name| name.to_string_lossy().into())
}

fn command() -> clap::Command {
    let examples = |command: clap::Command| match command.get_after_help().map(ToString::to_string)
    {
        Some(text) => command.after_help(text.replace("  flowfield", &format!("  {}", program()))),
        None => command,
    };
    examples(Arguments::command()).mut_subcommands(examples)
}

/// Makes a file whose name begins with a dash look like a file, and not like a flag.
fn undashed(argument: OsString) -> OsString {
    let path = Path::new(&argument);
    if argument.as_encoded_bytes().starts_with(b"-") && path.extension().is_some() && path.is_file()
    {
        Path::new(".").join(path).into()
    } else {
        argument
    }
}

#[cfg(feature = "window")]
fn open_window(catalog: &Catalog, mut flags: arguments::Window, terminal: &Terminal) -> Result<()> {
    let latest = crate::live::latest_file(&program());
    if flags.last {
        let saved = latest.clone().filter(|path| path.exists());
        flags.piece.source = Some(saved.ok_or_else(|| {
            Error::failure("there is no earlier piece; the window keeps one once it has been open")
        })?);
    }
    let source = source::for_window(catalog, &flags)?;
    source.announce(terminal);
    let followed = source.file.filter(|_| !flags.last).map(|path| {
        crate::live::Followed::new(path, move |catalog| {
            Ok(source::for_window(catalog, &flags)?.piece)
        })
    });
    terminal::catch_interrupts();
    let (catalog, piece) = (catalog.clone(), source.piece);
    let setup = crate::live::Setup { catalog, piece, followed, out: "out".into(), latest };
    let link =
        crate::live::Link::start(setup, if terminal.quiet { |_| () } else { terminal::say })?;
    crate::studio::run(link, terminal::interrupted)
}

#[cfg(not(feature = "window"))]
fn open_window(catalog: &Catalog, flags: arguments::Window, _: &Terminal) -> Result<()> {
    source::for_window(catalog, &flags)?;
    Err(Error::failure(format!(
        "this build has no window; build it with the `window` feature, or use `{} render -o picture.png`",
        program()
    )))
}
