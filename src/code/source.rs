use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use toml::Value;

use super::cache::{Cache, Platform};
use super::library;
use crate::error::{Error, Result};

pub(super) const MANIFEST: &str = "Cargo.toml";

/// Code that the user has asked to run.
pub(crate) struct Code {
    /// The file, or the crate's folder, with no links or dots in it.
    pub(super) path: PathBuf,
    pub(super) is_crate: bool,
    /// Whether a page's player of it needs the bundled sketches too.
    pub has_bundled_layers: bool,
}

pub(crate) fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rs"))
}

impl Code {
    /// Whether a path stands for code, and not for a piece or a folder of frames.
    pub fn is_at(path: &Path) -> bool {
        if path.is_dir() {
            path.join(MANIFEST).is_file() && !crate::export::has_frames(path)
        } else {
            is_rust(path) || path.ends_with(MANIFEST)
        }
    }

    pub fn open(given: &Path) -> Result<Self> {
        let mut path = dunce::canonicalize(given).map_err(|cause| {
            let start = format!("; `flowfield new {}` starts a sketch there", given.display());
            let is_missing = cause.kind() == std::io::ErrorKind::NotFound;
            Error::reading(given, format!("{cause}{}", if is_missing { &start } else { "" }))
        })?;
        if path.ends_with(MANIFEST) {
            path.pop();
        }
        let is_crate = path.join(MANIFEST).is_file();
        if !(is_crate || path.is_file() && is_rust(given)) {
            let advice = format!("name a .rs file, or a folder with a {MANIFEST}");
            return Err(Error::usage(format!("{} is not code; {advice}", given.display())));
        }
        Ok(Self { path, is_crate, has_bundled_layers: false })
    }

    /// A program of some bundled sketches, put where it can be built for a browser.
    pub fn bundled(names: &BTreeSet<&str>, reads_files: bool) -> Result<Self> {
        let sketches: String = names.iter().map(|name| format!("sketches::{name}(), ")).collect();
        let readers = if reads_files { "link_readers(); " } else { "" };
        let main = format!(
            "use flowfield::__private::*;\n\nfn main() {{ {readers}page_app(vec![{sketches}]).run(); }}\n"
        );
        let name = format!("bundled/page-{:08x}.rs", crc32fast::hash(main.as_bytes()));
        let path = Cache::find(Platform::Browser)?.root.join(name);
        library::update(&path, &main)?;
        Ok(Self { path, is_crate: false, has_bundled_layers: false })
    }

    /// Whether it is a crate whose program has this name.
    pub fn builds(&self, program: &str) -> bool {
        binary_of(&self.path).is_ok_and(|(binary, _)| binary == program)
    }

    /// The files to watch before a build has said which count.
    pub(super) fn first_files(&self) -> Vec<PathBuf> {
        match self.is_crate {
            true => vec![self.path.join(MANIFEST), self.path.join("src/main.rs")],
            false => vec![self.path.clone()],
        }
    }

    /// The file's name without its ending, or the folder's.
    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or("sketch".as_ref()).to_string_lossy().into()
    }
}

/// The name of the program in a crate's folder, and its manifest.
pub(super) fn binary_of(folder: &Path) -> Result<(String, Value)> {
    let path = folder.join(MANIFEST);
    let text = std::fs::read_to_string(&path).map_err(|cause| Error::reading(&path, cause))?;
    let manifest = Value::Table(text.parse().map_err(|cause| Error::reading(&path, cause))?);
    let find = |table: &str, key: &str| manifest.get(table)?.get(key);
    let listed = manifest.get("bin").and_then(|bins| bins.get(0)?.get("name"));
    let binary = find("package", "default-run").or(listed).or(find("package", "name"));
    let binary = binary.and_then(Value::as_str).map(String::from).ok_or_else(|| {
        Error::reading(&path, "it has no [package]; name the folder of the sketch's own crate")
    })?;
    Ok((binary, manifest))
}
