//! Collecting a piece and all its files in one folder, which opens wherever it is taken.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::save::{Typed, text_for};
use crate::error::{Error, Result};
use crate::export;
use crate::import;
use crate::piece::{ExportKind, Piece};
use crate::sketch::{Catalog, Value};

const FILES: &str = "files";

/// Makes a new folder, under a hidden name until it is whole. It returns the piece's file there.
pub(super) fn collect(
    piece: &Piece,
    folder: &Path,
    typed: Option<&Typed>,
    catalog: &Catalog,
) -> Result<PathBuf> {
    if let Some(lacking) = piece.missing_files().first() {
        return Err(Error::reading(
            &lacking.path,
            "it is missing; choose File > Find missing files",
        ));
    }
    if folder.exists() {
        return Err(Error::writing(folder, "it is there already; choose another name"));
    }
    let failed = |cause| Error::writing(folder, cause);
    let folder = std::path::absolute(folder).map_err(failed)?;
    let hidden = tempfile::Builder::new()
        .prefix(".flowfield-")
        .tempdir_in(folder.with_file_name(""))
        .map_err(failed)?;
    let (inside, mut piece) = (hidden.path().join("piece"), Piece { take: None, ..piece.clone() });
    std::fs::create_dir(&inside).map_err(failed)?;

    let mut copies = BTreeMap::<PathBuf, PathBuf>::new();
    let mut take_along = |path: &mut PathBuf| -> Result<()> {
        if !copies.contains_key(path) {
            copies.insert(path.clone(), copy(path, &inside.join(FILES), &folder)?);
        }
        *path = copies[path].clone();
        Ok(())
    };
    for value in piece.all_values_mut() {
        if let Value::File(Some(file)) = value {
            take_along(&mut Arc::make_mut(file).path)?;
        }
    }
    piece.sound.iter_mut().filter_map(|sound| sound.path.as_mut()).try_for_each(&mut take_along)?;
    // A profile is no part of the picture, so one that has gone stops nothing.
    let profiles = piece.output.profile.iter_mut().map(|profile| &mut profile.path);
    profiles.filter(|path| path.is_file()).try_for_each(&mut take_along)?;
    let chosen = piece.exports.get(ExportKind::Print, "profile").map(PathBuf::from);
    if let Some(mut path) = chosen.filter(|path| path.is_file()) {
        take_along(&mut path)?;
        piece.exports.set(ExportKind::Print, "profile", &path.to_string_lossy());
    }
    export::keep_code(&mut piece, &inside)?;

    let name = format!("{}.toml", folder.file_name().unwrap_or_default().display());
    let file = inside.join(&name);
    export::write_document(&text_for(&piece, &file, typed, catalog), &file)?;
    std::fs::rename(&inside, &folder).map_err(failed)?;
    Ok(folder.join(name))
}

/// Copies a file, or a folder's frames, under its own name, with a number if that is taken in any letter case. Errors name `shown`.
fn copy(path: &Path, folder: &Path, shown: &Path) -> Result<PathBuf> {
    let failed = |cause| Error::writing(shown, cause);
    std::fs::create_dir_all(folder).map_err(failed)?;
    let taken: Vec<_> = folder
        .read_dir()
        .map_err(failed)?
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().to_lowercase())
        .collect();
    let own = path.file_name().unwrap_or_default().to_string_lossy();
    let mut names =
        std::iter::once(own.to_string()).chain((2..).map(|count| format!("{count}-{own}")));
    let target = folder
        .join(names.find(|name| !taken.contains(&name.to_lowercase())).expect("the numbers go on"));
    let copy_file = |path: &Path, target: &Path| {
        let (mut source, _) =
            import::open_named(path).map_err(|cause| Error::reading(path, cause))?;
        let copied =
            File::create(target).and_then(|mut copy| std::io::copy(&mut source, &mut copy));
        copied.map(drop).map_err(failed)
    };
    if !path.is_dir() {
        return copy_file(path, &target).map(|()| target);
    }
    std::fs::create_dir(&target).map_err(failed)?;
    for frame in import::footage::frames_in(path)? {
        copy_file(&frame, &target.join(frame.file_name().unwrap_or_default()))?;
    }
    Ok(target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_a_folder_only_the_frames_are_copied_and_they_keep_its_checksum() {
        let desk = tempfile::tempdir().unwrap();
        let shot = desk.path().join("shot");
        std::fs::create_dir(&shot).unwrap();
        for name in ["2.png", "10.png", "notes.txt", ".hidden.png"] {
            std::fs::write(shot.join(name), name).unwrap();
        }
        let copied = copy(&shot, &desk.path().join(FILES), desk.path()).unwrap();
        let checksum = |path| import::Checksum::of(path).unwrap().value;
        assert_eq!((copied.read_dir().unwrap().count(), checksum(&copied)), (2, checksum(&shot)));
    }
}
