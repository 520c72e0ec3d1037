//! Paths as people read and type them.

use std::path::Path;

/// The way from `folder` to `file`, with forward slashes on every system. There is none to another
/// drive, so that takes the whole path.
pub(crate) fn relative(file: &Path, folder: &Path) -> String {
    // A browser has no folders.
    if cfg!(target_family = "wasm") {
        return file.to_string_lossy().into();
    }
    let folder = Path::new(".").join(folder);
    let folder =
        dunce::canonicalize(&folder).or_else(|_| std::path::absolute(&folder)).unwrap_or(folder);
    // Only the folder is resolved, since the file itself may be missing.
    let resolve = |parent| Some(dunce::canonicalize(parent).ok()?.join(file.file_name()?));
    let file = file.parent().and_then(resolve).unwrap_or(file.into());
    let same_drive = file.components().next() == folder.components().next();
    match pathdiff::diff_paths(&file, &folder).filter(|_| same_drive).unwrap_or(file) {
        way if way.as_os_str().is_empty() => ".".into(),
        way => way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
    }
}

/// A path in quotes, if a shell needs them.
pub(crate) fn as_typed(path: &str) -> String {
    if path.contains(|c: char| !c.is_alphanumeric() && !"./-_".contains(c)) {
        format!("'{}'", path.replace('\'', r"'\''"))
    } else {
        path.into()
    }
}

/// The name that this program was started by.
pub(crate) fn program() -> String {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path).file_stem().map_or("flowfield".into(), |name| name.to_string_lossy().into())
}

/// A path for a message: from the current folder if it lies inside that, and otherwise whole.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn shown(path: &Path) -> String {
    let way = relative(path, Path::new(""));
    if way.starts_with("..") { path.display().to_string() } else { way }
}
