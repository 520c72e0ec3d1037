//! A file, or a folder with all that is in it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// What cannot be read counts as empty.
pub(super) fn bytes_in(path: &Path) -> u64 {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => {
            let entries = path.read_dir().into_iter().flatten().flatten();
            entries.map(|entry| bytes_in(&entry.path())).sum()
        }
        found => found.map_or(0, |found| found.len()),
    }
}

/// Files keep their times, which Cargo goes by.
pub(super) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        fs::create_dir(to)?;
        let one = |entry: fs::DirEntry| copy(&entry.path(), &to.join(entry.file_name()));
        return from.read_dir()?.try_for_each(|entry| one(entry?));
    }
    fs::copy(from, to)?;
    File::options().write(true).open(to)?.set_modified(from.metadata()?.modified()?)
}
