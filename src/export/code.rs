//! The copy of a sketch's code that is kept beside what it drew.

use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::sketch::{CodeName, Sources};

/// A sketch's name as a part of a file's.
pub(crate) fn file_stem(sketch: &str) -> String {
    sketch.replace(|letter: char| !letter.is_alphanumeric(), "-")
}

/// The folder that holds this code, if it has the name of a sketch's copy.
pub(crate) fn folder_of_copy<'a>(code: &'a CodeName, sketch: &str) -> Option<&'a Path> {
    let prefix = format!("{}-", file_stem(sketch));
    let is_number = |text: &str| text.len() >= 4 && u32::from_str_radix(text, 16).is_ok();
    let is_copy = |path: &&Path| {
        let stem = path.file_stem().and_then(|stem| stem.to_str());
        stem.and_then(|stem| stem.strip_prefix(&prefix)).is_some_and(is_number)
    };
    code.path.ancestors().find(is_copy)?.parent()
}

/// Copies code as it was when it was built, and returns the name of the copy. One file becomes
/// `STEM.rs`; several keep their layout under `STEM.code/`.
pub(crate) fn copy_code(sources: &Sources, stem: &Path) -> Result<CodeName> {
    let Sources { name, files } = sources;
    let stem = std::path::absolute(stem).map_err(|cause| Error::writing(stem, cause))?;
    let holds_all = |folder: &&Path| files.keys().all(|file| file.starts_with(folder));
    let root = name.path.ancestors().find(holds_all).unwrap_or(Path::new(""));
    let copy = stem.with_extension(if files.contains_key(root) { "rs" } else { "code" });
    let place = |path: &Path| {
        let parts = path.strip_prefix(root).unwrap_or(path).components();
        let inside = parts.filter(|part| matches!(part, Component::Normal(_)));
        copy.components().chain(inside).collect::<PathBuf>()
    };
    for (path, contents) in files.iter().map(|(path, contents)| (place(path), contents)) {
        // It is the same code, unless the artist has edited the copy since.
        if path.exists() {
            continue;
        }
        let failed = |cause| Error::writing(&path, cause);
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(failed)?;
        std::fs::write(&path, contents).map_err(failed)?;
    }
    Ok(CodeName { path: place(&name.path), checksum: name.checksum })
}

/// Keeps a copy of a piece's code in a folder, under a name with its checksum, and has the piece name that.
pub(crate) fn keep_code(piece: &mut Piece, folder: &Path) -> Result<()> {
    let sources = piece.sketch.origin.sources().filter(|sources| !sources.files.is_empty());
    if let Some(sources) = sources.cloned() {
        let checksum = sources.name.checksum.unwrap_or_default();
        let stem = format!("{}-{checksum:08x}", file_stem(piece.sketch.name));
        piece.code = Some(copy_code(&sources, &folder.join(stem))?);
    }
    Ok(())
}
