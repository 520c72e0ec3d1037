//! The pieces that a program's last windows showed. Each window has a file of its own.

use crate::sort;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// How many are kept.
const MOST: usize = 100;

/// The files of a program's pieces in a folder, the latest first.
pub(crate) fn recent_pieces(folder: &Path, program: &str) -> Vec<PathBuf> {
    let is_piece = |name: &str| {
        let stamp = name.strip_prefix(program).and_then(|rest| rest.strip_suffix(".toml"));
        let is_time = |time: &str| time.parse::<u128>().is_ok();
        stamp.is_some_and(|stamp| stamp.is_empty() || stamp.strip_prefix('.').is_some_and(is_time))
    };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let pieces = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_piece));
    let date = |entry: DirEntry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()));
    let mut dated: Vec<_> = pieces.filter_map(date).collect();
    sort::by(&mut dated, Ord::cmp);
    dated.into_iter().rev().map(|(_, path)| path).collect()
}

/// A name for a new window's piece. The oldest make room for it.
pub(crate) fn next_piece(folder: &Path, program: &str) -> PathBuf {
    recent_pieces(folder, program).iter().skip(MOST).for_each(|old| {
        _ = ["toml", "unsaved"].map(|ending| std::fs::remove_file(old.with_extension(ending)))
    });
    stamped(folder, program)
}

/// A name for the piece that a window goes on with, so that the one in this file stays.
pub(super) fn piece_after(path: &Path) -> PathBuf {
    stamped(path.parent().unwrap_or(path), &program_of(path))
}

/// The pieces of the same program as this one, the latest first.
pub(super) fn pieces_beside(path: &Path) -> Vec<PathBuf> {
    recent_pieces(path.parent().unwrap_or(path), &program_of(path))
}

fn program_of(path: &Path) -> String {
    Path::new(path.file_stem().unwrap_or_default()).with_extension("").to_string_lossy().into()
}

fn stamped(folder: &Path, program: &str) -> PathBuf {
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    folder.join(format!("{program}.{time}.toml"))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_latest_comes_first_and_only_the_oldest_of_this_program_go() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, age: u64| {
            let file = std::fs::File::create(folder.path().join(name)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        };
        (0..=MOST as u64).for_each(|age| write(&format!("wind.{age}.toml"), 10 + age));
        for other in ["wind.knobs.toml", "windy.1.toml"] {
            write(other, 9999);
        }
        write("wind.toml", 1);
        assert!(!next_piece(folder.path(), "wind").exists());
        let recent = recent_pieces(folder.path(), "wind");
        assert!(recent[0].ends_with("wind.toml") && recent[1].ends_with("wind.0.toml"));
        assert_eq!((recent.len(), folder.path().read_dir().unwrap().count()), (MOST, MOST + 2));
    }
}
