//! Noticing that code has been saved. Files are polled by name, which follows editors that save by
//! renaming, and works on any file system.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// When a file was last written, and its length.
pub(crate) type Stamp = Option<(SystemTime, u64)>;

pub(crate) fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[derive(Default)]
pub(super) struct Watch {
    files: BTreeSet<PathBuf>,
    /// Folders in which any Rust file counts, because a broken build does not say what it needs.
    folders: BTreeSet<PathBuf>,
    marked: BTreeMap<PathBuf, Stamp>,
}

impl Watch {
    pub fn stamps(&self) -> BTreeMap<PathBuf, Stamp> {
        let entries = self.folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let is_rust = |name: &str| name.ends_with(".rs") && !name.starts_with('.');
        let near = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_rust));
        let paths = self.files.iter().cloned().chain(near.map(|entry| entry.path()));
        paths.map(|path| (path.clone(), stamp(&path))).collect()
    }

    /// Changes count from now.
    pub fn mark(&mut self) {
        self.marked = self.stamps();
    }

    pub fn has_changed(&self) -> bool {
        self.stamps() != self.marked
    }

    /// Watches just these files.
    pub fn narrow(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        (self.files, self.folders) = (files.into_iter().collect(), BTreeSet::new());
        self.keep_marks();
    }

    /// Also watches these files, and every Rust file beside one that is watched.
    pub fn widen(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.files.extend(files);
        self.folders = self.files.iter().filter_map(|file| Some(file.parent()?.into())).collect();
        self.keep_marks();
    }

    fn keep_marks(&mut self) {
        let mut stamps = self.stamps();
        for (path, stamp) in &mut stamps {
            *stamp = *self.marked.get(path).unwrap_or(stamp);
        }
        self.marked = stamps;
    }
}
