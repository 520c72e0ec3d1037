//! The command line.

mod arguments;
mod code;
mod describe;
mod doctor;
mod interrupt;
mod new;
mod publish;
mod render;
mod sheet;
mod source;
mod terminal;
mod window;

use std::path::Path;
use std::process::ExitCode;

use clap::FromArgMatches;

use crate::error::{Error, Result, describe_panic, quiet_panics};
use crate::paths::program;
use crate::piece::Piece;
use crate::render::Progress;
use crate::sketch::Catalog;
use crate::units::parse_whole;
use arguments::{Arguments, Command, command, command_line};
use terminal::{Terminal, print};

/// Does what the command line asks.
pub(crate) fn run(mut catalog: Catalog) -> ExitCode {
    quiet_panics();
    crate::warning::hold();
    code::adopt(&mut catalog);
    let matches = command().get_matches_from(command_line());
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let outcome =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| dispatch(&catalog, arguments)));
    let bug = |panic: Box<_>| {
        Err(Error::failure(format!("a bug in flowfield stopped it: {}", describe_panic(&*panic))))
    };
    match outcome.unwrap_or_else(bug) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::say(&format!("error: {error}"));
            ExitCode::from(error.fault as u8)
        }
    }
}

fn dispatch(catalog: &Catalog, mut arguments: Arguments) -> Result<()> {
    if arguments.renderer {
        return crate::live::serve(catalog.check().map(|()| catalog));
    }
    catalog.check()?;
    crate::math::simd::check()?;
    let threads = source::flag("threads", &arguments.threads, |text| parse_whole(text, 1..=1024))?;
    if let Some(threads) = threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build_global();
        pool.map_err(|cause| Error::failure(format!("--threads: {cause}")))?;
    }
    let terminal = Terminal::new(arguments.quiet);
    if arguments.command.is_some() && arguments.window != Default::default() {
        return Err(Error::usage("put the command first, and its source and flags after it"));
    }
    if let Some(folder) = &arguments.write_players {
        return publish::write_players(catalog, folder, &terminal);
    }
    let named = code::take(&mut arguments, catalog)?;
    let Some(given) = arguments.command else {
        return match (named.map(|named| named.code), arguments.window.editor) {
            (Some(code), true) => code::editor(code),
            (None, true) => Err(Error::usage("--editor needs a sketch's file, such as wind.rs")),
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
            let name =
                sketch.map_or(catalog.sketches[0].name.into(), |name| name.display().to_string());
            let piece = match (catalog.find(&name), catalog.preset(&name)) {
                (Ok(sketch), _) => Piece::of(sketch, 0),
                (_, Some(preset)) => preset.piece(catalog)?,
                _ if Path::new(&name).is_file() => source::read(catalog, name.as_ref())?.0,
                (Err(error), None) => return Err(error),
            };
            print(&if json {
                describe::params_json(&piece.sketch)
            } else {
                describe::params(&piece)
            })
        }
        Command::Info { file, .. } => print(&match source::preset_at(catalog, &file) {
            Some(preset) => preset.text.into(),
            None => {
                let (piece, _, remark) = source::read(catalog, &file)?;
                remark.inspect(|remark| terminal.note(remark));
                piece.to_toml(&terminal::output_folder())
            }
        }),
        Command::New(flags) => new::create(&flags, &terminal),
        Command::Doctor => print(&doctor::report()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command(), program(), &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::export::{self, Form, Job};
    use crate::piece::ExportKind::*;

    #[test]
    fn the_command_that_the_export_panel_shows_makes_the_same_file() {
        let (catalog, folder) = (crate::bundled::catalog(), tempfile::tempdir().unwrap());
        let (source, size) = (folder.path().join("a.toml"), ("size", "40x30"));
        // Its own output settings must not show through in one and not in the other.
        let text = "sketch = 'streamlines'\ncanvas = [200, 150]\nstep = 3\nsteps = [0, 12]\noutput = { nib = '1mm', paper = 'A6', depth = 16 }";
        for (kind, choices, name, inside) in [
            (Picture, &[size, ("depth", "8"), ("transparent", "true")][..], "a.png", ""),
            (Picture, &[size, ("seeds", "4..6")], "set", "set-0005.png"),
            (Print, &[("dpi", "10"), ("margin", "5mm")], "print.png", ""),
            (Plot, &[("pens", "#111,#c33")], "a.svg", ""),
            (Plot, &[("format", "png"), ("dpi", "20")], "plot.png", ""),
            (Gif, &[size, ("loop", "0.2")], "a.gif", ""),
            (Frames, &[size, ("fps", "10")], "frames", "00001.png"),
            (Sheet, &[size, ("seeds", "1..3"), ("across", "width=1..3:2")], "sheet.png", ""),
        ] {
            let mut piece = Piece::parse(text, &source, &catalog).unwrap();
            choices.iter().for_each(|&(key, text)| piece.exports.set(kind, key, text));
            export::write_piece(&piece, &source).unwrap();
            let [window, terminal] = ["window", "terminal"].map(|side| {
                std::fs::create_dir_all(folder.path().join(side)).unwrap();
                folder.path().join(side).join(name)
            });
            Job { kind, path: window.clone(), replaces: false }.run(&piece, &()).unwrap();
            let command = Form { piece: &piece, kind }.command(source.to_str().unwrap(), &terminal)
                + " --quiet";
            dispatch(
                &catalog,
                Arguments::parse_from(command.split(' ').map(|word| word.trim_matches('\''))),
            )
            .unwrap();
            let [window, terminal] = [window, terminal].map(|path| {
                std::fs::read(if inside.is_empty() { path } else { path.join(inside) }).unwrap()
            });
            assert!(window == terminal, "{command}");
        }
    }
}
