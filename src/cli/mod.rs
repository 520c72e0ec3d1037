//! The command line.

mod arguments;
mod code;
mod describe;
mod interrupt;
mod new;
mod render;
mod seeds;
mod sheet;
mod source;
mod terminal;
mod window;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::error::{Error, Result, describe_panic, quiet_panics};
use crate::sketch::{Catalog, Entry, Piece, Preset, Sketch, parse_whole};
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
        self.catalog.sketches.push(Entry::of::<S>());
        self
    }

    /// Adds a preset: the text of a piece file, as from `include_str!`. It opens by its name, and
    /// the window shows it among its thumbnails. A comment on its first line describes it.
    pub fn preset(mut self, name: &'static str, piece: &'static str) -> Self {
        self.catalog.presets.push(Preset { name, text: piece });
        self
    }

    /// The same as [`Piece::open`], for a piece of any of its sketches.
    ///
    /// # Errors
    ///
    /// If the file holds no piece, a wrong one, or one of some other sketch.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Piece, Error> {
        crate::export::open(path.as_ref(), &self.catalog)
    }

    /// Does what the command line asks. Return the result from `main`: 0, 1 for a failure, 2 for
    /// wrong use, or 130 when interrupted.
    pub fn run(mut self) -> ExitCode {
        quiet_panics();
        crate::warning::hold();
        code::adopt(&mut self.catalog);
        let matches = command().get_matches_from(command_line());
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

    fn obey(&self, mut arguments: Arguments) -> Result<()> {
        if arguments.easel {
            return crate::live::serve(self.check().map(|()| &self.catalog));
        }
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
        if arguments.command.is_some() && arguments.window != Default::default() {
            return Err(Error::usage("put the command first, and its source and flags after it"));
        }
        let named = code::take(&mut arguments, catalog)?;
        let Some(given) = arguments.command else {
            return match (named.map(|named| named.code), arguments.window.editor) {
                (Some(code), true) => code::editor(code),
                (None, true) => {
                    Err(Error::usage("--editor needs a sketch's file, such as wind.rs"))
                }
                (code, false) => window::open(catalog, code, arguments.window, &terminal),
            };
        };
        if let Some(named) = named {
            return code::hand_over(named, given.out(), terminal.quiet);
        }
        match given {
            Command::Render(flags) => render::render(catalog, &flags, &terminal),
            Command::Sheet(flags) => sheet::sheet(catalog, *flags, &terminal),
            Command::List { presets: true, .. } => print(&describe::presets(catalog)?),
            Command::List { .. } => print(&describe::list(catalog)),
            Command::Params { sketch, json, .. } => {
                let name = sketch
                    .map_or(catalog.sketches[0].name.into(), |name| name.display().to_string());
                let describe = if json { describe::params_json } else { describe::params };
                print(&describe(&*match catalog.preset(&name) {
                    Some(preset) => preset.piece(catalog)?.sketch,
                    None => catalog.find(&name)?.clone(),
                }))
            }
            Command::Info { file, .. } => print(&match source::preset_at(catalog, &file) {
                Some(preset) => preset.text.into(),
                None => crate::export::open(&file, catalog)?.to_toml(&terminal::output_folder()),
            }),
            Command::New(flags) => new::create(&flags, &terminal),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut command(), program(), &mut script);
                print(&String::from_utf8_lossy(&script))
            }
        }
    }

    fn check(&self) -> Result<()> {
        let names: Vec<_> = self.catalog.sketches.iter().map(|entry| entry.name).collect();
        let presets = &self.catalog.presets;
        for (index, Preset { name, .. }) in presets.iter().enumerate() {
            let mut taken = names.iter().chain(presets[..index].iter().map(|other| &other.name));
            if taken.any(|other| other.eq_ignore_ascii_case(name)) {
                return Err(Error::failure(format!(
                    "the preset {name:?} has the name of a sketch or of another preset; give it its own"
                )));
            }
        }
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

fn command_line() -> impl Iterator<Item = OsString> {
    std::env::args_os().map(undashed)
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
