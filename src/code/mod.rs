//! A sketch's code: one file or a crate, built without a window in the user's cache.

mod browser;
mod builder;
mod cache;
mod cargo;
mod diagnostic;
pub(crate) mod library;
mod project;
mod reuse;
mod tree;
mod watch;

use std::path::{Path, PathBuf};

pub(crate) use builder::{Builder, Listener, Outcome};
pub(crate) use cache::Program;
pub(crate) use cargo::Crates;
pub(crate) use diagnostic::{Diagnostic, from_here};
pub(crate) use watch::{Stamp, stamp};

use crate::error::{Error, Result};
use cache::Cache;
use project::MANIFEST;

/// What code is built to run on.
#[derive(Clone, Copy, PartialEq)]
enum Platform {
    Here,
    Browser,
}

/// Code that the user has asked to run.
pub(crate) struct Code {
    /// The file, or the crate's folder, with no links or dots in it.
    path: PathBuf,
    is_crate: bool,
    /// Whether it is the `flowfield` program's.
    is_bundled: bool,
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
            return Err(Error::usage(format!(
                "{} is not code; name a .rs file, or a folder with a {MANIFEST}",
                given.display()
            )));
        }
        Ok(Self { path, is_crate, is_bundled: false })
    }

    /// A program of one bundled sketch, put where it can be built for a browser. `files` are those of
    /// all the sketches, each named as its sketch is, and `kind` is the name of its type.
    pub fn bundled(
        files: &[(&str, &str)],
        name: &str,
        kind: &str,
        reads_files: bool,
    ) -> Result<Self> {
        let checksum = library::checksum_of(files.iter().copied());
        let folder = Cache::find(Platform::Browser)?.root.join(format!("bundled/{checksum:08x}"));
        let (add, ending) = match reads_files {
            true => ("App::sketch", "with-files"),
            false => ("__private::without_files", "alone"),
        };
        let main = format!(
            "#[path = \"{name}.rs\"]\nmod sketch;\n\nfn main() {{\n    \
             flowfield::{add}::<sketch::{kind}>(flowfield::App::new()).run();\n}}\n"
        );
        let path = folder.join(format!("{name}-{ending}.rs"));
        let files = files.iter().map(|&(name, text)| (folder.join(name), text));
        for (file, text) in files.chain([(path.clone(), &*main)]) {
            library::update(&file, text)?;
        }
        Ok(Self { path, is_crate: false, is_bundled: true })
    }

    /// Whether it is a crate whose program has this name.
    pub fn builds(&self, program: &str) -> bool {
        project::binary_of(&self.path).is_ok_and(|(binary, _)| binary == program)
    }

    /// The files to watch before a build has said which count.
    fn first_files(&self) -> Vec<PathBuf> {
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
