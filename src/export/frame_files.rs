//! The names of the files in a folder of frames.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::file;
use crate::error::{Error, Result};

/// The file that holds the events and the sound, which the frames name instead of repeating.
pub(crate) const TAKE: &str = "take.toml";

pub(super) fn frame_file(folder: &Path, frame: u32) -> PathBuf {
    folder.join(format!("{frame:05}.png"))
}

fn names_in(folder: &Path) -> Result<impl Iterator<Item = String> + use<>> {
    let entries = std::fs::read_dir(folder).map_err(|cause| Error::reading(folder, cause))?;
    Ok(entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()))
}

/// The numbers of the frames in a folder.
pub(super) fn frames_in(folder: &Path) -> Result<BTreeSet<u32>> {
    let number = |name: String| {
        name.strip_suffix(".png")?.parse().ok().filter(|frame| name == format!("{frame:05}.png"))
    };
    Ok(names_in(folder)?.filter_map(number).collect())
}

pub(super) fn temp_files_in(folder: &Path) -> Result<HashMap<u32, Vec<PathBuf>>> {
    let number = |name: &str| {
        name.strip_prefix('.')?.strip_suffix(file::TEMP_SUFFIX)?.split_once(".png")?.0.parse().ok()
    };
    let mut temp_files = HashMap::<u32, Vec<_>>::new();
    for (frame, name) in names_in(folder)?.filter_map(|name| Some((number(&name)?, name))) {
        temp_files.entry(frame).or_default().push(folder.join(name));
    }
    Ok(temp_files)
}

pub(crate) fn has_frames(folder: &Path) -> bool {
    frames_in(folder).is_ok_and(|frames| !frames.is_empty())
}
