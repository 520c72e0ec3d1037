//! What a file that was dropped on the window is for.

use std::path::Path;

use crate::error::{Error, Result};
use crate::export;
use crate::import::footage;
use crate::sketch::{FileKind, Kind, Layer, NamedFile, Value};

/// The endings of files. Some of these cannot be read: the reader is the one to say so, and what can.
pub(crate) const PICTURES: &str = footage::PICTURES;
pub(crate) const FIELDS: &str = "csv tsv npy npz";
pub(crate) const SOUNDS: &str = "wav aif aiff mp3 flac ogg oga opus m4a aac wma";

/// Whether a file would be opened as a piece, in the place of the present one.
pub(crate) fn is_piece(path: &Path) -> bool {
    !is_sound(path) && (kinds_for(path).is_none() || has_piece(path))
}

/// Whether it is one of our exports. A folder with no frames is left to the reader of pieces.
fn has_piece(path: &Path) -> bool {
    match path.is_dir() {
        true => footage::frames_in(path).map_or(true, |frames| export::has_piece(&frames[0])),
        false => export::has_piece(path),
    }
}

/// The kinds of parameter that could take a file, the most fitting first.
fn kinds_for(path: &Path) -> Option<&'static [FileKind]> {
    const FOR_PICTURE: &[FileKind] = &[FileKind::Graphic, FileKind::Image, FileKind::Mask];
    if path.is_dir() || footage::is_video(path) {
        return Some(FOR_PICTURE);
    }
    Some(match path.extension()?.to_ascii_lowercase().to_str()? {
        picture if PICTURES.split(' ').any(|known| known == picture) => FOR_PICTURE,
        "svg" | "svgz" => &[FileKind::Graphic, FileKind::Shape, FileKind::Mask, FileKind::Image],
        "ttf" | "otf" | "ttc" | "otc" | "woff" | "woff2" => &[FileKind::Font],
        field if FIELDS.split(' ').any(|known| known == field) => &[FileKind::Field],
        _ => return None,
    })
}

/// Whether a file is meant as the piece's sound. Its reader is the one to say if it cannot be.
pub(super) fn is_sound(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    SOUNDS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
}

pub(super) enum Use {
    /// A parameter's position, and its value.
    Setting(usize, Value),
    /// A picture to add as a layer.
    Layer,
    Piece,
}

/// Of two parameters of one kind, one that is empty comes first. A picture that the layer has no
/// parameter for is a new layer. With `prefers_layer` any picture is, unless the layer lacks its graphic.
pub(super) fn use_of(
    path: &Path,
    layer: &Layer,
    now: &[Value],
    prefers_layer: bool,
) -> Result<Use> {
    let Some(kinds) = kinds_for(path).filter(|_| !has_piece(path)) else {
        return Ok(Use::Piece);
    };
    let is_set = |index: usize| now[index] != Value::File(None);
    let place = |&kind: &FileKind| {
        let all = layer.params.clone().zip(&layer.sketch.specs);
        let fitting = all.filter(|(_, spec)| spec.kind == Kind::File(kind)).map(|found| found.0);
        Some((kind, fitting.min_by_key(|&index| is_set(index))?))
    };
    let is_picture = kinds.contains(&FileKind::Graphic);
    let takes_it = |&(kind, index): &(FileKind, usize)| {
        !(prefers_layer && is_picture) || kind == FileKind::Graphic && !is_set(index)
    };
    match kinds.iter().find_map(place).filter(takes_it) {
        Some((kind, index)) => Ok(Use::Setting(
            index,
            Value::File(Some(NamedFile::at(kind, Path::new(""), path)?.into())),
        )),
        None if is_picture => Ok(Use::Layer),
        None => {
            let (path, name, noun) = (path.display(), layer.sketch.name, kinds[0].noun());
            Err(Error::usage(format!(
                "{path} has no piece inside, and the sketch {name} takes no {noun}"
            )))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::piece::Piece;
    use crate::test_support::stateless_sketch;
    use crate::{drawing::*, prelude::*};

    params! {
        #[expect(dead_code, reason = "it is there to be set")]
        struct Params {
            image: Option<Image> = None;
        }
    }

    stateless_sketch! {
        Blank { name: "blank", canvas: [8, 6], params: Params, memory: Memory::NONE }

        fn draw(_cx, _p, canvas) {
            canvas.background(BLACK);
        }
    }

    #[test]
    fn a_video_or_a_folder_is_footage_unless_it_is_an_export() {
        let (desk, mut piece) = (tempfile::tempdir().unwrap(), Piece::new::<Blank>(1));
        let path = |name: &str| desk.path().join(name);
        piece.set_frames(0..2);
        ["ours/", "ours.mp4", "ours.gif"]
            .into_iter()
            .for_each(|name| _ = piece.save(path(name)).unwrap());
        std::fs::create_dir(path("shot")).unwrap();
        image::RgbImage::new(8, 6).save(path("shot/00000.png")).unwrap();
        std::fs::write(path("shot.MOV"), "").unwrap();

        let layer = &piece.sketch.stack()[0];
        for name in ["ours", "ours.mp4", "ours.gif", "shot", "shot.MOV"] {
            let used = use_of(&path(name), layer, &piece.values, false).unwrap();
            assert_eq!(matches!(used, Use::Setting(0, _)), name.starts_with("shot"), "{name}");
            assert_eq!(is_piece(&path(name)), name.starts_with("ours"), "{name}");
        }
    }
}
