//! `new`: one file with a sketch, or a crate around it.

use std::io::Write;
use std::path::Path;

use toml::{Table, Value};

use super::arguments::New;
use super::terminal::Terminal;
use crate::code::library::{self, LOCK, VENDORED};
use crate::error::{Error, Result};
use crate::paths::as_typed;
use crate::paths::program;
use crate::render::Progress;

/// Names that a crate cannot have, since Cargo or Rust uses them.
const CARGO_NAMES: [&str; 4] = ["build", "deps", "examples", "incremental"];
const RUST_NAMES: [&str; 6] = ["test", "std", "core", "self", "crate", "super"];

pub fn create(flags: &New, terminal: &Terminal) -> Result<()> {
    let path = &flags.place;
    let made =
        if crate::code::is_rust(path) && !path.is_dir() { file(flags) } else { folder(flags) }?;
    // A name alone could be that of a sketch, or of a command.
    let is_bare = path.is_dir() && path.components().count() == 1 && path.is_relative();
    let typed = as_typed(&format!("{}{}", if is_bare { "./" } else { "" }, path.display()));
    let command = format!("{} {typed}", program());
    terminal
        .note(&format!("made {made}. `{command}` opens it, and builds it again on every save."));
    Ok(())
}

fn taken(path: &Path) -> Error {
    Error::failure(format!(
        "{} already exists, and nothing is ever overwritten; choose another name",
        path.display()
    ))
}

fn sketch(name: &str) -> String {
    include_str!("template.rs").replace("\"wind\"", &format!("{name:?}"))
}

fn file(flags: &New) -> Result<String> {
    let path = &flags.place;
    if flags.git.is_some() || flags.path.is_some() {
        return Err(Error::usage(
            "--git and --path are for a crate; one file is built with this program's own library",
        ));
    }
    let text = sketch(&path.file_stem().unwrap_or_default().to_string_lossy());
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::File::create_new(path)?.write_all(text.as_bytes()))
        .map_err(|cause| match cause.kind() {
            std::io::ErrorKind::AlreadyExists => taken(path),
            _ => Error::writing(path, cause),
        })?;
    Ok(path.display().to_string())
}

fn folder(flags: &New) -> Result<String> {
    let folder = &flags.place;
    if folder.exists() && !folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(taken(folder));
    }
    let library = Library::named_by(flags)?;
    let name = crate_name(folder);
    // With our versions and our profile, a shared build folder needs little built again.
    let files = [
        ("Cargo.toml", manifest(&name, &library)),
        ("Cargo.lock", LOCK.into()),
        (".gitignore", "/target\n/out\n".into()),
        ("src/main.rs", sketch(&name)),
    ];
    std::fs::create_dir_all(folder.join("src")).map_err(|cause| Error::writing(folder, cause))?;
    for (file, text) in files {
        let path = folder.join(file);
        std::fs::write(&path, text).map_err(|cause| Error::writing(&path, cause))?;
    }
    if library.place == VENDORED {
        library::write_to(&folder.join(VENDORED))?;
    }
    Ok(format!("the crate {name}, whose sketch is {}", folder.join("src/main.rs").display()))
}

/// How the crate names this library.
struct Library {
    key: &'static str,
    place: String,
}

impl Library {
    fn named_by(flags: &New) -> Result<Self> {
        let Some(path) = &flags.path else {
            let (key, place) =
                flags.git.clone().map_or(("path", VENDORED.into()), |url| ("git", url));
            return Ok(Self { key, place });
        };
        let read = || {
            let found: Table =
                std::fs::read_to_string(path.join("Cargo.toml")).ok()?.parse().ok()?;
            let place = std::path::absolute(path).ok()?.into_os_string().into_string().ok()?;
            let name = found.get("package")?.get("name")?.as_str()?;
            (name == "flowfield").then_some(Self { key: "path", place })
        };
        read().ok_or_else(|| {
            Error::failure(format!(
                "the flowfield library is not in {}; name it with --path DIR or --git URL, or leave both out",
                path.display()
            ))
        })
    }
}

/// The folder's name, as far as Cargo allows it.
fn crate_name(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let given = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words = given.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let taken = CARGO_NAMES.contains(&&*name)
        || RUST_NAMES.contains(&&*name)
        || LOCK.contains(&format!("name = \"{name}\""));
    match name.chars().next() {
        None => "sketch".into(),
        Some(first) if taken || !first.is_ascii_alphabetic() => format!("sketch-{name}"),
        _ => name,
    }
}

fn manifest(name: &str, Library { key, place }: &Library) -> String {
    let (settings, crates) = library::profile();
    let line = |(name, its): (&String, &Value)| match its.as_table().map(Table::len) {
        Some(1) => format!("{name}.opt-level = {}\n", its["opt-level"]),
        _ => format!("{name} = {its}\n"),
    };
    let hot: String = crates.iter().map(line).collect();
    let settings: String =
        settings.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
    let place = Value::from(place.as_str());
    format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "2024"

[features]
default = ["window"]
window = ["flowfield/window"]
light = ["flowfield/light"]

[dependencies]
flowfield = {{ {key} = {place}, default-features = false }}

# These make plain `cargo run` nearly as fast as a release. Add a line for each crate that you call
# while drawing; `flowfield FOLDER` needs none.
[profile.dev]
{settings}
[profile.dev.package]
{name}.opt-level = 3
{hot}
# Keeps the crate out of any workspace around it.
[workspace]
exclude = ["vendor"]
"#
    )
}
