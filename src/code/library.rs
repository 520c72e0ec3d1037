//! This library's own source, carried inside the program. Sketches are built against it, so they
//! match the program that runs them and need no clone.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use toml::{Table, Value};

use crate::error::{Error, Result};

const SOURCE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
pub(crate) const LOCK: &str = include_str!("../../Cargo.lock");
/// Where a crate that `new` makes has its copy.
pub(crate) const VENDORED: &str = "vendor/flowfield";

/// The manifest without the targets whose files are not carried.
static MANIFEST: LazyLock<Table> = LazyLock::new(|| {
    let mut manifest: Table = include_str!("../../Cargo.toml").parse().expect("Cargo has read it");
    manifest
        .retain(|key, _| !["bin", "bench", "test", "example", "dev-dependencies"].contains(&key));
    if let Some(Value::Table(package)) = manifest.get_mut("package") {
        package.retain(|key, _| !["default-run", "readme"].contains(&key));
    }
    manifest
});

/// The name and the text of each of the library's files.
pub(super) fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    static TEXT: LazyLock<String> = LazyLock::new(|| MANIFEST.to_string());
    [("Cargo.toml", TEXT.as_str()), ("Cargo.lock", LOCK)].into_iter().chain(SOURCE.iter().copied())
}

/// Tells these files from those of any other build.
pub(super) fn checksum<'a>(files: impl Iterator<Item = (&'a str, &'a str)>) -> u32 {
    let mut checksum = crc32fast::Hasher::new();
    files.for_each(|(_, text)| checksum.update(text.as_bytes()));
    checksum.finalize()
}

/// Whether a folder holds exactly this library.
pub(super) fn is_in(folder: &Path) -> bool {
    files().all(|(name, text)| holds(&folder.join(name), text))
}

pub(crate) fn write_to(folder: &Path) -> Result<()> {
    files().try_for_each(|(name, text)| update(&folder.join(name), text).map(drop))
}

fn holds(path: &Path, text: &str) -> bool {
    std::fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

/// Writes a file only if it differs, since Cargo goes by its time. Says whether it did.
pub(super) fn update(path: &Path, text: &str) -> Result<bool> {
    if holds(path, text) {
        return Ok(false);
    }
    let folder_made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let written = folder_made.and_then(|()| std::fs::write(path, text));
    written.map(|()| true).map_err(|cause| Error::writing(path, cause))
}

/// The profile that it is built with: the settings, and the crates that have their own.
pub(crate) fn profile() -> (Table, Table) {
    let mut settings = MANIFEST["profile"]["dev"].as_table().cloned().unwrap_or_default();
    let crates = settings.remove("package").and_then(|crates| crates.as_table().cloned());
    (settings, crates.unwrap_or_default())
}

/// The crates that it may bring along when it has no window.
pub(super) fn dependencies() -> &'static BTreeSet<String> {
    static FOUND: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
        let lock: Table = LOCK.parse().expect("Cargo has read it");
        let packages = lock["package"].as_array().into_iter().flatten();
        let targets = MANIFEST["target"].as_table().into_iter().flat_map(Table::values);
        let tables =
            targets.map(|target| &target["dependencies"]).chain([&MANIFEST["dependencies"]]);
        let mut waiting: Vec<&str> = (tables.filter_map(Value::as_table).flatten())
            .filter(|(_, dependency)| dependency.get("optional").is_none())
            .map(|(name, _)| name.as_str())
            .collect();
        let mut found = BTreeSet::new();
        while let Some(name) = waiting.pop() {
            if found.insert(name.to_owned()) {
                let named =
                    packages.clone().filter(|package| package["name"].as_str() == Some(name));
                let theirs = named.filter_map(|package| package.get("dependencies")?.as_array());
                waiting
                    .extend(theirs.flatten().filter_map(|entry| entry.as_str()?.split(' ').next()));
            }
        }
        found
    });
    &FOUND
}
