//! `new`: a crate with one sketch.

use std::path::Path;

use toml::{Table, Value};

use super::arguments::New;
use super::terminal::Terminal;
use crate::error::{Error, Result};
use crate::export::Watcher;

const SKETCH: &str = include_str!("template.rs");
// With our profile and our versions, a shared build folder needs nothing built again.
const MANIFEST: &str = include_str!("../../Cargo.toml");
const LOCK: &str = include_str!("../../Cargo.lock");

pub fn create(flags: &New, terminal: &Terminal) -> Result<()> {
    let folder = &flags.folder;
    if folder.exists() && !folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Error::failure(format!(
            "{} already exists, and nothing is ever overwritten; choose another name",
            folder.display()
        )));
    }
    let (key, place) = library(flags)?;
    let name = crate_name(folder);
    let files = [
        ("Cargo.toml", manifest(&name, key, &place)),
        ("Cargo.lock", LOCK.into()),
        (".gitignore", "/target\n/out\n".into()),
        ("src/main.rs", SKETCH.replace("\"wind\"", &format!("{name:?}"))),
    ];
    std::fs::create_dir_all(folder.join("src")).map_err(|cause| Error::writing(folder, cause))?;
    for (file, text) in files {
        std::fs::write(folder.join(file), text)
            .map_err(|cause| Error::writing(&folder.join(file), cause))?;
    }
    let built = std::env::current_exe().ok().and_then(|exe| {
        Some(exe.ancestors().skip(1).find(|up| up.join(".rustc_info.json").exists())?.to_owned())
    });
    let shared = built
        .map_or("a folder of your choice, the same for all your sketches".into(), |path| {
            path.display().to_string()
        });
    terminal.note(&format!(
        "made the crate {name} in {}. Its sketch is src/main.rs; `cargo run` there opens it.\n\
         So that nannou is not built twice, share a build folder: set CARGO_TARGET_DIR to {shared}",
        folder.display()
    ));
    Ok(())
}

/// The key and value by which the crate names this library.
fn library(flags: &New) -> Result<(&'static str, String)> {
    if let Some(url) = &flags.git {
        return Ok(("git", url.clone()));
    }
    let path = flags.path.as_deref().unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")));
    let found = std::fs::read_to_string(path.join("Cargo.toml"))
        .ok()
        .and_then(|text| text.parse::<Table>().ok());
    let is_ours = found.is_some_and(|table| {
        table.get("package").and_then(|package| package.get("name")?.as_str()) == Some("flowfield")
    });
    let absolute =
        std::path::absolute(path).ok().and_then(|path| path.into_os_string().into_string().ok());
    absolute.filter(|_| is_ours).map(|path| ("path", path)).ok_or_else(|| {
        Error::failure(format!(
            "the flowfield library is not in {}; name it with --path DIR or --git URL",
            path.display()
        ))
    })
}

/// The folder's name, as far as Cargo allows it.
fn crate_name(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let given = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words: Vec<_> = given
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let name = words.join("-");
    let reserved = [
        "build",
        "deps",
        "examples",
        "incremental",
        "test",
        "std",
        "core",
        "self",
        "crate",
        "super",
    ]
    .contains(&&*name);
    let taken = reserved || LOCK.contains(&format!("name = \"{name}\""));
    match name.chars().next() {
        None => "sketch".into(),
        Some(first) if taken || !first.is_ascii_alphabetic() => format!("sketch-{name}"),
        _ => name,
    }
}

fn manifest(name: &str, key: &str, place: &str) -> String {
    let ours: Table = MANIFEST.parse().expect("Cargo has read our manifest");
    let mut dev = ours["profile"]["dev"].as_table().cloned().unwrap_or_default();
    let packages =
        dev.remove("package").and_then(|packages| packages.as_table().cloned()).unwrap_or_default();
    let hot: String = std::iter::once(name)
        .chain(packages.keys().map(String::as_str))
        .map(|name| format!("{name}.opt-level = 3\n"))
        .collect();
    let place = Value::from(place);
    format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "2024"

[features]
default = ["window"]
window = ["flowfield/window"]

[dependencies]
flowfield = {{ {key} = {place}, default-features = false }}

# These make plain `cargo run` nearly as fast as a release.
[profile.dev]
{dev}
[profile.dev.package]
{hot}
# Keeps the crate out of any workspace around it.
[workspace]
"#
    )
}
