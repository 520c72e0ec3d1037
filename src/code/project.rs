//! What Cargo is told about a sketch: its manifest, its binary and its profile.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::browser::{self, Toolchain};
use super::cache::{Cache, Lock, Platform};
use super::library;
use super::source::{Code, MANIFEST, binary_of};
use crate::error::{Error, Result};

/// The features of a crate that bring a window, which the running program has already.
const WINDOWS: [&str; 4] = ["window", "light", "flowfield/window", "flowfield/light"];

pub(super) struct Project {
    /// Where the manifest is.
    pub folder: PathBuf,
    /// Settings for Cargo.
    pub config: PathBuf,
    pub binary: String,
    pub features: Vec<String>,
    /// Files that belong to the code although the compiler does not read them.
    pub also: Vec<PathBuf>,
    /// Folders whose files do not: a copy of the code would still find them where they are.
    pub fixed: Vec<PathBuf>,
    /// For a browser: what builds it.
    pub toolchain: Option<Toolchain>,
    /// The folders of the crates that it uses, which a page must not name.
    pub crate_folders: Vec<PathBuf>,
    /// Nor this, which its own file or crate is in.
    pub code_folder: PathBuf,
}

impl Project {
    pub fn prepare(code: &Code, platform: Platform, cache: &Cache, lock: &Lock) -> Result<Self> {
        let (library, own) = (cache.library(lock)?, cache.folder_for(&code.path));
        let mut project = Self {
            folder: if code.is_crate { code.path.clone() } else { own.clone() },
            config: own.join("config.toml"),
            binary: own.file_name().unwrap_or_default().to_string_lossy().into(),
            features: Vec::new(),
            also: Vec::new(),
            fixed: vec![cache.root.clone()],
            toolchain: None,
            crate_folders: vec![cache.root.clone()],
            code_folder: code.path.with_file_name(""),
        };
        let mut config = String::new();
        if code.is_crate {
            project.read_manifest()?;
            let vendored = code.path.join(library::VENDORED);
            if library::is_in(&vendored) {
                // The cache has this very library built already.
                config += &format!("paths = [{}]\n", quoted(&library)?);
                project.also.extend(library::files().map(|(name, _)| vendored.join(name)));
            }
        } else {
            let manifest = manifest(&project.binary, &quoted(&code.path)?, &quoted(&library)?);
            if library::update(&own.join(MANIFEST), &manifest)? || !own.join("Cargo.lock").exists()
            {
                library::update(&own.join("Cargo.lock"), library::LOCK)?;
            }
        }
        project.features.extend(code.has_bundled_layers.then(|| "flowfield/page-layers".into()));
        let is_here = platform == Platform::Here;
        config += &if is_here { profile() } else { browser::profile() };
        library::update(&project.config, &config)?;
        project.toolchain = (!is_here).then(|| Toolchain::find(&project.folder)).transpose()?;
        Ok(project)
    }

    fn read_manifest(&mut self) -> Result<()> {
        let path = self.folder.join(MANIFEST);
        let manifest;
        (self.binary, manifest) = binary_of(&self.folder)?;
        let defaults = manifest.get("features").and_then(|all| all.get("default")?.as_array());
        let defaults = defaults.into_iter().flatten().filter_map(Value::as_str);
        self.features = defaults.filter(|name| !WINDOWS.contains(name)).map(String::from).collect();
        let dependencies = manifest.get("dependencies").and_then(Value::as_table);
        let entries = dependencies.into_iter().flat_map(Table::values);
        let paths: Vec<_> = entries.filter_map(|entry| entry.get("path")?.as_str()).collect();
        let places = paths.iter().map(|path| self.folder.join(path));
        let places =
            places.flat_map(|path| [dunce::canonicalize(&path).unwrap_or(path.clone()), path]);
        self.crate_folders.extend(places.filter(|place| !place.starts_with(&self.folder)));
        let absolute = paths.iter().filter(|path| Path::new(path).is_absolute());
        self.fixed.extend(absolute.filter_map(|path| dunce::canonicalize(path).ok()));
        self.fixed.retain(|folder| !self.folder.starts_with(folder));
        self.also = vec![path, self.folder.join("Cargo.lock")];
        Ok(())
    }
}

/// A path as a TOML string.
fn quoted(path: &Path) -> Result<String> {
    let text =
        path.to_str().ok_or_else(|| Error::reading(path, "Cargo needs a path that is UTF-8"))?;
    Ok(Value::from(text).to_string())
}

/// The crate around a sketch of one file.
fn manifest(name: &str, file: &str, library: &str) -> String {
    format!(
        r#"[package]
name = "{name}"
edition = "2024"

[[bin]]
name = "{name}"
path = {file}

[dependencies]
flowfield = {{ path = {library}, default-features = false }}

[workspace]
"#
    )
}

/// The library and its crates are optimised as they are in its own builds, which keeps the first
/// build short. The sketch, and any crate that it adds, are optimised fully. Under any name but
/// `dev`, Cargo would refuse the crates that are reused from the program's own build.
fn profile() -> String {
    let (ours, mut crates) = library::profile();
    for name in library::dependencies() {
        crates.entry(name).or_insert(Table::new().into());
    }
    for (_, settings) in crates.iter_mut() {
        let settings = settings.as_table_mut().expect("Cargo has read it");
        for key in ["opt-level", "codegen-units", "incremental"] {
            settings.entry(key).or_insert(ours[key].clone());
        }
    }
    // The library is built last. Cutting it up is more work in all, which only idle cores make up for.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    crates["flowfield"]["codegen-units"] = ((cores / 2).clamp(1, 8) as i64).into();
    let crates: String =
        crates.iter().map(|(name, settings)| format!("{name} = {settings}\n")).collect();
    format!(
        r#"[profile.dev]
opt-level = 3
debug = false
debug-assertions = false
overflow-checks = false
codegen-units = 256
lto = false
incremental = true
panic = "unwind"

[profile.dev.package]
{crates}"#
    )
}
