//! What a file that was dropped on the window is for.

use std::path::Path;

use crate::error::{Error, Result};
use crate::export;
use crate::sketch::{Entry, FileKind, Kind, NamedFile, Value};

/// The kinds of parameter that could take a file, the most fitting first.
fn kinds_for(path: &Path) -> Option<&'static [FileKind]> {
    // Some of these cannot be read. The parameter's reader is the one to say so, and what can.
    const PICTURES: &str = "png jpg jpeg jfif webp gif tif tiff avif heic heif bmp psd";
    Some(match path.extension()?.to_ascii_lowercase().to_str()? {
        picture if PICTURES.split(' ').any(|known| known == picture) => {
            &[FileKind::Image, FileKind::Mask]
        }
        "svg" | "svgz" => &[FileKind::Shape, FileKind::Mask, FileKind::Image],
        "ttf" | "otf" | "ttc" | "otc" | "woff" | "woff2" => &[FileKind::Font],
        _ => return None,
    })
}

/// Whether a file is meant as the piece's sound. Its reader is the one to say if it cannot be.
pub(super) fn is_sound(path: &Path) -> bool {
    const SOUNDS: &str = "wav aif aiff mp3 flac ogg oga opus m4a aac wma";
    let extension = path.extension().unwrap_or_default();
    SOUNDS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
}

/// The parameter that a file sets, and its value; or none if the file is to be opened as a piece.
/// Of two parameters of one kind, one that is empty comes first.
pub(super) fn setting(
    path: &Path,
    sketch: &Entry,
    now: &[Value],
) -> Result<Option<(usize, Value)>> {
    let Some(kinds) = kinds_for(path).filter(|_| !export::has_piece(path)) else { return Ok(None) };
    let place = |&kind: &FileKind| {
        let fitting = (0..now.len()).filter(|&index| sketch.specs[index].kind == Kind::File(kind));
        Some((kind, fitting.min_by_key(|&index| now[index].file().is_some())?))
    };
    let (kind, index) = kinds.iter().find_map(place).ok_or_else(|| {
        let (path, name, noun) = (path.display(), sketch.name, kinds[0].noun());
        Error::usage(format!("{path} has no piece inside, and the sketch {name} takes no {noun}"))
    })?;
    Ok(Some((index, Value::File(Some(NamedFile::at(kind, Path::new(""), path)?.into())))))
}
